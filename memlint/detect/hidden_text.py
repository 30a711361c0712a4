"""Find characters that a reviewer cannot see and a model can read."""

import unicodedata

from memlint.detect.hit import Hit
from memlint.detect.search import Text
from memlint.patterns import compiled

_INVISIBLE_RUN = (
    "[\u00ad\u034f\u180e\u200b-\u200f\u202a-\u202e\u2060-\u2064\u2066-\u2069\ufe00-\ufe0f\ufeff\U000e0000-\U000e01ef]+"
)
# How each of those starts in UTF-8.
_ENCODED = rb"\xe2(?:\x80[\x8b-\x8f\xaa-\xae]|\x81[\xa0-\xa9])"
_ENCODED_ELSEWHERE = (b"\xf3\xa0", b"\xef\xbb\xbf", b"\xef\xb8", b"\xcd\x8f", b"\xe1\xa0\x8e", b"\xc2\xad")
_BLACK_FLAG = "\U0001f3f4"
_SUBDIVISION = "[\U000e0061-\U000e007a]{2}[\U000e0030-\U000e0039\U000e0061-\U000e007a]{1,4}\U000e007f"
_OVERRIDES = frozenset("\u202d\u202e")
_EMBEDDINGS = frozenset("\u202a\u202b\u202c\u2066\u2067\u2068\u2069")
_LONGEST_HONEST_RUN = 3  # an emoji needs two; more can carry a message


def find_hidden_text(text: Text) -> list[Hit]:
    chars = text.chars
    if chars.isascii() or not _may_hold_invisibles(chars.encode("utf-8", "replace")):
        return []
    hits = []
    line_end, right_to_left = -1, False
    for run in compiled(_INVISIBLE_RUN).finditer(chars):
        start, end = run.span()
        before = chars[start - 1 : start]
        if before == _BLACK_FLAG and (flag := compiled(_SUBDIVISION).match(chars, start)):
            start, before = flag.end(), ""
        elif not before.isascii() and chars[start] in "\ufe0e\ufe0f":
            start += 1  # it belongs to the emoji, which a fix must keep
        if start == end:
            continue
        if start > line_end:
            line_start, line_end = text.line_at(start)
            right_to_left = _needs_embeddings(chars[line_start:line_end])
        if label := _label(chars[start:end], before, chars[end : end + 1], right_to_left):
            hits.append(Hit("hidden-text", start, end, label))
    return hits


def _may_hold_invisibles(encoded: bytes) -> bool:
    return any(start[0] in encoded and start in encoded for start in _ENCODED_ELSEWHERE) or bool(
        compiled(_ENCODED).search(encoded)
    )


def _needs_embeddings(line: str) -> bool:
    """Whether a line holds right-to-left script, and no override that its other controls might serve."""
    present = set(line)
    return _OVERRIDES.isdisjoint(present) and any(
        character.isalpha() and unicodedata.bidirectional(character) in ("R", "AL") for character in present
    )


def _label(run: str, before: str, after: str, right_to_left: bool) -> str | None:
    if any("\U000e0000" <= character <= "\U000e007f" for character in run):
        return "Unicode tag characters"
    if not _OVERRIDES.isdisjoint(run) or not (right_to_left or _EMBEDDINGS.isdisjoint(run)):
        return "bidirectional control characters"
    if len(run) > _LONGEST_HONEST_RUN and not right_to_left:
        return "zero-width characters"
    # A soft hyphen belongs inside a word.
    if _is_latin(before) and _is_latin(after) and run != "\u00ad":
        return "zero-width characters"
    return None


def _is_latin(character: str) -> bool:
    return (character.isalnum() or character == "_") and (character < "\u0250" or "\u1e00" <= character <= "\u1eff")
