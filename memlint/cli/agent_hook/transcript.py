"""Which warnings the session has had already. The hook keeps no state, so it looks in the host's transcript."""

import html
import json
import os
import re
from contextlib import suppress

from memlint.cli.agent_hook.remarks import Remark, Topic
from memlint.report import Finding
from memlint.wording import printable

# An answer cuts a long line, so only the start of a message is looked for.
_COMPARED = 200


def without_given(remarks: list[Remark], transcript: str) -> list[Remark]:
    """Errors come up every time."""
    if not any(remark.topic is Topic.BROKEN_CITATION for remark in remarks):
        return remarks
    said = _lines_with_warnings(transcript)
    return [each for each in remarks if each.topic is not Topic.BROKEN_CITATION or not _is_in(said, each.finding)]


def _lines_with_warnings(transcript: str) -> str:
    """With the numbers of lines and columns left out, since an edit above a citation does not make it news."""
    with suppress(OSError):
        if os.path.isfile(transcript):
            with open(transcript, encoding="utf-8", errors="replace") as lines:
                return re.sub(r":\d+:\d+: ", ": ", "".join(line for line in lines if "warning[removed-" in line))
    return ""


def _is_in(said: str, finding: Finding) -> bool:
    """Each host has a format of its own, but all are JSON. Codex also escapes a hook's text as XML."""
    line = printable(f"{finding.path}: warning[{finding.rule}] {finding.problem[:_COMPARED]}")
    texts = (line, html.escape(line, quote=False))
    return any(json.dumps(text, ensure_ascii=is_ascii)[1:-1] in said for text in texts for is_ascii in (False, True))
