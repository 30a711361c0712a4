"""The Python API."""

import os
from collections.abc import Iterable
from datetime import date

from memlint.engine.request import Request
from memlint.engine.run import lint_sessions
from memlint.engine.session import open_sessions
from memlint.errors import MemlintError
from memlint.report import Report
from memlint.rules import RULE_NAMES
from memlint.settings.config import FAIL_ON, Layer, unknown
from memlint.settings.profiles import PROFILES

Path = str | os.PathLike[str]
Rules = str | Iterable[str]


def lint(
    path: Path | Iterable[Path] | None = None,
    *,
    staged: bool = False,
    since: str | None = None,
    select: Rules | None = None,
    extend_select: Rules = (),
    ignore: Rules = (),
    profile: str | None = None,
    config: Path | None = None,
    today: date | str | None = None,
    harness: Path | None = None,
    fail_on: str | None = None,
) -> Report:
    """Lints like the command, whose flags the arguments mirror. Raises MemlintError where that exits 2.

    The repository is the one that holds `path`, wherever the caller's current folder is.
    """
    named = [
        os.path.abspath(each)
        for each in ([] if path is None else [path] if isinstance(path, str | os.PathLike) else path)
    ]
    request = Request(
        cwd=_starting_folder(named),
        today=read_today(today),
        paths=[]
        if len(named) == 1
        and os.path.exists(os.path.join(named[0], ".git"))
        and "memor" not in os.path.basename(named[0])
        else named,
        source="staged" if staged else "disk",
        since=since,
        flags=read_flags(profile, select, extend_select, ignore),
        config_file=os.path.abspath(config) if config else None,
        harness=None if harness is None else "auto" if harness == "auto" else os.path.abspath(harness),
        fail_on=fail_on and _known("fail-on", fail_on, FAIL_ON),
    )
    return lint_sessions(open_sessions(request))


def _starting_folder(named: list[str]) -> str:
    from memlint.source.git import marked_root
    from memlint.source.systems import project_of
    from memlint.source.workspace import tree_around

    cwd = os.getcwd()
    if not named or not os.path.exists(named[0]):
        return cwd
    folder = named[0] if os.path.isdir(named[0]) else os.path.dirname(named[0])
    if repository := marked_root(folder):
        return repository
    if (folder + os.sep).startswith(cwd + os.sep):
        return cwd
    tree = tree_around(folder)
    return (tree and project_of(tree.replace(os.sep, "/"))) or tree or folder


def read_today(today: date | str | None) -> date:
    if not isinstance(today, str):
        return today or date.today()
    from memlint.parse.dates import read_date

    if (day := read_date(today)) is None:
        raise MemlintError(f"--today: `{today}` is not a date; write YYYY-MM-DD")
    return day


def read_flags(profile: str | None, select: Rules | None, extend_select: Rules, ignore: Rules) -> Layer:
    return Layer(
        profile=profile and _known("profile", profile, PROFILES),
        select=None if select is None else _rules(select),
        extend_select=_rules(extend_select),
        ignore=_rules(ignore),
    )


def _rules(given: Rules) -> tuple[str, ...]:
    names = ",".join([given] if isinstance(given, str) else given).replace(",", " ").split()
    return tuple(_known("rule", name, RULE_NAMES) for name in names)


def _known(kind: str, word: str, choices: Iterable[str]) -> str:
    if word not in (choices := list(choices)):
        raise MemlintError(unknown(kind, word, choices))
    return word
