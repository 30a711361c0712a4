"""The repository's commits and what each did to each file. It takes one git call, and no file's content."""

from collections.abc import Callable, Iterator, Sequence
from datetime import date
from functools import cached_property
from typing import NamedTuple

from memlint.caching import cached_method
from memlint.source.git import Git, decode_paths
from memlint.source.renames import Rename, Renames
from memlint.source.snapshot import Content, Snapshot

# In a commit that adds more files of a type than this, a renamed one must keep its name or its content.
_MOST_COMPARED = 200


class Commit(NamedTuple):
    id: str
    # Its place in the log: 0 for HEAD, and more than that of any child.
    age: int
    day: date


class Event(NamedTuple):
    """A commit's change to one file. The blob id is empty on the side that lacks the file."""

    commit: Commit
    path: str
    old: str
    new: str


class Log:
    """Newest first. Merges and the first commit have no events."""

    def __init__(self, git: Git, most_commits: int, places: Sequence[str] = ()) -> None:
        self.commits: list[Commit] = []
        self.by_commit: list[list[Event]] = []
        self.by_path: dict[str, list[Event]] = {}
        self._parents: list[list[str]] = []
        options = ["--date-order", "--raw", "--no-renames", "--no-abbrev", "-z", "--no-color"]
        options += [f"--max-count={most_commits}"] if most_commits else []
        # A clone without old trees stops git part of the way. What it listed until then holds.
        status, listed, _ = git.attempt("log", *options, "--no-follow", "--format=%x01%H %as %P", "HEAD", "--", *places)
        self.is_broken_off = bool(status)
        self._read(iter(decode_paths(listed).split("\0")[:-1]))
        self.is_capped = not status and bool(self._parents and self._parents[-1])

    def _read(self, fields: Iterator[str]) -> None:
        for field in fields:
            if field.startswith("\x01"):
                name, day, *parents = field[1:].split(" ")
                self.commits.append(Commit(name, len(self.commits), _day(day)))
                self._parents.append([parent for parent in parents if parent])
                self.by_commit.append([])
            elif field.strip() and (path := next(fields, "")):
                _, _, old, new, status = field.split()
                event = Event(self.commits[-1], path, old * (status != "A"), new * (status != "D"))
                self.by_commit[-1].append(event)
                self.by_path.setdefault(event.path, []).append(event)

    def is_in(self, commit: Commit, later: Commit) -> bool:
        """Whether `commit` is `later` or one of its ancestors."""
        return commit.age >= later.age and not self._strangers[later.age] >> (commit.age - later.age) & 1

    @cached_property
    def _strangers(self) -> list[int]:
        """For each commit, bit n says that the one n places older is on another branch. Few bits are ever set."""
        ages = {commit.id: commit.age for commit in self.commits}
        found = [0] * len(ages)
        for age in reversed(range(len(ages))):
            steps = [ages[parent] - age for parent in self._parents[age] if parent in ages]
            masks = [found[age + step] << step | (1 << step) - 2 for step in steps] or [(1 << len(ages) - age) - 2]
            found[age] = masks.pop()
            for mask in masks:
                found[age] &= mask
        return found

    def version(self, path: str, commit: Commit) -> str | None:
        """A file's blob id at a commit: empty if it was not there, and None if no commit ever changed it."""
        events = self.by_path.get(path)
        return (
            next((each.new for each in events if self.is_in(each.commit, commit)), events[-1].old) if events else None
        )


class PastRenames:
    """The renames of a log's commits, followed from one commit to the next."""

    def __init__(self, log: Log, read: Callable[[str], Content], certain_percent: int) -> None:
        self._log, self._read, self._certain_percent = log, read, certain_percent

    @cached_method
    def in_commit(self, commit: Commit) -> Renames:
        events = self._log.by_commit[commit.age]
        removed = {each.path: each.old for each in events if not each.new}
        added = {each.path: each.new for each in events if not each.old}
        return Renames(removed, added, self._read, self._certain_percent, _MOST_COMPARED)

    @cached_property
    def removed(self) -> dict[str, list[Commit]]:
        """The commits that removed each path, newest first."""
        by_path = self._log.by_path.items()
        return {path: commits for path, events in by_path if (commits := [e.commit for e in events if not e.new])}

    def of(self, old: str, now: Snapshot) -> Rename | None:
        """Where a file ended up after it was last removed. That is certain only if each step is."""
        commits = self.removed.get(old, [])[:1]
        rename = Rename(old, True) if commits else None
        while rename and commits:
            commit = commits[-1]
            if rename := rename.then(self.in_commit(commit).of(rename.target, now)):
                commits = [each for each in self.removed.get(rename.target, ()) if each.age < commit.age]
        return rename

    def source_of(self, new: str) -> str | None:
        """The first path that a file had, if it was renamed."""
        found, age = None, -1
        while added := next((e for e in self._log.by_path.get(new, ()) if not e.old and e.commit.age > age), None):
            if (old := self.in_commit(added.commit).source_of(new)) is None:
                break
            found, new, age = old, old, added.commit.age
        return found


def _day(text: str) -> date:
    try:
        return date.fromisoformat(text)
    except ValueError:  # git stores whatever date it is given
        return date.min
