"""The files on disk that a snapshot of git's index, or of tracked files, lacks. None of them is ever read."""

import os
from collections.abc import Callable, Collection
from typing import NamedTuple

from memlint.source.git import Git
from memlint.source.native import on_disk
from memlint.source.snapshot import Snapshot


class LeftOut(NamedTuple):
    files: Collection[str] = ()
    # Those of them that git ignores.
    ignored: Collection[str] = ()


def left_out_of(snapshot: Snapshot, git: Git, root: str, everywhere: bool) -> LeftOut:
    """Those under `root`, or everywhere. Ignored files count only under `root`, since elsewhere may be any number."""
    # `--cached` has the files of `git add -N`.
    files = snapshot.derived(_absent, git, "--cached", "--", root) if root else []
    ignored = snapshot.derived(_absent, git, "--exclude-standard", "--ignored", "--", root) if files else []
    if everywhere or not root:
        files = [*files, *snapshot.derived(_absent, git, "--exclude-standard", "--cached")]
    return LeftOut(sorted(set(files)), set(ignored))


def ignored_files(git: Git, enters: Callable[[str], bool]) -> list[str]:
    """An ignored folder may hold any number, so it is listed only if `enters` says so."""
    question = ("ls-files", "-z", "--others", "--ignored", "--exclude-standard")
    listed = git.text(*question, "--directory").split("\0")[:-1]
    if folders := [path for path in listed if path.endswith("/") and enters(path[:-1])]:
        listed += git.text(*question, "--", *folders).split("\0")[:-1]
    return [path for path in listed if not path.endswith("/")]


def _absent(snapshot: Snapshot, git: Git, *which: str) -> list[str]:
    listed = git.text("ls-files", "-z", "--others", *which).split("\0")[:-1]
    # A nested repository is listed as a folder.
    files = (path for path in listed if path not in snapshot.modes and not path.endswith("/"))
    return [path for path in files if os.path.lexists(on_disk(git.root, path))]
