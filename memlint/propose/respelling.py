"""A path that changes only in case. Where case is ignored, `git apply` finds the new name taken by the old file."""

import os
from typing import NamedTuple

from memlint import paths
from memlint.errors import MemlintError
from memlint.graph.portability import caseless
from memlint.grouping import grouped
from memlint.project.project import Project
from memlint.propose.draft import Draft
from memlint.source.native import on_disk
from memlint.systems.discovery import owner_of
from memlint.wording import saved_as, shell_word


class Respelling(NamedTuple):
    # Of a file or a folder.
    old: str
    new: str
    # Rather than another note that takes the name of one which went.
    is_same_file: bool


def respelling_in(draft: Draft) -> Respelling | None:
    before = {*draft.original.modes, *draft.original.folders}
    gone = grouped(before - draft.snapshot.modes.keys() - draft.snapshot.folders, caseless)
    for path in draft.changed:
        for new in reversed([path, *paths.ancestors(path)]):
            if new not in before and (old := gone.get(caseless(new))):
                return Respelling(old[0], new, caseless(draft.original_path(path)) == caseless(path))
    return None


def ignores_case(project: Project, change: Respelling) -> bool:
    """Whether the disk, or git, takes the two spellings for one."""
    git = project.workspace.git
    if os.path.lexists(on_disk(project.workspace.root, change.new)):
        return True
    return git is not None and git.run("config", "--type=bool", "--default=false", "core.ignorecase").strip() == b"true"


def case_cautions(draft: Draft) -> tuple[str, ...]:
    """Refuses a change of case that would fail here, and cautions against one that would fail elsewhere."""
    if (change := respelling_in(draft)) is None:
        return ()
    what = f"{change.old} and {change.new} differ only in case"
    if not ignores_case(draft.project, change):
        return (f"{what}, so a patch for this does not apply on Windows or macOS",)
    advice = "Give each operation its own patch, and run `git add --all` after each."
    if change.is_same_file:
        advice = "Go through another name, from the top folder:\n" + "\n".join(_detour(draft.project, change))
    raise MemlintError(f"--rename: {what}, which git cannot follow in one step here. {advice}")


def _detour(project: Project, change: Respelling) -> list[str]:
    """Git has to be told of the name between, or its index keeps the old spelling."""
    is_folder = change.old in project.snapshot.folders
    old, new = (f"./{path}/" if is_folder else f"./{path}" for path in (change.old, change.new))
    between = f"./{change.old}-tmp/" if is_folder else f"./{paths.without_md(change.old)}-tmp.md"
    tree = shell_word(owner_of(project.roots, change.old) or ".")
    named = f" {tree}" if project.workspace.named else ""
    is_tracked = project.workspace.git and not project.snapshot.ignored
    commands = []
    for step in ((old, between), (between, new)):
        commands += [
            f"memlint{named} --propose --rename {' '.join(map(shell_word, step))} {saved_as('rename.patch')}",
            "git apply rename.patch",
            *([f"git add --all {tree}"] if is_tracked else []),
        ]
    return commands
