"""What a run is asked to do."""

from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from datetime import date, datetime
from types import MappingProxyType
from typing import Literal, NamedTuple

from memlint.errors import MemlintError
from memlint.parse.dates import read_date
from memlint.rules import RULE_NAMES
from memlint.settings.config import Layer, unknown
from memlint.settings.profiles import PROFILES

# Rule ids and family names, in a list or separated by commas.
Rules = str | Iterable[str]


class Request(NamedTuple):
    cwd: str
    today: date
    paths: Sequence[str] = ()
    # "tracked" is the working tree without its untracked files.
    source: Literal["disk", "tracked", "staged"] = "disk"
    since: str | None = None
    # Whether the other parents of a merge in progress are bases too.
    is_commit: bool = False
    # What that commit holds: git's index, or one that lasts only as long as `git commit -a` or `git commit PATH`.
    commit_of: Literal["index", "all", "paths"] = "index"
    flags: Layer = Layer()
    config_file: str | None = None
    harness: str | None = None
    fail_on: str | None = None
    # False leaves alone a PATH that is in no known tree.
    adopts_folders: bool = True
    # An operation must keep the links of a `CLAUDE.local.md` working, though git ignores it.
    reads_ignored_instructions: bool = False
    # An agent's plain `mv` leaves the file untracked. Anywhere else, a fix must not point at a file that git lacks.
    follows_untracked_moves: bool = False
    dates_from_history: bool = False
    # Code scanning closes, or calls fixed, whatever a report lacks.
    lists_old_findings: bool = False
    on_progress: Callable[[str], None] = lambda step: None
    # An editor's text for config files, by absolute path.
    unsaved: Mapping[str, bytes] = MappingProxyType({})


def read_today(today: date | str | None) -> date:
    if isinstance(today, datetime):
        return today.date()
    if not isinstance(today, str):
        return today or date.today()
    if (day := read_date(today)) is None:
        raise MemlintError(f"--today: `{today}` is not a date; write YYYY-MM-DD")
    return day


def read_flags(profile: str | None, select: Rules | None, extend_select: Rules, ignore: Rules) -> Layer:
    flags = Layer(
        profile=profile and known("profile", profile, PROFILES),
        select=None if select is None else _rules(select),
        extend_select=_rules(extend_select),
        ignore=_rules(ignore),
    )
    if flags.select == () and not flags.extend_select:
        raise MemlintError("--select names no rule, so nothing would be checked; see `memlint --list-rules`")
    return flags


def _rules(given: Rules) -> tuple[str, ...]:
    names = ",".join([given] if isinstance(given, str) else given).replace(",", " ").split()
    return tuple(known("rule", name, RULE_NAMES) for name in names)


def known(kind: str, word: str, choices: Collection[str]) -> str:
    if word not in choices:
        raise MemlintError(unknown(kind, word, choices))
    return word
