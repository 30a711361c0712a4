"""Runs the command that the flags ask for."""

import os
import sys
from argparse import Namespace

from memlint.cli.arguments import parse_arguments
from memlint.cli.progress import Progress
from memlint.cli.streams import deliver, say, wants_colour, write_text
from memlint.engine.analysis import Analysis, analyse
from memlint.engine.masking import mask_unknown
from memlint.engine.reporting import no_tree_notice, report_of
from memlint.output import render_machine_format, text
from memlint.project.request import Request, read_flags, read_today
from memlint.report import Report
from memlint.wording import printable, shell_word


def run(arguments: list[str]) -> int:
    options = parse_arguments(arguments)
    if options.explain is not None or options.list_rules:
        from memlint.output.rule_list import explanation, rule_list

        _show(rule_list() if options.list_rules else explanation(options.explain), options.output)
        return 0
    request = _request(options)
    if options.agent_hook:
        from memlint.cli.agent_hook import run_agent_hook

        return run_agent_hook(request)
    style = text.Style(False, options.verbose, options.quiet, _patch_command(request, options))
    with Progress(enabled=not options.quiet) as progress:
        analyses = analyse(request._replace(on_progress=progress.update))
        if _has_nothing_to_say(analyses, options):
            return 0
        report = _report(analyses, options)
        if options.propose:
            from memlint.cli.proposing import make_proposal

            proposal = make_proposal(analyses, options)
    for name, file in options.report:
        content = _rendered(name, report, style._replace(colour=wants_colour(options.color, file)))
        deliver(content.encode(errors="replace"), file)
    if options.propose:
        deliver(proposal.patch, options.output)
        for line in [] if options.quiet else proposal.summary:
            say(line)
        return 0
    if options.graph:
        return _draw(analyses, options)
    return _print_report(report, options, style._replace(colour=wants_colour(options.color, options.output)))


def _has_nothing_to_say(analyses: list[Analysis], options: Namespace) -> bool:
    """Whether this is a hook that will print nothing, and so need not count the old findings."""
    asks_for_more = options.verbose or options.report or options.output or options.propose or options.graph
    if not options.pre_commit or asks_for_more or options.format not in (None, "text"):
        return False
    return all(found.severity == "info" != each.fail_on for each in analyses for found in each.new)


def _report(analyses: list[Analysis], options: Namespace) -> Report:
    formats = {name for name, _ in options.report}
    if not (options.propose or options.graph):
        formats.add(options.format or "text")
    # These two close or call fixed whatever is missing, so they hold old findings too.
    return report_of(analyses, keep_unchanged=not formats.isdisjoint(("sarif", "gitlab"))) if formats else Report()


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
    )
    if not options.pre_commit:
        return request
    if os.environ.get("GIT_INDEX_FILE"):
        return request._replace(source="staged", since=options.since or "HEAD", is_commit=True)
    since = options.since or os.environ.get("PRE_COMMIT_FROM_REF") or None
    return request._replace(source="staged" if options.staged else "tracked", since=since)


def _patch_command(request: Request, options: Namespace) -> str:
    """The command that proposes fixes for what this run found."""
    values = {
        "since": request.since,
        "profile": options.profile,
        "config": options.config,
        "harness": options.harness,
        "select": ",".join(request.flags.select or ()),
        "extend-select": ",".join(request.flags.extend_select or ()),
        "ignore": ",".join(request.flags.ignore or ()),
    }
    words = ["memlint", *map(shell_word, request.paths), *(["--staged"] if request.source == "staged" else [])]
    words += [f"--{flag} {shell_word(value)}" for flag, value in values.items() if value]
    command = printable(" ".join([*words, "--propose"]))
    return mask_unknown(command) if request.paths else command


def _rendered(name: str, report: Report, style: text.Style) -> str:
    return text.render(report, style) if name == "text" else render_machine_format(name, report)


def _show(content: str, file: str | None) -> None:
    if file:
        deliver(content.encode(errors="replace"), file)
    else:
        write_text(sys.stdout, content)


def _print_report(report: Report, options: Namespace, style: text.Style) -> int:
    has_news = report.failed or report.total("error") or report.total("warning")
    is_silent = options.pre_commit and not (has_news or options.verbose)
    for notice in [] if is_silent or options.quiet else report.notices:
        say(mask_unknown(notice))
    if options.format not in (None, "text"):
        deliver(render_machine_format(options.format, report).encode(errors="replace"), options.output)
    else:
        _show("" if is_silent else text.render(report, style), options.output)
    return int(report.failed)


def _draw(analyses: list[Analysis], options: Namespace) -> int:
    from memlint.engine.link_graph import link_graphs
    from memlint.output.mermaid import render

    graphs = [graph for analysis in analyses for graph in link_graphs(analysis)]
    if not graphs:
        say(no_tree_notice(analyses[0].project))
    deliver(render(graphs).encode(errors="replace"), options.output)
    return 0
