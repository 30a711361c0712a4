"""Gathers the analyses of a run into one report."""

from collections.abc import Sequence

from memlint.engine.analysis import Analysis
from memlint.engine.present import Presenter
from memlint.engine.private_folder import own_findings
from memlint.graph import Role, Tree
from memlint.model import Skipped
from memlint.project.project import Project
from memlint.report import Finding, Report, TreeSummary
from memlint.systems.locations import LOOKED_FOR


def report_of(analyses: Sequence[Analysis], keep_unchanged: bool = False) -> Report:
    """One masked report. `keep_unchanged` adds what code scanning wants: old findings, and each fix's replacements."""
    trees: list[TreeSummary] = []
    findings: list[Finding] = []
    unchanged: list[Finding] = []
    skipped: set[Skipped] = set()
    notices: list[str] = []
    existing = 0
    for analysis in analyses:
        masker, (found, not_run) = analysis.masker, analysis.everything
        new = analysis.new_among(found)
        new_ids = set(map(id, new))
        old = [each for each in found if id(each) not in new_ids]
        analysis.project.request.on_progress("working out fixes")
        presenter = Presenter(analysis.project.workspace, masker, found, keep_unchanged)
        findings += presenter.findings(new)
        unchanged += presenter.findings(old if keep_unchanged else [])
        existing += len(old)
        trees += (_summary(tree, presenter) for tree in analysis.trees)
        skipped.update(Skipped(rule, masker.text(reason)) for rule, reason in not_run)
        notices += map(masker.text, [*analysis.notices, *own_findings(analysis.project)])
    notices = list(dict.fromkeys(notices))
    return Report(
        tuple(trees),
        tuple(sorted(findings, key=lambda finding: finding.path)),
        existing,
        tuple(sorted(unchanged, key=lambda finding: finding.path)),
        tuple(sorted(skipped)),
        analyses[0].project.request.since,
        tuple(notices if trees else [*notices, no_tree_notice(analyses[0].project)]),
        analyses[0].fail_on,
    )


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
