"""Each host's events, and the end of a turn."""

import json
import ntpath
import os
import re
import subprocess
import sys
import sysconfig
from unittest import mock

import pytest

from memlint.cli.agent_hook.tools import system_path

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


def context(done):
    assert (done.status, done.error) == (0, "")
    return json.loads(done.output)["hookSpecificOutput"]["additionalContext"]


def test_a_patch_answers_for_all_its_files(project):
    project.write({A: note("a", "[[gone]]"), C: note("c", github_token()), "src/job.py": "pass"})
    text = context(send(project, patch(f"*** Update File: {A}", f"*** Add File: {C}", "*** Update File: src/job.py")))
    assert re.findall(r"\[([a-z-]+)\] ", text) == ["dangling-wikilink", "secret", "unindexed-note"]
    assert github_token()[8:] not in text


def test_a_patch_is_undone_to_tell_uncommitted_faults_from_its_own(project):
    project.write({A: note("a", "[[earlier]]\nNow [[later]].")})
    done = send(project, patch(f"*** Update File: {A}", "@@", " [[earlier]]", "-Then.", "+Now [[later]]."))
    assert ("[[later]]" in context(done), "[[earlier]]" in context(done)) == (True, False)


def test_a_patch_that_deletes_a_note(project):
    assert send(project, patch(f"*** Delete File: {B}")) == SILENT
    done = send(project.write({B: None}), patch(f"*** Delete File: {B}"))
    assert ("[[bee]]" in context(done), "dead-index-entry" in context(done)) == (True, True)


def test_a_moved_note_keeps_its_old_faults(project):
    move = (f"*** Update File: {B}", f"*** Move to: {C}")
    done = send(project.write({C: project.read(B), B: None}), patch(*move))
    assert ("dead-index-entry" in context(done), "[[old]]" in context(done)) == (True, False)
    project.write({INDEX: index_of("a", "c")})
    assert send(project, patch(*move, f"*** Update File: {INDEX}")) == SILENT


def test_deleting_the_last_file_of_a_tree(repo):
    repo.commit({INDEX: index_of(), "AGENTS.md": f"Read [this]({INDEX}).\n"}).git("rm", INDEX)
    assert "AGENTS.md:1" in context(send(repo, patch(f"*** Delete File: {INDEX}")))


def test_codex_gets_context_for_any_tool(project):
    project.write({f"{SERENA}/start.md": "See `mem:gone`.\n"})
    assert "gone" in context(send(project, call("mcp__serena__write_memory", memory_name="start") | {"turn_id": "1"}))


@pytest.mark.parametrize(
    ("event", "response"),
    [
        (call("write_file", "AfterTool", file_path=C), {"returnDisplay": {"originalContent": "", "isNewFile": True}}),
        (call("Edit", file_path=C, old_string="", new_string=note("c")), {"originalFile": ""}),
    ],
)
def test_a_file_created_from_empty_text_gets_the_reminder(project, event, response):
    assert "[unindexed-note]" in context(send(project.write({C: note("c")}), event | {"tool_response": response}))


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
        {"hook_event_name": "SubagentStop"},
        {"hook_event_name": "subagentStop", "status": "completed"},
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


def test_cursor_on_windows_sends_two_marks_and_the_paths_of_uris(project, tmp_path):
    root = "/" + project.write({A: note("a", "[[gone]]")}).root.as_posix().lstrip("/")
    for event in (call("Write", "postToolUse", file_path=f"{root}/{A}"), {"hook_event_name": "stop"}):
        data = ("\ufeff" * 2 + json.dumps(event | {"workspace_roots": [root]})).encode()
        assert "[[gone]]" in run_memlint(tmp_path, "--agent-hook", stdin=data).text


def test_only_a_slash_before_a_drive_is_dropped():
    kept = ["c:/src", "/src/c:", "//server/share/src", "ac:/src", ""]
    with mock.patch("os.path", ntpath):
        paths = [system_path(path) for path in ("/c:/src", "/D:", *kept)]
    assert paths == ["c:/src", "D:", *kept]


def test_an_answer_in_json_stays_under_the_limit(project):
    project.write({A: note("a", "\n".join(f'[["漢"-{number}]]' for number in range(300)))})
    assert 9_000 < len(send(project, call("write_file", "AfterTool", file_path=A)).output) < 10_000


@pytest.mark.parametrize(
    ("change", "rule"),
    [({B: None}, "dangling-wikilink"), ({"src/job.py": None}, "dangling-link"), ({C: note("c")}, "unindexed-note")],
)
def test_a_turn_answers_for_new_errors(project, change, rule):
    done = send(project.write(change), STOP)
    assert (done.status, f"[{rule}]" in done.error, "[[old]]" in done.error) == (2, True, False)
    assert "final answer again" in done.error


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


CODEX_CONTEXT = from_json("hookSpecificOutput", "additionalContext", hookEventName="PostToolUse")
GEMINI_CONTEXT = from_json("hookSpecificOutput", "additionalContext", hookEventName="AfterTool")
SNIPPETS = [
    ("Claude Code", call("Write", file_path=A), from_standard_error),
    ("Claude Code", STOP, from_standard_error),
    ("Codex", patch(f"*** Update File: {A}"), CODEX_CONTEXT),
    ("Codex", STOP | {"turn_id": "1"}, from_standard_error),
    ("Gemini CLI", call("replace", "AfterTool", file_path=A), GEMINI_CONTEXT),
    ("Gemini CLI", {"hook_event_name": "AfterAgent"}, from_json("reason", decision="deny")),
    ("Cursor", call("Write", "postToolUse", file_path=A), from_json("additional_context")),
    ("Cursor", {"hook_event_name": "stop", "status": "completed", "loop_count": 0}, from_json("followup_message")),
]


@pytest.mark.parametrize(("host", "event", "read"), SNIPPETS)
def test_the_snippets_of_the_manual(project, host, event, read):
    section = (PROJECT / "docs/agents.md").read_text().partition(f"\n## {host}\n")[2]
    entries = json.loads(section.partition("```json")[2].partition("```")[0])["hooks"][event["hook_event_name"]]
    [entry] = [each for each in entries if re.fullmatch(each.get("matcher", ""), event.get("tool_name", ""))]
    [handler] = entry.get("hooks", [entry])
    project.write({A: note("a", f"[[漢字]] {github_token()}")})
    path = os.pathsep.join((sysconfig.get_path("scripts"), os.environ["PATH"]))
    options = {"cwd": project.root, "env": os.environ | {"PATH": path, "PYTHONIOENCODING": "cp1252"}}
    done = subprocess.run(
        handler["command"], shell=True, input=json.dumps(event).encode(), capture_output=True, **options
    )
    text = read(done)
    assert ("[[漢字]]" in text, "[secret]" in text, github_token()[8:] in text) == (True, True, False)


@pytest.mark.parametrize("folder", [".memory", "'./.memory'"])
def test_a_patch_from_a_shell_command_that_changes_folder(project, folder):
    project.write({C: note("c", "[[lost]]")})
    command = f"cd {folder} && apply_patch <<'EOF'\n*** Begin Patch\n*** Add File: c.md\n+x\n*** End Patch\nEOF"
    assert "`[[lost]]` matches no note" in context(send(project, call("Bash", command=command) | {"turn_id": "1"}))
