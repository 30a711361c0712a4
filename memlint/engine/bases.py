"""The states that a change started from."""

from functools import cached_property

from memlint.errors import MemlintError
from memlint.graph import Change, Note, Tree
from memlint.parse.document import Documents
from memlint.project.project import BaseState, Project
from memlint.project.trees import read_tree
from memlint.settings.limits import Limits
from memlint.source.git import GitFailure
from memlint.source.renames import Rename, likely_renames, moved_with_folder
from memlint.source.snapshot import Budget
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
                    self.trees.append(read_tree(project, root, roots, snapshot, documents, Change([], snapshot)))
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
        """An instruction file at this base, once for each tree. For a new file, those that its lines came from."""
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
