"""The shortcuts that spare a full Markdown parse must never change what is found."""

from hypothesis import given, settings, strategies as st

from memlint.parse.document import Document
from memlint.parse.links import find_links

PIECES = [
    "```",
    "````",
    "~~~",
    "``` x",
    "```x`",
    "`",
    "# H",
    "## H",
    "H",
    "===",
    "<!--",
    "-->",
    "<div>",
    "<pre>",
    "</pre>",
]
PIECES += ["[a](a.md)", "[[b]]", "mem:c", "[d", "](d.md)", "| x |", "|---|", "é", "", ""]
LINE = st.builds(
    str.__add__, st.sampled_from(["", "", "", "", " ", "  ", "    ", "\t", "- ", "> "]), st.sampled_from(PIECES)
)


@settings(max_examples=1500)
@given(st.lists(LINE, max_size=12).map("\n".join))
def test_shortcuts_agree_with_the_full_parse(text):
    quick, full = Document(text.encode()), Document(text.encode())
    assert quick.links == find_links(full.text, full.frontmatter, full.outline, 0)
    assert quick.unclosed_fence == full.outline.unclosed_fence
    assert quick.title == next((heading.text for heading in full.outline.headings if heading.text), "")
