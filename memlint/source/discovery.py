"""Finds the memory trees of a snapshot, and the files that belong to each."""

import re
from collections.abc import Collection, Iterator
from typing import NamedTuple

from memlint import paths
from memlint.parse.encoding import decode
from memlint.source.snapshot import SUBMODULE, Snapshot, Unreadable

LOOKED_FOR = ".memory/, .serena/memories/, .claude/memory/, .claude/agent-memory*/*/, memory/MEMORY.md and _MANIFEST.md"
MANIFEST = "_MANIFEST.md"

_CONVENTIONS = (
    (re.compile(r"/\.memory$"), "dotmemory"),
    (re.compile(r"/\.serena/memories$"), "serena"),
    (re.compile(r"/\.claude/(?:memory|agent-memory(?:-local)?/[^/]+|projects/[^/]+/memory)$"), "claude"),
)
_MEMEX_HEADING = re.compile(r"^#{1,6}[ \t]+\W*(?:hub map|tier\b)", re.MULTILINE | re.IGNORECASE)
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


def find_trees(snapshot: Snapshot, location: str, notices: list[str]) -> dict[str, str]:
    """Each tree's root and profile. `location` is the root's absolute path, which may itself be a tree's."""
    found: dict[str, str] = {}
    # A symlink or submodule is listed as a file.
    linked = [path for path in snapshot.modes if path.endswith(("memory", "memories")) or "agent-memory" in path]
    for folder in sorted([*snapshot.folders, *linked]):
        whole = f"{location}/{folder}" if folder else location
        profile = conventional_profile(whole) if "memor" in whole else None
        if profile is None and folder and paths.name_of(folder) == "memory":
            inside_another = any(above in found for above in paths.ancestors(folder))
            profile = "claude" if not inside_another and _has(snapshot, folder, "MEMORY") else None
        if profile and (root := _real_root(snapshot, folder, notices)) is not None:
            found.setdefault(root, profile)
    for root, profile in found.items():
        if profile == "serena" and any(
            paths.name_of(f).lower() == "memory-index.md" for f in _children(snapshot, root)
        ):
            found[root] = "serena-indexed"
    for manifest in [path for path in snapshot.modes if path.endswith(("_MANIFEST.md", "_MANIFEST.MD"))]:
        if paths.stem_of(manifest) == "_MANIFEST" and _is_memex_manifest(snapshot, manifest):
            found.pop(paths.join(paths.folder_of(manifest), "memory"), None)
            found[paths.folder_of(manifest)] = "memex"
    return found


def _has(snapshot: Snapshot, folder: str, stem: str) -> bool:
    return f"{folder}/{stem}.md" in snapshot.modes or f"{folder}/{stem}.MD" in snapshot.modes


def _children(snapshot: Snapshot, folder: str) -> Iterator[str]:
    return (path for path in snapshot.under(folder) if paths.folder_of(path) == folder)


def _is_memex_manifest(snapshot: Snapshot, path: str) -> bool:
    decoded = decode(snapshot.read(path) or b"")
    return bool(decoded and _MEMEX_HEADING.search(decoded.text))


def _real_root(snapshot: Snapshot, folder: str, notices: list[str]) -> str | None:
    if folder in snapshot.folders and folder not in snapshot.modes:
        return folder
    real = snapshot.real_path(folder)
    if real in snapshot.folders and real not in snapshot.modes:
        return real
    if snapshot.modes[folder] == SUBMODULE:
        notices.append(f"{folder} is another repository and was not linted; name it as a PATH to lint it")
    elif real != folder:
        if snapshot.shared_files(folder):
            return folder
        notices.append(
            f"{folder} is a symlink out of the repository and was not followed; name it as a PATH to lint it"
        )
    return None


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
