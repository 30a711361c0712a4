"""Runs the rules over trees."""

from collections.abc import Callable, Collection, Sequence
from typing import NamedTuple

from memlint.doubts import Level, doubted, level
from memlint.engine.suppress import Suppressor
from memlint.fixes.policy import permitted_fix
from memlint.graph import Tree
from memlint.graph.conflicts import has_conflict
from memlint.graph.note import Note
from memlint.model import Fix, Offer, Problem, Severity, Skipped
from memlint.rules import RULES, Rule
from memlint.rules.registry import Focus, Usage, in_focus

# Where each rule is to run in each tree. With an empty focus it does not run at all.
Narrowing = Callable[[Tree, Rule], Focus]


class RawFinding(NamedTuple):
    """A problem with its rule and its tree. It may hold a secret: only a `Finding` is fit to print."""

    rule: Rule
    tree: Tree
    problem: Problem

    @property
    def _level(self) -> Level:
        rule, settings = self.rule, self.tree.settings
        default = "error" if self.problem.is_error else settings.profile.severities.get(rule.id, rule.severity)
        return level(default, settings.severities.get(rule.id), self.problem.doubts, rule.guards_privacy)

    @property
    def severity(self) -> Severity:
        return self._level.severity

    @property
    def what(self) -> str:
        """What is wrong, and why that is not more severe."""
        return f"{self.problem.what} {self._level.reason}".rstrip()

    @property
    def fix(self) -> Offer:
        fix = permitted_fix(self.tree, self.problem.offered_fix(), self.rule.guards_privacy, self.rule.reads_conflicts)
        return doubted(fix, self.problem.doubts) if isinstance(fix, Fix) else fix

    @property
    def line_text(self) -> str:
        note = self.tree.file(self.problem.path)
        if note is None:
            return ""
        line, start = note.document.lines.around(self.problem.span.start), self.problem.span.start
        return note.document.text[max(line.start, start - 200) : min(line.end, start + 200)].strip()


class Checked(NamedTuple):
    found: list[RawFinding]
    skipped: list[Skipped]


def only(rule_ids: Collection[str]) -> Narrowing:
    """These rules everywhere, and no others."""
    return lambda tree, rule: None if rule.id in rule_ids else ()


def check(
    trees: Sequence[Tree],
    narrowing: Narrowing = lambda tree, rule: None,
    on_progress: Callable[[str], None] = lambda step: None,
    despite_flags: bool = False,
) -> Checked:
    """The findings that no comment silences. `despite_flags` also runs the rules that only flags turned off."""
    found, skipped = [], []
    for tree in trees:
        enabled = tree.settings.despite_flags if despite_flags else tree.settings.enabled
        wanted = [(rule, narrowing(tree, rule)) for rule in RULES.values() if rule.id in enabled]
        audits = [(rule, focus) for rule, focus in wanted if rule.audit]
        audited = [note for _, focus in audits for note in in_focus(tree.live, focus) if note.document.suppressions]
        suppressor, ran = Suppressor(tree), set()
        for rule, focus in [each for each in wanted if each not in audits] + audits:
            widened = _widened(focus, rule, audited)
            if widened is not None and not widened:
                continue
            if rule.published_only and tree.facts.why_unpublished:
                skipped.append(Skipped(rule.id, tree.facts.why_unpublished))
                continue
            on_progress(f"checking {tree.root or '.'} for {rule.id}")
            ran.add(rule.id)
            usage = Usage(ran & tree.settings.enabled, suppressor.used, suppressor.missed_whole)
            for result in rule.audit(tree, usage) if rule.audit else rule.check(tree, widened):
                if isinstance(result, Skipped):
                    skipped.append(result)
                    ran.discard(rule.id)
                elif not suppressor.silences(rule, result) and (focus is None or result.path in focus):
                    found.append(RawFinding(rule, tree, result))
    found = [each for each in found if not _waits_for_merge(each)]
    found.sort(key=lambda each: (each.problem.path, each.problem.span.start, each.rule.id))
    return Checked(found, list(dict.fromkeys(skipped)))


def _waits_for_merge(found: RawFinding) -> bool:
    """A base keeps these, so that resolving a conflict does not make the file's old findings new."""
    rule, tree, problem = found
    is_exempt = rule.reads_conflicts or tree.snapshot.is_base
    return not is_exempt and has_conflict(tree, problem.path)


def _widened(focus: Focus, rule: Rule, audited: list[Note]) -> Focus:
    """The focus, plus the notes with a comment for this rule: only running it there shows whether that is used."""
    commented = [note.path for note in audited if rule.is_named_in(note.document)]
    if focus is None or not commented:
        return focus
    return None if rule.may_pair else {*focus, *commented}
