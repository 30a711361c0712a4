"""The order for formats whose readers show only the first findings."""

from collections.abc import Iterable

from memlint.model import SEVERITIES
from memlint.report import Finding


def most_severe_first(findings: Iterable[Finding]) -> list[Finding]:
    """Findings of one severity keep their order."""
    return sorted(findings, key=lambda finding: SEVERITIES.index(finding.severity))
