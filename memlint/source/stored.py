"""Snapshots of what git stores: the index, and a commit."""

from collections.abc import Collection

from memlint.settings.limits import Limits
from memlint.source.blobs import Blobs
from memlint.source.git import Git, decode_paths
from memlint.source.snapshot import SYMLINK, Budget, Content, Snapshot


class StoredSnapshot(Snapshot):
    def __init__(self, modes: dict[str, str], ids: dict[str, str], blobs: Blobs) -> None:
        super().__init__(modes)
        self.ids, self._blobs = ids, blobs

    def load(self, files: Collection[str], budget: Budget) -> dict[str, Content]:
        loaded = self._blobs.load((self.ids[path] for path in files), budget)
        return {path: loaded[self.ids[path]] for path in files}

    def link_target(self, path: str) -> str | None:
        if self.modes.get(path) != SYMLINK:
            return None
        content = self.load([path], Budget(Limits()))[path]
        return decode_paths(content) if isinstance(content, bytes) else "/"


def index_snapshot(git: Git, blobs: Blobs) -> StoredSnapshot:
    """What a commit would hold. Of a file in conflict, that is taken to be our side."""
    modes, ids = {}, {}
    listed = git.text("ls-files", "--stage", "-z")
    for entry in listed.split("\0")[:-1]:
        header, _, path = entry.partition("\t")
        if header[-1] != "3" or path not in ids:
            modes[path], ids[path] = header[:6], header[7:-2]
    # Both ids of the empty blob: only then can there be a file from `git add -N`, which is not committed.
    if " e69de29bb2d1d6434b8b" in listed or " 473a0f4c3be8a93681a2" in listed:
        against = git.commit("HEAD") or git.empty_tree()
        visible, committed = (
            git.text(
                "diff-index", "--cached", "--name-only", "-z", "--diff-filter=A", "--no-renames", flag, against, "--"
            )
            for flag in ("--ita-visible-in-index", "--ita-invisible-in-index")
        )
        for path in set(visible.split("\0")) - set(committed.split("\0")):
            del modes[path], ids[path]
    return StoredSnapshot(modes, ids, blobs)


def commit_snapshot(git: Git, blobs: Blobs, commit: str) -> StoredSnapshot:
    modes, ids = {}, {}
    for entry in git.text("ls-tree", "-r", "-z", "--full-tree", commit).split("\0")[:-1]:
        header, _, path = entry.partition("\t")
        modes[path], ids[path] = header[:6], header.rpartition(" ")[2]
    return StoredSnapshot(modes, ids, blobs)
