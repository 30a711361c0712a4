"""Sorts the PATHs of a run into workspaces: the repository, and any folders outside it."""

import os
from collections.abc import Sequence
from typing import NamedTuple

from memlint.errors import MemlintError
from memlint.source.discovery import MANIFEST, conventional_profile
from memlint.source.git import Git, marked_root, open_repository


class Workspace(NamedTuple):
    # A real path. Snapshots are rooted here.
    root: str
    git: Git | None
    # The root as the user reached it, with `/`. A symlink's name can say what kind of tree it leads to.
    location: str
    # The PATHs, relative to the root. Empty when none was given.
    named: tuple[str, ...] = ()
    # Put before paths in reports; empty for the run's own repository or folder.
    prefix: str = ""

    @property
    def is_outside(self) -> bool:
        return bool(self.prefix)

    def shown(self, path: str) -> str:
        return "/".join(filter(None, (self.prefix, path)))


def find_workspaces(cwd: str, named: Sequence[str]) -> tuple[Workspace, list[Workspace]]:
    """The workspace whose config applies, and those to lint."""
    cwd = os.path.realpath(cwd)
    for path in named:
        if not os.path.lexists(os.path.join(cwd, path)) or not path:
            raise MemlintError(f"{path or repr(path)}: no such file or folder")
    typed = [os.path.abspath(os.path.join(cwd, path)) for path in named]
    git = open_repository(cwd)
    if git is None and typed and not os.path.islink(typed[0]):
        git = open_repository(_folder(_real(typed[0])), inherit_location=False)
    root = git.root if git else cwd
    home = Workspace(root, git, _slashed(root))
    found: dict[str, Workspace] = {}
    for path in typed:
        workspace = home if _belongs(_real(path), home) else _outside(path, home)
        relative = _slashed(os.path.relpath(_real(path), workspace.root))
        workspace = found.get(workspace.root, workspace)
        found[workspace.root] = workspace._replace(named=(*workspace.named, "" if relative == "." else relative))
    return home, list(found.values()) or [home]


def _real(path: str) -> str:
    """A symlinked note is linted where the link is, so only folders are resolved."""
    if os.path.isdir(path):
        return os.path.realpath(path)
    return os.path.join(os.path.realpath(os.path.dirname(path)), os.path.basename(path))


def _folder(path: str) -> str:
    return path if os.path.isdir(path) else os.path.dirname(path)


def _slashed(path: str) -> str:
    return path.replace(os.sep, "/")


def _belongs(real: str, home: Workspace) -> bool:
    inside = (real + os.sep).startswith(home.root.rstrip(os.sep) + os.sep)
    return inside and marked_root(_folder(real)) in (None, marked_root(home.root))


def _outside(typed: str, home: Workspace) -> Workspace:
    reached = tree_around(_folder(typed)) or _folder(typed)
    root = os.path.realpath(reached)
    if not (_real(typed) + os.sep).startswith(root.rstrip(os.sep) + os.sep):
        reached, root = _folder(typed), _folder(_real(typed))
    git = open_repository(root, inherit_location=False) if root == reached else None
    if git and git.root == home.root:
        git = None
    if git:
        reached = root = git.root
    try:
        prefix = os.path.relpath(reached, home.root)
    except ValueError:  # another drive
        prefix = reached
    return Workspace(root, git, _slashed(reached), prefix=_slashed(prefix))


def tree_around(folder: str) -> str | None:
    """The root of the tree that holds an absolute folder, as far as names on disk can tell."""
    while True:
        has_index = os.path.basename(folder) == "memory" and os.path.exists(os.path.join(folder, "MEMORY.md"))
        if conventional_profile(_slashed(folder)) or has_index or os.path.exists(os.path.join(folder, MANIFEST)):
            return folder
        if folder == os.path.dirname(folder):
            return None
        folder = os.path.dirname(folder)
