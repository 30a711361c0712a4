"""Where an event may have touched memory, as far as can be told without reading a note."""

import os
from collections.abc import Iterator
from typing import NamedTuple

from memlint.cli.agent_hook.tools import Write
from memlint.cli.shortcut import edits_are_harmless, may_be_in_configured_tree
from memlint.paths import is_markdown
from memlint.project.workspace import known_tree_around, repository_of
from memlint.source.git import Git
from memlint.source.native import from_native, is_inside, on_disk, relative_to
from memlint.source.spelling import true_path
from memlint.systems.instructions import is_instruction_file
from memlint.systems.locations import CLAUDE_INDEXES, CONFIG_FILES, GROUNDWORK_FILE, OPENCLAW_NOTES
from memlint.systems.private import private_root


class Place(NamedTuple):
    # The folder whose config applies.
    project: str
    is_private: bool


def writes_by_place(writes: list[Write], cwd: str, config_file: str | None) -> dict[Place, list[Write]]:
    """Leaves out the files that are plainly not memory, as most are."""
    found: dict[Place, list[Write]] = {}
    for write in _carried_out(writes):
        places = (_place_of(path, cwd, config_file) for path in (write.path, write.moved_from) if path)
        if place := next(filter(None, places), None):
            found.setdefault(place, []).append(write)
    return found


def reads_by_place(files: list[str], cwd: str, config_file: str | None) -> dict[Place, list[str]]:
    """Keeps only what may be a note. Any other Markdown is read far more often, so this asks git nothing."""
    found: dict[Place, list[str]] = {}
    for file in dict.fromkeys(files):
        place = _place_of(file, cwd, config_file)
        if place and (place.is_private or _may_be_note(file, place.project, config_file)):
            found.setdefault(place, []).append(file)
    return found


def _may_be_note(file: str, project: str, config_file: str | None) -> bool:
    return (
        os.path.basename(file) in (*CLAUDE_INDEXES, *OPENCLAW_NOTES)
        or any(known_tree_around(each, project) for each in {file, true_path(file)})
        or may_be_in_configured_tree(project, from_native(relative_to(file, project)), config_file)
    )


def _carried_out(writes: list[Write]) -> Iterator[Write]:
    """Those that the disk bears out. A host may also report a call that failed."""
    for write in writes:
        can_exist = _can_name_a_file(write.path) and _can_name_a_file(write.moved_from or "")
        if can_exist and os.path.isfile(write.path) != write.deletes and not os.path.isdir(write.path):
            yield write._replace(moved_from=None) if os.path.lexists(write.moved_from or "") else write


def _can_name_a_file(path: str) -> bool:
    try:
        return b"\0" not in os.fsencode(path)
    except UnicodeEncodeError:
        return False


def _place_of(path: str, cwd: str, config_file: str | None) -> Place | None:
    folder = os.path.dirname(path)
    project = repository_of(cwd) or os.environ.get("CLAUDE_PROJECT_DIR") or cwd
    if any(private_root(each, project) for each in (folder, true_path(folder))):
        return Place(project, True)
    # The agent may be writing in another checkout than the one it started in.
    project = repository_of(path) or project
    is_near = known_tree_around(folder, project) is not None or _may_concern_a_tree(path, project, config_file)
    return Place(project, False) if is_near else None


def _may_concern_a_tree(path: str, project: str, config_file: str | None) -> bool:
    """It may point into one, or be in one that a settings file names or a symlink leads to."""
    if not is_inside(true_path(path), true_path(project)):
        return False
    has_settings = any(os.path.exists(os.path.join(project, name)) for name in (*CONFIG_FILES, GROUNDWORK_FILE))
    return _is_prose(from_native(path)) or has_settings or bool(config_file)


def _is_prose(path: str) -> bool:
    return is_markdown(path) or is_instruction_file(path)


def changed_repositories(folders: list[str], config_file: str | None) -> list[str]:
    """Those around these folders whose uncommitted changes could affect a tree."""
    roots = dict.fromkeys(filter(None, (repository_of(true_path(folder)) for folder in folders)))
    return [root for root in roots if _may_have_new_findings(Git(root), config_file)]


def _may_have_new_findings(git: Git, config_file: str | None) -> bool:
    listing = git.text(
        "status", "--porcelain", "-z", "--no-renames", "--untracked-files=all", "--ignore-submodules=dirty"
    )
    states = {entry[3:]: entry[:2] for entry in listing.split("\0")[:-1]}
    # The commit hook's shortcut reads git's index, which lacks these edits. It is asked only about plain code.
    is_code = all(
        not state.strip(" AM?") and not _is_prose(path) and not os.path.islink(on_disk(git.root, path))
        for path, state in states.items()
    )
    return bool(states) and not (is_code and edits_are_harmless(git, list(states), config_file))
