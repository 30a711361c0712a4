"""`--agent-hook`: tells an agent what its write broke, while it can still mend it."""

import json
import os
import sys
from typing import Any

from memlint.cli.streams import deliver, write_text
from memlint.engine.analysis import Analysis, analyse
from memlint.engine.reporting import report_of
from memlint.errors import MemlintError
from memlint.graph import Note, Tree
from memlint.output.text import Style, brief
from memlint.project.project import BaseState
from memlint.project.request import Request
from memlint.project.workspace import known_tree_around, repository_of
from memlint.report import Finding
from memlint.rules.registry import RULES
from memlint.source.native import is_inside
from memlint.source.snapshot import Overlay
from memlint.systems.locations import CONFIG_FILES, GROUNDWORK_FILE
from memlint.systems.private import private_root

_WIDEST_LINE = 600
_ROOM_FOR_LAST_LINE = 100


def run_agent_hook(request: Request) -> int:
    event = _read_event()
    analysis = _open_around_write(request, event)
    if analysis is None:
        return 0
    path = analysis.project.workspace.named[0]
    tree = next((tree for tree in analysis.trees if path in tree.files), None)
    if tree is None:
        return 0
    analysis = _against_state_before(analysis, tree, tree.files[path], event)
    if not analysis.new:
        return 0
    findings = [finding for finding in report_of([analysis]).findings if finding.severity != "info"]
    limit = tree.limits.agent_hook_characters
    if not all(_is_reminder(finding, analysis.project.workspace.shown(path)) for finding in findings):
        opening = "memlint found problems in the memory you just wrote. Fix them now:"
        write_text(sys.stderr, _message(opening, findings, limit))
        return 2
    if findings:
        output = {"hookEventName": "PostToolUse", "additionalContext": _message("memlint reminder:", findings, limit)}
        deliver(json.dumps({"hookSpecificOutput": output}).encode() + b"\n", None)
    return 0


def _read_event() -> dict[str, Any]:
    try:
        event = json.loads(sys.stdin.buffer.read())
    except (ValueError, RecursionError):
        event = None
    if not isinstance(event, dict):
        raise MemlintError("--agent-hook expects the hook's JSON object on standard input")
    return event


def _open_around_write(request: Request, event: dict[str, Any]) -> Analysis | None:
    """None when the written file is plainly not memory, as most are."""
    written = _field(event, "tool_input", "file_path")
    cwd = event["cwd"] if isinstance(event.get("cwd"), str) and os.path.isdir(event["cwd"]) else request.cwd
    if not written or not os.path.isfile(path := os.path.abspath(os.path.join(cwd, written))):
        return None
    folder = os.path.dirname(path)
    project = repository_of(cwd) or os.environ.get("CLAUDE_PROJECT_DIR") or cwd
    is_private = any(private_root(each, project) for each in (folder, os.path.realpath(folder)))
    if not is_private:
        # The agent may be writing in another checkout than the one it started in.
        project = repository_of(path) or project
        if known_tree_around(folder, project) is None and not _may_be_in_other_tree(path, project, request):
            return None
    config_file = request.config_file and os.path.join(request.cwd, request.config_file)
    request = request._replace(cwd=project, paths=[path], config_file=config_file, adopts_folders=is_private)
    return analyse(request)[0]


def _may_be_in_other_tree(path: str, project: str, request: Request) -> bool:
    """One that a settings file names, or that a symlink leads to."""
    if not is_inside(os.path.realpath(path), os.path.realpath(project)):
        return False
    has_settings = any(os.path.exists(os.path.join(project, name)) for name in (*CONFIG_FILES, GROUNDWORK_FILE))
    return path.lower().endswith(".md") or has_settings or bool(request.config_file)


def _field(event: dict[str, Any], part: str, key: str) -> str | None:
    value = event[part].get(key) if isinstance(event.get(part), dict) else None
    return value if isinstance(value, str) else None


def _against_state_before(analysis: Analysis, tree: Tree, note: Note, event: dict[str, Any]) -> Analysis:
    """The write judged like a commit, by what it broke in any note. Unless the event says more, the note is new."""
    before, project = _text_before(note.document.text, event), analysis.project
    # Every note is unlisted where there is no index, so that comparison would say nothing about this write.
    if note.source != note.path or (before is None and note.path in tree.index.entries):
        return analysis
    base = Overlay(project.snapshot, {note.path: None if before is None else before.encode(errors="replace")})
    workspace = project.workspace._replace(named=tuple(each.root for each in analysis.trees))
    return Analysis(
        project._replace(workspace=workspace, bases=(BaseState(base, None, project.roots),)), analysis.documents
    )


def _text_before(text: str, event: dict[str, Any]) -> str | None:
    if (original := _field(event, "tool_response", "originalFile")) is not None:
        return original
    old, new = _field(event, "tool_input", "old_string"), _field(event, "tool_input", "new_string")
    return text.replace(new, old) if old is not None and new and text.count(new) == 1 else None


def _is_reminder(finding: Finding, written: str) -> bool:
    """Whether a finding only means that the index is not written yet. Dropping another note from it is a fault."""
    rule = RULES[finding.rule]
    return rule.is_reminder and (finding.path == written or rule.scope == "tree")


def _message(opening: str, findings: list[Finding], limit: int) -> str:
    ordered = sorted(findings, key=lambda finding: (RULES[finding.rule].is_reminder, finding.severity != "error"))
    text = f"{opening}\n"
    for at, finding in enumerate(ordered):
        line = brief(finding, Style())[:_WIDEST_LINE] + "\n"
        # The limit is in UTF-16 units for Claude Code, which bytes never undercount.
        if limit and len((text + line).encode()) + _ROOM_FOR_LAST_LINE > limit:
            return f"{text}And {len(ordered) - at:,} more; run `memlint` on the file to see them.\n"
        text += line
    return text
