"""GitHub Actions workflow commands, which become annotations."""

from memlint.output.escaping import shortened
from memlint.output.ordering import most_severe_first
from memlint.report import Finding, Report
from memlint.wording import printable

MESSAGE_CHARACTERS = 4096
_COMMANDS = {"error": "error", "warning": "warning", "info": "notice"}
_DATA_ESCAPES = {ord(character): f"%{ord(character):02X}" for character in "%\r\n"}
_PROPERTY_ESCAPES = {ord(character): f"%{ord(character):02X}" for character in "%\r\n:,"}


def render(report: Report) -> str:
    return "".join(f"{_annotation(finding)}\n" for finding in most_severe_first(report.findings))


def _annotation(finding: Finding) -> str:
    properties: dict[str, object] = {"file": finding.path, "line": finding.line, "endLine": finding.end_line}
    if finding.line == finding.end_line and finding.column < finding.end_column:
        properties |= {"col": finding.column, "endColumn": finding.end_column}
    properties["title"] = f"memlint ({finding.rule})"
    listed = ",".join(f"{name}={str(value).translate(_PROPERTY_ESCAPES)}" for name, value in properties.items())
    # The log shows only the message, so it repeats the place.
    message = printable(f"{finding.path}:{finding.line}:{finding.column}: {finding.message}")
    data = shortened(message, MESSAGE_CHARACTERS).translate(_DATA_ESCAPES)
    return f"::{_COMMANDS[finding.severity]} {printable(listed)}::{data}"
