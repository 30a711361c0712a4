"""Where a removed file or folder went. Only those that are asked about are compared, unlike in `git log -M`."""

from collections import Counter
from collections.abc import Callable, Sequence
from functools import lru_cache
from posixpath import commonprefix, splitext

from memlint import paths
from memlint.source.log import Event
from memlint.source.renames import Rename, bare_name
from memlint.source.versions import Versions

# In a commit that adds more files of a kind than this, a successor must keep the name or the content.
_MOST_COMPARED = 200
# A larger folder is judged by this many of its files, evenly spread.
_MOST_FOLLOWED = 50


class Successors:
    def __init__(self, versions: Versions) -> None:
        self._lines = lru_cache(4 * _MOST_COMPARED)(lambda blob: _weighed(versions.text(blob)))

    def of(self, removal: Event, commit: Sequence[Event]) -> Rename | None:
        """The file that the same commit added with at least half of this one's content."""
        added = [each for each in commit if not each.old]
        others = [each for each in commit if not each.new and each is not removal]
        name, folder, kind = paths.name_of(removal.path), paths.folder_of(removal.path), splitext(removal.path)[1]
        likely = [each for each in added if each.new == removal.old or each.path.endswith(f"/{name}")]
        likely = sorted(likely, key=lambda each: -_shared_end(each.path, removal.path))[:_MOST_COMPARED]
        if not any(each.new == removal.old for each in likely):
            taken = {each.old for each in others}
            alike = [each for each in added if splitext(each.path)[1] == kind and each.new not in taken]
            likely += [each for each in alike if each not in likely] if len(alike) <= _MOST_COMPARED else []
        scored = [(self._percent(removal.old, each.new), _shared_end(each.path, removal.path), each) for each in likely]
        matches = sorted((each for each in scored if each[0] >= 50), key=lambda each: (-each[0], -each[1]))
        if not matches:
            return None
        percent, shared_end, best = matches[0]
        has_twin = any(each.old == removal.old and _shared_end(each.path, best.path) > shared_end for each in others)
        stays = (each for each in added if each is not best and paths.folder_of(each.path) == folder)
        has_heir = any(bare_name(each.path) == bare_name(name) for each in stays)
        return Rename(best.path, percent, len(matches) > 1 or has_twin or has_heir)

    def _percent(self, old: str, new: str) -> int:
        before, size = self._lines(old)
        if old == new:
            # Files with only blanks are all alike.
            return 100 if size or not before else 0
        after, new_size = self._lines(new)
        return min(99, 100 * sum(map(len, before & after)) // max(size, new_size, 1))


def _weighed(text: str) -> tuple[frozenset[str], int]:
    lines = frozenset(map(str.strip, text.split("\n"))) if text else frozenset()
    return lines, sum(map(len, lines))


def _shared_end(path: str, other: str) -> int:
    return len(commonprefix([path[::-1], other[::-1]]))


def folder_successor(folder: str, files: Sequence[str], rename_of: Callable[[str], Rename | None]) -> Rename | None:
    """The place where most of a folder's files went under their own names. It has a rival if any went elsewhere."""
    followed = files[:: len(files) // _MOST_FOLLOWED + 1]
    moves = []
    for path in followed:
        if rename := rename_of(path):
            rest = path[len(folder) :]
            moves.append((rename.target.removesuffix(rest) if rename.target.endswith(rest) else "", rename))
    places = Counter(place for place, _ in moves if place)
    if not places or 2 * max(places.values()) <= len(followed):
        return None
    place = max(places, key=places.__getitem__)
    is_split = any(not paths.is_within(rename.target, place) for _, rename in moves)
    # One file that moves does not show that its folder did.
    is_shown = len(files) > 1 or paths.name_of(place) == paths.name_of(folder)
    sure = [rename.percent for _, rename in moves if not rename.has_rival]
    return Rename(place, max(sure, default=0), is_split or not is_shown)
