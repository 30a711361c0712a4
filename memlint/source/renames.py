"""Where a removed file or folder went. A pending change and a commit of the history are judged alike.

Only the files that are asked about are compared, unlike in `git log -M`.
"""

from bisect import bisect_left
from collections import Counter
from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import cache
from posixpath import commonprefix, splitext
from typing import NamedTuple

from memlint import paths
from memlint.caching import cached_method
from memlint.grouping import by_key, grouped
from memlint.parse.document import Document
from memlint.patterns import regex
from memlint.settings.limits import Limits
from memlint.source.snapshot import Content, Snapshot

# The share of its text that a file must keep to count as renamed.
_LIKELY = 0.5
# These keep the work linear. A piece of text in more files than the first is boilerplate.
_MOST_SHARING, _MOST_CANDIDATES, _MOST_FOLLOWED = 20, 10, 50
# A line, or as in git 64 characters of a long one.
_PIECE = regex(r"\S.{0,63}")
_EXTENSION_OR_SEPARATOR = regex(r"(?<=.)\.[^.]*$|[-_]")


class Rename(NamedTuple):
    target: str
    # Whether there is no other reading of what happened, so that a safe fix may rely on it.
    is_certain: bool

    def then(self, later: "Rename | None") -> "Rename | None":
        return later and Rename(later.target, self.is_certain and later.is_certain)


class _Match(NamedTuple):
    # 1 only for identical content.
    share: float
    # How many characters the two paths end in alike, which settles a tie.
    shared_end: int
    path: str


class Renames:
    """Pairs the files that one change removed with those that it added, each given with its blob id.

    Where a side has more than `most_read` files of a type, a file must keep its name or its content to be found.
    """

    def __init__(
        self,
        removed: Mapping[str, str],
        added: Mapping[str, str],
        read: Callable[[str], Content],
        certain_percent: int = Limits().rename_percent,
        most_read: int = 0,
    ) -> None:
        self.removed, self._certain = removed, certain_percent / 100
        self._old, self._new = _Side(removed, added, read, most_read), _Side(added, removed, read, most_read)
        self._targets = cache(lambda old: self._new.matches(old, self._old))
        self._sources = cache(lambda new: self._old.matches(new, self._new))

    @staticmethod
    def known(moves: Mapping[str, str]) -> "Renames":
        """Of moves that need no finding. Each old path stands in for the content."""
        return Renames({old: old for old in moves}, {new: old for old, new in moves.items()}, str.encode)

    def of(self, old: str, now: Snapshot) -> Rename | None:
        """Certain for identical content, or for most of it and a file name that is unique `now`, with no rival."""
        if (new := self._target(old)) is None:
            return None
        best, *rivals = self._targets(old) or [_Match(0, 0, new)]
        is_certain = (
            not rivals
            and (best.share == 1 or (best.share >= self._certain and _has_unique_name(new, now)))
            and all(source[:2] <= best[:2] for source in self._sources(new))
            and not same_name_in_old_folder(old, new, now, self._new.by(_place).get(_place(old), ()))
        )
        return Rename(new, is_certain)

    def source_of(self, new: str) -> str | None:
        """The path that an added file had."""
        if not self.removed or new not in self._new.ids:
            return None
        likely = [*(match.path for match in self._sources(new)), *self._old.namesakes(new)]
        return next((old for old in likely if self._target(old) == new), None)

    def _target(self, old: str) -> str | None:
        if not self._new.ids or old not in self.removed:
            return None
        if matches := self._targets(old):
            return matches[0].path
        # A file that keeps its name and goes where its neighbours do is the same file, whatever its text.
        folder = self._new_folder(paths.folder_of(old)) if self._new.namesakes(old) else None
        new = "" if folder is None else paths.join(folder, paths.name_of(old))
        return new if new in self._new.ids and not self._sources(new) else None

    @cached_method
    def _new_folder(self, folder: str) -> str | None:
        followed = map(self._targets, _sample(self._old.by(paths.folder_of)[folder]))
        places = Counter(paths.folder_of(matches[0].path) for matches in followed if matches).most_common(2)
        return places[0][0] if len(places) == 1 or (places and places[0][1] > places[1][1]) else None


class _Side:
    """The files that a change removed, or those that it added. Each table is made on first use."""

    def __init__(
        self, ids: Mapping[str, str], other_ids: Mapping[str, str], read: Callable[[str], Content], most_read: int
    ) -> None:
        self.ids, self._read, self._most_read = ids, read, most_read
        self._other_ids = set(other_ids.values())
        self.by = cache(lambda key: grouped(sorted(ids, key=_backwards), key))
        self._text = cache(lambda path: _Text.of(path, read(ids[path])))

    def namesakes(self, path: str) -> list[str]:
        return _nearest(self.by(_bare_name).get(_bare_name(path), []), path)

    def matches(self, path: str, other: "_Side") -> list[_Match]:
        """The files here that share half their text with a file of the other side, the best first."""
        blob, name = other.ids[path], paths.name_of(path)
        copies = _nearest(self.by(self.ids.get).get(blob, []), path)
        if any(paths.name_of(each) != name for each in copies) and _is_blank(self._read(blob)):
            copies = [each for each in copies if paths.name_of(each) == name]  # blank files are all alike
        # Beside a copy of this file, a copy of another is no rival.
        alike = {each for each in self.namesakes(path) if not (copies and self.ids[each] in self._other_ids)}
        if not copies and (index := self._by_piece(_extension(path))):
            shared: Counter[str] = Counter()
            for piece in other._text(path).pieces:
                shared.update(dict.fromkeys(index.get(piece, ()), len(piece)))
            alike.update(sorted(shared, key=lambda each: (-shared[each], each))[:_MOST_CANDIDATES])
        shares = dict.fromkeys(copies, 1.0) | {each: self._text(each).share(other._text(path)) for each in alike}
        found = (_Match(share, _shared_end(each, path), each) for each, share in shares.items() if share >= _LIKELY)
        return sorted(found, key=lambda match: (-match.share, -match.shared_end, match.path))

    @cached_method
    def _by_piece(self, extension: str) -> dict[str, list[str]]:
        """The files of one type that hold each piece of text, leaving out the copies of the other side's."""
        files = [path for path in self.by(_extension).get(extension, ()) if self.ids[path] not in self._other_ids]
        if 0 < self._most_read < len(files):
            return {}
        index = by_key((piece, path) for path in files for piece in self._text(path).pieces)
        return {piece: sharing for piece, sharing in index.items() if len(sharing) <= _MOST_SHARING}


class _Text(NamedTuple):
    whole: str
    pieces: frozenset[str]
    size: int

    @staticmethod
    def of(path: str, content: Content) -> "_Text":
        """Of frontmatter only the description counts, since the other keys are much the same in every note."""
        document = Document(content if isinstance(content, bytes) else b"")
        text = f"{document.description}\n{document.body}" if paths.is_markdown(path) else document.text
        pieces = frozenset(_PIECE.findall(text))
        return _Text(document.text, pieces, sum(map(len, pieces)))

    def share(self, other: "_Text") -> float:
        """Text that differs only in how it was saved is identical."""
        if self.size and self.whole == other.whole:
            return 1
        return min(0.99, sum(map(len, self.pieces & other.pieces)) / max(self.size, other.size, 1))


def same_name_in_old_folder(old: str, new: str, now: Snapshot, added_there: Iterable[str] = ()) -> bool:
    """Whether another file may have taken the old one's place, as `pack.py` may for `pack.sh`, leaving `new` a copy."""
    folder, name = _place(old)
    left_behind = now.derived(_by_bare_name, folder).get(name, []) if paths.folder_of(new) != folder else []
    return any(path != new for path in (*added_there, *left_behind))


def folder_rename(folder: str, files: Sequence[str], rename_of: Callable[[str], Rename | None]) -> Rename | None:
    """The place where most of a folder's files went under their own names. Not certain if any went elsewhere."""
    followed = _sample(files)
    moves = {path[len(folder) :]: rename for path in followed if (rename := rename_of(path))}
    places = Counter(each.target.removesuffix(rest) for rest, each in moves.items() if each.target.endswith(rest))
    if not places or 2 * max(places.values()) <= len(followed):
        return None
    place = max(places, key=places.__getitem__)
    is_whole = all(paths.is_within(each.target, place) for each in moves.values())
    # One file that moves does not show that its folder did.
    is_shown = len(files) > 1 or paths.name_of(place) == paths.name_of(folder)
    return Rename(place, is_whole and is_shown and any(each.is_certain for each in moves.values()))


def _has_unique_name(path: str, now: Snapshot) -> bool:
    return len(now.by_name.get(paths.nfc(paths.name_of(path)), ())) <= 1


def _is_blank(content: Content) -> bool:
    return isinstance(content, bytes) and not content.strip()


def _bare_name(path: str) -> str:
    """A file name without its extension, case or separators."""
    return _EXTENSION_OR_SEPARATOR.sub("", paths.name_of(path)).lower()


def _place(path: str) -> tuple[str, str]:
    return paths.folder_of(path), _bare_name(path)


def _extension(path: str) -> str:
    return splitext(path)[1]


def _by_bare_name(snapshot: Snapshot, folder: str) -> dict[str, list[str]]:
    return grouped((path for path in snapshot.under(folder) if paths.folder_of(path) == folder), _bare_name)


def _sample(files: Sequence[str]) -> Sequence[str]:
    return files[:: len(files) // _MOST_FOLLOWED + 1]


def _backwards(path: str) -> str:
    return path[::-1]


def _nearest(files: list[str], path: str) -> list[str]:
    """Of files sorted by `_backwards`, those whose paths end most like this one."""
    at = bisect_left(files, _backwards(path), key=_backwards)
    return files[max(0, at - _MOST_CANDIDATES) : at + _MOST_CANDIDATES]


def _shared_end(path: str, other: str) -> int:
    return len(commonprefix([_backwards(path), _backwards(other)]))
