"""Takes one entry out of an index and leaves the rest of it alone."""

import re

from memlint.model import Edit, Span
from memlint.tree.index import Entry
from memlint.tree.rewrite import unlink, whole_lines
from memlint.tree.tree import Tree

_TOKEN_COUNT = re.compile(r"[`*]{0,2}(?: ?\(\d+\))?")
_SEPARATOR_AFTER = re.compile(r"[ \t]*[,;·/][ \t]+[`*]{0,2}")
_SHORT_LABEL = re.compile(r"[^.!?\n]{1,60}(?::|[—–→]|\s-|->)[*_]{0,2}\s*[`*]{0,2}")


def heads_its_holder(entry: Entry) -> bool:
    """Whether the item, row or line exists to list this note, rather than mentioning it in passing."""
    holder, document, span = entry.holder, entry.index_note.document, entry.reference.link.span
    if holder.kind != "item" and holder.kind != "line":
        return True
    rest = document[Span(span.end, holder.span.end)]
    if entry.reference.link.kind == "stem":
        return bool(re.match(r"[`*_]*[ \t]*(?:$|[:：—–(→]|-+\s)|[`*]", rest))
    if document.layout.opens(holder, span.start):
        # A paragraph that merely starts with a link goes on as a sentence.
        return holder.kind == "item" or bool(re.match(r"[`*_]*[ \t]*(?:$|[:：—–(→|,·]|-+\s)", rest))
    label = document[Span(document.layout.opening(holder), span.start)]
    return bool(_SHORT_LABEL.fullmatch(label)) and not rest.strip("`*_. ")


def fellows(tree: Tree, entry: Entry) -> list[Entry]:
    """The entries of the same item, row or line, this one included."""
    return tree.derived(_by_holder).get((entry.index_note.path, entry.holder.span), [entry])


def _by_holder(tree: Tree) -> dict[tuple[str, Span], list[Entry]]:
    found: dict[tuple[str, Span], list[Entry]] = {}
    for path, entries in tree.index.entries.items():
        for entry in entries:
            found.setdefault((path, entry.holder.span), []).append(entry)
    return found


def remove_entry(tree: Tree, entry: Entry) -> list[Edit] | None:
    """None when the entry is a bare name in a sentence, which only a person can reword."""
    note, holder, link = entry.index_note, entry.holder, entry.reference.link
    document = note.document
    if link.kind == "definition":
        return _remove_definition(entry)
    others = [each for each in fellows(tree, entry) if each.reference.path != entry.reference.path]
    if span := _list_member(entry, others):
        return [Edit(note.path, span, "")]
    if holder.kind == "heading" and tree.index.is_closet(note):
        later = (
            heading.span.start
            for heading in document.outline.headings
            if heading.span.start > holder.end and heading.level <= 2
        )
        return [Edit(note.path, Span(holder.span.start, next(later, len(document.text))), "")]
    is_first = all(other.reference.link.span > link.span for other in others)
    # A note that this line alone lists would drop out of the index with it.
    unlists = any(_listed_only_here(tree, other) for other in others)
    if (
        holder.kind != "heading"
        and heads_its_holder(entry)
        and is_first
        and not unlists
        and holder.end == holder.span.end
    ):
        return [Edit(note.path, whole_lines(document, holder.span), "")]
    if link.kind in ("file", "stem") or document[link.label_span].strip("`*").lower().endswith(".md"):
        return None
    return unlink(note, entry.reference)


def _listed_only_here(tree: Tree, entry: Entry) -> bool:
    listings = tree.index.listed.get(entry.reference.path, [])
    return bool(listings) and all(
        each.holder == entry.holder and each.index_note is entry.index_note for each in listings
    )


def _list_member(entry: Entry, others: list[Entry]) -> Span | None:
    """In `a (9), b (80)`: the entry, its count and one separator."""
    text, span = entry.index_note.document.text, entry.reference.link.span

    def next_member(end: int) -> int | None:
        count = _TOKEN_COUNT.match(text, end)
        separator = count and _SEPARATOR_AFTER.match(text, count.end())
        return separator.end() if separator else None

    if (following := next_member(span.end)) and any(other.reference.link.span.start == following for other in others):
        return Span(span.start, following)
    for other in others:
        before = other.reference.link.span
        if before.end <= span.start and next_member(before.end) == span.start:
            kept, own = _TOKEN_COUNT.match(text, before.end), _TOKEN_COUNT.match(text, span.end)
            return Span(kept.end(), own.end()) if kept and own else None
    return None


def _remove_definition(entry: Entry) -> list[Edit]:
    note, link = entry.index_note, entry.reference.link
    layout = note.document.layout
    *uses, definition = unlink(note, entry.reference)
    for at, use in enumerate(link.uses):
        holder = layout.holder(use.start)
        is_alone = "[" not in note.document[Span(use.end, holder.span.end)] and holder.end == holder.span.end
        if holder.kind == "item" and layout.opens(holder, use.start) and is_alone:
            uses[at] = Edit(note.path, whole_lines(note.document, holder.span), "")
    return [*uses, definition]
