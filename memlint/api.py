"""The Python API."""

import os
from collections.abc import Iterable
from datetime import date

from memlint.engine.analysis import analyse
from memlint.engine.reporting import report_of
from memlint.project.request import Request, Rules, known, read_flags, read_today
from memlint.project.workspace import repository_of
from memlint.report import Report
from memlint.settings.config import FAIL_ON
from memlint.source.native import with_home

Path = str | os.PathLike[str]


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

    It runs as if started in the repository that holds the first path, or else in the current folder.
    """
    given = [path] if isinstance(path, str | os.PathLike) else path or ()
    named = [_absolute(each) for each in given]
    request = Request(
        cwd=(repository_of(named[0]) if named else None) or os.getcwd(),
        today=read_today(today),
        paths=named,
        source="staged" if staged else "disk",
        since=since,
        flags=read_flags(profile, select, extend_select, ignore),
        config_file=_absolute(config) if config else None,
        harness=None if harness is None else "auto" if harness == "auto" else _absolute(harness),
        fail_on=fail_on and known("fail-on", fail_on, FAIL_ON),
    )
    return report_of(analyse(request))


def _absolute(path: Path) -> str:
    return os.path.abspath(with_home(os.fspath(path)))
