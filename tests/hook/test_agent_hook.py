import json

import pytest

from support import Repo, github_token, index_of, note, run_memlint, tree

A, B, C, INDEX = (f".memory/{stem}.md" for stem in ("a", "b", "c", "MEMORY"))
OLD_FAULT = tree(a=note("a", "[[bee]]"), b=note("bee", "[[old]]"))


def write(repo, path, text, *, original=None, edit=None, cwd=None, env=None):
    """What the hook says once the agent has written a file."""
    repo.write({path: text})
    event = {
        "hook_event_name": "PostToolUse",
        "cwd": str(cwd or repo.root),
        "tool_input": {"file_path": str(repo.root / path)}
        | dict(zip(("old_string", "new_string"), edit or (), strict=False)),
        "tool_response": {"originalFile": original},
    }
    return run_memlint(repo.root, "--agent-hook", stdin=json.dumps(event).encode(), env=env)


@pytest.fixture
def project(repo):
    return repo.commit(OLD_FAULT)


@pytest.mark.parametrize(
    ("path", "text", "rule"),
    [
        (A, note("a", "[[gone]]"), "error[dangling-wikilink]"),
        (A, note("a", "[[bee#nowhere]]"), "warning[dangling-anchor]"),
        (A, note("a", github_token()), "error[secret]"),
        (A, note("bee"), "error[duplicate-name]"),
        (INDEX, index_of("a", "b", "gone"), "error[dead-index-entry]"),
        (".memory/state.json", github_token(), "error[secret]"),
    ],
)
def test_a_fault_goes_to_the_agent(project, path, text, rule):
    done = write(project, path, text)
    assert (done.status, done.output) == (2, b"")
    assert rule in done.error
    assert "[[old]]" not in done.error
    assert github_token()[8:] not in done.error


@pytest.mark.parametrize("path", [A, "README.md", "src/m.py", "../elsewhere/x.md", "../elsewhere/x.py"])
def test_a_healthy_write_or_one_outside_memory_is_silent(project, path):
    assert write(project, path, note("a") if path == A else f"[[gone]] {github_token()}") == (0, b"", "")


def test_a_note_that_is_not_indexed_yet_is_only_a_reminder(project):
    done = write(project, C, note("c"))
    assert done.status == 0
    assert "unindexed-note" in json.loads(done.output)["hookSpecificOutput"]["additionalContext"]


def test_the_first_note_of_a_tree_is_only_a_reminder(repo):
    done = write(repo, C, note("c"))
    assert (done.status, "missing-index" in done.text) == (0, True)


def test_an_edit_answers_only_for_what_it_broke(project):
    text = note("bee", "[[old]] Added.")
    assert write(project, B, text, original=OLD_FAULT[B]).status == 0
    assert write(project, B, text, edit=("]]", "]] Added.")).status == 0
    assert write(project, B, text).status == 0


def test_a_file_that_neither_the_event_nor_head_had_is_new(repo):
    repo.write(OLD_FAULT)
    text = note("bee", "[[old]] Added.")
    assert write(repo, B, text, edit=("]]", "]] Added.")).status == 0
    assert write(repo, B, text).status == 2


def test_the_first_index_does_not_answer_for_notes_that_it_lacks(repo):
    repo.write({A: note("a"), B: note("b")})
    assert write(repo, INDEX, index_of("a")) == (0, b"", "")


def test_a_link_ahead_is_stated_but_a_link_that_broke_is_a_fault(repo):
    root = ".claude/agent-memory/critic"
    repo.commit(tree(root, a=note("a", "[[bee]]"), b=note("bee")))
    done = write(repo, f"{root}/b.md", note("bee", "[[soon]]"))
    assert done.status == 0
    assert json.loads(done.output)["hookSpecificOutput"]["additionalContext"].endswith("`[[soon]]` matches no note.\n")
    assert write(repo, f"{root}/b.md", note("wasp")).status == 2


@pytest.mark.parametrize("path", ["CLAUDE.md", ".cursor/rules/team.mdc", "prompts/start.txt"])
def test_an_instruction_file_answers_for_its_references_into_memory(project, path):
    old = "Read [this](/.memory/lost.md).\n"
    config = {".memlint.toml": 'instruction-files = ["prompts/*"]'} if path.endswith(".txt") else {}
    project.commit({path: old} | config)
    assert write(project, path, f"{old}And [that](/docs/gone.md).\n") == (0, b"", "")
    done = write(project, path, f"{old}And [that](/.memory/gone.md).\n")
    assert (done.status, f"{path}:2" in done.error, "lost.md" in done.error) == (2, True, False)


@pytest.mark.parametrize(
    ("path", "text", "place"),
    [(B, note("wasp", "[[old]]"), f"{A}:7"), (INDEX, index_of("a"), f"{B}:1")],
)
def test_a_write_that_breaks_another_note(project, path, text, place):
    done = write(project, path, text, original=OLD_FAULT[path])
    assert (done.status, place in done.error) == (2, True)


def test_a_long_message_is_cut(project):
    done = write(project, A, note("a", "\n".join(f"[[漢字-{number}]]" for number in range(500))))
    assert len(done.error.encode()) < 10_000
    assert "more; run `memlint`" in done.error


def test_a_configured_tree(repo):
    repo.commit(tree("notes", a=note("a")) | {".memlint.toml": '[[tree]]\npath = "notes"'})
    assert write(repo, "notes/state.json", github_token()).status == 2


def test_a_write_in_another_checkout_is_judged_by_that_one(project, tmp_path):
    assert write(project, A, note("a", keys="type: user"), cwd=Repo(tmp_path / "other").root).status == 2


@pytest.mark.parametrize("root", ["../.claude/projects/-work-app/memory", "../kept"])
def test_the_private_folder_may_hold_preferences_but_no_secret(project, tmp_path, root):
    project.write(tree(root, a=note("a")) | {".claude/settings.json": '{"autoMemoryDirectory": "~/kept"}'})
    path, env = f"{root}/topics/b.md", {"HOME": str(tmp_path)}
    assert write(project, path, note("b", "[[a]] /Users/mokafor/app", keys="type: user"), env=env).status == 0
    assert write(project, path, note("b", github_token()), env=env).status == 2


@pytest.mark.parametrize("event", ["{}", '{"tool_input": 3}', '{"tool_input": {"file_path": "/no/such\\u0000.md"}}'])
def test_an_event_without_a_file_is_silent(project, event):
    assert project.run("--agent-hook", stdin=event.encode()) == (0, b"", "")


@pytest.mark.parametrize(("flags", "event"), [((), b""), ((), b"[]"), ((), b"\xff"), (("--typo",), b"{}")])
def test_its_own_failure_is_1(project, flags, event):
    assert project.run("--agent-hook", *flags, stdin=event).status == 1


def test_a_bad_config_is_its_own_failure(project):
    assert write(project.write({".memlint.toml": "["}), A, note("a")).status == 1


@pytest.mark.parametrize("through_link", [True, False])
@pytest.mark.parametrize(
    ("link", "target", "real"),
    [("CLAUDE.md", "AGENTS.md", "AGENTS.md"), (C, "../docs/c.md", "docs/c.md"), (C, "a.md", A)],
)
def test_a_write_to_either_end_of_a_symlink_answers_for_its_own_faults(project, link, target, real, through_link):
    old, dead = f"{note('a', '[x](/.memory/old.md)')}", "[y](/.memory/gone.md)\n"
    (project.write({real: old}).root / link).symlink_to(target)
    project.commit({})

    def after_adding(line):
        (project.root / real).write_text(old + line)
        event = {"cwd": str(project.root), "tool_input": {"file_path": link if through_link else real}}
        return run_memlint(project.root, "--agent-hook", stdin=json.dumps(event).encode())

    assert after_adding("Fine.\n") == (0, b"", "")
    done = after_adding(dead)
    assert done.status == 2 and "gone.md" in done.error and "old.md" not in done.error


def test_a_tool_that_deletes_lines_is_an_edit(project):
    project.write({INDEX: index_of("a")})
    event = {"cwd": str(project.root), "tool_name": "delete_lines", "tool_input": {"relative_path": INDEX}}
    assert "unindexed-note" in run_memlint(project.root, "--agent-hook", stdin=json.dumps(event).encode()).error


def test_an_earlier_text_over_the_size_limit_is_refused(project):
    links = "[[gone]]\n" * 500_000
    done = write(project, A, note("a", "[[gone]]"), original=links)
    assert (done.status, done.output) == (1, b"")
    assert f"not checked: before it, {A} was 4,500,000 bytes, over the limit of 4,000,000" in done.error
    assert write(project, "docs/links.md", "None.", original=links) == (0, b"", "")
