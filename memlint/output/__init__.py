"""One module a format. Each has `render(report: Report) -> str`."""

from importlib import import_module

from memlint.report import Report

FORMATS = ("text", "json", "sarif", "github", "gitlab", "markdown")
SUMMARY_FORMATS = ("text", "markdown", "json")


def render_machine_format(name: str, report: Report) -> str:
    """Any format but text. A format's module, and what it needs, loads only when it is asked for."""
    rendered: str = import_module(f"memlint.output.{name}").render(report)
    return rendered
