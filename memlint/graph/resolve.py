"""Where a link leads. A target is only ever compared with the file listing."""

from collections.abc import Callable, Mapping, Sequence
from enum import Enum, auto
from functools import cached_property
from typing import TYPE_CHECKING, Literal, NamedTuple

from memlint import paths
from memlint.graph.endings import Endings
from memlint.graph.note import Note, Role
from memlint.grouping import by_key
from memlint.model import Span
from memlint.parse import cjk
from memlint.parse.encoding import has_stray_bytes
from memlint.parse.links import Link
from memlint.patterns import compiled
from memlint.settings.profiles import Profile
from memlint.source.snapshot import Snapshot

if TYPE_CHECKING:
    from memlint.graph.change import Change

# No real path is deeper, and asking about each folder above one takes cubic time.
_MOST_FOLDERS = 64
_HUB_ENDINGS = ("-index", "_closets", "_closets-archive")

Via = Literal["name", "stem", "path"]


class Status(Enum):
    FOUND = auto()
    INEXACT = auto()
    AMBIGUOUS = auto()
    DEAD = auto()
    # It leaves the repository, or is another tool's to resolve.
    UNJUDGED = auto()


class Reference(NamedTuple):
    link: Link
    status: Status
    # What it leads to, or for a dead link, where that would be.
    path: str
    via: Via = "path"
    rivals: Sequence[str] = ()

    @property
    def resolves(self) -> bool:
        return self.status is not Status.DEAD and self.status is not Status.UNJUDGED

    @property
    def has_one_target(self) -> bool:
        return self.status is Status.FOUND or self.status is Status.INEXACT


class Resolver:
    def __init__(
        self,
        root: str,
        files: Mapping[str, Note],
        snapshot: Snapshot,
        profile: Profile,
        change: "Change",
        outer_notes: Callable[[], Mapping[str, str]],
    ) -> None:
        self._change, self._outer_notes = change, outer_notes
        self._root, self._files, self._snapshot, self._profile = root, files, snapshot, profile
        self.targets = [note for note in files.values() if note.role not in (Role.INVISIBLE, Role.ATTACHMENT)]

    @cached_property
    def by_name(self) -> dict[str, list[str]]:
        return self._grouped([(note.document.name, note) for note in self.targets if note.role is not Role.ALIAS])

    @cached_property
    def by_stem(self) -> dict[str, list[str]]:
        return self._grouped([(self._cased(note.stem), note) for note in self.targets])

    @cached_property
    def _by_inner_path(self) -> dict[str, str]:
        return {self._key(note.inner_path): note.path for note in self.targets}

    @staticmethod
    def _grouped(keyed: list[tuple[str, Note]]) -> dict[str, list[str]]:
        """The paths for each key. Archived notes count only where no live note has the key."""
        live = by_key(
            (key, note.path) for key, note in keyed if key and (note.role is Role.LIVE or not note.is_archived)
        )
        return by_key((key, note.path) for key, note in keyed if key and key not in live) | live

    def _cased(self, text: str) -> str:
        return text.casefold() if self._profile.wikilinks == "stem" else text

    def resolve(self, note: Note, link: Link) -> Reference:
        if link.target.count("/") > _MOST_FOLDERS:
            return Reference(link, Status.UNJUDGED, "")
        reference = self._by_syntax(note, link)
        # Nothing says which character a byte stands for that is not UTF-8.
        is_illegible = reference.status is Status.DEAD and has_stray_bytes(link.target)
        return reference._replace(status=Status.UNJUDGED) if is_illegible else reference

    def _by_syntax(self, note: Note, link: Link) -> Reference:
        if not link.target:
            return Reference(link, Status.FOUND, note.path)
        if link.kind == "wiki":
            return self._wikilink(note, link)
        if link.kind == "mem":
            return self._mem_reference(note, link)
        if link.kind == "citation":
            path = paths.join(link.key, link.target)
            return self._at(link, path) or Reference(link, Status.DEAD, path)
        if link.is_bare:
            return self._mention(note, link)
        return self._path_link(note, link)

    def _wikilink(self, note: Note, link: Link) -> Reference:
        target = paths.nfc(link.target)
        if self._profile.reply_tags and compiled(self._profile.reply_tags).fullmatch(target):
            return Reference(link, Status.UNJUDGED, "")
        if self._profile.wikilinks != "stem" and (named := self.by_name.get(target)):
            # A live file of that stem still wins over an archived note of that name.
            is_shadowed = self._files[named[0]].is_archived and self._profile.wikilinks != "name"
            if not is_shadowed or all(self._files[path].is_archived for path in self.by_stem.get(target, ())):
                return _one_of(link, named, "name")
        bare = self._cased(paths.without_md(target))
        dead = Reference(link, Status.DEAD, paths.join(self._root, f"{paths.without_md(target)}.md"))
        if self._profile.wikilinks == "name":
            return dead
        if "/" not in bare and (stems := self.by_stem.get(bare)):
            return _one_of(link, self._likeliest(note, bare, stems) if len(stems) > 1 else stems, "stem")
        if found := self._by_written_path(note, bare) or self._attachments(note, target):
            return _one_of(link, found, "path")
        return self._fallback(note, link, target) or dead

    def _fallback(self, note: Note, link: Link, target: str) -> Reference | None:
        """What else a wikilink may be: a title or alias, the end of a path, a folder, an outer note, a skill."""
        if titled := self._by_other_name.get(target.casefold()):
            return Reference(link, Status.FOUND, titled[0], "name")
        if "/" in target and (found := self.notes_ending_with(target)):
            return _one_of(link, found, "path")
        for folder in (paths.join(base, target) for base in (self._root, note.folder, "")):
            if folder in self._snapshot.folders and paths.is_within(folder, self._root):
                return Reference(link, Status.FOUND, folder)
        if outer := self._outer_notes().get(paths.without_md(target)):
            return Reference(link, Status.FOUND, outer, "stem")
        skill = self._skills.get(target.rpartition(":")[2].lstrip("/"))
        return Reference(link, Status.FOUND, skill, "stem") if skill else None

    @cached_property
    def _by_other_name(self) -> dict[str, list[str]]:
        return self._grouped([(name.casefold(), note) for note in self.targets for name in note.document.other_names])

    @cached_property
    def _skills(self) -> dict[str, str]:
        return {
            paths.name_of(paths.folder_of(path)): path for path in self._snapshot.modes if path.endswith("/SKILL.md")
        }

    def notes_ending_with(self, ending: str) -> list[str]:
        """The notes whose paths end so, with or without `.md`. A live note wins over an archived one."""
        found = [self._by_path[key] for key in self._endings.of(self._key(ending))]
        return [path for path in found if not self._files[path].is_archived] or found

    def _key(self, path: str) -> str:
        return self._cased(paths.nfc(paths.without_md(path)))

    @cached_property
    def _by_path(self) -> dict[str, str]:
        return {self._key(note.path): note.path for note in self.targets}

    @cached_property
    def _endings(self) -> Endings:
        return Endings(self._by_path)

    def _likeliest(self, note: Note, bare: str, namesakes: list[str]) -> list[str]:
        """Picks among notes of one stem: from a Memex hub, the one in its folder; elsewhere, the one at the root."""
        is_hub = self._profile.has_memex_manifest and note.stem.lower().endswith(_HUB_ENDINGS)
        if is_hub and (own := [path for path in namesakes if paths.is_within(path, note.folder)]):
            return own
        at_root = self._by_inner_path.get(bare)
        return [at_root] if at_root else namesakes

    def _by_written_path(self, note: Note, bare: str, nearest_first: bool = False) -> list[str]:
        here, root = self._cased(paths.nfc(paths.folder_of(note.inner_path))), self._cased(paths.nfc(self._root))
        spellings = [paths.join("", bare.lstrip("/")), paths.join(here, bare)]
        if nearest_first:
            spellings.reverse()
        if root and paths.is_within(bare, root):
            spellings.append(paths.below(bare, root))
        if found := next(filter(None, map(self._by_inner_path.get, spellings)), None):
            return [found]
        if self._profile.wikilinks != "stem":
            return []
        # Memex's pagination writes `[[hub-CLOSETS-archive]]` for `hub/_CLOSETS-archive.md`.
        if bare.endswith("-closets-archive"):
            bare = bare.removesuffix("-closets-archive") + "/_closets-archive"
        stems = self.by_stem.get(paths.name_of(bare), [])
        is_only_one = len(stems) == 1 and not paths.name_of(bare).startswith("_closets")
        return self.notes_ending_with(bare) or (stems if is_only_one else [])

    def _attachments(self, note: Note, target: str) -> list[str]:
        """`[[diagram.png]]`, or a file named by its whole path."""
        if "/" in target:
            folders, names = (self._root, note.folder, ""), (target, f"{target}.md")
            found = filter(
                None, (self._snapshot.find(paths.join(folder, name)) for folder in folders for name in names)
            )
            return [path for path in found if path in self._snapshot.modes and self._is_visible(path)][:1]
        return self._attachments_by_name.get(self._cased(target), [])[:1]

    @cached_property
    def _attachments_by_name(self) -> dict[str, list[str]]:
        found: dict[str, list[str]] = {}
        for path in self._snapshot.under(self._root):
            name = self._cased(paths.nfc(paths.name_of(path)))
            if not paths.is_markdown(name):
                found.setdefault(name, []).append(path)
                if self._profile.wikilinks == "stem" and "/." not in f"/{paths.below(path, self._root)}":
                    found.setdefault(name.rpartition(".")[0], []).append(path)
        return found

    def _is_visible(self, path: str) -> bool:
        return path not in self._files or self._files[path].role is not Role.INVISIBLE

    def _longest_known(self, note: Note, link: Link) -> Link:
        """A `mem:` name has no end mark. It is the longest reading that a note has, or had before the change."""
        word, start = link.longer_target or link.target, link.target_span.start
        end = start + len(word)
        is_closed = link.span.end > end or note.document.text.startswith(("`", ".md", "]"), end)
        names = [word] if is_closed else cjk.prefixes(word)
        if names == [link.target]:
            return link
        for name in names:
            is_note = self._cased(paths.nfc(name)) in self._by_inner_path
            if is_note or self._change.had(paths.join(self._root, f"{name}.md")):
                span = Span(start, start + len(name))
                whole = Span(link.span.start, span.end)
                return link._replace(span=whole, target=name, target_span=span, label_span=span)
        return link

    def _mem_reference(self, note: Note, link: Link) -> Reference:
        link = self._longest_known(note, link)
        if path := self._by_inner_path.get(self._cased(paths.nfc(link.target))):
            return Reference(link, Status.FOUND, path)
        is_topic = link.target.endswith("/") and paths.join(self._root, link.target) in self._snapshot.folders
        is_judged = self._profile.judges_mem_urls if link.is_url else self._profile.judges_mem_references
        unjudged = is_topic or link.target.startswith("global/") or not is_judged
        return Reference(
            link, Status.UNJUDGED if unjudged else Status.DEAD, paths.join(self._root, f"{link.target}.md")
        )

    def _mention(self, note: Note, link: Link) -> Reference:
        target = paths.nfc(link.target)
        bare = self._cased(paths.without_md(target))
        # `backend/` names a folder, not `backend.md`.
        is_possible = paths.name_of(bare) in self.by_stem
        found = self._by_written_path(note, bare, nearest_first=True) if is_possible else []
        if is_possible and not found and "/" not in bare:
            found = [path for path in self.by_stem.get(bare, []) if not self._files[path].is_archived]
        if found:
            return _one_of(link, found, "path" if "/" in bare else "stem")
        if link.kind == "stem" and (named := self.by_name.get(target)):
            return _one_of(link, named, "name")
        from_root = self._root and paths.is_within(target, self._root)
        return Reference(link, Status.DEAD, paths.join("" if from_root else note.folder, target))

    def _path_link(self, note: Note, link: Link) -> Reference:
        target = link.target
        if target[0] in "/~":
            # GitHub reads `/docs/a.md` from the repository root; any other such path is some machine's own.
            path = paths.join("", target.lstrip("/"))
            top = path.partition("/")[0]
            if target[0] == "/" and (self._snapshot.find(top) is not None or self._change.had(top)):
                there = self._at(link, path) or Reference(link, Status.DEAD, path)
                # An agent reads an import's `/` as the top of the disk.
                is_inexact = link.kind == "import" and there.status is Status.FOUND
                return there._replace(status=Status.INEXACT) if is_inexact else there
            if target[0] == "/" or target.startswith("~/"):
                return Reference(link, Status.UNJUDGED, target)
        path = paths.join(note.folder, target)
        if path in self._files:
            return Reference(link, Status.FOUND, path)
        if paths.leaves_root(path):
            return Reference(link, Status.UNJUDGED, path)
        # A file name may hold what looks like an escape, an anchor or a query.
        written = note.document[Span(link.target_span.start, max(link.target_span.end, link.anchor_span.end))]
        found = self._at(link, path) or (
            written != target and self._at(link._replace(anchor=""), paths.join(note.folder, written))
        )
        if found:
            return found
        names = (target,) if paths.is_markdown(target) else (target, f"{target}.md")
        for spelling in (paths.join(folder, name) for folder in (note.folder, self._root, "") for name in names):
            if spelling and (listed := self._snapshot.find(spelling)):
                return Reference(link, Status.INEXACT, listed)
        return Reference(link, Status.DEAD, path)

    def _at(self, link: Link, path: str) -> Reference | None:
        listed = path if path in self._files else self._snapshot.find(path)
        if listed is not None:
            return Reference(link, Status.FOUND, listed)
        if not self._snapshot.passes_through_file(path):
            return None
        real = self._snapshot.real_path(path)
        if real is not None and (paths.leaves_root(real) or self._snapshot.in_submodule(real)):
            return Reference(link, Status.UNJUDGED, path)
        listed = None if real is None else self._snapshot.find(real)
        return None if listed is None else Reference(link, Status.FOUND, listed)


def _one_of(link: Link, found: Sequence[str], via: Via) -> Reference:
    if len(found) == 1:
        return Reference(link, Status.FOUND, found[0], via)
    return Reference(link, Status.AMBIGUOUS, found[0], via, found)
