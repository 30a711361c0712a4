"""Find the terms that a user has listed as not for publication."""

import re
import unicodedata
from collections.abc import Sequence
from functools import lru_cache

from memlint.detect.hit import REDACTED, Hit, without_overlaps
from memlint.detect.plain_view import PlainView
from memlint.patterns import compiled

_UNSPACED_SCRIPTS = ("CJK", "HIRAGANA", "KATAKANA", "HALFWIDTH", "HANGUL", "THAI", "LAO", "KHMER", "MYANMAR", "TIBETAN")


def find_denied_terms(text: str, terms: Sequence[str]) -> list[Hit]:
    """Each whole-word occurrence of a term, in any case, normal form or spacing."""
    view = PlainView(text)
    hits = _find(text, terms)
    if len(view.chars) < len(text):
        hits = without_overlaps(view.in_original(_find(view.chars, terms), text) + hits)
    return hits


def _find(text: str, terms: Sequence[str]) -> list[Hit]:
    folded = _fold(text)
    present = [parts for parts in _folded_terms(tuple(terms)) if all(part in folded for part in parts)]
    if not present:
        return []
    origins = _origins(text)
    hits = []
    for parts in present:
        pattern = compiled(r"\s++".join(map(re.escape, parts)))
        position = 0
        while match := pattern.search(folded, position):
            start, end = origins[match.start()], origins[match.end() - 1] + 1
            whole_characters = origins[match.end()] >= end and (not match.start() or origins[match.start() - 1] < start)
            if whole_characters and _stands_alone(text, start, end):
                hits.append(Hit("denied-term", start, end, "denied term"))
                position = match.end()
            else:
                position = match.start() + 1
    return without_overlaps(sorted(hits, key=lambda hit: (hit.start, -hit.end)))


def _fold(text: str) -> str:
    return (
        text.lower() if text.isascii() else unicodedata.normalize("NFD", unicodedata.normalize("NFD", text).casefold())
    )


@lru_cache(maxsize=4)
def _folded_terms(terms: tuple[str, ...]) -> list[list[str]]:
    return [parts for term in dict.fromkeys(terms) if (parts := _fold(term).split())]


def _origins(text: str) -> Sequence[int]:
    """For each offset in the folded text, and its end, the offset that it came from."""
    if text.isascii():
        return range(len(text) + 1)
    widths = {character: len(_fold(character)) for character in set(text)}
    return [offset for offset, character in enumerate(text) for _ in range(widths[character])] + [len(text)]


def _stands_alone(text: str, start: int, end: int) -> bool:
    before, after = text[start - 1 : start], text[end : end + 1]
    if text[start - 2 : start] in ("\\n", "\\t"):
        before = ""
    return not (
        (_joins(before) and _joins(text[start]))
        or (_joins(after) and _joins(text[end - 1]))
        or (after and unicodedata.combining(after))
        or REDACTED in text[max(0, end - len(REDACTED)) : start + len(REDACTED)]
    )


def _joins(character: str) -> bool:
    """Whether this continues a word, in a script that marks where words end."""
    if character.isascii():
        return character.isalnum()
    return unicodedata.category(character)[0] in "LMN" and not unicodedata.name(character, "").startswith(
        _UNSPACED_SCRIPTS
    )
