"""A Snapshot is a file listing plus bytes. The disk, the index, a commit and a draft patch are all snapshots."""

from abc import ABC, abstractmethod
from bisect import bisect_left
from collections.abc import Collection, Mapping
from functools import cached_property
from typing import NamedTuple

from memlint import paths
from memlint.caching import Cached
from memlint.errors import MemlintError
from memlint.grouping import grouped
from memlint.parse.encoding import looks_binary
from memlint.settings.limits import Limits, exceeds

SYMLINK, SUBMODULE, REGULAR = "120000", "160000", "100644"
HEAD_BYTES = 8192
_MOST_LINK_HOPS = 40


class Unreadable(NamedTuple):
    # Completes "This file ...".
    reason: str
    advice: str
    is_binary: bool = False


Content = bytes | Unreadable


class Budget:
    """Keeps what is read within the stated limits."""

    def __init__(self, limits: Limits) -> None:
        self._limits = limits
        self._total = 0

    def admits(self, size: int) -> bool:
        if exceeds(size, self._limits.max_file_bytes):
            return False
        self._total += size
        if exceeds(self._total, self._limits.max_total_bytes):
            raise MemlintError(
                f"a memory tree holds more than {self._limits.max_total_bytes:,} bytes. "
                "Add its bulk to `exclude`, or raise `max-total-bytes` under [limits]."
            )
        return True

    def too_large(self, size: int, head: bytes) -> Unreadable:
        reason = f"is {size:,} bytes, over the limit of {self._limits.max_file_bytes:,}"
        return Unreadable(reason, "Split it, or raise `max-file-bytes` under [limits].", looks_binary(head))


class Snapshot(Cached, ABC):
    def __init__(self, modes: Mapping[str, str], untracked: Collection[str] = ()) -> None:
        super().__init__()
        # Each file's git mode.
        self.modes = modes
        self.untracked = untracked
        # Untracked files that git ignores; they are listed only because a PATH named them.
        self.ignored: Collection[str] = ()
        # A fault in the settings of a base must not stop the change that mends it.
        self.is_base = False
        # What is worked out once for all of its trees.
        self.shared: dict[object, object] = {}

    @abstractmethod
    def load(self, files: Collection[str], budget: Budget) -> dict[str, Content]: ...

    @abstractmethod
    def link_target(self, path: str) -> str | None:
        """Where a listed file points, if it is a symlink."""

    def shared_files(self, link: str) -> dict[str, str] | None:
        """The files behind a symlink that leaves the root, each with its real path; None if it may not be followed."""
        return None

    def modified_at(self, path: str) -> float | None:
        return None

    def is_on_disk(self, path: str) -> bool:
        """Whether something is there, listed or not. Only a snapshot of the disk can tell."""
        return self.modified_at(path) is not None

    def blob_id(self, path: str) -> str | None:
        """Git's id for a file's content, if the file is read from git."""
        return None

    def read(self, path: str) -> bytes | None:
        """A settings file, through any symlink."""
        real = self.real_path(path)
        if real is None or real not in self.modes:
            return None
        content = self.load([real], Budget(Limits()))[real]
        if isinstance(content, Unreadable):
            raise MemlintError(f"{path} {content.reason}.")
        return content

    @cached_property
    def folders(self) -> set[str]:
        found = {""}
        for folder in {path.rpartition("/")[0] for path in self.modes}:
            while folder not in found:
                found.add(folder)
                folder = folder.rpartition("/")[0]
        return found

    @cached_property
    def _sorted(self) -> list[str]:
        return sorted(self.modes)

    def under(self, folder: str) -> list[str]:
        if not folder:
            return self._sorted
        # "0" is the character after "/".
        return self._sorted[bisect_left(self._sorted, folder + "/") : bisect_left(self._sorted, folder + "0")]

    @cached_property
    def by_name(self) -> dict[str, list[str]]:
        return grouped(self._sorted, lambda path: paths.nfc(path.rpartition("/")[2]))

    @cached_property
    def _by_normal_form(self) -> dict[str, str]:
        return {paths.nfc(path): path for path in (*self.modes, *self.folders) if not path.isascii()}

    def find(self, path: str) -> str | None:
        """The listed spelling of a file or folder, which may be in another Unicode form."""
        if path in self.modes or path in self.folders:
            return path
        return None if path.isascii() else self._by_normal_form.get(paths.nfc(path))

    def passes_through_file(self, path: str) -> bool:
        """Whether a folder of `path` is a symlink or a submodule."""
        return any(folder in self.modes for folder in paths.ancestors(path))

    def real_path(self, path: str) -> str | None:
        """`path` with symlinks resolved through the listing. It may leave the root; None is a loop."""
        done, pending, hops = "", path.split("/"), 0
        while pending:
            step = paths.join(done, pending.pop(0))
            if paths.leaves_root(step):
                return step
            step = self.find(step) or step
            target = self.link_target(step) if step in self.modes else None
            if target is None:
                done = step
            elif (hops := hops + 1) > _MOST_LINK_HOPS:
                return None
            elif target.startswith("/") or target[1:2] == ":":
                return "/"
            else:
                pending[:0] = target.split("/")
        return done

    def has_same_layout(self, other: "Snapshot", differing: list[str]) -> bool:
        """Whether any path leads to the same place in both, and is ignored in both or neither."""
        return (
            self.modes == other.modes
            and all(self.link_target(at) == other.link_target(at) for at in differing if self.modes[at] == SYMLINK)
            and all(self.read(at) == other.read(at) for at in differing if at.endswith(".gitignore"))
        )

    def has_same_blob(self, other: "Snapshot", path: str) -> bool:
        return self.blob_id(path) is not None and self.blob_id(path) == other.blob_id(path)

    def differing_from(self, other: "Snapshot") -> list[str]:
        """The files that are not known to be the same in `other`."""
        return [path for path in self.modes if not self.has_same_blob(other, path)]

    def in_submodule(self, path: str) -> bool:
        return any(self.modes.get(folder) == SUBMODULE for folder in paths.ancestors(path))


class Overlay(Snapshot):
    """A snapshot with some files replaced, added or (None) removed."""

    def __init__(
        self, under: Snapshot, changes: Mapping[str, bytes | None], moved: Mapping[str, str] | None = None
    ) -> None:
        """`moved` maps a new path to the old one, whose content it has unless `changes` says otherwise."""
        self._under, self._changes, self._moved = under, dict(changes), dict(moved or {})
        modes = dict(under.modes)
        for source in self._moved.values():
            del modes[source]
        modes.update({target: under.modes[source] for target, source in self._moved.items()})
        for path, data in changes.items():
            if data is None:
                modes.pop(path, None)
            else:
                modes.setdefault(path, REGULAR)
        super().__init__(modes, under.untracked)
        if under.ignored:
            self.ignored = {*under.ignored, *(modes.keys() - under.modes.keys())}

    def load(self, files: Collection[str], budget: Budget) -> dict[str, Content]:
        sources = {path: self._moved.get(path, path) for path in files if self._changes.get(path) is None}
        loaded = self._under.load(sources.values(), budget)
        return {path: loaded[sources[path]] if path in sources else self._changes[path] or b"" for path in files}

    def link_target(self, path: str) -> str | None:
        return None if path in self._changes else self._under.link_target(self._moved.get(path, path))

    def shared_files(self, link: str) -> dict[str, str] | None:
        return self._under.shared_files(self._moved.get(link, link))

    def modified_at(self, path: str) -> float | None:
        return self._under.modified_at(self._moved.get(path, path))
