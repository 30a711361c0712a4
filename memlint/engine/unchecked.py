"""What a change holds that was not checked. The hook says so, since its silence means that all is well."""

from collections.abc import Iterator, Sequence

from memlint.engine.bases import Base
from memlint.engine.check import check
from memlint.graph import Note, Tree
from memlint.grouping import by_key
from memlint.project.project import Project
from memlint.rules import Rule
from memlint.source.snapshot import SUBMODULE, SYMLINK
from memlint.systems.discovery import files_of, owner_of


def skipped_rules(trees: Sequence[Tree], bases: Sequence[Base]) -> Iterator[str]:
    """The rules that guard privacy or could have blocked the change, and did not run on its files."""
    changed = {tree: {note.path for note in tree.scanned if _is_changed(tree, note, bases)} for tree in trees}
    checked = check(trees, lambda tree, rule: changed[tree] if _matters(tree, rule) else ())
    rules = by_key((reason, rule) for rule, reason in checked.skipped)
    return (f"skipped {', '.join(names)}: {reason}" for reason, names in rules.items())


def _matters(tree: Tree, rule: Rule) -> bool:
    is_asked_for = not rule.needs_harness or bool(tree.facts.harness_absence)
    return is_asked_for and (rule.guards_privacy or rule.severity == "error")


def _is_changed(tree: Tree, note: Note, bases: Sequence[Base]) -> bool:
    blob = tree.snapshot.blob_id(note.source)
    return not any(
        (old.document, old.unreadable) == (note.document, note.unreadable)
        and (note.document.data or blob in (None, old_tree.snapshot.blob_id(old.source)))
        for old_tree, old in filter(None, (base.before(note.path) for base in bases))
    )


def mixed_notes(trees: Sequence[Tree], bases: Sequence[Base]) -> Iterator[str]:
    """The UTF-16 and UTF-32 notes that gained UTF-8 text, which decodes as noise if it decodes at all."""
    for tree in trees:
        for note in tree.scanned:
            if note.document.encoding.is_wide and _is_changed(tree, note, bases):
                earlier = (old for _, old in filter(None, (base.before(note.path) for base in bases)))
                if _narrow_lines(note).difference(*map(_narrow_lines, earlier)):
                    yield (
                        f"{note.path} is {note.document.encoding.label} and seems to have gained UTF-8 text, "
                        "which was only scanned for secrets. Save it as UTF-8."
                    )


def _narrow_lines(note: Note) -> set[str]:
    """Those of several words: a CJK text has other runs of plain bytes by chance."""
    lines = note.document.byte_view.text.split("\n")[:-1] if note.document.byte_view else ()
    return {line.strip() for line in lines if line[-2:].strip() and " " in line.rpartition("  ")[2].strip()}


def _differs(project: Project, path: str) -> bool:
    """Whether no base has the file as it is. Of a file on the disk, only a new one is known to differ."""
    blob = project.snapshot.blob_id(path)
    return not any(
        path in base.snapshot.modes and blob in (None, base.snapshot.blob_id(path)) for base in project.bases
    )


def unread_instructions(project: Project, trees: Sequence[Tree], only_changed: bool = False) -> list[str]:
    """A line for each instruction file that could not be read."""
    if only_changed and project.bases:
        differing = project.snapshot.differing_from(project.bases[0].snapshot)
        if all(owner_of(project.roots, path) is not None for path in differing):
            return []
    lines = {}
    for around in (tree.surroundings for tree in trees):
        wanted = {
            path
            for path, names in around.instruction_files.items()
            if not only_changed
            or project.request.source != "staged"
            or any(_differs(project, each) for each in (path, *names) if each in project.snapshot.modes)
        }
        if not wanted:
            continue
        for path, why in around.unread_instructions().items():
            if path in wanted:
                lines[path] = f"{path} {why.reason}, so its references into memory were not checked. {why.advice}"
    return list(lines.values())


def unfollowed(project: Project, trees: Sequence[Tree]) -> Iterator[str]:
    """The changed submodules and symlinks that stand for a tree, or for a part of one."""
    snapshot = project.snapshot
    if project.notices:
        for path in snapshot.modes:
            if snapshot.modes[path] in (SUBMODULE, SYMLINK) and _differs(project, path):
                yield from (notice for notice in project.notices if notice.startswith(f"{path} "))
    for tree in trees:
        for path in files_of(snapshot, tree.root, project.roots[tree.root]):
            if snapshot.modes[path] == SUBMODULE and not tree.settings.excludes(path) and _differs(project, path):
                yield f"{path} is another repository and was not linted; name it as a PATH to lint it"
