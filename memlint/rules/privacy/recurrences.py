"""Everywhere that a password stands in a tree, with or without the keyword that shows what it is."""

from collections.abc import Iterable, Iterator
from functools import cache
from typing import NamedTuple

from memlint.detect.hit import sensitive_spans
from memlint.graph import Note, Privacy, Tree
from memlint.model import Span
from memlint.parse.spans import SpanSet

_LONGEST_WORD = 16
# Past this many values, one slow pass for all of them costs less than a quick search for each.
_MOST_SEARCHES = 200
# No password is shorter.
_START = 4


class Place(NamedTuple):
    note: Note
    span: Span


class Recurrences:
    def __init__(self, tree: Tree, also: Iterable[Note] = ()) -> None:
        self._notes, self._privacy = [*tree.scanned, *also], tree.derived(Privacy)
        self._places: dict[str, list[Place]] = {}
        self._matched = cache(lambda note: SpanSet(sensitive_spans(self._privacy.hits(note))))

    def of(self, value: str) -> list[Place]:
        """Empty for an ordinary word, which elsewhere is just that word."""
        if _is_ordinary_word(value):
            return []
        if value not in self._places:
            values = {value} if len(self._places) < _MOST_SEARCHES else {value, *self._passwords()}
            self._places |= {each: [] for each in values}
            for place in self._search(value) if len(values) == 1 else self._search_all(values):
                if self._is_whole(*place):
                    self._places[place.note.document[place.span]].append(place)
        return self._places[value]

    def _passwords(self) -> Iterator[str]:
        hits = ((note, hit) for note in self._notes for hit in self._privacy.hits(note))
        return (note.document.text[hit.start : hit.end] for note, hit in hits if hit.rule == "password")

    def _search(self, value: str) -> Iterator[Place]:
        for note in self._notes:
            end = 0
            while (start := note.document.text.find(value, end)) >= 0:
                end = start + len(value)
                yield Place(note, Span(start, end))

    def _search_all(self, values: set[str]) -> Iterator[Place]:
        lengths: dict[str, set[int]] = {}
        for value in values:
            lengths.setdefault(value[:_START], set()).add(len(value))
        for note in self._notes:
            text = note.document.text
            for at in range(len(text)):
                for length in lengths.get(text[at : at + _START], ()):
                    if at + length <= len(text) and text[at : at + length] in values:
                        yield Place(note, Span(at, at + length))

    def _is_whole(self, note: Note, span: Span) -> bool:
        """Whether it is no mere part of a longer word or of another secret. It may follow a flag, as in `-pVALUE`."""
        if match := next(self._matched(note).overlapping(*span), None):
            return match == span
        text, (start, end) = note.document.text, span
        follows_flag = text[max(0, start - 3) : start - 1] == " -"
        return (follows_flag or not _is_inside_word(text, start)) and not _is_inside_word(text, end)


def _is_inside_word(text: str, offset: int) -> bool:
    pair = text[offset - 1 : offset + 1]
    return len(pair) == 2 and pair.isascii() and pair.isalnum()


def _is_ordinary_word(value: str) -> bool:
    return value.isalpha() and len(value) <= _LONGEST_WORD and (value.islower() or value.istitle() or value.isupper())
