"""Dead links whose target is on disk, and only lacks a `git add`."""

from functools import cached_property

from memlint import paths
from memlint.graph.likely_targets import folded
from memlint.graph.note import Note, Role
from memlint.graph.privacy import Privacy
from memlint.graph.resolve import Reference, Resolver, Status
from memlint.graph.tree import Tree
from memlint.parse.document import Document
from memlint.source.snapshot import Overlay
from memlint.systems.members import is_editor_file


class Unadded:
    """The files on disk that git has not been given. Only their paths are known, not their text."""

    def __init__(self, tree: Tree, everywhere: bool) -> None:
        self._tree, (files, self._ignored) = tree, tree.facts.left_out(everywhere)
        self._notes = [path for path in files if paths.is_markdown(path) and tree.holds(path)]
        self._by_folded = {folded(paths.stem_of(path)): path for path in self._notes}
        self._resolver = None
        if files:
            empty, snapshot = Document(b""), Overlay(tree.snapshot, dict.fromkeys(files, b""))
            added = {path: Note(path, tree.root, Role.LIVE, empty) for path in self._notes}
            self._resolver = Resolver(tree.root, tree.files | added, snapshot, tree.profile, tree.change, dict)

    def target(self, note: Note, reference: Reference) -> str | None:
        """The file or folder that the link would lead to, once added."""
        if self._resolver is None or reference.status is not Status.DEAD:
            return None
        link, then = reference.link, self._resolver.resolve(note, reference.link)
        path = then.path if then.resolves else None
        if path is None and link.kind == "wiki":
            # A `name:` mostly follows its file's name.
            path = self._by_folded.get(folded(link.target))
        elif path is None and note.role is Role.INSTRUCTION:
            # Such a file may spell a note's path from the top of the repository.
            path = reference.path if reference.path in self._notes else None
        return path if path and self._tree.snapshot.find(path) is None and self._may_add(note, path) else None

    def possible_targets(self, note: Note, reference: Reference) -> list[str]:
        """Unadded notes that may be the target: one may have the link's `name:`, or be the old target, moved."""
        tree, link = self._tree, reference.link
        if not self._notes or reference.status is not Status.DEAD:
            return []
        was = tree.change.led_to(note, link)
        may_have_moved = (
            was and tree.holds(was) and was not in tree.files and not tree.change.renames.of(was, tree.snapshot)
        )
        if not may_have_moved and (link.kind != "wiki" or tree.profile.wikilinks == "stem"):
            return []
        return self._strangers

    @cached_property
    def _strangers(self) -> list[str]:
        notes = (path for path in self._notes if path not in self._ignored and not is_editor_file(path))
        return list(filter(self._tree.derived(Privacy).may_name, notes))

    def _may_add(self, note: Note, path: str) -> bool:
        """Whether `git add` is fair advice. It is not if git ignores the file, but not the note that links to it."""
        return not self._tree.ignores.covers(path) or self._tree.ignores.covers(note.path)
