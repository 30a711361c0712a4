"""Sorts the PATHs of a run into workspaces: the repository, and any folders outside it."""

import os
from collections.abc import Callable, Iterator, Sequence
from functools import cache, partial
from itertools import takewhile
from typing import TYPE_CHECKING, NamedTuple

from memlint import paths
from memlint.errors import MissingPath
from memlint.source.git import Git, marked_root, open_repository
from memlint.source.native import folder_at, from_native, is_inside, on_disk, relative_to, with_real_folder
from memlint.source.spelling import GitSpelling, disk_spelling, true_path
from memlint.systems.locations import CLAUDE_INDEXES, locations_at
from memlint.systems.private import private_root

if TYPE_CHECKING:
    from memlint.source.snapshot import Snapshot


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
    # From the disk's spelling of a path to the snapshot's.
    respell: Callable[[str], str] = str

    @property
    def is_outside(self) -> bool:
        return bool(self.prefix)

    def shown(self, path: str) -> str:
        return "/".join(filter(None, (self.prefix, path)))

    def spelled_like(self, snapshot: "Snapshot") -> "Workspace":
        def respell(path: str) -> str:
            return spelling().of(path)

        spelling = cache(lambda: GitSpelling(self.root, snapshot.modes, snapshot.folders))
        return self._replace(named=tuple(map(respell, self.named)), respell=respell)

    def path_of(self, file: str) -> str | None:
        """An absolute path as a snapshot spells it, if it is in here. A symlink is followed only to its folder."""
        real = _unfollowed(file)
        return self.respell(from_native(os.path.relpath(real, self.root))) if is_inside(real, self.root) else None

    def is_private(self, root: str, home: str) -> bool:
        """Whether a folder is the agent's own, by its real path or by the one that reached it."""
        return any(private_root(on_disk(top, root), home) for top in (self.root, self.location))

    def root_around(self, path: str, home: str) -> str:
        """The folder to read for one of the PATHs."""
        around = _root_around(on_disk(self.root, path), home)
        if is_inside(around, self.root):
            return paths.join("", from_native(os.path.relpath(around, self.root)))
        return path if os.path.isdir(on_disk(self.root, path)) else paths.folder_of(path)


def find_workspaces(cwd: str, named: Sequence[str]) -> tuple[Workspace, list[Workspace]]:
    """The workspace whose config applies, and those to lint."""
    cwd = true_path(cwd)
    typed = [_absolute(cwd, path) for path in named]
    git = open_repository(cwd)
    if git is None and typed:
        # The repository of a symlinked tree is the one that holds the link.
        containing = os.path.dirname(typed[0]) if os.path.islink(typed[0]) else folder_at(typed[0])
        git = open_repository(true_path(containing), inherit_location=False)
    root = git.root if git else cwd
    home = Workspace(root, git, from_native(root))
    found: dict[str, Workspace] = {}
    for path in typed:
        real = _real(path)
        workspace = home if _belongs(real, home) else _outside(path, home)
        relative = from_native(os.path.relpath(real, workspace.root))
        workspace = found.get(workspace.root, workspace)
        found[workspace.root] = workspace._replace(named=(*workspace.named, "" if relative == "." else relative))
    return home, list(found.values()) or [home]


def repository_of(path: str) -> str | None:
    """The top of the repository that holds an absolute path, which need not exist."""
    return marked_root(folder_at(path))


def _absolute(cwd: str, path: str) -> str:
    joined = os.path.join(cwd, path)
    if not path or not os.path.lexists(joined):
        raise MissingPath(path)
    # After a symlink, `..` leads where only the disk can tell.
    plain = os.path.abspath(joined)
    return disk_spelling(plain) if plain == joined or _real(plain) == _real(joined) else _real(joined)


def _real(path: str) -> str:
    return true_path(path) if os.path.isdir(path) else _unfollowed(path)


def _unfollowed(path: str) -> str:
    """Resolving a file that is no symlink gives its long name, where Windows has a short one too."""
    return disk_spelling(with_real_folder(path)) if os.path.islink(path) else true_path(path)


def _belongs(real: str, home: Workspace) -> bool:
    return is_inside(real, home.root) and repository_of(real) in (None, marked_root(home.root))


def _outside(typed: str, home: Workspace) -> Workspace:
    reached = _root_around(typed, home.root)
    root = true_path(reached)
    if not is_inside(_real(typed), root):
        reached, root = folder_at(typed), folder_at(_real(typed))
    git = open_repository(root, inherit_location=False) if root == reached else None
    if git and git.root == home.root:
        git = None
    if git:
        reached = root = git.root
    return Workspace(root, git, from_native(reached), prefix=from_native(relative_to(reached, home.root)))


def known_tree_around(folder: str, project: str) -> str | None:
    """The root of the tree that holds an absolute folder, as far as names on disk can tell."""
    for each in _upwards(folder):
        inner = from_native(folder[len(each) :]).lstrip("/")
        if any(location.covers(inner) for location in locations_at(from_native(each), partial(_holds, each))):
            return each
    return private_root(folder, project)


def _root_around(path: str, project: str) -> str:
    """The folder to read for an absolute PATH. A note of no known tree goes with the nearest index above it."""
    folder = folder_at(path)
    if known := known_tree_around(folder, project):
        return known
    # A MEMORY.md at the top of a project does not make all of it a tree.
    above = takewhile(lambda each: each not in (project, marked_root(folder)), _upwards(folder))
    return next((each for each in above if folder != path and _holds(each, *CLAUDE_INDEXES)), folder)


def _holds(folder: str, *names: str) -> bool:
    import glob

    return any(next(glob.iglob(name, root_dir=folder), None) for name in names)


def _upwards(folder: str) -> Iterator[str]:
    yield folder
    while folder != (folder := os.path.dirname(folder)):
        yield folder
