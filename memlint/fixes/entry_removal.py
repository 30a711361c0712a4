"""Takes one entry out of an index and leaves the rest of it alone."""

from bisect import bisect_left

from memlint import paths
from memlint.fixes.rewrite import as_label, unlink, whole_lines
from memlint.graph import Entry, Tree, is_main_link_of_line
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
    note, passage, link = entry.index_note, entry.passage, entry.reference.link
    if link.kind == "definition":
        return _remove_definition(entry)
    line = line_of(tree, entry)
    if span := _list_member(entry, *line.neighbours(entry)):
        return [Edit(note.path, span, "")]
    if passage.kind == "heading":
        if tree.index.is_closet(note):
            return [Edit(note.path, _closet_section(entry), "")]
    elif passage.end == passage.span.end and line.goes_with(entry) and is_main_link_of_line(entry):
        return [Edit(note.path, whole_lines(note.document, passage.span), "")]
    if link.is_bare or paths.is_markdown(note.document[link.label_span].strip("`*")):
        return None
    return unlink(note, entry.reference)


def _closet_section(entry: Entry) -> Span:
    document, passage = entry.index_note.document, entry.passage
    headings = document.outline.headings
    following = range(bisect_left(headings, passage.end, key=lambda heading: heading.span.start), len(headings))
    ends = (headings[at].span.start for at in following if headings[at].level <= 2)
    return Span(passage.span.start, next(ends, len(document.text)))


def _list_member(entry: Entry, before: Entry | None, after: Entry | None) -> Span | None:
    """Where a line lists several notes: this entry, with its own count or words, and one separator."""
    span, text, path = entry.reference.link.span, entry.index_note.document.text, entry.reference.path
    before, after = (each if each and each.reference.path != path else None for each in (before, after))
    if after and are_adjacent(entry, after):
        return Span(span.start, after.reference.link.span.start)
    if before and are_adjacent(before, entry):
        return Span(_member_end(before), _member_end(entry))
    if entry.passage.kind not in ("item", "line"):
        return None
    gap = before and _WORDS_TO_NEXT.fullmatch(text, before.reference.link.span.end, span.start)
    if after and (gap or is_main_link_of_line(entry)):
        end = after.reference.link.span.start
        is_peer = SEPARATOR.match(text, after.reference.link.span.end) and _WORDS_TO_NEXT.fullmatch(text, span.end, end)
        return Span(span.start, end) if is_peer else None
    if gap and not after and _WORDS_TO_END.fullmatch(text, span.end, entry.passage.span.end):
        return Span(gap.start(1), entry.passage.span.end)
    return None


def _member_end(entry: Entry) -> int:
    end = entry.reference.link.span.end
    count = _MEMBER_END.match(entry.index_note.document.text, end)
    return count.end() if count else end


def _remove_definition(entry: Entry) -> list[Edit]:
    note, link = entry.index_note, entry.reference.link
    document, edits = note.document, []
    for use in link.uses:
        passage = document.layout.passage_at(use.start)
        is_alone = passage.end == passage.span.end and document.text.find("[", use.end, passage.end) < 0
        if passage.kind in ("item", "row") and is_alone and document.layout.opens(passage, use.start):
            edits.append(Edit(note.path, whole_lines(document, passage.span), ""))
        else:
            edits += as_label(note, use)
    return [*edits, Edit(note.path, whole_lines(document, link.span), "")]
