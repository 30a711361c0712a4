"""What git's history says of files: renames, removals, and when each file and line was written."""

import re
from collections.abc import Iterator, Sequence
from datetime import date, datetime
from functools import cached_property
from typing import NamedTuple

from memlint import paths
from memlint.source.git import Git, GitFailure
from memlint.source.renames import Rename

# A link that broke longer ago than this many commits to its tree is not traced to a rename.
RENAME_SEARCH_COMMITS = 500
_LOG_FORMAT = "--format=%x01%H %at %as"


class Commit(NamedTuple):
    id: str
    time: int
    day: date


class PathChange(NamedTuple):
    status: str
    path: str
    # The path before a rename.
    source: str
    # The id of the new content; zeros for a file that is only on the disk.
    blob: str


class Removal(NamedTuple):
    commit: Commit
    rename: Rename | None


class History:
    def __init__(self, git: Git) -> None:
        self._git = git
        self._logs: dict[tuple[str, ...], list[tuple[Commit, list[PathChange]]]] = {}
        self._blames: dict[str, dict[str, Commit]] = {}

    @cached_property
    def head(self) -> str | None:
        return self._git.commit("HEAD")

    @cached_property
    def is_shallow(self) -> bool:
        return self._git.is_shallow()

    def _with_renames(self, command: str, *arguments: str) -> str:
        try:
            return self._git.text(command, "-M", "--raw", "--no-abbrev", "-z", *arguments)
        except GitFailure:
            # A partial clone lacks the blobs to compare, but exact renames need none.
            return self._git.text(command, "-M100%", "--raw", "--no-abbrev", "-z", *arguments)

    def renames_since(self, commit: str, staged: bool) -> dict[str, Rename]:
        """By old path, between a commit and the index or the working tree."""
        listed = self._with_renames("diff-index", "--diff-filter=AR", *(["--cached"] if staged else []), commit, "--")
        return _renames(list(_changes(listed.split("\0"))))

    @cached_property
    def staged_renames(self) -> dict[str, Rename]:
        """Old path to new, for what is staged and not committed."""
        if self.head is None:
            return {}
        # Most runs have no rename to look for, and this is the cheaper question.
        removed = self._git.run("diff-index", "--cached", "--name-only", "--diff-filter=D", self.head, "--")
        return self.renames_since(self.head, staged=True) if removed else {}

    def _log(self, *options: str) -> list[tuple[Commit, list[PathChange]]]:
        """Newest first."""
        if options not in self._logs:
            arguments = ("--no-color", "--root", _LOG_FORMAT, "HEAD", *options)
            listed = self._with_renames("log", *arguments) if self.head else ""
            self._logs[options] = log = []
            for record in ("\0" + listed).split("\0\x01")[1:]:
                header, *fields = record.split("\0")
                commit, time, day = header.split()
                log.append((Commit(commit, int(time), date.fromisoformat(day)), list(_changes(fields))))
        return self._logs[options]

    def _tree_log(self, root: str) -> list[tuple[Commit, list[PathChange]]]:
        return self._log("--no-follow", "--", root or ".")

    def last_changes(self, root: str) -> dict[str, Commit]:
        """The commit that last changed the text of each file under `root`."""
        found: dict[str, Commit] = {}
        current_name: dict[str, str] = {}
        for commit, changes in self._tree_log(root):
            for status, path, source, _ in changes:
                if status == "R100":
                    current_name[source] = current_name.get(path, path)
                elif status != "D":
                    found.setdefault(current_name.get(path, path), commit)
        return found

    def notes_in(self, commit: Commit, root: str) -> int:
        changes = next((changes for each, changes in self._tree_log(root) if each.id == commit.id), [])
        return sum(paths.is_markdown(change.path) for change in changes)

    def past_renames(self, root: str) -> dict[str, Rename]:
        """Old path to new, for recent commits."""
        if self._git.commit("HEAD^") is None:
            return {}
        log = self._log(f"--max-count={RENAME_SEARCH_COMMITS}", "--no-follow", "--", root or ".")
        return {path: removal.rename for path, removal in _removals(log).items() if removal.rename}

    @cached_property
    def removals(self) -> dict[str, Removal]:
        """Every path that a commit deleted or renamed."""
        return _removals(self._log("--diff-filter=ADR"))

    def is_before(self, first: Commit, second: Commit) -> bool:
        if first.time != second.time or first.id == second.id:
            return first.time < second.time
        return self._git.attempt("merge-base", "--is-ancestor", first.id, second.id)[0] == 0

    def written(self, path: str, line: str) -> Commit | None:
        """The commit that wrote a line of a file."""
        return self._blame(path).get(line.strip())

    def _blame(self, path: str) -> dict[str, Commit]:
        """The commit of each line of HEAD's version, by the line's text."""
        if path not in self._blames:
            self._blames[path] = {}
            try:
                listed = self._git.text("blame", "--line-porcelain", "--root", "--no-textconv", "HEAD", "--", path)
            except GitFailure:
                return {}  # not committed yet, or its past is not in this clone
            self._blames[path] = dict(_blamed_lines(listed))
        return self._blames[path]


def _changes(fields: Sequence[str]) -> Iterator[PathChange]:
    rest = iter(fields)
    for field in rest:
        if field.strip():
            *_, blob, status = field.split()
            source = next(rest) if status[0] in "RC" else ""
            yield PathChange(status, next(rest), source, blob)


def _renames(changes: Sequence[PathChange]) -> dict[str, Rename]:
    """The renames among one commit's changes. Git names one successor even where there are two."""
    added = [change for change in changes if change.status == "A"]
    blobs = {change.blob for change in added if change.blob.strip("0")}
    stems = {(paths.folder_of(change.path), _bare_name(change.path)) for change in added}
    return {
        source: Rename(path, int(status[1:]), blob in blobs or (paths.folder_of(source), _bare_name(source)) in stems)
        for status, path, source, blob in changes
        if status[0] == "R"
    }


def _bare_name(path: str) -> str:
    """A file name without its extension, case or separators."""
    return re.sub(r"\.[^.]*$|[-_]", "", paths.name_of(path)).lower()


def _removals(log: list[tuple[Commit, list[PathChange]]]) -> dict[str, Removal]:
    """The last removal of each path. A chain of renames is followed to its end, and is as sure as its weakest link."""
    found: dict[str, Removal] = {}
    for commit, changes in log:
        removed = {change.path: Removal(commit, None) for change in changes if change.status == "D"}
        for source, rename in _renames(changes).items():
            removed[source] = Removal(
                commit, rename.then(found[rename.target].rename) if rename.target in found else rename
            )
        for path, removal in removed.items():
            found.setdefault(path, removal)
    return found


def _blamed_lines(listed: str) -> Iterator[tuple[str, Commit]]:
    headers: dict[str, str] = {}
    for line in listed.split("\n"):
        if not line.startswith("\t"):
            key, _, value = line.partition(" ")
            headers.setdefault("id", key)
            headers[key] = value
            continue
        time = int(headers["author-time"])
        zone = datetime.strptime(headers["author-tz"], "%z").tzinfo
        yield line.strip("\ufeff \t\r"), Commit(headers["id"], time, datetime.fromtimestamp(time, zone).date())
        headers = {}
