import pytest
from markdown_it import MarkdownIt

from memlint.report import Excerpt, Finding, FixSummary, RelatedLocation

HOSTILE = [
    "a\n::error::forged",
    "a\r::add-mask::b",
    "##[error]forged",
    "##`[error]forged",
    "a` [click](https://example.com) `b",
    "`` ![image](https://example.com/a.png) `",
    "a` <img src=x> <!-- `b",
    "a` https://example.com www.example.com me@example.com @octocat #12 :smile: $x$ `b",
    "a | b \\| <b>c</b> \\\\| [d](e)",
    "a` **bold** _slant_ ~~gone~~ &lt; `b",
    "{0} {{1}} 100% %0A",
    "\x1b[31mred\x07\x85\u2028\u202e",
    "caf\udce9",
    "trailing\\",
    "`",
    " ",
]


@pytest.fixture
def finding():
    """Builds a finding from a plain one."""
    plain = Finding(
        "dangling-wikilink", "error", ".memory/a.md", 7, 5, 7, 12, "`[[old]]` matches no note.", "Repoint it.", "f1"
    )
    return plain._replace


@pytest.fixture(params=HOSTILE, ids=ascii)
def hostile(request, finding):
    """A finding with hostile text in each field that a note or a file name can reach."""
    text = request.param
    return finding(
        path=f".memory/{text}.md",
        problem=f"`{text}` matches no note.",
        advice=f"Try {text} or `{text}`.",
        related=(RelatedLocation(f"{text}.md", 2, f"Also `{text}`"),),
        fix=FixSummary(f"Repoint to `{text}`", True, f"Renamed to `{text}`"),
        excerpt=Excerpt(text, 0, 1),
    )


@pytest.fixture(scope="session")
def markdown_reader():
    return MarkdownIt("commonmark").enable(["table", "strikethrough"])
