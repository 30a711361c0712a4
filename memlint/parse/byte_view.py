"""What a search of a file's bytes would show, whatever the file is taken for. Secrets are looked for there too."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterable
from functools import cached_property
from itertools import accumulate

from memlint.parse.encoding import Encoding
from memlint.patterns import regex

# Compressed data is full of shorter runs, which would match by chance.
_PLAIN_RUN = regex("([^\0-\x08\x0b-\x1f\x7f\udc80-\udcff]{12,})")


def plain_runs(text: str) -> str:
    """The text with spaces in place of all but its line ends and its longer runs of printable characters."""
    parts = _PLAIN_RUN.split(text)
    parts[::2] = ("\n".join(" " * len(line) for line in gap.split("\n")) for gap in parts[::2])
    return "".join(parts)


class ByteView:
    """The UTF-8 among the bytes of a UTF-16 or UTF-32 text, as a shell's `>>` leaves it."""

    def __init__(self, wide_text: str, encoding: Encoding) -> None:
        self._wide_text, self._encoding = wide_text, encoding
        self._narrow_text = Encoding().decode(encoding.encode(wide_text))
        self.text = plain_runs(self._narrow_text)

    def in_wide_text(self, start: int, end: int) -> tuple[int, int]:
        """The characters that the same bytes are taken for. They look like noise, and encode back to the secret."""
        narrow, wide = self._byte_offsets
        return bisect_right(wide, narrow[start]) - 1, bisect_left(wide, narrow[end])

    @cached_property
    def _byte_offsets(self) -> tuple[list[int], list[int]]:
        return _offsets(self._narrow_text, Encoding()), _offsets(self._wide_text, self._encoding)


def _offsets(characters: Iterable[str], encoding: Encoding) -> list[int]:
    return list(accumulate((len(encoding.encode(each)) for each in characters), initial=0))
