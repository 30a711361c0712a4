"""What a tree's rules may know beyond its own files: the date, history, the base, the private copy."""

from collections.abc import Callable, Mapping, Sequence
from datetime import date
from functools import cached_property
from typing import TYPE_CHECKING, NamedTuple

from memlint.parse.document import Document
from memlint.source.history import History
from memlint.source.snapshot import Snapshot

if TYPE_CHECKING:
    from memlint.tree.note import Note
    from memlint.tree.tree import Tree


class Base:
    """The state that a change started from."""

    def __init__(self, snapshot: Snapshot, trees: Sequence["Tree"], find_renames: Callable[[], dict[str, str]]) -> None:
        self.snapshot, self.trees, self._find_renames = snapshot, trees, find_renames

    @cached_property
    def renames(self) -> dict[str, str]:
        """Old path to new."""
        return self._find_renames()

    @cached_property
    def _sources(self) -> dict[str, str]:
        return {new: old for old, new in self.renames.items()}

    def old_path(self, path: str) -> str:
        return path if path in self.snapshot.modes else self._sources.get(path, path)

    def before(self, path: str) -> "tuple[Tree, Note] | None":
        """A note as it was, following a rename."""
        path = self.old_path(path)
        return next(((tree, tree.files[path]) for tree in self.trees if path in tree.files), None)


class Harness(NamedTuple):
    """The agent's private copy of a tree."""

    notes: Mapping[str, Document]
    # Paths, inside the tree, of the notes that its index marks harness-only.
    marked_private: frozenset[str]


class Facts(NamedTuple):
    today: date
    # None outside git.
    history: History | None = None
    # Renames that are not committed yet.
    pending_renames: Callable[[], Mapping[str, str]] = dict
    # One for each parent of the change; empty without `--since`.
    bases: Sequence[Base] = ()
    harness: Harness | None = None
    # Why there is no harness, when one was asked for.
    harness_absence: str = ""
    denied_terms: Sequence[str] | None = None
    # Why the tree does not count as published; empty when it does.
    unpublished: str = ""
    # Tracked files of `agent-memory-local`, which is meant to stay on one machine.
    is_local_memory: bool = False
    # groundwork's own paths for HABITS.md and its cases.
    habits: str | None = None
    habit_cases: str | None = None
    # Whether fixes may run `git blame`, which costs a process a file.
    may_blame: bool = False
