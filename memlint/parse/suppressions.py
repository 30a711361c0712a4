"""`<!-- memlint: ignore RULE -->` comments, and the text that each one covers."""

import re
from typing import NamedTuple

from memlint.model import Span
from memlint.parse.markdown import Outline
from memlint.parse.spans import Lines, SpanSet
from memlint.patterns import regex

DIRECTIVES = ("ignore", "ignore-file")
_COMMENT = regex(r"<!--\s*+memlint\s*+:\s*+([\w-]*+)((?:(?!-->)[^<]){0,2000}+)-->", re.IGNORECASE)
_REASON = regex(r"\s-{1,2}\s|[—–:(]")
_BLANKS = regex(r"\s*+")
_INDENT = regex(r"[ \t>#]*+")
_GAP = regex(r"[\s>]*+")
_RULE = regex(r"[^\s,]+")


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
    found: list[Suppression] = []
    covers = None
    # From the last, since stacked comments all cover what the lowest does.
    for match in reversed(matches):
        first, last = lines.around(match.start()), lines.around(match.end())
        is_last = _BLANKS.fullmatch(text, match.end(), last.end)
        alone = bool(is_last and _INDENT.fullmatch(text, first.start, match.start()))
        # Formatters put a blank line after a comment.
        following = _GAP.match(text, last.end) if alone else None
        if not following:
            covers = Span(first.start, last.end + 1)
        elif following.end() not in comments:
            line, fence = lines.around(following.end()), fences.get(lines.number(following.end()))
            covers = Span(line.start, fence.end if fence else line.end + 1)
        directive = match[1].lower()
        own = None if directive == "ignore-file" else covers
        found.append(Suppression(Span(*match.span()), directive, _rules(text, match), own, alone))
    return found[::-1]


def _rules(text: str, comment: re.Match[str]) -> tuple[tuple[str, Span], ...]:
    reason = _REASON.search(text, *comment.span(2))
    names = _RULE.finditer(text, comment.start(2), reason.start() if reason else comment.end(2))
    return tuple((name[0].lower(), Span(*name.span())) for name in names)
