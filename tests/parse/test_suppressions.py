import pytest

from memlint.parse.document import Document

COMMENT = "<!-- memlint: ignore secret -->"


def suppressions_in(text):
    return Document(text.replace("@", COMMENT).encode()).suppressions


@pytest.mark.parametrize(
    ("text", "covered"),
    [
        ("a\nb @\nc\n", "b @\n"),
        ("@ a\nb\n", "@ a\n"),
        ("@\na\nb\n", "a\n"),
        ("@\n\na\nb\n", "a\n"),
        ("> @\n> a\n> b\n", "> a\n"),
        ("@\n@\na\nb\n", "a\n"),
        ("@\n```\na\n```\nb\n", "```\na\n```"),
        ("---\n# @\nkey: a\n---\n", "key: a\n"),
        ("a\n\n@", "@"),
    ],
)
def test_what_a_comment_covers(text, covered):
    assert text.replace("@", COMMENT)[slice(*suppressions_in(text)[0].covers)] == covered.replace("@", COMMENT)


@pytest.mark.parametrize("text", ["`@`", "```\n@\n```", "    @", "<!-- about @"])
def test_inside_code_it_is_text(text):
    assert suppressions_in(text) == []


def test_rules_end_at_the_reason():
    (comment,) = suppressions_in("<!--memlint:IGNORE-FILE Secret,home-path links -- a fixture-->")
    assert ([rule for rule, _ in comment.rules], comment.covers) == (["secret", "home-path", "links"], None)
