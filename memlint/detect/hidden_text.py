"""Find characters that a reviewer cannot see and a model can read."""

import unicodedata
from bisect import bisect_left

from memlint.detect.hit import Hit
from memlint.detect.plain_view import Run
from memlint.detect.search import Text
from memlint.patterns import compiled

_BLACK_FLAG = "\U0001f3f4"
_SUBDIVISION = "[\U000e0061-\U000e007a]{2}[\U000e0030-\U000e0039\U000e0061-\U000e007a]{1,4}\U000e007f"
_OVERRIDES = frozenset("\u202d\u202e")
_EMBEDDINGS = frozenset("\u202a\u202b\u202c\u2066\u2067\u2068\u2069")
_LONGEST_HONEST_RUN = 3  # an emoji needs two; more can carry a message


def find_hidden_text(chars: str, runs: list[Run], values: list[Hit]) -> list[Hit]:
    """The invisible runs that hide something, or that split a secret among these sorted hits."""
    text = None
    hits = []
    line_end, right_to_left = -1, False
    for start, end in runs:
        before = chars[start - 1 : start]
        if before == _BLACK_FLAG and (flag := compiled(_SUBDIVISION).match(chars, start)):
            start, before = flag.end(), ""
        elif not before.isascii() and chars[start] in "\ufe0e\ufe0f":
            start += 1  # it belongs to the emoji, which a fix must keep
        if start == end:
            continue
        if start > line_end:
            text = text or Text(chars)
            line_start, line_end = text.line_at(start)
            right_to_left = _needs_embeddings(chars[line_start:line_end])
        if label := _label(chars[start:end], before, chars[end : end + 1], right_to_left):
            hits.append(Hit("hidden-text", start, end, label))
        elif _splits_a_secret(start, end, values):
            hits.append(Hit("hidden-text", start, end, "zero-width characters"))
    return hits


def _splits_a_secret(start: int, end: int, values: list[Hit]) -> bool:
    earlier = bisect_left(values, start, key=lambda hit: hit.start)
    return earlier > 0 and values[earlier - 1].rule == "secret" and end < values[earlier - 1].end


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
