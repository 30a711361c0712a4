"""Frontmatter that something has pushed off the top of its note."""

import pytest

from support import note, tree

A = ".memory/a.md"
COMMENT = "<!-- memlint: ignore-file dangling-wikilink -->\n"


@pytest.mark.parametrize("above", ["<!-- draft -->\n", "<!--\nOne.\nTwo.\n-->\n\n", "# Kiln\n\n", "Saved by hand.\n"])
def test_anything_above_it_is_reported(repo, above):
    (found,) = repo.write(tree(a=above + note("a"))).report()["findings"]
    assert (found["rule"], found["severity"], found["line"]) == ("invalid-frontmatter", "warning", 1)
    assert ("below the frontmatter" in found["message"], found.get("fix")) == (True, None)


@pytest.mark.parametrize(
    "text",
    [
        f"```\n{note('x')}```\n",
        f"Each note opens like this:\n\n{note('x')}",
        f"# Template\n\n{note('x')}",
        f"<!--\n{note('x')}-->\nText.\n",
        f"# Records\n\n{note('x')}\n{note('y')}",
        "# Kiln\n\n---\nStatus: cold\nOwner: studio\n---\nText.\n",
        "<!-- draft -->\n---\nname: the kiln\n\nIt is cold today.\n\n---\n",
    ],
)
def test_a_sample_or_a_rule_passes(repo, text):
    assert repo.write(tree(a=text)).findings() == []


@pytest.mark.parametrize("end", ["\n", "\r\n"])
@pytest.mark.parametrize("gap", ["", "\n"])
def test_the_fix_moves_a_suppression_and_leaves_links_alone(repo, gap, end):
    body, linking = note("project-a", "[[later]]"), note("b", "[[project-a]]")
    repo.commit(tree(a=(COMMENT + gap + body).replace("\n", end), b=linking))
    assert repo.findings() == [f"invalid-frontmatter {A}:1", "dangling-wikilink .memory/b.md:7"]
    assert "`a.md` has that `name:`" in repo.run().text
    repo.fix(operation=["--unsafe-fixes"])
    assert repo.read(A) == body.replace("---\n\n", f"---\n{COMMENT}\n").replace("\n", end)
    assert (repo.read(".memory/b.md"), repo.findings()) == (linking, [])


def test_no_fix_adds_a_second_block(repo):
    assert repo.commit(tree(a="<!-- draft -->\n" + note("a"))).fix("--select", "missing-field") == b""
