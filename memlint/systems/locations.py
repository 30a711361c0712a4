"""The one table of where trees live. The hook's shortcut reads it too, so it imports next to nothing."""

import re
from collections.abc import Callable, Iterable, Iterator
from typing import NamedTuple

from memlint.patterns import compiled

CLAUDE_INDEXES = ("MEMORY.md", "MEMORY.MD")
# What OpenClaw keeps beside its index.
OPENCLAW_NOTES = ("USER.md", "USER.MD", "DREAMS.md", "DREAMS.MD")
SERENA_FOLDER = ".serena/memories"
GROUNDWORK_FILE = ".groundwork/memory-loop.json"
CONFIG_FILES = (".memlint.toml", "pyproject.toml")
_TASK_FILES = {
    **dict.fromkeys(("/makefile", "/gnumakefile", ".mk"), "make"),
    **dict.fromkeys(("/justfile", "/.justfile", ".just"), "just"),
    "/package.json": "npm",
}
_TASK_ENDS = tuple(_TASK_FILES)


class Location(NamedTuple):
    profile: str
    # How messages name it.
    shown: str = ""
    # A pattern for the end of the folder's path; empty for any folder.
    folder: str = ""
    # The folder must hold one of these, where `*.md` is any Markdown but a README and its kin.
    markers: tuple[str, ...] = ()
    # A pattern that the marker's text must have.
    marker_text: str = ""
    # The folder must hold this too, and none of `unless`.
    beside: str = ""
    unless: tuple[str, ...] = ()
    is_only_at_top: bool = False
    # Inside another tree, such a folder is only a subfolder.
    is_outermost: bool = False
    # The tree that a subfolder of this name would be is part of this one.
    absorbs: str = ""
    # A pattern for the start of the paths in the folder that are the tree's; empty for all.
    owns: str = ""
    # Of those paths, only the index and the notes that it lists.
    owns_only_listed: bool = False
    # Text that every match of `folder` has. Only paths with it are looked at, unless a marker's name shows the tree.
    cue: str = "memor"

    @property
    def is_found_by_cue(self) -> bool:
        """Whether no marker's name shows it."""
        return all("*" in name for name in self.markers)

    def covers(self, inner_path: str) -> bool:
        return not self.owns or not inner_path or compiled(self.owns).match(inner_path) is not None


_OPENCLAW_FILES = "|".join(f"{re.escape(name)}$" for name in (*CLAUDE_INDEXES, *OPENCLAW_NOTES))
# For a folder that only the config or a PATH makes a tree of.
ANY_FOLDER = Location("dotmemory")
OPENCLAW = Location(
    "openclaw",
    "MEMORY.md or SOUL.md beside memory/",
    markers=(*CLAUDE_INDEXES, "SOUL.md"),
    beside="memory/*.md",
    unless=tuple(f"memory/{name}" for name in CLAUDE_INDEXES),
    is_outermost=True,
    owns=rf"{_OPENCLAW_FILES}|memory(?:/|$)",
)
# Where a folder fits several rows, the first wins.
LOCATIONS = (
    Location(
        "memex",
        "_MANIFEST.md",
        markers=("_MANIFEST.md", "_MANIFEST.MD"),
        marker_text=r"(?im)^#{1,6}[ \t]+\W*(?:hub map|tier\b)",
        absorbs="memory",
        owns=r"(?!\.|.*/\.)",
    ),
    Location("dotmemory", ".memory/", r"/\.memory"),
    Location("serena", ".serena/memories/", r"/\.serena/memories"),
    Location("lovable", ".lovable/memory/", r"/\.lovable/memory"),
    Location("claude", ".claude/memory/", r"/\.claude/(?:projects/[^/]+/)?memory"),
    Location("claude", ".claude/agent-memory*/*/", r"/\.claude/agent-memory(?:-local)?/[^/]+"),
    Location("claude", ".*/memory/, .*/memories/", r"/\.[^/]+/memor(?:y|ies)", ("*.md",), is_outermost=True),
    Location("claude", "memory/MEMORY.md", "/memory", CLAUDE_INDEXES, is_outermost=True),
    Location("memory-bank", "memory-bank/", r"(?:/\.[^/]+(?:/rules)?)?/memory-bank", ("*.md",), is_outermost=True),
    Location(
        "claude",
        ".claude/MEMORY.md, .agents/MEMORY.md",
        r"/\.claude(?:/agent-memory)?|/\.agents",
        CLAUDE_INDEXES,
        owns=r"(?!CLAUDE\.|AGENTS\.|(?:agents|commands|rules|skills)/)",
        owns_only_listed=True,
    ),
    OPENCLAW,
    Location("openclaw", "MEMORY.md at the root", markers=CLAUDE_INDEXES, is_only_at_top=True, owns=_OPENCLAW_FILES),
)


def cues_of(locations: Iterable[Location]) -> tuple[str, ...]:
    """The cues of the rows that no marker's name shows. Raises for a row that could never be found."""
    by_path = [each for each in locations if each.is_found_by_cue]
    for each in by_path:
        if not each.cue or each.cue not in each.folder:
            raise ValueError(f"the location {each.shown} needs a marker file, or a `cue` that its `folder` spells out")
    return tuple(dict.fromkeys(each.cue for each in by_path))


CUES = cues_of(LOCATIONS)
# The folders on the way to a tree that lack a cue or hold several trees.
PARENTS_OF_TREES = (".claude", ".serena", "agent-memory", "agent-memory-local")
MARKERS = tuple(dict.fromkeys(name for location in LOCATIONS for name in location.markers if "*" not in name))
LOOKED_FOR = f"{', '.join(location.shown for location in LOCATIONS[:-1])} and {LOCATIONS[-1].shown}"


def locations_at(folder: str, holds: Callable[[str], bool], is_top: bool = False) -> Iterator[Location]:
    """The rows that fit a folder. Its path uses `/`, and `holds` says whether it has a file of some name."""
    for each in LOCATIONS:
        is_placed = (not each.folder or _match(each, folder)) and (is_top or not each.is_only_at_top)
        is_marked = is_placed and (not each.markers or any(map(holds, each.markers)))
        if is_marked and (not each.beside or holds(each.beside)) and not any(map(holds, each.unless)):
            yield each


def project_of(root: str) -> str:
    """The folder of the project that a tree belongs to."""
    match = next(filter(None, (_match(each, f"/{root}") for each in LOCATIONS if each.folder)), None)
    return root[: max(0, match.start() - 1)] if match else ""


def task_runner_of(path: str) -> str:
    """The tool whose tasks a file defines, or ""."""
    path = f"/{path.lower()}"
    return next(_TASK_FILES[end] for end in _TASK_ENDS if path.endswith(end)) if path.endswith(_TASK_ENDS) else ""


def may_be_memory(path: str) -> bool:
    """Whether a folder of this path may be a tree by its name. It errs towards yes, since a symlink can rename one."""
    folder, _, name = path.rpartition("/")
    return any(cue in folder for cue in CUES) or name in MARKERS or name in OPENCLAW_NOTES


def _match(location: Location, folder: str) -> re.Match[str] | None:
    if location.cue not in folder and location.is_found_by_cue:
        return None
    return compiled(f"(?:{location.folder})$").search(folder)
