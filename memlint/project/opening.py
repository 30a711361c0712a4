"""Reads all that a run needs before it can lint: the snapshot and its bases, the config, and the trees' places."""

import os
from functools import partial

from memlint.errors import MemlintError
from memlint.project.project import BaseState, PrivateFolder, Project
from memlint.project.request import Request
from memlint.project.roots import find_roots, holds_markdown, missing_trees, unlisted_trees, with_earlier, with_named
from memlint.project.user_files import read_denied_terms, read_named_config, read_project_config
from memlint.project.workspace import Workspace, find_workspaces
from memlint.settings.config import Config
from memlint.settings.limits import Limits
from memlint.source.ancestry import merge_base
from memlint.source.blobs import Blobs
from memlint.source.disk import DiskSnapshot, plain_folder, working_tree
from memlint.source.history import History
from memlint.source.left_out import ignored_files
from memlint.source.snapshot import Snapshot
from memlint.source.stored import commit_snapshot, index_snapshot, not_fetched
from memlint.systems.discovery import owner_of
from memlint.systems.instructions import is_instruction_file, may_hold_instructions
from memlint.systems.locations import may_be_memory
from memlint.systems.private import find_harness, without_account


def open_projects(request: Request) -> list[Project]:
    """One for the repository, and one for each place outside it that a PATH names."""
    home, workspaces = find_workspaces(request.cwd, request.paths)
    return [_open(request, workspace, home.root) for workspace in workspaces]


def _open(request: Request, workspace: Workspace, home: str) -> Project:
    git = workspace.git
    if git is None and (flag := _flag_that_needs_git(request)):
        raise MemlintError(f"{flag} needs a git repository, and {workspace.root} is not in one")
    merged = list(git.merging()) if git and request.is_commit else []
    blobs = Blobs(git) if git else None
    snapshot, earlier = (
        _snapshots(request, workspace, blobs, home, merged) if blobs else (plain_folder(workspace.root), {})
    )
    workspace = workspace.spelled_like(snapshot)
    config = _config(request, workspace, snapshot, home)
    bases = tuple(BaseState(base, commit, find_roots(base, workspace, config, [])) for commit, base in earlier.items())
    notices = [] if request.is_commit else list(unlisted_trees(config, [snapshot, *earlier.values()], workspace.root))
    roots = find_roots(snapshot, workspace, config, notices)
    for base in bases:
        roots = with_earlier(roots, base.roots)
    known = roots
    if request.adopts_folders:
        roots = with_named(roots, snapshot, workspace, home)
    # A hook would repeat these on every commit.
    if request.adopts_folders and not (request.is_commit or request.source == "tracked"):
        from memlint.project.notices import adopted_folders, enclosing_tables, unread_configs

        notices += [*adopted_folders(known, roots, workspace), *enclosing_tables(known, config, snapshot)]
        notices += () if request.config_file or workspace.is_outside else unread_configs(roots, snapshot)
    if git and isinstance(snapshot, DiskSnapshot):
        # Only a tree that a PATH picks out may lead to shared notes. The whole repository is no such pick.
        snapshot.followed = [root for path in workspace.named if (root := owner_of(roots, path))]
    terms_files = {layer.denied_terms_file for layer in (config.top, *config.trees.values())}
    return Project(
        request,
        workspace,
        home,
        config,
        snapshot,
        roots,
        bases,
        History(blobs, Limits(**config.top.limits), sorted(roots)) if blobs else None,
        {file: read_denied_terms(file, home) for file in terms_files if file},
        *_harness(request, workspace),
        tuple(notices),
        tuple(missing_trees(config, snapshot)) if request.is_commit else (),
        bool(merged),
    )


def _flag_that_needs_git(request: Request) -> str | None:
    if request.is_commit or request.source == "tracked":
        return "--pre-commit"
    if request.source == "staged":
        return "--staged"
    return "--since" if request.since else None


def _snapshots(
    request: Request, workspace: Workspace, blobs: Blobs, home: str, merged: list[str]
) -> tuple[Snapshot, dict[str, Snapshot]]:
    """The state to lint, and each base by its commit."""
    git = blobs.git
    base = merge_base(git, request.since) if request.since else None
    snapshot: Snapshot
    if request.source == "staged":
        snapshot, first = index_snapshot(git, blobs, base)
    else:
        on_disk = working_tree(git, blobs, with_untracked=request.source == "disk")
        on_disk = _with_ignored_paths(on_disk, workspace, home)
        if request.reads_ignored_instructions:
            ignored = ignored_files(git, may_hold_instructions)
            on_disk = on_disk.with_untracked(
                each for each in ignored if is_instruction_file(each) and not may_be_memory(each)
            )
        snapshot, first = on_disk, None
    commits = dict.fromkeys([base, *merged] if base else [])
    earlier = {commit: first if first and commit == base else commit_snapshot(git, blobs, commit) for commit in commits}
    return snapshot, {
        commit: each.as_base_of(snapshot, partial(not_fetched, git, commit)) for commit, each in earlier.items()
    }


def _with_ignored_paths(snapshot: DiskSnapshot, workspace: Workspace, home: str) -> DiskSnapshot:
    """Adds each PATH that git ignores. A note comes with the rest of its tree, if git ignores that too."""
    for path in workspace.spelled_like(snapshot).named:
        if path and path not in snapshot.modes and not holds_markdown(snapshot, path):
            root = workspace.root_around(path, home)
            snapshot = snapshot.including(root if root and not holds_markdown(snapshot, root) else path)
    return snapshot


def _config(request: Request, workspace: Workspace, snapshot: Snapshot, home: str) -> Config:
    if request.config_file:
        config = read_named_config(request.config_file, request.cwd, request.unsaved)
    else:
        is_staged = request.source == "staged" and not workspace.is_outside
        config = read_project_config(home, snapshot if is_staged else None, request.unsaved)
    # The config's paths mean nothing outside its repository.
    return config._replace(trees={}, top=config.top._replace(exclude=None)) if workspace.is_outside else config


def _harness(request: Request, workspace: Workspace) -> tuple[PrivateFolder | None, str]:
    """The folder that `--harness` names, or why there is none."""
    folder = request.harness
    if folder == "auto":
        folder, where = find_harness(workspace.root, workspace.git)
        if folder is None:
            return None, f"`--harness auto` found no private folder for this project in {where}"
    if not folder:
        return None, ""
    real = os.path.realpath(os.path.join(request.cwd, os.path.expanduser(folder)))
    if not os.path.isdir(real):
        raise MemlintError(f"--harness: {folder} is not a folder")
    return PrivateFolder(plain_folder(real), real, without_account(folder)), ""
