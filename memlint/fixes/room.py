"""New index lines: each fix is made as if it were the only one, and those taken together then share the room."""

from collections import Counter
from collections.abc import Iterable
from functools import partial

from memlint import doubts
from memlint.fixes.entry_place import NewLines
from memlint.graph import Note, Tree
from memlint.graph.index_size import IndexSize, is_over_budget, root_size
from memlint.model import Edit, Fix, Offer, Span, Withheld
from memlint.patterns import regex

# A numbered item, or the first of a new list.
_DEPENDS_ON_PLACE = regex(r"\n\n|\n[\s>]*\d")
_FULL = Withheld("the index has no room for another line; move some sections into sub-indexes first")


def with_index_line(tree: Tree, fix: Fix, note: Note, host: Note) -> Fix | Withheld:
    """`fix`, with a line for `note` in the index `host`."""
    size = tree.derived(root_size)
    if size and size.over and host is tree.index.root:
        return _FULL
    nth_line = partial(tree.derived(NewLines).line, note, host)
    edit = nth_line(1)
    return _as_room_allows(tree, fix._replace(edits=(edit,), nth_line=nth_line), _grown(tree, size, edit))


def shared_out(offers: Iterable[tuple[Tree, Offer]]) -> list[Offer]:
    """The same offers, with their lines numbered in turn, and those withheld that come after the index is full."""
    added: Counter[tuple[str, Span]] = Counter()
    # Safe fixes have a tally of their own, since an unsafe one may not be taken.
    sizes: dict[tuple[Tree, bool], IndexSize | None] = {}

    def share(tree: Tree, fix: Offer) -> Offer:
        if not isinstance(fix, Fix) or fix.nth_line is None:
            return fix
        edit = fix.edits[0]
        place = edit.path, edit.span
        edit = fix.nth_line(added[place] + 1) if added[place] and _DEPENDS_ON_PLACE.match(edit.text) else edit
        grown = {
            safe: _grown(tree, sizes.get((tree, safe), tree.derived(root_size)), edit) for safe in {fix.safe, False}
        }
        shared = _as_room_allows(tree, fix._replace(edits=(edit,)), grown[fix.safe])
        if isinstance(shared, Fix) and not shared.safe:
            shared = _as_room_allows(tree, shared, grown[False])
        if isinstance(shared, Fix):
            sizes.update({(tree, safe): grown[safe] for safe in {shared.safe, False} if grown[safe]})
            added[place] += 1
        return shared

    return [share(tree, offer) for tree, offer in offers]


def _grown(tree: Tree, size: IndexSize | None, edit: Edit) -> IndexSize | None:
    """The root index's size after an edit. None for an edit of a sub-index, which has no limit."""
    return size.plus(edit.text) if size and tree.files[edit.path] is tree.index.root else None


def _as_room_allows(tree: Tree, fix: Fix, size: IndexSize | None) -> Fix | Withheld:
    if size and size.over:
        return _FULL
    return doubts.doubted(fix, [doubts.OVER_BUDGET] if size and is_over_budget(size, tree.limits) else [])
