"""A GitLab Code Quality report."""

from memlint.output.escaping import json_document
from memlint.report import Finding, Report
from memlint.wording import printable

_SEVERITIES = {"error": "major", "warning": "minor", "info": "info"}
_CRITICAL_RULES = ("secret", "password")


def render(report: Report) -> str:
    # GitLab compares this with the target branch's report, and would call an old finding fixed if it were left out.
    return json_document([_entry(finding) for finding in (*report.findings, *report.unchanged)])


def _entry(finding: Finding) -> dict[str, object]:
    critical = finding.severity == "error" and finding.rule in _CRITICAL_RULES
    return {
        "description": printable(finding.message),
        "check_name": finding.rule,
        "fingerprint": finding.fingerprint,
        "severity": "critical" if critical else _SEVERITIES[finding.severity],
        "location": {
            # Strict JSON readers refuse the lone surrogates of a name that is not UTF-8.
            "path": finding.path.encode(errors="replace").decode(),
            "lines": {"begin": finding.line, "end": finding.end_line},
        },
    }
