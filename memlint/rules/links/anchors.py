"""Links to a heading that is not there."""

import re
from functools import partial

from memlint.graph import Note, Reference, Role, Tree
from memlint.graph.neighbours import Neighbours
from memlint.model import Edit, Fix, Problem
from memlint.parse.anchors import slug
from memlint.parse.document import Document
from memlint.rules.dead_links import has_links
from memlint.rules.registry import LINKS, Results
from memlint.wording import listing

_NEAR_HEADING_PERCENT = 80


@LINKS.note_rule("warning", "reference", where=has_links)
def dangling_anchor(tree: Tree, note: Note) -> Results:
    """A link names a heading that its note does not have.

    An anchor may be the heading's text or its GitHub slug, in any letter case. Only notes of the tree are checked.

    Fix: Uses the one heading that is near.

    Bad:
        ==> .memory/deploy.md <==
        See [[queue#Retry limit]].
        ==> .memory/queue.md <==
        ## Retry limits
        Five tries.

    Good:
        ==> .memory/deploy.md <==
        See [[queue#Retry limits]].
        ==> .memory/queue.md <==
        ## Retry limits
        Five tries.
    """
    for reference in tree.references(note):
        link = reference.link
        if not link.anchor or link.tentative or not reference.has_one_target:
            continue
        target = tree.files.get(reference.path)
        is_readable = target and not target.unreadable and target.role is not Role.ATTACHMENT
        if not target or not is_readable or target.document.anchors.has(link.anchor):
            continue
        yield Problem(
            note.path,
            link.span,
            f"{link.target}#{link.anchor}",
            f"`{target.inner_path}` has no heading `{link.anchor}`.",
            partial(_heading_advice, tree, reference, target),
            partial(_nearest_heading, tree, note, reference, target),
            cause=f"{target.path}#{link.anchor}",
            place=(target.path, slug(link.anchor)),
        )


def _headings(document: Document) -> Neighbours:
    return Neighbours(document.anchors.headings)


def _near_headings(tree: Tree, reference: Reference, target: Note, cutoff: int) -> list[str]:
    """Spelled as the link's syntax wants them."""
    neighbours = target.document.derived(_headings)
    closest = neighbours.closest(slug(reference.link.anchor), cutoff, tree.limits.suggestions + 1)
    is_text = reference.link.kind == "wiki" and slug(reference.link.anchor) != reference.link.anchor
    headings = target.document.anchors.headings
    return [headings[key] if is_text and not re.search(r"[\[\]|#`]", headings[key]) else key for key, _ in closest]


def _heading_advice(tree: Tree, reference: Reference, target: Note) -> str:
    near = [f"#{heading}" for heading in _near_headings(tree, reference, target, 50)[: tree.limits.suggestions]]
    if not near:
        return "Name a heading that it has, or remove the anchor."
    return f"Did you mean {listing(near, len(near), 'or')}? If not, remove the anchor."


def _nearest_heading(tree: Tree, note: Note, reference: Reference, target: Note) -> Fix | None:
    link, near = reference.link, _near_headings(tree, reference, target, _NEAR_HEADING_PERCENT)
    # "Step 2" is not a misspelling of "Step 3".
    if len(near) != 1 or re.findall(r"\d+", near[0]) != re.findall(r"\d+", link.anchor):
        return None
    edit = Edit(note.path, link.anchor_span, near[0])
    return Fix(f"Use the heading `{near[0]}`", "no other heading is spelled nearly like the link's", True, (edit,))
