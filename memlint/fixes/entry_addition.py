"""Decides which index each unindexed note goes in."""

from collections import Counter
from collections.abc import Iterator
from functools import cached_property
from typing import NamedTuple

from memlint import doubts, paths
from memlint.fixes.entry_place import NewLines
from memlint.fixes.entry_text import plain_line
from memlint.fixes.rewrite import spelling
from memlint.fixes.room import with_index_line
from memlint.graph import Entry, LikelyTargets, Note, Status, Tree, folded, is_private
from memlint.graph.index_size import IndexSize
from memlint.graph.neighbours import Neighbours
from memlint.graph.tree import may_be_kept_from_git
from memlint.model import Doubt, Fix, NewFile, Offer, Withheld
from memlint.systems.known_names import is_stray_copy


class Home(NamedTuple):
    index_note: Note
    evidence: str
    is_certain: bool


class Additions:
    """Where a tree's indexes list their notes, and so where a new one belongs."""

    def __init__(self, tree: Tree) -> None:
        self._tree, self._index = tree, tree.index
        self._hosts: dict[str, Counter[str]] = {}
        self._listed_in_folder: Counter[str] = Counter()
        for path, entries in self._index.listed.items():
            if path not in self._index.entries:
                folder = paths.folder_of(path)
                self._listed_in_folder[folder] += 1
                self._hosts.setdefault(folder, Counter()).update({entry.index_note.path: 1 for entry in entries})
        # The root index, and each sub-index that lists anything.
        self._filled = {path for at, (path, entries) in enumerate(self._index.entries.items()) if entries or at == 0}
        self.meant_by = self._dead_entries_by_target()
        self._awaited = self._awaited_notes()

    @cached_property
    def _listed_by_name(self) -> dict[str, str]:
        return {folded(paths.stem_of(path)): path for path in self._index.listed}

    @cached_property
    def _neighbours(self) -> Neighbours:
        return Neighbours(self._listed_by_name)

    def _dead_entries_by_target(self) -> dict[str, Entry]:
        likely = self._tree.derived(LikelyTargets)
        dead = [entry for entry in self._index.all_entries() if entry.reference.status is Status.DEAD]
        return {
            meant.path: entry
            for entry in dead
            if (meant := likely.strong(entry.index_note, entry.reference))
            and spelling(self._tree, entry.index_note, entry.reference.link, meant.path)
        }

    def _awaited_notes(self) -> set[str]:
        """Notes that another fix will list: by repointing a dead entry, or by listing their sub-index."""
        awaited = set(self.meant_by)
        for note in self._index.required:
            if not self._tree.listing.of(note) and self._index.looks_like_index(note) and self._home(note, guess=False):
                listed = (entry.reference.path for entry in self._index.read(note) if entry.reference.resolves)
                awaited.update(path for path in listed if not self._index.looks_like_index(self._tree.files[path]))
        return awaited

    def fix_for(self, note: Note) -> Offer:
        if self._index.root is None:
            return self._tree.derived(new_index)
        home = None if note.path in self._awaited else self._home(note)
        if home is None:
            return None
        fix = Fix(f"List it in {home.index_note.inner_path}", home.evidence, True)
        return with_index_line(self._tree, doubts.doubted(fix, self._doubts(note, home)), note, home.index_note)

    def _doubts(self, note: Note, home: Home) -> Iterator[Doubt]:
        if is_stray_copy(note.path):
            yield doubts.STRAY_COPY
        if not home.is_certain or not self._tree.derived(NewLines).has_place(note, home.index_note):
            yield doubts.GUESSED_PLACE

    def _home(self, note: Note, guess: bool = True) -> Home | None:
        files, root = self._tree.files, self._index.root
        if root is None:
            return None
        if self._tree.profile.has_memex_manifest:
            return self._hub_of(note)
        if len(self._filled) == 1:
            return Home(root, "that is the only index", True)
        if self._index.looks_like_index(note):
            return Home(root, "it looks like a sub-index, and those belong in the root index", False) if guess else None
        counts = self._hosts.get(note.folder, Counter())
        shared = [path for path, count in counts.items() if count == self._listed_in_folder[note.folder]]
        if len(shared) == 1:
            return Home(files[shared[0]], "every listed note of its folder is in that index", True)
        if counts and (note.folder != self._tree.root or len(counts) == 1):
            return Home(files[counts.most_common(1)[0][0]], "most listed notes of its folder are in that index", False)
        for name, _ in self._neighbours.closest(folded(note.stem), 50, 1):
            path = self._listed_by_name[name]
            host = files[path] if path in self._filled else self._index.listed[path][-1].index_note
            return Home(host, f"that is where the most similar name, `{paths.name_of(path)}`, belongs", False)
        return Home(root, "no sub-index seems a better place", False)

    def _hub_of(self, note: Note) -> Home | None:
        hubs = [self._tree.files[path] for path in self._index.entries][1:]
        hubs = [hub for hub in hubs if hub.folder != self._tree.root and "archive" not in hub.stem.lower()]
        for folder in paths.ancestors(note.path):
            if here := [hub for hub in hubs if hub.folder == folder]:
                return Home(max(here, key=self._index.is_closet), "that is the hub of its folder", True)
        return None


def new_index(tree: Tree) -> Fix | Withheld:
    """An index of every note that needs one and is not private."""
    name = "memory-index.md" if tree.profile.entries_stay_in_tree else "MEMORY.md"
    notes = [note for note in tree.index.required if not is_private(tree, note) and not is_stray_copy(note.path)]
    text = "# Memory index\n\n" + "".join(f"{plain_line(note, tree.root)}\n" for note in notes)
    if IndexSize.of(text, name, tree.limits).over:
        return Withheld("one index of all these notes would be too large; group them under sub-indexes")
    path = paths.join(tree.root, name)
    evidence = "there is no index, so each note gets a line from its description"
    fix = Fix(f"Create {name}", evidence, True, new_files=(NewFile(path, text),))
    return doubts.doubted(fix, [doubts.AUTHOR_MAY_HAVE_IT] if may_be_kept_from_git(tree, path) else [])
