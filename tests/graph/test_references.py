from datetime import date

import pytest

from memlint.engine.analysis import analyse
from memlint.graph import Status
from memlint.project.request import Request

from support import note, tree


@pytest.fixture
def graph_of(repo):
    return lambda files: analyse(Request(str(repo.commit(files).root), date(2026, 6, 15)))[0].trees[0]


def test_every_syntax_has_a_reverse_edge(graph_of):
    graph = graph_of(tree(a=note("a", "[[wax]] [x](b.md) mem:b [[a]] [[gone]]"), b=note("wax")))
    edges = [(source.stem, reference.link.kind) for source, reference in graph.inbound(".memory/b.md")]
    assert edges == [("MEMORY", "markdown"), ("a", "wiki"), ("a", "markdown"), ("a", "mem")]
    assert [source.stem for source, _ in graph.inbound(".memory/a.md")] == ["MEMORY"]


@pytest.mark.parametrize(
    ("link", "status", "path"),
    [
        ("[x](../src/m.py)", Status.FOUND, "src/m.py"),
        ("[x](src/m.py)", Status.INEXACT, "src/m.py"),
        ("[[twin]]", Status.AMBIGUOUS, ".memory/x/twin.md"),
        ("[x](gone.md)", Status.DEAD, ".memory/gone.md"),
        ("[x](../../up.md)", Status.UNJUDGED, "../up.md"),
    ],
)
def test_where_a_link_leads(graph_of, link, status, path):
    graph = graph_of(
        tree(a=note("a", link)) | dict.fromkeys(("src/m.py", ".memory/x/twin.md", ".memory/y/twin.md"), "x")
    )
    assert [(each.status, each.path) for each in graph.references(graph.files[".memory/a.md"])] == [(status, path)]


def test_the_index_leads_through_sub_indexes(graph_of):
    files = tree(**{"ops-index": "- [b](b.md)\n"}) | {".memory/b.md": note("b"), ".memory/c.md": note("c")}
    index = graph_of(files).index
    assert list(index.entries) == [".memory/MEMORY.md", ".memory/ops-index.md"]
    assert set(index.listed) == {".memory/ops-index.md", ".memory/b.md"}
