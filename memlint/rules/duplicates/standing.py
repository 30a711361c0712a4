"""Which of some alike notes is the live one, where length does not tell. Only notes that pair up are asked."""

import re
from collections.abc import Iterable

from memlint.graph import Note, Tree
from memlint.graph.note import is_stray_copy
from memlint.graph.retired import is_deprecated
from memlint.patterns import regex
from memlint.rules.duplicates.likeness import Bodies, Likeness

# The shorter body's share of the longer, from which the two are near equals. Links are the weakest sign.
_NEAR = 0.75
_NEAR_FOR_LINKS = 0.9
# What a copy's path has that its original's lacks.
_COPY_MARK = regex(r"[\W_]*+(?:(?:copy(?: of)?|backups?|bak|orig|old|conflict)[\W\d_]*+|\d\))| \d", re.IGNORECASE)


def keepers(tree: Tree, pairs: Iterable[Likeness], bodies: Bodies) -> dict[Note, Note]:
    """For the longer note of each pair, the note that should stay: itself, or one of its partners."""
    kept: dict[Note, Note] = {}
    for pair in pairs:
        holder = kept.setdefault(pair.richer, pair.richer)
        if _outranks(tree, pair.poorer, holder, bodies):
            kept[pair.richer] = pair.poorer
    return kept


def _outranks(tree: Tree, note: Note, other: Note, bodies: Bodies) -> bool:
    if _is_copy(note, other) != _is_copy(other, note):
        return _is_copy(other, note)
    share = (len(bodies[note]) + 1) / (len(bodies[other]) + 1)
    if share < _NEAR:
        return False
    own, others = ((is_deprecated(each), not tree.change.earlier(each)) for each in (note, other))
    if own != others:
        return own < others
    return share >= _NEAR_FOR_LINKS and _linking_notes(tree, note) > _linking_notes(tree, other)


def _is_copy(note: Note, original: Note) -> bool:
    """Judged beside the original, since `db-backup` alone may be a topic."""
    before, found, after = note.stem.partition(original.stem)
    is_marked = found and _COPY_MARK.fullmatch(before + after or note.folder.rpartition("/")[2])
    return bool(is_marked or is_stray_copy(note.path))


def _linking_notes(tree: Tree, note: Note) -> int:
    return len({source.path for source, _ in tree.inbound(note.path)})
