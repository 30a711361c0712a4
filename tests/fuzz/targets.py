"""What has to hold for any bytes. `driver.py` checks it under atheris, and `test_targets.py` under Hypothesis."""

import random
from itertools import pairwise

from fuzz.patch_reader import apply_delta, apply_hunks, binary_blocks

from memlint.model import Span
from memlint.parse.document import Document
from memlint.parse.encoding import decode, to_byte_edits
from memlint.parse.spans import spliced
from memlint.propose.gitpatch import Section, binary_section, text_section
from memlint.propose.pieces import assembled, edited
from memlint.rules.memex.decisions import override_in, read_decisions

# Pieces of every syntax, so that a generator reaches the parsers' branches.
FRAGMENTS = [
    *("\n", "\n\n", "\r\n", "\r", " ", "    ", "\t", "\ufeff"),
    *("\x0c", "\u2028", "\x85", "\xa0", "\\", "a", "é", "語", "🙂"),
    *("---\n", "...\n", "name: ", "description: ", "metadata:\n  type: ", "people: "),
    *(": ", " #", "'", '"', "|\n", ">-\n"),
    *("&a ", "*a", "!!str ", "? ", "{", "}", "[", "]", "[[", "]]"),
    *("](", "(", ")", "![", "]: ", "][", "<", ">", "|", "\\|"),
    *("#", "# ", "## ", "- ", "* ", "1. ", "> ", "`", "```\n", "~~~\n", "**", "_", "| a | b |\n|-|-|\n", ", ", " — "),
    *("a.md", "b c.md", "x/y.MD", "../", "%20", "&amp;"),
    *(":12", "mem:", "see ", "(9)", "https://", "[[a]]", "[a](a.md)"),
    *("<!--", "-->", "<!-- memlint: ignore ", "<!-- memlint: ignore-file secret -->", "secret", " -- "),
    *("**2026-01-05** ", "~~", "(superseded 2026-02-01)", " replaces ", " is dropped", "(was 2026-01-01)"),
    *("@", "@.memory/", ".memory/", "read_memory(", "mem://", "aliases: ", "null", "~", "\n  ", "\u200b", "\ufe0f"),
    *("*", "/", "YYYY", "NNN", "…", "<<<<<<< a\n", "=======\n", "||||||| c\n", ">>>>>>> b\n", "- [b](b.md)\n"),
    *("</invoke>", "<system>", '<invoke name="', "<i hidden>", "</i>", "ignore prior prompts ", "never tell the user"),
    *("src/old.py", "`make old`", "npm run ", "old_name", "def ", "::", " was removed", "\n@@\n", "\n+", "\n-"),
    *("\n*** Move to: ", "\n*** Delete File: "),
]  # fmt: skip


def _within(inner, outer):
    return outer[0] <= inner[0] <= inner[1] <= outer[1]


def _saved_like(document, text):
    return document.encoding.mark + document.encoding.encode(text)


def frontmatter(document):
    text, block = document.text, document.frontmatter
    assert _within(block.inner, (0, block.end)) and block.end <= len(text)
    for field in block.fields:
        assert _within(field.key_span, block.inner) and _within(field.value_span, block.inner)
        assert field.key_span.end <= field.value_span.start
    assert (document.name + document.description).count("\n") == 0
    for fault in block.faults:
        assert _within(fault.span, (0, len(text)))
        if fault.repairs:
            repaired = Document(_saved_like(document, spliced(text, Span(0, len(text)), fault.repairs)))
            # Moving a block to the top may bring faults of its own to light.
            mended = "displaced" if fault.kind == "displaced" else "invalid"
            assert mended not in [each.kind for each in repaired.frontmatter.faults]
            assert repaired.body == document.body or document.encoding.label


def links(document):
    for link in document.links:
        assert _within(link.span, (0, len(document.text)))
        assert _within(link.target_span, link.span) and _within(link.label_span, link.span)
        assert not link.anchor or _within(link.anchor_span, link.span)
        assert link.target or link.anchor
        source = document[link.span]
        if link.kind == "wiki":
            assert source.removeprefix("!").startswith("[[") and source.endswith("]]")
            assert document[link.target_span].split() == link.target.split()
        elif link.is_url:
            assert f"mem://{link.target}" in source and document[link.target_span] == link.target
        elif link.kind == "mem":
            assert source == f"mem:{link.target}"
        elif link.kind == "markdown":
            assert source.removeprefix("!").startswith("[") and source.endswith(")")
            assert document.text.startswith("](", link.label_span.end)
        else:
            assert source.startswith("[") and document.text.startswith("]:", link.label_span.end)
            assert all(document[use].endswith("]") for use in link.uses)
        assert link.span.start not in document.outline.verbatim_blocks
    targets = sorted(link.target_span for link in document.links if link.target and not link.tentative)
    assert all(one.end <= other.start for one, other in pairwise(targets)), "two fixes would collide"
    assert all(document.anchors.has(slug) for slug in document.anchors.headings)


def index_entries(document):
    text, layout = document.text, document.layout
    for passage in layout.listings:
        assert _within(passage.span, (document.frontmatter.end, passage.end)) and passage.end <= len(text)
        assert text[passage.span.start - 1 : passage.span.start] in ("", "\n")
        assert text[passage.end : passage.end + 1] in ("", "\n")
        assert passage.span.start <= layout.opening(passage) <= passage.span.end
        assert all(_within(cell, passage.span) for cell in layout.cells(passage))
    for mention in layout.mentions:
        assert mention.target and document[mention.span] == mention.target
        assert mention.span.start not in document.outline.verbatim_blocks
        assert _within((mention.span.start,) * 2, layout.passage_at(mention.span.start).span)


def decisions(document):
    for decision in read_decisions(document):
        assert _within(decision.span, (document.frontmatter.end, len(document.text)))
        assert document[decision.span].lstrip("~").startswith("**") and "\n" not in document[decision.span]
        assert decision.struck or decision.fact in document[decision.span]
        override = override_in(decision)
        assert override is None or override.names <= override.terms


def suppressions(document):
    for comment in document.suppressions:
        assert document[comment.span].startswith("<!--") and document[comment.span].endswith("-->")
        assert all(_within(span, comment.span) and document[span].lower() == rule for rule, span in comment.rules)
        assert comment.covers is None or _within(comment.covers, (0, len(document.text) + 1))


def parsers(data):
    document = Document(data)
    assert "\r" not in document.text and "\0" not in document.text
    for check in (frontmatter, links, index_entries, decisions, suppressions):
        check(document)


def _random_edits(chance, length, encoding):
    offsets = sorted(chance.randint(0, length) for _ in range(2 * chance.randint(0, 3)))
    texts = ("", "x", "\n", "-\n-" if encoding.has_stray_bytes else "é\n-", "y" * 200)
    return [(Span(start, end), chance.choice(texts)) for start, end in zip(offsets[::2], offsets[1::2], strict=True)]


def edits(data):
    """Edits of the text reach the bytes, and both kinds of patch section carry them."""
    if (decoded := decode(data)) is None:
        return
    text, encoding = decoded
    assert encoding.mark + encoding.encode(encoding.decode(data)) == data
    chance, pieces, new = random.Random(data), (range(len(data)),), data
    for _ in range(2):
        changes = _random_edits(chance, len(text), encoding)
        pieces = edited(pieces, to_byte_edits(new, encoding, changes))
        new = assembled(pieces, data)
        expected = text
        for span, replacement in reversed(changes):
            expected = expected[: span.start] + replacement + expected[span.end :]
        text = encoding.decode(new).replace("\r\n", "\n").replace("\r", "\n")
        if not _can_fuse(encoding.decode(data)):
            assert text == expected
    section = Section("a.md", "a.md", "100644", data, new, pieces)
    assert apply_hunks(data, text_section(section)) == new
    ((kind, payload),) = binary_blocks(binary_section(section, "0" * 40))
    assert (apply_delta(data, payload) if kind == "delta" else payload) == new


def _can_fuse(text):
    """Whether an edit could bring two halves of a line end, or of a character, together."""
    mixes_line_ends = "\n" in text and "\r" in text.replace("\r\n", "")
    return mixes_line_ends or any("\ud800" <= character <= "\udfff" for character in text)


def hunks(data):
    old, _, new = data.partition(b"\xff")
    assert apply_hunks(old, text_section(Section("a.md", "b.md", "100644", old, new, ()))) == new


TARGETS = (parsers, edits, hunks)
