"""Carries into one note, verbatim, every block and link of another that it lacks."""

from collections.abc import Iterator
from typing import NamedTuple

from memlint.errors import MemlintError
from memlint.model import Edit, Span
from memlint.parse.document import Document
from memlint.parse.spans import spliced
from memlint.propose.relink import Relinked, follow
from memlint.tree.note import Note
from memlint.tree.tree import Tree

_LIFECYCLE_KEYS = ("tier", "expires", "expires_when", "salience", "reviewed")


class Unit(NamedTuple):
    """A top-level block, an item of a top-level list, or what stands between blocks."""

    kind: str
    span: Span


def carried_over(tree: Tree, duplicate: Note, survivor: Note) -> tuple[list[Edit], tuple[str, ...]]:
    """Edits of the survivor, and cautions. Text goes under the same heading where the survivor has it."""
    old, new = duplicate.document, survivor.document
    if survivor.unreadable or new.unclosed_fence:
        raise MemlintError(f"--merge: {survivor.path} is unreadable or ends in an unclosed fence; mend that first")
    rebased = _rebased_links(tree, duplicate, survivor)
    own_units = list(_units(new))
    present = {_essence(new[unit.span], unit.kind) for unit in own_units}
    section_ends = _section_ends(new, own_units)
    end = own_units[-1].span.end if own_units else len(new.text.rstrip("\n"))
    kind_before = {unit.span.end: unit.kind for unit in own_units}
    additions: dict[int, str] = {}
    place, last_carried = end, None
    for unit in _units(old):
        text = spliced(old.text, unit.span, rebased)
        essence = _essence(text, unit.kind)
        if unit.kind == "Heading":
            place = section_ends.get(essence, end)
        if essence in present:
            last_carried = None
            continue
        # Neighbours keep the gap that they had, and an item joins the list before it.
        joins_list = unit.kind == "Item" and kind_before.get(place) == "Item"
        gap = (
            old.text[last_carried.end : unit.span.start]
            if last_carried and place in additions
            else "\n"
            if joins_list
            else "\n\n"
        )
        additions[place] = additions.get(place, "") + gap + text
        kind_before[place], last_carried = unit.kind, unit.span
    if links := _frontmatter_links(tree, duplicate, survivor):
        additions[end] = f"{additions.get(end, '')}\n\nRelated: {', '.join(links)}"
    if end in additions and not new.text.strip():
        additions[end] = additions[end].lstrip("\n") + "\n" * (not new.text)
    return [Edit(survivor.path, Span(at, at), text) for at, text in additions.items()], _cautions(duplicate, survivor)


def _units(document: Document) -> Iterator[Unit]:
    text, outline = document.text, document.outline
    items = iter(outline.items)
    item, at = next(items, None), document.frontmatter.end
    spans: list[tuple[str, Span]] = []
    for kind, span in outline.blocks:
        if kind != "List":
            spans.append((kind, span))
        while item and item.start < span.end:
            if kind == "List" and (not spans or item.start >= spans[-1][1].end - 1):
                spans.append(("Item", item))
            item = next(items, None)
    for kind, span in [*spans, ("End", Span(len(text), len(text)))]:
        source = document[span]
        start = (
            max(at, document.lines.around(span.start + len(source) - len(source.lstrip("\n"))).start)
            if source
            else len(text)
        )
        between = text[at:start]
        if between.strip():
            # Definitions and rules, which the parser gives no block for.
            yield Unit("Between", Span(at + len(between) - len(between.lstrip("\n")), at + len(between.rstrip())))
        if source.strip():
            at = document.lines.around(span.start + len(source.rstrip())).end
            yield Unit(kind, Span(start, at))


def _essence(text: str, kind: str) -> str:
    """Wrapping does not make a block different, but in code every space counts."""
    return text if kind == "CodeBlock" else " ".join(text.split())


def _section_ends(document: Document, units: list[Unit]) -> dict[str, int]:
    ends: dict[str, int] = {}
    heading = None
    for unit in units:
        if unit.kind == "Heading":
            heading = _essence(document[unit.span], unit.kind)
        if heading:
            ends[heading] = unit.span.end
    return ends


def _rebased_links(tree: Tree, duplicate: Note, survivor: Note) -> list[tuple[Span, str]]:
    placed = survivor.with_text("")
    placed.document = duplicate.document
    result = Relinked([], [], [])
    for reference in tree.references(duplicate):
        follow(
            tree,
            duplicate,
            placed,
            reference,
            survivor.path if reference.path == duplicate.path else reference.path,
            result,
        )
    return [(edit.span, edit.text) for edit in result.edits]


def _frontmatter_links(tree: Tree, duplicate: Note, survivor: Note) -> list[str]:
    body_start = duplicate.document.frontmatter.end
    known = {duplicate.path, survivor.path, *(each.path for each in tree.references(survivor))}
    known |= {each.path for each in tree.references(duplicate) if each.link.span.start >= body_start}
    only_there = [each for each in tree.references(duplicate) if each.path not in known and each.resolves]
    return list(dict.fromkeys(duplicate.document[each.link.span] for each in only_there))


def _cautions(duplicate: Note, survivor: Note) -> tuple[str, ...]:
    old, new = duplicate.document, survivor.document
    cautions = []
    if old.description and old.description != new.description:
        cautions.append(f"the survivor keeps its own frontmatter; the duplicate's description was `{old.description}`")
    for key in _LIFECYCLE_KEYS:
        if old.frontmatter.value(key) not in ("", new.frontmatter.value(key)):
            cautions.append(f"the duplicate had `{key}: {old.frontmatter.value(key)}`")
    taken = {each.label.casefold(): new[each.span] for each in new.outline.definitions}
    for label, span in ((each.label, each.span) for each in old.outline.definitions):
        if taken.get(label.casefold(), old[span]) != old[span]:
            cautions.append(f"both notes define the link `[{label}]`, and the survivor's definition wins")
    return tuple(cautions)
