"""Snapshots of the disk: a git working tree, or a plain folder."""

import os
import stat
from collections.abc import Collection, Iterable, Iterator

from memlint import paths
from memlint.caching import cached_method
from memlint.errors import MemlintError
from memlint.patterns import regex
from memlint.source.blobs import Blobs
from memlint.source.git import Git, GitFailure, decode_paths
from memlint.source.native import from_native, is_inside, on_disk
from memlint.source.snapshot import (
    HEAD_BYTES,
    REGULAR,
    SUBMODULE,
    SYMLINK,
    Budget,
    Content,
    Snapshot,
    Unreadable,
)
from memlint.source.spelling import GitSpelling, disk_spelling
from memlint.source.stored import StoredSnapshot
from memlint.systems.locations import CUES, PARENTS_OF_TREES

MAX_LISTED_FILES = 500_000
MAX_FOLDER_DEPTH = 100
_NEVER_WALKED = frozenset((".git", "node_modules", "__pycache__", ".venv", "venv"))
_UNOPENED = regex(r"could not open directory '(.*)/'")
_ELSEWHERE = Unreadable("lies behind a symlinked folder", "Replace the symlink with the folder itself.")


class DiskSnapshot(Snapshot):
    def __init__(
        self, root: str, modes: dict[str, str], untracked: Collection[str], stored: StoredSnapshot | None = None
    ) -> None:
        """`stored` has the files to read from git instead: those that a sparse checkout leaves out, and symlinks."""
        super().__init__(modes, untracked)
        self._root, self._stored = root, stored
        # Folders whose symlinks may be followed out of the root.
        self.followed: list[str] = []
        self._shared: set[str] = set()
        self._contents: dict[str, Content] = {}

    def including(self, path: str) -> "DiskSnapshot":
        """This snapshot plus a file or folder that git ignores."""
        wider = self.with_untracked(walk(self._root, path))
        wider.ignored = {*self.ignored, *(wider.modes.keys() - self.modes.keys())}
        return wider

    def with_untracked(self, files: Iterable[str]) -> "DiskSnapshot":
        added = {file: REGULAR for file in files if file not in self.modes}
        wider = DiskSnapshot(self._root, {**self.modes, **added}, {*self.untracked, *added}, self._stored)
        wider.ignored = self.ignored
        return wider

    def load(self, files: Collection[str], budget: Budget) -> dict[str, Content]:
        absent = []
        for path in files:
            if path not in self._contents:
                try:
                    self._contents[path] = self._read(path, budget)
                except OSError as error:
                    if isinstance(error, FileNotFoundError) and self._stored and path in self._stored.modes:
                        absent.append(path)
                    self._contents[path] = Unreadable(f"cannot be read ({error.strerror})", "Make it readable.")
        if self._stored and absent:
            self._contents.update(self._stored.load(absent, budget))
        return {path: self._contents[path] for path in files}

    def _read(self, path: str, budget: Budget) -> Content:
        if path not in self._shared and not self._is_real_folder(paths.folder_of(path)):
            return _ELSEWHERE
        native = on_disk(self._root, path)
        status = os.stat(native)
        if not stat.S_ISREG(status.st_mode):
            return Unreadable("is not a regular file", "Remove it.")
        with open(native, "rb", buffering=0) as file:
            if budget.admits(status.st_size):
                # Asking for one more byte than there should be finds the end in one call.
                data = file.read(status.st_size + 1)
                return data if len(data) == status.st_size else data + file.readall()
            return budget.too_large(status.st_size, file.read(HEAD_BYTES))

    @cached_method
    def _is_real_folder(self, folder: str) -> bool:
        if not folder:
            return True
        native = on_disk(self._root, folder)
        # A junction of Windows is no symlink, but leads elsewhere too.
        if os.name != "nt":
            return self._is_real_folder(paths.folder_of(folder)) and not os.path.islink(native)
        return disk_spelling(os.path.realpath(native)) == disk_spelling(native)

    @cached_method
    def link_target(self, path: str) -> str | None:
        native = on_disk(self._root, path)
        try:
            target = os.readlink(native)
        except OSError:
            stored = self._stored.link_target(path) if self._stored else None
            return stored if stored and _stands_for_link(native, stored) else None
        if os.path.isabs(target) and is_inside(target, self._root):
            target = os.path.relpath(target, os.path.dirname(native))
        return from_native(target)

    def shared_files(self, link: str) -> dict[str, str] | None:
        if not any(paths.is_within(link, folder) for folder in self.followed):
            return None
        real = os.path.realpath(on_disk(self._root, link))
        if not os.path.isdir(real):
            found = {link: real} if os.path.exists(real) else {}
        elif is_inside(self._root, real):
            found = {}
        else:
            found = {f"{link}/{file}": on_disk(real, file) for file in walk(real, "")}
        self._shared.update(found)
        return found

    def modified_at(self, path: str) -> float | None:
        try:
            return os.stat(on_disk(self._root, path)).st_mtime
        except OSError:
            return None

    def blob_id(self, path: str) -> str | None:
        return self._stored.blob_id(path) if self._stored else None


def _stands_for_link(native: str, target: str) -> bool:
    """A sparse checkout may leave a symlink out, and where git cannot make one it writes the target in a file."""
    if not os.path.isfile(native):
        return not os.path.exists(native)
    written = target.encode(errors="surrogateescape")
    try:
        with open(native, "rb") as file:
            return file.read(len(written) + 1) == written
    except OSError:
        return False


def working_tree(git: Git, blobs: Blobs, with_untracked: bool) -> DiskSnapshot:
    modes: dict[str, str] = {}
    stored_ids, others, deleted = {}, [], []
    for entry in _listing(git, with_untracked):
        if entry[0] == "?":
            others.append(entry[2:])
            continue
        header, _, path = entry.partition("\t")
        modes[path] = mode = header[2:8]
        if entry[0] == "R" and _is_gone(on_disk(git.root, path)):
            deleted.append(path)
        elif entry[0] == "S" or mode == SYMLINK:
            stored_ids[path] = header[9:-2]
    untracked = _untracked(git.root, others, modes) if others else {}
    modes = untracked | modes if untracked else modes
    for path in deleted:
        modes.pop(path, None)
    stored = StoredSnapshot({path: modes[path] for path in stored_ids if path in modes}, stored_ids, blobs)
    return DiskSnapshot(git.root, modes, untracked, stored)


def _untracked(root: str, entries: list[str], tracked: dict[str, str]) -> dict[str, str]:
    """Each one's mode, under the name that `git add` would give it. A nested repository is listed as a folder."""
    spelling = GitSpelling(root, DiskSnapshot(root, tracked, ()).folders)
    found = {}
    for entry in entries:
        folder, slash, name = entry.removesuffix("/").rpartition("/")
        found[spelling.of(folder) + slash + name] = SUBMODULE if entry[-1] == "/" else REGULAR
    return found


def _listing(git: Git, with_untracked: bool) -> list[str]:
    others = ("--others", "--exclude-standard") if with_untracked else ()
    status, output, complaint = git.attempt("ls-files", "-z", "-t", "--stage", "--deleted", *others)
    # Git only warns of a folder that it cannot open.
    if status or any(map(_may_hold_memory, _UNOPENED.findall(complaint))):
        raise GitFailure(f"git ls-files failed in {git.root}: {complaint or f'exit status {status}'}")
    return decode_paths(output).split("\0")[:-1]


def _is_gone(native: str) -> bool:
    """Git also calls a file deleted when it may not look at it."""
    try:
        os.lstat(native)
    except OSError as error:
        return isinstance(error, FileNotFoundError | NotADirectoryError)
    return False


def plain_folder(root: str) -> DiskSnapshot:
    files = list(walk(root, ""))
    snapshot = DiskSnapshot(root, dict.fromkeys(files, REGULAR), set(files))
    snapshot.followed = [""]
    return snapshot


def walk(root: str, start: str) -> Iterator[str]:
    """Files and symlinks at or under `start`. No symlink is followed."""
    if start and (os.path.islink(on_disk(root, start)) or not os.path.isdir(on_disk(root, start))):
        yield start
        return
    pending, count = [start], 0
    while pending:
        folder = pending.pop()
        if folder.count("/") >= MAX_FOLDER_DEPTH:
            where = on_disk(root, folder[:80])
            raise MemlintError(f"folders nest more than {MAX_FOLDER_DEPTH} deep under {where}. Name a smaller PATH.")
        for entry in _entries(on_disk(root, folder), is_needed=folder == start):
            if (count := count + 1) > MAX_LISTED_FILES:
                raise MemlintError(f"{root} holds over {MAX_LISTED_FILES:,} files. Name the memory folder as a PATH.")
            if entry.name in _NEVER_WALKED:
                continue
            path = f"{folder}/{from_native(entry.name)}" if folder else from_native(entry.name)
            if entry.is_dir(follow_symlinks=False):
                pending.append(path)
            else:
                yield path


def _entries(folder: str, is_needed: bool) -> Iterator[os.DirEntry[str]]:
    """A folder that cannot be listed is passed over, unless it could be memory."""
    try:
        with os.scandir(folder) as entries:
            yield from entries
    except OSError as error:
        if is_needed or _may_hold_memory(folder):
            raise MemlintError(f"cannot list {folder}: {error.strerror}") from None


def _may_hold_memory(folder: str) -> bool:
    return any(cue in folder.lower() for cue in CUES) or os.path.basename(folder) in PARENTS_OF_TREES
