"""Compares a published tree with the agent's private copy of it."""

from collections.abc import Iterator
from functools import partial

from memlint import paths
from memlint.model import WHOLE_FILE, Edit, Fix, NewFile, Problem, Span, Withheld
from memlint.parse.document import Document
from memlint.source.discovery import Member
from memlint.tree.entry_addition import Additions
from memlint.tree.facts import Harness
from memlint.tree.index import ROOT_NAMES
from memlint.tree.note import Note, Role
from memlint.tree.privacy import Privacy, marked_lines, private_marker
from memlint.tree.retire import entry_removals
from memlint.tree.tree import Tree

_HARNESS_KEYS = frozenset(("modified", "originsessionid", "node_type", "metadata"))


def read_harness(private: Tree) -> Harness:
    marked = set()
    for path, entries in private.index.entries.items():
        document = private.files[path].document
        holders = {document.layout.holder(span.start) for span in marked_lines(document)}
        for entry in entries:
            if entry.holder in holders:
                holders.remove(entry.holder)
                marked.add(paths.nfc(paths.below(entry.reference.path, private.root)))
    notes = {
        paths.nfc(note.inner_path): note.document for note in private.live if note.path not in private.index.entries
    }
    return Harness(notes, frozenset(marked))


def drifts(tree: Tree, harness: Harness) -> Iterator[Problem]:
    private = tree.derived(Privacy).private_notes
    public = {paths.nfc(note.inner_path): note for note in tree.files.values()}
    for name, copy in harness.notes.items():
        path, note = paths.join(tree.root, name), public.get(name)
        if name in harness.marked_private or private_marker(copy) or path in private or tree.settings.excludes(path):
            if note and note.path not in private and note.role is Role.LIVE:
                what = "The agent's private copy of this note is marked private."
                yield Problem(note.path, WHOLE_FILE, "private", what, "Remove the published copy, or the marker.")
        elif note is None:
            what = "The agent's private folder has this note, and the published tree lacks it."
            step = "Copy it here, or mark its line `(harness only)` in the private index."
            yield Problem(path, WHOLE_FILE, "missing", what, step, partial(_copy, tree, path, copy))
        elif (
            note.role is Role.LIVE
            and note.path not in tree.index.entries
            and _substance(note.document) != _substance(copy)
        ):
            what = "This note differs from the agent's private copy."
            yield Problem(
                note.path,
                WHOLE_FILE,
                "differs",
                what,
                "Copy the newer one over the other.",
                partial(_copy, tree, note.path, copy),
            )
    for note in tree.live:
        is_index = note.path in tree.index.entries or note.inner_path.lower() in (*ROOT_NAMES, "readme.md")
        if paths.nfc(note.inner_path) not in harness.notes and note.path not in private and not is_index:
            what = "The agent's private folder lacks this note."
            yield Problem(
                note.path, WHOLE_FILE, "extra", what, "Copy it there, or remove it here.", partial(_remove, tree, note)
            )


def _substance(document: Document) -> tuple[list[tuple[str, str]], str]:
    fields = [field for field in document.frontmatter.fields if field.key not in _HARNESS_KEYS]
    # A list has no value of its own, so its text stands in.
    ends = [field.key_span.start for field in document.frontmatter.fields[1:]] + [document.frontmatter.inner.end]
    written = {
        field: document[Span(field.key_span.end, end)]
        for field, end in zip(document.frontmatter.fields, ends, strict=False)
    }
    keys = [(field.key, " ".join((written[field] if field.value is None else field.value).split())) for field in fields]
    return sorted(keys), document.body.strip()


def _copy(tree: Tree, path: str, copy: Document) -> Fix | Withheld:
    if tree.derived(Privacy).hits_in(copy):
        return Withheld("the private copy holds a privacy finding")
    title, evidence = "Copy it from the private folder", "the agent writes there first"
    if note := tree.files.get(path):
        return Fix(title, evidence, False, (Edit(path, Span(0, len(note.document.text)), copy.text),))
    root, edits = tree.index.root, []
    is_awaited = any(entry.reference.path == path for entry in tree.index.all_entries())
    if root and not is_awaited:
        edits.append(tree.derived(Additions).line_for(Note(Member(path, path), tree.root, Role.LIVE, copy, None), root))
    return Fix(title, evidence, False, tuple(edits), new_files=(NewFile(path, copy.text),))


def _remove(tree: Tree, note: Note) -> Fix:
    evidence = "the private folder lacks it, but a teammate may have written it"
    return Fix("Remove this note", evidence, False, tuple(entry_removals(tree, note)), removals=(note.path,))
