"""Reads any host's event into one form."""

import codecs
import json
import os
from contextlib import suppress
from typing import Any, Literal, NamedTuple

from memlint.cli.agent_hook.reads import reads_of
from memlint.cli.agent_hook.tools import Write, system_path, text_at, writes_of
from memlint.errors import MemlintError

Host = Literal["claude", "codex", "gemini", "cursor"]

_AFTER_TOOL = ("PostToolUse", "AfterTool", "postToolUse", "afterMCPExecution")
# Never a subagent's: its parent gets only its last message, and the errors may be anyone's.
_END_OF_TURN = ("Stop", "AfterAgent", "stop")


class Event(NamedTuple):
    host: Host
    # Where the agent works; relative paths start from the first. Cursor can have several folders open.
    folders: list[str]
    writes: list[Write]
    # The Markdown files that the agent was shown, by absolute path.
    reads: list[str]
    # The agent is about to finish, and has not been sent back yet.
    ends_turn: bool
    # The host's record of the session, or "".
    transcript: str


def read_event(data: bytes) -> Event:
    # On Windows, Cursor's events come behind two byte-order marks.
    event = _decoded(data.lstrip(codecs.BOM_UTF8))
    if not isinstance(event, dict):
        raise MemlintError("--agent-hook expects the hook's JSON object on standard input")
    name, folders = str(event.get("hook_event_name") or "PostToolUse"), _folders(event)
    writes, reads = [], []
    if name == "afterFileEdit":
        writes = writes_of("", event, None, folders[0])
    elif name in _AFTER_TOOL:
        given = event.get("tool_input")
        if isinstance(given, str):
            given = _decoded(given) or {"input": given}
        if isinstance(given, dict):
            tool = str(event.get("tool_name") or "")
            writes = writes_of(tool, given, event.get("tool_response"), folders[0])
            reads = [] if writes else reads_of(tool, given, folders[0])
    was_sent_back = event.get("stop_hook_active") or event.get("loop_count")
    was_cut_short = event.get("status") in ("aborted", "error")
    ends_turn = name in _END_OF_TURN and not (was_sent_back or was_cut_short)
    transcript = system_path(text_at(event, "transcript_path") or "")
    return Event(_host(name, event), folders, writes, reads, ends_turn, transcript)


def _decoded(text: str | bytes) -> object:
    with suppress(ValueError, RecursionError):
        return json.loads(text)
    return None


def _host(name: str, event: dict[str, Any]) -> Host:
    if name[0].islower() or "cursor_version" in event:
        return "cursor"
    if name.startswith("After"):
        return "gemini"
    return "codex" if "turn_id" in event or event.get("tool_name") == "apply_patch" else "claude"


def _folders(event: dict[str, Any]) -> list[str]:
    roots = event.get("workspace_roots")
    named = [event.get("cwd"), *(roots if isinstance(roots, list) else ())]
    paths = (system_path(each) for each in named if isinstance(each, str))
    return [os.path.abspath(path) for path in paths if os.path.isdir(path)] or [os.getcwd()]
