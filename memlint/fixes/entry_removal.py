"""Takes one entry out of an index and leaves the rest of it alone."""

from bisect import bisect_left

from memlint import paths
from memlint.fixes.rewrite import as_label, unlink, whole_lines
from memlint.graph import Entry, Tree, heads_its_holder
from memlint.graph.entries import TOKEN_COUNT, are_adjacent, line_of
from memlint.model import Edit, Span
from memlint.parse.mentions import SEPARATOR
from memlint.patterns import regex

_MEMBER_END = regex(TOKEN_COUNT)
# In `a: words · b: words`, what runs from one link to the next.
_OWN_WORDS = r"[`*]{0,2}(?:[:：]|\s[—–(-])[^\n]*?"
_WORDS_TO_NEXT = regex(rf"{_OWN_WORDS}(\s?[·•;|]\s+[`*]{{0,2}})")
_WORDS_TO_END = regex(_OWN_WORDS)


def remove_entry(tree: Tree, entry: Entry) -> list[Edit] | None:
    """None when the entry is a bare name in a sentence, which only a person can reword."""
    note, holder, link = entry.index_note, entry.holder, entry.reference.link
    if link.kind == "definition":
        return _remove_definition(entry)
    line = line_of(tree, entry)
    if span := _list_member(entry, *line.neighbours(entry)):
        return [Edit(note.path, span, "")]
    if holder.kind == "heading":
        if tree.index.is_closet(note):
            return [Edit(note.path, _closet_section(entry), "")]
    elif holder.end == holder.span.end and line.goes_with(entry) and heads_its_holder(entry):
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
    """Where a line lists several notes: this entry, with its own count or words, and one separator."""
    span, text, path = entry.reference.link.span, entry.index_note.document.text, entry.reference.path
    before, after = (each if each and each.reference.path != path else None for each in (before, after))
    if after and are_adjacent(entry, after):
        return Span(span.start, after.reference.link.span.start)
    if before and are_adjacent(before, entry):
        return Span(_member_end(before), _member_end(entry))
    if entry.holder.kind not in ("item", "line"):
        return None
    gap = before and _WORDS_TO_NEXT.fullmatch(text, before.reference.link.span.end, span.start)
    if after and (gap or heads_its_holder(entry)):
        end = after.reference.link.span.start
        is_peer = SEPARATOR.match(text, after.reference.link.span.end) and _WORDS_TO_NEXT.fullmatch(text, span.end, end)
        return Span(span.start, end) if is_peer else None
    if gap and not after and _WORDS_TO_END.fullmatch(text, span.end, entry.holder.span.end):
        return Span(gap.start(1), entry.holder.span.end)
    return None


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
