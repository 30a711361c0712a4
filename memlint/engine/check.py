"""Runs the rules over trees."""

from collections.abc import Callable, Collection, Mapping, Sequence
from typing import NamedTuple

from memlint.engine.suppress import Suppressor
from memlint.model import Problem, Severity, Skip
from memlint.report import Skipped
from memlint.rules import RULES, Rule
from memlint.tree.tree import Tree


class Found(NamedTuple):
    rule: Rule
    tree: Tree
    problem: Problem

    @property
    def severity(self) -> Severity:
        rule_id, settings = self.rule.id, self.tree.settings
        configured = settings.severities.get(rule_id) or self.problem.severity
        return configured or settings.profile.severities.get(rule_id, self.rule.severity)

    @property
    def line_text(self) -> str:
        note = self.tree.files.get(self.problem.path)
        if note is None:
            return ""
        line, start = note.document.lines.around(self.problem.span.start), self.problem.span.start
        return note.document.text[max(line.start, start - 200) : min(line.end, start + 200)].strip()


class Checked(NamedTuple):
    found: list[Found]
    skipped: list[Skipped]


def check(
    trees: Sequence[Tree],
    only: Mapping[str, Collection[str] | None] | None = None,
    on_progress: Callable[[str], None] | None = None,
    guarding: bool = False,
) -> Checked:
    """`only` narrows the run to some rules, each with the paths whose problems are wanted.

    `guarding` also runs the rules that flags turned off.
    """
    found, skipped = [], []
    for tree in trees:
        suppressor = Suppressor(tree)
        # To know that a comment is unused, everything has to run.
        narrowed = None if only is None or ("unused-suppression" in only and suppressor.has_comments) else only
        enabled = tree.settings.enabled | tree.settings.without_flags if guarding else tree.settings.enabled
        ran = set()
        for rule in RULES.values():
            if rule.id not in enabled or (narrowed is not None and rule.id not in narrowed):
                continue
            if rule.published_only and tree.facts.unpublished:
                skipped.append(Skipped(rule.id, tree.facts.unpublished))
                continue
            if on_progress:
                on_progress(f"checking {tree.root or '.'} for {rule.id}")
            ran.add(rule.id)
            for result in rule.check(tree, narrowed[rule.id] if narrowed else None):
                if isinstance(result, Skip):
                    skipped.append(Skipped(result.rule or rule.id, result.reason))
                    ran.discard(rule.id)
                elif not suppressor.silences(rule, result):
                    found.append(Found(rule, tree, result))
        if "unused-suppression" in ran:
            rule = RULES["unused-suppression"]
            found += [
                Found(rule, tree, problem)
                for problem in suppressor.unused(ran & tree.settings.enabled)
                if not suppressor.silences(rule, problem)
            ]
    found.sort(key=lambda each: (each.problem.path, each.problem.span.start, each.rule.id))
    return Checked(found, list(dict.fromkeys(skipped)))
