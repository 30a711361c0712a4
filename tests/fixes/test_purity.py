"""A fix is the same whichever was asked for first."""

from datetime import date

from memlint.engine.analysis import analyse
from memlint.project.request import Request

from support import note, tree


def test_the_last_index_line_goes_to_whichever_note_is_in_the_patch(repo):
    files = tree(**{f"k{at}": note(f"k{at}") for at in range(6)}) | {
        f".memory/{stem}.md": note("twin", description=stem) for stem in "yz"
    }
    repo.commit(files | {".memlint.toml": "limits.index-lines = 9\nlimits.index-budget-percent = 100\n"})

    def fixes(order):
        found = analyse(Request(str(repo.root), date(2026, 6, 15)))[0].new
        return {(each.rule.id, each.problem.path): each.fix and each.fix.edits for each in order(found)}

    assert fixes(list) == fixes(reversed)
    assert b"(y.md)" in repo.run("--propose").output and b"(z.md)" not in repo.run("--propose").output
    assert b"(z.md)" in repo.run("--propose", ".memory/z.md").output
