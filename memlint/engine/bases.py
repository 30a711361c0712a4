"""The states that a change started from."""

from functools import cached_property

from memlint.caching import cached_method
from memlint.errors import MemlintError
from memlint.graph import Change, Note, Tree
from memlint.parse.document import Documents
from memlint.project.project import BaseState, Project
from memlint.project.trees import read_tree
from memlint.source.git import GitFailure
from memlint.source.renames import Renames
from memlint.systems.discovery import files_of, owner_of


class Base:
    """One earlier snapshot, under the current config, with the current trees as well as its own."""

    def __init__(self, project: Project, earlier: BaseState, documents: Documents) -> None:
        snapshot, commit, roots, self._moves = earlier
        self.snapshot, self._project, self._commit = snapshot, project, commit
        self.trees: list[Tree] = []
        self.notices: list[str] = []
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
    def renames(self) -> Renames:
        """Those of the change. A file that git does not track yet counts only inside a tree, or on request."""
        project, before, now = self._project, self.snapshot, self._project.snapshot
        if self._moves or not project.history or not self._commit:
            return Renames.known(self._moves or {})
        removed = {path: blob for path in before.modes.keys() - now.modes.keys() if (blob := before.blob_id(path))}
        added = now.modes.keys() - before.modes.keys() if removed else ()
        left_out = () if project.request.follows_untracked_moves else now.untracked
        wanted = [path for path in added if path not in left_out or owner_of(project.roots, path) is not None]
        return project.history.renames_into(now, removed, wanted)

    def old_path(self, path: str) -> str:
        return path if path in self.snapshot.modes else self.renames.source_of(path) or path

    def before(self, path: str) -> tuple[Tree, Note] | None:
        """A note as it was, following a rename."""
        return self._notes.get(self.old_path(path))

    @cached_method
    def instruction_before(self, note: Note) -> list[tuple[Tree, Note]]:
        """An instruction file at this base, once for each tree. For a new file, those that its lines came from."""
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
