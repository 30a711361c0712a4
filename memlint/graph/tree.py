"""All that a rule is given: a tree's graph, its index, and the facts around it."""

from collections.abc import Callable, Sequence
from functools import cached_property
from typing import Any, TypeVar, TypeVarTuple

from memlint import paths
from memlint.graph.facts import Facts
from memlint.graph.graph import Graph
from memlint.graph.index import Index
from memlint.graph.listing import Listing
from memlint.graph.note import Note
from memlint.graph.surroundings import Surroundings
from memlint.settings.effective import Settings
from memlint.source.snapshot import Snapshot

T = TypeVar("T")
Ts = TypeVarTuple("Ts")


class Tree(Graph):
    def __init__(
        self,
        root: str,
        files: Sequence[Note],
        snapshot: Snapshot,
        settings: Settings,
        facts: Facts,
        surroundings: Surroundings,
    ) -> None:
        super().__init__(root, files, snapshot, settings, facts.change, surroundings)
        self.facts = facts
        self._derived: dict[object, Any] = {}

    @cached_property
    def index(self) -> Index:
        return Index(self, never_required=(self.facts.habits, self.facts.habit_cases))

    @cached_property
    def listing(self) -> Listing:
        return Listing(self, self.index)

    def derived(self, compute: Callable[["Tree", *Ts], T], *arguments: *Ts) -> T:
        """`compute(self, *arguments)`, worked out once however many rules and fixes ask."""
        if (key := (compute, arguments)) not in self._derived:
            self._derived[key] = compute(self, *arguments)
        result: T = self._derived[key]
        return result


def may_be_kept_from_git(tree: Tree, path: str) -> bool:
    """Whether a file that a published tree lacks may be on its author's disk, since git would not have added it."""
    return not tree.facts.why_unpublished and paths.is_within(path, "") and tree.ignores.covers(path)
