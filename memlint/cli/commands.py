"""Runs the command that the flags ask for."""

import gc
import os
import sys
from argparse import Namespace

from memlint.api import read_flags, read_today
from memlint.cli.arguments import parse_arguments
from memlint.cli.progress import Progress
from memlint.cli.streams import deliver, say, wants_colour, write_text
from memlint.engine.masking import mask_unknown
from memlint.engine.request import Request
from memlint.engine.run import lint_sessions, no_tree_notice
from memlint.engine.session import Session, open_sessions
from memlint.output import render_machine_format, text
from memlint.report import Report
from memlint.wording import shell_word


def run(arguments: list[str]) -> int:
    # A run makes many small objects and next to no garbage, so collecting it is a fifth of the time for nothing.
    gc.set_threshold(200_000, 50, 50)
    options = parse_arguments(arguments)
    if options.explain is not None or options.list_rules:
        from memlint.output.rule_list import explanation, rule_list

        _show(rule_list() if options.list_rules else explanation(options.explain), options.output)
        return 0
    request = _request(options)
    if options.agent_hook:
        from memlint.cli.agent_hook import run_agent_hook

        return run_agent_hook(request)
    with Progress(enabled=not options.quiet) as progress:
        sessions = open_sessions(request._replace(on_progress=progress.update))
        wants_report = options.report or not (options.propose or options.graph)
        wants_sarif = "sarif" in (options.format, *(name for name, _ in options.report))
        report = lint_sessions(sessions, keep_unchanged=wants_sarif) if wants_report else None
        if options.propose:
            from memlint.cli.proposing import make_proposal

            proposal = make_proposal(sessions, options)
    for name, file in options.report if report else ():
        deliver(_rendered(name, report or Report(), _style(options, to_file=True)).encode(errors="replace"), file)
    if options.propose:
        deliver(proposal.patch, options.output)
        for line in [] if options.quiet else proposal.summary:
            say(line)
        return 0
    if options.graph:
        return _draw(sessions, options)
    return _print_report(report or Report(), options)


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
        may_blame=options.unsafe_fixes,
    )
    if not options.pre_commit:
        return request
    if os.environ.get("GIT_INDEX_FILE"):
        return request._replace(source="staged", since=options.since or "HEAD", is_commit=True)
    since = options.since or os.environ.get("PRE_COMMIT_FROM_REF") or None
    return request._replace(source="staged" if options.staged else "tracked", since=since)


def _style(options: Namespace, to_file: bool) -> text.Style:
    """The patch command repeats what shaped this run."""
    is_commit = options.pre_commit and bool(os.environ.get("GIT_INDEX_FILE"))
    since = options.since or ("HEAD" if is_commit else options.pre_commit and os.environ.get("PRE_COMMIT_FROM_REF"))
    words = ["memlint", *map(shell_word, options.paths), *(["--staged"] if options.staged or is_commit else [])]
    values = {"since": since, "profile": options.profile, "config": options.config, "harness": options.harness}
    values |= {
        flag: ",".join(getattr(options, flag.replace("-", "_")) or ()) for flag in ("select", "extend-select", "ignore")
    }
    words += [f"--{flag} {shell_word(value)}" for flag, value in values.items() if value]
    command = " ".join([*words, "--propose"])
    colour = wants_colour(options.color, to_file)
    return text.Style(colour, options.verbose, options.quiet, mask_unknown(command) if options.paths else command)


def _rendered(name: str, report: Report, style: text.Style) -> str:
    return text.render(report, style) if name == "text" else render_machine_format(name, report)


def _show(content: str, file: str | None) -> None:
    if file:
        deliver(content.encode(errors="replace"), file)
    else:
        write_text(sys.stdout, content)


def _print_report(report: Report, options: Namespace) -> int:
    is_silent = options.pre_commit and not (
        options.verbose or report.failed or report.total("error") or report.total("warning")
    )
    for notice in [] if is_silent or options.quiet else report.notices:
        say(mask_unknown(notice))
    if options.format not in (None, "text"):
        deliver(render_machine_format(options.format, report).encode(errors="replace"), options.output)
    else:
        _show("" if is_silent else text.render(report, _style(options, bool(options.output))), options.output)
    return int(report.failed)


def _draw(sessions: list[Session], options: Namespace) -> int:
    from memlint.engine.graph import link_graphs
    from memlint.output.mermaid import render

    graphs = [graph for session in sessions for graph in link_graphs(session)]
    if not graphs:
        say(no_tree_notice(sessions[0]))
    deliver(render(graphs).encode(errors="replace"), options.output)
    return 0
