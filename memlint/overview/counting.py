"""The measures and the masking that the parts of a summary share."""

from collections import Counter
from collections.abc import Iterable

from memlint.engine.analysis import Analysis
from memlint.engine.check import RawFinding
from memlint.engine.masking import mask_unknown
from memlint.model import SEVERITIES
from memlint.overview.figures import BYTES_PER_TOKEN, RuleCount


def tokens_in(size: int) -> int:
    return -(-size // BYTES_PER_TOKEN)


def masked(analysis: Analysis, name: str) -> str:
    """No rule has read the config, or the name of an excluded note, so the masker alone may not know what is in it."""
    return mask_unknown(analysis.masker.path(name))


def shown(analysis: Analysis, path: str) -> str:
    return masked(analysis, analysis.project.workspace.shown(path)) or "."


def by_rule(found: Iterable[RawFinding]) -> list[RuleCount]:
    """The most severe first, then the most frequent."""
    counts = Counter((each.rule.id, each.severity) for each in found)
    rows = [RuleCount(rule, severity, count) for (rule, severity), count in counts.items()]
    return sorted(rows, key=lambda row: (SEVERITIES.index(row.severity), -row.findings, row.rule))
