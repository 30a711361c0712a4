"""Runs the command that the flags ask for."""

import os
from argparse import Namespace

from memlint.cli.arguments import parse_arguments
from memlint.cli.progress import Progress
from memlint.cli.streams import say, show
from memlint.engine.analysis import Analysis, analyse
from memlint.engine.masking import mask_unknown
from memlint.project.request import Request, read_flags, read_today


def run(arguments: list[str]) -> int:
    options = parse_arguments(arguments)
    if options.explain is not None or options.list_rules:
        from memlint.output.rule_list import explanation, rule_list

        show(rule_list() if options.list_rules else explanation(options.explain), options.output)
        return 0
    request = _request(options)
    if options.lsp:
        from memlint.cli.language_server import run_language_server

        return run_language_server(request, follows_date=options.today is None)
    if options.agent_hook:
        from memlint.cli.agent_hook import run_agent_hook

        return run_agent_hook(request)
    with Progress(enabled=not (options.quiet or options.interactive)) as progress:
        analyses = analyse(request._replace(on_progress=progress.update))
        unchecked = [line for each in analyses for line in each.unchecked] if options.pre_commit else []
        write = None
        if not _has_nothing_to_say(analyses, options):
            from memlint.cli.reports import prepare

            write = prepare(analyses, options, unchecked)
    for line in unchecked:
        say(mask_unknown(line))
    return write() if write else 0


def _has_nothing_to_say(analyses: list[Analysis], options: Namespace) -> bool:
    """Whether this is a hook that has no finding to print, and so need not count the old findings."""
    asks_for_more = options.verbose or options.report or options.output or options.propose or options.graph
    if not options.pre_commit or asks_for_more or options.summary or options.format not in (None, "text"):
        return False
    return all(found.severity == "info" != each.fail_on for each in analyses for found in each.new)


def _request(options: Namespace) -> Request:
    request = Request(
        cwd=os.getcwd(),
        today=read_today(options.today),
        paths=options.paths,
        source="staged" if options.staged else "disk",
        since=options.since,
        flags=read_flags(options.profile, options.select, options.extend_select, options.ignore),
        config_file=options.config,
        harness=options.harness,
        fail_on=options.fail_on,
        dates_from_history=options.unsafe_fixes,
        lists_old_findings=not {"sarif", "gitlab"}.isdisjoint((options.format, *dict(options.report))),
    )
    if not options.pre_commit:
        return request
    if os.environ.get("GIT_INDEX_FILE"):
        return request._replace(source="staged", since=options.since or "HEAD", is_commit=True)
    since = options.since or os.environ.get("PRE_COMMIT_FROM_REF") or None
    return request._replace(source="staged" if options.staged else "tracked", since=since)
