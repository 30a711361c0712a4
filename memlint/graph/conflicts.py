"""Merge conflicts that were left in a file."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from memlint import paths
from memlint.graph.note import Note
from memlint.graph.tree import Tree
from memlint.model import Span
from memlint.patterns import regex

_MARKER = regex(r"^(<{7}|={7}|>{7})(?: .*)?$", re.MULTILINE)


class Conflict(NamedTuple):
    # Its first marker.
    span: Span
    # What lies between its outer markers.
    sides: str
    has_all_markers: bool


def conflicts_in(tree: Tree, note: Note) -> list[Conflict]:
    """Markers in a note's code are an example, unless the merge in progress brought them."""
    document = note.document
    text = document.text
    if note.unreadable or ("<<<<<<<" not in text and ">>>>>>>" not in text):
        return []
    markers = list(_MARKER.finditer(text))
    whole = [each for each in _conflicts(text, markers) if each.has_all_markers]
    if not paths.is_markdown(note.path):
        return whole
    found = set(_conflicts(text, [each for each in markers if each.start() not in document.outline.verbatim_blocks]))
    if tree.facts.is_merging:
        earlier = [old.text for old in tree.change.earlier(note)]
        known = {each.sides for old in earlier for each in _conflicts(old, list(_MARKER.finditer(old)))}
        starts = {each.span for each in found}
        found.update(each for each in whole if each.sides not in known and each.span not in starts)
    return sorted(found)


def has_conflict(tree: Tree, path: str) -> bool:
    return path in tree.files and bool(tree.derived(conflicts_in, tree.files[path]))


def _conflicts(text: str, markers: list[re.Match[str]]) -> Iterator[Conflict]:
    opening, divider = None, None
    for marker in markers:
        if marker[1] == "=======":
            divider = marker
            continue
        if opening:
            is_whole = marker[1] == ">>>>>>>" and divider is not None
            yield Conflict(Span(*opening.span()), text[opening.end() : marker.start()], is_whole)
        elif marker[1] == ">>>>>>>" and marker[0] != marker[1]:
            # Half-resolved conflicts leave a closing marker alone.
            yield Conflict(Span(*marker.span()), "", False)
        opening, divider = marker if marker[1] == "<<<<<<<" else None, None
    if opening:
        yield Conflict(Span(*opening.span()), "", False)
