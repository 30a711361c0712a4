"""Looking things up by offset: lines, and sets of spans."""

from bisect import bisect_right
from collections.abc import Iterable, Iterator
from itertools import accumulate

from memlint.model import Span

# Builds a named tuple at half the cost of its own constructor, for loops that make thousands.
from_fields = tuple.__new__


class Lines:
    def __init__(self, text: str) -> None:
        self._starts = list(accumulate([len(line) + 1 for line in text.split("\n")], initial=0))
        self._length = len(text)
        # A final line end closes the last line and opens no other.
        self.total = len(self._starts) - (2 if text[-1:] in ("", "\n") else 1)

    def number(self, offset: int) -> int:
        return bisect_right(self._starts, min(offset, self._length))

    def position(self, offset: int) -> tuple[int, int]:
        line = self.number(offset)
        return line, offset - self._starts[line - 1] + 1

    def span(self, number: int) -> Span:
        """Line `number`, from 1, without its line end."""
        return from_fields(Span, (self._starts[number - 1], self._starts[number] - 1))

    def around(self, offset: int) -> Span:
        return self.span(self.number(offset))

    def __iter__(self) -> Iterator[Span]:
        return map(self.span, range(1, self.total + 1))


class SpanSet:
    """Spans, with those that overlap joined into one."""

    def __init__(self, spans: Iterable[tuple[int, int]]) -> None:
        self._starts: list[int] = []
        self._ends: list[int] = []
        for start, end in sorted(spans):
            if self._ends and start < self._ends[-1]:
                self._ends[-1] = max(self._ends[-1], end)
            else:
                self._starts.append(start)
                self._ends.append(end)

    def __contains__(self, offset: int) -> bool:
        at = bisect_right(self._starts, offset) - 1
        return at >= 0 and offset < self._ends[at]

    def __iter__(self) -> Iterator[Span]:
        return map(Span, self._starts, self._ends)

    def __bool__(self) -> bool:
        return bool(self._starts)

    def at(self, offset: int) -> Span | None:
        at = bisect_right(self._starts, offset) - 1
        return Span(self._starts[at], self._ends[at]) if at >= 0 and offset < self._ends[at] else None

    def overlapping(self, start: int, end: int) -> Iterator[Span]:
        at = bisect_right(self._ends, start)
        while at < len(self._starts) and self._starts[at] < end:
            yield Span(self._starts[at], self._ends[at])
            at += 1


def spliced(text: str, span: Span, replacements: Iterable[tuple[Span, str]]) -> str:
    """The part of `text` in `span`, with those replacements that lie inside it."""
    parts, at = [], span.start
    for (start, end), replacement in sorted(replacements):
        if at <= start and end <= span.end:
            parts += [text[at:start], replacement]
            at = end
    return "".join([*parts, text[at : span.end]])
