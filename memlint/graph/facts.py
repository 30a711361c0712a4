"""What a tree's rules may know beyond its own files: the date, history, the change, the private copy."""

from collections.abc import Callable, Mapping, Sequence
from datetime import date
from typing import TYPE_CHECKING, NamedTuple

from memlint.graph.change import Change
from memlint.parse.document import Document
from memlint.source.history import SHALLOW, History
from memlint.source.left_out import LeftOut

if TYPE_CHECKING:
    from memlint.graph.repository import Repository


class Harness(NamedTuple):
    """The agent's private copy of a tree."""

    notes: Mapping[str, Document]
    # Paths, inside the tree, of the notes that its index marks harness-only.
    marked_private: frozenset[str]
    # The folder as messages name it.
    shown: str
    # Each note's file time.
    saved: Mapping[str, float | None]


class Vocabulary(NamedTuple):
    """A kind of name that files define."""

    is_source: Callable[[str], bool]
    # From a path and its text: the names that it defines, and those that it keeps alive.
    defined: Callable[[str, str], set[str]]
    held: Callable[[str, str], set[str]]


class Facts(NamedTuple):
    today: date
    # None outside git.
    history: History | None
    change: Change
    harness: Harness | None = None
    # Why there is no harness, when one was asked for.
    harness_absence: str = ""
    denied_terms: Sequence[str] | None = None
    # Why the tree does not count as published; empty when it does.
    why_unpublished: str = ""
    # Tracked files of `agent-memory-local`, which is meant to stay on one machine.
    is_local_memory: bool = False
    # Whether Claude Code itself loads this tree's `MEMORY.md`, and so cuts it at its limit.
    is_cut_by_loader: bool = False
    # groundwork's own paths for HABITS.md and its cases.
    habits: str | None = None
    habit_cases: str | None = None
    # Whether the report has the old findings too, so that a base is no reason to look at less.
    lists_old_findings: bool = False
    # Whether a fix may ask history when a line was written, which only unsafe ones do.
    dates_from_history: bool = False
    # Whether the change is the commit that ends a merge.
    is_merging: bool = False
    # Whether it is a `git commit PATH`, which holds only the files that it names.
    is_partial_commit: bool = False
    # Gives the files on disk that the snapshot lacks: in the tree or, given True, everywhere.
    # It asks git, so it is for advice and fixes only.
    left_out: Callable[[bool], LeftOut] = lambda everywhere: LeftOut()
    # Gives the repository that an agent's private folder is about, and None for any other tree.
    find_owner: Callable[[], "Repository | None"] = lambda: None

    @property
    def history_gap(self) -> str:
        """Why history cannot be trusted here, or "" if it can."""
        if self.history is None:
            return "it needs git's history, and this folder is not in a repository"
        return SHALLOW if self.history.is_shallow else ""
