"""Finds the place for a new line in an index: beside its like."""

import re
from functools import partial
from itertools import pairwise

from memlint import paths
from memlint.fixes.entry_style import Model, line_after
from memlint.fixes.entry_text import plain_line, summary_of
from memlint.graph import Entry, Note, Tree, is_first_in_line, is_main_link_of_line
from memlint.graph.entries import is_among_entries
from memlint.model import Edit, Span
from memlint.parse.document import Document

Likeness = tuple[str, ...]
# The loosest ones: the line of any note, of a sub-index or a dead entry, and an item that only mentions a note.
_NOTE, _ANY, _MENTION = ("note",), ("any",), ("mention",)


class NewLines:
    """The lines of a tree's indexes that a new one can be modelled on."""

    def __init__(self, tree: Tree) -> None:
        self._tree = tree
        # The last example of each likeness, in each index.
        self._models: dict[tuple[str, Likeness], Model] = {}
        # Entries among rules come first, so that any in a real list replace them.
        entries = tree.index.all_entries()
        for entry in sorted(entries, key=lambda entry: is_among_entries(tree, entry.index_note, entry.passage)):
            self._learn(entry)

    def _learn(self, entry: Entry) -> None:
        tree, host, link = self._tree, entry.index_note, entry.reference.link
        is_example = entry.passage.kind != "heading" and link.kind != "definition"
        if is_example and is_first_in_line(tree, entry) and is_main_link_of_line(entry):
            listed = tree.files.get(entry.reference.path)
            is_note = listed and not tree.index.is_index(listed)
            for likeness in [*_likenesses(listed), _NOTE] if listed and is_note else [_ANY]:
                self._models[host.path, likeness] = Model(entry.passage, entry)
            return
        passage = host.document.layout.passage_at(link.uses[-1].start) if link.uses else entry.passage
        if passage.kind == "item":
            self._models[host.path, _MENTION] = Model(passage, None)

    def _place(self, note: Note, host: Note) -> tuple[Model | None, int | None]:
        """The line to follow, else the end of an empty section for its type."""
        kind = note.document.frontmatter.value("type").lower().removesuffix("s")
        close, section_end = _likenesses(note), host.document.derived(_empty_sections).get(kind)
        likenesses = close[:2] if section_end else (*close, _NOTE, _ANY, _MENTION)
        models = list(filter(None, (self._models.get((host.path, likeness)) for likeness in likenesses)))
        return next(filter(partial(self._is_in_a_list, host), models), models[0] if models else None), section_end

    def _is_in_a_list(self, host: Note, model: Model) -> bool:
        return is_among_entries(self._tree, host, model.passage)

    def has_place(self, note: Note, host: Note) -> bool:
        """Whether its line would stand among entries, or where no other item does."""
        model, section_end = self._place(note, host)
        is_empty = bool(section_end) or not host.document.layout.listings or self._tree.index.is_closet(host)
        return self._is_in_a_list(host, model) if model else is_empty

    def line(self, note: Note, host: Note, position: int) -> Edit:
        """The line for `note` in the index `host`, as number `position` of those added at its place."""
        tree = self._tree
        if tree.index.is_closet(host):
            return _closet_entry(tree, host, note)
        model, section_end = self._place(note, host)
        if not model and tree.profile.has_memex_manifest and host.document.outline.header_rows:
            return _first_hub_row(tree, host, note)
        if model:
            end = model.passage.end
            return Edit(host.path, Span(end, end), line_after(tree, host, model, note, position))
        line, offset = plain_line(note, host.folder), section_end or _end_of_text(host)
        if offset == 0:
            return Edit(host.path, Span(0, 0), f"{line}\n")
        joins_list = position > 1 or host.document.layout.passage_at(offset).kind == "item"
        return Edit(host.path, Span(offset, offset), ("\n" if joins_list else "\n\n") + line)


def _likenesses(note: Note) -> list[Likeness]:
    """The ways in which another note can be like this one, the closest first."""
    kind = note.document.frontmatter.value("type")
    prefix = note.stem.replace("_", "-").partition("-")[0].lower()
    return [("both", note.folder, kind, prefix), ("type", note.folder, kind), ("folder", note.folder)]


def _empty_sections(document: Document) -> dict[str, int]:
    """The end of each heading that has nothing under it yet, by its first word."""
    found = {}
    titles = {heading.span: heading.text for heading in document.outline.headings if heading.level > 1}
    for block, following in pairwise([*document.outline.blocks, None]):
        word = re.search(r"[^\W\d_]+", titles.get(block.span, "")) if block else None
        if block and word and (following is None or following.kind == "Heading"):
            found[word[0].lower().removesuffix("s")] = block.span.start + len(document[block.span].rstrip())
    return found


def _end_of_text(note: Note) -> int:
    """The end of its last line that is not blank."""
    filled = len(note.document.text.rstrip())
    return note.document.lines.around(filled).end if filled else 0


def _wikilink(tree: Tree, note: Note) -> str:
    is_unique = len(tree.resolver.by_stem.get(note.stem.casefold(), ())) <= 1
    return f"[[{note.stem if is_unique else paths.without_md(note.inner_path)}]]"


def _closet_entry(tree: Tree, closet: Note, note: Note) -> Edit:
    text, headings = closet.document.text, closet.document.outline.headings
    closing = (each.span.start for each in headings if each.text.lower().startswith("recently archived"))
    end = len(text[: next(closing, len(text))].rstrip())
    gap = "\n\n" if "\n\n## [[" in text or "## [[" not in text else "\n"
    subjects = f"\n- subjects: {summary}" if (summary := summary_of(note)) else ""
    return Edit(closet.path, Span(end, end), f"{gap}## {_wikilink(tree, note)}{subjects}")


def _first_hub_row(tree: Tree, hub: Note, note: Note) -> Edit:
    document, header = hub.document, hub.document.outline.header_rows[0]
    table = next(block.span for block in document.outline.blocks if block.span.end >= header.end)
    columns = len(document.layout.cells(document.layout.passage_at(header.start)))
    cells = [_wikilink(tree, note), summary_of(note).replace("|", "\\|"), "Active", *[""] * columns][:columns]
    end = table.start + len(document[table].rstrip())
    return Edit(hub.path, Span(end, end), f"\n| {' | '.join(cells)} |")
