"""Where a name may start and end amid Chinese, Japanese or Korean prose, which puts no space around it.

A name may be in those scripts too, so most readers try each reading, and keep the longest that names something.
"""

from memlint import paths
from memlint.patterns import regex

# Compared, since a character class this large takes milliseconds to compile.
_BLOCKS = (
    ("\u1100", "\u11ff"),
    ("\u2e80", "\u9fff"),
    ("\uac00", "\ud7ff"),
    ("\uf900", "\ufaff"),
    ("\uff00", "\uffef"),
    ("\U00020000", "\U0003ffff"),
)
_EXTENSION = regex(r"\.[A-Za-z][A-Za-z0-9]{0,9}\Z")
_PATH_MARK = regex(r"[./\\]")
_LONGEST_WORD = 255


def is_cjk(character: str) -> bool:
    """Whether it is a letter or a punctuation mark of those scripts."""
    return not character.isascii() and any(first <= character <= last for first, last in _BLOCKS)


def name_starts(word: str) -> list[int]:
    """Where a name may start, after some prose."""
    return [
        at
        for at in _inside(word)
        if is_cjk(word[at - 1]) and (word[at].isalnum() or (word[at] == "." and _PATH_MARK.search(word, at + 1)))
    ]


def name_ends(word: str) -> list[int]:
    """Where a name may end, before some prose. `docs/api設計.md` goes on as a path, so it has no such place."""
    return [
        at
        for at in _inside(word)
        if is_cjk(word[at]) and not is_cjk(word[at - 1])
        if _EXTENSION.search(word, 0, at) or not _PATH_MARK.search(word, at)
    ]


def readings(word: str) -> list[tuple[int, int]]:
    """The start and end of each name that a word may hold. The word itself comes first."""
    starts, ends = [0, *name_starts(word)], [len(word), *reversed(name_ends(word))]
    return [(start, end) for start in starts for end in ends if start < end]


def prefixes(word: str) -> list[str]:
    """The word, then each shorter name that it may open with. For a name that has no extension to end it."""
    return [word, *(word[:at] for at in reversed(_inside(word)) if is_cjk(word[at]))]


def without_prose(word: str) -> str:
    """The likeliest name that a word opens with."""
    ends = [*name_ends(word), len(word)]
    of_notes = (at for at in ends if paths.is_markdown(word[:at]))
    others = (at for at in ends if not word.endswith("/", 0, at) and not _PATH_MARK.search(word, at))
    return word[: next(of_notes, 0) or next(others, len(word))]


def _inside(word: str) -> range:
    return range(0) if word.isascii() else range(1, min(len(word), _LONGEST_WORD))
