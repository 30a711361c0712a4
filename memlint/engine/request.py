"""What a run is asked to do."""

from collections.abc import Callable, Sequence
from datetime import date
from typing import Literal, NamedTuple

from memlint.settings.config import Layer


def _no_progress(step: str) -> None:
    pass


class Request(NamedTuple):
    cwd: str
    today: date
    paths: Sequence[str] = ()
    # "tracked" is the working tree without its untracked files.
    source: Literal["disk", "tracked", "staged"] = "disk"
    since: str | None = None
    # Whether the other parents of a merge in progress are bases too.
    is_commit: bool = False
    flags: Layer = Layer()
    config_file: str | None = None
    harness: str | None = None
    fail_on: str | None = None
    # False leaves alone a PATH that is in no known tree.
    adopts_folders: bool = True
    may_blame: bool = False
    on_progress: Callable[[str], None] = _no_progress
