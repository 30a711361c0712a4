"""All that a rule is given: a tree's files, the references between them, its index, and the facts around it."""

from collections.abc import Sequence
from functools import cached_property

from memlint import paths
from memlint.caching import Cached, cached_method
from memlint.graph.facts import Facts
from memlint.graph.index import Index
from memlint.graph.listing import Listing
from memlint.graph.note import Note, Role
from memlint.graph.resolve import Reference, Resolver
from memlint.graph.surroundings import Surroundings
from memlint.grouping import by_key
from memlint.parse.links import Link
from memlint.settings.effective import Settings
from memlint.source.ignore import Ignores
from memlint.source.snapshot import Snapshot
from memlint.systems.discovery import covers


class Tree(Cached):
    def __init__(
        self,
        root: str,
        files: Sequence[Note],
        snapshot: Snapshot,
        settings: Settings,
        facts: Facts,
        surroundings: Surroundings,
    ) -> None:
        super().__init__()
        self.root, self.snapshot, self.settings = root, snapshot, settings
        self.facts, self.change = facts, facts.change
        self.profile, self.limits = settings.profile, settings.limits
        self.files = {note.path: note for note in files}
        # The notes that every rule looks at.
        self.live = [note for note in files if note.role is Role.LIVE and not note.unreadable]
        # The files that the privacy rules look at.
        self.scanned = [note for note in files if note.role not in (Role.EXCLUDED, Role.ALIAS)]
        self.ignores = Ignores(snapshot)
        self.resolver = Resolver(
            root, self.files, snapshot, self.profile, self.change, lambda: surroundings.outer_notes
        )
        self.surroundings = surroundings

    @cached_property
    def index(self) -> Index:
        return Index(self)

    @cached_property
    def listing(self) -> Listing:
        return Listing(self)

    @property
    def instructions(self) -> list[Note]:
        """The instruction files that may point into the tree."""
        return list(self.surroundings.instructions.values())

    def holds(self, path: str) -> bool:
        """Whether a note at this path would be in the tree, or in one within it."""
        return covers(self.root, self.surroundings.location, path)

    def file(self, path: str) -> Note | None:
        """A file of the tree, or one of its instruction files."""
        return self.files.get(path) or self.surroundings.instructions.get(path)

    def resolve(self, note: Note, link: Link) -> Reference:
        return self.resolver.resolve(note, link)

    @cached_method
    def references(self, note: Note) -> list[Reference]:
        """The note's links, each with where it leads."""
        if note.role is Role.INSTRUCTION:
            return self.surroundings.references_into(note, self.resolver)
        return [self.resolver.resolve(note, link) for link in note.document.links]

    def inbound(self, path: str) -> list[tuple[Note, Reference]]:
        """The links from other notes and instruction files that lead to this file alone."""
        return self._inbound.get(path, [])

    @cached_property
    def _inbound(self) -> dict[str, list[tuple[Note, Reference]]]:
        notes = (note for note in (*self.resolver.targets, *self.instructions) if note.role is not Role.ALIAS)
        links = ((note, each) for note in notes for each in self.references(note) if each.path != note.path)
        return by_key((each.path, (note, each)) for note, each in links if each.has_one_target)


def may_be_kept_from_git(tree: Tree, path: str) -> bool:
    """Whether a file that a published tree lacks may be on its author's disk, since git would not have added it."""
    return not tree.facts.why_unpublished and paths.is_within(path, "") and tree.ignores.covers(path)
