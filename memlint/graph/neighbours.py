"""Finds the strings most like a given one without comparing all pairs."""

from bisect import bisect_left
from collections.abc import Callable, Iterable

from memlint.patterns import regex

_WORD = regex(r"[^\W_]+")
_RAREST_TOKENS = 4
_WINDOW = 16


def is_unspaced(letter: str) -> bool:
    """Thai, kana, Han or Hangul, where a character or two is a word."""
    return "\u0e00" <= letter <= "\u0e7f" or "\u3040" <= letter <= "\ud7af"


def word_tokens(text: str) -> set[str]:
    """Words, plus pairs of characters in scripts without spaces, plus the ends, which survive a typo between them."""
    tokens = {"^" + text[:3], text[-3:] + "$"}
    for word in _WORD.findall(text):
        if word.isascii() or not is_unspaced(max(word)):
            tokens.add(word)
        else:
            tokens.update(word[at : at + 2] for at in range(len(word)))
    return tokens


def letter_tokens(text: str) -> set[str]:
    return {f"^{text}$"[at : at + 3] for at in range(len(text))}


class Neighbours:
    """Candidates share one of a string's rarest tokens. Where many have a token, those that sort nearest count."""

    def __init__(self, strings: Iterable[str], tokens: Callable[[str], set[str]] = word_tokens) -> None:
        self._strings, self._tokens = sorted(set(strings)), tokens
        self._by_token: dict[str, list[str]] = {}
        if len(self._strings) > 2 * _WINDOW * _RAREST_TOKENS:
            for string in self._strings:
                for token in tokens(string):
                    self._by_token.setdefault(token, []).append(string)

    def candidates(self, query: str) -> list[str]:
        if not self._by_token:
            return self._strings
        shared = (token for token in sorted(self._tokens(query)) if self._by_token.get(token, [query]) != [query])
        found: dict[str, None] = {}
        for sharing in sorted((self._by_token[token] for token in shared), key=len)[:_RAREST_TOKENS]:
            start = max(0, min(bisect_left(sharing, query) - _WINDOW, len(sharing) - 2 * _WINDOW))
            found.update(dict.fromkeys(sharing[start : start + 2 * _WINDOW]))
        return list(found)

    def closest(self, query: str, cutoff: float, most: int | None = None) -> list[tuple[str, float]]:
        """Strings at least `cutoff` percent alike, the closest first."""
        from rapidfuzz import fuzz, process

        matches = process.extract(query, self.candidates(query), scorer=fuzz.ratio, score_cutoff=cutoff, limit=most)
        return [(string, score) for string, score, _ in matches]
