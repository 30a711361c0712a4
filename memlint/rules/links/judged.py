"""Which of a note's links the rules judge."""

from memlint.graph import Note, Reference, Status, Tree


def _faulty(tree: Tree, note: Note) -> list[Reference]:
    """The note's links that do not simply resolve."""
    found = [each for each in tree.references(note) if each.status is not Status.FOUND and not each.link.tentative]
    if found and tree.index.is_closet(note):
        return [reference for reference in found if tree.index.is_entry(note, reference)]
    return found


def judged(tree: Tree, note: Note, status: Status) -> list[Reference]:
    return [each for each in tree.derived_for(note, _faulty) if each.status is status]


def has_links(tree: Tree, note: Note) -> bool:
    return bool(note.document.links)
