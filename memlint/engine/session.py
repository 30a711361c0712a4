"""Opens a run: chooses the snapshot and its bases, reads the config, and settles which trees there are."""

import os
from collections.abc import Mapping
from functools import cache, cached_property, partial

from memlint import paths
from memlint.engine.project import Project, Roots
from memlint.engine.request import Request
from memlint.errors import MemlintError
from memlint.parse.encoding import decode
from memlint.rules import RULE_NAMES
from memlint.settings.config import Config, parse_config
from memlint.source.blobs import NOT_FETCHED, Blobs
from memlint.source.disk import DiskSnapshot, plain_folder, working_tree
from memlint.source.private import read_text_file
from memlint.source.snapshot import Snapshot
from memlint.source.stored import commit_snapshot, index_snapshot
from memlint.source.workspace import Workspace, find_workspaces, tree_around
from memlint.tree.facts import Base
from memlint.tree.tree import Tree

CONFIG_FILES = (".memlint.toml", "pyproject.toml")


class Session:
    """One workspace, ready to lint as it is or with a draft patch applied."""

    def __init__(self, request: Request, workspace: Workspace, home: Workspace) -> None:
        self.request, self.workspace = request, workspace
        git = workspace.git
        if git is None and (request.since or request.source != "disk"):
            flag = (
                "--since"
                if request.since and not request.is_commit
                else "--staged"
                if request.source == "staged"
                else "--pre-commit"
            )
            raise MemlintError(f"{flag} needs a git repository, and {workspace.root} is not in one")
        self._blobs = Blobs(git) if git else None
        self.snapshot = self._current_snapshot()
        staged = self.snapshot if request.source == "staged" and not workspace.is_outside else None
        self.config = _read_config(request, home.root, staged)
        self.project = Project(request, workspace, self.config, home.root)
        base_snapshots = (
            {commit: commit_snapshot(git, self._blobs, commit) for commit in self._base_commits()}
            if git and self._blobs
            else {}
        )
        if not request.is_commit:
            self.project.check_configured_trees([self.snapshot, *base_snapshots.values()])
        self.roots = self._roots(list(base_snapshots.values()))
        self.bases = [self.base(snapshot, commit) for commit, snapshot in base_snapshots.items()]

    def _current_snapshot(self) -> Snapshot:
        git, root = self.workspace.git, self.workspace.root
        if git is None or self._blobs is None:
            return plain_folder(root)
        if self.request.source == "staged":
            return index_snapshot(git, self._blobs)
        snapshot = working_tree(git, self._blobs, with_untracked=self.request.source == "disk")
        for path in self.workspace.named:
            if path not in snapshot.modes and not any(map(paths.is_markdown, snapshot.under(path))) and path:
                snapshot = snapshot.including(self._ignored_unit(snapshot, path))
        around = (self._root_around(path, snapshot) for path in self.workspace.named)
        snapshot.followed = [folder for folder in around if folder is not None]
        return snapshot

    def _root_around(self, path: str, snapshot: Snapshot) -> str | None:
        """The tree that a PATH names, or names a part of."""
        folder = paths.folder_of(path) if os.path.isfile(f"{self.workspace.root}/{path}") else path
        around = tree_around(os.path.join(self.workspace.root, *folder.split("/")).rstrip(os.sep))
        inside = os.path.relpath(around, self.workspace.root).replace(os.sep, "/") if around else ".."
        if not paths.leaves_root(inside):
            return paths.join("", inside)
        holds_trees = any(
            "memor" in each for each in snapshot.folders if each != folder and paths.is_within(each, folder)
        )
        return None if holds_trees or not folder else folder

    def _ignored_unit(self, snapshot: DiskSnapshot, path: str) -> str:
        """A note that git ignores is read with the rest of its tree, if git ignores that too."""
        root = self._root_around(path, snapshot)
        return root if root and not snapshot.under(root) else path

    def _base_commits(self) -> list[str]:
        history, git = self.project.history, self.workspace.git
        base = history.merge_base(self.request.since) if history and self.request.since else None
        return [base, *(git.merging() if git and self.request.is_commit else ())] if base else []

    def _roots(self, base_snapshots: list[Snapshot]) -> Roots:
        snapshot = self.snapshot
        roots = self.project.find_roots(snapshot, self.project.notices)
        for base in base_snapshots:
            for root, profile in self.project.find_roots(base).items():
                # Deleting the file that marks a tree does not take it out of the check.
                is_absorbed = (
                    any(roots.get(folder) == "memex" for folder in paths.ancestors(root))
                    and paths.name_of(root) == "memory"
                )
                if root in snapshot.folders and not is_absorbed and (root not in roots or profile == "serena-indexed"):
                    roots[root] = profile
        for path in self.workspace.named if self.request.adopts_folders else ():
            if any(_covers(root, profile, path) for root, profile in roots.items()):
                continue
            is_folder = path in snapshot.folders
            holds_tree = is_folder and any(paths.is_within(root, path) for root in roots)
            if not holds_tree and any(map(paths.is_markdown, snapshot.under(path) if is_folder else [path])):
                roots[path if is_folder else paths.folder_of(path)] = "dotmemory"
        return roots

    def base(self, snapshot: Snapshot, commit: str | None = None) -> Base:
        """`snapshot` under today's config, with today's trees as well as its own."""
        roots = {root: profile for root, profile in self.roots.items() if root in snapshot.folders}
        trees = self.project.build(snapshot, self.project.find_roots(snapshot) | roots)
        for note in (note for tree in trees for note in tree.files.values() if note.unreadable is NOT_FETCHED):
            ids = [getattr(each, "ids", {}).get(note.source) for each in (snapshot, self.snapshot)]
            if ids[0] != ids[1]:
                raise MemlintError(
                    f"--since: the earlier {note.path} is not in this partial clone, and memlint does not fetch. "
                    f"Fetch it with `git diff {commit} -- {paths.folder_of(note.path) or '.'}`."
                )
        return Base(snapshot, trees, cache(partial(self._renames, snapshot, trees, commit)))

    def _renames(self, before: Snapshot, trees: list[Tree], commit: str | None) -> dict[str, str]:
        gone, added = before.modes.keys() - self.snapshot.modes.keys(), self.snapshot.modes.keys() - before.modes.keys()
        if not gone or not added or not self.project.history or not commit:
            return {}
        renames = self.project.history.renames_since(commit, self.request.source == "staged")
        old_texts = {
            note.path: note.document.text
            for tree in trees
            for note in tree.files.values()
            if note.path in gone and note.path not in renames
        }
        taken = set(renames.values())
        new_notes = (
            note for tree in self.trees for note in tree.files.values() if note.path in added and note.path not in taken
        )
        return _moved_unseen(old_texts, {note.path: note.document.text for note in new_notes}) | renames

    @cached_property
    def pending_renames(self) -> Mapping[str, str]:
        if self.bases:
            return self.bases[0].renames
        history, git = self.project.history, self.workspace.git
        if not history or not git or not history.head:
            return {}
        # Plumbing first, since most runs have no rename to look for.
        removed = git.run(
            "diff-index", "--cached", "--name-only", "--no-renames", "--diff-filter=D", history.head, "--"
        )
        return history.renames_since(history.head, staged=True) if removed else {}

    @cached_property
    def trees(self) -> list[Tree]:
        return self.trees_of(self.snapshot)

    def compare_with(self, before: Snapshot) -> None:
        """From now on, reports what `before` lacks in any note of these trees."""
        roots = tuple(tree.root for tree in self.trees)
        self.workspace = self.project.workspace = self.workspace._replace(named=roots)
        self.bases = [self.base(before)]
        del self.trees

    def trees_of(self, snapshot: Snapshot) -> list[Tree]:
        return self.project.build(snapshot, self.roots, self.bases, lambda: self.pending_renames)

    def is_named(self, path: str) -> bool:
        return not self.workspace.named or any(paths.is_within(path, named) for named in self.workspace.named)


def open_sessions(request: Request) -> list[Session]:
    home, workspaces = find_workspaces(request.cwd, request.paths)
    return [Session(request, workspace, home) for workspace in workspaces]


def _covers(root: str, profile: str, path: str) -> bool:
    """A Memex workspace leaves its dot folders to other trees."""
    return paths.is_within(path, root) and not (profile == "memex" and "/." in f"/{paths.below(path, root)}")


def _moved_unseen(old_texts: dict[str, str], new_texts: dict[str, str]) -> dict[str, str]:
    """Git shows no rename to an untracked file, but the same text under one new name is as sure a sign."""
    holders: dict[str, list[str]] = {}
    for path, text in new_texts.items():
        holders.setdefault(text, []).append(path)
    return {
        old: holders.pop(text)[0] for old, text in old_texts.items() if text.strip() and len(holders.get(text, ())) == 1
    }


def _read_config(request: Request, root: str, staged: Snapshot | None) -> Config:
    if request.config_file:
        text = read_text_file(os.path.join(request.cwd, request.config_file), "--config")
        return parse_config(text or "", request.config_file, RULE_NAMES)
    for name in CONFIG_FILES:
        if staged is None:
            text = read_text_file(os.path.join(root, name), "config", missing_ok=True)
        elif (data := staged.read(name)) is None:
            text = None
        elif (decoded := decode(data)) is None:
            raise MemlintError(f"config: {name} is not a text file")
        else:
            text = decoded.text
        if text is not None and (name != "pyproject.toml" or "memlint" in text):
            return parse_config(text, name, RULE_NAMES)
    return Config()
