"""Dates as notes write them: exact ones, and phrases that depend on the day of writing."""

import re
from collections import Counter
from collections.abc import Iterator
from datetime import date, timedelta
from typing import NamedTuple

from memlint.model import Span
from memlint.parse.document import Document
from memlint.parse.spans import SpanSet
from memlint.patterns import regex

_DAY = regex(r"\d{4}-\d\d-\d\d", re.ASCII)
_NUMBERS = ("one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten")
_EXACT_COUNTS = {"a": 1} | {word: count for count, word in enumerate(_NUMBERS, 1)}
_PERIOD = "week|month|year|quarter|weekend|(?:mon|tues|wednes|thurs|fri|satur|sun)day"
_COUNT = rf"\d{{1,3}}|an?|{'|'.join(_NUMBERS)}|a few|a couple of|several"
_PHRASE = regex(
    rf"\b(?:(?:the day (?:before|after) )?(?:yesterday|tomorrow)|today|last night|(?:last|next|this) (?:{_PERIOD})"
    rf"|(?:{_COUNT}) (?:day|week|month|year)s? ago)\b(?![-/_]|\.\w)",
    re.IGNORECASE,
)
# The words that end a phrase, each by its rarest letter.
_CUES = (rb"y(?:(?<=day)|ear)", rb"w(?:eek|(?<=morrow))", rb"h(?:(?<=month)|(?<=nigh)t)", rb"quarter")
_LONGEST_LEAD = 24
_STAMP = regex(rf"\[({_DAY.pattern})\](?!\()")
_STAMP_REACH = 2000
_LOG_ENTRY = regex(rf"(?:[-*] )?(?:~~)?\*\*{_DAY.pattern}")
_LAST_UPDATED = regex(rf"last updated\W{{1,6}}{_DAY.pattern}", re.IGNORECASE)
_ALREADY_PINNED = regex(rf"[\s,]{{0,3}}[(\[]?(?:{_DAY.pattern}|AMBIGUOUS-DATE)")
_NOT_A_DATE_AFTER = regex(r"\b(?:the|its|their|of|every|each|per)\s$", re.IGNORECASE)
# The words around a phrase that make it a thing, a value or a threshold, and not the time of an event.
_THING_BEFORE = regex(
    r"(?:\b(?:the|an?|no|born|like|than|vs\.?|versus|(?<!as )(?<!end )(?<!start )of"
    r"|uses?|shows?|displays?|returns?|selects?|picks?|means|says|reads|prints|covers|includes?|excludes?|accepts?"
    r"|(?:falls? back|resets?|resolves?|maps?|clamps?|refers?) to)\s|[+=<≤≥]\s?|[^\s>]\s>\s?)[*_]{0,2}$",
    re.IGNORECASE,
)
_THING_AFTER = regex(r"['’]s\b|[+=(]|,? gone\b|\s(?:tab|button|view|filter|preset|option|column|label|vs)\b")
# A clause that tells what a program offers or what always holds is true on any day.
_TIMELESS = regex(
    r"\b(?:defaults?(?: \w+){0,2} (?:to|is|are)|by default|default(?=:)|always|never|whenever|every|e\.g|such as)\b",
    re.IGNORECASE,
)
_PAST_TENSE = regex(
    r"\b(?:\w{2,}[^\We]ed|was|were|had|did|went|got|ran|broke|came|took|made|sent|saw)\b", re.IGNORECASE
)
_PREPOSITION = regex(r"\b(?:since|until|till|from|by|of|before|after|for|to|due|on|in|than)\s$", re.IGNORECASE)
# No date reads well in "tomorrow morning", "early next week" or "a year ago today".
_QUALIFIED_AFTER = regex(r"\s(?:morning|afternoon|evening|night)")
_QUALIFIED_BEFORE = regex(r"\b(?:early|earlier|late|later|ago)\s$", re.IGNORECASE)
# "Two or three days ago", "about 3 days ago" and "3 days ago or so" name no one day.
_VAGUE_BEFORE = regex(
    rf"(?:(?:\d|\b(?:{'|'.join(_NUMBERS)}|(?:twen|thir|for|fif|six|seven|eigh|nine)ty|hundred|thousand))"
    r"(?:\s?[,–—]|\s(?:or|to|and))?|\b(?:day|week|month|year)s?(?:,|\sand)?|[~≈±]"
    r"|\b(?:about|around|roughly|approx\w*\.?|circa|ca\.|some|say|like|maybe|perhaps|possibly|probably|nearly|almost"
    r"|barely|over|under|than|least|most|up to|close to|half|many))[\s*_(]*$",
    re.IGNORECASE,
)
_VAGUE_AFTER = regex(
    r"[\s*_,(]*+(?:\?|ish\b|(?:or|at (?:least|most)|give or take|roughly|approx\w*|maybe|perhaps|I think)\b)",
    re.IGNORECASE,
)


class RelativeDate(NamedTuple):
    span: Span
    # The `[YYYY-MM-DD]` stamp of the entry that it stands in.
    stamp: date | None
    # How often the same phrase stands before it without dating anything.
    passed_over: int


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
    phrases = document.derived(_phrases)
    if not phrases:
        return
    links, dates_itself = None, bool(_LAST_UPDATED.search(text))
    passed_over: Counter[str] = Counter()
    for match in phrases:
        start, end = match.span()
        phrase = match[0].lower()
        if text[start - 1 : start] in tuple("\"“'‘/_-.") or _ALREADY_PINNED.match(text, end):
            continue
        if phrase.startswith(("last", "next")) and _NOT_A_DATE_AFTER.search(text, max(0, start - 8), start):
            continue
        if _needs_stamp(phrase, dates_itself) and not _STAMP.search(text, max(0, start - _STAMP_REACH), start):
            continue
        links = SpanSet(link.span for link in document.links) if links is None else links
        if start in document.outline.verbatim or start in links:
            continue
        stamp = _stamp(document, start)
        # An entry of a dated log, such as Memex's decisions, says when it was written.
        if stamp or not (
            _needs_stamp(phrase, dates_itself) or _LOG_ENTRY.match(text, document.lines.around(start).start)
        ):
            if _dates_an_event(document, match):
                yield RelativeDate(Span(start, end), stamp, passed_over[phrase])
            elif stamp or not text.startswith(("tomorrow's", "tomorrow’s"), start):
                passed_over[phrase] += 1


def _dates_an_event(document: Document, match: re.Match[str]) -> bool:
    """False for a possessive, a feature and a figure of speech."""
    start, end = match.span()
    clause = document.stance(Span(start, end)).nearby.sentence().before
    # A capital in mid-sentence makes it the name of something, such as a menu's entry.
    is_name = match[0][0].isupper() and clause[-1:] == " " and clause.rstrip(" ,")[-1:].islower()
    if is_name or _THING_BEFORE.search(clause) or _THING_AFTER.match(document.text, end):
        return False
    cues = list(_TIMELESS.finditer(clause))
    if cues and "default" in cues[-1][0].lower():
        return bool(_PAST_TENSE.search(clause, cues[-1].end()))
    return not cues or bool(_PAST_TENSE.search(clause))


def _needs_stamp(phrase: str, dates_itself: bool) -> bool:
    """Without one, "today" means "at present", and a status page is current."""
    return phrase == "today" or (dates_itself and phrase.startswith("this "))


def _phrases(document: Document) -> list[re.Match[str]]:
    """The pattern is slow, so it runs only around the words that end a phrase."""
    text, start = document.text, document.frontmatter.end
    found: dict[int, re.Match[str]] = {}
    for at in (at for cue in _CUES for at in document.searchable.matches(cue)):
        for match in _PHRASE.finditer(text, max(start, at - _LONGEST_LEAD), at + _LONGEST_LEAD):
            if match.start() <= at < match.end():
                found.setdefault(match.end(), match)
    return sorted(found.values(), key=re.Match.start)


def _stamp(document: Document, offset: int) -> date | None:
    """The nearest stamp before `offset` in its own list item, row or paragraph."""
    if not _STAMP.search(document.text, max(0, offset - _STAMP_REACH), offset):
        return None
    passage = document.layout.passage_at(offset)
    start = passage.span.start
    if passage.kind == "line":
        reach = max(document.frontmatter.end, offset - _STAMP_REACH)
        start = max(document.text.rfind("\n\n", reach, offset), reach)
        # An entry wraps onto the next line only in mid-sentence.
        for line_end in re.compile(r"[.!?]\n|^#.*\n", re.MULTILINE).finditer(document.text, start, offset):
            start = line_end.end()
    stamps = _STAMP.findall(document.text, max(start, offset - _STAMP_REACH), offset)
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
    before, after = text[max(0, span.start - 24) : span.start], text[span.end : span.end + 24]
    if _QUALIFIED_AFTER.match(after) or _QUALIFIED_BEFORE.search(before):
        return None
    if phrase.lower().endswith("ago") and (_VAGUE_BEFORE.search(before) or _VAGUE_AFTER.match(after)):
        return None
    words = when if _PREPOSITION.search(before) else f"{preposition} {when}"
    return words[0].upper() + words[1:] if phrase[0].isupper() else words


def _meaning(phrase: str, day: date) -> tuple[str, str] | None:
    days = {"the day before yesterday": -2, "yesterday": -1, "today": 0, "tomorrow": 1, "the day after tomorrow": 2}
    if phrase in days:
        return "on", str(day + timedelta(days[phrase]))
    first, _, rest = phrase.partition(" ")
    if rest in ("day ago", "days ago"):
        count = int(first) if first.isdigit() else _EXACT_COUNTS.get(first)
        return None if count is None else ("on", str(day - timedelta(count)))
    step = {"last": -1, "this": 0, "next": 1}.get(first)
    if step is None:
        return None
    if rest == "week":
        return "in", f"the week of {day + timedelta(7 * step - day.weekday())}"
    if rest == "month":
        year, month = divmod(day.year * 12 + day.month - 1 + step, 12)
        return "in", f"{year}-{month + 1:02}"
    return ("in", str(day.year + step)) if rest == "year" else None
