"""The files that belong to a tree, through any symlinks."""

from typing import NamedTuple

from memlint import paths
from memlint.patterns import regex
from memlint.source.snapshot import SUBMODULE, Snapshot, Unreadable
from memlint.systems.discovery import Roots, files_of, owner_of
from memlint.systems.locations import ANY_FOLDER

_NOT_IN_MEMEX = frozenset(("memex", "node_modules", "__pycache__", "venv", "dist", "build"))
_EDITOR_PREFIXES = (".#", "~$", ".~", "._")
_SWAP_FILE = regex(r"#.*#|\..*\.(?:sw[a-p]|swx|kate-swp|un~)|.*\.sw[op]|.*___jb_(?:tmp|old)___")
_BROKEN = Unreadable("is a symlink to nothing", "Point it at a file of the repository, or remove it.")
_ESCAPES = Unreadable("is a symlink that leaves the repository", "Replace it with the file itself, or remove it.")


class Member(NamedTuple):
    path: str
    # The listed file that has its bytes, which differs behind a symlink.
    source: str
    # Its real path, when that is outside the snapshot.
    shared: str = ""
    unreadable: Unreadable | None = None


def members(snapshot: Snapshot, root: str, roots: Roots, is_whole_project: bool) -> list[Member]:
    """The files of a tree. A Memex workspace is a whole project, of which only the Markdown is memory."""
    inner = tuple(
        f"{other}/" for other in roots if not roots[other].owns and other != root and paths.is_within(other, root)
    )
    listed = [root] if root in snapshot.modes else files_of(snapshot, root, roots.get(root, ANY_FOLDER))
    partial = {
        other: each for other, each in roots.items() if each.owns and other != root and paths.is_within(other, root)
    }
    pending = [
        (path, path) for path in listed if not path.startswith(inner) and not (partial and owner_of(partial, path))
    ]
    if is_whole_project:
        pending = [pair for pair in pending if _is_memex_note(paths.below(pair[0], root))]
    found, expanded = [], {root}
    for path, source in pending:
        if snapshot.link_target(source) is None:
            if snapshot.modes[source] != SUBMODULE:
                found.append(Member(path, source))
            continue
        if is_editor_file(path):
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


def is_editor_file(path: str) -> bool:
    """A lock or swap file, which an editor keeps beside a note that is open."""
    name = paths.name_of(path)
    return name.startswith(_EDITOR_PREFIXES) or (not paths.is_markdown(name) and bool(_SWAP_FILE.fullmatch(name)))


def _is_memex_note(path: str) -> bool:
    *folders, _ = path.split("/")
    skipped = any(folder.startswith(".") or folder in _NOT_IN_MEMEX for folder in folders)
    return paths.is_markdown(path) and not skipped and not paths.name_of(path).startswith(".")
