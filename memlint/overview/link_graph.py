"""A tree's link graph."""

from collections.abc import Iterator
from typing import Literal, NamedTuple

from memlint import paths
from memlint.engine.analysis import Analysis
from memlint.graph import Note, Reference, Status, Tree
from memlint.parse.fields import EDGE_KEYS
from memlint.rules.dead_links import is_reported

NodeKind = Literal["note", "index", "orphan", "archived", "dead"]


class Node(NamedTuple):
    label: str
    kind: NodeKind


class Edge(NamedTuple):
    source: Node
    target: Node
    # "entry" for an index's, a Memex edge key, or "" for a plain link.
    kind: str


class LinkGraph(NamedTuple):
    root: str
    nodes: list[Node]
    edges: list[Edge]


def link_graphs(analysis: Analysis) -> Iterator[LinkGraph]:
    """With a PATH inside a tree, only the notes there and their neighbours."""
    masker, project = analysis.masker, analysis.project
    for tree in analysis.trees:
        targets = {note.path for note in tree.resolver.targets}
        found = ((note, reference, kind) for note in tree.live for reference, kind in _links(tree, note))
        links = [
            (note, reference, kind) for note, reference, kind in found if _is_drawn(tree, note, reference, targets)
        ]
        orphans = {note.path for note in tree.index.required} - {each.path for _, each, _ in links if each.resolves}
        nodes = {
            note.path: Node(masker.path(paths.without_md(note.inner_path)), _kind(tree, note, orphans))
            for note in tree.resolver.targets
        }
        edges = [
            Edge(nodes[note.path], nodes[reference.path] if reference.resolves else _dead(analysis, reference), kind)
            for note, reference, kind in links
            if project.is_named(note.path) or project.is_named(reference.path)
        ]
        own = [nodes[note.path] for note in tree.live if project.is_named(note.path)]
        drawn = dict.fromkeys([*own, *(node for edge in edges for node in (edge.source, edge.target))])
        yield LinkGraph(analysis.shown(tree.root) or ".", list(drawn), list(dict.fromkeys(edges)))


def _dead(analysis: Analysis, reference: Reference) -> Node:
    return Node(analysis.masker.text(f"`{reference.link.target}`")[1:].removesuffix("`"), "dead")


def _links(tree: Tree, note: Note) -> Iterator[tuple[Reference, str]]:
    yield from ((entry.reference, "entry") for entry in tree.index.entries.get(note.path, ()))
    if not tree.index.is_closet(note):
        others = (each for each in tree.references(note) if not tree.index.is_entry(note, each))
        yield from ((each, each.link.key if each.link.key in EDGE_KEYS else "") for each in others)


def _is_drawn(tree: Tree, note: Note, reference: Reference, targets: set[str]) -> bool:
    if reference.resolves:
        return reference.path != note.path and reference.path in targets
    is_dead = reference.status is Status.DEAD and not reference.link.tentative
    return is_dead and note.stem != "memory_maintenance" and is_reported(tree, note, reference)


def _kind(tree: Tree, note: Note, orphans: set[str]) -> NodeKind:
    if note.path in tree.index.entries:
        return "index"
    return "archived" if note.is_archived else "orphan" if note.path in orphans else "note"
