"""The review table, for a step summary or a pull request comment."""

import re

from memlint.model import SEVERITIES
from memlint.output.escaping import code_span, inert_prose, shortened
from memlint.output.ordering import most_severe_first
from memlint.report import Finding, Report
from memlint.wording import counted

COLUMNS = ("File", "Problem", "Evidence", "Proposed action", "Confidence")
_MESSAGE_CHARACTERS = 2000
_BACKSLASHES_BEFORE_PIPE = re.compile(r"(?<!\\)\\+(?=\|)")


def render(report: Report) -> str:
    blocks = ["## memlint", _totals(report), *(f"Note: {_prose(notice)}" for notice in report.notices)]
    if report.findings:
        rows = [COLUMNS, ("---",) * len(COLUMNS), *map(_cells, most_severe_first(report.findings))]
        blocks.append("\n".join(f"| {' | '.join(map(_in_table, row))} |" for row in rows))
    if report.skipped:
        blocks.append("Rules that did not run:")
        blocks.append("\n".join(f"- {code_span(rule)}: {_prose(reason)}" for rule, reason in report.skipped))
    return "\n\n".join(blocks) + "\n"


def _totals(report: Report) -> str:
    new = "" if report.since is None else "new "
    totals = {severity: report.total(severity) for severity in SEVERITIES}
    nouns = {"error": "error", "warning": "warning", "info": "info finding"}
    found = ", ".join(counted(total, new + nouns[severity]) for severity, total in totals.items() if total)
    notes = counted(sum(tree.notes for tree in report.trees), "note")
    sentences = [f"**{found or f'No {new}findings'}** in {notes} of {counted(len(report.trees), 'tree')}."]
    if report.since is not None:
        sentences.append(f"Compared with {code_span(report.since)}.")
    if report.existing:
        sentences.append(f"Not listed: {counted(report.existing, 'existing finding')}.")
    return " ".join(sentences)


def _cells(finding: Finding) -> tuple[str, ...]:
    evidence = [code_span(finding.excerpt.text.strip())] if finding.excerpt else []
    evidence += [f"{code_span(f'{path}:{line}')}: {_prose(message)}" for path, line, message in finding.related]
    action, confidence = [_prose(finding.advice)], "Needs review"
    if fix := finding.fix:
        evidence.append(_prose(fix.evidence))
        action.append(f"Fix: {_prose(fix.title)}")
        confidence = "High: `--propose` fixes it" if fix.safe else "Medium: needs `--unsafe-fixes`"
    return (
        code_span(f"{finding.path}:{finding.line}"),
        f"**{finding.severity}** {code_span(finding.rule)}<br>{_prose(finding.problem)}",
        "<br>".join(filter(None, evidence)),
        "<br>".join(filter(None, action)),
        confidence,
    )


def _prose(message: str) -> str:
    return inert_prose(shortened(message, _MESSAGE_CHARACTERS))


def _in_table(cell: str) -> str:
    # Renderers disagree on whether `\\|` ends a cell, so a backslash before a pipe becomes a look-alike.
    return _BACKSLASHES_BEFORE_PIPE.sub(lambda run: "\uff3c" * len(run[0]), cell).replace("|", "\\|")
