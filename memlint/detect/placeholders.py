"""Tell a generated key from what people write in its place."""

from memlint.detect.search import DIGITS, LOWER
from memlint.patterns import compiled

_MARKERS = ("example", "placeholder", "redacted", "changeme", "dummy", "sample", "your", "fake", "xxxxx", "notreal")
# Three spellings, not every mix of cases, so that a long random key rarely holds one by chance.
_SPELLINGS = tuple(spelling for word in _MARKERS for spelling in (word, word.upper(), word.title()))
_COUNTING = (DIGITS[1:8], DIGITS[:7], LOWER[:7], "a1b2c3d4", "abc123", "deadbeef")
_WORD = (
    r"(?:[a-z]{1,15}|[A-Z]{1,11}|[a-z]*+(?:[A-Z][a-z]{2,}+)++)[0-9]{0,4}"  # plain or camelCase, perhaps numbered
    r"|[A-Z]{12,15}|[0-9]{1,8}[a-z]{0,2}|[a-z]{3,15}Id"
)


def is_wordy(value: str) -> bool:
    """Whether this is a slug, identifier or path: words and small numbers, however they are joined."""
    return all(map(compiled(_WORD).fullmatch, compiled(r"[A-Za-z0-9]+").findall(value)))


def is_filler(value: str) -> bool:
    """Whether this was typed to stand for a key: it says so, counts upwards or repeats itself."""
    lower = value.lower()
    return (
        any(marker in value for marker in _SPELLINGS)
        or any(run in lower for run in _COUNTING)
        or len(set(value)) < 6
        # Runs of `A` are zero bytes in base64, which real keys hold.
        or compiled(r"([^A])\1{7}").search(value) is not None
    )


def is_generated(value: str) -> bool:
    """Whether this reads as a machine's output."""
    return not is_wordy(value) and not is_filler(value)
