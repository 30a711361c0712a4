"""Finds the memory trees of a snapshot."""

from collections.abc import Iterator

from memlint import paths
from memlint.parse.encoding import decode
from memlint.patterns import compiled
from memlint.settings.profiles import PROFILES
from memlint.source.snapshot import SUBMODULE, Snapshot
from memlint.systems.locations import CUE, FREE_MARKERS, Location, locations_at, project_of
from memlint.systems.own_settings import groundwork_projects, read_groundwork

# Each tree's root, and the profile that its place calls for.
Roots = dict[str, str]

_HOLDERS_OF_TREES = (".claude", ".serena", "agent-memory", "agent-memory-local")
_TELLING_ENDS = ("memory", "memories", *_HOLDERS_OF_TREES, *FREE_MARKERS)


def find_trees(snapshot: Snapshot, reached_as: str, notices: list[str]) -> Roots:
    """Each tree, by the table of locations. `reached_as` is the root's absolute path, which may itself be a tree's."""
    found: Roots = {}
    absorbed = []
    for seen_as, folder in sorted(set(_candidates(snapshot, reached_as))):
        location = _location_of(snapshot, f"{reached_as}/{seen_as}" if seen_as else reached_as, folder, found)
        if location and (root := _real_root(snapshot, folder, notices)) is not None:
            is_indexed = location.profile == "serena" and _has_serena_index(snapshot, root)
            found.setdefault(root, "serena-indexed" if is_indexed else location.profile)
            absorbed += [paths.join(root, location.absorbs)] if location.absorbs else []
    found = {root: profile for root, profile in found.items() if root not in absorbed}
    for project in groundwork_projects(snapshot):
        groundwork = read_groundwork(snapshot, project)
        claude_style = (root for root, profile in found.items() if profile in ("claude", "dotmemory"))
        found |= {root: "groundwork" for root in claude_style if project_of(root) == project}
        found = dict.fromkeys(groundwork.extra_trees if groundwork else (), "groundwork") | found
    return found


def _location_of(snapshot: Snapshot, absolute: str, folder: str, found: Roots) -> Location | None:
    real = snapshot.real_path(folder) if folder in snapshot.modes else folder
    if real is None:
        real = folder

    def has_marker_text(location: Location) -> bool:
        texts = (decode(snapshot.read(paths.join(real, name)) or b"") for name in location.markers)
        return any(each and compiled(location.marker_text).search(each.text) for each in texts)

    is_nested = any(above in found and not PROFILES[found[above]].is_whole_project for above in paths.ancestors(folder))
    fitting = [
        location
        for location in locations_at(absolute, lambda name: paths.join(real, name) in snapshot.modes)
        if not (location.is_outermost and is_nested) and (not location.marker_text or has_marker_text(location))
    ]
    # What a file says of its folder is surer than the folder's name.
    return max(fitting, key=lambda location: bool(location.marker_text), default=None)


def _candidates(snapshot: Snapshot, reached_as: str) -> Iterator[tuple[str, str]]:
    """Each possible root: the path by which an agent reaches it, and the one that is listed."""
    yield from ((folder, folder) for folder in snapshot.folders if CUE in folder or CUE in reached_as)
    for path in [path for path in snapshot.modes if path.endswith(_TELLING_ENDS) or "agent-memory" in path]:
        if path.endswith(FREE_MARKERS):
            yield paths.folder_of(path), paths.folder_of(path)
            continue
        # A symlink or submodule is listed as a file.
        yield path, path
        real = snapshot.real_path(path) if snapshot.link_target(path) else None
        if real and paths.name_of(path) in _HOLDERS_OF_TREES:
            behind = (folder for folder in snapshot.folders if folder.startswith(f"{real}/"))
            yield from ((path + folder[len(real) :], folder) for folder in behind)


def _has_serena_index(snapshot: Snapshot, root: str) -> bool:
    return any(paths.below(path, root).lower() == "memory-index.md" for path in snapshot.under(root))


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
    return paths.is_within(path, root) and not (
        PROFILES[profile].is_whole_project and "/." in f"/{paths.below(path, root)}"
    )


def owner_of(roots: Roots, path: str) -> str | None:
    """The innermost tree that holds a path."""
    return max((root for root, profile in roots.items() if covers(root, profile, path)), key=len, default=None)
