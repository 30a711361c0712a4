"""Which of some alike notes should stay, where length does not tell."""

from collections.abc import Iterable

from memlint.graph import Note, Tree
from memlint.parse.stance import says_obsolete
from memlint.rules.duplicates.likeness import Bodies, Likeness

# The shorter body's share of the longer, from which the two count as equals. Links are the weakest sign.
_NEAR = 0.75
_NEAR_FOR_LINKS = 0.9


def keepers(tree: Tree, pairs: Iterable[Likeness], bodies: Bodies) -> dict[Note, Note]:
    """For the longer note of each pair, the note that should stay: itself, or one of its partners."""
    kept: dict[Note, Note] = {}
    for pair in pairs:
        keeper = kept.setdefault(pair.richer, pair.richer)
        share = (len(bodies[pair.poorer]) + 1) / (len(bodies[pair.richer]) + 1)
        own, others = (_weakness(tree, note, share >= _NEAR_FOR_LINKS) for note in (pair.poorer, keeper))
        if share >= _NEAR and own < others:
            kept[pair.richer] = pair.poorer
    return kept


def _weakness(tree: Tree, note: Note, counts_links: bool) -> tuple[bool, bool, int]:
    """Deprecated, else new in this change, else less linked."""
    linking = {source.path for source, _ in tree.inbound(note.path)}
    return says_obsolete(note.document), not tree.change.earlier(note), -len(linking) * counts_links
