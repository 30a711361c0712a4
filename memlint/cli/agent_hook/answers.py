"""Words the remarks, and hands them over in the form that the host shows to its model."""

import json
import sys

from memlint.cli.agent_hook.events import Event
from memlint.cli.agent_hook.judging import Remark
from memlint.cli.streams import deliver, write_text
from memlint.output.text import Style, brief
from memlint.wording import printable

_WIDEST_LINE = 600
# For the last line, and the JSON around the text.
_SPARE = 200
_AFTER_WRITE = "memlint found problems in the memory you just changed. Fix them now:"
_AFTER_TURN = (
    "memlint found errors in memory that the last commit does not have. "
    "Fix those that come from your work, and tell the user of any others. "
    "Then give your final answer again, in full, since only your last message may be shown:"
)
_REMINDERS = "memlint noticed the following, which is normal while notes are still being written:"


def answer(event: Event, remarks: list[Remark]) -> int:
    """Returns the exit status."""
    if not remarks:
        return 0
    text = _message(_AFTER_TURN if event.ends_turn else _AFTER_WRITE, remarks)
    takes_exit_status = event.host == "claude" or (event.host == "codex" and event.ends_turn)
    if takes_exit_status and not all(remark.is_reminder for remark in remarks):
        write_text(sys.stderr, text)
        return 2
    deliver(_as_json(_reply(event, text)) + b"\n", None)
    return 0


def _reply(event: Event, text: str) -> object:
    """At exit 2, Codex aborts the script that called the tool and Gemini CLI drops its result. Cursor needs JSON."""
    if event.host == "cursor":
        return {"followup_message" if event.ends_turn else "additional_context": text}
    if event.ends_turn:
        return {"decision": "deny", "reason": text}
    name = "AfterTool" if event.host == "gemini" else "PostToolUse"
    return {"hookSpecificOutput": {"hookEventName": name, "additionalContext": text}}


def _as_json(value: object) -> bytes:
    return json.dumps(value, ensure_ascii=False).encode(errors="replace")


def _message(opening: str, remarks: list[Remark]) -> str:
    limit = min((remark.limit for remark in remarks if remark.limit), default=0)
    ordered = sorted(remarks, key=lambda each: (each.is_reminder, each.finding.severity != "error", each.finding.path))
    text = ""
    for at, remark in enumerate(ordered):
        if at == 0 or remark.is_reminder != ordered[at - 1].is_reminder:
            addition = f"{_REMINDERS if remark.is_reminder else opening}\n{_line(remark)}\n"
        else:
            addition = f"{_line(remark)}\n"
        # Claude Code counts UTF-16 units, which bytes never undercount.
        if limit and len(_as_json(text + addition)) + _SPARE > limit:
            return f"{text}And {len(ordered) - at:,} more; run `memlint` to see them.\n"
        text += addition
    return text


def _line(remark: Remark) -> str:
    """A reminder has no advice, since advice is an order."""
    finding = remark.finding
    fact = printable(f"{finding.path}:{finding.line}: [{finding.rule}] {finding.problem}")
    return (fact if remark.is_reminder else brief(finding, Style()))[:_WIDEST_LINE]
