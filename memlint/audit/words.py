"""Finds the texts that share rare words with another."""

from collections.abc import Collection, Iterator, Mapping
from functools import lru_cache
from itertools import chain
from math import log
from typing import Generic, TypeVar

from memlint.grouping import by_key
from memlint.patterns import regex

T = TypeVar("T")

# A label such as `PH-5` or `#41`, a part of a name, or a run of another script.
_WORD = regex(r"[A-Za-z]{1,5}-?\d++|#\d++|[A-Z]?[a-zà-ÿ]{3,}+|[A-Z]{3,}(?![a-z])|[^\W\d\0-\u024f]{2,}+")
_FIRST_UNSPACED = "\u3000"
# Words of grammar, and those that any commit's subject may have. A small repository cannot show them to be common.
_COMMON = regex(
    r"the|and|for|with|without|from|th(?:at|is|ese|ose|an|en|em|eir|ere|ey|rough)|are|were|was|been|not|has|have|had"
    r"|but|all|any|can|its|into|onto|wh(?:en|at|ere|ich|ile|o|y)|how|only|now|via|per|rather|instead|also|more|each"
    r"|every|about|after|before|over|does|will|should|would|must|use|new|add|fix|feat|chore|docs?|tests?|src|update"
)
# A word on more lines than this says nothing of any one of them.
_MOST_LINES = 300


@lru_cache(1 << 16)
def _forms(word: str) -> tuple[str, ...]:
    if word[0] >= _FIRST_UNSPACED:
        return tuple(word[at : at + 2] for at in range(len(word) - 1))
    word = word.lower()
    if _COMMON.fullmatch(word):
        return ()
    return (word[:-1] if len(word) > 4 and word.endswith("s") and not word.endswith(("ss", "us", "is")) else word,)


@lru_cache(1 << 18)
def _words_of_run(run: str) -> tuple[str, ...]:
    return tuple(form for word in _WORD.findall(run) for form in _forms(word))


def words_of(text: str) -> set[str]:
    return set(chain.from_iterable(map(_words_of_run, text.split())))


class WordIndex(Generic[T]):
    def __init__(self, texts: Mapping[T, str]) -> None:
        self._size = len(texts)
        self._texts_with = by_key((word, key) for key, text in texts.items() for word in words_of(text))

    def rarity(self, word: str) -> float:
        return log(1 + self._size / len(self._texts_with[word]))

    def sharing(self, words: Collection[str]) -> Iterator[tuple[T, list[str]]]:
        """Each text with two or more of these words, and which, the rarest first."""
        known = sorted((len(self._texts_with[word]), word) for word in words if word in self._texts_with)
        shared = by_key((key, word) for count, word in known if count <= _MOST_LINES for key in self._texts_with[word])
        return ((key, found) for key, found in shared.items() if len(found) > 1)
