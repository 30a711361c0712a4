"""Dates as notes write them: exact ones, and phrases that depend on the day of writing."""

import re
from collections.abc import Iterator
from datetime import date, timedelta
from typing import NamedTuple

from memlint.model import Span
from memlint.parse.document import Document
from memlint.parse.spans import SpanSet

_DAY = re.compile(r"\d{4}-\d\d-\d\d", re.ASCII)
_NUMBERS = ("one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten")
_PERIOD = "week|month|year|quarter|weekend|(?:mon|tues|wednes|thurs|fri|satur|sun)day"
_COUNT = rf"\d{{1,3}}|an?|{'|'.join(_NUMBERS)}|a few|a couple of|several"
_PHRASE = re.compile(
    rf"\b(?:(?:the day (?:before|after) )?(?:yesterday|tomorrow)|today|last night|(?:last|next|this) (?:{_PERIOD})"
    rf"|(?:{_COUNT}) (?:day|week|month|year)s? ago)\b(?![-/_]|\.\w)",
    re.IGNORECASE,
)
# Plain searches for these find the few notes that need the pattern above.
_CUES = ("yesterday", "tomorrow", "today", " ago", "last ", "next ", "this ")
_AFTER_CUE = re.compile(rf"night|{_PERIOD}")
_STAMP = re.compile(rf"\[({_DAY.pattern})\](?!\()")
_ALREADY_PINNED = re.compile(rf"(?:['’]s)?[\s,]{{0,3}}[(\[]?(?:{_DAY.pattern}|AMBIGUOUS-DATE)")
_NOT_A_DATE_AFTER = re.compile(r"\b(?:the|its|their|of|every|each|per)\s$", re.IGNORECASE)
_PREPOSITION = re.compile(r"\b(?:since|until|till|from|by|of|before|after|for|to|due|on|in|than)\s$", re.IGNORECASE)
# No date reads well in "yesterday's", "tomorrow morning" or "early next week".
_QUALIFIED_AFTER = re.compile(r"['’]s|\s(?:morning|afternoon|evening|night)")
_QUALIFIED_BEFORE = re.compile(r"\b(?:early|earlier|late|later)\s$", re.IGNORECASE)


class RelativeDate(NamedTuple):
    span: Span
    # The `[YYYY-MM-DD]` stamp of the entry that it stands in.
    stamp: date | None


def read_date(text: str) -> date | None:
    """Exactly YYYY-MM-DD."""
    try:
        return date.fromisoformat(text) if _DAY.fullmatch(text) else None
    except ValueError:
        return None


def read_timestamp(text: str) -> date | None:
    """A date, with or without a time."""
    return read_date(text[:10]) if text[10:11] in ("", "T", " ") else None


def dates_in(text: str) -> list[date]:
    return [day for match in _DAY.findall(text) if (day := read_date(match))]


def relative_dates(document: Document) -> Iterator[RelativeDate]:
    text = document.text
    if not _may_hold_phrase(text.lower()):
        return
    links = None
    for match in _PHRASE.finditer(text, document.frontmatter.end):
        start, end = match.span()
        phrase = match[0].lower()
        if text[start - 1 : start] in tuple("\"“'‘/_-.") or _ALREADY_PINNED.match(text, end):
            continue
        if phrase.startswith(("last", "next")) and _NOT_A_DATE_AFTER.search(text, max(0, start - 8), start):
            continue
        # Without a stamp, "today" nearly always means "at present".
        if phrase == "today" and not _STAMP.search(text, max(0, start - 2000), start):
            continue
        links = links or SpanSet(link.span for link in document.links)
        if start in document.outline.verbatim or start in links:
            continue
        stamp = _stamp(document, start)
        if stamp or phrase != "today":
            yield RelativeDate(Span(start, end), stamp)


def _may_hold_phrase(lowered: str) -> bool:
    for cue in _CUES:
        at = lowered.find(cue)
        while at >= 0:
            if not cue.endswith(" ") or _AFTER_CUE.match(lowered, at + len(cue)):
                return True
            at = lowered.find(cue, at + 1)
    return False


def _stamp(document: Document, offset: int) -> date | None:
    """The nearest stamp before `offset` in its own list item, row or paragraph."""
    if not _STAMP.search(document.text, max(0, offset - 2000), offset):
        return None
    holder = document.layout.holder(offset)
    start = holder.span.start
    if holder.kind == "line":
        start = max(document.text.rfind("\n\n", 0, offset), document.frontmatter.end)
        # An entry wraps onto the next line only in mid-sentence.
        for line_end in re.compile(r"[.!?]\n|^#.*\n", re.MULTILINE).finditer(document.text, start, offset):
            start = line_end.end()
    stamps = _STAMP.findall(document.text, start, offset)
    return read_date(stamps[-1]) if stamps else None


def pinned(text: str, span: Span, written_on: date) -> str | None:
    """Words that say the same as the phrase at `span`, or None if it has no single meaning."""
    phrase = text[span.start : span.end]
    try:
        meaning = _meaning(phrase.lower(), written_on)
    except (OverflowError, ValueError):
        return None
    if meaning is None:
        return None
    preposition, when = meaning
    before, after = text[max(0, span.start - 12) : span.start], text[span.end : span.end + 12]
    if _QUALIFIED_AFTER.match(after) or _QUALIFIED_BEFORE.search(before):
        return None
    words = when if _PREPOSITION.search(before) else f"{preposition} {when}"
    return words[0].upper() + words[1:] if phrase[0].isupper() else words


def _meaning(phrase: str, day: date) -> tuple[str, str] | None:
    days = {"the day before yesterday": -2, "yesterday": -1, "today": 0, "tomorrow": 1, "the day after tomorrow": 2}
    if phrase in days:
        return "on", str(day + timedelta(days[phrase]))
    first, _, rest = phrase.partition(" ")
    if rest in ("day ago", "days ago"):
        count = int(first) if first.isdigit() else _NUMBERS.index(first) + 1 if first in _NUMBERS else 1
        return "on", str(day - timedelta(count))
    step = {"last": -1, "this": 0, "next": 1}.get(first)
    if step is None:
        return None
    if rest == "week":
        return "in", f"the week of {day + timedelta(7 * step - day.weekday())}"
    if rest == "month":
        year, month = divmod(day.year * 12 + day.month - 1 + step, 12)
        return "in", f"{year}-{month + 1:02}"
    return ("in", str(day.year + step)) if rest == "year" else None
