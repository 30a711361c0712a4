"""Decides which index each unindexed note goes in, and stops at the index's size limit."""

from collections import Counter
from functools import cache
from typing import NamedTuple

from memlint import paths
from memlint.model import Edit, Fix, NewFile, Offer, Promised, Withheld
from memlint.tree.entry_place import NewLines
from memlint.tree.entry_text import plain_line
from memlint.tree.index import Entry
from memlint.tree.index_size import IndexSize, measure
from memlint.tree.leads import Leads, folded
from memlint.tree.neighbours import Neighbours
from memlint.tree.note import Note, Role
from memlint.tree.privacy import Privacy
from memlint.tree.resolve import Status
from memlint.tree.rewrite import spelling
from memlint.tree.tree import Tree

_FULL = "the index has no room for another line; move some sections into sub-indexes first"


class Home(NamedTuple):
    index_note: Note
    evidence: str
    safe: bool


class Additions:
    """Fixes are worked out in the order asked for, and each one uses up room."""

    def __init__(self, tree: Tree) -> None:
        self._tree, self._index = tree, tree.index
        self._fixes: dict[str, Offer] = {}
        has_limit = tree.profile.layout == "index"
        size = measure(self._index.root, tree.limits) if self._index.root and has_limit else None
        # The root index after the safe fixes, and after all: a fix that may not be taken must not use up the room.
        self._sizes = {True: size, False: size}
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
        self._listed_by_name = {folded(paths.stem_of(path)): path for path in self._index.listed}
        self._neighbours = Neighbours(self._listed_by_name)

    def _dead_entries_by_target(self) -> dict[str, Entry]:
        leads = self._tree.derived(Leads)
        dead = [entry for entry in self._index.all_entries() if entry.reference.status is Status.DEAD]
        return {
            lead.path: entry
            for entry in dead
            if (lead := leads.strong(entry.index_note, entry.reference))
            and spelling(self._tree, entry.index_note, entry.reference.link, lead.path)
        }

    def _awaited_notes(self) -> set[str]:
        """Notes that another fix will list: by repointing a dead entry, or by listing their sub-index."""
        awaited = set(self.meant_by)
        for note in self._index.required:
            if (
                note.path not in self._index.listed
                and self._index.is_named_like_index(note)
                and self._home(note, guess=False)
            ):
                listed = (entry.reference.path for entry in self._index.read(note) if entry.reference.resolves)
                awaited.update(path for path in listed if not self._index.is_named_like_index(self._tree.files[path]))
        return awaited

    def fix_for(self, note: Note) -> Offer:
        if note.path not in self._fixes:
            self._fixes[note.path] = self._fix(note)
        return self._fixes[note.path]

    def _fix(self, note: Note) -> Offer:
        if self._index.root is None:
            return self._tree.derived(new_index)
        home = None if note.path in self._awaited else self._home(note)
        if home is None:
            return None
        fix = Fix(f"List it in {home.index_note.inner_path}", home.evidence, home.safe)
        size = self._sizes[home.safe]
        if home.index_note is not self._index.root or size is None:
            return Promised(fix, cache(lambda: (self.line_for(note, home.index_note),)))
        if size.over or not self._make_room((edit := self.line_for(note, home.index_note)).text, home.safe):
            return Withheld(_FULL)
        return fix._replace(edits=(edit,))

    def _make_room(self, line: str, is_safe: bool) -> bool:
        size = self._sizes[is_safe]
        if size and size.plus(line).over:
            return False
        for tally in {is_safe, False}:
            if before := self._sizes[tally]:
                self._sizes[tally] = before.plus(line)
        return True

    def _home(self, note: Note, guess: bool = True) -> Home | None:
        files, root = self._tree.files, self._index.root
        if root is None:
            return None
        if self._tree.profile.layout == "manifest":
            return self._hub_of(note)
        if len(self._filled) == 1:
            return Home(root, "the tree has one index", True)
        if self._index.is_named_like_index(note):
            return Home(root, "it is a sub-index, and the root index leads to those", False) if guess else None
        counts = self._hosts.get(note.folder, Counter())
        shared = [path for path, count in counts.items() if count == self._listed_in_folder[note.folder]]
        if len(shared) == 1:
            return Home(files[shared[0]], "every listed note of its folder is in that index", True)
        if counts and (note.folder != self._tree.root or len(counts) == 1):
            return Home(files[counts.most_common(1)[0][0]], "most listed notes of its folder are in that index", False)
        for name, _ in self._neighbours.closest(folded(note.stem), 50, 1):
            path = self._listed_by_name[name]
            host = files[path] if path in self._filled else self._index.listed[path][-1].index_note
            return Home(host, f"its name is most like `{paths.name_of(path)}`", False)
        return Home(root, "no sub-index is a likelier place", False)

    def _hub_of(self, note: Note) -> Home | None:
        hubs = [self._tree.files[path] for path in self._index.entries][1:]
        for folder in paths.ancestors(note.path):
            here = [
                hub for hub in hubs if hub.folder == folder != self._tree.root and "archive" not in hub.stem.lower()
            ]
            if here:
                hub = max(here, key=self._index.is_closet)
                return Home(hub, "that is the hub of its folder", True)
        return None

    def line_for(self, note: Note, host: Note) -> Edit:
        return self._tree.derived(NewLines).add(note, host)


def new_index(tree: Tree) -> Fix | Withheld:
    """An index of every note that needs one and is not private."""
    private = tree.derived(Privacy).private_notes
    name = "memory-index.md" if tree.profile.entries_stay_in_tree else "MEMORY.md"
    notes = [note for note in tree.index.required if note.path not in private and note.role is Role.LIVE]
    text = "# Memory index\n\n" + "".join(f"{plain_line(note, tree.root)}\n" for note in notes)
    if IndexSize.of(text, name, tree.limits).over:
        return Withheld("one index of all these notes would be too large; group them under sub-indexes")
    return Fix(
        f"Create {name}",
        "one line for each note, from its own description",
        True,
        new_files=(NewFile(paths.join(tree.root, name), text),),
    )
