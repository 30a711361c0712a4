"""Snapshots of what git stores: the index, and a commit."""

import os
from collections.abc import Callable, Collection

from memlint.caching import cached_method
from memlint.settings.limits import Limits
from memlint.source.blobs import MEDIA, NOT_FETCHED, Blobs
from memlint.source.git import Git, GitFailure, decode_paths, marked_root, modes_and_ids
from memlint.source.snapshot import SYMLINK, Budget, Content, Snapshot
from memlint.wording import shell_word

# The empty blob and the empty tree, in SHA-1 and in SHA-256.
_EMPTY_TREE_BY_EMPTY_BLOB = {
    "e69de29bb2d1d6434b8b29ae775ad8c2e48c5391": "4b825dc642cb6eb9a060e54bf8d69288fbee4904",
    "473a0f4c3be8a93681a267e3b1e9a7dcda1185436fe141f7749120a303721813": (
        "6ef19b41225c5369f1c104d45d8d85efa9b057b53b14b4b9b939dd74decc5321"
    ),
}


class StoredSnapshot(Snapshot):
    def __init__(self, modes: dict[str, str], ids: dict[str, str], blobs: Blobs) -> None:
        super().__init__(modes)
        self._ids, self._blobs = ids, blobs
        self._compared: tuple[Snapshot, Callable[[], GitFailure]] | None = None
        self._has_read_links = False

    def as_base_of(self, current: Snapshot, refusal: Callable[[], GitFailure]) -> "StoredSnapshot":
        """`refusal` is raised for a changed file that a partial clone lacks: taken for empty, it would mislead."""
        self.is_base, self._compared = True, (current, refusal)
        if self.modes == current.modes:
            self.folders = current.folders
            return self
        # A link such as `/docs/a.md` is judged only once `docs` exists, but adding that folder does not break it.
        self.folders.update(folder for folder in current.folders if "/" not in folder and folder not in self.modes)
        return self

    def blob_id(self, path: str) -> str | None:
        return self._ids.get(path)

    def differing_from(self, other: Snapshot) -> list[str]:
        return self._with_other_ids(other) if isinstance(other, StoredSnapshot) else super().differing_from(other)

    @cached_method
    def _with_other_ids(self, other: "StoredSnapshot") -> list[str]:
        return [path for path, blob in self._ids.items() if other._ids.get(path) != blob]

    def load(self, files: Collection[str], budget: Budget) -> dict[str, Content]:
        loaded = self._blobs.load((self._ids[path] for path in files), budget)
        if self._compared:
            current, refusal = self._compared
            absent = (path for path in files if loaded[self._ids[path]] is NOT_FETCHED)
            if any(not self.has_same_blob(current, path) and not path.lower().endswith(MEDIA) for path in absent):
                raise refusal()
        return {path: loaded[self._ids[path]] for path in files}

    def link_target(self, path: str) -> str | None:
        if self.modes.get(path) != SYMLINK:
            return None
        if not self._has_read_links:  # in one git call, however many there are
            self._has_read_links = True
            self._blobs.load(
                (self._ids[each] for each, mode in self.modes.items() if mode == SYMLINK), Budget(Limits())
            )
        content = self.load([path], Budget(Limits()))[path]
        return decode_paths(content) if isinstance(content, bytes) else "/"


def index_snapshot(git: Git, blobs: Blobs, base: str | None) -> tuple[StoredSnapshot, StoredSnapshot | None]:
    """What a commit would hold, and what `base` held. Of a file in conflict, the first is taken to be our side."""
    modes, ids = {}, {}
    for entry in git.text("ls-files", "--stage", "-z").split("\0")[:-1]:
        header, _, path = entry.partition("\t")
        if header[-1] != "3" or path not in ids:
            modes[path], ids[path] = header[:6], header[7:-2]
    earlier = _undone(git, blobs, modes, ids, base) if base else None
    staged = StoredSnapshot(modes, ids, blobs)
    changed = {path: ids[path] for path in staged.differing_from(earlier)} if earlier else ids
    if intended := _only_intended(git, changed):
        for path in intended:
            del modes[path], ids[path]
        staged = StoredSnapshot(modes, ids, blobs)
    return staged, earlier


def _undone(git: Git, blobs: Blobs, modes: dict[str, str], ids: dict[str, str], commit: str) -> StoredSnapshot:
    """A commit as the index with their few differences undone, which spares listing every file again."""
    modes, ids = dict(modes), dict(ids)
    options = ("--cached", "--raw", "-z", "--no-renames", "--no-abbrev", "--ignore-submodules=none")
    fields = _listed(git, commit, "diff-index", *options).split("\0")
    for header, path in zip(fields[::2], fields[1::2], strict=False):
        old_mode, _, old_id, _, status = header[1:].split()
        if status == "U":
            return commit_snapshot(git, blobs, commit)
        modes[path], ids[path] = old_mode, old_id
        if status == "A":
            del modes[path], ids[path]
    return StoredSnapshot(modes, ids, blobs)


def _only_intended(git: Git, ids: dict[str, str]) -> set[str]:
    """The files of `git add -N`, which are listed as empty but are not committed."""
    empty = [path for path, blob in ids.items() if blob in _EMPTY_TREE_BY_EMPTY_BLOB]
    if not empty:
        return set()
    nothing = _EMPTY_TREE_BY_EMPTY_BLOB[ids[empty[0]]]
    committed = git.text("diff-index", "--cached", "--name-only", "-z", "--ita-invisible-in-index", nothing, "--")
    return set(empty).difference(committed.split("\0"))


def commit_snapshot(git: Git, blobs: Blobs, commit: str) -> StoredSnapshot:
    modes, ids = modes_and_ids(_listed(git, commit, "ls-tree", "-r", "-z", "--full-tree"))
    return StoredSnapshot(modes, ids, blobs)


def _listed(git: Git, commit: str, *command: str) -> str:
    try:
        return git.text(*command, commit)
    except GitFailure:
        if git.is_partial_clone():
            raise not_fetched(git, commit) from None
        raise


def not_fetched(git: Git, commit: str) -> GitFailure:
    """To count the changed lines, git fetches every folder and file that differs, and it prints none of them."""
    place = "" if marked_root(os.getcwd()) == git.root else f" -C {shell_word(git.root)}"
    return GitFailure(
        f"this partial clone lacks files of the base, {commit[:12]}, and memlint does not fetch. "
        f"Fetch it with `git{place} diff --shortstat {commit}`."
    )
