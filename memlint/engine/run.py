"""Lints each workspace of a run, and gathers one report."""

from collections.abc import Sequence

from memlint.engine.check import Found, check
from memlint.engine.masking import Masker
from memlint.engine.present import Presenter
from memlint.engine.session import Session
from memlint.engine.subtract import split_new
from memlint.report import Finding, Report, Skipped, TreeSummary
from memlint.source.discovery import LOOKED_FOR
from memlint.tree.note import Role
from memlint.tree.tree import Tree


def lint_sessions(sessions: Sequence[Session], keep_unchanged: bool = False) -> Report:
    """`keep_unchanged` is for SARIF, which also wants old findings and each fix's replacements."""
    request = sessions[0].request
    trees: list[TreeSummary] = []
    findings: list[Finding] = []
    unchanged: list[Finding] = []
    skipped: list[Skipped] = []
    notices: list[str] = []
    existing = 0
    for session in sessions:
        checked = check(session.trees, on_progress=request.on_progress)
        found = [each for each in checked.found if is_in_scope(session, each)]
        request.on_progress("comparing with the base")
        new, old = split_new(found, session.bases)
        request.on_progress("working out fixes")
        masker = Masker(session.trees)
        presenter = Presenter(session.workspace, masker, keep_unchanged)
        prints = presenter.fingerprints(found) if new or keep_unchanged else {}
        findings += [presenter.finding(each, prints[id(each)]) for each in new]
        unchanged += [presenter.finding(each, prints[id(each)]) for each in old if keep_unchanged]
        existing += len(old)
        trees += [_summary(tree, presenter) for tree in session.trees]
        skipped += [Skipped(rule, masker.text(reason)) for rule, reason in checked.skipped]
        notices += map(masker.text, session.project.notices)
    if not trees:
        notices.append(no_tree_notice(sessions[0]))
    return Report(
        tuple(trees),
        tuple(sorted(findings, key=_position)),
        existing,
        tuple(sorted(unchanged, key=_position)),
        tuple(sorted(set(skipped))),
        request.since,
        tuple(notices),
        request.fail_on or sessions[0].config.fail_on or "error",
    )


def no_tree_notice(session: Session) -> str:
    places = ", ".join(session.request.paths) or session.workspace.root
    advice = "For a tree elsewhere, or one that git ignores, name its folder as a PATH."
    return f"no memory tree in {places}. Looked for {LOOKED_FOR}. {advice}"


def is_in_scope(session: Session, found: Found) -> bool:
    return session.is_named(found.problem.path) and not found.tree.settings.excludes(found.problem.path)


def _position(finding: Finding) -> tuple[str, int, int, str]:
    return finding.path, finding.line, finding.column, finding.rule


def _summary(tree: Tree, presenter: Presenter) -> TreeSummary:
    notes = sum(note.role is not Role.ATTACHMENT for note in tree.scanned)
    root = tree.index.root
    return TreeSummary(
        presenter.path(tree.root) or ".", tree.profile.name, notes, presenter.path(root.path) if root else None
    )
