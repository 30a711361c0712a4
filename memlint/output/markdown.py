"""The review table, for a step summary or a pull request comment."""

from collections import Counter

from memlint.model import SEVERITIES
from memlint.output.escaping import code_span, inert_prose, shortened, table
from memlint.output.ordering import Group, by_cause, most_severe_first, rule_counts
from memlint.report import Report
from memlint.wording import counted

COLUMNS = ("File", "Problem", "Evidence", "Proposed action", "Confidence")
_MESSAGE_CHARACTERS = 2000
_PLACES_IN_VIEW = 3
_NOUNS = {"error": "error", "warning": "warning", "info": "info finding"}
_CONFIDENCE = {True: "High: `--propose` fixes it", False: "Medium: needs `--unsafe-fixes`", None: "Needs review"}


def render(report: Report) -> str:
    counts = (
        f"- {code_span(rule)}: {counted(count, _NOUNS[severity])}" + f", {fixable:,} fixable" * bool(fixable)
        for severity, rule, count, fixable in rule_counts(report.findings)
    )
    blocks = ["## memlint", _totals(report), "\n".join(counts), *(f"Note: {_prose(each)}" for each in report.notices)]
    if report.findings:
        blocks.append(table(COLUMNS, map(_cells, by_cause(most_severe_first(report.findings)))))
    if report.skipped:
        blocks.append("Rules that did not run, or only in part:")
        blocks.append("\n".join(f"- {code_span(rule)}: {_prose(reason)}" for rule, reason in report.skipped))
    return "\n\n".join(filter(None, blocks)) + "\n"


def _totals(report: Report) -> str:
    new = "" if report.since is None else "new "
    totals = {severity: report.total(severity) for severity in SEVERITIES}
    found = ", ".join(counted(total, new + _NOUNS[severity]) for severity, total in totals.items() if total)
    notes = counted(sum(tree.notes for tree in report.trees), "note")
    sentences = [f"**{found or f'No {new}findings'}** in {notes} of {counted(len(report.trees), 'tree')}."]
    if report.since is not None:
        sentences.append(f"Compared with {code_span(report.since)}.")
    if report.existing:
        sentences.append(f"Not listed: {counted(report.existing, 'existing finding')}.")
    return " ".join(sentences)


def _cells(group: Group) -> tuple[str, ...]:
    """The first finding speaks for its repeats."""
    finding, repeats = group[0], f" ({len(group):,} times)" * (len(group) > 1)
    evidence = [code_span(finding.excerpt.text.strip())] if finding.excerpt else []
    evidence += [f"{code_span(f'{path}:{line}')}: {_prose(message)}" for path, line, message in finding.related]
    action = [_prose(finding.advice)]
    if fix := finding.fix:
        evidence.append(_prose(fix.evidence))
        action.append(f"Fix: {_prose(fix.title)}")
    return (
        _places(group),
        f"**{finding.severity}** {code_span(finding.rule)}{repeats}<br>{_prose(finding.problem)}",
        "<br>".join(filter(None, evidence)),
        "<br>".join(filter(None, action)),
        _confidence(group),
    )


def _places(group: Group) -> str:
    """Every place is there, since this report is the full list; a long one is folded."""
    places = list(dict.fromkeys(code_span(f"{each.path}:{each.line}") for each in group))
    if len(places) <= _PLACES_IN_VIEW + 1:
        return "<br>".join(places)
    shown, folded = "<br>".join(places[:_PLACES_IN_VIEW]), places[_PLACES_IN_VIEW:]
    return f"{shown}<details><summary>and {len(folded):,} more</summary>{'<br>'.join(folded)}</details>"


def _confidence(group: Group) -> str:
    counts = Counter(each.fix.safe if each.fix else None for each in group)
    return "<br>".join(
        words + f" ({counts[safe]:,})" * (len(counts) > 1) for safe, words in _CONFIDENCE.items() if counts[safe]
    )


def _prose(message: str) -> str:
    return inert_prose(shortened(message, _MESSAGE_CHARACTERS))
