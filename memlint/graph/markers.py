"""What marks a note or an index line as private."""

import re
from typing import NamedTuple

from memlint.model import Span
from memlint.parse.document import Document
from memlint.patterns import regex

HARNESS_ONLY = regex(r"[(（\[]\s{0,9}harness[\s_‐‑–—-]{0,9}only\s{0,9}[)）\]](?!\()", re.IGNORECASE)
_CUE = regex(r"(?i)harness[\W_]{0,9}only")


class Marker(NamedTuple):
    # Completes "This note ...".
    reason: str
    span: Span
    # `type: user` says whom a note is about, and only hints that it is private.
    is_hint: bool = False


def private_marker(document: Document) -> Marker | None:
    """What in a note's own frontmatter says that it is private."""
    hint = None
    for field in document.frontmatter.fields:
        value = (field.value or "").strip().lower()
        key = field.key.replace("_", "-")
        is_marked = (
            (key, value) == ("visibility", "private")
            or (key in ("private", "harness-only") and value in ("true", "yes", "on"))
            or (key in ("visibility", "scope") and re.fullmatch("harness[ _-]?only", value))
        )
        span = Span(field.key_span.start, field.value_span.end)
        if is_marked and field.parent in ("", "metadata"):
            return Marker(f"has `{key}: {value}`", span)
        if (key, value) == ("type", "user") and field.parent in ("", "metadata"):
            hint = Marker("has `type: user`", span, is_hint=True)
        if key == "description" and "harness" in value and HARNESS_ONLY.search(value):
            return Marker("is marked harness-only", field.key_span)
    return hint


def marked_lines(document: Document) -> list[Span]:
    """The harness-only markers of an index."""
    if not ("arness" in document.text or "ARNESS" in document.text) or not _CUE.search(document.text):
        return []
    found = (Span(*match.span()) for match in HARNESS_ONLY.finditer(document.text, document.frontmatter.end))
    return [
        span for span in found if span.start not in document.outline.verbatim_blocks and not _is_quoted(document, span)
    ]


def _is_quoted(document: Document, span: Span) -> bool:
    """A line that explains the marker puts it in backticks, in mid-sentence."""
    code = document.outline.verbatim.at(span.start)
    return bool(code and document.text[code.end : document.lines.around(code.end).end].strip(" .|"))
