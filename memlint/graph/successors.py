"""Guesses at the name that took the place of one that is gone."""

import re
from collections import Counter
from collections.abc import Iterable

from memlint.parse.symbols import COMPOUND, holds, words_in

# Out of 100.
_LINES_ALIKE, _NAMES_ALIKE = 60, 86
_MOST_LINES_TRIED = 10
_END_LETTERS = 4


def replacement(word: str, before: str, after: str) -> str | None:
    """The new word that most often stands where `word` stood, in lines that are otherwise much the same."""
    from rapidfuzz import fuzz, process

    old_lines, new_lines = before.split("\n"), after.split("\n")
    added = sorted(set(new_lines).difference(old_lines))
    votes: Counter[str] = Counter()
    for line in [line for line in old_lines if holds(line, word)][:_MOST_LINES_TRIED]:
        for new_line, *_ in process.extract(line, added, scorer=fuzz.ratio, score_cutoff=_LINES_ALIKE, limit=1):
            votes.update(_in_place_of(word, line, new_line))
    known = words_in(before) if votes else ()
    return next((each for each, _ in votes.most_common() if each not in known), None)


def _in_place_of(word: str, line: str, new_line: str) -> list[str]:
    from rapidfuzz.distance import Levenshtein

    old, new = (re.findall(r"\w+|\S", each) for each in (line, new_line))
    edits = Levenshtein.editops(old, new)
    return [new[edit.dest_pos] for edit in edits if edit.tag == "replace" and old[edit.src_pos] == word]


class Lookalikes:
    """Only names that start or end alike are compared, since a large repository has a hundred thousand."""

    def __init__(self, words: Iterable[str]) -> None:
        self._by_end: dict[str, dict[str, str]] = {}
        for word in sorted(filter(COMPOUND.search, words)):
            folded = _folded(word)
            for end in _ends(folded):
                self._by_end.setdefault(end, {})[word] = folded

    def nearest(self, word: str) -> str | None:
        from rapidfuzz import fuzz, process

        folded = _folded(word)
        choices = {other: form for end in _ends(folded) for other, form in self._by_end.get(end, {}).items()}
        choices.pop(word, None)
        best = process.extractOne(folded, choices, scorer=fuzz.ratio, score_cutoff=_NAMES_ALIKE)
        return best[2] if best else None


def _folded(word: str) -> str:
    return word.replace("_", "").lower()


def _ends(folded: str) -> tuple[str, str]:
    return f"{folded[:_END_LETTERS]}-", f"-{folded[-_END_LETTERS:]}"
