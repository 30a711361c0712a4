"""The result of a run: plain data, with every secret already masked."""

from typing import NamedTuple

from memlint.model import SEVERITIES, Severity, Skipped as Skipped


class Region(NamedTuple):
    """Lines and columns start at 1, columns count code points, and the end column is exclusive."""

    line: int
    column: int
    end_line: int
    end_column: int


class RelatedLocation(NamedTuple):
    path: str
    line: int
    message: str


class Replacement(NamedTuple):
    path: str
    region: Region
    text: str


class FixSummary(NamedTuple):
    title: str
    safe: bool
    evidence: str
    # Empty when the fix moves, adds or removes a file, or touches one that holds a secret.
    replacements: tuple[Replacement, ...] = ()


class Excerpt(NamedTuple):
    """The finding's first line, cut to a readable width, and the part of it to mark."""

    text: str
    start: int
    end: int


class Finding(NamedTuple):
    rule: str
    severity: Severity
    path: str
    line: int
    column: int
    end_line: int
    end_column: int
    problem: str
    advice: str
    fingerprint: str
    related: tuple[RelatedLocation, ...] = ()
    fix: FixSummary | None = None
    excerpt: Excerpt | None = None
    cause: str = ""

    @property
    def message(self) -> str:
        """What is wrong, then what to do. Text from notes stands in backticks and is untrusted."""
        return f"{self.problem} {self.advice}"


class TreeSummary(NamedTuple):
    root: str
    profile: str
    notes: int
    index: str | None  # type: ignore[assignment]  # the JSON key's name, which shadows tuple.index


class Report(NamedTuple):
    trees: tuple[TreeSummary, ...] = ()
    findings: tuple[Finding, ...] = ()
    # How many findings the base had too. They are in `unchanged` only when the run asked to keep them.
    existing: int = 0
    unchanged: tuple[Finding, ...] = ()
    skipped: tuple[Skipped, ...] = ()
    # The ref that findings were compared with, if any.
    since: str | None = None
    notices: tuple[str, ...] = ()
    fail_on: str = "error"

    def total(self, severity: Severity) -> int:
        return sum(finding.severity == severity for finding in self.findings)

    @property
    def failed(self) -> bool:
        """Whether any finding is at or above `fail_on`."""
        if self.fail_on not in SEVERITIES:
            return False
        failing = SEVERITIES[: SEVERITIES.index(self.fail_on) + 1]
        return any(finding.severity in failing for finding in self.findings)
