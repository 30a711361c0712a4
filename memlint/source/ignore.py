"""What a snapshot's own `.gitignore` files cover. A user's global ones would make results differ by machine."""

from contextlib import suppress
from typing import Any

from memlint import paths
from memlint.caching import cached_method
from memlint.parse.encoding import decode
from memlint.source.snapshot import Snapshot


class Ignores:
    def __init__(self, snapshot: Snapshot) -> None:
        self._snapshot = snapshot
        self._folders: dict[str, bool] = {"": False}

    @cached_method
    def covers(self, path: str) -> bool:
        """A target that does not exist might be a file or a folder."""
        folder = paths.folder_of(path)
        return self._covers_folder(folder) or self._matches(path, "") or self._matches(path, "/")

    def _covers_folder(self, folder: str) -> bool:
        if folder in self._folders:
            return self._folders[folder]
        for each in reversed([folder, *paths.ancestors(folder)]):
            if each not in self._folders:
                self._folders[each] = self._folders[paths.folder_of(each)] or self._matches(each, "/")
        return self._folders[folder]

    def _matches(self, path: str, suffix: str) -> bool:
        for folder in paths.ancestors(path):
            spec = self._spec(folder)
            verdict = spec.check_file(paths.below(path, folder) + suffix).include if spec else None
            if verdict is not None:
                return bool(verdict)
        return False

    @cached_method
    def _spec(self, folder: str) -> Any:
        file = paths.join(folder, ".gitignore")
        decoded = decode(self._snapshot.read(file) or b"") if file in self._snapshot.modes else None
        return _compile(decoded.text) if decoded and decoded.text.strip() else None


def _compile(text: str) -> Any:
    from pathspec import GitIgnoreSpec
    from pathspec.patterns.gitignore.spec import GitIgnoreSpecPattern

    patterns = []
    for line in text.split("\n"):
        with suppress(Exception):  # git passes over a malformed pattern too
            patterns.append(GitIgnoreSpecPattern(line))
    return GitIgnoreSpec(patterns)
