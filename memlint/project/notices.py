"""What a run says when it may have taken a PATH or a config otherwise than it was meant."""

from collections.abc import Iterator

from memlint import paths
from memlint.project.roots import listed_folder
from memlint.project.workspace import Workspace
from memlint.settings.config import Config
from memlint.source.snapshot import Snapshot
from memlint.systems.discovery import Roots
from memlint.systems.locations import ANY_FOLDER, CONFIG_FILES
from memlint.wording import counted, listing

_LIKE_A_CONFIG = (".memlint.toml", "memlint.toml", ".memlintrc", ".memlint.yaml", ".memlint.yml", ".memlint.json")


def adopted_folders(known: Roots, roots: Roots, workspace: Workspace) -> Iterator[str]:
    """The trees that only a PATH makes trees of."""
    others = f" With no PATH, memlint checks the {counted(len(known), 'memory folder')} that it finds."
    for root, location in roots.items():
        if location == ANY_FOLDER != known.get(root):
            yield (
                f"`{workspace.shown(root) or '.'}` is not a known memory folder; it is checked as one because a PATH "
                f"leads there.{others * bool(known and not workspace.is_outside)}"
            )


def enclosing_tables(known: Roots, config: Config, snapshot: Snapshot) -> Iterator[str]:
    """Each `[[tree]]` that names a folder above a tree, and may have meant that tree."""
    configured = {listed_folder(snapshot, path) for path in config.trees}
    for folder in (root for root, location in known.items() if location == ANY_FOLDER):
        if inner := [root for root in known if root not in configured and paths.is_within(root, folder)]:
            yield (
                f"{config.source}: `{folder or '.'}` is not a known memory folder, so its `[[tree]]` adds a tree, and "
                f"sets nothing for {listing(inner)}. To set keys for that, give it as the `path`."
            )


def unread_configs(roots: Roots, snapshot: Snapshot) -> Iterator[str]:
    """Files that are named like the config, from the root down to each tree."""
    folders = {"", ".config", *roots, *(above for root in roots for above in paths.ancestors(root))}
    for path in sorted(paths.join(folder, name) for folder in folders for name in _LIKE_A_CONFIG):
        if path in snapshot.modes and path not in CONFIG_FILES:
            yield f"`{path}` is not read. The config is `.memlint.toml`, at the root of the repository."
