"""Folder trees that notes draw with lines, and the paths that their entries stand for."""

from collections.abc import Iterator
from typing import TYPE_CHECKING

from memlint import paths
from memlint.graph import Note, Tree
from memlint.patterns import regex

if TYPE_CHECKING:
    from memlint.graph.repository import Repository

# An entry with its indent, or any line that goes on with the drawing.
_ROW = regex(r"((?:[│ \xa0]|\|(?!--))*+)(?:[├└]─++|[|`+]--) *+([\w.@+/()\[\]-]*+)|[│| ]")
_BRANCHES = ("├─", "└─", "|--", "`--", "+--")
_DEEPEST = 20


def drawn_folders(tree: Tree, note: Note, repository: "Repository", project: str) -> dict[int, str]:
    """By where an entry's name starts, the folder that it is drawn in, as far up as the drawing tells."""

    def is_there(path: str) -> bool:
        return repository.snapshot.find(paths.join(project, path)) is not None

    found: dict[int, str] = {}
    for caption, entries in _drawings(note):
        outermost = [name for folder, name in entries.values() if not folder]
        is_of_root = 2 * sum(map(is_there, outermost)) > len(outermost)
        for start, (folder, name) in entries.items():
            # A caption that is no folder here may be the project's own name, so it is only a last resort.
            if caption and (is_there(caption) or not (folder or is_of_root or "." in name or "/" in name)):
                found[start] = paths.join(caption, folder)
            elif folder or is_of_root:
                found[start] = folder
    return found


def _drawings(note: Note) -> Iterator[tuple[str, dict[int, tuple[str, str]]]]:
    """The first word of the line above each drawing, and the folder and name of each entry by its offset."""
    document, caption = note.document, ""
    entries, above = dict[int, tuple[str, str]](), list[tuple[int, str]]()
    for line in document.lines if any(branch in document.text for branch in _BRANCHES) else ():
        if row := _ROW.match(document.text, line.start, line.end):
            if row[2]:
                above = [each for each in above[:_DEEPEST] if each[0] < len(row[1])]
                entries[row.start(2)] = "/".join(name for _, name in above), row[2].rstrip("/")
                above.append((len(row[1]), row[2].strip("/")))
            continue
        if entries:
            yield caption, entries
        caption, entries, above = document[line].partition(" ")[0].removeprefix("./").rstrip(".`/\r\n"), {}, []
    if entries:
        yield caption, entries
