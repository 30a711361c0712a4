"""Finds the memory trees of a snapshot, and the files that belong to each."""

import re
from collections.abc import Collection, Iterator
from typing import NamedTuple

from memlint import paths
from memlint.parse.encoding import decode
from memlint.patterns import regex
from memlint.source.snapshot import SUBMODULE, Snapshot, Unreadable
from memlint.source.systems import groundwork_projects, project_of, read_groundwork

LOOKED_FOR = ".memory/, .serena/memories/, .claude/memory/, .claude/agent-memory*/*/, memory/MEMORY.md and _MANIFEST.md"
MANIFEST = "_MANIFEST.md"
CLAUDE_INDEXES = ("MEMORY.md", "MEMORY.MD")

# Each tree's root, and the profile that its place calls for.
Roots = dict[str, str]

_CONVENTIONS = (
    (re.compile(r"/\.memory$"), "dotmemory"),
    (re.compile(r"/\.serena/memories$"), "serena"),
    (re.compile(r"/\.claude/(?:memory|agent-memory(?:-local)?/[^/]+|projects/[^/]+/memory)$"), "claude"),
)
_HOLDERS_OF_TREES = (".claude", ".serena", "agent-memory", "agent-memory-local")
_MEMEX_HEADING = regex(r"^#{1,6}[ \t]+\W*(?:hub map|tier\b)", re.MULTILINE | re.IGNORECASE)
_NOT_IN_MEMEX = frozenset(("memex", "node_modules", "__pycache__", "venv", "dist", "build"))
_BROKEN = Unreadable("is a symlink to nothing", "Point it at a file of the repository, or remove it.")
_ESCAPES = Unreadable("is a symlink that leaves the repository", "Replace it with the file itself, or remove it.")


class Member(NamedTuple):
    path: str
    # The listed file that has its bytes, which differs behind a symlink.
    source: str
    # Its real path, when that is outside the snapshot.
    shared: str = ""
    unreadable: Unreadable | None = None


def conventional_profile(absolute_folder: str) -> str | None:
    """The profile that a folder's own path calls for."""
    return next((name for pattern, name in _CONVENTIONS if pattern.search(absolute_folder)), None)


def find_trees(snapshot: Snapshot, location: str, notices: list[str]) -> Roots:
    """`location` is the root's absolute path, which may itself be a tree's."""
    found: Roots = {}
    for seen_as, folder in sorted(_candidates(snapshot)):
        profile = _profile_at(snapshot, f"{location}/{seen_as}" if seen_as else location, folder, found)
        if profile and (root := _real_root(snapshot, folder, notices)) is not None:
            is_indexed = profile == "serena" and _has_serena_index(snapshot, root)
            found.setdefault(root, "serena-indexed" if is_indexed else profile)
    for manifest in [path for path in snapshot.modes if path.endswith((MANIFEST, "_MANIFEST.MD"))]:
        if paths.stem_of(manifest) == "_MANIFEST" and _is_memex_manifest(snapshot, manifest):
            found.pop(paths.join(paths.folder_of(manifest), "memory"), None)
            found[paths.folder_of(manifest)] = "memex"
    for project in groundwork_projects(snapshot):
        groundwork = read_groundwork(snapshot, project)
        claude_style = (root for root, profile in found.items() if profile in ("claude", "dotmemory"))
        found |= {root: "groundwork" for root in claude_style if project_of(root) == project}
        found = dict.fromkeys(groundwork.extra_trees if groundwork else (), "groundwork") | found
    return found


def _candidates(snapshot: Snapshot) -> Iterator[tuple[str, str]]:
    """Each possible root: the path by which an agent reaches it, and the one that is listed."""
    yield from ((folder, folder) for folder in snapshot.folders)
    # A symlink or submodule is listed as a file.
    for path in snapshot.modes:
        if path.endswith(("memory", "memories", ".claude", ".serena")) or "agent-memory" in path:
            yield path, path
            real = snapshot.real_path(path) if snapshot.link_target(path) else None
            if real and paths.name_of(path) in _HOLDERS_OF_TREES:
                behind = (folder for folder in snapshot.folders if folder.startswith(f"{real}/"))
                yield from ((path + folder[len(real) :], folder) for folder in behind)


def _profile_at(snapshot: Snapshot, absolute: str, folder: str, found: Roots) -> str | None:
    if "memor" not in absolute:
        return None
    if profile := conventional_profile(absolute):
        return profile
    if not absolute.endswith("/memory") or any(above in found for above in paths.ancestors(folder)):
        return None
    real = snapshot.real_path(folder)
    has_index = real is not None and any(paths.join(real, name) in snapshot.modes for name in CLAUDE_INDEXES)
    return "claude" if has_index else None


def _has_serena_index(snapshot: Snapshot, root: str) -> bool:
    return any(paths.below(path, root).lower() == "memory-index.md" for path in snapshot.under(root))


def _is_memex_manifest(snapshot: Snapshot, path: str) -> bool:
    decoded = decode(snapshot.read(path) or b"")
    return bool(decoded and _MEMEX_HEADING.search(decoded.text))


def _real_root(snapshot: Snapshot, folder: str, notices: list[str]) -> str | None:
    if folder not in snapshot.modes:
        return folder
    real = snapshot.real_path(folder)
    if real in snapshot.folders and real not in snapshot.modes:
        return real
    if snapshot.modes[folder] == SUBMODULE:
        notices.append(f"{folder} is another repository and was not linted; name it as a PATH to lint it")
    elif real is not None and paths.leaves_root(real):
        if snapshot.shared_files(folder):
            return folder
        notices.append(f"{folder} is a symlink out of the repository and was not linted; name it as a PATH to lint it")
    elif real not in snapshot.modes:
        notices.append(f"{folder} is a symlink to nothing that git lists, and was not linted")
    return None


def covers(root: str, profile: str, path: str) -> bool:
    """Whether a path is a tree's own. A Memex workspace leaves its dot folders to other trees."""
    return paths.is_within(path, root) and not (profile == "memex" and "/." in f"/{paths.below(path, root)}")


def members(snapshot: Snapshot, root: str, other_roots: Collection[str], is_workspace: bool) -> list[Member]:
    """The files of a tree. A Memex workspace is a whole project, of which only the Markdown is memory."""
    inner = tuple(f"{other}/" for other in other_roots if other != root and paths.is_within(other, root))
    listed = [root] if root in snapshot.modes else snapshot.under(root)
    pending = [(path, path) for path in listed if not path.startswith(inner)]
    if is_workspace:
        pending = [pair for pair in pending if _is_memex_note(paths.below(pair[0], root))]
    found, expanded = [], {root}
    for path, source in pending:
        if snapshot.link_target(source) is None:
            if snapshot.modes[source] != SUBMODULE:
                found.append(Member(path, source))
            continue
        real = snapshot.real_path(source)
        if real is not None and paths.leaves_root(real):
            shared = snapshot.shared_files(source)
            found += [Member(path + file[len(source) :], file, outside) for file, outside in (shared or {}).items()]
            if not shared:
                found.append(Member(path, source, unreadable=_ESCAPES if shared is None else _BROKEN))
        elif real is not None and snapshot.modes.get(real, SUBMODULE) != SUBMODULE:
            found.append(Member(path, real))
        elif real is None or real not in snapshot.folders:
            found.append(Member(path, source, unreadable=_BROKEN))
        elif not any(paths.is_within(real, seen) or paths.is_within(seen, real) for seen in expanded):
            # Growing the list that is being walked visits the folder's files in turn.
            expanded.add(real)
            pending += [(path + file[len(real) :], file) for file in snapshot.under(real)]
    return sorted(found)


def _is_memex_note(path: str) -> bool:
    *folders, _ = path.split("/")
    skipped = any(folder.startswith(".") or folder in _NOT_IN_MEMEX for folder in folders)
    return paths.is_markdown(path) and not skipped and not paths.name_of(path).startswith(".")
