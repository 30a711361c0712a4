"""Folder trees that notes draw with lines, and which of their entries are paths from the project's root."""

from collections.abc import Iterator
from typing import TYPE_CHECKING

from memlint import paths
from memlint.graph import Note, Tree
from memlint.patterns import regex

if TYPE_CHECKING:
    from memlint.graph.repository import Repository

# An entry that is not indented, or any line that goes on with the drawing.
_ROW = regex(r"(?:[├└]─++|[|`+]--) *+([\w.@+/-]*+)|[│| ]")


def root_entries(tree: Tree, note: Note, repository: "Repository", project: str) -> set[int]:
    """Where the outermost names start, in each drawing that shows the root: one where most of them are found there."""
    snapshot, starts = repository.snapshot, set[int]()
    for caption, names in _drawings(note):
        found = sum(snapshot.find(paths.join(project, name)) is not None for name in names.values())
        is_of_subfolder = caption and snapshot.find(paths.join(project, caption)) is not None
        if 2 * found > len(names) and not is_of_subfolder:
            starts.update(names)
    return starts


def _drawings(note: Note) -> Iterator[tuple[str, dict[int, str]]]:
    """The first word of the line above each drawing, and its outermost names by their offsets."""
    document, caption, names = note.document, "", dict[int, str]()
    for line in document.lines:
        if row := _ROW.match(document.text, line.start, line.end):
            if row[1]:
                names[row.start(1)] = row[1].rstrip("/")
            continue
        if names:
            yield caption, names
        caption, names = document[line].partition(" ")[0].strip("./\r\n"), {}
    if names:
        yield caption, names
