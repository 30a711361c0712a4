"""One workspace as a run sees it."""

from collections.abc import Mapping
from typing import NamedTuple

from memlint import paths
from memlint.project.request import Request
from memlint.project.workspace import Workspace
from memlint.settings.config import Config
from memlint.source.history import History
from memlint.source.snapshot import Snapshot
from memlint.systems.discovery import Roots, owner_of
from memlint.systems.instruction_files import is_read_as_instructions


class BaseState(NamedTuple):
    """A state that the change started from."""

    snapshot: Snapshot
    commit: str | None
    roots: Roots
    # Old path to new, where the caller knows what moved and there is no commit to ask git about.
    moves: Mapping[str, str] | None = None


class PrivateFolder(NamedTuple):
    snapshot: Snapshot
    real_path: str
    # As one word for a shell, with no account name.
    shown: str


class Project(NamedTuple):
    request: Request
    workspace: Workspace
    # The folder whose config applies, and that the config's own paths start from.
    home: str
    config: Config
    snapshot: Snapshot
    roots: Roots
    # Empty unless only new findings are wanted.
    bases: tuple[BaseState, ...]
    # None outside git.
    history: History | None
    # The terms of each `denied-terms-file`; None for one that is absent.
    denied_terms: Mapping[str, tuple[str, ...] | None]
    # The agent's private copy that `--harness` names, or else why there is none.
    harness: PrivateFolder | None
    harness_absence: str
    notices: tuple[str, ...]
    # What the hook says of configured trees that the commit lacks.
    missing_trees: tuple[str, ...] = ()
    is_merging: bool = False

    def is_named(self, path: str) -> bool:
        """Whether the PATHs ask for findings on this path."""
        return not self.workspace.named or any(paths.is_within(path, named) for named in self.workspace.named)

    def is_wanted(self, root: str) -> bool:
        """Whether the PATHs touch this tree."""
        return self.is_named(root) or any(
            owner == root or (owner is None and is_read_as_instructions(self.snapshot, named))
            for named in self.workspace.named
            for owner in [owner_of(self.roots, named)]
        )
