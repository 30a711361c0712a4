"""Takes one entry out of an index and leaves the rest of it alone."""

import re
from bisect import bisect_left
from functools import cached_property

from memlint import paths
from memlint.model import Edit, Span
from memlint.patterns import regex
from memlint.tree.index import Entry
from memlint.tree.note import Role
from memlint.tree.resolve import Status
from memlint.tree.rewrite import as_label, unlink, whole_lines
from memlint.tree.tree import Tree

_TOKEN_COUNT = r"[`*]{0,2}(?: ?\(\d+\))?"
_MEMBER_END = regex(_TOKEN_COUNT)
_TO_NEXT_MEMBER = regex(rf"{_TOKEN_COUNT}[ \t]*+([,;·•/|、，])[ \t]*+[`*]{{0,2}}")
_SHORT_LABEL = regex(r"[^.!?\n]{1,60}(?::|[—–→]|\s-|->)[*_]{0,2}\s*+[`*]{0,2}")
_ENDS_A_STEM = regex(r"[`*_]*+[ \t]*+(?:$|[:：—–(→]|-++\s)|[`*]")
_ENDS_A_TITLE = regex(r"[`*_]*+[ \t]*+(?:$|[:：—–(→|,·]|-++\s)")
_NOTHING_MORE = regex(r"[`*_. ]*+")


def heads_its_holder(entry: Entry) -> bool:
    """Whether the item, row or line exists to list this note, rather than mentioning it in passing."""
    holder, document, link = entry.holder, entry.index_note.document, entry.reference.link
    if holder.kind not in ("item", "line"):
        return True
    text, rest = document.text, (link.span.end, holder.span.end)
    if link.kind == "stem":
        # One plain word may open a sentence and be a stem by chance.
        return bool(_ENDS_A_STEM.match(text, *rest) or re.search("[-_/]", link.target))
    if document.layout.opens(holder, link.span.start):
        # A paragraph that merely starts with a link goes on as a sentence.
        return holder.kind == "item" or bool(_ENDS_A_TITLE.match(text, *rest))
    label = (document.layout.opening(holder), link.span.start)
    return bool(_SHORT_LABEL.fullmatch(text, *label) and _NOTHING_MORE.fullmatch(text, *rest))


class _Company:
    """The entries of one item, row or line, in order."""

    def __init__(self, tree: Tree) -> None:
        self._tree = tree
        self.entries: list[Entry] = []

    def neighbours(self, entry: Entry) -> tuple[Entry | None, Entry | None]:
        at = bisect_left(self.entries, entry.reference.link.span, key=lambda each: each.reference.link.span)
        return self.entries[at - 1] if at else None, self.entries[at + 1] if at + 1 < len(self.entries) else None

    def goes_with(self, entry: Entry) -> bool:
        """Whether the holder is about this entry's note, and no other note depends on it."""
        path, start = entry.reference.path, entry.reference.link.span.start
        is_first = path == self.entries[0].reference.path and start < self._second_note_start
        return is_first and self._listed_only_here <= {path}

    @cached_property
    def _second_note_start(self) -> int:
        first = self.entries[0]
        others = (each.reference for each in self.entries if each.reference.path != first.reference.path)
        return next((each.link.span.start for each in others), first.holder.end)

    @cached_property
    def _listed_only_here(self) -> set[str]:
        first, listed = self.entries[0], self._tree.index.listed
        return {
            path
            for path in {each.reference.path for each in self.entries} & listed.keys()
            if all(each.holder == first.holder and each.index_note is first.index_note for each in listed[path])
        }


def _companies(tree: Tree) -> dict[tuple[str, Span], _Company]:
    found: dict[tuple[str, Span], _Company] = {}
    for path, entries in tree.index.entries.items():
        for entry in entries:
            if (key := (path, entry.holder.span)) not in found:
                found[key] = _Company(tree)
            found[key].entries.append(entry)
    return found


def _company_of(tree: Tree, entry: Entry) -> _Company:
    company = tree.derived(_companies).get((entry.index_note.path, entry.holder.span))
    if company is None:
        company = _Company(tree)
        company.entries.append(entry)
    return company


def is_listing(tree: Tree, entry: Entry) -> bool:
    """An entry proper in a linted index, rather than a cross-reference or a word that happens to be a stem."""
    note, reference, holder = entry
    if reference.status is Status.AMBIGUOUS or note.role is not Role.LIVE or not heads_its_holder(entry):
        return False
    is_nested = note.document.text[holder.span.start].isspace()
    if reference.link.kind == "stem" and (holder.kind != "item" or is_nested):
        return False
    return holder.kind == "pipe-row" or fellows(tree, entry)[0] == entry


def fellows(tree: Tree, entry: Entry) -> list[Entry]:
    """The entries of the same item, row or line, this one included."""
    return _company_of(tree, entry).entries


def remove_entry(tree: Tree, entry: Entry) -> list[Edit] | None:
    """None when the entry is a bare name in a sentence, which only a person can reword."""
    note, holder, link = entry.index_note, entry.holder, entry.reference.link
    if link.kind == "definition":
        return _remove_definition(entry)
    company = _company_of(tree, entry)
    if span := _list_member(entry, *company.neighbours(entry)):
        return [Edit(note.path, span, "")]
    if holder.kind == "heading":
        if tree.index.is_closet(note):
            return [Edit(note.path, _closet_section(entry), "")]
    elif holder.end == holder.span.end and company.goes_with(entry) and heads_its_holder(entry):
        return [Edit(note.path, whole_lines(note.document, holder.span), "")]
    if link.is_bare or paths.is_markdown(note.document[link.label_span].strip("`*")):
        return None
    return unlink(note, entry.reference)


def _closet_section(entry: Entry) -> Span:
    document, holder = entry.index_note.document, entry.holder
    headings = document.outline.headings
    following = range(bisect_left(headings, holder.end, key=lambda heading: heading.span.start), len(headings))
    ends = (headings[at].span.start for at in following if headings[at].level <= 2)
    return Span(holder.span.start, next(ends, len(document.text)))


def _list_member(entry: Entry, before: Entry | None, after: Entry | None) -> Span | None:
    """In `a (9), b (80)`: the entry, its count and one separator."""
    span = entry.reference.link.span
    if after and _are_adjacent(entry, after):
        return Span(span.start, after.reference.link.span.start)
    if before and _are_adjacent(before, entry):
        return Span(_member_end(before), _member_end(entry))
    return None


def _are_adjacent(one: Entry, other: Entry) -> bool:
    text = one.index_note.document.text
    gap = _TO_NEXT_MEMBER.fullmatch(text, one.reference.link.span.end, other.reference.link.span.start)
    is_cell_border = bool(gap and gap[1] == "|") and one.holder.kind in ("row", "pipe-row")
    return bool(gap) and not is_cell_border and one.reference.path != other.reference.path


def _member_end(entry: Entry) -> int:
    end = entry.reference.link.span.end
    count = _MEMBER_END.match(entry.index_note.document.text, end)
    return count.end() if count else end


def _remove_definition(entry: Entry) -> list[Edit]:
    note, link = entry.index_note, entry.reference.link
    document, edits = note.document, []
    for use in link.uses:
        holder = document.layout.holder(use.start)
        is_alone = holder.end == holder.span.end and document.text.find("[", use.end, holder.end) < 0
        if holder.kind in ("item", "row") and is_alone and document.layout.opens(holder, use.start):
            edits.append(Edit(note.path, whole_lines(document, holder.span), ""))
        else:
            edits += as_label(note, use)
    return [*edits, Edit(note.path, whole_lines(document, link.span), "")]
