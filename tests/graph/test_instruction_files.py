"""CLAUDE.md and its kin are part of the graph, and nothing else in them is judged."""

import json

import pytest

from support import github_token, index_of, note, tree

COMMIT = {"GIT_INDEX_FILE": ".git/index"}
PAIR = tree(a=note("a"), b=note("b"))
WITHOUT_B = {".memory/b.md": None, ".memory/MEMORY.md": index_of("a")}
SERENA = {".serena/memories/tyres.md": "Check them weekly.\n", ".serena/memories/core.md": "A van fleet.\n"}


@pytest.mark.parametrize(
    ("path", "text"),
    [
        ("CLAUDE.md", "See [b](.memory/b.md)."),
        ("CLAUDE.local.md", "@.memory/b.md"),
        ("GEMINI.md", "Load @./.memory/b.md."),
        ("web/AGENTS.md", "- @../.memory/b.md"),
        ("docs/README.md", "[b]: /.memory/b.md"),
        (".claude/rules/style.md", "[b](.memory/b.md)"),
        (".cursor/rules/style.mdc", "[b](../../.memory/b.md)"),
        (".clinerules", "[b](.memory/b.md)"),
        (".github/copilot-instructions.md", "[b](../.memory/b.md)"),
        ("docs/agents/driver.md", "[b](../../.memory/b.md)"),
    ],
)
def test_deleting_a_note_that_one_points_at_is_blocked(repo, path, text):
    repo.commit(PAIR | {path: f"{text}\n", ".memlint.toml": 'instruction-files = ["docs/agents/*.md"]\n'})
    assert repo.findings() == []
    assert repo.stage(WITHOUT_B).findings("--pre-commit", env=COMMIT) == [f"dangling-link {path}:1"]


def test_the_hook_sees_a_commit_that_only_edits_one(repo):
    repo.commit(PAIR | {".memory/c.md": note("c"), "CLAUDE.md": "@.memory/c.md\n"})
    assert repo.findings() == []
    assert "unindexed-note" in repo.stage({"CLAUDE.md": "Be brief.\n"}).run("--pre-commit", env=COMMIT).text
    assert (
        "CLAUDE.md:2"
        in repo.stage({"CLAUDE.md": "@.memory/c.md\n@.memory/d.md\n"}).run("--pre-commit", env=COMMIT).text
    )


def test_deleting_the_whole_tree(repo):
    repo.commit(PAIR | {"CLAUDE.md": "@.memory/MEMORY.md\n"}).stage(dict.fromkeys(PAIR))
    assert repo.findings("--pre-commit", env=COMMIT) == ["dangling-link CLAUDE.md:1"]


def test_nothing_else_in_one_is_judged(repo):
    text = f"[x](gone.md) [y](b.md) [[gone]] mem:gone `@.memory/x.md` @.memory/{{topic}}.md @team {github_token()}\n"
    assert repo.commit(PAIR | {"CLAUDE.md": text + "```\n@.memory/y.md\n"}).findings(info=True) == []


def test_no_output_repeats_a_secret_of_one(repo):
    repo.commit(PAIR | {"CLAUDE.md": f"[b](.memory/B.md) {github_token()}\n"})
    assert github_token()[8:].encode() not in repo.run().output + repo.run("--format", "sarif").output + repo.fix()
    assert repo.read("CLAUDE.md") == f"[b](.memory/b.md) {github_token()}\n"


@pytest.mark.parametrize("named", [".memory", "CLAUDE.md"])
def test_a_path_names_the_tree_or_the_file(repo, named):
    assert repo.commit(PAIR | {"CLAUDE.md": "@.memory/x.md [y](y.md)\n"}).findings(named) == [
        "dangling-link CLAUDE.md:1"
    ]


def test_a_comment_silences_it(repo):
    assert repo.commit(PAIR | {"CLAUDE.md": "@.memory/x.md <!-- memlint: ignore dangling-link -->\n"}).findings() == []


@pytest.mark.parametrize(
    ("operation", "place"),
    [(["--rename", "b", "ops/c"], "ops/c.md"), (["--archive", "b"], "archived/b.md"), (["--merge", "b", "a"], "a.md")],
)
def test_an_operation_rewrites_every_form(repo, operation, place):
    text = "[it](.memory/{0}), `.memory/{0}` and\n\n@.memory/{0}\n\n```\ncat .memory/b.md\n```\n"
    operation = [f".memory/{word}" if "/" in word else word for word in operation]
    repo.commit(PAIR | {"AGENTS.md": text.format("b.md")}).fix(operation=operation)
    assert repo.read("AGENTS.md") == text.format(place)


def test_a_safe_fix_keeps_an_import_working(repo):
    repo.commit(
        tree(a=note("a", keys="tier: short\nexpires: 2020-01-01"), b=note("b")) | {"CLAUDE.md": "@.memory/a.md\n"}
    ).fix()
    assert repo.read("CLAUDE.md") == "@.memory/archived/a.md\n"


def test_a_delete_refuses_until_it_may_unlink(repo):
    done = repo.commit(PAIR | {"CLAUDE.md": "Be brief.\n@.memory/b.md\n"}).run("--propose", "--delete", "b")
    assert done.status == 2 and "CLAUDE.md:2" in done.error
    repo.fix(operation=["--delete", "b", "--unlink"])
    assert repo.read("CLAUDE.md") == "Be brief.\n"


def test_names_of_serena_memories(repo):
    skill, text = ".claude/skills/van/SKILL.md", "`mem:{0}`, then `read_memory(memory_file_name='{0}.md')`.\n"
    example = '```\nread_memory("whatever")\n```\n'
    repo.commit(SERENA | {skill: text.format("tyres") + example})
    repo.stage({".serena/memories/tyres.md": None, ".serena/memories/van/tyres.md": "Check them weekly.\n"})
    assert repo.findings() == [f"dangling-mem-ref {skill}:1"] * 2
    repo.fix()
    assert repo.read(skill) == text.format("van/tyres") + example


def test_a_name_belongs_to_the_nearest_tree(repo):
    assert (
        repo.commit(SERENA | {"web/.serena/memories/css.md": "Flat.\n", "web/CLAUDE.md": "mem:css\n"}).findings() == []
    )


def test_a_dated_report_that_quotes_a_dead_name_does_not_block(repo):
    assert repo.commit(SERENA | {".claude/audits/2026-02-03.md": "`mem:wheels` is dead.\n"}).run().status == 0


def test_a_tree_without_an_index_needs_none_for_having_been_imported(repo):
    repo.commit(SERENA | {"CLAUDE.md": "@.serena/memories/core.md\n"}).stage({"CLAUDE.md": "Be brief.\n"})
    assert repo.findings("--since", "HEAD") == []


def test_a_cited_note_that_was_renamed(repo):
    text = "Read `.memory/{}.md`, then `tools/pack.sh`.\n"
    repo.commit(PAIR | {"CLAUDE.md": text.format("b"), "tools/pack.sh": "x\n"})
    moved = {".memory/b.md": None, ".memory/c.md": PAIR[".memory/b.md"], ".memory/MEMORY.md": index_of("a", "c")}
    repo.stage(moved | {"tools/pack.sh": None})
    assert repo.findings("--pre-commit", env=COMMIT) == ["removed-path CLAUDE.md:1"]
    repo.commit({}, day="2026-06-02").fix()
    assert repo.read("CLAUDE.md") == text.format("c")


@pytest.mark.parametrize(
    ("path", "is_read"),
    [
        ("web/AGENTS.override.md", True),
        (".cursorrules", True),
        (".windsurfrules", True),
        (".roo/rules/01-vans.txt", True),
        (".clinerules/vans.txt", True),
        (".agents/skills/van/SKILL.md", True),
        (".github/instructions/vans.instructions.md", True),
        (".claude/hooks/check.py", False),
        (".github/ISSUE_TEMPLATE/bug.md", False),
        ("old.cursorrules", False),
    ],
)
def test_a_full_run_and_both_hooks_read_the_same_files(repo, path, is_read):
    repo.commit(PAIR).stage({path: "See [x](/.memory/x.md).\n"})
    assert repo.findings() == [f"dangling-link {path}:1"] * is_read
    assert repo.run("--pre-commit", env=COMMIT).status == is_read
    written = {"tool_name": "Write", "tool_input": {"file_path": str(repo.root / path)}}
    event = {"hook_event_name": "PostToolUse", "cwd": str(repo.root), **written}
    done = repo.run("--agent-hook", stdin=json.dumps(event).encode())
    assert ("dangling-link" in done.text + done.error) == is_read
