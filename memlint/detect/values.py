"""Read the value that stands at a position, and the cells of a table row."""

from typing import NamedTuple

from memlint.detect.search import regex

_JUDGED = 128  # a value is judged on this many characters, which keeps a long line of keywords linear
_LONGEST_QUOTED = 8192
_QUOTES = {'"': '"', "'": "'", "`": "`", "“": "”", "‘": "’", "«": "»", "„": "“", "「": "」", "『": "』"}
# A bare value stops at white space, quotes, CJK, an escaped line end, and the next field of a query or DSN.
_BARE = r"""(?:(?!\\[nr"]|[;&,] ?[A-Za-z_ ]{2,24}[=:]|</|<br|-->|'(?!\w))[!#-_a-{}~¡-ԯ…•●]|\|(?=\w))"""
_PAIRS = {")": "(", "]": "[", "}": "{"}


class Value(NamedTuple):
    start: int
    end: int
    text: str  # at most its first `_JUDGED` characters
    quote: str


def value_at(chars: str, position: int) -> Value | None:
    """The quoted or bare value at `position`, without its markup or the punctuation of its sentence."""
    emphasis = "**" if chars.startswith("**", position) else ""
    position += len(emphasis) + chars.startswith('\\"', position)
    opener = chars[position : position + 1]
    if opener in _QUOTES:
        return _quoted(chars, position + 1, opener)
    bare = regex(f"{_BARE}{{1,{_JUDGED}}}+").match(chars, position)
    if not bare:
        return None
    text = _without_punctuation(bare[0])
    return Value(position, position + len(text), text, "") if text else None


def whole(chars: str, value: Value) -> tuple[int, int]:
    """The span of an accepted value, including what was too long to judge."""
    if value.quote or value.end - value.start < _JUDGED - 8:
        return value.start, value.end
    bare = regex(f"{_BARE}++").match(chars, value.start)
    return value.start, value.start + len(_without_punctuation(bare[0])) if bare else value.end


def cells(chars: str, start: int, end: int) -> list[tuple[int, int]]:
    """The span of each cell's content in the table row `chars[start:end]`."""
    spans = []
    for cell in regex(r"(?<!\\)\|").split(chars[start:end]):
        left = start + len(cell) - len(cell.lstrip())
        spans.append((left, left + len(cell.strip())))
        start += len(cell) + 1
    return spans


def _quoted(chars: str, start: int, opener: str) -> Value | None:
    end = chars.find(_QUOTES[opener], start, start + _LONGEST_QUOTED)
    escaped = chars[start - 2 : start] == '\\"'
    if opener == '"' and not escaped and (literal := regex(r'(?:[^"\\\n]|\\.)*+"').match(chars, start)):
        end = literal.end() - 1
    end -= escaped
    text = chars[start : min(end, start + _JUDGED)]
    if opener == "«":
        start, end, text = start + len(text) - len(text.lstrip()), end - len(text) + len(text.rstrip()), text.strip()
    # A quote with space inside it closes an earlier string, as in `input("Password: ")`.
    if end <= start or not text or text != text.strip() or text[0] in ",;)" or chars.find("\n", start, end) >= 0:
        return None
    return Value(start, end, text, opener)


def _without_punctuation(text: str) -> str:
    if text.endswith("..."):
        return text
    for _ in range(6):
        last = text[-1:]
        if text.endswith("**") and not text.endswith("***"):
            text = text[:-2]
        elif last in (".", ",", ";", ":", "?", "»", "\\") or (last in _PAIRS and _PAIRS[last] not in text):
            text = text[:-1]
    return text
