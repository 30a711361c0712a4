"""Writes what a run found: the report, a patch, or the graph."""

from argparse import Namespace
from collections.abc import Callable
from functools import partial

from memlint.cli.streams import deliver, say, show, wants_colour
from memlint.engine.analysis import Analysis
from memlint.engine.masking import mask_unknown
from memlint.engine.reporting import no_tree_notice, report_of
from memlint.output import render_machine_format, text
from memlint.project.project import Project
from memlint.report import Report
from memlint.wording import printable, shell_word

_ONLY_NAMED_FILES = "this commit holds only the files that you named. If a fix is in another file, name that one too."


def prepare(analyses: list[Analysis], options: Namespace, said: list[str]) -> Callable[[], int]:
    """Does the work, and returns what writes its result and gives the exit status. `said` needs no repeating."""
    flags = analyses[0].project.request.flags
    named = (*(flags.select or ()), *(flags.extend_select or ()))
    style = text.Style(verbose=options.verbose, quiet=options.quiet, named=named, counts_old=not options.pre_commit)
    report = _report(analyses, options, style)
    command, colour = _patch_command(analyses[0].project, options, report), wants_colour(options.color, options.output)
    style = style._replace(propose=command, narrowed_to=_narrowed_to(analyses), colour=colour)
    instead: Callable[[], None] | None = partial(_draw, analyses, options) if options.graph else None
    if options.propose:
        from memlint.cli.proposing import prepare_proposal

        instead = prepare_proposal(analyses, options)
    if options.summary or "summary" in dict(options.report):
        from memlint.cli.summaries import write_summary
        from memlint.output.summary import markdown
        from memlint.overview.state import summary_of

        summary = summary_of(analyses)
        instead = partial(write_summary, summary, options) if options.summary else instead
    if options.audit:
        from memlint.audit.worksheet import worksheet_of
        from memlint.cli.auditing import write_audit

        instead = partial(write_audit, worksheet_of(analyses), analyses, options)

    def write() -> int:
        for name, file in options.report:
            own_style = style._replace(colour=wants_colour(options.color, file))
            deliver(markdown.render(summary) if name == "summary" else _rendered(name, report, own_style), file)
        if instead is None:
            notices = [each for each in report.notices if each not in said]
            if report.failed and analyses[0].project.request.commit_of == "paths":
                notices.append(_ONLY_NAMED_FILES)
            return _print_report(report._replace(notices=tuple(notices)), options, style)
        if not options.quiet:
            for notice in (each.masker.text(notice) for each in analyses for notice in each.notices):
                if notice not in said:
                    say(mask_unknown(notice))
            if (options.summary or options.audit) and not any(each.trees for each in analyses):
                say(mask_unknown(no_tree_notice(analyses[0].project)))
        instead()
        return 0

    return write


def _report(analyses: list[Analysis], options: Namespace, style: text.Style) -> Report:
    formats = {name for name, _ in options.report} - {"summary"}
    if not (options.propose or options.summary or options.audit or options.graph):
        formats.add(options.format or "text")
    if formats == {"text"}:
        return report_of(analyses, printed=partial(text.printed, style=style), counts_old=style.counts_old)
    # These two close or call fixed whatever is missing, so they hold old findings too.
    return report_of(analyses, keep_unchanged=not formats.isdisjoint(("sarif", "gitlab"))) if formats else Report()


def _patch_command(project: Project, options: Namespace, report: Report) -> str:
    """The command that proposes fixes for what this run found."""
    request = project.request
    # A hook that passes lets the commit through, and then HEAD and the index no longer show the change.
    base = project.bases[0].commit if request.is_commit and project.bases and not report.failed else None
    values = {
        "since": base[:12] if base else request.since,
        "profile": options.profile,
        "config": options.config,
        "harness": options.harness,
        "select": ",".join(request.flags.select or ()),
        "extend-select": ",".join(request.flags.extend_select or ()),
        "ignore": ",".join(request.flags.ignore or ()),
    }
    words = ["memlint", *map(shell_word, request.paths)]
    if request.source == "staged" and not base:
        # A blocked `git commit -a` or `git commit PATH` stages nothing. Outside a hook, this flag reads tracked files.
        words.append("--staged" if request.commit_of == "index" else "--pre-commit")
    words += [f"--{flag} {shell_word(value)}" for flag, value in values.items() if value]
    command = printable(" ".join([*words, "--propose"]))
    return mask_unknown(command) if request.paths or request.since else command


def _narrowed_to(analyses: list[Analysis]) -> tuple[str, ...]:
    """The PATHs, if they leave out a part of a tree that was read."""
    if all(each.project.is_named(tree.root) for each in analyses for tree in each.trees):
        return ()
    return tuple(each.shown(path) or "." for each in analyses for path in each.project.workspace.named)


def _rendered(name: str, report: Report, style: text.Style) -> str:
    return text.render(report, style) if name == "text" else render_machine_format(name, report)


def _print_report(report: Report, options: Namespace, style: text.Style) -> int:
    has_news = report.failed or report.total("error") or report.total("warning")
    is_silent = options.pre_commit and not (has_news or options.verbose or options.quiet)
    for notice in [] if is_silent or options.quiet else report.notices:
        say(mask_unknown(notice))
    if options.format not in (None, "text"):
        deliver(render_machine_format(options.format, report), options.output)
    else:
        show("" if is_silent else text.render(report, style), options.output)
    return int(report.failed)


def _draw(analyses: list[Analysis], options: Namespace) -> None:
    from memlint.output.mermaid import render
    from memlint.overview.link_graph import link_graphs

    graphs = [graph for analysis in analyses for graph in link_graphs(analysis)]
    if not graphs:
        say(no_tree_notice(analyses[0].project))
    deliver(render(graphs), options.output)
