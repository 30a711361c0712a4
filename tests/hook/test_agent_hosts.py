"""Each host's events, and the end of a turn."""

import json
import os
import re
import subprocess
import sys
import sysconfig

import pytest

from support import PROJECT, github_token, index_of, note, run_memlint, tree

A, B, C, INDEX = (f".memory/{stem}.md" for stem in ("a", "b", "c", "MEMORY"))
SERENA = ".serena/memories"
SILENT = (0, b"", "")
STOP = {"hook_event_name": "Stop", "stop_hook_active": False}


@pytest.fixture
def project(repo):
    memories = {f"{SERENA}/start.md": "See `mem:ops/ship`.\n", f"{SERENA}/ops/ship.md": "Once [here](lost.md).\n"}
    notes = tree(a=note("a", "[[bee]] and [the job](../src/job.py)"), b=note("bee", "[[old]]"))
    return repo.commit(notes | memories | {"src/job.py": ""})


def send(repo, event, *flags):
    return repo.run("--agent-hook", *flags, stdin=json.dumps({"cwd": str(repo.root)} | event).encode())


def call(tool, name="PostToolUse", **given):
    return {"hook_event_name": name, "tool_name": tool, "tool_input": given}


def patch(*lines):
    return call("apply_patch", command="\n".join(("*** Begin Patch", *lines, "*** End Patch")))


def test_a_patch_answers_for_all_its_files(project):
    project.write({A: note("a", "[[gone]]"), C: note("c", github_token()), "src/job.py": "pass"})
    done = send(project, patch(f"*** Update File: {A}", f"*** Add File: {C}", "*** Update File: src/job.py"))
    assert done.status == 2
    assert re.findall(r"\[([a-z-]+)\] ", done.error) == ["dangling-wikilink", "secret", "unindexed-note"]
    assert github_token()[8:] not in done.error


def test_a_patch_is_undone_to_tell_uncommitted_faults_from_its_own(project):
    project.write({A: note("a", "[[earlier]]\nNow [[later]].")})
    done = send(project, patch(f"*** Update File: {A}", "@@", " [[earlier]]", "-Then.", "+Now [[later]]."))
    assert ("[[later]]" in done.error, "[[earlier]]" in done.error) == (True, False)


def test_a_patch_that_deletes_a_note(project):
    assert send(project, patch(f"*** Delete File: {B}")) == SILENT
    done = send(project.write({B: None}), patch(f"*** Delete File: {B}"))
    assert (done.status, "[[bee]]" in done.error, "dead-index-entry" in done.error) == (2, True, True)


def test_a_moved_note_keeps_its_old_faults(project):
    move = (f"*** Update File: {B}", f"*** Move to: {C}")
    done = send(project.write({C: project.read(B), B: None}), patch(*move))
    assert (done.status, "dead-index-entry" in done.error, "[[old]]" in done.error) == (2, True, False)
    project.write({INDEX: index_of("a", "c")})
    assert send(project, patch(*move, f"*** Update File: {INDEX}")) == SILENT


def test_deleting_the_last_file_of_a_tree(repo):
    repo.commit({INDEX: index_of(), "AGENTS.md": f"Read [this]({INDEX}).\n"}).git("rm", INDEX)
    assert "AGENTS.md:1" in send(repo, patch(f"*** Delete File: {INDEX}")).error


@pytest.mark.parametrize("prefix", ["", "mcp__serena__", "mcp__plugin_tools_lsp__", "mcp_serena_", "MCP:", "serena."])
@pytest.mark.parametrize("name", ["ops/ship", "mem:ops/ship.md"])
def test_serena_writes(project, prefix, name):
    project.write({f"{SERENA}/ops/ship.md": f"Once [here](lost.md).\n\n{github_token()}\n"})
    done = send(project, call(f"{prefix}write_memory", memory_name=name) | {"cwd": str(project.root / "src")})
    assert (done.status, "[secret]" in done.error, "lost.md" in done.error) == (2, True, False)


def test_serena_edits(project):
    project.write({f"{SERENA}/start.md": "See `mem:earlier` and `mem:later`.\n"})
    event = call("mcp__serena__edit_memory", memory_name="start", needle="more", repl="`mem:later`", mode="literal")
    done = send(project, event)
    assert ("later" in done.error, "earlier" in done.error) == (True, False)


def test_serena_deletes_and_renames(project):
    project.write({f"{SERENA}/ops/send.md": project.read(f"{SERENA}/ops/ship.md"), f"{SERENA}/ops/ship.md": None})
    rename = call("mcp__serena__rename_memory", old_name="ops/ship", new_name="ops/send")
    for event in (rename, call("mcp__serena__delete_memory", memory_name="ops/ship")):
        assert f"{SERENA}/start.md:1" in send(project, event).error
    assert send(project.write({f"{SERENA}/start.md": "See `mem:ops/send`.\n"}), rename) == SILENT


@pytest.mark.parametrize(
    "event",
    [
        call("Read", file_path=A),
        call("Write", "PreToolUse", file_path=A),
        call("Write", file_path=".memory"),
        call("Delete", file_path=".memory/\0.md"),
        call("mcp__serena__write_memory", memory_name="global/style"),
        call("mcp__serena__rename_memory", old_name=3),
        {"hook_event_name": ["Stop"], "tool_input": "[", "workspace_roots": [None, "\0"]},
        STOP | {"stop_hook_active": True},
        {"hook_event_name": "stop", "loop_count": 1},
        {"hook_event_name": "stop", "status": "aborted"},
    ],
)
def test_events_that_ask_nothing(project, event):
    assert send(project.write({A: note("a", "[[gone]]")}), event) == SILENT


def test_cursor_names_its_folders_and_may_send_the_input_as_text(project, tmp_path):
    project.write({A: note("a", "[[gone]]")})
    for event in (
        {"hook_event_name": "postToolUse", "tool_name": "Write", "tool_input": json.dumps({"path": A})},
        {"hook_event_name": "afterFileEdit", "file_path": A, "edits": []},
    ):
        data = json.dumps(event | {"workspace_roots": [str(project.root)]}).encode("utf-8-sig")
        assert "[[gone]]" in json.loads(run_memlint(tmp_path, "--agent-hook", stdin=data).output)["additional_context"]


def test_an_answer_in_json_stays_under_the_limit(project):
    project.write({A: note("a", "\n".join(f'[["漢"-{number}]]' for number in range(300)))})
    assert 9_000 < len(send(project, call("write_file", "AfterTool", file_path=A)).output) < 10_000


@pytest.mark.parametrize("name", ["Stop", "SubagentStop"])
@pytest.mark.parametrize(
    ("change", "rule"),
    [({B: None}, "dangling-wikilink"), ({"src/job.py": None}, "dangling-link"), ({C: note("c")}, "unindexed-note")],
)
def test_a_turn_answers_for_new_errors(project, name, change, rule):
    done = send(project.write(change), {"hook_event_name": name})
    assert (done.status, f"[{rule}]" in done.error, "[[old]]" in done.error) == (2, True, False)


@pytest.mark.parametrize("change", [{}, {B: note("bee", "[[old]] Still.")}, {A: note("a", "[[bee#nowhere]]")}])
def test_old_faults_and_warnings_do_not_hold_a_turn(project, change):
    assert send(project.write(change), STOP) == SILENT


def test_a_turn_in_a_configured_tree(repo):
    repo.commit(tree("notes", a=note("a")) | {".memlint.toml": '[[tree]]\npath = "notes"'})
    done = send(repo.write({"notes/state.json": github_token()}), STOP)
    assert (done.status, github_token()[8:] in done.error) == (2, False)


def test_what_a_merge_brings_does_not_hold_a_turn(project):
    project.git("switch", "--create", "side")
    project.commit({A: note("a", "[[theirs]]")}).git("switch", "main")
    project.git("merge", "--no-ff", "--no-commit", "side")
    assert send(project, STOP) == SILENT


def test_a_turn_without_a_tree_or_without_git(repo, tmp_path):
    assert send(repo.write({"README.md": "[x](gone.md)"}), STOP) == SILENT
    repo.write(tree("../plain/.memory", a=note("a", "[[gone]]")))
    assert send(repo, STOP | {"cwd": str(tmp_path / "plain")}) == SILENT


@pytest.mark.parametrize("event", [STOP, call("Write", file_path="src/new.py")])
def test_work_on_code_loads_no_rule(project, event):
    project.write({"src/job.py": "pass", "src/new.py": ""})
    command = [sys.executable, "-X", "importtime", "-m", "memlint", "--agent-hook"]
    done = subprocess.run(command, cwd=project.root, input=json.dumps(event), capture_output=True, text=True)
    assert (done.returncode, "agent_hook" in done.stderr, "memlint.rules" in done.stderr) == (0, True, False)


def from_standard_error(done):
    assert (done.returncode, done.stdout) == (2, b"")
    return done.stderr.decode()


def from_json(*keys, **beside):
    def read(done):
        assert (done.returncode, done.stderr) == (0, b"")
        *outer, last = keys
        reply = json.loads(done.stdout)
        reply = reply[outer[0]] if outer else reply
        assert reply == beside | {last: reply[last]}
        return reply[last]

    return read


GEMINI_CONTEXT = from_json("hookSpecificOutput", "additionalContext", hookEventName="AfterTool")
SNIPPETS = [
    ("Claude Code", call("Write", file_path=A), from_standard_error),
    ("Claude Code", STOP, from_standard_error),
    ("Codex", patch(f"*** Update File: {A}"), from_standard_error),
    ("Codex", STOP, from_standard_error),
    ("Gemini CLI", call("replace", "AfterTool", file_path=A), GEMINI_CONTEXT),
    ("Gemini CLI", {"hook_event_name": "AfterAgent"}, from_json("reason", decision="deny")),
    ("Cursor", call("Write", "postToolUse", file_path=A), from_json("additional_context")),
    ("Cursor", {"hook_event_name": "stop", "status": "completed", "loop_count": 0}, from_json("followup_message")),
]


@pytest.mark.parametrize(("host", "event", "read"), SNIPPETS)
def test_the_snippets_of_the_manual(project, host, event, read):
    section = (PROJECT / "docs/agents.md").read_text().partition(f"\n## {host}\n")[2]
    [entry] = json.loads(section.partition("```json")[2].partition("```")[0])["hooks"][event["hook_event_name"]]
    assert re.fullmatch(entry.get("matcher", ""), event.get("tool_name", ""))
    [handler] = entry.get("hooks", [entry])
    project.write({A: note("a", f"[[漢字]] {github_token()}")})
    path = os.pathsep.join((sysconfig.get_path("scripts"), os.environ["PATH"]))
    options = {"cwd": project.root, "env": os.environ | {"PATH": path, "PYTHONIOENCODING": "cp1252"}}
    done = subprocess.run(
        handler["command"], shell=True, input=json.dumps(event).encode(), capture_output=True, **options
    )
    text = read(done)
    assert ("[[漢字]]" in text, "[secret]" in text, github_token()[8:] in text) == (True, True, False)
