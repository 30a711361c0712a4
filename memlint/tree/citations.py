"""Repository paths that notes cite in passing, and which of them are gone."""

import re
from collections.abc import Callable, Iterator
from typing import NamedTuple

from memlint import paths
from memlint.model import Span
from memlint.parse.spans import SpanSet
from memlint.patterns import regex
from memlint.source.systems import project_of
from memlint.tree.note import Note
from memlint.tree.tree import Tree

_PATH = regex(r"(?<![\w./~$<>{}*@:\\-])(?:\./)?([\w.@+-]++(?:/[\w.@+-]++)*+)(?![*<{]|/[*<{$])")
_SAYS_GONE = regex(
    r"\b(?:removed|deleted|renamed|moved|retired|replaced|dropped|formerly|no longer|used to|superseded)\b",
    re.IGNORECASE,
)
_MOST_PLAIN_SEARCHES = 20


class Citation(NamedTuple):
    note: Note
    span: Span
    path: str
    renamed_to: str | None
    when: str


def _cited(tree: Tree, note: Note, is_gone: Callable[[str], bool]) -> Iterator[tuple[Span, str, str]]:
    """Each span with the path that it names, and the folder that it is written from."""
    document, project = note.document, project_of(tree.root)
    links = None
    for match in _PATH.finditer(document.text):
        written = match[1].rstrip("./")
        for folder in (project, "") if project else ("",):
            path = f"{folder}/{written}" if folder else written
            if not is_gone(path) or tree.snapshot.find(paths.join(project, written)) is not None:
                continue
            span = Span(match.start(1), match.start(1) + len(written))
            # A word with no slash is a path only in backticks, and only if it looks like a file.
            in_code = span.start in document.outline.verbatim and span.start not in document.outline.verbatim_blocks
            if "/" not in written and not (in_code and ("." in written or document.text.startswith("/", span.end))):
                continue
            if links is None:
                entries = tree.index.entries.get(note.path, [])
                links = SpanSet(
                    [*(link.span for link in document.links), *(entry.reference.link.span for entry in entries)]
                )
            line = document.lines.around(span.start)
            context = (
                document[Span(max(line.start, span.start - 200), span.start)]
                + " "
                + document[Span(span.end, min(line.end, span.end + 200))]
            )
            if span.start not in links and not _SAYS_GONE.search(context) and not tree.ignores.covers(path):
                yield span, path, folder
            break


def _as_written_from(folder: str, path: str | None) -> str | None:
    return paths.relative(path, folder) if path and folder else path


def removed_by_change(tree: Tree, notes: list[Note]) -> Iterator[Citation]:
    bases, snapshot = tree.facts.bases, tree.snapshot
    if not bases:
        return
    gone = bases[0].snapshot.modes.keys() - snapshot.modes.keys()
    gone |= {folder for path in gone for folder in paths.ancestors(path) if folder not in snapshot.folders}
    # In a merge, what one parent had removed already is not this change's doing.
    gone = {path for path in gone if snapshot.find(path) is None and all(base.snapshot.find(path) for base in bases)}
    names = {paths.name_of(path) for path in gone}
    for note in notes if gone else ():
        if len(names) > _MOST_PLAIN_SEARCHES or any(name in note.document.text for name in names):
            for span, path, folder in _cited(tree, note, gone.__contains__):
                yield Citation(note, span, path, _as_written_from(folder, bases[0].renames.get(path)), "by this change")


def removed_in_history(tree: Tree, notes: list[Note]) -> Iterator[Citation]:
    history = tree.facts.history
    if history is None:
        return
    removals = {path: removal for path, removal in history.removals.items() if path not in tree.snapshot.modes}
    for note in notes if removals else ():
        for span, path, folder in _cited(tree, note, removals.__contains__):
            removal = removals[path]
            written = history.blame(note.source).get(note.document[note.document.lines.around(span.start)].strip())
            if written and history.is_before(written, removal.commit):
                target = removal.renamed_to if removal.renamed_to in tree.snapshot.modes else None
                yield Citation(note, span, path, _as_written_from(folder, target), f"on {removal.commit.day}")
