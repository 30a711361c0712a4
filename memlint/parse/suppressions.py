"""`<!-- memlint: ignore RULE -->` comments, and the text that each one covers."""

import re
from typing import NamedTuple

from memlint.model import Span
from memlint.parse.markdown import Outline
from memlint.parse.spans import Lines, SpanSet

_COMMENT = re.compile(r"<!--\s*+memlint\s*+:\s*+([\w-]*+)((?:(?!-->)[^<]){0,2000}+)-->", re.IGNORECASE)
_REASON = re.compile(r"\s-{1,2}\s|[—–:(]")
_RULE = re.compile(r"[^\s,]+")


class Suppression(NamedTuple):
    span: Span
    # `ignore`, `ignore-file`, or a misspelling that silences nothing.
    directive: str
    rules: tuple[tuple[str, Span], ...]
    # None for the whole file.
    covers: Span | None
    alone: bool


def find_suppressions(text: str, body_start: int, outline: Outline, lines: Lines) -> list[Suppression]:
    comment_starts = {comment.start for comment in outline.comments}
    matches = [m for m in _COMMENT.finditer(text) if m.start() in comment_starts or m.start() < body_start]
    comments = SpanSet(match.span() for match in matches)
    fences = {lines.number(fence.start): fence for fence in outline.fences}
    found = []
    next_covered = None
    for match in reversed(matches):
        first, last = lines.around(match.start()), lines.around(match.end())
        alone = not text[first.start : match.start()].strip(" \t>#") and not text[match.end() : last.end].strip()
        covers: Span | None = Span(first.start, last.end + 1)
        if alone:
            # Formatters put a blank line after a comment, and comments may be stacked.
            following = re.compile(r"[\s>]*+").match(text, last.end)
            start = following.end() if following else last.end
            line = lines.around(start)
            fence = fences.get(lines.number(start))
            stacked = start in comments and next_covered
            covers = next_covered if stacked else Span(line.start, fence.end if fence else line.end + 1)
        next_covered = covers
        reason = _REASON.search(text, *match.span(2))
        names = _RULE.finditer(text, match.start(2), reason.start() if reason else match.end(2))
        rules = tuple((name[0].lower(), Span(*name.span())) for name in names)
        directive = match[1].lower()
        found.append(
            Suppression(Span(*match.span()), directive, rules, None if directive == "ignore-file" else covers, alone)
        )
    return found[::-1]
