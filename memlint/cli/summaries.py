"""Writes `--summary`."""

import sys
from argparse import Namespace

from memlint.cli.streams import deliver, show, wants_colour
from memlint.output.summary import json, markdown, text
from memlint.output.text import Style
from memlint.overview.figures import Summary


def write_summary(summary: Summary, options: Namespace) -> None:
    if options.format in ("json", "markdown"):
        render = json.render if options.format == "json" else markdown.render
        deliver(render(summary), options.output)
        return
    screen = text.render(summary, Style(wants_colour(options.color, options.output), options.verbose))
    has_blocks = options.output or (getattr(sys.stdout, "encoding", None) or "utf").lower().startswith("utf")
    show(screen if has_blocks else screen.translate(text.ASCII_BARS), options.output)
