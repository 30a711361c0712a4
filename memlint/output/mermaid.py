"""A link graph as a Mermaid flowchart. A large one is drawn by groups of notes, so that it stays readable."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence

from memlint.overview.link_graph import Edge, LinkGraph, Node
from memlint.wording import counted, printable

MOST_NODES = 80
MOST_EDGES = 160
_MOST_GROUPS = 24
_MOST_GROUP_EDGES = 48
_LONGEST_LABEL = 60
_STYLES = {
    "index": "stroke-width:3px",
    "orphan": "fill:#fff3cd,stroke:#997404,color:#000",
    "archived": "fill:#e9ecef,stroke:#6c757d,color:#000",
    "dead": "fill:#f8d7da,stroke:#b02a37,stroke-dasharray:4,color:#000",
}


def render(graphs: Sequence[LinkGraph]) -> str:
    lines = ["flowchart LR"]
    for number, graph in enumerate(graphs):
        is_small = len(graph.nodes) <= MOST_NODES and len(graph.edges) <= MOST_EDGES
        lines.append(f'  subgraph t{number}["{_label(graph.root)}"]')
        lines += [f"    {line}" for line in (_notes if is_small else _groups)(graph, f"t{number}n")]
        lines.append("  end")
    return "\n".join([*lines, *(f"  classDef {kind} {style}" for kind, style in _STYLES.items())]) + "\n"


def _label(text: str) -> str:
    """Anything that could be syntax, HTML or Markdown becomes an entity."""
    text = text if len(text) <= _LONGEST_LABEL else f"…{text[-_LONGEST_LABEL:]}"
    return re.sub(r"[^\w ./,()…-]", lambda match: f"#{ord(match[0])};", printable(text)) or " "


def _node(name: str, label: str, kind: str) -> str:
    return f'{name}["{label}"]' + (f":::{kind}" if kind in _STYLES else "")


def _arrow(kind: str, is_dead: bool, count: int = 1) -> str:
    words = " ".join(filter(None, (kind if kind != "entry" else "", str(count) if count > 1 else "")))
    return ("-.-x" if is_dead else "-.->" if kind == "entry" else "-->") + (f"|{words}|" if words else "")


def _notes(graph: LinkGraph, prefix: str) -> Iterator[str]:
    names = {node: f"{prefix}{number}" for number, node in enumerate(graph.nodes)}
    for node, name in names.items():
        remark = f" ({node.kind})" if node.kind in ("dead", "orphan") else ""
        yield _node(name, _label(node.label) + remark, node.kind)
    for source, target, kind in graph.edges:
        yield f"{names[source]} {_arrow(kind, target.kind == 'dead')} {names[target]}"


def _group_of(nodes: list[Node]) -> dict[Node, str]:
    """By folder; in a flat tree, by the first word of the name."""
    is_flat = 2 * sum("/" not in node.label for node in nodes) > len(nodes)

    def key(node: Node) -> str:
        if "/" in node.label:
            return node.label.rpartition("/")[0] + "/"
        if node.kind == "index":
            return "indexes"
        return re.split(r"[-_ .]", node.label)[0] + "…" if is_flat else "top level"

    keys = {node: key(node) for node in nodes}
    kept = {"indexes", *(name for name, size in Counter(keys.values()).most_common(_MOST_GROUPS) if size > 1)}
    return {node: name if name in kept else "other notes" for node, name in keys.items()}


def _groups(graph: LinkGraph, prefix: str) -> Iterator[str]:
    yield "%% Too large to draw note by note. Name a folder or a note as PATH to see its own links."
    group_of = _group_of([node for node in graph.nodes if node.kind != "dead"])
    sizes = Counter(group_of.values())
    orphans = Counter(group for node, group in group_of.items() if node.kind == "orphan")
    dead = Counter(group_of[edge.source] for edge in graph.edges if edge.target.kind == "dead")
    names = {group: f"{prefix}{number}" for number, group in enumerate(sorted(sizes))}
    for group, name in names.items():
        facts = counted(sizes[group], "note") + f", {counted(orphans[group], 'orphan')}" * bool(orphans[group])
        kind = "index" if group == "indexes" else "orphan" if orphans[group] else ""
        yield _node(name, f"{_label(group)} ({facts})", kind)
        if dead[group]:
            yield f"{name} {_arrow('', True)} {_node(f'{name}d', counted(dead[group], 'dead link'), 'dead')}"
    between = Counter(key for edge in graph.edges if (key := _between(edge, group_of)))
    # Typed edges first: there are few, and each says more than a count of plain links.
    ranked = sorted(between.items(), key=lambda item: (item[0][2] in ("", "entry"), -item[1], item[0]))
    for (source, target, kind), count in ranked[:_MOST_GROUP_EDGES]:
        yield f"{names[source]} {_arrow(kind, False, count)} {names[target]}"
    if len(ranked) > _MOST_GROUP_EDGES:
        yield f"%% {len(ranked) - _MOST_GROUP_EDGES:,} weaker connections between groups are not drawn."


def _between(edge: Edge, group_of: dict[Node, str]) -> tuple[str, str, str] | None:
    if edge.target.kind == "dead" or (group_of[edge.source] == group_of[edge.target] and edge.kind in ("", "entry")):
        return None
    return group_of[edge.source], group_of[edge.target], edge.kind
