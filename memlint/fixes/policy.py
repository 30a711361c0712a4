"""Which fixes a tree's own contract allows."""

from memlint.fixes.retire import links_left
from memlint.graph import Note, Tree
from memlint.graph.conflicts import has_conflict
from memlint.model import Edit, Fix, Offer, Withheld


def permitted_fix(tree: Tree, fix: Offer, guards_privacy: bool, reads_conflicts: bool) -> Offer:
    """`fix`, unless it would edit a shared note, or one that is a person's to edit and it is no privacy fix."""
    if not isinstance(fix, Fix):
        return fix
    for path in fix.paths:
        if (note := tree.files.get(path)) and note.shared and path not in fix.removals:
            return Withheld(f"{path} is a symlink to {note.shared}, which other projects may share; change it there")
        if not reads_conflicts and has_conflict(tree, path):
            return Withheld(f"{path} has a merge conflict; resolve that first")
    if tree.profile.uses_groundwork_tiers and not guards_privacy:
        touched = [
            tree.files[edit.path]
            for edit in fix.edits
            if edit.path in tree.files and _is_protected(tree, tree.files[edit.path], edit)
        ]
        for move in fix.moves:
            linking = links_left(tree, move.source, list(fix.edits))
            touched += [
                note
                for note, each in linking
                if each.via == "path" and note.path in tree.files and _is_protected(tree, note, None)
            ]
        if touched:
            return Withheld(
                f"groundwork leaves {touched[0].inner_path} to a person: it is untiered, or the record of cases"
            )
    return fix


def _is_protected(tree: Tree, note: Note, edit: Edit | None) -> bool:
    if note.stem == "HABITS-CASES" or note.path == tree.facts.habit_cases:
        return True
    in_body = edit is None or edit.span.end > note.document.frontmatter.end
    return in_body and not tree.index.is_index(note) and not note.document.frontmatter.value("tier")
