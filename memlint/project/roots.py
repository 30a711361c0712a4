"""Settles which trees a workspace has: those of known locations, of the config, of a base, and of the PATHs."""

import os
from collections.abc import Iterator, Sequence

from memlint import paths
from memlint.errors import MemlintError
from memlint.project.workspace import Workspace
from memlint.settings.config import Config
from memlint.source.native import on_disk
from memlint.source.snapshot import Snapshot
from memlint.systems.discovery import Roots, find_trees, is_absorbed, owner_of
from memlint.systems.instruction_files import is_read_as_instructions
from memlint.systems.instructions import is_instruction_file
from memlint.systems.locations import ANY_FOLDER, CLAUDE_INDEXES, OPENCLAW, Location


def find_roots(snapshot: Snapshot, workspace: Workspace, config: Config, notices: list[str]) -> Roots:
    roots = find_trees(snapshot, workspace.location, notices)
    for path, layer in config.trees.items():
        folder = listed_folder(snapshot, path)
        # A `[[tree]]` is all of its folder, even where only a `MEMORY.md` at the root would be found.
        if folder is not None and (folder not in roots or roots[folder].is_only_at_top):
            roots[folder] = OPENCLAW if layer.profile == OPENCLAW.profile else ANY_FOLDER
    return roots


def listed_folder(snapshot: Snapshot, path: str) -> str | None:
    """The real folder of a configured tree."""
    folder = snapshot.find(snapshot.real_path(path) or path)
    return folder if folder in snapshot.folders else None


def with_earlier(roots: Roots, earlier: Roots) -> Roots:
    """Adds the trees of a base, so that deleting the file that marks a tree does not take it out of the check."""
    lost = {root: each for root, each in earlier.items() if root not in roots or each.profile == "serena-indexed"}
    return roots | {root: each for root, each in lost.items() if not is_absorbed(roots, root)}


def with_named(known: Roots, snapshot: Snapshot, workspace: Workspace, home: str) -> Roots:
    """Adds a tree for each PATH that holds Markdown, and is neither in a tree nor above one."""
    if "" in known and known[""].is_only_at_top and _is_all_notes(snapshot, workspace):
        known = {root: each for root, each in known.items() if root}
    roots = dict(known)
    for path in sorted(workspace.named, key=lambda path: len(workspace.root_around(path, home))):
        is_known = owner_of(roots, path) is not None or any(paths.is_within(root, path) for root in known)
        if not is_known and not (known and is_read_as_instructions(snapshot, path)) and holds_markdown(snapshot, path):
            root = workspace.root_around(path, home)
            if root in roots:  # a tree that is only a part of its folder, and does not take this PATH for its own
                root = path if path in snapshot.folders else paths.folder_of(path)
            if root not in roots or roots[root].is_only_at_top:
                roots[root] = Location("claude") if workspace.is_private(root, home) else ANY_FOLDER
    return roots


def _is_all_notes(snapshot: Snapshot, workspace: Workspace) -> bool:
    """Whether a PATH names a folder of notes whose index is its `MEMORY.md`, rather than a project that has one."""
    if not workspace.named or set(workspace.named) <= set(CLAUDE_INDEXES):
        return False
    index = b"".join(snapshot.read(name) or b"" for name in CLAUDE_INDEXES).decode(errors="replace")
    others = [
        path
        for path in snapshot.modes
        if path not in CLAUDE_INDEXES and not path.startswith(".") and not is_instruction_file(path)
    ]
    return (
        workspace.is_outside
        or 2 * sum(paths.is_markdown(path) and paths.stem_of(path) in index for path in others) >= len(others) > 0
    )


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
    """Used for a commit, which must not fail because a configured tree has moved."""
    for path in config.trees:
        if listed_folder(snapshot, path) is None:
            yield (
                f"{config.source}: git has no files of the tree `{path}`, so it was not checked. "
                "Correct its `path`, or remove it."
            )


def holds_markdown(snapshot: Snapshot, path: str) -> bool:
    return any(map(paths.is_markdown, [path] if path in snapshot.modes else snapshot.under(path)))
