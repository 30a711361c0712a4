"""Resolves the conflict of two branches that each added index lines."""

import re
from itertools import pairwise

from memlint.graph import Note, Reference, Tree
from memlint.model import Edit, Fix, Span
from memlint.patterns import regex

_MARKER_LINE = regex(r"^(?:<{7}|\|{7}|={7}|>{7})(?: .*)?(?:\n|\Z)", re.MULTILINE)


def keep_both_sides(tree: Tree, note: Note, opening: Span) -> Fix | None:
    """None unless every line of each side is an entry, and no note has one on both sides."""
    document = note.document
    markers = []
    for marker in _MARKER_LINE.finditer(document.text, opening.start):
        markers.append(marker)
        if marker[0].startswith(">") or len(markers) == len("<|=>"):
            break
    # With `diff3`, an empty common part shows that both sides only added.
    if not tree.index.is_index(note) or "".join(marker[0][0] for marker in markers) not in ("<=>", "<|=>"):
        return None
    ours, *common, theirs = (Span(before.end(), after.start()) for before, after in pairwise(markers))
    listed = [_listed_on(tree, note, side) for side in (ours, theirs)]
    if any(document[side].strip() for side in common) or not all(listed) or listed[0] & listed[1]:
        return None
    edits = tuple(Edit(note.path, Span(*marker.span()), "") for marker in markers)
    return Fix("Keep the entries of both sides", "each side only adds entries, for different notes", True, edits)


def _listed_on(tree: Tree, note: Note, side: Span) -> set[str]:
    """The note that each line lists; none at all if any line is something else."""
    document, firsts = note.document, tree.derived(_first_entries, note)
    lines = enumerate(document[side].split("\n"), document.lines.number(side.start))
    found = [firsts.get(number) for number, line in lines if line.strip()]
    listed = [each.path for each in found if each and each.resolves]
    return set(listed) if len(listed) == len(found) else set()


def _first_entries(tree: Tree, note: Note) -> dict[int, Reference]:
    """The first entry of each line, by line number."""
    references = (entry.reference for entry in reversed(tree.index.entries[note.path]))
    return {note.document.lines.number(each.link.span.start): each for each in references}
