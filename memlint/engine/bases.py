"""The states that a change started from, and the answers that they give to rules."""

from collections.abc import Callable, Collection, Mapping, Sequence
from functools import cached_property

from memlint import paths
from memlint.errors import MemlintError
from memlint.graph import Change, Note, Reference, Status, Tree
from memlint.graph.change import Listed
from memlint.graph.note import Role
from memlint.parse.document import Document, Documents
from memlint.parse.links import Link
from memlint.project.project import BaseState, Project
from memlint.project.trees import read_tree
from memlint.settings.limits import Limits
from memlint.source.git import GitFailure
from memlint.source.renames import Rename, likely_renames, moved_with_folder
from memlint.source.snapshot import Budget, Snapshot
from memlint.systems.discovery import files_of, owner_of


class Base:
    """One earlier snapshot, under the current config, with the current trees as well as its own."""

    def __init__(self, project: Project, earlier: BaseState, documents: Documents) -> None:
        snapshot, commit, roots, self._moves = earlier
        self.snapshot, self._project, self._commit, self._documents = snapshot, project, commit, documents
        self.trees: list[Tree] = []
        self.notices: list[str] = []
        self._instructions_before: dict[Note, list[tuple[Tree, Note]]] = {}
        roots = roots | {root: each for root, each in project.roots.items() if files_of(snapshot, root, each)}
        for root in sorted(roots):
            # A note of another tree may have moved into one that is wanted.
            if project.is_wanted(root) or any(path not in project.snapshot.modes for path in snapshot.under(root)):
                try:
                    self.trees.append(read_tree(project, root, roots, snapshot, documents, Change()))
                except GitFailure:
                    raise
                except MemlintError as refusal:
                    # A limit that only the base is past must not stop the change that gets back under it.
                    self.notices.append(f"all of {root or '.'} counts as new, since at the base {refusal}")
        self._notes = {path: (tree, note) for tree in self.trees for path, note in tree.files.items()}

    @cached_property
    def renames(self) -> dict[str, str]:
        """Old path to new."""
        return {old: rename.target for old, rename in self._renames.items()}

    def rename_of(self, old_path: str) -> Rename | None:
        return self._renames.get(old_path)

    @cached_property
    def certain_renames(self) -> set[str]:
        return {old for old, rename in self._renames.items() if rename.is_certain(self._project.snapshot)}

    @cached_property
    def _renames(self) -> dict[str, Rename]:
        """The renames that git shows, and notes that moved to a file which it does not track yet."""
        if self._moves:
            return {old: Rename(new, 100) for old, new in self._moves.items()}
        project, before = self._project, self.snapshot.modes.keys()
        gone, added = before - project.snapshot.modes.keys(), project.snapshot.modes.keys() - before
        if not gone or not added or not project.history or not self._commit:
            return {}
        shown = project.history.renames_since(self._commit, project.request.source == "staged")
        old = {path: self._notes[path][1].document for path in gone - shown.keys() if path in self._notes}
        in_trees = [
            path
            for path in added - {each.target for each in shown.values()}
            if owner_of(project.roots, path) is not None
        ]
        contents = project.snapshot.load(in_trees, Budget(Limits(max_total_bytes=0)))
        new = {path: self._documents[data if isinstance(data, bytes) else b""] for path, data in contents.items()}
        renames = likely_renames(old, new) | shown
        # A file that keeps its name and goes where its neighbours do is the same file, whatever its text.
        followers = moved_with_folder({source: each.target for source, each in renames.items()}, old, new)
        return renames | {source: Rename(target, 100) for source, target in followers.items()}

    @cached_property
    def _sources(self) -> dict[str, str]:
        return {new: old for old, new in self.renames.items()}

    def old_path(self, path: str) -> str:
        return path if path in self.snapshot.modes else self._sources.get(path, path)

    def before(self, path: str) -> tuple[Tree, Note] | None:
        """A note as it was, following a rename."""
        return self._notes.get(self.old_path(path))

    def instruction_before(self, note: Note) -> list[tuple[Tree, Note]]:
        """An instruction file as it was, for each tree that it pointed into; else those whose text it took over."""
        if note not in self._instructions_before:
            self._instructions_before[note] = self._find_instruction(note)
        return self._instructions_before[note]

    def _find_instruction(self, note: Note) -> list[tuple[Tree, Note]]:
        if own := [(tree, old) for tree in self.trees if (old := tree.file(self.old_path(note.path)))]:
            return own
        lines = set(note.document.text.split("\n"))
        return [
            (tree, old)
            for tree in self.trees
            for old in tree.instructions
            if any(
                old.document[old.document.lines.around(each.link.span.start)] in lines for each in tree.references(old)
            )
        ]


class ChangeSince(Change):
    """The change from one base, or in a merge from several, to the current snapshot."""

    has_base = True

    def __init__(self, bases: Sequence[Base], current: Snapshot) -> None:
        self._bases, self._current = bases, current

    def _befores(self, note: Note) -> list[tuple[Tree, Note]]:
        if note.role is Role.INSTRUCTION:
            return [before for base in self._bases for before in base.instruction_before(note)]
        return [before for base in self._bases if (before := base.before(note.path))]

    @property
    def renames(self) -> Mapping[str, str]:
        return self._bases[0].renames

    @cached_property
    def removed(self) -> Collection[str]:
        current = self._current
        gone = self._bases[0].snapshot.modes.keys() - current.modes.keys()
        gone |= {folder for path in gone for folder in paths.ancestors(path) if folder not in current.folders}
        # In a merge, what one parent had removed already is not this change's doing.
        return {
            path
            for path in gone
            if current.find(path) is None and all(base.snapshot.find(path) for base in self._bases)
        }

    @property
    def snapshots(self) -> Sequence[Snapshot]:
        return [base.snapshot for base in self._bases]

    def rename_of(self, old_path: str) -> Rename | None:
        return self._bases[0].rename_of(old_path)

    def may_alter(self, is_wanted: Callable[[str], bool]) -> bool:
        return any(map(is_wanted, self._maybe_altered))

    @cached_property
    def _maybe_altered(self) -> list[str]:
        return self._bases[0].snapshot.differing_from(self._current)

    def had(self, path: str) -> bool:
        return any(base.snapshot.find(path) is not None for base in self._bases)

    def earlier(self, note: Note) -> list[Document]:
        return [old.document for _, old in self._befores(note)]

    def led_to(self, note: Note, link: Link) -> str | None:
        found = None
        for tree, old_note in self._befores(note):
            old = tree.derived(_links_by_target, old_note).get((link.kind, link.target))
            if old and not old.resolves:
                return None
            found = found or (old and old.status is not Status.AMBIGUOUS and old.path) or None
        return found

    def was_in_notebook_tree(self, note: Note) -> bool:
        return any(not tree.listing.of(old) and tree.listing.is_notebook for tree, old in self._befores(note))

    def listing(self, note: Note) -> Listed | None:
        return min(
            (tree.listing.of(old) if tree.index.root else Listed.NO for tree, old in self._befores(note)), default=None
        )

    def is_certain(self, old_path: str) -> bool:
        return old_path in self._bases[0].certain_renames


def _links_by_target(tree: Tree, note: Note) -> dict[tuple[str, str], Reference]:
    return {(each.link.kind, each.link.target): each for each in tree.references(note)}
