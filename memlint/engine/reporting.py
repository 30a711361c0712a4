"""Gathers the analyses of a run into one report."""

from collections.abc import Callable, Collection, Iterable, Sequence

from memlint.engine.analysis import Analysis
from memlint.engine.check import RawFinding
from memlint.engine.masking import mask_unknown
from memlint.engine.present import Presenter
from memlint.engine.private_folder import own_findings
from memlint.fixes.room import shared_out
from memlint.graph import Role, Tree
from memlint.model import SEVERITIES, Fix, Skipped
from memlint.project.project import Project
from memlint.report import Finding, Report, TreeSummary
from memlint.systems.locations import LOOKED_FOR

# Given a report of stubs, the places in its findings of those that will be printed.
Printed = Callable[[Report], Collection[int]]


def report_of(
    analyses: Sequence[Analysis], keep_unchanged: bool = False, printed: Printed | None = None, counts_old: bool = True
) -> Report:
    """One masked report. `keep_unchanged` adds what code scanning wants: old findings, and each fix's replacements.

    The other two are for text alone. With `printed`, the findings that it leaves out stay stubs, and none has a
    fingerprint. Without `counts_old`, rules run only where the change reaches, so `existing` is not fit to print.
    """
    trees: list[TreeSummary] = []
    rows: list[tuple[Finding, RawFinding, Presenter]] = []
    unchanged: list[Finding] = []
    skipped: set[Skipped] = set()
    notices: list[str] = []
    existing = 0
    for analysis in analyses:
        masker, (found, not_run) = analysis.masker, analysis.everything if counts_old else analysis.reached
        new = analysis.new_among(found) if counts_old and analysis.bases else analysis.new
        new_ids = set(map(id, new))
        old = [each for each in found if id(each) not in new_ids]
        analysis.project.request.on_progress("working out fixes")
        presenter = Presenter(analysis.project.workspace, masker, found, keep_unchanged)
        findings = map(presenter.stub, new) if printed else presenter.findings(new)
        rows += ((finding, raw, presenter) for finding, raw in zip(findings, new, strict=True))
        unchanged += presenter.findings(old if keep_unchanged else [])
        existing += len(old)
        trees += (_summary(tree, presenter) for tree in analysis.trees)
        skipped.update(Skipped(rule, masker.text(reason)) for rule, reason in not_run)
        notices += map(masker.text, [*analysis.notices, *own_findings(analysis.project)])
    notices = list(dict.fromkeys(notices))
    rows.sort(key=lambda row: row[0].path)
    since = analyses[0].project.request.since
    report = Report(
        tuple(trees),
        tuple(finding for finding, _, _ in rows),
        existing,
        tuple(sorted(unchanged, key=lambda finding: finding.path)),
        tuple(sorted(skipped)),
        since and mask_unknown(since),
        tuple(notices if trees else [*notices, no_tree_notice(analyses[0].project)]),
        analyses[0].fail_on,
    )
    return report._replace(findings=_filled_in(rows, printed(report))) if printed else report


def _filled_in(rows: Sequence[tuple[Finding, RawFinding, Presenter]], printed: Collection[int]) -> tuple[Finding, ...]:
    """The printed findings in full, and one more if only that shows which patch is worth asking for."""
    found = [raw for _, raw, _ in rows]
    fixes = dict(zip(printed, shared_out((found[at].tree, found[at].fix) for at in printed), strict=True))
    if not any(isinstance(fix, Fix) and fix.safe for fix in fixes.values()):
        fixes |= _best_fix((at, raw) for at, raw in enumerate(found) if at not in fixes)
    return tuple(
        presenter.finding(raw, fixes[at], has_fingerprint=False) if at in fixes else stub
        for at, (stub, raw, presenter) in enumerate(rows)
    )


def _best_fix(found: Iterable[tuple[int, RawFinding]]) -> dict[int, Fix]:
    """The first safe fix, or else that of the most severe finding which has one."""
    best: dict[int, Fix] = {}
    for at, raw in sorted(found, key=lambda pair: SEVERITIES.index(pair[1].severity)):
        if isinstance(fix := raw.fix, Fix):
            if fix.safe:
                return {at: fix}
            best = best or {at: fix}
    return best


def no_tree_notice(project: Project) -> str:
    places = ", ".join(project.request.paths) or project.workspace.root
    advice = "For a tree elsewhere, or one that git ignores, name its folder as a PATH."
    return f"no memory tree in {places}. Looked for {LOOKED_FOR}. {advice}"


def _summary(tree: Tree, presenter: Presenter) -> TreeSummary:
    notes = sum(note.role is not Role.ATTACHMENT for note in tree.scanned)
    root = tree.index.root
    return TreeSummary(
        presenter.path(tree.root) or ".", tree.profile.name, notes, presenter.path(root.path) if root else None
    )
