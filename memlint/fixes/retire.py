"""What it takes to archive or remove a note."""

from memlint import paths
from memlint.fixes.entry_removal import remove_entry
from memlint.graph import Note, Reference, Tree, is_main_link_of_line
from memlint.model import Edit, Fix, Move, Withheld
from memlint.systems.known_names import ARCHIVE


def entry_removals(tree: Tree, note: Note) -> list[Edit]:
    """Edits that take the note's own lines out of every index. Mentions in passing are links, and stay."""
    entries = (each for each in tree.index.listed.get(note.path, ()) if each.index_note is not note)
    own = (each for each in entries if each.reference.has_one_target and is_main_link_of_line(each))
    edits = [edit for entry in own for edit in remove_entry(tree, entry) or ()]
    # A line may name the note twice, and then one edit holds the other.
    outermost: list[Edit] = []
    for edit in sorted(edits, key=lambda edit: (edit.path, edit.span.start, -edit.span.end)):
        if not outermost or outermost[-1].path != edit.path or outermost[-1].span.end < edit.span.end:
            outermost.append(edit)
    return outermost


def links_left(tree: Tree, target: str, removed: list[Edit]) -> list[tuple[Note, Reference]]:
    """The links to `target` that these edits do not take away."""
    return [
        (note, reference)
        for note, reference in tree.inbound(target)
        if not any(edit.path == note.path and edit.span.overlaps(*reference.link.span) for edit in removed)
    ]


def archive_path(tree: Tree, note: Note) -> str:
    """Where an archived note goes. If the tree is only a part of its folder, that is inside the part."""
    top, _, rest = note.inner_path.partition("/")
    at_root = f"{_archive_in(tree, tree.root)}/{note.inner_path}"
    return at_root if tree.holds(at_root) else f"{_archive_in(tree, paths.join(tree.root, top))}/{rest}"


def _archive_in(tree: Tree, folder: str) -> str:
    """The archive folder in `folder`. One that exists keeps its letter case."""
    usual = paths.join(folder, ARCHIVE)
    existing = (each for each in tree.snapshot.folders if each.startswith(folder) and each.lower() == usual.lower())
    return max(existing, default=usual)


def archive(tree: Tree, note: Note, evidence: str) -> Fix | Withheld:
    target = archive_path(tree, note)
    if tree.snapshot.find(target):
        return Withheld(f"{target} exists already")
    # A note that git ignores already has nothing to lose.
    if note.path not in tree.snapshot.ignored and tree.ignores.covers(target):
        return Withheld(f"git ignores {target}, so the note would drop out of the repository; change .gitignore first")
    if tree.snapshot.link_target(note.path) is not None:
        return Withheld("it is a symlink, which would break in another folder")
    return Fix(f"Move it to {ARCHIVE}/", evidence, True, tuple(entry_removals(tree, note)), (Move(note.path, target),))
