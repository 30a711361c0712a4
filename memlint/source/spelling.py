"""Windows and macOS open a file by its name in any letter case, and macOS in any Unicode form too.

Paths are compared as text everywhere else, so each is first given one spelling: the disk's, and then git's.
"""

import os
from collections.abc import Collection
from contextlib import suppress
from functools import cached_property
from unicodedata import normalize

from memlint.caching import cached_method
from memlint.source.native import on_disk


def true_path(path: str) -> str:
    """With symlinks resolved, in the disk's spelling."""
    return disk_spelling(os.path.realpath(path))


def disk_spelling(path: str) -> str:
    """An absolute path with each name as its folder lists it. Symlinks stay, and so does a name that opens nothing."""
    names = []
    while (parts := os.path.split(path))[1]:
        path = parts[0]
        names.append(parts[1])
    if os.name == "nt" and path[1:2] == ":":
        path = path.upper()
    for name in reversed(names):
        path = os.path.join(path, _listed_name(path, name))
    return path


def _listed_name(folder: str, name: str) -> str:
    if _has_other_spellings(folder, name):
        with suppress(OSError):
            if name not in (listed := os.listdir(folder)):
                return next((each for each in listed if _folded(each) == _folded(name)), name)
    return name


def _has_other_spellings(folder: str, name: str) -> bool:
    """A quick look that spares other systems the listing of a folder."""
    swapped = "".join(other if len(other := letter.swapcase()) == 1 else letter for letter in name)
    others = {swapped, normalize("NFC", name), normalize("NFD", name)} - {name}
    opens = (os.path.lexists(os.path.join(folder, each)) for each in others)
    return any(opens) and os.path.lexists(os.path.join(folder, name))


def _folded(text: str) -> str:
    return normalize("NFD", normalize("NFD", text).casefold())


class GitSpelling:
    """Git keeps the name that a file or folder was added under, whatever the disk has come to call it."""

    def __init__(self, root: str, *listings: Collection[str]) -> None:
        self._root, self._listings = root, listings

    @cached_method
    def of(self, path: str) -> str:
        """A path below the root, with each name as git lists it, if it does."""
        folder, slash, name = path.rpartition("/")
        return path and self._listed(self.of(folder) + slash + name)

    def _listed(self, path: str) -> str:
        native = on_disk(self._root, path)
        if any(path in each for each in self._listings) or not _has_other_spellings(*os.path.split(native)):
            return path
        other = self._by_folded.get(_folded(path), path)
        return other if other == path or disk_spelling(on_disk(self._root, other)) == disk_spelling(native) else path

    @cached_property
    def _by_folded(self) -> dict[str, str]:
        return {_folded(path): path for listing in self._listings for path in listing}
