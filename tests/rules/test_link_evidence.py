"""What a link may mean, and how much it takes for a fix to be safe."""

import pytest

from support import index_of, note, tree

A = ".memory/a.md"
TEXT = "".join(f"Fact number {at} about the van.\n" for at in range(30))


def fix_of(repo, *arguments):
    (finding,) = [each for each in repo.report(*arguments)["findings"] if each["rule"].startswith("dangling")]
    return finding["fix"]["title"].rpartition(" ")[2], finding["fix"]["safe"]


@pytest.mark.parametrize(
    ("link", "files"),
    [
        ("[[Van care]]", {".memory/b.md": note("b", keys="title: Van Care")}),
        ("[[lorry]]", {".memory/b.md": note("b", keys="aliases: [truck, lorry]")}),
        ("[[lorry]]", {".memory/b.md": note("b", keys="aliases:\n  - truck\n  - 'lorry'\ntype: project")}),
        ("[[notes/van]]", {".memory/b.md": note("b", keys="permalink: /notes/van")}),
        ("[[depots/]]", {".memory/depots/.gitkeep": ""}),
        ("[[release]]", {".claude/skills/release/SKILL.md": "Tag it.\n"}),
    ],
)
def test_what_else_a_wikilink_may_name(repo, link, files):
    assert repo.commit(tree(a=note("a", link), b=note("b")) | files).findings() == []


def test_a_link_to_an_enclosing_tree(repo):
    inner = "web/.memory/a.md"
    repo.commit(tree(b=note("tyres", "[[a]]")) | tree("web/.memory", a=note("a", "[[b]] [[tyres]]")))
    assert repo.findings() == ["dangling-wikilink .memory/b.md:7"]
    repo.fix(operation=["--rename", ".memory/b.md", "c"])
    assert "[[c]] [[tyres]]" in repo.read(inner)
    repo.commit({}).stage({".memory/c.md": note("wheels", "[[a]]")})
    assert inner in repo.run("--pre-commit", env={"GIT_INDEX_FILE": ".git/index"}).text


@pytest.mark.parametrize(
    ("link", "expected"),
    [
        ("plan.md", ("`web/plan.md`", True)),
        ("api/plan.md", ("`web/plan.md`", False)),
        ("web/plans.md", ("`web/plan.md`", False)),
    ],
)
def test_a_namesake(repo, link, expected):
    assert fix_of(repo.commit({A: f"[x]({link})\n", ".memory/web/plan.md": TEXT})) == expected


def test_a_namesake_that_stood_beside_the_target(repo):
    repo.commit({A: "[x](plan.md)\n", ".memory/plan.md": "One.\n", ".memory/web/plan.md": TEXT})
    assert fix_of(repo.stage({".memory/plan.md": None}), "--since", "HEAD") == ("`web/plan.md`", False)


@pytest.mark.parametrize("is_committed", [False, True])
@pytest.mark.parametrize(
    ("added", "safe"),
    [
        ({"fleet": TEXT}, True),
        ({"fleet": TEXT + "More.\n"}, True),
        ({"fleet": TEXT[: len(TEXT) * 2 // 3]}, False),
        ({"fleet": TEXT, "mirror/fleet": TEXT}, False),
    ],
)
def test_only_a_certain_rename_is_safe(repo, added, safe, is_committed):
    repo.commit({A: "[x](van.md)\n", ".memory/van.md": TEXT})
    (repo.commit if is_committed else repo.stage)(
        {".memory/van.md": None} | {f".memory/{stem}.md": text for stem, text in added.items()}
    )
    assert fix_of(repo) == ("`fleet.md`", safe)


@pytest.mark.parametrize(("before", "after"), [("[[b#Gone]]", "[[c#Gone]]"), ("[[gone]]", "[x](./gone.md)")])
def test_an_old_finding_stays_old_when_its_link_is_respelled(repo, before, after):
    repo.commit(tree(a=note("a", before), b=TEXT))
    repo.stage(
        {".memory/b.md": None, ".memory/c.md": TEXT, A: note("a", after), ".memory/MEMORY.md": index_of("a", "c")}
    )
    report = repo.report("--since", "HEAD")
    assert (report["findings"], report["existing"]) == ([], 1)


def test_a_near_miss_of_a_name_is_repointed_by_name(repo):
    assert fix_of(repo.commit(tree(a=note("a", "[[tyre-pressure]]"), b=note("tyre-pressures")))) == (
        "`tyre-pressures`",
        False,
    )


def kiln_notes(usual, link):
    notes = {"project_kiln_hours": note("kiln-hours"), "a": note("a", f"[[{usual}]]"), "b": note("b", f"[[{link}]]")}
    return tree(**notes)


@pytest.mark.parametrize("usual", ["kiln-hours", "project_kiln_hours"])
@pytest.mark.parametrize("link", ["kiln-hour", "Kiln_Hours", "project_kiln_hour"])
def test_a_repointed_link_takes_the_trees_style(repo, usual, link):
    assert f"Did you mean `[[{usual}]]`" in repo.commit(kiln_notes(usual, link)).run().text
    repo.fix(operation=["--unsafe-fixes"])
    assert repo.read(".memory/b.md") == note("b", f"[[{usual}]]")


@pytest.mark.parametrize(
    ("usual", "typed"), [("project_kiln_hours", "kiln-hours"), ("kiln-hours", "project_kiln_hours.md")]
)
def test_a_relink_writes_the_name_that_was_typed_or_is_usual(repo, usual, typed):
    repo.commit(kiln_notes(usual, "oven")).fix(operation=["--relink", "oven", typed])
    assert repo.read(".memory/b.md") == note("b", "[[kiln-hours]]")


@pytest.mark.parametrize("is_removal_staged", [False, True])
@pytest.mark.parametrize(("added", "is_safe"), [("", True), ("Vent it first.\n", False)])
def test_a_move_that_is_not_staged(repo, added, is_safe, is_removal_staged):
    root, text = ".serena/memories", "Fire to cone six, slowly.\nCool overnight.\n"
    repo.commit({f"{root}/core.md": "`mem:how-to-fire`\n", f"{root}/how-to-fire.md": text})
    (repo.stage if is_removal_staged else repo.write)({f"{root}/how-to-fire.md": None})
    (found,) = repo.write({f"{root}/kiln.md": text + added}).report("--select", "links")["findings"]
    assert ("Did you mean `mem:kiln`" in found["message"], found["fix"]["safe"]) == (True, is_safe)
