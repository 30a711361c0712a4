"""Where a removed file or folder went. Only those that are asked about are compared, unlike in `git log -M`."""

from bisect import bisect_left
from collections import Counter, defaultdict
from collections.abc import Callable, Sequence
from functools import lru_cache
from posixpath import commonprefix, splitext

from memlint import paths
from memlint.source.log import Commit, Event
from memlint.source.renames import Rename, bare_name
from memlint.source.versions import Versions

# In a commit that adds more files of a kind than this, a successor must keep the name or the content.
_MOST_COMPARED = 200
# Of those that do, this many on each side of its own path are compared.
_NEAREST = 10
# A larger folder is judged by this many of its files, evenly spread.
_MOST_FOLLOWED = 50


class _Changes:
    """One commit's additions and removals, grouped once, so that no removal has to go through them all."""

    def __init__(self, events: Sequence[Event]) -> None:
        self.added_by_blob: dict[str, list[Event]] = defaultdict(list)
        self.added_by_name: dict[str, list[Event]] = defaultdict(list)
        self.removed_by_blob: dict[str, list[Event]] = defaultdict(list)
        # Those whose content no removed file had.
        self.fresh_by_kind: dict[str, list[Event]] = defaultdict(list)
        events = sorted(events, key=_backwards)
        for each in events:
            if not each.new:
                self.removed_by_blob[each.old].append(each)
        added = [each for each in events if not each.old]
        for each in added:
            self.added_by_blob[each.new].append(each)
            self.added_by_name[paths.name_of(each.path)].append(each)
            if each.new not in self.removed_by_blob:
                self.fresh_by_kind[splitext(each.path)[1]].append(each)
        self.added_bare_names = Counter(_bare_place(each.path) for each in added)


class Successors:
    def __init__(self, versions: Versions) -> None:
        self._lines = lru_cache(4096)(lambda blob: _weighed(versions.text(blob)))
        self._changes: dict[Commit, _Changes] = {}

    def of(self, removal: Event, commit: Sequence[Event]) -> Rename | None:
        """The file that the same commit added with at least half of this one's content."""
        if removal.commit not in self._changes:
            self._changes[removal.commit] = _Changes(commit)
        changes, path = self._changes[removal.commit], removal.path
        copies = _nearest(changes.added_by_blob[removal.old], removal)
        namesakes = _nearest(changes.added_by_name[paths.name_of(path)], removal)
        # Beside a copy of this file, a copy of another removed file is no rival.
        likely = {*copies, *(each for each in namesakes if not (copies and changes.removed_by_blob.get(each.new)))}
        if not copies and len(alike := changes.fresh_by_kind[splitext(path)[1]]) <= _MOST_COMPARED:
            likely.update(alike)
        scored = ((self._percent(removal.old, each.new), each) for each in likely)
        matches = [(percent, _shared_end(each.path, path), each) for percent, each in scored if percent >= 50]
        if not matches:
            return None
        percent, shared_end, best = min(matches, key=lambda each: (-each[0], -each[1], each[2].path))
        twins = _nearest(changes.removed_by_blob[removal.old], best)
        has_rival = len(matches) > 1 or any(_shared_end(each.path, best.path) > shared_end for each in twins)
        same_name_in_old_folder = changes.added_bare_names[_bare_place(path)] > (
            _bare_place(best.path) == _bare_place(path)
        )
        return Rename(best.path, percent, has_rival or same_name_in_old_folder)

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


def _bare_place(path: str) -> tuple[str, str]:
    return paths.folder_of(path), bare_name(path)


def _backwards(event: Event) -> str:
    return event.path[::-1]


def _nearest(events: list[Event], event: Event) -> list[Event]:
    """Of events sorted by `_backwards`, those whose paths end most like this one's."""
    at = bisect_left(events, _backwards(event), key=_backwards)
    return events[max(0, at - _NEAREST) : at + _NEAREST]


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
