"""Which notes the index lists, read as generously as a person would, and whether listing them is the tree's habit."""

from collections import Counter, defaultdict
from functools import cached_property
from typing import TYPE_CHECKING

from memlint.graph.change import Listed
from memlint.graph.coverage import covered_groups, mapped_notes
from memlint.graph.markers import private_marker
from memlint.graph.note import Note
from memlint.patterns import regex

if TYPE_CHECKING:
    from memlint.graph.tree import Tree

_POINTER = regex(r"\n[-*] (?:See )?\[[^\[\]\n]{1,200}+\]\([^()\n]{1,300}+\)(?= [—–-] \S)")


class Listing:
    def __init__(self, tree: "Tree") -> None:
        self._tree, self._index = tree, tree.index

    def of(self, note: Note) -> Listed:
        if note.path in self._index.listed or note.path in self._named:
            return Listed.BY_NAME
        return Listed.BY_PATTERN if note.path in self._covered else Listed.NO

    @cached_property
    def _named(self) -> set[str]:
        """The notes named one by one: by an entry, an outer index, an instruction file, a map or a listed hub."""
        tree, index = self._tree, self._index
        named = {*index.listed, *(path for each in index.entries for path in mapped_notes(tree, tree.files[each]))}
        loaded = (each for note in tree.instructions for each in tree.references(note))
        named.update(each.path for each in loaded if each.resolves and each.link.kind != "citation")
        for outer in tree.surroundings.outer_indexes():
            named.update(tree.resolver.resolve(outer, link).path for link in outer.document.links if link.is_path)
        pending = [path for path in named if path in tree.files and path not in index.entries]
        for note in map(tree.files.__getitem__, pending):
            more = self.named_by_hub(note) - named
            named |= more
            pending += more
        return named

    def named_by_hub(self, note: Note) -> set[str]:
        """The notes that it names, if half of its lines name one."""
        index = self._index
        entries = index.read(note) if not note.is_archived and index.may_list(note) else []
        if not index.fills(note, len({note.document.lines.number(each.reference.link.span.start) for each in entries})):
            return set()
        return {each.reference.path for each in entries if each.reference.resolves} & self._tree.files.keys()

    @cached_property
    def _covered(self) -> set[str]:
        """The notes that a pattern lists. It does not count if it fits all notes, or most of its own are named."""
        tree, required = self._tree, self._index.required
        found: set[str] = set()
        for path in self._index.entries:
            for group in covered_groups(tree, tree.files[path], required):
                before = [listed for note in group if (listed := tree.change.listing(note)) is not None]
                listings = before or [Listed.BY_NAME if note.path in self._named else Listed.NO for note in group]
                if len(group) < len(required) and 2 * listings.count(Listed.BY_NAME) <= len(listings):
                    found.update(note.path for note in group)
        return found

    @cached_property
    def pointers(self) -> dict[str, Note]:
        """By path, a listed note that has a line for it, as an index would: an item with its link and a summary."""
        found = {}
        for host in self._tree.live:
            lines = f"\n{host.document.text}" if host.path in self._named else ""
            if ends := {each.end() - 1 for each in _POINTER.finditer(lines)}:
                for each in self._tree.references(host):
                    if each.resolves and each.link.span.end in ends:
                        found[each.path] = host
        return found

    def is_habit(self, note: Note) -> bool:
        """Whether most other notes of its folder, or with none, of its tree, are listed. A base's habit comes first."""
        for at_base in (True, False):
            own = self._tree.change.listing(note) if at_base else self.of(note)
            for folder in (note.folder, None):
                counts = self._tallies[at_base, folder]
                total = counts.total() - (own is not None)
                if total > 0:
                    listed = total - counts[Listed.NO] + (own is Listed.NO)
                    return listed * 100 >= total * self._tree.limits.listing_habit_percent
        return True

    @cached_property
    def _tallies(self) -> dict[tuple[bool, str | None], Counter[Listed]]:
        """How many notes are listed in each way. The key is whether at the base, and the folder or None for all."""
        found: dict[tuple[bool, str | None], Counter[Listed]] = defaultdict(Counter)
        for note in self._index.required:
            for at_base, listed in ((True, self._tree.change.listing(note)), (False, self.of(note))):
                # A private note is rightly left out.
                if listed or (listed is Listed.NO and not private_marker(note.document)):
                    for folder in (note.folder, None):
                        found[at_base, folder][listed] += 1
        return found

    @cached_property
    def is_notebook(self) -> bool:
        """Whether the root index is prose of its own, rather than a list of notes."""
        index, root = self._index, self._index.root
        if root is None or self._tree.profile.has_memex_manifest:
            return False
        document, entries = root.document, index.entries[root.path]
        if "index" in document.title.lower() and any(each.reference.resolves for each in entries):
            return False
        blocks = (block for block in document.outline.blocks if block.kind != "Heading")
        if all(document[block.span].lstrip().startswith("<!--") for block in blocks):
            return False
        if layout_lines := document.layout.listings:
            naming = {entry.passage for entry in entries}
            names_notes = index.is_most(sum(passage in naming for passage in layout_lines), len(layout_lines))
        else:
            # One entry a line, with no bullets.
            opening = sum(document.layout.opens(entry.passage, entry.reference.link.span.start) for entry in entries)
            names_notes = index.is_most(opening, document.text_lines)
        return not names_notes and not index.is_most(self.listed_count, len(index.required))

    @property
    def listed_count(self) -> int:
        return sum(bool(self.of(note)) for note in self._index.required)
