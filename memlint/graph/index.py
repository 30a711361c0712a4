"""The index and its sub-indexes: which notes they list, and which of their references are entries."""

import re
from functools import cached_property
from typing import TYPE_CHECKING, NamedTuple

from memlint import paths
from memlint.caching import cached_method
from memlint.graph.endings import Endings
from memlint.graph.note import Note, Role
from memlint.graph.resolve import Reference, Status
from memlint.grouping import by_key
from memlint.parse import cjk
from memlint.parse.document import Document
from memlint.parse.mentions import SEE, Passage
from memlint.patterns import regex
from memlint.systems.instructions import STEMS
from memlint.systems.known_names import AGENT_FILES, ARCHIVE_FOLDERS

if TYPE_CHECKING:
    from memlint.graph.tree import Tree

ROOT_NAMES = ("memory.md", "memory-index.md", "index.md")
_SUB_INDEX = regex(r"(?i:(?:.*-)?index|_hub|readme)|MEMORY(?:-.+)?")
_NEVER_REQUIRED = regex("|".join((*map(re.escape, STEMS), "habits.*", "memory_maintenance")), re.IGNORECASE)
# Forms to copy, and a README's kin. `email-template` and `quickstart` are topics.
_SCAFFOLDING = regex(r"(?i:[\d_-]*|_.*|.*\.)(?i:template)|.*[-_]TEMPLATE|QUICK_?START|CONTRIBUTING|LICEN[CS]E")
_DATE = regex(r"\d{4}(?:([-_.]?)\d\d(?:\1\d\d)?)?")
# What a line that names a note has in it.
_NAMING_CUES = (regex(r"\.md"), regex(r"\[\["), regex(r":(?<=mem:)"), regex(r"\n- (?:\*\*|`)"))
_UNINDEXED_FOLDERS = frozenset((*ARCHIVE_FOLDERS, "templates", "logs", "sessions", "daily"))


class Entry(NamedTuple):
    index_note: Note
    reference: Reference
    passage: Passage


class Index:
    def __init__(self, tree: "Tree") -> None:
        self._tree = tree
        self._has_manifest = tree.profile.has_memex_manifest
        self.root = self._find_root()

    @cached_property
    def entries(self) -> dict[str, list[Entry]]:
        """The root first, then each sub-index, with every reference to a note that it makes."""
        found: dict[str, list[Entry]] = {}
        pending = [self.root] if self.root else []
        for note in pending:
            if note.path not in found:
                found[note.path] = self.read(note)
                pending += self._sub_indexes(found[note.path])
        return found

    @cached_property
    def listed(self) -> dict[str, list[Entry]]:
        """Each listed note, with the entries that list it."""
        found = (entry for entries in self.entries.values() for entry in entries if entry.reference.resolves)
        return by_key((path, entry) for entry in found for path in entry.reference.rivals or [entry.reference.path])

    def _find_root(self) -> Note | None:
        at_root = [note for note in self._tree.resolver.targets if "/" not in note.inner_path]
        for name in ("_manifest.md",) if self._has_manifest else ROOT_NAMES:
            # Sorted, so MEMORY.md wins over memory.md.
            if found := next((note for note in at_root if note.inner_path.lower() == name), None):
                return self._tree.files.get(found.source, found) if found.role is Role.ALIAS else found
        return None

    def _sub_indexes(self, entries: list[Entry]) -> list[Note]:
        found = []
        for entry in entries:
            note = self._tree.files.get(entry.reference.path) if entry.reference.resolves else None
            if note and not note.is_archived and (self.looks_like_index(note) or self._is_hub_line(entry)):
                found.append(note)
        if self._has_manifest:
            folders = {paths.join(self._tree.root, "memory"), *(hub.folder for hub in found)}
            found += [note for note in self._closets if note.folder in folders]
        return found

    @cached_property
    def _closets(self) -> list[Note]:
        return [note for note in self._tree.live if self.is_closet(note)]

    def is_closet(self, note: Note) -> bool:
        return self._has_manifest and note.stem.upper() in ("_CLOSETS", "_CLOSETS-ARCHIVE")

    def may_be_index(self, note: Note) -> bool:
        """Whether it is an index, or would be if one listed it."""
        return note.role is not Role.INSTRUCTION and (
            note is self.root or self.looks_like_index(note) or (self._has_manifest and note.path in self.entries)
        )

    def is_index(self, note: Note) -> bool:
        """Whether it is the root index or a sub-index. For most notes, the answer needs no index to be read."""
        return self.may_be_index(note) and note.path in self.entries

    @cached_method
    def looks_like_index(self, note: Note) -> bool:
        """Whether it is named like a sub-index, or is no memory of its own and half of its lines are entries."""
        return bool(_SUB_INDEX.fullmatch(note.stem)) or self.is_closet(note) or self._is_half_entries(note)

    def _is_half_entries(self, note: Note) -> bool:
        if not self.may_list(note) or note.stem == "memory_maintenance":
            return False
        if note.document.description and not re.search("(?i)index|hub", note.stem):
            return False
        layout, entries = note.document.layout, self.read(note)
        opening = {
            each.passage
            for each in entries
            if each.passage.kind != "line"
            and (each.passage.kind != "item" or layout.opens(each.passage, each.reference.link.span.start))
        }
        return any(each.reference.resolves for each in entries) and self.fills(note, len(opening))

    def may_list(self, note: Note) -> bool:
        """Whether half of its lines could name a note. Counting cues spares most notes the full reading."""
        return note.document.derived(_may_list, self._tree.limits.index_coverage_percent)

    def fills(self, note: Note, naming_lines: int) -> bool:
        """Whether so many lines, and more than one, are half of the note's."""
        return (
            naming_lines > 1 and note.document.text_lines > 1 and self.is_most(naming_lines, note.document.text_lines)
        )

    def _is_hub_line(self, entry: Entry) -> bool:
        if not self._has_manifest or entry.index_note is not self.root:
            return False
        document = entry.index_note.document
        above = [heading for heading in document.outline.headings if heading.span.start < entry.passage.span.start]
        in_hub_map = bool(above) and "hub map" in above[-1].text.lower() and entry.passage.kind == "row"
        return in_hub_map or bool(re.match(r"\W*hub\W*:", document[entry.passage.span], re.IGNORECASE))

    @cached_method
    def read(self, note: Note) -> list[Entry]:
        """What `note` would list, were it an index."""
        layout = note.document.layout
        references = list(self._tree.references(note))
        if self.is_closet(note):
            references = [each for each in references if layout.passage_at(each.link.span.start).kind == "heading"]
        else:
            references += self._mentions(note)
        kept = [each for each in references if self._names_a_note(note, each)]
        kept.sort(key=lambda reference: reference.link.span)
        entries = [Entry(note, reference, layout.passage_at(reference.link.span.start)) for reference in kept]
        return self._without_other_files(note, entries)

    def _without_other_files(self, note: Note, entries: list[Entry]) -> list[Entry]:
        """In a list or table that names no note, now or at the base, bare names are those of some other files."""
        if all(each.reference.resolves or not each.reference.link.is_bare for each in entries):
            return entries
        placed = [(each, note.document.layout.block_of(each.reference.link.span.start)) for each in entries]
        of_notes = {block for each, block in placed if each.reference.resolves or self._was_a_note(each.reference)}
        return [each for each, block in placed if block in of_notes or not _is_bare_item(each)]

    def _mentions(self, note: Note) -> list[Reference]:
        """Names with no link. Where `my note.md` and `note.md` overlap, the longest that resolves is kept."""
        resolved = [self._tree.resolve(note, link) for link in note.document.layout.mentions]
        kept: list[Reference] = []
        for reference in sorted(resolved, key=lambda each: (each.link.span.start, -each.link.span.end)):
            if not reference.resolves and reference.link.tentative:
                continue
            if not kept or kept[-1].link.span.end <= reference.link.span.start:
                kept.append(reference)
            elif reference.resolves and not kept[-1].resolves and not self._was_a_note(kept[-1]):
                kept[-1] = reference
        return kept

    def _names_a_note(self, note: Note, reference: Reference) -> bool:
        link, tree = reference.link, self._tree
        if not link.target or link.span.start < note.document.frontmatter.end:
            return False
        must_stay = link.is_path and tree.profile.entries_stay_in_tree
        if must_stay and paths.is_markdown(link.target) and self.strays(reference):
            return not link.tentative
        if reference.resolves:
            return reference.path in tree.files and paths.is_markdown(reference.path)
        if reference.status is Status.UNJUDGED:
            return False
        if link.kind == "file":
            return self._would_be_in_tree(note, reference)
        if not link.is_path:
            return not link.tentative and not re.search(r"\.(?:png|jpe?g|gif|svg|pdf)$|/$", link.target)
        looks_like_note = paths.is_markdown(link.target) or not re.search(r"[./]$|\.\w+$", link.target)
        is_meant = not link.tentative or bool(re.fullmatch(r"[^{}$*<>|]* [^{}$*<>|]*\.md", link.target))
        is_image = note.document.text[link.span.start] == "!"
        return looks_like_note and is_meant and not is_image and tree.holds(reference.path)

    def strays(self, reference: Reference) -> bool:
        """Whether a path link is absolute or leaves the tree."""
        return reference.link.target.startswith(("/", "~/")) or not self._tree.holds(reference.path)

    def _would_be_in_tree(self, note: Note, reference: Reference) -> bool:
        """Whether a bare file name that leads nowhere means a note, rather than another file of the repository."""
        tree, target = self._tree, paths.nfc(reference.link.target)
        if self._was_a_note(reference):
            return True
        # Prose may lead up to the name of such a file.
        if reference.link.span.start not in note.document.outline.verbatim:
            for name in (target[at:] for at in cjk.name_starts(target)):
                if not cjk.is_cjk(name[0]) or set(tree.snapshot.by_name.get(name, ())) - tree.files.keys():
                    return False
        if "/" in target:
            is_known_folder = paths.folder_of(reference.path) in tree.snapshot.folders
            namesakes = tree.snapshot.by_name.get(paths.name_of(target), ())
            elsewhere = any(f"/{path}".endswith(f"/{target}") for path in namesakes)
            return is_known_folder and tree.holds(reference.path) and not elsewhere
        namesakes = tree.snapshot.by_name.get(target, ())
        return (
            tree.holds(reference.path) and target not in AGENT_FILES and all(path in tree.files for path in namesakes)
        )

    def _was_a_note(self, reference: Reference) -> bool:
        """Whether a base had the note that a dead reference names, by its path or by the end of it."""
        tree, path = self._tree, reference.path
        if tree.change.had(path) and tree.holds(path) and tree.snapshot.find(path) is None:
            return True
        return bool(self._removed_notes.of(f"{paths.without_md(paths.nfc(reference.link.target))}.md"))

    @cached_property
    def _removed_notes(self) -> Endings:
        return Endings(filter(self._tree.holds, self._tree.change.removed))

    @cached_property
    def required(self) -> list[Note]:
        """The notes that an index has to list."""
        return self.listable if self._tree.profile.requires_entries else []

    @cached_property
    def listable(self) -> list[Note]:
        """The notes that are no scaffolding, log or template."""
        return [note for note in self._tree.live if note is not self.root and self._is_required(note)]

    def _is_required(self, note: Note) -> bool:
        *folders, _ = note.inner_path.lower().split("/")
        if (
            _NEVER_REQUIRED.fullmatch(note.stem)
            or _SCAFFOLDING.fullmatch(note.stem)
            or note.path in (self._tree.facts.habits, self._tree.facts.habit_cases)
            or (len(note.stem) > 4 and _DATE.fullmatch(note.stem))
        ):
            return False
        if note.stem.startswith(".") or any(
            folder.startswith(".") or folder in _UNINDEXED_FOLDERS or _DATE.fullmatch(folder) for folder in folders
        ):
            return False
        if self._has_manifest:
            return (
                bool(folders) and folders[0] != "memory" and "scratch" not in folders and note.path not in self.entries
            )
        return True

    def is_most(self, part: int, whole: int) -> bool:
        return whole > 0 and part * 100 >= whole * self._tree.limits.index_coverage_percent

    @cached_property
    def _entry_starts(self) -> set[tuple[str, int]]:
        return {(path, entry.reference.link.span.start) for path, entries in self.entries.items() for entry in entries}

    def is_entry(self, note: Note, reference: Reference) -> bool:
        return self.may_be_index(note) and (note.path, reference.link.span.start) in self._entry_starts

    def all_entries(self) -> list[Entry]:
        """Entries of the indexes that are linted."""
        return [entry for entries in self.entries.values() for entry in entries if entry.index_note.role is Role.LIVE]


def _is_bare_item(entry: Entry) -> bool:
    """Whether only its place in a list or table makes an entry of it. After "see", a name is one anywhere."""
    link, text = entry.reference.link, entry.index_note.document.text
    is_pointer = SEE.search(text, max(0, link.span.start - 20), link.span.start)
    return link.is_bare and entry.passage.kind in ("item", "row") and not is_pointer


def _may_list(document: Document, percent: int) -> bool:
    body = document.body
    cues = sum([len(cue.findall(body)) for cue in _NAMING_CUES])
    is_outnumbered = cues < 2 or (percent > 0 and document.has_more_text_lines_than(int(cues * 100 // percent)))
    return not is_outnumbered and document.has_more_text_lines_than(1)
