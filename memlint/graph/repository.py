"""The repository that notes speak of: what it has lost, when, and where that went."""

from collections.abc import Callable
from functools import cached_property
from typing import NamedTuple

from memlint import paths
from memlint.graph.endings import Endings
from memlint.graph.facts import Vocabulary
from memlint.graph.names import Names
from memlint.graph.note import Note
from memlint.source.history import History
from memlint.source.ignore import Ignores
from memlint.source.log import Commit, Event
from memlint.source.renames import Rename, bare_name
from memlint.source.snapshot import Snapshot
from memlint.source.successors import folder_successor

__all__ = ["Commit", "Fate", "Repository"]


class Fate(NamedTuple):
    """What became of a path."""

    # None if that is not committed yet, or is part of the change that is being judged.
    removed_by: Commit | None
    # The files that it stood for: itself, or all that a folder held.
    files: list[str]
    successor: str | None = None
    is_certain: bool = False


class Repository:
    def __init__(self, snapshot: Snapshot, history: History) -> None:
        self.snapshot, self.history, self.ignores = snapshot, history, Ignores(snapshot)
        self._names: dict[Vocabulary, Names] = {}
        self._fates: dict[str, Fate] = {}

    @staticmethod
    def of(snapshot: Snapshot, history: History) -> "Repository":
        """The one that all trees of a snapshot share."""
        if not isinstance(known := snapshot.shared.get(history), Repository):
            known = snapshot.shared[history] = Repository(snapshot, history)
        return known

    @cached_property
    def gone(self) -> dict[str, list[str]]:
        """Each file and folder that some commit had and that is not here, with the files that it ever stood for."""
        found: dict[str, list[str]] = {}
        for file in sorted(self.history.files - self.snapshot.modes.keys()):
            for path in (file, *paths.ancestors(file)):
                if self.snapshot.find(path) is not None:
                    break
                found.setdefault(path, []).append(file)
        return found

    @cached_property
    def gone_endings(self) -> Endings:
        return Endings(self.gone)

    @cached_property
    def endings(self) -> Endings:
        """Of the files and folders that are here."""
        return Endings([*self.snapshot.modes, *self.snapshot.folders])

    def existed(self, path: str, commit: Commit) -> bool:
        return any(self.history.version(file, commit) for file in self.gone[path])

    def written(self, note: Note, line: str, words: str) -> tuple[Commit, Commit] | None:
        """The commit that wrote a line as it is now, and the one that first wrote these words of it."""
        history = self.history
        if not history.log.commits:
            return None
        path = note.source if note.source in history.files else self._staged_sources.get(note.source, "")
        line, committed = line.strip(), history.authorship.committed_lines(path)
        if line not in committed:
            # An edit that is not committed yet does not make the words new.
            edited = committed.difference(map(str.strip, note.document.text.split("\n")))
            line = min((each for each in edited if words in each), default=line)
        event = history.authorship.origin(path, line)
        return event and (event.commit, history.authorship.first_mention(event, line, words))

    @cached_property
    def _staged_sources(self) -> dict[str, str]:
        return {rename.target: old for old, rename in self.history.staged_renames.items()}

    def fate(self, path: str) -> Fate:
        """Of a path in `gone`, to the end of its chain of renames."""
        if path not in self._fates:
            removed_by, rename = self._step(path)
            seen = {path}
            while rename and rename.target in self.gone and rename.target not in seen:
                seen.add(rename.target)
                rename = rename.then(self._step(rename.target)[1])
            self._fates[path] = self._ending(path, self.gone[path], removed_by, rename)
        return self._fates[path]

    def fate_in_change(self, path: str, before: Snapshot, rename_of: Callable[[str], Rename | None]) -> Fate:
        rename = rename_of(path) if path in before.modes else folder_successor(path, before.under(path), rename_of)
        return self._ending(path, before.under(path) or [path], None, rename)

    def _step(self, path: str) -> tuple[Commit | None, Rename | None]:
        history, files = self.history, self.gone[path]
        commit = None
        if last := [file for file in files if file in history.head_ids]:
            rename_of: Callable[[str], Rename | None] = history.staged_renames.get
        else:
            removals: list[Event] = [event for file in files if not (event := history.log.by_path[file][0]).new]
            if not removals:  # a merge removed it
                return None, None
            commit = min((each.commit for each in removals), key=lambda each: each.age)
            last, rename_of = [each.path for each in removals if each.commit == commit], history.successor
        if path in last:
            return commit, rename_of(path)
        rename = folder_successor(path, last, rename_of)
        # The last files to leave a folder that was emptied bit by bit do not speak for it.
        return commit, rename._replace(has_rival=True) if rename and 2 * len(last) <= len(files) else rename

    def _ending(self, path: str, files: list[str], removed_by: Commit | None, rename: Rename | None) -> Fate:
        snapshot = self.snapshot
        if rename is None or snapshot.find(rename.target) is None:
            return Fate(removed_by, files)
        # What git takes for the successor may be a mirrored copy, while the real one sits in the old folder.
        folder = paths.folder_of(path)
        same_name_in_old_folder = (
            paths.folder_of(rename.target) != folder and (folder, bare_name(path)) in self._bare_names
        )
        if rename.target not in snapshot.modes:
            rename = rename._replace(
                percent=100 if rename.is_close and self._is_same_folder(path, files, rename.target) else 0
            )
        return Fate(removed_by, files, rename.target, rename.is_certain(snapshot) and not same_name_in_old_folder)

    def _is_same_folder(self, old: str, files: list[str], new: str) -> bool:
        """Whether a folder still has the old one's layout, and did not merely take in its files."""
        kept = sum(new + file[len(old) :] in self.snapshot.modes for file in files)
        if paths.name_of(old) == paths.name_of(new):
            return 2 * kept >= len(files)
        return paths.folder_of(old) == paths.folder_of(new) and 2 * kept >= max(
            len(files), len(self.snapshot.under(new))
        )

    @cached_property
    def _bare_names(self) -> set[tuple[str, str]]:
        return {(paths.folder_of(path), bare_name(path)) for path in self.snapshot.modes}

    def names(self, kind: Vocabulary) -> Names:
        return self._names.setdefault(kind, Names(kind, self.snapshot, self.history))
