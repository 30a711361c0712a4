"""Tells what a note shows as an example from what it says."""

from memlint.parse.document import Document
from memlint.patterns import regex

_REACH = 400
_STRAIGHT = regex(r"""(?<![\w\\])["'](?=\S)|(?<=\S)["'](?!\w)""")
_QUOTE_MARK = regex(r"[ \t]*+(?:[-*+] ++)?>")
_PAIRS = (("“", "”"), ("‘", "’"), ("「", "」"), ("«", "»"))


def is_example(document: Document, offset: int) -> bool:
    """Whether an offset is in code, a comment or a quotation."""
    return offset in document.outline.verbatim or is_quoted(document, offset)


def is_quoted(document: Document, offset: int) -> bool:
    """Whether it is in a block quote, or a quotation mark is open before it in its paragraph."""
    line = document.lines.around(offset)
    if _QUOTE_MARK.match(document.text, line.start, min(line.end, line.start + _REACH)):
        return True
    start = max(offset - _REACH, min(offset, document.frontmatter.end))
    before = document.text[start:offset].rpartition("\n\n")[2]
    marks = _STRAIGHT.findall(f"{before}x")
    return any(marks.count(mark) % 2 for mark in "\"'") or any(
        before.rfind(left) > before.rfind(right) for left, right in _PAIRS
    )
