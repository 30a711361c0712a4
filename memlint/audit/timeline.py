"""The changes that a repository went through, with the one that is not committed yet as the newest."""

from collections.abc import Iterator
from datetime import date
from functools import cached_property
from typing import NamedTuple

from memlint.graph.names import texts_of
from memlint.graph.repository import Repository
from memlint.patterns import regex
from memlint.source.blobs import blob_id
from memlint.source.log import Commit
from memlint.source.snapshot import Snapshot

UNCOMMITTED = Commit("", -1, date.max)
# Words that a line shares with an older commit are mostly chance.
RECENT_COMMITS = 300
_DEPENDENCY_BUMP = regex(r"(?i)^\w+\(deps|^(?:\w+(?:\(\w+\))?: )?(?:bump \S+ from |bump the |update dependency )")
# As GitHub and Gitea write the subject of a merge or a squash.
_MERGED = regex(r"^Merge pull request #(\d+)|\(#(\d+)\)")


class Step(NamedTuple):
    commit: Commit
    subject: str
    # Each path, with its blob id before: empty for a new file.
    files: dict[str, str]


class Timeline:
    """Empty outside git."""

    def __init__(self, snapshot: Snapshot, repository: Repository | None) -> None:
        self.snapshot, self.repository = snapshot, repository
        self.commits = repository.history.log.commits if repository else []

    def holds(self, state: Commit, change: Commit) -> bool:
        """Whether the repository had `change` when it was at `state`."""
        if UNCOMMITTED in (state, change) or not self.repository:
            return state == UNCOMMITTED
        return self.repository.history.log.is_in(change, state)

    def before(self, day: date) -> Commit | None:
        """The newest commit of an earlier day."""
        return next((commit for commit in self.commits if commit.day < day), None)

    def subject(self, commit: Commit) -> str:
        return self.repository.history.subjects.get(commit.id, "") if self.repository else ""

    def is_cut_off(self, commit: Commit) -> bool:
        """Whether this commit stands in for earlier ones that cannot be read."""
        history = self.repository and self.repository.history
        return bool(history and commit == self.commits[-1] and (history.is_shallow or history.log.is_capped))

    @cached_property
    def uncommitted(self) -> dict[str, str]:
        """The files that differ from HEAD, each with its blob id there."""
        if not self.repository or not self.commits:
            return {}
        history, snapshot = self.repository.history, self.snapshot
        old = history.head_ids
        found = {path: old.get(path, "") for path in old.keys() ^ snapshot.modes.keys()}
        kept = old.keys() & snapshot.modes.keys()
        stored = {path: blob for path in kept if (blob := snapshot.blob_id(path))}
        found |= {path: old[path] for path, blob in stored.items() if blob != old[path]}
        touched = (kept - stored.keys()) & history.touched_on_disk if len(stored) < len(kept) else ()
        for path, text in texts_of(snapshot, touched):
            if text and blob_id(text.encode(errors="replace"), old[path]) != old[path] and text != self.text(old[path]):
                found[path] = old[path]
        return dict(sorted(found.items()))

    @cached_property
    def recent(self) -> list[Step]:
        """Newest first, without merges and dependency bumps."""
        if not self.repository:
            return []
        by_commit = self.repository.history.log.by_commit
        steps = [Step(UNCOMMITTED, "", self.uncommitted)]
        steps += (
            Step(commit, self.subject(commit), {event.path: event.old for event in by_commit[commit.age]})
            for commit in self.commits[:RECENT_COMMITS]
        )
        return [step for step in steps if step.files and not _DEPENDENCY_BUMP.match(step.subject)]

    @cached_property
    def merged(self) -> dict[str, Commit]:
        """By its number, the commit that merged each pull request."""
        return {"".join(number): commit for commit in self.commits for number in _MERGED.findall(self.subject(commit))}

    def text(self, blob: str) -> str:
        return self.repository.history.text(blob) if self.repository else ""

    def text_after(self, commit: Commit, path: str) -> str:
        if commit == UNCOMMITTED or not self.repository:
            return "".join(text for _, text in texts_of(self.snapshot, [path]))
        return self.text(self.repository.history.version(path, commit))

    def changes_to(self, path: str) -> Iterator[tuple[Commit, str]]:
        """Newest first, each with the file's blob id before it."""
        if path in self.uncommitted:
            yield UNCOMMITTED, self.uncommitted[path]
        if self.repository:
            yield from ((event.commit, event.old) for event in self.repository.history.log.by_path.get(path, ()))
