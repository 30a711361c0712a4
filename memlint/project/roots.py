"""Settles which trees a workspace has: those of known locations, of the config, of a base, and of the PATHs."""

import os
from collections.abc import Iterator, Sequence

from memlint import paths
from memlint.errors import MemlintError
from memlint.project.workspace import Workspace
from memlint.settings.config import Config
from memlint.source.native import on_disk
from memlint.source.snapshot import Snapshot
from memlint.systems.discovery import Roots, find_trees, owner_of
from memlint.systems.instructions import is_instruction_file
from memlint.systems.locations import LOCATIONS


def find_roots(snapshot: Snapshot, workspace: Workspace, config: Config, notices: list[str]) -> Roots:
    configured = (listed_folder(snapshot, path) for path in config.trees)
    return {folder: "dotmemory" for folder in configured if folder is not None} | find_trees(
        snapshot, workspace.location, notices
    )


def listed_folder(snapshot: Snapshot, path: str) -> str | None:
    """The real folder of a configured tree."""
    folder = snapshot.find(snapshot.real_path(path) or path)
    return folder if folder in snapshot.folders else None


def with_earlier(roots: Roots, earlier: Roots) -> Roots:
    """Adds the trees of a base, so that deleting the file that marks a tree does not take it out of the check."""
    roots = dict(roots)
    for root, profile in earlier.items():
        is_absorbed = any(
            each.absorbs == paths.name_of(root) and each.profile == roots.get(paths.folder_of(root))
            for each in LOCATIONS
        )
        is_lost = root not in roots or profile == "serena-indexed"
        if is_lost and not is_absorbed:
            roots[root] = profile
    return roots


def with_named(known: Roots, snapshot: Snapshot, workspace: Workspace, home: str) -> Roots:
    """Adds a tree for each PATH that holds Markdown, and is neither in a tree nor above one."""
    roots = dict(known)
    for path in sorted(workspace.named, key=lambda path: len(workspace.root_around(path, home))):
        is_known = owner_of(roots, path) is not None or any(paths.is_within(root, path) for root in known)
        if not is_known and not (known and is_instruction_file(path)) and holds_markdown(snapshot, path):
            root = workspace.root_around(path, home)
            if root in roots:  # a Memex workspace, which does not take this PATH for its own
                root = path if path in snapshot.folders else paths.folder_of(path)
            roots.setdefault(root, "claude" if workspace.is_private(root, home) else "dotmemory")
    return roots


def unlisted_trees(config: Config, snapshots: Sequence[Snapshot], top: str) -> Iterator[str]:
    """A notice for each configured tree that git lists nothing of. Raises if one is not even on the disk."""
    for path in config.trees:
        if all(listed_folder(snapshot, path) is None for snapshot in snapshots):
            if not os.path.isdir(on_disk(top, path)):
                raise MemlintError(
                    f"{config.source}: the tree `{path}` is not a folder. Correct its `path`, or remove it."
                )
            yield f"git lists no file in the tree `{path}`; name it as a PATH to lint it"


def missing_trees(config: Config, snapshot: Snapshot) -> Iterator[str]:
    """For a commit, which a tree that has moved must not stop."""
    for path in config.trees:
        if listed_folder(snapshot, path) is None:
            yield (
                f"{config.source}: git has no files of the tree `{path}`, so it was not checked. "
                "Correct its `path`, or remove it."
            )


def holds_markdown(snapshot: Snapshot, path: str) -> bool:
    return any(map(paths.is_markdown, [path] if path in snapshot.modes else snapshot.under(path)))
