"""Finds the memory trees of a snapshot."""

from collections.abc import Iterator

from memlint import paths
from memlint.parse.encoding import decode
from memlint.patterns import compiled
from memlint.source.snapshot import SUBMODULE, Snapshot
from memlint.systems.instructions import is_instruction_file
from memlint.systems.locations import (
    CUES,
    GROUNDWORK_FILE,
    MARKERS,
    PARENTS_OF_TREES,
    Location,
    locations_at,
    project_of,
)
from memlint.systems.own_settings import groundwork_projects, read_groundwork

# Each tree's root, and the row of the table that it fits.
Roots = dict[str, Location]

_TELLING_ENDS = ("memory", "memories", *CUES, *PARENTS_OF_TREES, *MARKERS, GROUNDWORK_FILE)


def find_trees(snapshot: Snapshot, reached_as: str, notices: list[str]) -> Roots:
    """Each tree, by the table of locations. `reached_as` is the root's absolute path, which may itself be a tree's."""
    found: Roots = {}
    telling = [path for path in snapshot.modes if path.endswith(_TELLING_ENDS) or "agent-memory" in path]
    for seen_as, folder in sorted(set(_candidates(snapshot, reached_as, telling))):
        location = _location_of(snapshot, f"{reached_as}/{seen_as}" if seen_as else reached_as, folder, found)
        if location and (root := _real_root(snapshot, folder, notices)) is not None:
            is_indexed = location.profile == "serena" and _has_serena_index(snapshot, root)
            found.setdefault(root, location._replace(profile="serena-indexed") if is_indexed else location)
    found = {root: location for root, location in found.items() if not is_absorbed(found, root)}
    for project in groundwork_projects(telling):
        groundwork = read_groundwork(snapshot, project)
        for root, location in found.items():
            if location.profile in ("claude", "dotmemory") and project_of(root) == project:
                found[root] = location._replace(profile="groundwork")
        found = dict.fromkeys(groundwork.extra_trees if groundwork else (), Location("groundwork")) | found
    return found


def is_absorbed(roots: Roots, root: str) -> bool:
    above = roots.get(paths.folder_of(root)) if root else None
    return above is not None and above.absorbs == paths.name_of(root)


def _location_of(snapshot: Snapshot, absolute: str, folder: str, found: Roots) -> Location | None:
    real = (snapshot.real_path(folder) if folder in snapshot.modes else folder) or folder

    def holds(name: str) -> bool:
        if not name.endswith("*.md"):
            return paths.join(real, name) in snapshot.modes
        files = snapshot.under(paths.join(real, paths.folder_of(name)))
        return any(paths.is_markdown(path) and not is_instruction_file(paths.name_of(path)) for path in files)

    def has_marker_text(location: Location) -> bool:
        texts = (decode(snapshot.read(paths.join(real, name)) or b"") for name in location.markers)
        return any(each and compiled(location.marker_text).search(each.text) for each in texts)

    outer = (
        found[above] for above in paths.ancestors(folder) if above in found and covers(above, found[above], folder)
    )
    is_nested = any(not each.absorbs and not each.owns_only_listed for each in outer)
    for location in locations_at(absolute, holds, is_top=not folder):
        if not (location.is_outermost and is_nested) and (not location.marker_text or has_marker_text(location)):
            return location
    return None


def _candidates(snapshot: Snapshot, reached_as: str, telling: list[str]) -> Iterator[tuple[str, str]]:
    """Each possible root: the path by which an agent reaches it, and the one that is listed."""
    for cue in CUES:
        yield from ((folder, folder) for folder in snapshot.folders if cue in folder or cue in reached_as)
    for path in telling:
        if path.endswith(MARKERS):
            yield paths.folder_of(path), paths.folder_of(path)
            continue
        # A symlink or submodule is listed as a file.
        yield path, path
        real = snapshot.real_path(path) if snapshot.link_target(path) else None
        if real and paths.name_of(path) in PARENTS_OF_TREES:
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


def covers(root: str, location: Location, path: str) -> bool:
    """Whether a path is a tree's own. Some trees are only a part of their folder."""
    return paths.is_within(path, root) and location.covers(paths.below(path, root))


def files_of(snapshot: Snapshot, root: str, location: Location) -> list[str]:
    files = snapshot.under(root)
    return [path for path in files if location.covers(paths.below(path, root))] if location.owns else files


def owner_of(roots: Roots, path: str) -> str | None:
    """The innermost tree that holds a path."""
    return max((root for root, location in roots.items() if covers(root, location, path)), key=len, default=None)
