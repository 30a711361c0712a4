"""A clue is one reason to look at one line. Those that are kept become leads, one for each cause."""

from collections.abc import Callable, Hashable, Sequence
from typing import NamedTuple

from memlint.audit.pages import Line
from memlint.source.log import Commit

# What a clue of ordinary strength weighs. `benchmarks/leads.py` shows the effect of changing a weight.
FAIR = 1.0
WEAK, STRONG = FAIR / 2, FAIR * 2


class Clue(NamedTuple):
    line: Line
    kind: str
    weight: float
    # A note's clues of one kind and cause make one lead.
    cause: Hashable
    # Gives the lead's message from the `things` of all its clues. Most clues are dropped, so it waits until asked.
    say: Callable[[Sequence[str]], str]
    things: Sequence[str] = ()
    # The change that brought the evidence. None if it is as old as the line.
    arose: Commit | None = None
    # The repository once agreed with the line, and no longer does. Such a clue is never dropped for want of room.
    is_firm: bool = False

    @property
    def is_news(self) -> bool:
        return self.line.page.is_news(self.line, self.arose)
