"""From a link to its target, and from a note to its links."""

from lsprotocol import types

from memlint.graph import Reference
from memlint.lsp.view import FILE_START, View
from memlint.parse.anchors import slug
from memlint.propose.draft import Draft
from memlint.propose.relink import untouched_references


def reference_at(view: View, path: str, position: types.Position) -> Reference | None:
    """The innermost, since an image may stand in a link's label."""
    found = []
    for tree, note in view.notes_at(path):
        offset = view.offset(note, position)
        for each in (*tree.references(note), *(entry.reference for entry in tree.index.entries.get(path, ()))):
            spans = (each.link.span, *each.link.uses)
            if (each.resolves or not each.link.tentative) and any(start <= offset < end for start, end in spans):
                found.append(each)
    return max(found, key=lambda each: (each.link.span.start, each.resolves), default=None)


def definition(view: View, path: str, position: types.Position) -> list[types.Location]:
    reference = reference_at(view, path, position)
    if reference is None or not reference.resolves:
        return []
    return [
        types.Location(view.address(target).uri, _heading(view, target, reference.link.anchor))
        for target in reference.rivals or [reference.path]
        if view.may_name(target) and target not in view.analysis.project.snapshot.folders
    ]


def _heading(view: View, path: str, anchor: str) -> types.Range:
    note, wanted = view.note(path), slug(anchor.rpartition("#")[2])
    if note and wanted:
        for name, heading in zip(note.document.anchors.headings, note.document.outline.headings, strict=False):
            if wanted in (name, slug(heading.text)):
                return view.range(note, note.document.lines.around(heading.span.start))
    return FILE_START


def references(view: View, path: str, position: types.Position) -> list[types.Location]:
    """The links to the target of the link at the cursor, or else to the note itself."""
    at_cursor = reference_at(view, path, position)
    if at_cursor is None and view.note(path) is None:
        return []
    target = at_cursor.path if at_cursor else path
    links = {
        (note.path, each.link.span): note
        for _, note, each in untouched_references(Draft(view.analysis), [])
        if each.link.target and (each.resolves or not each.link.tentative) and target in (each.rivals or [each.path])
    }
    return [
        types.Location(view.address(source).uri, view.range(note, span))
        for (source, span), note in links.items()
        if view.may_name(source)
    ]
