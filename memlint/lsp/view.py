"""A session in an editor's terms: URIs, and positions in its own units."""

from collections.abc import Callable, Iterator
from typing import NamedTuple

from lsprotocol import types
from pygls.workspace import PositionCodec

from memlint.engine.analysis import Analysis
from memlint.engine.masking import mask_unknown
from memlint.engine.revision import CachedFinding
from memlint.graph import Note, Tree
from memlint.model import Span
from memlint.source.native import on_disk

FILE_START = types.Range(types.Position(0, 0), types.Position(0, 0))


class Address(NamedTuple):
    uri: str
    # None for a file that is not open.
    version: int | None = None


class View(NamedTuple):
    analysis: Analysis
    findings: list[CachedFinding]
    codec: PositionCodec
    address_of: Callable[[str], Address]

    def address(self, path: str) -> Address:
        return self.address_of(on_disk(self.analysis.project.workspace.root, path))

    def notes_at(self, path: str) -> Iterator[tuple[Tree, Note]]:
        """An instruction file may belong to several trees."""
        return ((tree, note) for tree in self.analysis.trees if (note := tree.file(path)))

    def note(self, path: str) -> Note | None:
        return next((note for _, note in self.notes_at(path)), None)

    def masked(self, text: str) -> str:
        """For text that may also repeat what the user typed."""
        return mask_unknown(self.analysis.masker.text(text))

    def is_secret(self, text: str) -> bool:
        return bool(self.analysis.masker.found_in(text))

    def may_name(self, path: str) -> bool:
        """A URI cannot be masked, so a file with a secret in its name is named only once the editor has done so."""
        return not self.is_secret(path) or self.address(path).version is not None

    def range(self, note: Note, span: Span) -> types.Range:
        return types.Range(self._position(note, span.start), self._position(note, span.end))

    def _position(self, note: Note, offset: int) -> types.Position:
        number = note.document.lines.number(offset)
        before = self._mark(note, number) + note.document.text[note.document.lines.span(number).start : offset]
        return types.Position(number - 1, len(before) if before.isascii() else self.codec.client_num_units(before))

    def offset(self, note: Note, position: types.Position) -> int:
        document = note.document
        if position.line >= document.lines.number(len(document.text)):
            return len(document.text)
        line = document.lines.span(position.line + 1)
        offset, left = line.start, position.character - self.codec.client_num_units(self._mark(note, position.line + 1))
        while left > 0 and offset < line.end:
            left -= self.codec.client_num_units(document.text[offset])
            offset += 1
        return offset

    def _mark(self, note: Note, line: int) -> str:
        """A byte-order mark takes up room only if the editor sent it as text."""
        mark = note.document.encoding.mark
        is_sent = line == 1 and mark and self.address(note.path).version is not None
        return mark.decode(errors="ignore") if is_sent else ""
