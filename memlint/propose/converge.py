"""Applies fixes in memory and lints again until nothing changes. A fix that would add an error is withheld."""

from collections import Counter
from collections.abc import Hashable

from memlint.engine.analysis import Analysis
from memlint.engine.check import RawFinding, check, only
from memlint.model import Fix, Offer, Withheld
from memlint.propose.batch import Candidate, compatible
from memlint.propose.draft import Draft
from memlint.propose.plan import Leftover, Plan, Step, step_for
from memlint.propose.trial import State, Success, attempt
from memlint.rules import RULES

_MOST_ROUNDS = 100
# Each trial lints the whole tree, so a rule whose fixes keep failing cannot have one for each.
_MOST_FAILURES_OF_A_RULE = 25


class Convergence:
    def __init__(self, analysis: Analysis) -> None:
        self._analysis, self._masker = analysis, analysis.masker
        self._state = State(Draft(analysis))
        self._steps: list[Step] = []
        self._withheld: dict[Hashable, str] = {}

    def plan(self, unsafe: bool) -> Plan:
        has_changed = False
        for number in range(1, _MOST_ROUNDS + 1):
            self._analysis.project.request.on_progress(f"trying fixes, round {number}")
            if batch := compatible(self._state.draft, self._candidates(unsafe)):
                has_changed |= self._take(batch)
            elif has_changed and self._withheld:
                # What was withheld may fit now, and a second run would try it.
                self._withheld.clear()
                has_changed = False
            else:
                break
        return Plan(self._state.draft, self._steps, self._leftovers(unsafe))

    def _identity(self, found: RawFinding) -> Hashable:
        return self._state.kind(found), found.problem.subject, found.line_text

    def _fix_of(self, found: RawFinding) -> Offer:
        if self._withheld and (reason := self._withheld.get(self._identity(found))):
            return Withheld(reason)
        return found.fix

    def _obstacle(self, fix: Fix) -> str:
        """Why no patch can hold this fix, if none can."""
        draft = self._state.draft
        if self._masker.found_in("\n".join(fix.paths)):
            return "a patch has to name the file, and the name holds a secret"
        if self._masker.found_in("\n".join([*(edit.text for edit in fix.edits), *(new.text for new in fix.new_files)])):
            return "it would copy a secret; redact that first"
        if any(draft.notes[path].unreadable for path in fix.removals):
            return "the file cannot be read, so remove it yourself"
        created = (*(new.path for new in fix.new_files), *(move.target for move in fix.moves))
        return next((f"{path} exists already" for path in created if draft.is_occupied(path)), "")

    def _candidates(self, unsafe: bool) -> list[Candidate]:
        by_fix: dict[int | Fix, Candidate] = {}
        for found in self._analysis.new_among(self._state.found):
            fix = self._fix_of(found)
            if isinstance(fix, Fix) and (fix.safe or unsafe):
                # A new index answers every note in it, and is too large to hash each time.
                by_fix.setdefault(id(fix) if fix.new_files else fix, Candidate(fix, [])).answers.append(found)
        return [each for each in by_fix.values() if not self._obstacle(each.fix)]

    def _take(self, batch: list[Candidate]) -> bool:
        """Takes as much of the batch as adds no error, and says whether that was anything."""
        taken: list[Candidate] = []
        success: Success | None = None
        failures: Counter[str] = Counter()
        pending = [batch]
        while pending:
            group = self._worth_trying(pending.pop(), failures)
            if not group:
                continue
            outcome = attempt(self._state, [*taken, *group])
            if isinstance(outcome, Success):
                taken, success = [*taken, *group], outcome
            elif len(group) == 1:
                self._withhold(group[0], outcome.reason)
                failures[group[0].answers[0].rule.id] += 1
            else:
                pending += _divided(group, outcome.blamed)
        if success:
            self._record(taken, success)
        return bool(success)

    def _worth_trying(self, group: list[Candidate], failures: Counter[str]) -> list[Candidate]:
        kept = []
        for each in group:
            if failures[each.answers[0].rule.id] < _MOST_FAILURES_OF_A_RULE:
                kept.append(each)
            else:
                self._withhold(each, f"{_MOST_FAILURES_OF_A_RULE} fixes like it failed, so it was not tried")
        return kept

    def _withhold(self, candidate: Candidate, reason: str) -> None:
        self._withheld |= {self._identity(found): reason for found in candidate.answers}

    def _record(self, taken: list[Candidate], success: Success) -> None:
        draft = self._state.draft
        self._steps += [step_for(draft, fix, first.rule.id, first.problem.path) for fix, (first, *_) in taken]
        if success.link_fix:
            self._steps.append(step_for(draft, success.link_fix, ""))
        self._state = success.state

    def _leftovers(self, unsafe: bool) -> list[Leftover]:
        rest = {rule.id for rule in RULES.values() if rule.id not in self._state.rules and rule.severity != "info"}
        more = check(self._state.draft.trees, only(rest)).found
        left = []
        for found in self._analysis.new_among([*self._state.found, *more]):
            fix = self._fix_of(found)
            reason = self._obstacle(fix) if isinstance(fix, Fix) else fix.reason if fix else ""
            if reason or found.severity != "info":
                needs_unsafe = isinstance(fix, Fix) and not (fix.safe or unsafe or reason)
                left.append(Leftover(found, reason, needs_unsafe))
        return left


def _divided(group: list[Candidate], blamed: frozenset[str]) -> list[list[Candidate]]:
    """Two parts of a group that failed; the one to try first comes last."""
    suspects = [each for each in group if not blamed.isdisjoint(each.files)]
    others = [each for each in group if blamed.isdisjoint(each.files)]
    middle = len(group) // 2
    return [suspects, others] if suspects and others else [group[middle:], group[:middle]]
