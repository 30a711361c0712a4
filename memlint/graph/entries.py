"""How the entries of an index share its lines, and which of them a line exists for."""

import re
from bisect import bisect_left
from collections import Counter
from functools import cached_property

from memlint.graph.index import Entry
from memlint.graph.note import Note, Role
from memlint.graph.resolve import Status
from memlint.graph.tree import Tree
from memlint.grouping import grouped
from memlint.model import Span
from memlint.parse.mentions import SEPARATOR, Passage
from memlint.patterns import regex

TOKEN_COUNT = r"[`*]{0,2}(?: ?\(\d+\))?"
_TO_NEXT_MEMBER = regex(rf"{TOKEN_COUNT}[ \t]*+([,;·•/|、，])[ \t]*+[`*]{{0,2}}")
_SHORT_LABEL = regex(r"[^.!?\n]{1,60}(?::|[—–→]|\s-|->)[*_]{0,2}\s*+[`*]{0,2}")
_ENDS_A_STEM = regex(r"[`*_]*+[ \t]*+(?:$|[:：—–(→]|-++\s)|[`*]")
_ENDS_A_TITLE = regex(r"[`*_]*+[ \t]*+(?:$|[:：—–(→|,·]|-++\s)")
_NOTHING_MORE = regex(r"[`*_. ]*+")


def is_main_link_of_line(entry: Entry) -> bool:
    """Whether the item, row or line exists to list this note, rather than mentioning it in passing."""
    passage, document, link = entry.passage, entry.index_note.document, entry.reference.link
    text, rest = document.text, (link.span.end, passage.span.end)
    if passage.kind not in ("item", "line"):
        return link.kind != "stem" or bool(SEPARATOR.match(text, *rest))
    if link.kind == "stem":
        if not document.layout.opens(passage, link.span.start) or passage.kind == "line":
            return False
        # One plain word may open a sentence and be a stem by chance.
        return bool(_ENDS_A_STEM.match(text, *rest) or re.search("[-_/]", link.target))
    if document.layout.opens(passage, link.span.start):
        # A paragraph that merely starts with a link goes on as a sentence.
        return passage.kind == "item" or bool(_ENDS_A_TITLE.match(text, *rest))
    label = (document.layout.opening(passage), link.span.start)
    return bool(_SHORT_LABEL.fullmatch(text, *label) and _NOTHING_MORE.fullmatch(text, *rest))


class EntryLine:
    """The entries of one item, row or line, in order."""

    def __init__(self, tree: Tree, entries: list[Entry]) -> None:
        self._tree, self.entries = tree, entries

    def neighbours(self, entry: Entry) -> tuple[Entry | None, Entry | None]:
        at = bisect_left(self.entries, entry.reference.link.span, key=lambda each: each.reference.link.span)
        return self.entries[at - 1] if at else None, self.entries[at + 1] if at + 1 < len(self.entries) else None

    def goes_with(self, entry: Entry) -> bool:
        """Whether the passage is about this entry's note, and no other note depends on it."""
        path, start = entry.reference.path, entry.reference.link.span.start
        is_first = path == self.entries[0].reference.path and start < self._second_note_start
        return is_first and self._listed_only_here <= {path}

    @cached_property
    def _second_note_start(self) -> int:
        first = self.entries[0]
        others = (each.reference for each in self.entries if each.reference.path != first.reference.path)
        return next((each.link.span.start for each in others), first.passage.end)

    @cached_property
    def _listed_only_here(self) -> set[str]:
        first, listed = self.entries[0], self._tree.index.listed
        return {
            path
            for path in {each.reference.path for each in self.entries} & listed.keys()
            if all(each.passage == first.passage and each.index_note is first.index_note for each in listed[path])
        }


def _entry_lines(tree: Tree, index_note: Note) -> dict[Span, EntryLine]:
    lines = grouped(tree.index.entries.get(index_note.path, ()), lambda entry: entry.passage.span)
    return {span: EntryLine(tree, entries) for span, entries in lines.items()}


def line_of(tree: Tree, entry: Entry) -> EntryLine:
    return tree.derived(_entry_lines, entry.index_note).get(entry.passage.span) or EntryLine(tree, [entry])


def is_listing(tree: Tree, entry: Entry) -> bool:
    """Whether an entry is there to list its note, and is no cross-reference or word that happens to be a stem."""
    note, reference, passage = entry
    if reference.status is Status.AMBIGUOUS or note.role is not Role.LIVE or not is_main_link_of_line(entry):
        return False
    is_nested = note.document.text[passage.span.start].isspace()
    # A bare date opens a dated fact, although a daily note may have that name.
    is_word = any(map(str.isalpha, reference.link.target))
    if reference.link.kind == "stem" and (passage.kind != "item" or is_nested or not is_word):
        return False
    return passage.kind == "pipe-row" or is_first_in_line(tree, entry)


def is_first_in_line(tree: Tree, entry: Entry) -> bool:
    return line_of(tree, entry).entries[0] == entry


def is_among_entries(tree: Tree, index_note: Note, passage: Passage) -> bool:
    """Whether the list or table of an item or row is there to list notes, rather than to hold rules or facts."""
    block = index_note.document.layout.block_of(passage.span.end - 1)
    return passage.kind in ("line", "heading") or block in tree.derived(_lists_of_entries, index_note)


def _lists_of_entries(tree: Tree, index_note: Note) -> set[Span]:
    layout = index_note.document.layout
    entries = tree.index.entries.get(index_note.path, ())
    naming = {entry.passage for entry in entries if is_main_link_of_line(entry)}
    naming.update(layout.passage_at(use.start) for entry in entries for use in entry.reference.link.uses)
    balance: Counter[Span] = Counter()
    for passage in layout.listings:
        # An item with items under it is their title, or has them as its details.
        is_nested = index_note.document.text[passage.span.start].isspace()
        if passage in naming or not (is_nested or passage.end > passage.span.end):
            balance[layout.block_of(passage.span.end - 1)] += 1 if passage in naming else -1
    return {block for block, lead in balance.items() if lead > 0}


def are_adjacent(one: Entry, other: Entry) -> bool:
    """Whether two entries of a line are members of a list, as in `a (9), b (80)`."""
    gap = _TO_NEXT_MEMBER.fullmatch(
        one.index_note.document.text, one.reference.link.span.end, other.reference.link.span.start
    )
    return bool(gap and (gap[1] != "|" or one.passage.kind not in ("row", "pipe-row")))


def is_redundant(tree: Tree, entry: Entry, target: str) -> bool:
    """Whether pointing an entry at `target` would give that note a second line in the same index."""
    others = (each for each in tree.index.listed.get(target, ()) if each.index_note is entry.index_note)
    return is_main_link_of_line(entry) and any(map(is_main_link_of_line, others))
