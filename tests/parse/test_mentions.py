import pytest

from memlint.parse.document import Document


def mentions_in(text):
    return Document(text.encode()).layout.mentions


@pytest.mark.parametrize(
    "text",
    ["- a.md", "1. `a.md` — x", "- [x] 🔥 **a.md**: x", "- _a.md_", "a.md", "For more, see a.md.", "|k|\n|-|\n|a.md|"],
)
def test_entries(text):
    assert [each.target for each in mentions_in(text) if not each.tentative] == ["a.md"]


@pytest.mark.parametrize(
    "text",
    [
        *(
            "- Edit a.md first",
            "- `cat a.md`",
            "- *.md",
            "- **/a.md",
            "- *_a.md",
            "- YYYY-MM.md",
            "- a.mdx",
            "- a.md.bak",
            "```\n- a.md\n```",
        ),
        *("- https://example.com/a.md", "- [a.md](b.md)", "A sentence that wraps at\na.md and goes on"),
    ],
)
def test_names_that_are_no_entries(text):
    assert all(each.tentative for each in mentions_in(text))


@pytest.mark.parametrize(
    ("text", "name"),
    [
        ("- **two words** — x", "two words"),
        ("- two words.md: x", "two words.md"),
        ("- 釉薬：x", "釉薬"),
        ("- a-b is about x", "a-b"),
        ("|k|l|\n|-|-|\n|x|`a`|", "a"),
        ("|hot, fire: a (12), b (3)", "b"),
    ],
)
def test_names_that_count_if_a_note_has_them(text, name):
    assert name in [each.target for each in mentions_in(text)]


def test_an_item_ends_before_its_nested_items():
    text = "- a\n  wrapped\n  - b\n- c\n"
    passage = Document(text.encode()).layout.passage_at(2)
    assert (text[slice(*passage.span)], text[: passage.end]) == ("- a\n  wrapped", "- a\n  wrapped\n  - b")
