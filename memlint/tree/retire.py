"""What it takes to archive or remove a note."""

from memlint import paths
from memlint.model import Edit, Fix, Move, Withheld
from memlint.tree.entry_removal import heads_its_holder, remove_entry
from memlint.tree.note import Note, Role
from memlint.tree.resolve import Reference, Status
from memlint.tree.tree import Tree

ARCHIVE = "archived"


def entry_removals(tree: Tree, note: Note) -> list[Edit]:
    """Edits that take the note's own lines out of every index. Mentions in passing are links, and stay."""
    edits: list[Edit] = []
    for entry in tree.index.listed.get(note.path, ()):
        if entry.index_note is not note and entry.reference.status is not Status.AMBIGUOUS and heads_its_holder(entry):
            edits += remove_entry(tree, entry) or ()
    # A line may name the note twice, and then one edit holds the other.
    outermost: list[Edit] = []
    for edit in sorted(edits, key=lambda edit: (edit.path, edit.span.start, -edit.span.end)):
        if not outermost or outermost[-1].path != edit.path or outermost[-1].span.end < edit.span.end:
            outermost.append(edit)
    return outermost


def inbound(tree: Tree) -> dict[str, list[tuple[Note, Reference]]]:
    """For each file, the links from other notes that lead to it alone."""
    found: dict[str, list[tuple[Note, Reference]]] = {}
    for note in tree.resolver.targets:
        for reference in tree.references(note) if note.role is not Role.ALIAS else ():
            if reference.status in (Status.FOUND, Status.INEXACT) and reference.path != note.path:
                found.setdefault(reference.path, []).append((note, reference))
    return found


def links_left(tree: Tree, target: str, removed: list[Edit]) -> list[tuple[Note, Reference]]:
    """The links to `target` that these edits do not take away."""
    return [
        (note, reference)
        for note, reference in tree.derived(inbound).get(target, ())
        if not any(edit.path == note.path and edit.span.overlaps(*reference.link.span) for edit in removed)
    ]


def archive(tree: Tree, note: Note, evidence: str) -> Fix | Withheld:
    target = paths.join(tree.root, f"{ARCHIVE}/{note.inner_path}")
    if tree.snapshot.find(target):
        return Withheld(f"{target} exists already")
    if tree.snapshot.link_target(note.path) is not None:
        return Withheld("it is a symlink, which would break in another folder")
    return Fix(f"Move it to {ARCHIVE}/", evidence, True, tuple(entry_removals(tree, note)), (Move(note.path, target),))
