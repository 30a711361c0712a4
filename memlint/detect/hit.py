"""What a detector returns."""

from collections.abc import Iterable
from typing import NamedTuple

# What a fix writes in place of a hit.
REDACTED = "[REDACTED]"
URL_PASSWORD = "password in a URL"


class Hit(NamedTuple):
    """A sensitive value at `text[start:end]`. The label names its kind and holds none of it."""

    rule: str
    start: int
    end: int
    label: str


def without_overlaps(hits: list[Hit]) -> list[Hit]:
    """Drop each hit that overlaps one kept earlier in the list, and sort the rest by position."""
    if len(hits) < 2:
        return hits
    taken = bytearray(max(hit.end for hit in hits))
    kept = []
    for hit in hits:
        if taken.find(1, hit.start, hit.end) < 0:
            taken[hit.start : hit.end] = b"\1" * (hit.end - hit.start)
            kept.append(hit)
    return sorted(kept, key=lambda hit: hit.start)


# What is never repeated in any output.
SENSITIVE_RULES = frozenset(("secret", "password", "personal-id", "denied-term"))


def sensitive_spans(hits: Iterable[Hit]) -> list[tuple[int, int]]:
    return [(hit.start, hit.end) for hit in hits if hit.rule in SENSITIVE_RULES]
