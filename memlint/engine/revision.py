"""All findings of a project that is being edited. Rules run again only where an edit reaches."""

from collections.abc import Sequence
from functools import cache
from os.path import commonprefix
from typing import NamedTuple

from memlint.engine.analysis import Analysis
from memlint.engine.check import Narrowing, RawFinding, check
from memlint.engine.present import Presenter
from memlint.engine.reach import Reach, reaches_in
from memlint.graph import Tree
from memlint.graph.conflicts import has_conflict
from memlint.grouping import grouped
from memlint.model import WHOLE_FILE, Span
from memlint.report import Finding
from memlint.rules import RULES, Rule
from memlint.rules.registry import Focus


class CachedFinding(NamedTuple):
    """A masked finding with no fix, and its unmasked places. It refers to no tree, so it can be kept across edits."""

    root: str
    path: str
    span: Span
    finding: Finding
    # The path of each of the finding's related locations.
    related: tuple[str, ...]
    parties: tuple[str, ...]


class Revision(NamedTuple):
    analysis: Analysis
    findings: list[CachedFinding]


def revise(analysis: Analysis, earlier: Revision | None = None) -> Revision:
    """`earlier` is of the same project, whose snapshot differed only in notes and instruction files."""
    narrowing: Narrowing = lambda tree, rule: None  # noqa: E731
    kept: list[CachedFinding] = []
    if earlier and _is_comparable(analysis, earlier.analysis):
        trees = {tree.root: tree for tree in analysis.trees}
        narrowing = cache(_affected(analysis.trees, earlier))
        for each in earlier.findings:
            tree = trees[each.root]
            focus = narrowing(tree, RULES[each.finding.rule])
            if focus is not None and each.path not in focus:
                kept.append(each)
    found = list(filter(analysis.is_asked_for, check(analysis.trees, narrowing).found))
    presenter = Presenter(analysis.project.workspace, analysis.masker, found, with_replacements=False)
    findings = kept + [_cached(each, presenter.finding(each)) for each in found]
    findings.sort(key=lambda each: (each.path, each.span.start, each.finding.rule, each.root))
    return Revision(analysis, findings)


def _cached(found: RawFinding, finding: Finding) -> CachedFinding:
    problem = found.problem
    related = tuple(each.path for each in problem.related)
    return CachedFinding(found.tree.root, problem.path, problem.span, finding, related, problem.parties or ())


def _is_comparable(now: Analysis, before: Analysis) -> bool:
    """Whether earlier findings can be kept: the files are the same, and so are the values to mask."""
    layouts = [[(tree.root, tree.files.keys()) for tree in each.trees] for each in (now, before)]
    return layouts[0] == layouts[1] and now.masker.hides_the_same_as(before.masker)


def _affected(trees: Sequence[Tree], earlier: Revision) -> Narrowing:
    """Notes to lint again: those that the edit or its reverse affects."""
    old_trees = dict(zip(trees, earlier.analysis.trees, strict=True))
    forward, backward = reaches_in(trees, earlier.analysis.trees), reaches_in(earlier.analysis.trees, trees)
    by_rule = grouped(earlier.findings, lambda each: (each.root, each.finding.rule))
    same_start, linked_after, conflicts = cache(_same_start), cache(_linked_after), cache(has_conflict)

    def focus(tree: Tree, rule: Rule) -> Focus:
        old, cached = old_trees[tree], by_rule.get((tree.root, rule.id), [])
        sides = ((tree, forward[tree]), (old, backward[old]))
        edited = forward[tree].edited
        # A file's findings wait while it has a conflict.
        if edited is None or any(conflicts(tree, path) != conflicts(old, path) for path in edited):
            return None
        if rule.may_pair and any(_affects_duplicate_choice(*side, cached) for side in sides):
            return None
        # An edit moves the findings after it, and the places that others point at.
        unmoved = {path: same_start(tree, old, path) for path in edited}
        found = {
            each.path
            for each in cached
            if each.span.end > unmoved.get(each.path, each.span.end) or not unmoved.keys().isdisjoint(each.related)
        }
        # A password's finding names its other places, which an edit to any note may add.
        found.update(each.path for each in cached if rule.id == "password")
        # What is said of a whole note may depend on the lines that link to it.
        linked = {path for side, _ in sides for each in unmoved.items() for path in linked_after(side, *each)}
        found.update(each.path for each in cached if each.span == WHOLE_FILE and each.path in linked)
        for side, reach in sides:
            # With no base, the change is all of history, and an edit alters only what its own note cites.
            reached = reach.focus(side, rule._replace(scope="place") if rule.scope == "change" else rule)
            if reached is None:
                return None
            found.update(reached)
        return () if rule.may_pair else found

    return focus


def _same_start(tree: Tree, old: Tree, path: str) -> int:
    """How much of a note's text comes before the edit."""
    return len(commonprefix([each.files[path].document.text for each in (tree, old)]))  # noqa: RUF071


def _linked_after(tree: Tree, path: str, offset: int) -> set[str]:
    """Where the links of a note lead, from the line at `offset` on."""
    note = tree.files[path]
    start = note.document.lines.around(offset).start
    return {each.path for each in tree.references(note) if each.link.span.end >= start}


def _affects_duplicate_choice(tree: Tree, reach: Reach, pairs: list[CachedFinding]) -> bool:
    """Whether an edit touches a duplicate note or a link to one. Either can change which note to keep."""
    linked = (each.path for path in reach.relinked or () if (note := tree.file(path)) for each in tree.references(note))
    paired = {path for each in pairs for path in (*each.parties, *each.related)}
    return not paired.isdisjoint((*(reach.edited or ()), *linked))
