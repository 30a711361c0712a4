"""A note's body as the blocks that a merge compares and carries."""

from collections.abc import Iterator
from typing import NamedTuple

from memlint.model import Span
from memlint.parse.document import Document
from memlint.parse.spans import SpanSet
from memlint.patterns import regex

_TAG = regex(r"<(/?)([A-Za-z][\w-]*+)(?:\s[^<>]*+)?>")


class Block(NamedTuple):
    """A top-level block, an item of a top-level list, or what stands between blocks. The span is whole lines."""

    kind: str
    span: Span
    # Of a heading.
    level: int = 0


def blocks_of(document: Document) -> list[Block]:
    """A suppression on its own line is part of the block that it silences, and an HTML element is one block."""
    comments = (each.span for each in document.suppressions if each.alone and each.covers)
    silencing = {document.lines.around(span.start).start for span in comments}
    blocks: list[Block] = []
    elements, is_silenced = SpanSet(_elements(document)), False
    for block in _blocks(document):
        if blocks and block.span.start - 1 in elements:
            blocks[-1] = Block("HtmlBlock", Span(blocks[-1].span.start, block.span.end))
            is_silenced = False
            continue
        start = blocks.pop().span.start if is_silenced else block.span.start
        blocks.append(block._replace(span=Span(start, block.span.end)))
        is_silenced = block.span.start in silencing
    return blocks


def _elements(document: Document) -> Iterator[Span]:
    """From each opening tag to its closing one."""
    opened: dict[str, list[int]] = {}
    for tag in _TAG.finditer(document.text, document.frontmatter.end):
        if tag.start() not in document.outline.verbatim:
            starts = opened.setdefault(tag[2].lower(), [])
            if not tag[1]:
                starts.append(tag.start())
            elif starts:
                yield Span(starts.pop(), tag.end())


def _blocks(document: Document) -> Iterator[Block]:
    levels = {heading.span.start: heading.level for heading in document.outline.headings}
    reached = document.frontmatter.end
    for kind, span in _parsed_blocks(document):
        source = document[span]
        if source.strip():
            first_line = document.lines.around(span.end - len(source.lstrip("\n")))
            start = max(reached, first_line.start)
            yield from _between(document, reached, start)
            reached = document.lines.around(span.start + len(source.rstrip())).end
            yield Block(kind, Span(start, reached), levels.get(span.start, 0) if kind == "Heading" else 0)
    yield from _between(document, reached, len(document.text))


def _parsed_blocks(document: Document) -> Iterator[tuple[str, Span]]:
    items = iter(document.outline.items)
    item, reached = next(items, None), 0
    for kind, span in document.outline.blocks:
        if kind != "List":
            yield kind, span
        while item and item.start < span.end:
            # After a tab, the parser starts an item on the line end before it.
            if kind == "List" and item.start >= reached - 1:
                yield "Item", item
                reached = item.end
            item = next(items, None)


def _between(document: Document, start: int, end: int) -> Iterator[Block]:
    """Definitions and rules, which the parser gives no block for."""
    text = document.text[start:end]
    if text.strip():
        yield Block("Between", Span(end - len(text.lstrip("\n")), start + len(text.rstrip())))
