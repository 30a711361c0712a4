"""Read the value that stands at a position."""

import sys
from typing import NamedTuple

from memlint.patterns import compiled

JUDGED = 128  # a value is judged on this many characters, which keeps a long line of keywords linear
_LONGEST_QUOTED = 8192
_QUOTES = {'"': '"', "'": "'", "`": "`", "“": "”", "‘": "’", "«": "»", "„": "“", "「": "」", "『": "』"}
# A bare value stops at white space, quotes, CJK, an escaped line end, a tag, and the next field of a query or DSN.
_FIELD_END = r"""\\[nr"]|[;&,] ?[A-Za-z_ ]{2,24}[=:]|</|<br|-->|['|](?![!#$%&*+?@^~]{0,3}\w)"""
# A quote is part of the value when more of the value follows it.
_MORE = r"[!#$%&*?@^~]{0,3}[A-Za-z0-9]"
_INNER_QUOTE = rf"""(?<![(\[{{=:,])(?:["’](?={_MORE})|`(?=[A-Za-z0-9]{{2}}))"""
_BARE = rf"(?:(?!{_FIELD_END})[!#-_a-~¡-ª¬-º¼-ɏͰ-џ€…•●]|{_INNER_QUOTE})"
_BRACKETS = {")": "(", "]": "[", "}": "{"}


class Value(NamedTuple):
    start: int
    end: int
    text: str  # its first `JUDGED` characters
    quote: str


def value_at(chars: str, position: int, limit: int = sys.maxsize) -> Value | None:
    """The quoted or bare value at `position`, without its markup or the punctuation of its sentence."""
    if chars.startswith("**", position):
        position += 2
    if chars.startswith(('\\"', 'b"', "b'", 'r"', "r'", 'f"', "f'"), position):
        position += 1
    opener = chars[position : position + 1]
    if opener in _QUOTES:
        return _quoted(chars, position + 1, min(limit, position + _LONGEST_QUOTED), opener)
    if opener == "|":  # the edge of a table cell, or a YAML block
        return None
    bare = compiled(f"{_BARE}++").match(chars, position, min(limit, position + JUDGED))
    text = _without_punctuation(bare[0]) if bare else ""
    return Value(position, position + len(text), text, "") if text else None


def whole_span(chars: str, value: Value) -> tuple[int, int]:
    """The span of an accepted value, including what was too long to judge."""
    if value.quote:
        return value.start, value.end
    # Only in a query or a DSN, where no space comes before the value, does `&name=` start another field.
    is_spaced = chars[value.start - 1 : value.start] == " "
    if len(value.text) > JUDGED // 2 or (is_spaced and chars.startswith(("&", ";"), value.end)):
        bare = compiled(rf"(?:{_BARE}|[;&](?=\w))++" if is_spaced else f"{_BARE}++").match(chars, value.start)
        return value.start, value.start + len(_without_punctuation(bare[0] if bare else value.text))
    return value.start, value.end


def _quoted(chars: str, start: int, limit: int, opener: str) -> Value | None:
    if chars[start - 2 : start] == '\\"':
        end = chars.find('\\"', start, limit)
    elif opener == '"':
        literal = compiled(r'(?:[^"\\\n]|\\.)*+"').match(chars, start, limit)
        end = literal.end() - 1 if literal else -1
    else:
        end = chars.find(_QUOTES[opener], start, limit)
    if end < 0:
        return None
    if opener in "\"'" and chars[start - 2 : start] != '\\"':
        inner = compiled(rf"(?:{opener}{{1,2}}{_MORE}[^\s{opener},;]{{0,64}}+(?={opener})){{1,4}}").match(
            chars, end, limit
        )
        end = inner.end() if inner else end
    text = chars[start:end]
    if opener == "«":  # French sets spaces inside its quotes
        start, text = start + len(text) - len(text.lstrip()), text.strip()
    # A quote with space or a separator just inside it closes an earlier string, as in `input("Password: ")`.
    if not text or text != text.strip() or text[0] in ",;)" or "\n" in text:
        return None
    return Value(start, start + len(text), text[:JUDGED], opener)


def _without_punctuation(text: str) -> str:
    if text.endswith("..."):
        return text
    for _ in range(6):
        last = text[-1:]
        if text.endswith("**") and not text.endswith("***"):
            text = text[:-2]
        elif last in (".", ",", ";", ":", "?", "\\") or (last in _BRACKETS and _BRACKETS[last] not in text):
            text = text[:-1]
        else:
            break
    return text
