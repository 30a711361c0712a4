"""Applies fixes in memory and lints again until nothing changes. A fix that would add an error is withheld."""

from collections import Counter
from collections.abc import Hashable, Mapping
from itertools import filterfalse

from memlint.engine.analysis import Analysis
from memlint.engine.check import RawFinding, check, only
from memlint.model import Fix, Offer, Withheld
from memlint.propose.batch import Candidate, compatible
from memlint.propose.choice import Chooser, FixIds
from memlint.propose.draft import Draft
from memlint.propose.plan import DECLINED, Leftover, Plan, Step, step_for
from memlint.propose.trial import Failure, State, Success, added_errors, attempt
from memlint.rules import RULES

_MOST_ROUNDS = 100
_SECRET_NAME = "a patch has to name the file, and the name holds a secret"
# Each trial lints the whole tree, so a rule whose fixes keep failing cannot have one for each.
_MOST_FAILURES_OF_A_RULE = 25


class Convergence:
    def __init__(self, analysis: Analysis, chooser: Chooser) -> None:
        self._chooser, self._ids = chooser, FixIds(analysis)
        self._analysis, self._masker = analysis, analysis.masker
        self._state = State(Draft(analysis))
        self._steps: list[Step] = []
        # The findings of this round whose fix was not chosen, by `id()`.
        self._declined: set[int] = set()
        self._withheld: dict[Hashable, str] = {}
        # Rules whose warnings are left alone, each with a file where fixing them all left an error.
        self._raised: dict[str, str] = {}

    def plan(self, unsafe: bool) -> Plan:
        start = self._state
        # A warning may become an error on the way, if a later round settles it.
        self._converge(unsafe, may_raise=unsafe)
        if unsafe and (raised := added_errors(start, self._state, Counter())):
            self._raised = {each.rule.id: each.problem.path for each in raised}
            self._state, self._steps, self._withheld = start, [], {}
            self._converge(unsafe, may_raise=False)
        self._chooser.finish(self._ids.reported)
        return Plan(self._state.draft, self._steps, self._leftovers(unsafe))

    def _converge(self, unsafe: bool, may_raise: bool) -> None:
        has_changed = False
        for number in range(1, _MOST_ROUNDS + 1):
            self._analysis.project.request.on_progress(f"trying fixes, round {number}")
            if batch := compatible(self._state.draft, self._candidates(unsafe)):
                has_changed |= self._take(batch, may_raise)
            elif has_changed and self._withheld:
                # What was withheld may fit now, and a second run would try it.
                self._withheld.clear()
                has_changed = False
            else:
                break

    def _identity(self, found: RawFinding) -> Hashable:
        return self._state.kind(found), found.problem.subject, found.line_text

    def _fix_of(self, found: RawFinding) -> Offer:
        path = self._raised.get(found.rule.id)
        if path and found.severity != "error" and isinstance(found.fix, Fix):
            return Withheld(f"fixing these would make an error of the warning in {path}; mend that first")
        return Withheld(self._withheld[self._identity(found)]) if self._is_withheld(found) else found.fix

    def _obstacle(self, fix: Fix) -> str:
        """Why no patch can hold this fix, if none can."""
        draft = self._state.draft
        if self._masker.found_in("\n".join(fix.paths)):
            return _SECRET_NAME
        if self._masker.found_in("\n".join(fix.texts)):
            return "it would copy a secret; redact that first"
        if any(draft.notes[path].unreadable for path in fix.removals):
            return "the file cannot be read, so remove it yourself"
        return draft.obstacle(fix)

    def _candidates(self, unsafe: bool) -> list[Candidate]:
        draft, wanted = self._state.draft, self._analysis.new_among(self._state.found)
        ids = self._ids.of(draft, wanted)
        offers: dict[int | Fix, tuple[Fix | None, list[RawFinding]]] = {}
        for found in filterfalse(self._is_withheld, wanted):
            offer = self._fix_of(found)
            fix = offer if isinstance(offer, Fix) and (offer.safe or unsafe) else None
            # A new index answers every note in it, and is too large to hash each time.
            key = id(found) if fix is None else id(fix) if fix.new_files else fix
            offers.setdefault(key, (fix, []))[1].append(found)
        possible = [(None if fix and self._obstacle(fix) else fix, answers) for fix, answers in offers.values()]
        self._chooser.expect((first, ids[id(first)], fix) for fix, (first, *_) in possible)
        candidates = []
        self._declined.clear()
        for fix, answers in possible:
            own = [ids[id(found)] for found in answers]
            chosen = self._chooser.choose(draft, answers[0], own, fix)
            if chosen and (chosen is fix or not self._obstacle(chosen)):
                candidates.append(Candidate(chosen, answers, own[0]))
            elif fix:
                self._declined.update(map(id, answers))
        return candidates

    def _is_withheld(self, found: RawFinding) -> bool:
        return bool(self._withheld) and self._identity(found) in self._withheld

    def _take(self, batch: list[Candidate], may_raise: bool) -> bool:
        """Takes as much of the batch as adds no error, and says whether that was anything."""
        taken: list[Candidate] = []
        success: Success | None = None
        failures: Counter[str] = Counter()
        # Why no more of a rule's fixes are tried.
        given_up: dict[str, str] = {}
        # Once half of a failed group is taken, trying the other half would repeat that trial.
        failed: dict[frozenset[int], Failure] = {}
        pending = [batch]
        while pending:
            group = self._worth_trying(pending.pop(), given_up)
            if not group:
                continue
            tried = frozenset(map(id, (*taken, *group)))
            outcome = failed.get(tried) or self._attempt([*taken, *group], may_raise)
            if isinstance(outcome, Success):
                taken, success = [*taken, *group], outcome
                continue
            failed[tried] = outcome
            if len(group) > 1:
                pending += _divided(group, outcome)
                continue
            self._withhold(group[0], outcome.reason)
            failures[rule := group[0].rule_id] += 1
            if rule == outcome.tipped:
                given_up[rule] = outcome.reason
            elif failures[rule] == _MOST_FAILURES_OF_A_RULE:
                given_up[rule] = f"{_MOST_FAILURES_OF_A_RULE} fixes like it failed, so it was not tried"
        if success:
            self._record(taken, success)
        return bool(success)

    def _attempt(self, group: list[Candidate], may_raise: bool) -> Success | Failure:
        """A fix may reach files that it does not name: those that link to a moved note, or lie behind a symlink."""
        outcome = attempt(self._state, group, may_raise)
        if isinstance(outcome, Success) and any(map(self._masker.found_in, outcome.state.draft.changed)):
            return Failure(_SECRET_NAME)
        return outcome

    def _worth_trying(self, group: list[Candidate], given_up: Mapping[str, str]) -> list[Candidate]:
        for each in group:
            if each.rule_id in given_up:
                self._withhold(each, given_up[each.rule_id])
        return [each for each in group if each.rule_id not in given_up]

    def _withhold(self, candidate: Candidate, reason: str) -> None:
        self._withheld |= {self._identity(found): reason for found in candidate.answers}

    def _record(self, taken: list[Candidate], success: Success) -> None:
        draft = self._state.draft
        self._steps += [
            step_for(draft, fix, first.rule.id, first.problem.path, fix_id) for fix, (first, *_), fix_id in taken
        ]
        if success.link_fix:
            self._steps.append(step_for(draft, success.link_fix, ""))
        self._state = success.state

    def _leftovers(self, unsafe: bool) -> list[Leftover]:
        rest = {rule.id for rule in RULES.values() if rule.id not in self._state.rules and rule.severity != "info"}
        more = check(self._state.draft.trees, only(rest)).found
        left = []
        for found in self._analysis.new_among([*self._state.found, *more]):
            fix = Withheld(DECLINED) if id(found) in self._declined else self._fix_of(found)
            reason = self._obstacle(fix) if isinstance(fix, Fix) else fix.reason if fix else ""
            if reason or found.severity != "info":
                needs_unsafe = isinstance(fix, Fix) and not (fix.safe or unsafe or reason)
                left.append(Leftover(found, reason, needs_unsafe))
        return left


def _divided(group: list[Candidate], failure: Failure) -> list[list[Candidate]]:
    """Two parts of a group that failed; the one to try first comes last."""

    def is_suspect(candidate: Candidate) -> bool:
        return candidate.rule_id == failure.tipped or not failure.blamed.isdisjoint(candidate.files)

    suspects, others = list(filter(is_suspect, group)), list(filterfalse(is_suspect, group))
    middle = len(group) // 2
    return [suspects, others] if suspects and others else [group[middle:], group[:middle]]
