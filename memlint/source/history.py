"""What git's history says of files: renames, removals, and when each file and line was written."""

from collections.abc import Collection, Mapping
from functools import cached_property
from typing import TYPE_CHECKING

from memlint import paths
from memlint.caching import cached_method
from memlint.settings.limits import Limits
from memlint.source.blobs import MISSING, NOT_FETCHED, Blobs, blob_id, text_of
from memlint.source.git import decode_paths, modes_and_ids
from memlint.source.renames import Renames
from memlint.source.snapshot import Budget, Content, Snapshot

# A hook seldom needs these, so they load on first use.
if TYPE_CHECKING:
    from memlint.source.authorship import Authorship
    from memlint.source.log import Commit, Log, PastRenames

# A link that broke longer ago than this many commits for each tree is not traced to a rename.
RENAME_SEARCH_COMMITS = 500
# Git tries every pathspec on every file, so more than this are slower than none.
_MOST_PATHSPECS = 30
SHALLOW = "it needs git's history, and this clone is shallow (`git fetch --unshallow`)"


class History:
    """One for a run, shared by its trees and rules. Each part is read on first use."""

    def __init__(self, blobs: Blobs, limits: Limits, roots: Collection[str] = ()) -> None:
        self._git, self._blobs, self._limits, self._roots = blobs.git, blobs, limits, roots
        self._budget = Budget(limits._replace(max_total_bytes=0))
        self.head, self.is_shallow = blobs.git.head, blobs.git.is_shallow
        # The blobs that were asked for and that this clone lacks.
        self._missing: set[str] = set()

    def _read(self, blob: str) -> Content:
        if (content := self._blobs.read(blob, self._budget)) in (MISSING, NOT_FETCHED):
            self._missing.add(blob)
        return content

    def text(self, blob: str) -> str:
        """Empty for no file, and for one that is binary, too large or not in this clone."""
        return text_of(self._read(blob)) if blob else ""

    def _changed_since_head(self, *options: str) -> tuple[dict[str, str], dict[str, str]]:
        """The blob ids of the files removed, and of those added beside them."""
        raw = ("--raw", "-z", "--no-abbrev", "--no-renames", "--diff-filter=AD")
        fields = self._git.text("diff-index", *raw, *options, self.head, "--").split("\0") if self.head else []
        changes = [(path, *header.split()[2:]) for header, path in zip(fields[::2], fields[1::2], strict=False)]
        removed = {path: old for path, old, _, status in changes if status == "D"}
        return removed, {path: new for path, _, new, status in changes if status == "A" and removed}

    @cached_property
    def staged(self) -> tuple[dict[str, str], dict[str, str]]:
        return self._changed_since_head("--cached")

    @cached_property
    def on_disk(self) -> tuple[dict[str, str], dict[str, str]]:
        return self._changed_since_head()

    @cached_property
    def touched_on_disk(self) -> set[str]:
        """The tracked files that may differ from HEAD. Git does not read them, so one may only have been re-saved."""
        listed = self._git.text("diff-index", "--name-only", "-z", "--no-renames", self.head, "--") if self.head else ""
        return set(listed.split("\0")[:-1])

    @cached_property
    def staged_renames(self) -> Renames:
        return Renames(*self.staged, self._read, self._limits.rename_percent)

    def renames_into(self, now: Snapshot, removed: Mapping[str, str], added: Collection[str]) -> Renames:
        """From files with these blob ids to files of a snapshot, which git need not track."""
        if not removed:
            return Renames.known({})
        ids = {path: blob for path in added if (blob := now.blob_id(path))}
        unstored = {}
        for path, data in now.load([path for path in added if path not in ids], self._budget).items():
            if isinstance(data, bytes):
                ids[path] = blob_id(data, like=next(iter(removed.values())))
                unstored[ids[path]] = data
        return Renames(
            removed,
            ids,
            lambda blob: unstored[blob] if blob in unstored else self._read(blob),
            self._limits.rename_percent,
        )

    @cached_property
    def past_renames(self) -> "PastRenames":
        from memlint.source.log import PastRenames

        return PastRenames(self.log, self._read, self._limits.rename_percent)

    @cached_property
    def past_renames_in_trees(self) -> "PastRenames":
        """Enough for a dead link, and much quicker than the whole log of a large repository."""
        from memlint.source.log import Log, PastRenames

        places = [root or "." for root in self._roots]
        if len(places) > _MOST_PATHSPECS:
            places = sorted({place.partition("/")[0] for place in places})
        places = places if len(places) <= _MOST_PATHSPECS else []
        log = Log(self._git, RENAME_SEARCH_COMMITS * len(self._roots), places)
        return PastRenames(log, self._read, self._limits.rename_percent)

    @cached_property
    def log(self) -> "Log":
        from memlint.source.log import Log

        return Log(self._git, self._limits.history_commits)

    @cached_property
    def authorship(self) -> "Authorship":
        from memlint.source.authorship import Authorship

        return Authorship(self.log, self.text, self.head_ids)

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
            return SHALLOW
        if self._missing or (self.log.is_broken_off and self.head):
            return "this clone lacks earlier versions of some files, and memlint does not fetch"
        return self.limit_gap

    def version(self, path: str, commit: "Commit") -> str:
        """A file's blob id at a commit, or "" if it was not there."""
        found = self.log.version(path, commit)
        return self.head_ids.get(path, "") if found is None else found

    def all_versions(self, path: str) -> set[str]:
        blobs = {blob for event in self.log.by_path.get(path, ()) for blob in (event.old, event.new)}
        return {*blobs, self.head_ids.get(path, "")} - {""}

    @cached_method
    def last_real_change(self, path: str) -> "Commit | None":
        """The last commit that did more to a note of HEAD than move it, repoint links and paths, or confirm it."""
        from memlint.parse.substance import says_the_same

        if path not in self.head_ids:
            return None
        older_than = -1
        while events := [each for each in self.log.by_path.get(path, ()) if each.new and each.commit.age > older_than]:
            commit, _, old, new = events[0]
            if not old and (source := self.past_renames.in_commit(commit).source_of(path)):
                path, old = source, next(each.old for each in self.log.by_path[source] if each.commit == commit)
            # A version that cannot be read may have said anything.
            if old != new and not (
                (before := self.text(old)) and says_the_same(before, self.text(new), lambda name: name in self._names)
            ):
                return commit
            older_than = commit.age
        return self.log.commits[-1]

    @cached_property
    def _names(self) -> set[str]:
        """Of every file and folder, past and present."""
        return {name for path in (*self.head_ids, *self.log.by_path) for name in path.split("/")}

    @cached_property
    def _first_files(self) -> list[str]:
        return list(self._ids_at(self.log.commits[-1].id))

    @cached_property
    def author_addresses(self) -> set[str]:
        """Those of the commits so far and of the one that is being made, in lower case."""
        most = [f"--max-count={self._limits.history_commits}"] if self._limits.history_commits else []
        listed = self._git.attempt("log", *most, "--format=%ae", "HEAD", "--")[1] if self.head else b""
        coming = self._git.attempt("var", "GIT_AUTHOR_IDENT")[1].partition(b"<")[2].partition(b">")[0]
        return set(decode_paths(listed + coming).lower().split())

    @cached_property
    def subjects(self) -> dict[str, str]:
        """By commit id. They are untrusted text, which no rule has scanned."""
        options = ("-z", "--date-order", "--no-color", f"--max-count={len(self.log.commits)}", "--format=%H%x00%s")
        fields = self._git.attempt("log", *options, "HEAD", "--")[1].decode(errors="replace").split("\0")
        return dict(zip(fields[::2], fields[1::2], strict=False))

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
        # Without the version before, a line may be older than it seems.
        return event.commit if event and event.old not in self._missing and not is_cut_off else None
