"""What rules produce: problems, and the fixes for them."""

from collections.abc import Callable, Collection, Mapping, Sequence
from enum import Enum
from typing import Literal, NamedTuple

Severity = Literal["error", "warning", "info"]
SEVERITIES: tuple[Severity, ...] = ("error", "warning", "info")


class Span(NamedTuple):
    """Code-point offsets into a document's text, whose line ends are all LF. The end is exclusive."""

    start: int
    end: int

    def overlaps(self, start: int, end: int) -> bool:
        return self.start < end and start < self.end


WHOLE_FILE = Span(0, 0)


class Effect(Enum):
    """What a doubt makes of a finding. Each also makes its fix unsafe."""

    INFO = "info, whatever `[severity]` says"
    INFO_BY_DEFAULT = "info"
    WARNING = "at most a warning"
    UNSAFE_FIX = "unchanged"


class Doubt(NamedTuple):
    """A reason not to be sure of a problem or a fix. `doubts.py` has them all."""

    # What it is a doubt of, for the docs.
    about: str
    effect: Effect
    # Completes "since ..." and "but ...". `{}` stands for the evidence.
    reason: str

    def by(self, evidence: object) -> "Doubt":
        return self._replace(reason=self.reason.format(evidence))


class Edit(NamedTuple):
    path: str
    span: Span
    text: str


class Move(NamedTuple):
    source: str
    target: str


class NewFile(NamedTuple):
    path: str
    text: str


class Fix(NamedTuple):
    """Changes that are taken whole or not at all. Links follow a moved note by themselves."""

    title: str
    evidence: str
    safe: bool
    edits: tuple[Edit, ...] = ()
    moves: tuple[Move, ...] = ()
    removals: tuple[str, ...] = ()
    new_files: tuple[NewFile, ...] = ()
    cautions: tuple[str, ...] = ()
    # Each `name:` that the fix introduces; two fixes of one round may not share one.
    claims: tuple[str, ...] = ()
    # Set when the one edit adds an index line: gives that line as the nth that is added at its place.
    nth_line: Callable[[int], Edit] | None = None

    @property
    def paths(self) -> list[str]:
        """Every file that the fix touches."""
        touched = [edit.path for edit in self.edits] + [move.source for move in self.moves]
        return list(dict.fromkeys([*touched, *self.removals, *(new.path for new in self.new_files)]))

    @property
    def texts(self) -> list[str]:
        """All that the fix writes."""
        return [*(edit.text for edit in self.edits), *(new.text for new in self.new_files)]


class Withheld(NamedTuple):
    """Why a fix that exists cannot be offered."""

    reason: str


Offer = Fix | Withheld | None


class Skipped(NamedTuple):
    rule: str
    reason: str


class Related(NamedTuple):
    path: str
    offset: int
    message: str


class Growth(NamedTuple):
    """A problem with this is new only when a measure that is over its limit grew."""

    measures: Mapping[str, int]
    over: Collection[str]

    def has_grown_from(self, earlier: "Growth") -> bool:
        return any(self.measures[name] > earlier.measures.get(name, 0) for name in self.over)


class Problem(NamedTuple):
    """One fault, as a rule sees it.

    `advice` and `fix` may be costly, and most problems under the hook are old, so both can be deferred.
    """

    path: str
    span: Span
    subject: str
    what: str
    advice: str | Callable[[], str]
    fix: Offer | Callable[[], Offer] = None
    related: tuple[Related, ...] = ()
    doubts: Sequence[Doubt] = ()
    # The facts make it an error, although its rule or its profile gives less.
    is_error: bool = False
    growth: Growth | None = None
    # The notes that identify the problem, where that is not the one it is reported on.
    parties: tuple[str, ...] | None = None
    # Problems of one rule with the same cause collapse in text output.
    cause: str = ""
    # The file that its link points at, and the anchor. However the link is spelled, that is the same problem.
    place: tuple[str, str] | None = None
    # Fixes that only a person can choose among, by the path that each points a link at.
    alternatives: Callable[[], Mapping[str, Fix]] = dict
    # The arguments of the operation that settles it, if one does.
    operation: tuple[str, ...] = ()
    # Earlier repeats in the note that 1.0.0 reported and that pass now. They keep their numbers in fingerprints.
    passed_over: int = 0

    def next_step(self) -> str:
        return self.advice if isinstance(self.advice, str) else self.advice()

    def offered_fix(self) -> Offer:
        return self.fix() if callable(self.fix) else self.fix
