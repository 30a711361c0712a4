"""Which fixes a tree's own contract allows."""

from memlint.model import Edit, Fix, Problem, Withheld
from memlint.tree.note import Note
from memlint.tree.retire import links_left
from memlint.tree.tree import Tree


def permitted_fix(tree: Tree, problem: Problem, is_privacy: bool, with_edits: bool = True) -> Fix | Withheld | None:
    has_restrictions = tree.derived(_has_restrictions)
    fix = problem.offered_fix(with_edits or has_restrictions)
    if not isinstance(fix, Fix) or not has_restrictions:
        return fix
    for path in fix.paths:
        if (note := tree.files.get(path)) and note.shared and path not in fix.removals:
            return Withheld(f"{path} is a symlink to {note.shared}, which other projects may share; change it there")
    if tree.profile.has_lifecycle and not is_privacy:
        touched = [tree.files[edit.path] for edit in fix.edits if _is_protected(tree, tree.files[edit.path], edit)]
        for move in fix.moves:
            linking = links_left(tree, move.source, list(fix.edits))
            touched += [note for note, each in linking if each.via == "path" and _is_protected(tree, note, None)]
        if touched:
            return Withheld(
                f"groundwork leaves {touched[0].inner_path} to a person: it is untiered, or the record of cases"
            )
    return fix


def _has_restrictions(tree: Tree) -> bool:
    return tree.profile.has_lifecycle or any(note.shared for note in tree.files.values())


def _is_protected(tree: Tree, note: Note, edit: Edit | None) -> bool:
    if note.stem == "HABITS-CASES" or note.path == tree.facts.habit_cases:
        return True
    in_body = edit is None or edit.span.end > note.document.frontmatter.end
    return in_body and note.path not in tree.index.entries and not note.document.frontmatter.value("tier")
