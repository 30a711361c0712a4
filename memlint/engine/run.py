"""Lints each workspace of a run, and gathers one report."""

from collections.abc import Callable, Collection, Sequence

from memlint.engine.check import Found, check
from memlint.engine.masking import Masker
from memlint.engine.present import Presenter
from memlint.engine.session import Session
from memlint.engine.subtract import split_new
from memlint.report import Report, Skipped, TreeSummary
from memlint.source.discovery import LOOKED_FOR
from memlint.tree.note import Role
from memlint.tree.tree import Tree

# Given a report of sketches, the places of the findings that will be printed.
Choice = Callable[[Report], Collection[int]]


def lint_sessions(sessions: Sequence[Session], keep_unchanged: bool = False, shown: Choice | None = None) -> Report:
    """`keep_unchanged` is for code scanning, which also wants old findings and each fix's replacements.

    With `shown`, the findings that it leaves out stay sketches: good for counting, and a fraction of the cost.
    """
    request = sessions[0].request
    trees: list[TreeSummary] = []
    new: list[tuple[Presenter, Found]] = []
    old: list[tuple[Presenter, Found]] = []
    skipped: set[Skipped] = set()
    notices: list[str] = []
    for session in sessions:
        checked = check(session.trees, on_progress=request.on_progress)
        found = [each for each in checked.found if is_in_scope(session, each)]
        masker = Masker(session.trees)
        presenter = Presenter(session.workspace, masker, found, keep_unchanged)
        request.on_progress("comparing with the base")
        for gathered, part in zip((new, old), split_new(found, session.bases), strict=True):
            gathered += ((presenter, each) for each in part)
        trees += (_summary(tree, presenter) for tree in session.trees)
        skipped.update(Skipped(rule, masker.text(reason)) for rule, reason in checked.skipped)
        notices += map(masker.text, session.project.notices)
    request.on_progress("working out fixes")
    for gathered in (new, old):
        gathered.sort(key=lambda pair: pair[0].path(pair[1].problem.path))
    report = Report(
        tuple(trees),
        tuple(presenter.sketch(found) for presenter, found in new),
        len(old),
        tuple(presenter.finished(found, presenter.sketch(found)) for presenter, found in old if keep_unchanged),
        tuple(sorted(skipped)),
        request.since,
        tuple(notices if trees else [*notices, no_tree_notice(sessions[0])]),
        request.fail_on or sessions[0].config.fail_on or "error",
    )
    findings = list(report.findings)
    for at in shown(report) if shown else range(len(new)):
        presenter, each = new[at]
        findings[at] = presenter.finished(each, findings[at])
    return report._replace(findings=tuple(findings))


def no_tree_notice(session: Session) -> str:
    places = ", ".join(session.request.paths) or session.workspace.root
    advice = "For a tree elsewhere, or one that git ignores, name its folder as a PATH."
    return f"no memory tree in {places}. Looked for {LOOKED_FOR}. {advice}"


def is_in_scope(session: Session, found: Found) -> bool:
    return session.is_named(found.problem.path) and not found.tree.settings.excludes(found.problem.path)


def _summary(tree: Tree, presenter: Presenter) -> TreeSummary:
    notes = sum(note.role is not Role.ATTACHMENT for note in tree.scanned)
    root = tree.index.root
    return TreeSummary(
        presenter.path(tree.root) or ".", tree.profile.name, notes, presenter.path(root.path) if root else None
    )
