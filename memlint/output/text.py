"""The report for a person: each cause in one form and in file order, or a sample when there are too many."""

import unicodedata
from collections import Counter
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from memlint.grouping import by_key
from memlint.model import SEVERITIES
from memlint.output.ordering import Group, by_cause, rule_counts
from memlint.report import Excerpt, Finding, Report
from memlint.rules import RULES
from memlint.wording import counted, listing, printable, saved_as

# With more causes than this, a sample and a table say more than a list.
_TOO_MANY = 30
_SAMPLED = 8
_MOST_PLACES = 6
_COLOURS = {
    "error": "1;31",
    "warning": "1;33",
    "info": "1;36",
    "gutter": "1;34",
    "strong": "1",
    "faint": "2",
    "good": "32",
}


class Style(NamedTuple):
    colour: bool = False
    verbose: bool = False
    # Findings alone, one a line.
    quiet: bool = False
    # The rules that a flag names. With no last line to count their info, `quiet` shows it.
    named: tuple[str, ...] = ()
    # The command that would write a patch for this run.
    propose: str = "memlint --propose"
    # The PATHs, if findings in other parts of their trees are left out.
    narrowed_to: tuple[str, ...] = ()
    # False for the hook, whose cost must follow the change.
    counts_old: bool = True

    def paint(self, role: str, text: str) -> str:
        return f"\x1b[{_COLOURS[role]}m{text}\x1b[0m" if self.colour else text


def render(report: Report, style: Style) -> str:
    """Of a finding that `printed` leaves out, this reads only the rule, severity, cause and any fix."""
    findings = _visible(report, style)
    if style.quiet:
        return "".join(f"{brief(finding, style)}\n" for finding in findings)
    groups, is_sample = _shown(findings, style)
    blocks = [_block(group, style) for group in groups]
    if is_sample:
        blocks.append(_table(findings, style))
    return "\n\n".join([*blocks, "\n".join(_summary(report, style))]) + "\n" if report.trees else ""


def printed(report: Report, style: Style) -> list[int]:
    """The places in the report's findings of those whose message or place is printed."""
    named = {id(each) for group in _shown(_visible(report, style), style)[0] for each in _named(group)}
    return [at for at, finding in enumerate(report.findings) if id(finding) in named]


def _named(group: Group) -> Group:
    return group if len(group) <= _MOST_PLACES else group[:3]


def _shown(findings: list[Finding], style: Style) -> tuple[list[Group], bool]:
    """The groups to print, and whether they are only a sample."""
    if style.verbose or style.quiet:
        return [[finding] for finding in findings], False
    groups = by_cause(findings)
    return ([groups[at] for at in _sample(groups)], True) if len(groups) > _TOO_MANY else (groups, False)


def _shows_info(report: Report, style: Style) -> bool:
    return style.verbose or report.fail_on == "info"


def _visible(report: Report, style: Style) -> list[Finding]:
    shows_info, named = _shows_info(report, style), style.named if style.quiet else ()
    return [each for each in report.findings if shows_info or each.severity != "info" or each.rule in named]


def _sample(groups: list[Group]) -> list[int]:
    """One of each rule before a second of any, errors first. They keep their order by file."""
    seen: Counter[str] = Counter()
    ranks = []
    for at, group in sorted(enumerate(groups), key=lambda pair: -len(pair[1])):
        ranks.append((seen[group[0].rule], SEVERITIES.index(group[0].severity), at))
        seen[group[0].rule] += 1
    return sorted(at for _, _, at in sorted(ranks)[:_SAMPLED])


def _place(finding: Finding) -> str:
    # A line that starts with `::` is a workflow command.
    path = printable(finding.path)
    return f"{'./' * path.lstrip().startswith('::')}{path}:{finding.line}:{finding.column}"


def _heading(finding: Finding, style: Style) -> str:
    label = style.paint(finding.severity, f"{finding.severity}[{finding.rule}]")
    return f"{style.paint('strong', _place(finding))}: {label} {printable(finding.problem)}"


def brief(finding: Finding, style: Style) -> str:
    return f"{_heading(finding, style)} {printable(finding.advice)}"


def _block(group: Group, style: Style) -> str:
    finding = group[0]
    lines = [_heading(finding, style)]
    margin = " " * (len(str(finding.line)) + 2)
    if finding.excerpt and finding.excerpt.text.strip():
        text, marks = _marked(finding.excerpt)
        lines.append(f"{style.paint('gutter', f' {finding.line} |')} {text}")
        lines.append(f"{margin}{style.paint('gutter', '|')} {style.paint(finding.severity, marks)}")
    notes = [("help", printable(finding.advice))]
    if finding.fix:
        notes.append(("fix" if finding.fix.safe else "unsafe fix", printable(finding.fix.title)))
    if len(group) > 1:
        named = len(_named(group))
        places = ", ".join(_place(each) for each in group[1:named])
        notes.append(("also", places + (f" and {len(group) - named:,} more" if len(group) > named else "")))
    lines += [f"{margin}{style.paint('gutter', '=')} {style.paint('strong', label)}: {text}" for label, text in notes]
    return "\n".join(lines)


def _marked(excerpt: Excerpt) -> tuple[str, str]:
    text = printable(excerpt.text)
    return text.rstrip(), " " * _width(text[: excerpt.start]) + "^" * max(1, _width(text[excerpt.start : excerpt.end]))


def _width(text: str) -> int:
    """Columns on a terminal."""
    return sum(0 if unicodedata.combining(each) else 1 + (unicodedata.east_asian_width(each) in "WF") for each in text)


def _table(findings: Sequence[Finding], style: Style) -> str:
    lines = ["That is a sample. All findings, by rule:"]
    for severity, rule, count, _ in rule_counts(findings):
        lines.append(f"{count:>7,}  {style.paint(severity, f'{severity:<7}')}  {rule}")
    lines.append("Show them with --verbose, or one a line with --quiet. Narrow them with --select RULE or a PATH.")
    return "\n".join(lines)


def _counted_rules(rules: list[str]) -> str:
    """With their family's name, if they share one."""
    first, *others = {RULES[rule].family for rule in rules}
    return counted(len(rules), "rule" if others else f"{first} rule")


def _summary(report: Report, style: Style) -> Iterator[str]:
    shows_info = _shows_info(report, style)
    reasons = by_key((reason, rule) for rule, reason in report.skipped)
    for reason, rules in list(reasons.items())[: None if style.verbose else 3]:
        which = ", ".join(rules) if len(rules) <= 3 or style.verbose else _counted_rules(rules)
        yield style.paint("faint", f"Skipped {which}: {printable(reason)}.")
    if len(reasons) > 3 and not style.verbose:
        yield style.paint("faint", f"Skipped {counted(len(reasons) - 3, 'more check')}; see --verbose.")
    if report.existing and style.counts_old:
        yield f"{counted(report.existing, 'older finding')} not shown; `memlint` lists all errors and warnings."
    if style.narrowed_to:
        yield f"Findings are shown only for {printable(listing(style.narrowed_to))}."
    notes = counted(sum(tree.notes for tree in report.trees), "note")
    first, *others = report.trees
    where = counted(len(report.trees), "tree") if others else f"{printable(first.root)} ({first.profile} profile)"
    totals = [
        style.paint(severity, counted(total, f"{'new ' * bool(report.since)}{severity}"))
        for severity in ("error", "warning")
        if (total := report.total(severity))
    ] or [f"no {'new ' * bool(report.since)}errors or warnings"]
    if info := report.total("info"):
        totals.append(f"{info:,} info" + ("" if shows_info else " (see --verbose)"))
    yield f"Checked {notes} in {where}: {', '.join(totals)}."
    if any(finding.fix and finding.fix.safe for finding in report.findings):
        yield f"`{style.propose} {saved_as('fix.patch')}` writes the safe fixes as a patch."
    elif any(finding.fix for finding in _visible(report, style)):
        yield f"`{style.propose} --unsafe-fixes {saved_as('fix.patch')}` writes the unsafe fixes as a patch."
