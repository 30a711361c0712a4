"""Decides where each unindexed note goes, and stops at the index's size limit."""

from collections import Counter
from typing import NamedTuple

from memlint import paths
from memlint.model import Edit, Fix, NewFile, Span, Withheld
from memlint.tree.entry_removal import fellows, heads_its_holder
from memlint.tree.entry_style import add_after, plain_line, summary_of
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
        self._fixes: dict[str, Fix | Withheld | None] = {}
        self._size = (
            measure(self._index.root, tree.limits) if self._index.root and tree.profile.layout == "index" else None
        )
        self._models: dict[tuple[str, ...], Entry] = {}
        self._hosts: dict[str, Counter[str]] = {}
        self._listed_in_folder: Counter[str] = Counter()
        self._learn_style()
        self._awaited = self._awaited_notes()
        names = {folded(paths.stem_of(path)): path for path in self._index.listed}
        self._listed_by_name, self._neighbours = names, Neighbours(names)

    def _learn_style(self) -> None:
        for entry in self._index.all_entries():
            if (
                heads_its_holder(entry)
                and entry.reference.link.kind != "definition"
                and fellows(self._tree, entry)[0] == entry
            ):
                listed = self._tree.files.get(entry.reference.path)
                likenesses = _likenesses(listed) if listed and not self._is_index(listed) else [("any",)]
                for likeness in likenesses:
                    self._models[(entry.index_note.path, *likeness)] = entry
        for path, entries in self._index.listed.items():
            if path not in self._index.entries:
                self._listed_in_folder[paths.folder_of(path)] += 1
                self._hosts.setdefault(paths.folder_of(path), Counter()).update(
                    {entry.index_note.path: 1 for entry in entries}
                )

    def _is_index(self, note: Note) -> bool:
        return note.path in self._index.entries

    def _awaited_notes(self) -> set[str]:
        """Notes that another fix will list: by repointing a dead entry, or by listing their sub-index."""
        leads = self._tree.derived(Leads)
        dead = [entry for entry in self._index.all_entries() if entry.reference.status is Status.DEAD]
        awaited = {
            lead.path
            for entry in dead
            if (lead := leads.strong(entry.index_note, entry.reference))
            and spelling(self._tree, entry.index_note, entry.reference.link, lead.path)
        }
        for note in self._index.required:
            if (
                note.path not in self._index.listed
                and self._index.is_named_like_index(note)
                and self._home(note, guess=False)
            ):
                listed = (entry.reference.path for entry in self._index.read(note) if entry.reference.resolves)
                awaited.update(path for path in listed if not self._index.is_named_like_index(self._tree.files[path]))
        return awaited

    def fix_for(self, note: Note) -> Fix | Withheld | None:
        if note.path not in self._fixes:
            self._fixes[note.path] = self._fix(note)
        return self._fixes[note.path]

    def _fix(self, note: Note) -> Fix | Withheld | None:
        if self._index.root is None:
            return self._tree.derived(new_index)
        home = None if note.path in self._awaited else self._home(note)
        if home is None:
            return None
        edit = self.line_for(note, home.index_note)
        if self._size and home.index_note is self._index.root:
            grown = self._size.plus(edit.text)
            if grown.over:
                return Withheld(_FULL)
            self._size = grown
        return Fix(f"List it in {home.index_note.inner_path}", home.evidence, home.safe, (edit,))

    def _home(self, note: Note, guess: bool = True) -> Home | None:
        files, root = self._tree.files, self._index.root
        if root is None:
            return None
        if self._tree.profile.layout == "manifest":
            return self._hub_of(note)
        hosts = [path for path, entries in self._index.entries.items() if entries or path == root.path]
        if len(hosts) == 1:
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
            host = files[path] if path in hosts else self._index.listed[path][-1].index_note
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
        document = host.document
        end = len(document.text.rstrip())
        if self._index.is_closet(host):
            return _closet_entry(self._tree, host, note)
        for likeness in _likenesses(note):
            if (model := self._models.get((host.path, *likeness))) and model.holder.kind != "heading":
                return add_after(self._tree, model, note)
        if self._tree.profile.layout == "manifest" and document.outline.header_rows:
            return _first_hub_row(self._tree, host, note)
        last = document.outline.blocks[-1].kind if document.outline.blocks else ""
        gap = "" if not end else "\n" if last == "List" else "\n\n"
        return Edit(host.path, Span(end, end), gap + plain_line(note, host.folder) + ("" if document.text else "\n"))


def _likenesses(note: Note) -> list[tuple[str, ...]]:
    """From the closest kind of neighbour to the loosest."""
    kind = note.document.frontmatter.value("type")
    prefix = note.stem.replace("_", "-").partition("-")[0].lower()
    return [
        ("both", note.folder, kind, prefix),
        ("type", note.folder, kind),
        ("folder", note.folder),
        ("note",),
        ("any",),
    ]


def _wikilink(tree: Tree, note: Note) -> str:
    is_unique = len(tree.resolver.by_stem.get(note.stem.casefold(), ())) <= 1
    return f"[[{note.stem if is_unique else paths.without_md(note.inner_path)}]]"


def _closet_entry(tree: Tree, closet: Note, note: Note) -> Edit:
    document, summary = closet.document, summary_of(note)
    closing = (
        each.span.start for each in document.outline.headings if each.text.lower().startswith("recently archived")
    )
    end = len(document.text[: next(closing, len(document.text))].rstrip())
    gap = "\n\n" if "\n\n## [[" in document.text or "## [[" not in document.text else "\n"
    return Edit(
        closet.path,
        Span(end, end),
        f"{gap}## {_wikilink(tree, note)}" + (f"\n- subjects: {summary}" if summary else ""),
    )


def _first_hub_row(tree: Tree, hub: Note, note: Note) -> Edit:
    document = hub.document
    table = next(
        block.span for block in document.outline.blocks if block.span.end >= document.outline.header_rows[0].end
    )
    columns = len(document.layout.cells(document.layout.holder(document.outline.header_rows[0].start)))
    cells = [_wikilink(tree, note), summary_of(note).replace("|", "\\|"), "Active", *[""] * columns][:columns]
    end = table.start + len(document[table].rstrip())
    return Edit(hub.path, Span(end, end), f"\n| {' | '.join(cells)} |")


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
