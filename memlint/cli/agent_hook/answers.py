"""Words the remarks, and hands them over in the form that the host shows to its model."""

import json
import sys

from memlint.cli.agent_hook.events import Event
from memlint.cli.agent_hook.remarks import Remark, Topic
from memlint.cli.agent_hook.transcript import without_given
from memlint.cli.streams import deliver, write_text
from memlint.output.text import Style, brief
from memlint.wording import printable

_WIDEST_LINE = 600
# For the last line, and the JSON around the text.
_SPARE = 200
_ANSWER_AGAIN = "Then give your final answer again, in full, since only your last message may be shown:"
_AFTER_TOOL = {
    Topic.FAULT: "memlint found problems in the memory you just changed. Fix them now:",
    Topic.UNFINISHED: "memlint noticed the following, which is normal while notes are still being written:",
    Topic.LACKING: "memlint looked for the paths and tasks that the new lines name:",
    Topic.STALE: "memlint noticed that these lines of the memory you just read cite something that is gone:",
}
_AFTER_TURN = {
    Topic.FAULT: "memlint found errors in memory that the last commit does not have. "
    f"Fix those that come from your work, and tell the user of any others. {_ANSWER_AGAIN}",
    Topic.BROKEN_CITATION: "memlint found notes that cite what the uncommitted change moves or removes. "
    f"Update those that your work outdated, and tell the user of any others. {_ANSWER_AGAIN}",
}


def answer(event: Event, remarks: list[Remark]) -> int:
    """Returns the exit status."""
    if not (remarks := without_given(remarks, event.transcript)):
        return 0
    text = _message(_AFTER_TURN if event.ends_turn else _AFTER_TOOL, remarks)
    takes_exit_status = event.host == "claude" or (event.host == "codex" and event.ends_turn)
    if takes_exit_status and not all(remark.topic.is_reminder for remark in remarks):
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


def _message(openings: dict[Topic, str], remarks: list[Remark]) -> str:
    limit = min((remark.limit for remark in remarks if remark.limit), default=0)
    ordered = sorted(remarks, key=lambda each: (each.topic, each.finding.severity != "error", each.finding.path))
    text = ""
    for at, remark in enumerate(ordered):
        addition = f"{_line(remark)}\n"
        if at == 0 or remark.topic != ordered[at - 1].topic:
            addition = f"{openings[remark.topic]}\n{addition}"
        # Claude Code counts UTF-16 units, which bytes never undercount.
        if limit and len(_as_json(text + addition)) + _SPARE > limit:
            hint = "" if remark.topic is Topic.LACKING else "; run `memlint` to see them"
            return f"{text}And {len(ordered) - at:,} more{hint}.\n"
        text += addition
    return text


def _line(remark: Remark) -> str:
    """A reminder has no advice, since advice is an order."""
    finding = remark.finding
    rule = "" if remark.topic is Topic.LACKING else f"[{finding.rule}] "
    fact = printable(f"{finding.path}:{finding.line}: {rule}{finding.problem}")
    return (fact if remark.topic.is_reminder else brief(finding, Style()))[:_WIDEST_LINE]
