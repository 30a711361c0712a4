"""`--agent-hook`: tells an agent what its write broke, while it can still mend it."""

import json
import os
import sys
from typing import Any

from memlint.cli.streams import deliver, write_text
from memlint.engine.request import Request
from memlint.engine.run import lint_sessions
from memlint.engine.session import Session, open_sessions
from memlint.errors import MemlintError
from memlint.output.text import Style, brief
from memlint.report import Finding
from memlint.source.private import is_private_folder
from memlint.source.snapshot import Overlay
from memlint.source.workspace import tree_around

# The index is written next, so these are no fault yet.
_REMINDERS = ("unindexed-note", "missing-index")
_WIDEST_LINE = 600


def run_agent_hook(request: Request) -> int:
    event = _read_event()
    tool_input = event.get("tool_input")
    written = tool_input.get("file_path") if isinstance(tool_input, dict) else None
    cwd = event["cwd"] if isinstance(event.get("cwd"), str) and os.path.isdir(event["cwd"]) else request.cwd
    if not isinstance(written, str) or not os.path.isfile(path := os.path.abspath(os.path.join(cwd, written))):
        return 0
    folder = os.path.dirname(path)
    is_private = is_private_folder(folder.replace(os.sep, "/")) or is_private_folder(
        os.path.realpath(folder).replace(os.sep, "/")
    )
    if not is_private and tree_around(folder) is None and not path.lower().endswith(".md"):
        return 0
    session = open_sessions(request._replace(cwd=cwd, paths=[path], adopts_folders=is_private))[0]
    if not session.trees:
        return 0
    own_path = session.workspace.named[0]
    _compare_with_text_before(session, own_path, event)
    findings = [finding for finding in lint_sessions([session]).findings if finding.severity != "info"]
    limit = session.trees[0].limits.agent_hook_characters
    if any(
        finding.rule not in _REMINDERS
        or (finding.path != session.workspace.shown(own_path) and finding.rule == "unindexed-note")
        for finding in findings
    ):
        write_text(
            sys.stderr, _message("memlint found problems in the memory you just wrote. Fix them now:", findings, limit)
        )
        return 2
    if findings:
        reminder = _message("memlint reminder:", findings, limit)
        deliver(
            json.dumps({"hookSpecificOutput": {"hookEventName": "PostToolUse", "additionalContext": reminder}}).encode()
            + b"\n",
            None,
        )
    return 0


def _read_event() -> dict[str, Any]:
    try:
        event = json.loads(sys.stdin.buffer.read())
    except (ValueError, RecursionError):
        event = None
    if not isinstance(event, dict):
        raise MemlintError("--agent-hook expects the hook's JSON object on standard input")
    return event


def _compare_with_text_before(session: Session, path: str, event: dict[str, Any]) -> None:
    """When the event shows what the file held, the write is judged like a commit: by what it broke, in any note."""
    note = next((tree.files[path] for tree in session.trees if path in tree.files), None)
    response, tool_input = event.get("tool_response"), event["tool_input"]
    before = response.get("originalFile") if isinstance(response, dict) else None
    old, new = tool_input.get("old_string"), tool_input.get("new_string")
    if (
        note
        and not isinstance(before, str)
        and isinstance(old, str)
        and isinstance(new, str)
        and new
        and note.document.text.count(new) == 1
    ):
        before = note.document.text.replace(new, old)
    if note and isinstance(before, str) and note.source == path:
        session.compare_with(Overlay(session.snapshot, {path: before.encode(errors="replace")}))


def _message(opening: str, findings: list[Finding], limit: int) -> str:
    ordered = sorted(findings, key=lambda finding: (finding.rule in _REMINDERS, finding.severity != "error"))
    text = f"{opening}\n"
    for at, finding in enumerate(ordered):
        line = brief(finding, Style())[:_WIDEST_LINE] + "\n"
        # The limit is in UTF-16 units for Claude Code, which bytes never undercount.
        if limit and len((text + line).encode()) + 100 > limit:
            return f"{text}And {len(ordered) - at:,} more; run `memlint` on the file to see them.\n"
        text += line
    return text
