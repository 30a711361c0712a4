"""Opens a run: chooses the snapshot and its bases, reads the config, and settles which trees there are."""

import os
from collections.abc import Mapping
from functools import cached_property, partial

from memlint import paths
from memlint.engine.project import Project
from memlint.engine.request import Request
from memlint.errors import MemlintError
from memlint.parse.document import Document
from memlint.rules import RULE_NAMES
from memlint.settings.config import Config
from memlint.source.blobs import NOT_FETCHED, Blobs
from memlint.source.discovery import Roots, covers
from memlint.source.disk import DiskSnapshot, plain_folder, working_tree
from memlint.source.git import GitFailure
from memlint.source.native import from_native, is_inside, on_disk
from memlint.source.renames import likely_renames, moved_with_folder
from memlint.source.snapshot import Snapshot
from memlint.source.stored import commit_snapshot, index_snapshot
from memlint.source.user_files import read_named_config, read_project_config
from memlint.source.workspace import Workspace, find_workspaces, root_around
from memlint.tree.facts import Base
from memlint.tree.tree import Tree


class Session:
    """One workspace, ready to lint as it is or with a draft patch applied."""

    def __init__(self, request: Request, workspace: Workspace, home: Workspace) -> None:
        self.request, self.workspace, self._home = request, workspace, home.root
        if workspace.git is None and (flag := _flag_that_needs_git(request)):
            raise MemlintError(f"{flag} needs a git repository, and {workspace.root} is not in one")
        self._blobs = Blobs(workspace.git) if workspace.git else None
        self.snapshot = self._current_snapshot()
        self.config = self._read_config()
        self.project = Project(request, workspace, self.config, home.root, self.snapshot)
        base_snapshots = self._base_snapshots()
        if not request.is_commit:
            self.project.check_configured_trees(list(base_snapshots.values()))
        self.roots = self._known_roots(list(base_snapshots.values()))
        if request.adopts_folders:
            self._adopt_named_folders()
        self._follow_links_in_named_trees()
        self.bases = [self._base(snapshot, commit) for commit, snapshot in base_snapshots.items()]

    @cached_property
    def trees(self) -> list[Tree]:
        return self.trees_of(self.snapshot)

    def trees_of(self, snapshot: Snapshot) -> list[Tree]:
        """The trees that the PATHs touch."""
        wanted = (root for root in sorted(self.roots) if self._is_wanted(root))
        return [
            self.project.build(root, self.roots, snapshot, self.bases, lambda: self.pending_renames) for root in wanted
        ]

    def is_named(self, path: str) -> bool:
        return not self.workspace.named or any(paths.is_within(path, named) for named in self.workspace.named)

    def compare_with(self, before: Snapshot) -> None:
        """From now on, reports what `before` lacks in any note of these trees."""
        self.workspace = self.workspace._replace(named=tuple(tree.root for tree in self.trees))
        self.bases = [self._base(before, None)]
        del self.trees

    @cached_property
    def pending_renames(self) -> Mapping[str, str]:
        if self.bases:
            return self.bases[0].renames
        history, git = self.project.history, self.workspace.git
        if not history or not git or not history.head:
            return {}
        # Plumbing first, since most runs have no rename to look for.
        removed = git.run("diff-index", "--cached", "--name-only", "--diff-filter=D", history.head, "--")
        return history.renames_since(history.head, staged=True) if removed else {}

    def _current_snapshot(self) -> Snapshot:
        git = self.workspace.git
        if git is None or self._blobs is None:
            return plain_folder(self.workspace.root)
        if self.request.source == "staged":
            return index_snapshot(git, self._blobs)
        snapshot = working_tree(git, self._blobs, with_untracked=self.request.source == "disk")
        for path in self.workspace.named:
            if path and path not in snapshot.modes and not _holds_markdown(snapshot, path):
                # A note that git ignores is read with the rest of its tree, if git ignores that too.
                root = self._root_around(path)
                snapshot = snapshot.including(root if root and not _holds_markdown(snapshot, root) else path)
        return snapshot

    def _read_config(self) -> Config:
        if self.request.config_file:
            return read_named_config(self.request.config_file, self.request.cwd, RULE_NAMES)
        is_staged = self.request.source == "staged" and not self.workspace.is_outside
        return read_project_config(self._home, self.snapshot if is_staged else None, RULE_NAMES)

    def _known_roots(self, base_snapshots: list[Snapshot]) -> Roots:
        """Deleting the file that marks a tree does not take it out of the check."""
        roots = self.project.find_roots(self.snapshot)
        for base in base_snapshots:
            for root, profile in self.project.find_roots(base).items():
                is_absorbed = paths.name_of(root) == "memory" and roots.get(paths.folder_of(root)) == "memex"
                is_lost = root not in roots or profile == "serena-indexed"
                if is_lost and root in self.snapshot.folders and not is_absorbed:
                    roots[root] = profile
        return roots

    def _adopt_named_folders(self) -> None:
        """A PATH that holds Markdown, and is neither in a tree nor above one, makes a tree."""
        known = list(self.roots)
        for path in sorted(self.workspace.named, key=lambda path: len(self._root_around(path))):
            is_known = self._owner(path) is not None or any(paths.is_within(root, path) for root in known)
            if not is_known and _holds_markdown(self.snapshot, path):
                root = self._root_around(path)
                if root in self.roots:  # a Memex workspace, which does not take this PATH for its own
                    root = path if path in self.snapshot.folders else paths.folder_of(path)
                self.roots.setdefault(root, "claude" if self.project.is_private(root) else "dotmemory")

    def _root_around(self, path: str) -> str:
        top = self.workspace.root
        around = root_around(on_disk(top, path), self._home)
        if is_inside(around, top):
            return paths.join("", from_native(os.path.relpath(around, top)))
        return path if os.path.isdir(on_disk(top, path)) else paths.folder_of(path)

    def _owner(self, path: str) -> str | None:
        """The innermost tree that holds a path."""
        holders = (root for root, profile in self.roots.items() if covers(root, profile, path))
        return max(holders, key=len, default=None)

    def _is_wanted(self, root: str) -> bool:
        return self.is_named(root) or root in map(self._owner, self.workspace.named)

    def _follow_links_in_named_trees(self) -> None:
        """Only a tree that a PATH picks out may lead to shared notes. The whole repository is no such pick."""
        if self.workspace.git and isinstance(self.snapshot, DiskSnapshot):
            self.snapshot.followed = [root for root in map(self._owner, self.workspace.named) if root]

    def _base_snapshots(self) -> dict[str, Snapshot]:
        history, git = self.project.history, self.workspace.git
        if not (history and git and self._blobs and self.request.since):
            return {}
        base = history.merge_base(self.request.since)
        commits = [base, *(git.merging() if self.request.is_commit else ())] if base else []
        return {commit: commit_snapshot(git, self._blobs, commit).as_base_of(self.snapshot) for commit in commits}

    def _base(self, before: Snapshot, commit: str | None) -> Base:
        """`before` under today's config, with today's trees as well as its own."""
        roots = self.project.find_roots(before)
        roots |= {root: profile for root, profile in self.roots.items() if before.under(root)}
        trees = []
        for root in sorted(roots):
            # A note of another tree may have moved into one that is wanted.
            if self._is_wanted(root) or any(path not in self.snapshot.modes for path in before.under(root)):
                try:
                    trees.append(self.project.build(root, roots, before))
                except GitFailure:
                    raise
                except MemlintError as refusal:
                    # A limit that only the base is past must not stop the change that gets back under it.
                    self.project.notices.append(f"all of {root or '.'} counts as new, since at the base {refusal}")
        self._require_fetched(before, trees, commit)
        return Base(before, trees, partial(self._renames, before, trees, commit))

    def _require_fetched(self, before: Snapshot, trees: list[Tree], commit: str | None) -> None:
        for note in (note for tree in trees for note in tree.files.values() if note.unreadable is NOT_FETCHED):
            if commit and before.blob_id(note.source) != self.snapshot.blob_id(note.source):
                raise MemlintError(
                    f"--since: the earlier {note.path} is not in this partial clone, and memlint does not fetch. "
                    f"Fetch it with `git diff {commit} -- {paths.folder_of(note.path) or '.'}`."
                )

    def _renames(self, before: Snapshot, trees: list[Tree], commit: str | None) -> dict[str, str]:
        gone, added = before.modes.keys() - self.snapshot.modes.keys(), self.snapshot.modes.keys() - before.modes.keys()
        if not gone or not added or not self.project.history or not commit:
            return {}
        shown = self.project.history.renames_since(commit, self.request.source == "staged")
        old_notes, new_notes = _documents(trees, gone - shown.keys()), _documents(self.trees, added - {*shown.values()})
        renames = likely_renames(old_notes, new_notes) | shown
        return renames | moved_with_folder(renames, old_notes, new_notes)


def open_sessions(request: Request) -> list[Session]:
    home, workspaces = find_workspaces(request.cwd, request.paths)
    return [Session(request, workspace, home) for workspace in workspaces]


def _flag_that_needs_git(request: Request) -> str | None:
    if request.is_commit or request.source == "tracked":
        return "--pre-commit"
    if request.source == "staged":
        return "--staged"
    return "--since" if request.since else None


def _holds_markdown(snapshot: Snapshot, path: str) -> bool:
    return any(map(paths.is_markdown, [path] if path in snapshot.modes else snapshot.under(path)))


def _documents(trees: list[Tree], wanted: set[str]) -> dict[str, Document]:
    return {path: note.document for tree in trees for path, note in tree.files.items() if path in wanted}
