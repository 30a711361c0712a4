"""However an instruction file is saved or reached, it is read, or the hook says that it was not."""

import json
import os
import tempfile

import pytest
from hypothesis import given, settings, strategies as st

from support import Repo, note, tree
from support.generated import SAVERS

COMMIT = {"env": {"GIT_INDEX_FILE": ".git/index"}}
PAIR = tree(a=note("a"), b=note("b"))
# The file that holds the text, and the symlinks by which an agent gets there.
PLACES = (
    ("CLAUDE.md", {}),
    (".cursorrules", {}),
    ("AGENTS.md", {"CLAUDE.md": "AGENTS.md"}),
    ("docs/agent.md", {"CLAUDE.md": "docs/agent.md"}),
    ("docs/prompt", {"GEMINI.md": "hop", "hop": "docs/prompt"}),
    ("docs/rules/go.md", {".claude/rules": "../docs/rules"}),
    ("tooling/rules/go.mdc", {".cursor": "tooling"}),
)


def link(repo, links):
    for path, target in links.items():
        (repo.root / path).parent.mkdir(parents=True, exist_ok=True)
        (repo.root / path).symlink_to(target, target_is_directory=((repo.root / path).parent / target).is_dir())
    return repo


@settings(max_examples=int(os.environ.get("MEMLINT_EXAMPLES", 30)))
@given(st.sampled_from(PLACES), st.sampled_from(SAVERS), st.sampled_from(("@{}", "[it](/{})")))
def test_every_command_reads_it(place, save, form):
    path, links = place

    def pointing_at(*stems):
        return {path: save("規則\n\n" + "".join(form.format(f".memory/{stem}.md") + "\n" for stem in stems))}

    with tempfile.TemporaryDirectory() as folder:
        repo = link(Repo(folder).write(PAIR | pointing_at("b")), links).commit({})
        refusal = repo.run("--propose", "--delete", "b")
        assert (refusal.status, f"{path}:3" in refusal.error) == (2, True)
        repo.stage(pointing_at("b", "gone"))
        assert repo.findings() == [f"dangling-link {path}:4"]
        assert repo.run("--pre-commit", **COMMIT).status == 1


@pytest.mark.parametrize("named", ["CLAUDE.md", "docs/agent.md"])
def test_a_path_or_a_write_may_name_either_end(repo, named):
    link(repo.write(PAIR | {"docs/agent.md": "Be brief.\n"}), {"CLAUDE.md": "docs/agent.md"}).commit({})
    repo.write({"docs/agent.md": "@.memory/gone.md\n"})
    assert repo.findings(named) == ["dangling-link docs/agent.md:1"]
    event = {"hook_event_name": "PostToolUse", "tool_name": "Write", "tool_input": {"file_path": named}}
    assert "dangling-link" in repo.run("--agent-hook", stdin=json.dumps(event).encode()).error


@pytest.mark.parametrize("form", ["@.memory/{}.md\n", "@../.memory/{}.md\n"])
def test_a_rename_writes_from_the_same_folder(repo, form):
    link(repo.write(PAIR | {"docs/agent.md": form.format("b")}), {"CLAUDE.md": "docs/agent.md"}).commit({})
    repo.fix(operation=["--rename", "b", "c"])
    assert repo.read("docs/agent.md") == form.format("c")


@pytest.mark.parametrize(("path", "ignored"), [("CLAUDE.local.md", "*.local.md"), (".claude/rules/me.md", ".claude/")])
def test_operations_read_one_that_git_ignores(repo, path, ignored):
    repo.commit(PAIR | {".gitignore": ignored, path: "[x](/.memory/b.md) [y](/.memory/gone.md)\n"})
    assert repo.findings() == []
    assert f"{path}:1" in repo.run("--propose", "--delete", "b").error
    repo.fix(operation=["--rename", "b", "c"])
    assert repo.read(path).startswith("[x](/.memory/c.md)")


@pytest.mark.parametrize(
    ("files", "links"),
    [
        ({"AGENTS.md": "Some words.\n" * 350_000}, {}),
        ({"AGENTS.md": b"GIF89a" + bytes(range(256)) + b".memory/"}, {}),
        ({}, {"AGENTS.md": "nowhere.md"}),
        ({}, {"AGENTS.md": "../outside.md"}),
    ],
)
def test_one_that_cannot_be_read_is_named_when_it_changes(repo, files, links):
    link(repo.commit(PAIR), links).stage(files)
    for done in (repo.run("--pre-commit", **COMMIT), repo.run()):
        assert (done.status, done.error.count("AGENTS.md")) == (0, 1)
    assert repo.commit({}).stage({".gitignore": "out\n"}).run("--pre-commit", **COMMIT) == (0, b"", "")


@pytest.mark.parametrize("form", ["`{}/`", "`{}`", "{}.", "{}/ and nowhere else"])
def test_a_prompt_that_names_its_moved_folder(repo, form):
    old, new, prompt = ".claude/agent-memory/scout", ".claude/agent-memory/scout-2", ".claude/agents/scout.md"
    repo.commit(tree(old, a=note("a")) | {prompt: f"Keep notes in {form.format(old)}\n"})
    repo.git("mv", old, new)
    assert repo.findings("--pre-commit", **COMMIT) == [f"removed-path {prompt}:1"]
    repo.fix("--since", "HEAD")
    assert repo.read(prompt) == f"Keep notes in {form.format(new)}\n"


@pytest.mark.parametrize("name", ["ICASE", "GLOB", "NOGLOB", "LITERAL"])
def test_gits_pathspec_variables_change_nothing(repo, name):
    repo.commit(PAIR).stage({"CLAUDE.md": "@.memory/gone.md\n"})
    expected = repo.run("--pre-commit", **COMMIT)
    assert expected.status == 1
    assert repo.run("--pre-commit", env=COMMIT["env"] | {f"GIT_{name}_PATHSPECS": "1"}) == expected


OLD = "# Rules\n\nRead [it](/.memory/gone.md), then `.memory/b.md`.\n"


@pytest.mark.parametrize("stub", ["@AGENTS.md\n", None])
@pytest.mark.parametrize("own", [None, "See [that](/.memory/lost.md).\n"])
def test_text_that_moves_between_them_brings_nothing_new(repo, stub, own):
    repo.commit(PAIR | {"CLAUDE.md": OLD} | ({"AGENTS.md": own} if own else {}))
    link(repo.write({"CLAUDE.md": stub, "AGENTS.md": OLD + (own or "")}), {} if stub else {"CLAUDE.md": "AGENTS.md"})
    assert repo.stage({}).run("--pre-commit", **COMMIT) == (0, b"", "")
    repo.stage({"AGENTS.md": OLD + (own or "") + "@.memory/new.md\n"})
    assert len(repo.findings("--pre-commit", **COMMIT)) == 1


def test_a_copy_is_new(repo):
    repo.commit(PAIR | {"CLAUDE.md": OLD}).stage({"AGENTS.md": OLD})
    assert (
        repo.findings("--since", "HEAD")
        == repo.findings("--since", "HEAD", "AGENTS.md")
        == ["dangling-link AGENTS.md:3"]
    )


def test_a_citation_that_moves_as_its_note_goes(repo):
    repo.commit(PAIR | {"CLAUDE.md": OLD})
    repo.stage(tree(a=note("a")) | {".memory/b.md": None, "CLAUDE.md": "@AGENTS.md\n", "AGENTS.md": OLD})
    assert repo.findings("--pre-commit", **COMMIT) == ["removed-path AGENTS.md:3"]
