"""The one table of where trees live. The hook's shortcut reads it too, so it imports next to nothing."""

import re
from collections.abc import Callable
from typing import NamedTuple

from memlint.patterns import compiled

CLAUDE_INDEXES = ("MEMORY.md", "MEMORY.MD")
GROUNDWORK_FILE = ".groundwork/memory-loop.json"
CONFIG_FILES = (".memlint.toml", "pyproject.toml")


class Location(NamedTuple):
    profile: str
    # How messages name it.
    shown: str
    # A pattern for the end of the folder's path; empty for any folder.
    folder: str = ""
    # The folder must hold one of these files.
    markers: tuple[str, ...] = ()
    # A pattern that the marker's text must have.
    marker_text: str = ""
    # Inside another tree, such a folder is only a subfolder.
    is_outermost: bool = False
    # The tree that a subfolder of this name would be is part of this one.
    absorbs: str = ""


LOCATIONS = (
    Location("dotmemory", ".memory/", r"/\.memory"),
    Location("serena", ".serena/memories/", r"/\.serena/memories"),
    Location("claude", ".claude/memory/", r"/\.claude/(?:projects/[^/]+/)?memory"),
    Location("claude", ".claude/agent-memory*/*/", r"/\.claude/agent-memory(?:-local)?/[^/]+"),
    Location("claude", "memory/MEMORY.md", "/memory", CLAUDE_INDEXES, is_outermost=True),
    Location(
        "memex",
        "_MANIFEST.md",
        markers=("_MANIFEST.md", "_MANIFEST.MD"),
        marker_text=r"(?im)^#{1,6}[ \t]+\W*(?:hub map|tier\b)",
        absorbs="memory",
    ),
)
# Every `folder` above has this in it, which rules out most paths without a pattern.
CUE = "memor"
# The files that make a tree of a folder of any name.
FREE_MARKERS = tuple(name for location in LOCATIONS if not location.folder for name in location.markers)
LOOKED_FOR = f"{', '.join(location.shown for location in LOCATIONS[:-1])} and {LOCATIONS[-1].shown}"


def locations_at(folder: str, holds: Callable[[str], bool]) -> list[Location]:
    """The rows that a folder fits, by its path, with `/`, and by which files it `holds`."""
    fitting = (each for each in LOCATIONS if not each.folder or (CUE in folder and _match(each, folder)))
    return [each for each in fitting if not each.markers or any(map(holds, each.markers))]


def project_of(root: str) -> str:
    """The folder of the project that a tree belongs to."""
    match = next(filter(None, (_match(each, f"/{root}") for each in LOCATIONS if each.folder)), None)
    return root[: max(0, match.start() - 1)] if match else ""


def may_be_memory(path: str) -> bool:
    """Whether a folder of this path may be a tree by its name. It errs towards yes, since a symlink can rename one."""
    return CUE in path.rpartition("/")[0]


def _match(location: Location, folder: str) -> re.Match[str] | None:
    return compiled(f"(?:{location.folder})$").search(folder)
