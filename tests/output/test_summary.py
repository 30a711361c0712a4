import json
import re

import pytest

from support import github_token, index_of, note, tree

INDEX = ".memory/MEMORY.md"
FORMATS = ("text", "markdown", "json")
LONG = " ".join(f"word{number}" for number in range(60))


def summary(repo, *arguments):
    run = repo.run("--summary", "--format", "json", *arguments)
    assert run.status == 0, run.error
    return json.loads(run.text)


def state(repo, *arguments):
    (only,) = summary(repo, *arguments)["trees"]
    return only


def change(repo):
    return summary(repo, "--since", "HEAD")["change"]


def loads(repo):
    return [(each["kind"], each["path"], each["at_start"], each["imported_by"]) for each in state(repo)["loads"]]


def test_one_screen_that_exits_0_despite_errors(repo):
    repo.commit(tree(a=note("a", "[[gone]] [[b]]"), b=note("b", LONG)))
    run = repo.run("--summary", "--today", "2026-06-11")
    lines = [" ".join(line.split()) for line in run.text.splitlines()]
    assert (run.status, lines[0]) == (0, "== .memory (dotmemory profile)")
    assert len(lines) < 24
    assert "| █░░░░░░░░░░░░░░░░░░░ 2% 4 of 200 lines" in lines
    assert {"Oldest | 10 days a.md", "Most linked | 1 link b.md", "Findings | 1 error dangling-wikilink"} <= set(lines)
    assert re.search(r"Largest \| \d+ bytes b.md", "\n".join(lines))
    assert lines[-1] == "Tokens are estimated as one for every 4 bytes of UTF-8."


def test_findings_come_first_and_several_trees_get_a_total(repo):
    repo.commit(
        tree(a=note("a", "[[gone]]")) | {f".serena/memories/{name}.md": note(name, "mem:gone") for name in "bc"}
    )
    lines = [" ".join(line.split()) for line in repo.run("--summary").text.splitlines()]
    assert [line.partition(" |")[0] for line in lines[1:4]] == ["Size", "Findings", "Session start"]
    assert "Session start | the agent loads the notes' names, without their text: 2 lines, about 1 token" in lines
    total = lines[lines.index("== All 2 trees") :]
    assert (total[1].startswith("Size | 4 notes"), total[2]) == (True, "Findings | 3 errors, 0 warnings, 0 info")


@pytest.mark.parametrize("flags", ["--format sarif", "--format github", "--format gitlab", "--propose", "--graph"])
def test_what_does_not_go_with_it_exits_2(repo, flags):
    run = repo.commit(tree(a=note("a"))).run("--summary", *flags.split())
    assert (run.status, run.text) == (2, "")
    assert "--summary" in run.error


def test_without_a_tree_it_says_so(repo):
    run = repo.commit({"README.md": "Hello.\n"}).run("--summary")
    assert (run.status, run.text) == (0, "")
    assert "no memory tree" in run.error


def test_the_index_loads_up_to_its_cut(repo):
    repo.commit(tree(a=note("a"), b=note("b")) | {INDEX: "- [a](a.md)\n" + "- a fact\n" * 201 + "- [b](b.md)\n"})
    found = state(repo)
    assert (found["start_lines"], found["start_tokens"]) == (200, (12 + 9 * 199 + 3) // 4)
    assert found["loads"][0]["cut"] == {"from_line": 201, "lines": 3, "notes": [".memory/b.md"], "to_line": 203}
    assert found["loads"][0]["limits"][0] == {"measure": "lines", "used": 203, "limit": 200}
    assert "cut off from line 201 to 203: 3 lines" in repo.run("--summary").text


def test_a_memory_bank_loads_every_note(repo):
    repo.commit({"memory-bank/projectbrief.md": "One.\nTwo.\n", "memory-bank/progress.md": "Three.\n"})
    assert loads(repo) == [("notes", "memory-bank", True, None)]
    assert state(repo)["start_lines"] == 3


def test_serena_loads_only_names(repo):
    root = ".serena/memories"
    repo.commit({f"{root}/memory-index.md": index_of("oak"), f"{root}/oak.md": LONG})
    assert loads(repo) == [("names", root, True, None), ("index", f"{root}/memory-index.md", False, None)]
    assert state(repo)["start_tokens"] == 5


def test_imports_and_habits_load_once_each(repo):
    notes = tree(a=note("a", "@b.md"), b=note("b", "@a.md"), c=note("c"), HABITS="- **Test first.**\n")
    repo.commit(notes | {"CLAUDE.md": f"@{INDEX}\n@.memory/a.md\n`@.memory/c.md`\n", "README.md": "@.memory/c.md\n"})
    assert loads(repo) == [
        ("index", INDEX, True, "CLAUDE.md"),
        ("habits", ".memory/HABITS.md", True, None),
        ("import", ".memory/a.md", True, "CLAUDE.md"),
        ("import", ".memory/b.md", True, ".memory/a.md"),
    ]
    assert "1 of 24 rules" in repo.run("--summary").text


def test_cited_paths_are_counted_with_any_base(repo):
    body = "Run `src/kept.py`, `src/lost.py` and `src/never.py`. They are in src."
    repo.commit(tree(a=note("a", body)) | {"src/kept.py": "kept\n", "src/lost.py": "lost\n"})
    repo.commit({"src/lost.py": None}, day="2026-06-02")
    expected = {"found": 1, "removed": ["src/lost.py"], "gap": ""}
    assert state(repo)["cited_paths"] == state(repo, "--since", "HEAD")["cited_paths"] == expected


def test_it_opens_with_what_the_change_did(repo):
    moved = note("moved")
    repo.commit(tree(a=note("a", f"[[gone]] {LONG}"), b=note("b"), moved=moved))
    repo.stage({".memory/b.md": None, ".memory/moved.md": None, ".memory/sub/moved.md": moved})
    repo.stage({".memory/a.md": note("a", "word1 [x](x.md)"), ".memory/c.md": note("c"), ".memory/d.md": note("d")})
    repo.stage({INDEX: index_of("a", "c", "d", "sub/moved")})
    made = change(repo)
    assert (made["added"], made["removed"]) == ([".memory/c.md", ".memory/d.md"], [".memory/b.md"])
    assert made["renamed"] == [{"old": ".memory/moved.md", "new": ".memory/sub/moved.md"}]
    assert made["mostly_erased"] == [{"path": ".memory/a.md", "percent_kept": 1}]
    assert [(each["lines_before"], each["lines"]) for each in made["indexes"]] == [(5, 6)]
    assert [each["rule"] for each in made["new_findings"]] == ["dangling-link"]
    assert [each["rule"] for each in made["fixed_findings"]] == ["dangling-wikilink"]
    assert repo.run("--summary", "--since", "HEAD").text.startswith("== What changed since HEAD\n")


def test_a_deleted_tree_is_still_told_of(repo):
    repo.commit(tree(a=note("a"))).stage({INDEX: None, ".memory/a.md": None})
    assert change(repo)["removed"] == [INDEX, ".memory/a.md"]


def test_a_finding_that_grew_is_not_fixed(repo):
    repo.commit({INDEX: "- a fact\n" * 201}).stage({INDEX: "- a fact\n" * 205})
    assert (len(change(repo)["new_findings"]), change(repo)["fixed_findings"]) == (1, [])


def test_config_changes_and_added_suppressions_are_named(repo):
    old = "[[gone]] <!-- memlint: ignore dangling-wikilink -->"
    repo.commit(tree(a=note("a", old), b=note("b")) | {".memlint.toml": 'ignore = ["home-path"]\n'})
    repo.stage({".memlint.toml": 'ignore = ["home-path", "secret"]\nallow = ["hushed"]\nlimits.index-lines = 900\n'})
    repo.stage({".memory/a.md": note("a", f"[[lost]] <!-- memlint: ignore dangling-wikilink -->\n{old}")})
    repo.stage({".memory/b.md": note("b", "<!-- memlint: ignore-file privacy -->")})
    made = change(repo)
    assert {each["key"]: each["added"] for each in made["config"]} == {
        "ignore": ["secret"],
        "allow": ["********"],
        "limits.index-lines": ["900"],
    }
    assert [tuple(each.values()) for each in made["suppressions"]] == [
        (".memory/a.md", 7, ["dangling-wikilink"], False),
        (".memory/b.md", 7, ["privacy"], True),
    ]


def test_editing_a_suppressed_line_adds_no_suppression(repo):
    line = "[[gone]] <!-- memlint: ignore dangling-wikilink -->"
    repo.commit(tree(a=note("a", line))).stage({".memory/a.md": note("a", f"See {line}")})
    assert change(repo)["suppressions"] == []


def test_a_broken_config_at_the_base_does_not_stop_it(repo):
    repo.commit(tree(a=note("a")) | {".memlint.toml": "ignore = ["}).stage({".memlint.toml": 'fail-on = "never"\n'})
    assert change(repo)["config"] == [{"key": "fail-on", "added": ["never"], "removed": []}]


@pytest.mark.parametrize("form", FORMATS)
def test_secrets_are_masked(repo, form):
    old, new, excluded = (github_token(seed) for seed in ("old", "new", "excluded"))
    repo.commit(tree(**{old: note("a")}))
    repo.stage({f".memory/{old}.md": None, f".memory/{new}.md": f"<!-- memlint: ignore {new} -->\n{LONG}\n"})
    repo.stage({".memlint.toml": f'exclude = ["{excluded}.md"]\n', f".memory/{excluded}.md": "Hidden.\n"})
    page = repo.run("--summary", "--since", "HEAD", "--format", form).text.lower()
    assert "********" in page
    assert not any(token[8:].lower() in page for token in (old, new, excluded))


@pytest.mark.parametrize("form", FORMATS)
def test_file_names_are_inert(repo, form, markdown_reader):
    names = ["a\n::error::b", "##[error]c", "d` <img src=x> | [e](f) @octocat `", "\x1b[31mg\u202e"]
    repo.commit(tree(a=note("a"))).stage({f".memory/{name}.md": LONG for name in names})
    page = repo.run("--summary", "--since", "HEAD", "--format", form).text
    assert all(line.isprintable() and not line.lstrip().startswith("::") for line in page.split("\n"))
    assert "octocat" in page
    assert "##[" not in page
    if form == "markdown":
        assert not re.search("<img|<a |@", re.sub(r"<code>[^<]*</code>", "", markdown_reader.render(page)))


def test_it_can_be_written_beside_a_report(repo, tmp_path):
    repo.commit(tree(a=note("a", "[[gone]]")))
    assert repo.run("--report", f"summary={tmp_path / 'summary.md'}").status == 1
    assert (tmp_path / "summary.md").read_bytes() == repo.run("--summary", "--format", "markdown").output


def test_a_finding_that_a_conflict_holds_back_is_not_fixed(repo):
    faulty = note("a", "[[gone]]")
    repo.commit(tree(a=faulty)).write({".memory/a.md": f"{faulty}{'<' * 7} ours\nx\n{'=' * 7}\ny\n{'>' * 7} theirs\n"})
    assert [each["rule"] for each in change(repo)["new_findings"]] == ["conflict-marker"]
    assert change(repo)["fixed_findings"] == []


@pytest.mark.parametrize("is_committed", [False, True])
def test_a_change_counts_the_citations_that_it_mends_and_leaves(repo, tmp_path, is_committed):
    scripts = {f"tools/{stem}.sh": f"echo {stem}\n" for stem in ("pack", "ship", "weigh")}
    lines = [f"- Run `{path}`.\n" for path in scripts]
    repo.commit(tree(a=note("a", "".join([*lines, "- Run `make crate`."]))) | scripts | {"Makefile": "crate:\n"})
    repo.commit(dict.fromkeys(scripts) | {"Makefile": "box:\n"}).git("tag", "before")
    (repo.commit if is_committed else repo.write)({".memory/a.md": note("a", lines[0])})
    found = summary(repo, "--since", "before")
    counts = [found["change"]["new_findings"], found["change"]["fixed_findings"], found["trees"][0]["findings"]]
    assert [{each["rule"]: each["findings"] for each in rows} for rows in counts] == [
        {},
        {"removed-path": 2, "removed-command": 1},
        {"removed-path": 1},
    ]
    repo.run("--since", "before", "--report", f"summary={tmp_path / 'summary.md'}")
    assert "removed-command" in (tmp_path / "summary.md").read_text(encoding="utf-8")


@pytest.mark.parametrize("caller", [".claude/commands/ship.md", ".claude/skills/ship/SKILL.md"])
def test_what_a_skill_or_command_imports_loads_on_demand(repo, caller):
    notes = tree(a=note("a", "Fire it. " * 4000), b=note("b"))
    repo.commit(notes | {caller: "@.memory/a.md\n@.memory/b.md\n", "CLAUDE.md": "@.memory/b.md\n"})
    assert loads(repo)[1:] == [("import", ".memory/a.md", False, caller), ("import", ".memory/b.md", True, "CLAUDE.md")]
    assert "info[note-too-large]" in repo.run("--verbose").text


def test_a_named_config_is_compared_with_its_own_earlier_version(repo):
    repo.commit(tree(a=note("a")) | {"lint.toml": 'ignore = ["home-path"]\n'})
    repo.stage({"lint.toml": 'ignore = ["empty-note"]\n'})
    made = repo.report("--summary", "--since", "HEAD", "--config", "lint.toml")["change"]
    assert made["config"] == [{"key": "ignore", "added": ["empty-note"], "removed": ["home-path"]}]
