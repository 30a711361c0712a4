"""Which fixes a tree's own contract allows."""

from collections import Counter
from collections.abc import Iterator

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
    if tree.profile.uses_groundwork_tiers and not guards_privacy and (note := next(_protected_notes(tree, fix), None)):
        return Withheld(f"groundwork leaves {note.inner_path} to a person: it is untiered, or the record of cases")
    return fix


def _added_phrase(tree: Tree, fix: Fix) -> str | None:
    """A forbidden phrase that a fix writes more often than it removes it."""
    phrases = tree.settings.conventions.forbidden
    if not phrases or "forbidden-text" not in tree.settings.despite_flags:
        return None
    from memlint.detect.phrases import find_phrases

    replaced = [note.document[edit.span] for edit in fix.edits if (note := tree.file(edit.path))]
    after, before = (
        Counter(phrase for _, _, phrase in find_phrases("\n\n".join(texts), phrases)) for texts in (fix.texts, replaced)
    )
    return next(iter(after - before), None)


def _protected_notes(tree: Tree, fix: Fix) -> Iterator[Note]:
    """Of those that the fix edits, or whose links would have to follow a move."""
    for edit in fix.edits:
        if (note := tree.files.get(edit.path)) and _is_protected(tree, note, edit):
            yield note
    for move in fix.moves:
        for note, reference in links_left(tree, move.source, list(fix.edits)):
            if reference.via == "path" and note.path in tree.files and _is_protected(tree, note, None):
                yield note


def _is_protected(tree: Tree, note: Note, edit: Edit | None) -> bool:
    if note.stem == "HABITS-CASES" or note.path == tree.facts.habit_cases:
        return True
    in_body = edit is None or edit.span.end > note.document.frontmatter.end
    return in_body and not tree.index.is_index(note) and not note.document.frontmatter.value("tier")
