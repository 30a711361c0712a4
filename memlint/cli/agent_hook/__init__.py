"""`--agent-hook`: tells an agent what it broke, while it can still mend it, and what is stale in what it reads.

Most events have nothing to do with memory, so the engine is loaded only for one that may.
"""

import io
import os
import sys
from typing import TYPE_CHECKING

from memlint.cli.agent_hook.events import read_event

if TYPE_CHECKING:
    from memlint.project.request import Request


def run_agent_hook(request: "Request | None" = None) -> int:
    """`request` has the other flags, if any were given."""
    if isinstance(sys.stderr, io.TextIOWrapper):
        sys.stderr.reconfigure(encoding="utf-8")
    event = read_event(sys.stdin.buffer.read())
    if not (event.ends_turn or event.writes or event.reads):
        return 0

    from memlint.cli.agent_hook.places import changed_repositories, reads_by_place, writes_by_place

    config_file = os.path.abspath(request.config_file) if request and request.config_file else None
    repositories = changed_repositories(event.folders, config_file) if event.ends_turn else []
    places = writes_by_place(event.writes, event.folders[0], config_file)
    read = reads_by_place(event.reads, event.folders[0], config_file)
    if not (repositories or places or read):
        return 0

    from memlint.cli.agent_hook.answers import answer
    from memlint.cli.agent_hook.citations import judge_reads
    from memlint.cli.agent_hook.judging import judge_turn, judge_writes
    from memlint.project.request import Request, read_today

    request = (request or Request(os.getcwd(), read_today(None)))._replace(config_file=config_file)
    remarks = [remark for root in repositories for remark in judge_turn(request, root)]
    remarks += [remark for place, writes in places.items() for remark in judge_writes(request, place, writes)]
    remarks += [remark for place, notes in read.items() for remark in judge_reads(request, place, notes)]
    return answer(event, remarks)
