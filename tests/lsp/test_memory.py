import gc
from datetime import date

from memlint.graph import Tree
from memlint.lsp.session import Session
from memlint.parse.document import Document
from memlint.project.request import Request
from memlint.source.snapshot import Snapshot

from support import note, tree


def test_an_edit_leaves_nothing_behind(repo):
    root = repo.commit(tree(a=note("a"), b=note("b", "[[gone]]"))).root.resolve()
    session = Session(Request(str(root), date(2026, 6, 15)))

    def alive_after(numbers):
        for number in numbers:
            session.update({str(root / ".memory/a.md"): note("a", f"[[n{number}]]").encode()}, date(2026, 6, 15))
        gc.collect()
        return sum(issubclass(type(each), Tree | Document | Snapshot) for each in gc.get_objects())

    assert alive_after(range(5)) >= alive_after(range(5, 50))
    assert len(session.revision.findings) == 2
