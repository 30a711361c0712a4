"""Runs the command that the flags ask for."""

import os
from typing import TYPE_CHECKING

from memlint.cli.progress import Progress
from memlint.cli.streams import say, show
from memlint.engine.analysis import Analysis, analyse
from memlint.engine.masking import mask_unknown
from memlint.project.request import Request, read_flags, read_today

if TYPE_CHECKING:
    from argparse import Namespace


def run(arguments: list[str]) -> int:
    if arguments == ["--pre-commit"]:
        return _lint(_for_hook(Request(os.getcwd(), read_today(None))), None)
    options = _parsed(arguments)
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
    return _lint(request, options)


def _parsed(arguments: list[str]) -> "Namespace":
    from memlint.cli.arguments import parse_arguments

    return parse_arguments(arguments)


def _lint(request: Request, options: "Namespace | None") -> int:
    """`options` is None for `--pre-commit` alone, which needs no parser unless it has findings to print."""
    with Progress(enabled=not (options and (options.quiet or options.interactive))) as progress:
        analyses = analyse(request._replace(on_progress=progress.update))
        unchecked = [line for each in analyses for line in each.unchecked] if not options or options.pre_commit else []
        write = None
        if (options and _always_reports(options)) or any(map(_has_news, analyses)):
            from memlint.cli.reports import prepare

            write = prepare(analyses, options or _parsed(["--pre-commit"]), unchecked)
    for line in unchecked:
        say(mask_unknown(line))
    return write() if write else 0


def _always_reports(options: "Namespace") -> bool:
    """False for a hook that says nothing of a clean change."""
    asks_for_more = options.verbose or options.report or options.output or options.propose or options.graph
    has_other_form = options.summary or options.audit or options.format not in (None, "text")
    names_info = options.quiet and (options.select or options.extend_select)
    return bool(not options.pre_commit or asks_for_more or has_other_form or names_info)


def _has_news(analysis: Analysis) -> bool:
    return any(found.severity != "info" or analysis.fail_on == "info" for found in analysis.new)


def _request(options: "Namespace") -> Request:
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
        reads_ignored_instructions=bool(options.operations),
        dates_from_history=options.unsafe_fixes,
        lists_old_findings=options.summary
        or not {"sarif", "gitlab", "summary"}.isdisjoint((options.format, *dict(options.report))),
    )
    return _for_hook(request) if options.pre_commit else request


def _for_hook(request: Request) -> Request:
    if index := os.path.basename(os.environ.get("GIT_INDEX_FILE", "")):
        if index.endswith(".lock"):
            request = request._replace(commit_of="paths" if index.startswith("next-index-") else "all")
        return request._replace(source="staged", since=request.since or "HEAD", is_commit=True)
    since = request.since or os.environ.get("PRE_COMMIT_FROM_REF") or None
    return request._replace(source="staged" if request.source == "staged" else "tracked", since=since)
