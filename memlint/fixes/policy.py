"""Which fixes a tree's own contract allows."""

from collections import Counter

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
    if not guards_privacy and (phrase := _added_phrase(tree, fix)):
        return Withheld(f"it would write `{phrase}`, which the team forbids")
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


def _added_phrase(tree: Tree, fix: Fix) -> str | None:
    """A forbidden phrase that a fix writes more often than it removes it."""
    settings = tree.settings
    if (
        not (phrases := settings.conventions.forbidden)
        or "forbidden-text" not in settings.enabled | settings.configured
    ):
        return None
    from memlint.detect.phrases import find_phrases

    written = [*(edit.text for edit in fix.edits), *(new.text for new in fix.new_files)]
    replaced = [note.document[edit.span] for edit in fix.edits if (note := tree.file(edit.path))]
    after, before = (
        Counter(phrase for _, _, phrase in find_phrases("\n\n".join(texts), phrases)) for texts in (written, replaced)
    )
    return next(iter(after - before), None)


def _is_protected(tree: Tree, note: Note, edit: Edit | None) -> bool:
    if note.stem == "HABITS-CASES" or note.path == tree.facts.habit_cases:
        return True
    in_body = edit is None or edit.span.end > note.document.frontmatter.end
    return in_body and not tree.index.is_index(note) and not note.document.frontmatter.value("tier")
