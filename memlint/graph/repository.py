"""The repository that notes speak of: what it has lost, when, and where that went."""

from functools import cached_property
from typing import TYPE_CHECKING, NamedTuple

from memlint import paths
from memlint.caching import cached_method
from memlint.graph.endings import Endings
from memlint.graph.facts import Vocabulary
from memlint.graph.names import Names
from memlint.graph.note import Note
from memlint.source.history import History
from memlint.source.ignore import Ignores
from memlint.source.log import Commit
from memlint.source.renames import Rename, Renames, folder_rename, same_name_in_old_folder
from memlint.source.snapshot import Snapshot

if TYPE_CHECKING:
    from memlint.graph.code_words import CodeWords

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
        path = note.source if note.source in history.files else history.staged_renames.source_of(note.source) or ""
        line, committed = line.strip(), history.authorship.committed_lines(path)
        if line not in committed:
            # An edit that is not committed yet does not make the words new.
            edited = committed.difference(map(str.strip, note.document.text.split("\n")))
            line = min((each for each in edited if words in each), default=line)
        event = history.authorship.origin(path, line)
        return event and (event.commit, history.authorship.first_mention(event, line, words))

    @cached_method
    def fate(self, path: str) -> Fate:
        """Of a path in `gone`, to the end of its chain of renames."""
        rename, seen = self._step(path), {path}
        while rename and rename.target in self.gone and rename.target not in seen:
            seen.add(rename.target)
            rename = rename.then(self._step(rename.target))
        return self._ending(path, self.gone[path], self.removal(path)[0], rename)

    def fate_in_change(self, path: str, before: Snapshot, renames: Renames) -> Fate:
        files = before.under(path) or [path]
        return self._ending(path, files, None, self._rename(path, files, renames))

    def _rename(self, path: str, files: list[str], renames: Renames) -> Rename | None:
        """Of a file, or of a folder that lost these files."""
        if path in files:
            return renames.of(path, self.snapshot)
        return folder_rename(path, files, lambda file: renames.of(file, self.snapshot))

    @cached_method
    def removal(self, path: str) -> tuple[Commit | None, list[str]]:
        """What removed the last files of a path, and those files. With no commit: those at HEAD, or none if a merge."""
        history, files = self.history, self.gone[path]
        if at_head := [file for file in files if file in history.head_ids]:
            return None, at_head
        removals = [event for file in files if not (event := history.log.by_path[file][0]).new]
        commit = min((each.commit for each in removals), key=lambda each: each.age, default=None)
        return commit, [each.path for each in removals if each.commit == commit]

    def _step(self, path: str) -> Rename | None:
        """Where the last of a path went."""
        history, (commit, last) = self.history, self.removal(path)
        renames = history.past_renames.in_commit(commit) if commit else history.staged_renames
        rename = self._rename(path, last, renames)
        # The last files to leave a folder that was emptied bit by bit do not speak for it.
        if rename and path not in last and 2 * len(last) <= len(self.gone[path]):
            return rename._replace(is_certain=False)
        return rename

    def _ending(self, path: str, files: list[str], removed_by: Commit | None, rename: Rename | None) -> Fate:
        if rename is None or self.snapshot.find(rename.target) is None:
            return Fate(removed_by, files)
        new, is_certain = rename
        is_same = new in self.snapshot.modes or self._is_same_folder(path, files, new)
        is_certain = is_certain and is_same and not same_name_in_old_folder(path, new, self.snapshot)
        return Fate(removed_by, files, new, is_certain)

    def _is_same_folder(self, old: str, files: list[str], new: str) -> bool:
        """Whether a folder still has the old one's layout, and did not merely take in its files."""
        kept = sum(new + file[len(old) :] in self.snapshot.modes for file in files)
        if paths.name_of(old) == paths.name_of(new):
            return 2 * kept >= len(files)
        is_beside = paths.folder_of(old) == paths.folder_of(new)
        return is_beside and 2 * kept >= max(len(files), len(self.snapshot.under(new)))

    @cached_property
    def code(self) -> "CodeWords":
        from memlint.graph.code_words import CodeWords

        return CodeWords(self.snapshot, self.history)

    @cached_method
    def names(self, kind: Vocabulary) -> Names:
        return Names(kind, self.snapshot, self.history)
