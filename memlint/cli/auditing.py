"""Writes `--audit`."""

from argparse import Namespace

from memlint.audit.worksheet import Worksheet
from memlint.cli.streams import deliver, show, wants_colour
from memlint.engine.analysis import Analysis
from memlint.engine.masking import mask_unknown
from memlint.output.audit import render_json, render_markdown, render_text
from memlint.output.text import Style
from memlint.wording import shell_word


def write_audit(worksheet: Worksheet, analyses: list[Analysis], options: Namespace) -> None:
    if options.format in ("json", "markdown"):
        render = render_json if options.format == "json" else render_markdown
        deliver(render(worksheet), options.output)
        return
    request = analyses[0].project.request
    values = {"since": request.since, "profile": options.profile, "config": options.config, "today": options.today}
    flags = " --staged" * (request.source == "staged")
    flags += mask_unknown("".join(f" --{flag} {shell_word(value)}" for flag, value in values.items() if value))
    command = mask_unknown(" ".join([f"memlint --audit{flags}", *map(shell_word, request.paths)]))
    names_notes = bool(request.paths) and all(
        path in each.project.snapshot.modes for each in analyses for path in each.project.workspace.named
    )
    style = Style(wants_colour(options.color, options.output), options.verbose or names_notes, options.quiet)
    show(render_text(worksheet, style, command, flags), options.output)
