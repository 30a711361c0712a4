"""A Tree: the notes under one root, with its settings."""

from collections.abc import Callable, Sequence
from functools import cached_property
from typing import Any, TypeVar

from memlint.parse.links import Link
from memlint.settings.effective import Settings
from memlint.source.ignore import Ignores
from memlint.source.snapshot import Snapshot
from memlint.tree.facts import Facts
from memlint.tree.index import Index
from memlint.tree.note import Note, Role
from memlint.tree.resolve import Reference, Resolver

T = TypeVar("T")


class Tree:
    def __init__(self, root: str, files: Sequence[Note], snapshot: Snapshot, settings: Settings, facts: Facts) -> None:
        self.root, self.snapshot, self.settings, self.facts = root, snapshot, settings, facts
        self.profile, self.limits = settings.profile, settings.limits
        self.files = {note.path: note for note in files}
        # The notes that every rule looks at.
        self.live = [note for note in files if note.role is Role.LIVE and not note.unreadable]
        # The files that the privacy rules look at.
        self.scanned = [note for note in files if note.role not in (Role.EXCLUDED, Role.ALIAS)]
        self.ignores = Ignores(snapshot)
        self._references: dict[str, list[Reference]] = {}
        self._derived: dict[object, Any] = {}

    @cached_property
    def resolver(self) -> Resolver:
        bases = [base.snapshot for base in self.facts.bases]
        return Resolver(self.root, self.files, self.snapshot, self.profile, bases)

    @cached_property
    def index(self) -> Index:
        return Index(self)

    def references(self, note: Note) -> list[Reference]:
        """The note's links, each with where it leads."""
        if note.path not in self._references:
            self._references[note.path] = [self.resolver.resolve(note, link) for link in note.document.links]
        return self._references[note.path]

    def resolve(self, note: Note, link: Link) -> Reference:
        return self.resolver.resolve(note, link)

    def derived(self, compute: Callable[["Tree"], T]) -> T:
        """`compute(self)`, worked out once however many rules and fixes ask."""
        if compute not in self._derived:
            self._derived[compute] = compute(self)
        result: T = self._derived[compute]
        return result

    def derived_for(self, note: Note, compute: Callable[["Tree", Note], T]) -> T:
        """`compute(self, note)`, worked out once."""
        if (compute, note) not in self._derived:
            self._derived[compute, note] = compute(self, note)
        result: T = self._derived[compute, note]
        return result
