"""A summary as plain data, with every secret already masked. The field names are its JSON keys."""

from typing import Literal, NamedTuple

from memlint.model import Severity

BYTES_PER_TOKEN = 4
LoadKind = Literal["index", "notes", "names", "import", "habits", "user"]


class Gauge(NamedTuple):
    measure: str
    used: int
    limit: int


class Cut(NamedTuple):
    """The end of a file, or its middle, that the agent does not get."""

    from_line: int
    lines: int
    # Those that only this part lists.
    notes: list[str]
    to_line: int


class Load(NamedTuple):
    """Something that an agent reads before it is given a task. The sizes are of the part that it gets."""

    kind: LoadKind
    path: str
    lines: int
    tokens: int
    limits: list[Gauge]
    cut: Cut | None = None
    imported_by: str | None = None
    # False for an index that has limits, but that the agent opens only when it needs to.
    at_start: bool = True


class CitedPaths(NamedTuple):
    found: int
    removed: list[str]
    # Why `removed` may be incomplete.
    gap: str


class Ranked(NamedTuple):
    path: str
    value: int


class RuleCount(NamedTuple):
    rule: str
    severity: Severity
    findings: int


class TreeState(NamedTuple):
    root: str
    profile: str
    notes: int
    archived: int
    bytes: int
    tokens: int
    start_lines: int
    start_tokens: int
    loads: list[Load]
    cited_paths: CitedPaths
    # In bytes, days, and notes that link there.
    largest: list[Ranked]
    oldest: list[Ranked]
    most_linked: list[Ranked]
    findings: list[RuleCount]


class Renamed(NamedTuple):
    old: str
    new: str


class Erased(NamedTuple):
    path: str
    percent_kept: int


class IndexGrowth(NamedTuple):
    path: str
    lines_before: int
    lines: int
    tokens_before: int
    tokens: int


class ConfigChange(NamedTuple):
    key: str
    # Values, or the items of a list.
    added: list[str]
    removed: list[str]


class AddedSuppression(NamedTuple):
    path: str
    line: int
    rules: list[str]
    whole_file: bool


class Quote(NamedTuple):
    path: str
    line: int
    text: str


class RuleChange(NamedTuple):
    """A rule for the agent, such as a "never" or a "must"."""

    before: Quote
    # None where it is dropped.
    after: Quote | None


class ChangeMade(NamedTuple):
    since: str
    added: list[str]
    removed: list[str]
    renamed: list[Renamed]
    edited: list[str]
    mostly_erased: list[Erased]
    indexes: list[IndexGrowth]
    new_findings: list[RuleCount]
    fixed_findings: list[RuleCount]
    config: list[ConfigChange]
    suppressions: list[AddedSuppression]
    agent_rules: list[RuleChange]
    # The roots of the trees whose notes or findings it changes.
    trees: list[str]
    # The notes that get a new `reviewed:`.
    confirmed: list[str]


class Summary(NamedTuple):
    change: ChangeMade | None
    trees: list[TreeState]
