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
        links = [(note, reference, kind) for note in tree.live for reference, kind in _links(tree, note)]
        reached = {reference.path for _, reference, _ in links if reference.resolves}
        nodes = {
            note.path: Node(masker.path(paths.without_md(note.inner_path)), _kind(tree, note, reached))
            for note in tree.resolver.targets
        }
        edges = [
            Edge(
                nodes[note.path],
                nodes[reference.path]
                if reference.resolves
                else Node(masker.text(f"`{reference.link.target}`")[1:].removesuffix("`"), "dead"),
                kind,
            )
            for note, reference, kind in links
            if project.is_named(note.path) or project.is_named(reference.path)
        ]
        own = [nodes[note.path] for note in tree.live if project.is_named(note.path)]
        drawn = dict.fromkeys([*own, *(node for edge in edges for node in (edge.source, edge.target))])
        yield LinkGraph(masker.path(project.workspace.shown(tree.root)) or ".", list(drawn), list(dict.fromkeys(edges)))


def _links(tree: Tree, note: Note) -> Iterator[tuple[Reference, str]]:
    entries = [entry.reference for entry in tree.index.entries.get(note.path, ())]
    others = (
        []
        if tree.index.is_closet(note)
        else [each for each in tree.references(note) if not tree.index.is_entry(note, each)]
    )
    for reference, kind in [
        *((each, "entry") for each in entries),
        *((each, each.link.key if each.link.key in EDGE_KEYS else "") for each in others),
    ]:
        target = tree.files.get(reference.path)
        if (reference.resolves and target is not note and target in tree.derived(_drawable)) or (
            reference.status is Status.DEAD
            and not reference.link.tentative
            and note.stem != "memory_maintenance"
            and is_reported(tree, note, reference)
        ):
            yield reference, kind


def _drawable(tree: Tree) -> set[Note]:
    return set(tree.resolver.targets)


def _kind(tree: Tree, note: Note, reached: set[str]) -> NodeKind:
    if note.path in tree.index.entries:
        return "index"
    if note.is_archived:
        return "archived"
    return "orphan" if note.path not in reached and note in tree.derived(_required) else "note"


def _required(tree: Tree) -> set[Note]:
    return set(tree.index.required)
