"""What a dead link probably meant. Strong evidence names one target; resemblance only gives hints."""

from functools import cached_property, lru_cache
from typing import TYPE_CHECKING, NamedTuple

from memlint import paths
from memlint.caching import cached_method
from memlint.graph.neighbours import Neighbours
from memlint.graph.note import Note, Role
from memlint.graph.resolve import Reference
from memlint.graph.tree import Tree
from memlint.grouping import by_key, grouped
from memlint.parse.links import Link
from memlint.patterns import regex
from memlint.source.renames import Renames
from memlint.systems.known_names import COMMON_STEMS, FOLDER_PAGES, TYPE_PREFIX

if TYPE_CHECKING:
    from memlint.source.log import PastRenames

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

    def strong(self, note: Note, reference: Reference) -> LikelyTarget | None:
        """The target, where nothing else is a reasonable reading."""
        change = self._tree.change
        was = change.led_to(note, reference.link)
        if was in self._tree.files and was:
            return LikelyTarget(was, "the link led to that note before this change")
        if meant := self._renamed(note, reference, self._pending_renames, only_certain=True):
            return meant
        namesakes, evidence = self.namesakes(note, reference)
        if len(namesakes) == 1 and _is_in_named_folders(namesakes[0], reference.link):
            stood_beside_it = change.had(was or reference.path) and change.had(namesakes[0])
            if not stood_beside_it:
                return LikelyTarget(namesakes[0], evidence)
        return self._renamed(note, reference, self._past_renames, only_certain=True)

    def close(self, note: Note, reference: Reference) -> LikelyTarget | None:
        """The one target that weaker signs point to."""
        for renames in (self._pending_renames, self._past_renames):
            if meant := self._renamed(note, reference, renames):
                return meant
        found = self.namesakes(note, reference)[0]
        name = folded(_last_segment(reference.link.target))
        if not found and not self._names_other_place(reference):
            # `step-2` is no misspelling of `step-3`.
            near = (key for key, percent in self._closest(name) if percent >= _CLOSE_PERCENT)
            keys = (key for key in near if _DIGITS.findall(key) == _DIGITS.findall(name))
            found = list({path for key in keys for path in self._by_folded[key]} - {note.path})
        return LikelyTarget(found[0], "it is the only note whose name is nearly the same") if len(found) == 1 else None

    def namesakes(self, note: Note, reference: Reference) -> tuple[list[str], str]:
        """The notes that have the link's file name, or else its folded name."""
        name = _last_segment(reference.link.target)
        if self._names_other_place(reference) or not name:
            return [], ""
        found = self._tree.resolver.by_stem.get(paths.without_md(name))
        if not found and not paths.is_markdown(name):
            found = [path for path in self._tree.snapshot.by_name.get(name, ()) if path in self._tree.files]
        evidence = "it is the only note with that file name"
        if not found:
            found = self._by_folded.get(folded(name), [])
            evidence = "it is the only note with that name, apart from case, `-`, `_` and a type prefix"
        live = [path for path in found if not self._tree.files[path].is_archived]
        if (live or found) == [note.path] and reference.link.is_path and not reference.link.anchor:
            return [], ""
        return live or found, evidence

    def hints(self, note: Note, reference: Reference) -> list[str]:
        """Likely targets, the best first."""
        meant = self.strong(note, reference) or self._renamed(note, reference, self._pending_renames)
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

    @cached_method
    def _closest(self, name: str) -> list[tuple[str, float]]:
        return self._neighbours.closest(name, _HINT_PERCENT, max(2, self._tree.limits.suggestions + 1))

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

    def _renamed(
        self, note: Note, reference: Reference, renames: "Renames | PastRenames", only_certain: bool = False
    ) -> LikelyTarget | None:
        """Where the link's target moved to, or what the link meant before its own note moved."""
        link, now, was = reference.link, self._tree.snapshot, self._tree.change.led_to(note, reference.link)
        sources = [path for path in (was, reference.path, f"{reference.path}.md") if path and renames.of(path, now)][:1]
        if not sources and not link.is_path:
            ending = f"/{paths.without_md(link.target)}"
            namesakes = self._tree.derived(_removed_by_stem, renames).get(paths.name_of(ending), ())
            sources = [
                path for path in namesakes if f"/{paths.without_md(path)}".endswith(ending) and renames.of(path, now)
            ]
        elif not sources and (old := renames.source_of(note.path)):
            from_old_place = paths.join(paths.folder_of(old), link.target)
            moved = renames.of(from_old_place, now)
            if (target := moved.target if moved else from_old_place) in now.modes:
                return LikelyTarget(target, f"the link was written before this note moved from `{old}`")
        rename = renames.of(sources[0], now) if len(sources) == 1 else None
        if rename and rename.target not in now.modes:
            rename = rename.then(self._pending_renames.of(rename.target, now))
        if rename and rename.target in now.modes and (rename.is_certain or not only_certain):
            return LikelyTarget(rename.target, f"`{sources[0]}` was renamed to that file")
        return None

    @cached_property
    def _pending_renames(self) -> Renames:
        """Those of the change; with no base, those not committed yet, even to a note that git does not track."""
        tree, history, now = self._tree, self._tree.facts.history, self._tree.snapshot
        if tree.change.has_base or not history:
            return tree.change.renames
        if not (untracked := [path for path in tree.files if path in now.untracked and path in now.modes]):
            return history.staged_renames
        removed, added = history.on_disk
        gone = {path: blob for path, blob in removed.items() if path not in now.modes}
        return history.renames_into(now, gone, [*untracked, *(added.keys() & now.modes.keys())])

    @cached_property
    def _past_renames(self) -> "Renames | PastRenames":
        history = self._tree.facts.history
        return history.past_renames_in_trees if history else Renames.known({})

    @cached_property
    def _folder_names(self) -> set[str]:
        return {name for folder in {note.folder for note in self._tree.files.values()} for name in folder.split("/")}

    @cached_property
    def _by_folded(self) -> dict[str, list[str]]:
        notes = (note for note in self._tree.resolver.targets if note.role is not Role.ALIAS)
        return by_key(
            (key, note.path) for note in notes for key in {folded(note.stem), folded(note.document.name)} - {""}
        )

    @cached_property
    def _neighbours(self) -> Neighbours:
        return Neighbours(self._by_folded)


def _removed_by_stem(tree: Tree, renames: "Renames | PastRenames") -> dict[str, list[str]]:
    return grouped((old for old in renames.removed if paths.is_within(old, tree.root)), paths.stem_of)


def _last_segment(target: str) -> str:
    return paths.nfc(target.replace("\\", "/").rpartition("/")[2])


def _is_in_named_folders(path: str, link: Link) -> bool:
    """`back/overview.md` does not mean `front/overview.md`."""
    named = {folded(name) for name in link.target.replace("\\", "/").split("/")[:-1] if name.strip(".")}
    return named <= {folded(name) for name in path.split("/")[:-1]}
