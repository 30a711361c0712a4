"""Which notes a change can have given a new finding, for each scope of rule. Elsewhere the rules need not run."""

from collections.abc import Mapping, Sequence
from types import MappingProxyType
from typing import NamedTuple

from memlint.engine.check import Narrowing
from memlint.graph.markers import private_marker
from memlint.graph.note import Note
from memlint.graph.tree import Tree
from memlint.parse.document import Document
from memlint.parse.imports import find_imports, is_expanded
from memlint.parse.stance import says_obsolete
from memlint.rules.registry import Focus, Rule


class Reach(NamedTuple):
    """The notes of one tree that a change can affect. None stands for all."""

    # The notes whose bytes differ.
    edited: Focus = None
    # The notes whose frontmatter or links differ, or whose links may lead elsewhere now.
    relinked: Focus = None
    # Each edited note's earlier content.
    old_documents: Mapping[str, Document] = MappingProxyType({})

    def focus(self, tree: Tree, rule: Rule) -> Focus:
        if rule.scope == "note":
            return self.edited
        if self.relinked is None:
            return None
        if rule.scope == "listing":
            return self._with_new_frontmatter(tree)
        if rule.scope == "graph":
            return None if self._with_new_frontmatter(tree) or (self.relinked and not tree.index.root) else ()
        if rule.may_pair:
            was_silenced = any(map(rule.is_named_in, self.old_documents.values()))
            return None if was_silenced or rule.may_pair(tree, self.old_documents) else ()
        return {"reference": self.relinked, "place": {*self.relinked, *self.old_documents}}.get(rule.scope)

    def _with_new_frontmatter(self, tree: Tree) -> set[str]:
        edits = self.old_documents.items()
        return {path for path, old in edits if _listing_inputs(old) != _listing_inputs(tree.files[path].document)}


def reach_of(trees: Sequence[Tree], earlier: Sequence[Tree]) -> Narrowing:
    reaches = reaches_in(trees, earlier)
    return lambda tree, rule: reaches[tree].focus(tree, rule)


def reaches_in(trees: Sequence[Tree], earlier: Sequence[Tree]) -> dict[Tree, Reach]:
    differing = trees[0].snapshot.differing_from(earlier[0].snapshot) if trees and earlier else []
    reaches = {tree: _reach_in(tree, earlier, differing) for tree in trees}
    # A link may lead into another tree.
    if any(reach.relinked is None for reach in reaches.values()):
        reaches = {tree: Reach(reach.edited) for tree, reach in reaches.items()}
    return reaches


def _reach_in(tree: Tree, earlier: Sequence[Tree], differing: list[str]) -> Reach:
    """What differs between a tree and its namesake among `earlier`. When in doubt, everything is within reach."""
    old = next((each for each in earlier if each.root == tree.root), None)
    if old is None or _shared_inputs(old) != _shared_inputs(tree):
        return Reach()
    edited = {
        path
        for path, note in tree.files.items()
        if path not in old.files
        or _content_and_role(old.files[path]) != _content_and_role(note)
        or (note.unreadable and tree.snapshot.blob_id(note.source) != old.snapshot.blob_id(note.source))
    }
    if tree.files.keys() != old.files.keys() or not tree.snapshot.has_same_layout(old.snapshot, differing):
        return Reach(edited)
    if not tree.surroundings.has_same_instructions(old.surroundings, differing):
        return Reach(edited)
    relinked = set()
    for path in edited:
        before, now = old.files[path], tree.files[path]
        if _content_and_role(before)[1:] != _content_and_role(now)[1:] or _names(before.document) != _names(
            now.document
        ):
            return Reach(edited)
        if old.index.may_be_index(before) or tree.index.may_be_index(now):
            return Reach(edited)
        if old.listing.named_by_hub(before) != tree.listing.named_by_hub(now):
            return Reach(edited)
        # Whether listing notes is the tree's habit is judged without the private ones.
        if bool(private_marker(before.document)) != bool(private_marker(now.document)):
            return Reach(edited)
        if _link_inputs(before.document) != _link_inputs(now.document):
            relinked.add(path)
        if not now.document.anchors.covers(before.document.anchors):
            relinked.update([path], (note.path for note, reference in tree.inbound(path) if reference.link.anchor))
    return Reach(edited, relinked, {path: old.files[path].document for path in edited})


def _shared_inputs(tree: Tree) -> object:
    """What every rule may depend on, whatever its scope."""
    return tree.profile, tree.facts.why_unpublished, tree.facts.harness, tree.index.root and tree.index.root.path


def _content_and_role(note: Note) -> tuple[object, ...]:
    return note.document, note.role, note.unreadable, note.source, note.shared


def _listing_inputs(document: Document) -> object:
    """All that the rules of listing scope read of a note that is no index."""
    return document.text[: document.frontmatter.end], bool(document.suppressions) and document, says_obsolete(document)


def _link_inputs(document: Document) -> object:
    """All that the rules of reference scope read of a note that is no index."""
    links = [(document[link.span], link.kind, link.tentative, link.longer_target) for link in document.links]
    # The words beside a dead link can lower it.
    code = document.link_outline.verbatim_blocks if links else ()
    words = [(document.stance(link.span).block, link.span.start in code) for link in document.links]
    imports = [(link.target, is_expanded(document, link)) for link in find_imports(document)]
    return _listing_inputs(document), links, words, imports


def _names(document: Document) -> object:
    return document.name, document.other_names
