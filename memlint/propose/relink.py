"""Keeps links leading where they led, when notes move, change name or merge."""

from collections.abc import Iterator, Mapping
from copy import copy
from typing import NamedTuple

from memlint import paths
from memlint.model import Edit, Fix
from memlint.parse.spans import SpanSet
from memlint.propose.draft import Draft
from memlint.tree.note import Note, Role
from memlint.tree.resolve import Reference, Status
from memlint.tree.rewrite import carried_anchor, repoint
from memlint.tree.tree import Tree


class Relinked(NamedTuple):
    edits: list[Edit]
    cautions: list[str]
    # Links that would break, since their syntax cannot name the new place or their note cannot be edited.
    stuck: list[str]


def references_of(tree: Tree, note: Note) -> Iterator[Reference]:
    """Its links, and if it is an index, the names that stand bare in it."""
    yield from tree.references(note)
    for entry in tree.index.entries.get(note.path, ()):
        if entry.reference.link.kind in ("file", "stem"):
            yield entry.reference


def relink(draft: Draft, fix: Fix, redirects: Mapping[str, str] | None = None) -> Relinked:
    """The edits that `fix` needs besides its own. `redirects` sends the links to one note to another."""
    new_paths = dict(fix.moves)
    after = {tree.root: tree for tree in draft.apply([fix]).trees}
    rewritten: dict[str, list[tuple[int, int]]] = {}
    for edit in fix.edits:
        rewritten.setdefault(edit.path, []).append(edit.span)
    result = Relinked([], [], [])
    for tree in draft.trees:
        for note in tree.files.values():
            if note.path in fix.removals or note.role in (Role.ALIAS, Role.ATTACHMENT):
                continue
            # The note at its new place, but with the text that the spans refer to.
            placed = copy(after[tree.root].files.get(new_paths.get(note.path, note.path), note))
            placed.document = note.document
            taken = SpanSet(rewritten.get(note.path, ()))
            for reference in references_of(tree, note):
                if not any(taken.overlapping(*reference.link.span)):
                    target = (redirects or {}).get(reference.path) or new_paths.get(reference.path, reference.path)
                    follow(after[tree.root], note, placed, reference, target, result)
                    if redirects and reference.path in redirects and reference.resolves:
                        result.cautions.extend(carried_anchor(after[tree.root], note, reference.link, target))
    return result


def follow(tree: Tree, note: Note, placed: Note, reference: Reference, target: str, result: Relinked) -> None:
    """Adds to `result` what makes the link of `note`, read from `placed` in `tree`, lead to `target`."""
    link = reference.link
    is_relative = link.kind in ("markdown", "definition") and not link.target.startswith(("/", "~"))
    # A target that git ignores, or that is outside the repository, may well exist.
    is_unseen = (
        is_relative and not link.tentative and (reference.status is Status.UNJUDGED or _is_ignored(tree, reference))
    )
    if not link.target or (reference.status not in (Status.FOUND, Status.INEXACT) and not is_unseen):
        return
    now = tree.resolve(placed, link)
    if now.path == target and now.status in (reference.status, Status.FOUND):
        return
    edits = None if note.shared else repoint(tree, placed, link, target, reference.via)
    if edits is None:
        result.stuck.append(f"{note.path}:{note.document.lines.number(link.span.start)}")
    else:
        result.edits.extend(edit._replace(path=note.path) for edit in edits)


def _is_ignored(tree: Tree, reference: Reference) -> bool:
    return (
        reference.status is Status.DEAD
        and not paths.leaves_root(reference.path)
        and tree.ignores.covers(reference.path)
    )
