"""The report as JSON. Its keys are a permanent interface."""

import json

from memlint.output.escaping import inert_json
from memlint.report import Finding, Report

VERSION = 1


def render(report: Report) -> str:
    sections = {
        "trees": [tree._asdict() for tree in report.trees],
        "findings": [_finding(finding) for finding in report.findings],
        "skipped": [skipped._asdict() for skipped in report.skipped],
    }
    # One item a line: easy to grep and diff, and several times faster than `indent`.
    trees, findings, skipped = (
        "[\n" + ",\n".join(f"    {json.dumps(item)}" for item in items) + "\n  ]" if items else "[]"
        for items in sections.values()
    )
    return inert_json(
        f'{{\n  "version": {VERSION},\n  "trees": {trees},\n  "findings": {findings},\n'
        f'  "existing": {report.existing},\n  "skipped": {skipped}\n}}\n'
    )


def _finding(finding: Finding) -> dict[str, object]:
    return {
        "rule": finding.rule,
        "severity": finding.severity,
        "path": finding.path,
        "line": finding.line,
        "column": finding.column,
        "end_line": finding.end_line,
        "end_column": finding.end_column,
        "message": finding.message,
        "fingerprint": finding.fingerprint,
        "related": [related._asdict() for related in finding.related],
        "fix": finding.fix and {"title": finding.fix.title, "safe": finding.fix.safe},
    }
