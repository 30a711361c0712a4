"""What git's history says of files: renames, removals, and when each file and line was written."""

from collections.abc import Collection, Iterator, Sequence
from functools import cached_property
from typing import TYPE_CHECKING, NamedTuple

from memlint import paths
from memlint.settings.limits import Limits
from memlint.source.git import Git, GitFailure, decode_paths, modes_and_ids
from memlint.source.renames import Rename, bare_name

# A hook seldom needs these, so they load on first use.
if TYPE_CHECKING:
    from memlint.source.authorship import Authorship
    from memlint.source.log import Commit, Log
    from memlint.source.successors import Successors
    from memlint.source.versions import Versions

# A link that broke longer ago than this many commits for each tree is not traced to a rename.
RENAME_SEARCH_COMMITS = 500
# Git tries every pathspec on every file, so more than this are slower than none.
_MOST_PATHSPECS = 30


class PathChange(NamedTuple):
    status: str
    path: str
    # The path before a rename.
    source: str
    # The id of the new content; zeros for a file that is only on the disk.
    blob: str


class History:
    """One for a run, shared by its trees and rules. Each part is read on first use."""

    def __init__(self, git: Git, limits: Limits, roots: Collection[str] = ()) -> None:
        self._git, self._limits, self._roots = git, limits, roots
        self.head = git.head
        self._successors: dict[str, Rename | None] = {}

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

    @cached_property
    def deleted_from_disk(self) -> dict[str, str]:
        """The blob id of each file of HEAD that the working tree lacks."""
        if self.head is None:
            return {}
        raw = ("--raw", "-z", "--no-abbrev", "--no-renames", "--diff-filter=D")
        fields = self._git.text("diff-index", *raw, self.head, "--").split("\0")
        return {path: header.split()[2] for header, path in zip(fields[::2], fields[1::2], strict=False)}

    @cached_property
    def log(self) -> "Log":
        from memlint.source.log import Log

        return Log(self._git, self._limits.history_commits)

    @cached_property
    def versions(self) -> "Versions":
        from memlint.source.versions import Versions

        return Versions(self._git, self._limits)

    @cached_property
    def authorship(self) -> "Authorship":
        from memlint.source.authorship import Authorship

        return Authorship(self.log, self.versions, self.head_ids)

    @cached_property
    def _finder(self) -> "Successors":
        from memlint.source.successors import Successors

        return Successors(self.versions)

    @cached_property
    def head_ids(self) -> dict[str, str]:
        """The blob id of each file of HEAD."""
        return self._ids_at("HEAD") if self.log.commits else {}

    def _ids_at(self, commit: str) -> dict[str, str]:
        listed = decode_paths(self._git.attempt("ls-tree", "-r", "-z", "--full-tree", commit)[1])
        return modes_and_ids(listed)[1]

    @cached_property
    def files(self) -> set[str]:
        """Every file that a commit had."""
        return self.head_ids.keys() | self.log.by_path.keys()

    @property
    def limit_gap(self) -> str:
        if not self.log.is_capped:
            return ""
        return f"only the last {len(self.log.commits):,} commits were read; raise `history-commits` under [limits]"

    @property
    def shortfall(self) -> str:
        """What could not be read of all that was asked so far, or ""."""
        if self.is_shallow:
            return "it needs git's history, and this clone is shallow (`git fetch --unshallow`)"
        if self.versions.missing or (self.log.is_broken_off and self.head):
            return "this clone lacks earlier versions of some files, and memlint does not fetch"
        return self.limit_gap

    def version(self, path: str, commit: "Commit") -> str:
        """A file's blob id at a commit, or "" if it was not there."""
        found = self.log.version(path, commit)
        return self.head_ids.get(path, "") if found is None else found

    def all_versions(self, path: str) -> set[str]:
        blobs = {blob for event in self.log.by_path.get(path, ()) for blob in (event.old, event.new)}
        return {*blobs, self.head_ids.get(path, "")} - {""}

    def successor(self, path: str) -> Rename | None:
        """Where a file went in the commit that last removed it."""
        if path not in self._successors:
            removal = self.log.by_path[path][0]
            self._successors[path] = self._finder.of(removal, self.log.by_commit[removal.commit.age])
        return self._successors[path]

    @cached_property
    def last_changes(self) -> dict[str, "Commit"]:
        """The commit that last changed the text of each file."""
        found: dict[str, Commit] = {}
        current_name: dict[str, str] = {}
        for events in self.log.by_commit:
            removed = {event.old: event.path for event in events if not event.new}
            for commit, path, old, new in events:
                if not old and new in removed:
                    current_name[removed.pop(new)] = current_name.get(path, path)
                elif new:
                    found.setdefault(current_name.get(path, path), commit)
        return {path: found.get(path, self.log.commits[-1]) for path in self.head_ids}

    @cached_property
    def _first_files(self) -> list[str]:
        return list(self._ids_at(self.log.commits[-1].id))

    def committed(self, path: str) -> tuple[bytes, int] | None:
        """A file as HEAD has it, and the time of its last commit."""
        if (data := self._git.committed(path)) is None:
            return None
        time = self._git.text("log", "-1", "--format=%at", "--no-follow", "HEAD", "--", path)
        return (data, int(time)) if time.isdigit() else None

    def notes_in(self, commit: "Commit", root: str) -> int:
        """How many notes under `root` a commit wrote."""
        files = [event.path for event in self.log.by_commit[commit.age] if event.new]
        files = self._first_files if commit == self.log.commits[-1] else files
        return sum(paths.is_markdown(path) and paths.is_within(path, root) for path in files)

    def written(self, path: str, line: str) -> "Commit | None":
        """The commit that wrote a line of a file, if that is known."""
        event = self.authorship.origin(path, line.strip()) if self.log.commits else None
        is_cut_off = event and self.log.is_capped and event.commit == self.log.commits[-1]
        return event.commit if event and self.authorship.is_exact(event) and not is_cut_off else None

    @cached_property
    def past_renames(self) -> dict[str, Rename]:
        """Old path to new, for recent commits to the trees."""
        if not self._roots or self._git.commit("HEAD^") is None:
            return {}
        most = f"--max-count={RENAME_SEARCH_COMMITS * len(self._roots)}"
        places = [root or "." for root in self._roots]
        if len(places) > _MOST_PATHSPECS:
            places = sorted({place.partition("/")[0] for place in places})
        places = places if len(places) <= _MOST_PATHSPECS else []
        try:
            listed = self._with_renames(
                "log", "--no-color", "--format=%x01", most, "--no-follow", "HEAD", "--", *places
            )
        except GitFailure:
            return {}  # a clone without old trees
        return _chains([list(_changes(record.split("\0"))) for record in ("\0" + listed).split("\0\x01")[1:]])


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
    stems = {(paths.folder_of(change.path), bare_name(change.path)) for change in added}
    return {
        source: Rename(path, int(status[1:]), blob in blobs or (paths.folder_of(source), bare_name(source)) in stems)
        for status, path, source, blob in changes
        if status[0] == "R"
    }


def _chains(commits: list[list[PathChange]]) -> dict[str, Rename]:
    """The paths whose last removal was a rename. A chain is followed to its end, as sure as its weakest link."""
    found: dict[str, Rename | None] = {}
    for changes in commits:
        removed: dict[str, Rename | None] = {change.path: None for change in changes if change.status == "D"}
        for source, rename in _renames(changes).items():
            removed[source] = rename.then(found[rename.target]) if rename.target in found else rename
        for path, successor in removed.items():
            found.setdefault(path, successor)
    return {path: rename for path, rename in found.items() if rename}
