"""The workspace with some fixes applied, in memory only."""

import os
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import cached_property
from typing import NamedTuple

from memlint import paths
from memlint.engine.analysis import Analysis
from memlint.graph import Note, Tree
from memlint.graph.portability import caseless, windows_objection
from memlint.grouping import grouped
from memlint.model import Edit, Fix, Span
from memlint.parse.encoding import Encoding, line_end_of, to_byte_edits
from memlint.propose.pieces import Piece, assembled, edited, original_offset
from memlint.source.snapshot import REGULAR, Overlay, Snapshot


class FileChange(NamedTuple):
    # None for a new file.
    origin: str | None
    original: bytes
    pieces: tuple[Piece, ...]
    data: bytes
    new_file_mode: str = REGULAR

    @staticmethod
    def none(path: str, data: bytes) -> "FileChange":
        return FileChange(path, data, (range(len(data)),), data)

    def edited(self, encoding: Encoding, replacements: list[tuple[Span, str]]) -> "FileChange":
        pieces = edited(self.pieces, to_byte_edits(self.data, encoding, replacements))
        return self._replace(pieces=pieces, data=assembled(pieces, self.original))


class Unencodable(Exception):
    """The file's encoding lacks a character that a fix would write."""

    def __init__(self, note: Note) -> None:
        super().__init__(f"{note.path} cannot hold the new text in its encoding")
        self.path = note.path


class Draft:
    """Never changed once made: `apply` returns another."""

    def __init__(
        self,
        analysis: Analysis,
        changed: Mapping[str, FileChange] | None = None,
        removed: Mapping[str, bytes] | None = None,
    ) -> None:
        self._analysis, self.project = analysis, analysis.project
        # What the patch applies to.
        self.original = analysis.project.snapshot
        # By current path, and by original path.
        self.changed, self.removed = dict(changed or {}), dict(removed or {})

    @cached_property
    def trees(self) -> list[Tree]:
        return self._analysis.trees if self.snapshot is self.original else self._analysis.trees_of(self.snapshot)

    @cached_property
    def snapshot(self) -> Snapshot:
        if not self.changed and not self.removed:
            return self.original
        is_link, changes = self.original.link_target, self.changed.items()
        contents = {path: change.data for path, change in changes if not (change.origin and is_link(change.origin))}
        moved = {path: change.origin for path, change in changes if change.origin and change.origin != path}
        return Overlay(self.original, dict.fromkeys(self.removed) | contents, moved)

    @cached_property
    def notes(self) -> dict[str, Note]:
        return {note.path: note for tree in self.trees for note in (*tree.instructions, *tree.files.values())}

    def original_path(self, path: str) -> str:
        change = self.changed.get(path)
        return change.origin or path if change else path

    def original_offsets(self, note: Note, offsets: Sequence[int]) -> list[int]:
        """For ascending offsets in a note's text, those in its original bytes. Inserted text has that of its place."""
        document, change = note.document, self.changed.get(note.source)
        places = to_byte_edits(document.data, document.encoding, [(Span(at, at), "") for at in offsets])
        return [original_offset(change.pieces, place.start) if change else place.start for place in places]

    def obstacle(self, fix: Fix) -> str:
        """Why a path that the fix would make cannot be made on every system; empty if all can."""
        leaving = {move.source for move in fix.moves}
        made = {move.target: move.source for move in fix.moves} | {new.path: "" for new in fix.new_files}
        for path, source in made.items():
            if reason := windows_objection(path):
                return f"Windows could not check out {path}, since {reason}"
            if self._is_occupied(path, source):
                return f"{path} exists already"
        for folder in sorted({folder for path in made for folder in paths.ancestors(path)} - self.snapshot.folders):
            if twin := self._twin_that_stays(folder, leaving):
                return f"{twin} exists already, and {folder} would differ from it only in case"
        return ""

    def _twin_that_stays(self, folder: str, leaving: set[str]) -> str | None:
        """Where case is ignored, the files of a new folder would land in its twin, and links to them would be dead."""
        if twins := self._in_any_case.get(caseless(folder)):
            return next((each for each in twins if not leaving.issuperset(self.snapshot.under(each) or [each])), None)
        # Git lists no folder that is empty, or that holds only what it ignores.
        above, name = os.path.split(os.path.join(self.project.workspace.root, folder))
        names = os.listdir(above) if os.path.isdir(os.path.join(above, name)) else [name]
        twins = [] if name in names else grouped(names, caseless).get(caseless(name), [])
        return next((paths.join(paths.folder_of(folder), each) for each in twins), None)

    def _is_occupied(self, path: str, source: str) -> bool:
        """Whether `git apply` would refuse to create `path`: on any file system, and whatever git ignores."""
        snapshot, root = self.snapshot, self.project.workspace.root
        if namesakes := self._in_any_case.get(caseless(path)):
            return namesakes != [source]
        if path in self.original.modes or caseless(path) == caseless(self.original_path(source)):
            return False
        if snapshot.passes_through_file(path) or os.path.lexists(os.path.join(root, path)):
            return True
        folders = (os.path.join(root, folder) for folder in paths.ancestors(path)[:-1])
        return any(os.path.islink(folder) or os.path.isfile(folder) for folder in folders)

    @cached_property
    def _in_any_case(self) -> dict[str, list[str]]:
        return grouped((*self.snapshot.modes, *self.snapshot.folders), caseless)

    def apply(self, fixes: Sequence[Fix]) -> "Draft":
        """The fixes were made from this draft's trees, and do not conflict."""
        changed, removed = dict(self.changed), dict(self.removed)
        changed |= {note.source: self._edited(note, own) for note, own in self.replacements(fixes)}
        for fix in fixes:
            for path in fix.removals:
                change = changed.pop(path) if path in changed else self._unchanged(path)
                if change.origin:
                    removed[change.origin] = change.original
            for source, target in fix.moves:
                changed[target] = changed.pop(source) if source in changed else self._unchanged(source)
            for path, text in fix.new_files:
                data = text.replace("\n", self._line_end_near(path)).encode(errors="surrogateescape")
                changed[path] = FileChange(path if path in removed else None, removed.pop(path, b""), (data,), data)
        return Draft(self._analysis, changed, removed)

    def _unchanged(self, path: str) -> FileChange:
        """Moving or removing a symlink acts on the link, not on the note behind it."""
        target = self.snapshot.link_target(path)
        if target is not None:
            return FileChange.none(path, target.encode(errors="surrogateescape"))
        # Only an editor moves a file that is in no tree, and no patch is made of that.
        return FileChange.none(path, self.notes[path].document.data if path in self.notes else b"")

    def replacements(self, fixes: Sequence[Fix]) -> Iterator[tuple[Note, list[tuple[Span, str]]]]:
        """The fixes' edits in order, for each file whose bytes they change."""
        by_source = grouped((edit for fix in fixes for edit in fix.edits), lambda edit: self.notes[edit.path].source)
        return ((self.notes[own[0].path], _in_order(own)) for own in by_source.values())

    def _edited(self, note: Note, replacements: list[tuple[Span, str]]) -> FileChange:
        change = self.changed.get(note.source) or FileChange.none(note.source, note.document.data)
        try:
            return change.edited(note.document.encoding, replacements)
        except UnicodeEncodeError:
            raise Unencodable(note) from None

    def _line_end_near(self, path: str) -> str:
        """A new file takes CRLF only beside an index that has it."""
        roots = (tree.index.root for tree in self.trees if tree.index.root and paths.is_within(path, tree.root))
        root = next(filter(None, roots), None)
        return "\r\n" if root and line_end_of(root.document.data, root.document.encoding) == "\r\n" else "\n"


def _in_order(edits: Iterable[Edit]) -> list[tuple[Span, str]]:
    """Removals of neighbouring last lines both claim the line end between them, so overlaps are trimmed."""
    ordered, reached = [], 0
    # Two symlinks to one file bring each of its edits twice.
    for span, text in sorted(dict.fromkeys((edit.span, edit.text) for edit in edits), key=lambda edit: edit[0]):
        ordered.append((Span(max(span.start, reached), max(span.end, reached)), text))
        reached = ordered[-1][0].end
    return ordered
