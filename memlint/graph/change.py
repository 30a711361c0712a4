"""What a rule may ask about the change that is being judged."""

from collections.abc import Callable, Collection, Sequence
from enum import IntEnum
from functools import cached_property
from typing import TYPE_CHECKING

from memlint import paths
from memlint.graph.note import Note, Role
from memlint.graph.resolve import Reference, Status
from memlint.parse.document import Document
from memlint.parse.links import Link
from memlint.source.renames import Renames
from memlint.source.snapshot import Snapshot

if TYPE_CHECKING:
    from memlint.engine.bases import Base
    from memlint.graph.tree import Tree


class Listed(IntEnum):
    """How an index lists a note."""

    NO = 0
    BY_PATTERN = 1
    BY_NAME = 2


class Change:
    """The change from one base, or in a merge from several, to the current snapshot. With none, nothing changed."""

    def __init__(self, bases: Sequence["Base"], current: Snapshot) -> None:
        self._bases, self._current = bases, current
        self.has_base = bool(bases)

    def _earlier_notes(self, note: Note) -> list[tuple["Tree", Note]]:
        if note.role is Role.INSTRUCTION:
            return [before for base in self._bases for before in base.instruction_before(note)]
        return [before for base in self._bases if (before := base.before(note.path))]

    @cached_property
    def renames(self) -> Renames:
        return self._bases[0].renames if self._bases else Renames.known({})

    @cached_property
    def removed(self) -> Collection[str]:
        """The files and folders that the change itself takes away."""
        if not self._bases:
            return ()
        current = self._current
        gone = self._bases[0].snapshot.modes.keys() - current.modes.keys()
        gone |= {folder for path in gone for folder in paths.ancestors(path) if folder not in current.folders}
        # In a merge, what one parent had removed already is not this change's doing.
        gone = {path for path in gone if current.find(path) is None}
        return {path for path in gone if all(base.snapshot.find(path) for base in self._bases)}

    @property
    def snapshots(self) -> Sequence[Snapshot]:
        """The repository as each base had it."""
        return [base.snapshot for base in self._bases]

    def may_alter(self, is_wanted: Callable[[str], bool]) -> bool:
        """Whether the change may have edited or removed such a file."""
        return any(map(is_wanted, self._maybe_altered))

    @cached_property
    def _maybe_altered(self) -> list[str]:
        return self._bases[0].snapshot.differing_from(self._current) if self._bases else []

    def had(self, path: str) -> bool:
        """Whether a base had this file or folder."""
        return any(base.snapshot.find(path) is not None for base in self._bases)

    def earlier(self, note: Note) -> list[Document]:
        """The note's content in each base that has it, following a rename."""
        return [old.document for _, old in self._earlier_notes(note)]

    def led_to(self, note: Note, link: Link) -> str | None:
        """Where a link led before, if it resolved in every base that has it."""
        found = None
        for tree, old_note in self._earlier_notes(note):
            old = tree.derived(_links_by_target, old_note).get((link.kind, link.target))
            if old and not old.resolves:
                return None
            found = found or (old and old.status is not Status.AMBIGUOUS and old.path) or None
        return found

    def was_in_notebook_tree(self, note: Note) -> bool:
        """Whether a base had the note beside a notebook that did not list it, and did not have to."""
        return any(not tree.listing.of(old) and tree.listing.is_notebook for tree, old in self._earlier_notes(note))

    def listing(self, note: Note) -> Listed | None:
        """How the note was listed before; of several bases, the weakest way. None for a new note."""
        return min(
            (tree.listing.of(old) if tree.index.root else Listed.NO for tree, old in self._earlier_notes(note)),
            default=None,
        )


def _links_by_target(tree: "Tree", note: Note) -> dict[tuple[str, str], Reference]:
    return {(each.link.kind, each.link.target): each for each in tree.references(note)}
