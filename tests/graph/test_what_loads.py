"""The size rules and the summary agree with each agent on what it is given at the start of a session."""

import json

import pytest

from support import github_token, note, tree

INDEX = ".memory/MEMORY.md"
COMMIT = {"GIT_INDEX_FILE": ".git/index"}


def items(count):
    return "".join(f"- Route {number:04} is clear\n" for number in range(count))


LONG = tree(a=note("a"), b=note("b")) | {INDEX: "- [a](a.md)\n" + items(230) + "- [b](b.md)\n"}


def loads(repo):
    return {
        each["path"]: each for each in json.loads(repo.run("--summary", "--format", "json").text)["trees"][0]["loads"]
    }


def finding(repo, rule):
    [found] = [each for each in repo.report()["findings"] if each["rule"] == rule]
    return found


@pytest.mark.parametrize(
    "files",
    [
        {"CLAUDE.md": f"Read @{INDEX}, then start.\n"},
        {"CLAUDE.md": f"**@{INDEX}**\n"},
        {".claude/CLAUDE.md": f"@../{INDEX}\n"},
        {"AGENTS.md": f"@{INDEX}\n"},
        {"GEMINI.md": "@.memory/a.md\n", ".memory/a.md": note("a", "@MEMORY.md")},
    ],
)
def test_an_imported_index_costs_much_and_loses_nothing(repo, files):
    found = finding(repo.commit(LONG | files), "index-too-large")
    assert (found["severity"], found["line"]) == ("warning", 201)
    assert "imports it whole" in found["message"] and "b.md" not in found["message"]
    assert (loads(repo)[INDEX]["cut"], loads(repo)[INDEX]["lines"]) == (None, 232)


@pytest.mark.parametrize(
    "files",
    [
        {"CLAUDE.md": f"See the index (@{INDEX}).\n"},
        {"CLAUDE.md": f"`@{INDEX}` and [it]({INDEX})\n"},
        {"CLAUDE.md": f"@/{INDEX}\n"},
        {"CLAUDE.md": "@.memory/MEMORY\n"},
        {".claude/CLAUDE.md": f"@{INDEX}\n"},
        {"README.md": f"@{INDEX}\n"},
        {"CLAUDE.md": "@.memory/a.md\n", ".memory/a.md": note("a", f"@{INDEX}")},
    ],
)
def test_what_only_looks_like_an_import_loads_nothing(repo, files):
    assert finding(repo.commit(LONG | files), "index-too-large")["severity"] == "error"
    assert loads(repo)[INDEX]["imported_by"] is None and loads(repo)[INDEX]["cut"]["from_line"] == 201


def test_an_import_does_not_stop_the_agents_own_loader(repo):
    repo.commit({".claude/memory/MEMORY.md": items(230), "CLAUDE.md": "@.claude/memory/MEMORY.md\n"})
    assert finding(repo, "index-too-large")["severity"] == "error"


def test_an_imported_index_is_never_nearly_full(repo):
    repo.commit({INDEX: items(190), "CLAUDE.md": f"@{INDEX}\n"})
    assert "imports it whole" in finding(repo, "index-over-budget")["message"]


@pytest.mark.parametrize("path", ["CLAUDE.md", ".memory/a.md"])
def test_dropping_the_import_is_what_cuts_it(repo, path):
    chain = {"CLAUDE.md": "@.memory/a.md\n", ".memory/a.md": "Start here.\n\n@MEMORY.md\n"}
    repo.commit(LONG | chain).stage({path: "Start here.\n"})
    assert repo.findings("--pre-commit", env=COMMIT) == [f"index-too-large {INDEX}:201"]
    assert repo.commit({}).stage(chain).findings("--pre-commit", env=COMMIT) == []


def test_imports_go_four_hops_deep(repo):
    repo.commit({f".memory/{n}.md": f"@{n + 1}.md\n" for n in range(1, 7)} | {"CLAUDE.md": "@.memory/1.md\n"})
    assert list(loads(repo)) == [f".memory/{n}.md" for n in range(1, 5)]


@pytest.mark.parametrize(
    ("path", "written", "exact"),
    [
        (".claude/CLAUDE.md", ".memory/a.md", "../.memory/a.md"),
        (".claude/CLAUDE.md", "../.memory/a", "../.memory/a.md"),
        ("web/GEMINI.md", "./.memory/a.md", "../.memory/a.md"),
        ("CLAUDE.local.md", "/.memory/a.md", ".memory/a.md"),
        (".claude/CLAUDE.md", "MEMORY.md", "../MEMORY.md"),
    ],
)
def test_an_import_is_relative_to_its_file(repo, path, written, exact):
    repo.commit(tree(a=note("a")) | {"MEMORY.md": "Vans.\n"}).stage({path: f"@{written}\n"})
    assert repo.findings("--pre-commit", env=COMMIT) == [f"inexact-link {path}:1"]
    repo.commit({}).fix()
    assert repo.read(path) == f"@{exact}\n" and repo.findings() == []


def test_a_path_from_the_root_is_fine_where_no_agent_expands_it_from_the_file(repo):
    files = {".cursor/rules/vans.mdc": "@.memory/a.md\n", ".claude/CLAUDE.md": "[a](.memory/a.md) (@.memory/a.md)\n"}
    assert repo.commit(tree(a=note("a")) | files).findings() == []


@pytest.mark.parametrize(
    ("gap", "lines"),
    [
        ("<!-- x -->\n\n", 2),
        ("\n<!--\nx\n\ny\n-->\n\n", 3),
        ("<!-- x -->\n\n<!-- y -->\n\n", 2),
        ("<!-- x --> y\n\n", 4),
    ],
)
def test_a_block_comment_takes_its_blank_line(repo, gap, lines):
    assert loads(repo.commit({INDEX: f"# Vans\n{gap}# Routes\n"}))[INDEX]["lines"] == lines


def test_openclaw_drops_the_middle(repo):
    index = f"- [a](memory/a.md)\n{items(800)}- [b](memory/b.md)\n{items(400)}- [c](memory/c.md)\n"
    repo.commit({"MEMORY.md": index} | {f"memory/{name}.md": f"{name}.\n" for name in "abc"})
    found, cut = finding(repo, "index-too-large"), loads(repo)["MEMORY.md"]["cut"]
    first, last = index[:15_001].count("\n") + 1, index[:-5_001].count("\n") + 1
    assert (found["severity"], found["line"]) == ("warning", index[:20_001].count("\n") + 1)
    assert f"its middle is not loaded, from line {first} to {last}, including `memory/b.md`." in found["message"]
    assert cut == {"from_line": first, "to_line": last, "lines": last - first + 1, "notes": ["memory/b.md"]}


def test_openclaw_loads_its_user_note_up_to_a_limit(repo):
    assert loads(repo.commit({"MEMORY.md": "Vans.\n", "USER.md": items(3)}))["USER.md"]["lines"] == 3
    user = loads(repo.commit({"USER.md": items(400)}))["USER.md"]
    assert user["limits"] == [{"measure": "characters", "used": 8_799, "limit": 4_000}]
    assert user["lines"] == 3_000 // 22 + 1_000 // 22 == 400 - user["cut"]["lines"]


@pytest.mark.parametrize("name", ["USER.md", "DREAMS.md"])
@pytest.mark.parametrize(
    ("folder", "files"),
    [("", {"MEMORY.md": "Vans.\n"}), ("bot/", {"bot/SOUL.md": "Calm.\n", "bot/memory/a.md": "A.\n"})],
)
def test_the_notes_beside_openclaws_index_are_memory(repo, folder, files, name):
    repo.commit(files).stage({each + name: f"{github_token()}\n" for each in (folder, "docs/")})
    assert repo.findings() == [f"secret {folder}{name}:1"]
    assert repo.run("--pre-commit", env=COMMIT).status == 1


def test_the_hook_sees_a_new_import_of_one_that_is_missing(repo):
    repo.commit({"MEMORY.md": "Vans.\n"}).stage({"CLAUDE.md": "@USER.md\n"})
    assert "dangling-link" in repo.run("--pre-commit", env=COMMIT).text
