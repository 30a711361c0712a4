"""How the formats order, group and count findings."""

from collections import Counter
from collections.abc import Iterable, Sequence

from memlint.model import SEVERITIES, Severity
from memlint.report import Finding

Group = list[Finding]


def most_severe_first(findings: Iterable[Finding]) -> list[Finding]:
    """Findings of one severity keep their order."""
    return sorted(findings, key=lambda finding: SEVERITIES.index(finding.severity))


def by_cause(findings: Iterable[Finding]) -> list[Group]:
    """The repeats of each cause, where its first finding stood."""
    groups: dict[object, Group] = {}
    for at, finding in enumerate(findings):
        groups.setdefault((finding.rule, finding.severity, finding.cause) if finding.cause else at, []).append(finding)
    return list(groups.values())


def rule_counts(findings: Sequence[Finding]) -> list[tuple[Severity, str, int, int]]:
    """Each rule's findings, and how many have a safe fix. The most severe come first, then the most frequent."""
    counts = Counter((finding.severity, finding.rule) for finding in findings)
    fixable = Counter((finding.severity, finding.rule) for finding in findings if finding.fix and finding.fix.safe)
    order = sorted(counts, key=lambda key: (SEVERITIES.index(key[0]), -counts[key], key[1]))
    return [(*key, counts[key], fixable[key]) for key in order]
