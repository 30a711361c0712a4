"""Small helpers for messages."""

import os
from collections.abc import Iterable, Sequence

from memlint.patterns import regex

ON_WINDOWS = os.name == "nt"
# Controls, invisible formatting, line separators and lone surrogates.
_UNPRINTABLE = regex(
    "[\x00-\x1f\x7f-\x9f\u200b\u200e\u200f\u2028-\u202e\u2060-\u2069\ufeff\ud800-\udfff\U000e0000-\U000e007f]"
)
_PLAIN_ON_WINDOWS = regex(r"[\w./:+-]+")
_ACTIVE_IN_POWERSHELL = regex("[$`“”„]")


def printable(text: str) -> str:
    """Text of the same length that cannot act on a terminal or a CI log."""
    if not text.isprintable():
        text = _UNPRINTABLE.sub("\ufffd", text.replace("\t", " ").replace("\n", " "))
    return text.replace("##[", "##\uff3b")


def counted(number: int, noun: str, plural: str = "") -> str:
    return f"{number:,} {noun if number == 1 else plural or noun + 's'}"


def listing(names: Sequence[str], most: int = 3, joiner: str = "and") -> str:
    """`a`, `b` and `c`; past `most`, the rest are counted."""
    shown = [f"`{name}`" for name in names[:most]]
    if len(names) > most:
        shown.append(f"{len(names) - most:,} more")
    return f"{', '.join(shown[:-1])} {joiner} {shown[-1]}" if len(shown) > 1 else "".join(shown)


def against_limits(measures: dict[str, int], limits: dict[str, int], relation: str = "limit") -> str:
    return " and ".join(f"{measures[name]:,} {name} ({relation} {limit:,})" for name, limit in limits.items())


def nearest(word: str, choices: Iterable[str]) -> str:
    from difflib import get_close_matches

    return get_close_matches(word.lower(), list(choices), n=1, cutoff=0)[0]


def close_match(word: str, choices: Iterable[str]) -> str | None:
    """The choice that `word` is a misspelling or a part of, if there is one."""
    from difflib import get_close_matches

    word, choices = word.lower(), list(choices)
    containing = [choice for choice in choices if len(word) > 2 and word in choice]
    return next(iter(get_close_matches(word, choices, n=1, cutoff=0.7) or sorted(containing, key=len)), None)


def shell_word(word: str, is_pattern: bool = False) -> str:
    """A path as one word of a command that a person will paste. In a pattern, `*` and a leading `~/` are expanded."""
    from shlex import quote

    word = f"./{word}" if word.startswith("-") else word
    if ON_WINDOWS:
        return word if _PLAIN_ON_WINDOWS.fullmatch(word) else _double_quoted(word)
    if not is_pattern:
        return quote(word)
    rest = word.removeprefix("~/")
    return "~/" * (rest != word) + "*".join(part and quote(part) for part in rest.split("*"))


def _double_quoted(word: str) -> str:
    """The one kind of quotes that cmd and PowerShell share. Where the two differ inside them, PowerShell wins."""
    escaped = _ACTIVE_IN_POWERSHELL.sub(r"`\g<0>", word).replace('"', '""')
    # A backslash would escape the closing quote.
    return '"' + (escaped[:-1] + "/" if escaped.endswith("\\") else escaped) + '"'


def saved_as(file: str) -> str:
    """The end of a command that saves its patch. Windows PowerShell's `>` writes UTF-16, which git cannot apply."""
    return f"--output {file}" if ON_WINDOWS else f"> {file}"
