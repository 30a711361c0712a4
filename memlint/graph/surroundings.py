"""What lies around a tree and takes part in its references: outer trees, and instruction files."""

from collections.abc import Collection
from functools import cached_property

from memlint import paths
from memlint.graph.note import Note, Role
from memlint.graph.resolve import Reference, Resolver, Status
from memlint.parse.document import Document, Documents
from memlint.parse.imports import find_cited_paths, find_imports, find_memory_reads, is_path_alone
from memlint.parse.spans import SpanSet
from memlint.settings.effective import Settings
from memlint.settings.limits import Limits
from memlint.settings.profiles import PROFILES
from memlint.source.snapshot import SYMLINK, Budget, Content, Snapshot, Unreadable
from memlint.systems.discovery import Roots, files_of, owner_of
from memlint.systems.instruction_files import instruction_files
from memlint.systems.locations import Location, project_of

_UNFOLLOWED = Unreadable("is a symlink to nothing that git lists", "Point it at a file of the repository.")
_BINARY = Unreadable("is binary, not text", "Save it as UTF-8 text.")


class Surroundings:
    def __init__(self, root: str, roots: Roots, snapshot: Snapshot, settings: Settings, documents: Documents) -> None:
        self._root, self._roots, self._snapshot = root, roots, snapshot
        self._settings, self._documents = settings, documents
        self.location, self._project = roots[root], project_of(root)
        self._which = settings.instruction_files, tuple(roots.items())

    @property
    def instruction_files(self) -> dict[str, list[str]]:
        """The instruction files outside every tree, each with the paths by which an agent opens it."""
        return self._snapshot.derived(_outside_trees, *self._which)

    @property
    def _contents(self) -> dict[str, Content]:
        return self._snapshot.derived(_instruction_contents, *self._which, self._settings.limits.max_file_bytes)

    def has_same_instructions(self, other: "Surroundings", differing: list[str]) -> bool:
        """Whether no instruction file that may point into the tree differs. Git's ids spare reading them."""
        if all(owner_of(self._roots, path) == self._root for path in differing):
            return True
        if self.instruction_files.keys().isdisjoint(differing):
            return True
        own, others = ({path: note.document for path, note in each.instructions.items()} for each in (self, other))
        return own == others

    @cached_property
    def outer_notes(self) -> dict[str, str]:
        """The notes of the trees whose projects hold this one, by stem and by `name:`. The nearest tree wins."""
        outer = [each for each in self._roots if each != self._root and paths.is_within(self._root, project_of(each))]
        outer.sort(key=lambda each: len(project_of(each)))
        files = [
            path
            for each in outer
            for path in files_of(self._snapshot, each, self._roots[each])
            if paths.is_markdown(path) and not paths.is_within(path, self._root)
        ]
        return {
            name: path
            for path, data in _read(self._snapshot, files).items()
            for name in (paths.nfc(paths.stem_of(path)), self._documents[data].name)
        }

    def outer_indexes(self) -> list[Note]:
        """The `MEMORY.md` of each tree whose folder holds this one."""
        above = (folder for folder in paths.ancestors(self._root) if folder in self._roots)
        files = [path for folder in above if (path := paths.join(folder, "MEMORY.md")) in self._snapshot.modes]
        contents = _read(self._snapshot, files) if files else {}
        return [Note(path, self._root, Role.INSTRUCTION, self._documents[data]) for path, data in contents.items()]

    @cached_property
    def instructions(self) -> dict[str, Note]:
        """The instruction files that may point into the tree."""
        inner_root = paths.below(self._root, self._project)
        cues = [
            ".md" if self.location.owns or not self._root else f"{paths.name_of(self._root)}/",
            *([f"{paths.name_of(self._root)}\\"] if self._root else ()),
            *([inner_root] if is_path_alone(inner_root) else ()),
            *(("mem:", "read_memory") if self._settings.profile.judges_mem_references else ()),
            # UTF-16 has no other cue as these bytes.
            "\0",
        ]
        encoded = [cue.encode(errors="surrogateescape") for cue in cues]
        return {
            path: self._instruction(path, self._documents[data])
            for path, data in self._contents.items()
            if isinstance(data, bytes) and any(map(data.__contains__, encoded))
        }

    def _instruction(self, path: str, document: Document) -> Note:
        """Behind a symlink, its paths may be written from either folder: the one that leads into the tree counts."""
        note = Note(path, self._root, Role.INSTRUCTION, document)
        folders = dict.fromkeys(map(paths.folder_of, (path, *self.instruction_files[path])))
        if len(folders) > 1:
            targets = [link.target for link in (*document.links, *find_imports(document))]
            note.folder = max(folders, key=lambda at: sum(self._is_own(paths.join(at, each)) for each in targets))
        return note

    def unread_instructions(self) -> dict[str, Unreadable]:
        """The instruction files that could not be read, so may or may not point into the tree."""
        found = {}
        for path, content in self._contents.items():
            if isinstance(content, Unreadable):
                found[path] = content
            elif b"\0" in content and self._documents[content].is_binary:
                found[path] = _BINARY
        return {path: why for path, why in found.items() if not self._settings.excludes(path)}

    def references_into(self, note: Note, resolver: Resolver) -> list[Reference]:
        """The references of an instruction file that lead into the tree, or would if their target were there."""
        document, root = note.document, self._root
        links = [link for link in document.links if link.is_path] + list(find_imports(document))
        found = [
            each for link in links if link.target and (each := self._into_tree(note, resolver.resolve(note, link)))
        ]
        if self._answers_for_names(note.path):
            names = (*(link for link in document.links if link.kind == "mem"), *find_memory_reads(document))
            found += [resolver.resolve(note, link) for link in {link.target_span: link for link in names}.values()]
        taken = SpanSet(link.span for link in links)
        homes = dict.fromkeys(("", self._project) if paths.is_within(note.path, self._project) else ("",))
        if root:
            for home in homes:
                for link in find_cited_paths(document, paths.below(root, home)):
                    if link.span.start not in taken:
                        found.append(resolver.resolve(note, link._replace(key=home)))
        return sorted(found, key=lambda each: each.link.span)

    def _into_tree(self, note: Note, reference: Reference) -> Reference | None:
        """A path that is not from the file's own folder counts only if it spells the tree's folder out."""
        link = reference.link
        from_top = paths.join("", link.target)
        if link.kind == "import" and reference.status is Status.INEXACT and self._is_own(reference.path):
            meant = paths.without_md(reference.path)
            # `@name` alone is more likely a person.
            is_path = "/" in link.target or paths.is_markdown(link.target)
            spellings = (paths.join(folder, link.target.lstrip("/")) for folder in ("", note.folder))
            if is_path and meant in map(paths.without_md, spellings):
                return reference
        if reference.status is not Status.FOUND and self._root and self._is_own(from_top):
            return reference if reference.resolves else reference._replace(path=from_top)
        return reference if reference.status in (Status.FOUND, Status.DEAD) and self._is_own(reference.path) else None

    def _is_own(self, path: str) -> bool:
        """Whether a file at this path would be the tree's."""
        is_code = self._settings.profile.is_whole_project and not paths.is_markdown(path)
        return owner_of(self._roots, path) == self._root and not is_code

    def _answers_for_names(self, path: str) -> bool:
        """Whether this is the nearest tree above a file in which a `mem:` name could be."""
        same_kind = (each for each, place in self._roots.items() if PROFILES[place.profile].judges_mem_references)
        above = [each for each in (self._root, *same_kind) if paths.is_within(path, project_of(each))]
        return (
            self._settings.profile.judges_mem_references
            and max(above, key=lambda each: len(project_of(each)), default=None) == self._root
        )


def _outside_trees(
    snapshot: Snapshot, patterns: tuple[str, ...], trees: tuple[tuple[str, Location], ...]
) -> dict[str, list[str]]:
    inside = {path for root, location in trees for path in files_of(snapshot, root, location)}
    found = snapshot.derived(instruction_files, patterns)
    return {
        path: outside
        for path, names in found.items()
        if path not in inside and (outside := [name for name in names if name not in inside])
    }


def _instruction_contents(
    snapshot: Snapshot, patterns: tuple[str, ...], trees: tuple[tuple[str, Location], ...], most_bytes: int
) -> dict[str, Content]:
    files = snapshot.derived(_outside_trees, patterns, trees)
    may_be_links = (path for path in files if snapshot.modes[path] == SYMLINK or path in snapshot.untracked)
    links = {path: _UNFOLLOWED for path in may_be_links if snapshot.link_target(path) is not None}
    budget = Budget(Limits(max_file_bytes=most_bytes, max_total_bytes=0))
    return {**snapshot.load([path for path in files if path not in links], budget), **links}


def _read(snapshot: Snapshot, files: Collection[str]) -> dict[str, bytes]:
    contents = snapshot.load(files, Budget(Limits(max_total_bytes=0)))
    return {path: data for path, data in contents.items() if isinstance(data, bytes)}
