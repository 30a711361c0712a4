"""Cheap ways to find the few places in a text that deserve a regular expression."""

from collections.abc import Iterator

from memlint.patterns import compiled


class Text:
    """A text with byte views for fast searching. All three have the offsets of the original."""

    __slots__ = ("ascii", "chars", "lower")

    def __init__(self, original: str) -> None:
        # Only `\n` ends a line from here on.
        self.chars = original.replace("\r\n", " \n").replace("\r", "\n") if "\r" in original else original
        self.ascii = self.chars.encode("ascii", "replace")
        self.lower = self.ascii.lower()

    def matches(self, pattern: bytes) -> list[int]:
        """Where a lower-case ASCII pattern matches, in any case. One that opens with a rare letter beats `find`."""
        search = compiled(pattern).search
        found = []
        match = search(self.lower)
        while match:
            found.append(match.start())
            match = search(self.lower, match.end())
        return found

    def before(self, position: int, reach: int) -> str:
        """Up to `reach` characters before `position` on its line."""
        return self.chars[max(0, position - reach) : position].rpartition("\n")[2]

    def line_at(self, position: int) -> tuple[int, int]:
        """The span of the line around `position`, without its line end."""
        end = self.ascii.find(b"\n", position)
        return self.ascii.rfind(b"\n", 0, position) + 1, len(self.ascii) if end < 0 else end

    def lines_at(self, positions: list[int]) -> Iterator[tuple[int, int]]:
        """The span of each line that holds one of these ascending positions, once."""
        end = -1
        for position in positions:
            if position > end:
                start, end = self.line_at(position)
                yield start, end


def shape_table(classes: dict[str, str]) -> bytes:
    """A `bytes.translate` table that turns each listed character into its class's key, and the rest into spaces."""
    table = bytearray(b" " * 256)
    for symbol, members in classes.items():
        for member in members:
            table[ord(member)] = ord(symbol)
    return bytes(table)


def words(listing: str) -> frozenset[str]:
    """A set from a list separated by white space."""
    return frozenset(listing.split())


DIGITS = "0123456789"
LOWER = "abcdefghijklmnopqrstuvwxyz"
UPPER = LOWER.upper()
