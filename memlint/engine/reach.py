"""Which notes a change can have given a new finding, for each scope of rule. Elsewhere the rules need not run."""

from collections.abc import Sequence
from typing import NamedTuple

from memlint.graph.note import Note
from memlint.graph.tree import Tree
from memlint.rules.registry import Focus, Rule


class Reach(NamedTuple):
    # The notes whose bytes differ.
    changed: Focus = None
    # Those, and the notes whose references may lead elsewhere now.
    linked: Focus = None

    def focus(self, tree: Tree, rule: Rule) -> Focus:
        if rule.may_pair:
            return () if self.linked is not None and not rule.may_pair(tree, self.changed or ()) else None
        return {"note": self.changed, "reference": self.linked}.get(rule.scope)


def reach_in(tree: Tree, earlier: Sequence[Tree]) -> Reach:
    """What differs between a tree and its namesake among `earlier`. When in doubt, everything is within reach."""
    old = next((each for each in earlier if each.root == tree.root), None)
    if old is None or _standing(old) != _standing(tree):
        return Reach()
    changed = {
        path for path, note in tree.files.items() if path not in old.files or _state(old.files[path]) != _state(note)
    }
    if tree.files.keys() != old.files.keys() or not tree.snapshot.has_same_layout(old.snapshot):
        return Reach(changed)
    linked = set(changed)
    for path in changed:
        before, now = old.files[path], tree.files[path]
        if _shapes_the_graph(old, before, tree, now):
            return Reach(changed)
        if not now.document.anchors.covers(before.document.anchors):
            linked.update(note.path for note, reference in tree.inbound(path) if reference.link.anchor)
    return Reach(changed, linked)


def _standing(tree: Tree) -> object:
    """What every rule may depend on, whatever its scope."""
    return tree.profile, tree.facts.unpublished, tree.facts.harness, tree.index.root and tree.index.root.path


def _state(note: Note) -> object:
    return note.document, note.role, note.unreadable, note.source, note.shared


def _shapes_the_graph(old: Tree, before: Note, tree: Tree, now: Note) -> bool:
    """Whether the edit can change where other notes' links lead, or which notes are listed."""
    if (before.document.name, before.role, before.unreadable) != (now.document.name, now.role, now.unreadable):
        return True
    return (
        now.path in tree.index.entries or tree.index.is_named_like_index(now) or old.index.is_named_like_index(before)
    )
