"""What a dead link probably meant. Strong evidence names one target; resemblance only gives hints."""

from collections.abc import Callable, Mapping
from functools import cached_property, lru_cache
from typing import NamedTuple

from memlint import paths
from memlint.graph.neighbours import Neighbours
from memlint.graph.note import Note, Role
from memlint.graph.resolve import Reference
from memlint.graph.tree import Tree
from memlint.parse.document import Document
from memlint.parse.links import Link
from memlint.patterns import regex
from memlint.source.history import History
from memlint.source.renames import Rename, likely_renames
from memlint.systems.known_names import COMMON_STEMS, FOLDER_PAGES, TYPE_PREFIX

_SEPARATORS = regex(r"[-_ ]+")
_DIGITS = regex(r"\d+")
_HINT_PERCENT = 65
_CLOSE_PERCENT = 88


class LikelyTarget(NamedTuple):
    path: str
    evidence: str


@lru_cache(maxsize=16_384)
def folded(name: str) -> str:
    """A name with case, `-`, `_`, `.md` and a type prefix set aside."""
    return TYPE_PREFIX.sub("", _SEPARATORS.sub("-", paths.without_md(paths.nfc(name)).casefold()))


class LikelyTargets:
    def __init__(self, tree: Tree) -> None:
        self._tree = tree
        self._hints: dict[str, list[tuple[str, float]]] = {}

    def strong(self, note: Note, reference: Reference) -> LikelyTarget | None:
        """The target, where nothing else is a reasonable reading."""
        change = self._tree.change
        was = change.led_to(note, reference.link)
        if was in self._tree.files and was:
            return LikelyTarget(was, "the link led to that note before this change")
        if meant := self._renamed(note, reference, self._pending_renames, was, only_certain=True):
            return meant
        namesakes, evidence = self.namesakes(note, reference)
        if len(namesakes) == 1 and _is_in_named_folders(namesakes[0], reference.link):
            stood_beside_it = change.had(was or reference.path) and change.had(namesakes[0])
            if not stood_beside_it:
                return LikelyTarget(namesakes[0], evidence)
        return self._renamed(note, reference, self._past_renames, was, only_certain=True)

    def close(self, note: Note, reference: Reference) -> LikelyTarget | None:
        """The one target that weaker signs point to."""
        was = self._tree.change.led_to(note, reference.link)
        for renames in (self._pending_renames, self._past_renames):
            if meant := self._renamed(note, reference, renames, was, only_certain=False):
                return meant._replace(evidence=f"{meant.evidence}, though the match is not certain")
        found = self.namesakes(note, reference)[0]
        name = folded(_last_segment(reference.link.target))
        if not found and not self._names_other_place(reference):
            # `step-2` is no misspelling of `step-3`.
            keys = (
                key
                for key, percent in self._closest(name)
                if percent >= _CLOSE_PERCENT and _DIGITS.findall(key) == _DIGITS.findall(name)
            )
            found = list({path for key in keys for path in self._by_folded[key]} - {note.path})
        return LikelyTarget(found[0], "it is the only note whose name is nearly the same") if len(found) == 1 else None

    def namesakes(self, note: Note, reference: Reference) -> tuple[list[str], str]:
        """The notes that have the link's file name, or else its folded name."""
        name = _last_segment(reference.link.target)
        if self._names_other_place(reference) or not name:
            return [], ""
        exact = self._tree.resolver.by_stem.get(paths.without_md(name)) or self._attachments(name)
        found, evidence = (
            (exact, "it is the only note with that file name")
            if exact
            else (
                self._by_folded.get(folded(name), []),
                "it is the only note with that name, apart from case, `-`, `_` and a type prefix",
            )
        )
        live = [path for path in found if not self._tree.files[path].is_archived]
        if (live or found) == [note.path] and reference.link.is_path and not reference.link.anchor:
            return [], ""
        return live or found, evidence

    def hints(self, note: Note, reference: Reference) -> list[str]:
        """Likely targets, the best first."""
        was = self._tree.change.led_to(note, reference.link)
        meant = self.strong(note, reference) or self._renamed(
            note, reference, self._pending_renames, was, only_certain=False
        )
        found = [meant.path] if meant else self.namesakes(note, reference)[0]
        name = _last_segment(reference.link.target)
        if not found and "." in name and name.lower() not in FOLDER_PAGES:
            found = self._tree.snapshot.by_name.get(name, [])
        if not found and reference.link.target.startswith("../"):
            # The commonest slip: one `../` too few.
            higher = paths.join(note.folder, f"../{reference.link.target}")
            found = [higher] if higher in self._tree.snapshot.modes else []
        is_other_file = reference.link.is_path and "." in name and not paths.is_markdown(name)
        if not found and not is_other_file and not self._names_other_place(reference):
            found = [path for path in self._resembling(folded(name)) if path != note.path]
        return found[: self._tree.limits.suggestions]

    def elsewhere(self, reference: Reference) -> list[str]:
        """Files outside the tree that the link would reach from another folder, unless they stood beside its target."""
        tree, name = self._tree, _last_segment(reference.link.target)
        if name.lower() in FOLDER_PAGES or tree.change.had(reference.path):
            return []
        return [
            path
            for path in tree.snapshot.by_name.get(name, ())
            if path not in tree.files and _is_in_named_folders(path, reference.link)
        ]

    def is_most_like(self, note: Note, reference: Reference) -> bool:
        """Whether the target resembles the link's own note, which is no hint, more than any other."""
        return self._resembling(folded(_last_segment(reference.link.target)))[:1] == [note.path]

    def _resembling(self, name: str) -> list[str]:
        """Names that hold every word of `name` come first."""
        keys = sorted(
            (key for key, _ in self._closest(name)), key=lambda key: not all(word in key for word in name.split("-"))
        )
        return list(dict.fromkeys(path for key in keys for path in self._by_folded[key][:4]))

    def _closest(self, name: str) -> list[tuple[str, float]]:
        if name not in self._hints:
            self._hints[name] = self._neighbours.closest(name, _HINT_PERCENT, max(2, self._tree.limits.suggestions + 1))
        return self._hints[name]

    def _names_other_place(self, reference: Reference) -> bool:
        """`../../docs/setup.md` does not mean the tree's own `setup.md`, nor `../README.md` its README."""
        link = reference.link
        if link.kind == "wiki" and self._tree.profile.wikilinks == "name":
            return "/" in link.target or "\\" in link.target
        if paths.is_within(reference.path, self._tree.root):
            return False
        named_folders = set(link.target.split("/")[:-1]) - {"..", ".", ""}
        is_common = paths.stem_of(link.target).lower() in COMMON_STEMS
        return is_common or not named_folders <= self._folder_names

    def _attachments(self, name: str) -> list[str]:
        return [
            path
            for path in self._tree.snapshot.by_name.get(name, ())
            if path in self._tree.files and not paths.is_markdown(path)
        ]

    def _renamed(
        self, note: Note, reference: Reference, renames: "_Renames", was: str | None, only_certain: bool
    ) -> LikelyTarget | None:
        if not renames.targets:
            return None
        link, files = reference.link, self._tree.snapshot.modes
        source = next((path for path in (was, reference.path, f"{reference.path}.md") if path in renames.targets), None)
        if source is None and not link.is_path:
            namesakes = renames.by_stem.get(paths.without_md(link.target), [])
            source = namesakes[0] if len(namesakes) == 1 else None
        elif source is None and (old := renames.sources.get(note.path)):
            from_old_place = paths.join(paths.folder_of(old), link.target)
            if (target := renames.targets.get(from_old_place, from_old_place)) in files:
                return LikelyTarget(target, f"the link was written before this note moved from `{old}`")
        if source is None or (only_certain and not renames.is_certain(source)):
            return None
        target = self._pending_renames.targets.get(renames.targets[source], renames.targets[source])
        return LikelyTarget(target, f"`{source}` was renamed to that file") if target in files else None

    @cached_property
    def _pending_renames(self) -> "_Renames":
        change, history = self._tree.change, self._tree.facts.history
        if history and not change.has_base:
            return self._from_git(self._unstaged_moves(history) | history.staged_renames)
        return _Renames(change.renames, change.is_certain, self._tree.root)

    def _unstaged_moves(self, history: History) -> dict[str, Rename]:
        """The notes that moved to a file which git does not track yet."""
        tree = self._tree
        added = {path: note.document for path, note in tree.files.items() if path in tree.snapshot.untracked}
        if not added:
            return {}
        gone = {
            path: Document(history.versions.text(blob).encode(errors="replace"))
            for path, blob in history.deleted_from_disk.items()
            if tree.holds(path) and paths.is_markdown(path) and path not in tree.snapshot.modes
        }
        return likely_renames(gone, added) if gone else {}

    def _from_git(self, renames: Mapping[str, Rename]) -> "_Renames":
        targets = {old: rename.target for old, rename in renames.items()}
        return _Renames(targets, lambda old: renames[old].is_certain(self._tree.snapshot), self._tree.root)

    @cached_property
    def _past_renames(self) -> "_Renames":
        history = self._tree.facts.history
        return self._from_git(history.past_renames if history else {})

    @cached_property
    def _folder_names(self) -> set[str]:
        return {name for folder in {note.folder for note in self._tree.files.values()} for name in folder.split("/")}

    @cached_property
    def _by_folded(self) -> dict[str, list[str]]:
        found: dict[str, list[str]] = {}
        for note in self._tree.resolver.targets:
            if note.role is not Role.ALIAS:
                for key in {folded(note.stem), folded(note.document.name)} - {""}:
                    found.setdefault(key, []).append(note.path)
        return found

    @cached_property
    def _neighbours(self) -> Neighbours:
        return Neighbours(self._by_folded)


class _Renames:
    def __init__(self, targets: Mapping[str, str], is_certain: Callable[[str], bool], root: str) -> None:
        self.targets, self.is_certain = targets, is_certain
        self.sources = {new: old for old, new in targets.items()}
        # The old paths inside the tree.
        self.by_stem: dict[str, list[str]] = {}
        for old in targets:
            if paths.is_within(old, root):
                self.by_stem.setdefault(paths.stem_of(old), []).append(old)


def _last_segment(target: str) -> str:
    return paths.nfc(target.replace("\\", "/").rpartition("/")[2])


def _is_in_named_folders(path: str, link: Link) -> bool:
    """`back/overview.md` does not mean `front/overview.md`."""
    named = {folded(name) for name in link.target.replace("\\", "/").split("/")[:-1] if name.strip(".")}
    return named <= {folded(name) for name in path.split("/")[:-1]}
