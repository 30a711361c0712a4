"""Applies fixes in memory and lints again until nothing changes. A fix that would add an error is withheld."""

from bisect import bisect_left, insort
from collections import Counter
from collections.abc import Hashable, Iterable, Sequence
from typing import NamedTuple

from memlint.engine.check import Found, check
from memlint.engine.masking import Masker
from memlint.engine.run import is_in_scope
from memlint.engine.session import Session
from memlint.engine.subtract import split_new
from memlint.model import Edit, Fix, Span, Withheld
from memlint.propose.draft import Draft, Unencodable
from memlint.propose.plan import Leftover, Plan, Step, step_for
from memlint.propose.relink import relink
from memlint.rules import RULES
from memlint.tree.policy import permitted_fix

_MOST_ROUNDS = 100
_FIXABLE = frozenset(rule.id for rule in RULES.values() if rule.text.fix)


class Candidate(NamedTuple):
    fix: Fix
    # One fix can answer several findings.
    answers: list[Found]


class State:
    """A draft and its lint."""

    def __init__(self, draft: Draft) -> None:
        self.draft = draft
        # An error that --select or --ignore hides is still an error to add, so the config's own rules run too.
        rules = {rule.id for rule in RULES.values() if rule.id in _FIXABLE or rule.severity == "error"} | {
            "decisions-too-long"
        }
        rules |= {rule for tree in draft.trees for rule, level in tree.settings.severities.items() if level == "error"}
        self.found = check(draft.trees, dict.fromkeys(rules), draft.session.request.on_progress, guarding=True).found

    def key(self, found: Found) -> tuple[str, str, bool]:
        return found.rule.identity, self.draft.original_path(found.problem.path), found.severity == "error"


class Convergence:
    def __init__(self, session: Session, masker: Masker) -> None:
        self._session, self._masker = session, masker
        self._state = State(Draft(session))
        self._steps: list[Step] = []
        self._withheld: dict[Hashable, str] = {}

    def plan(self, unsafe: bool) -> Plan:
        is_settled = True
        for _ in range(_MOST_ROUNDS):
            # Safe fixes go first, since they may give the evidence that makes a guess needless.
            candidates = self._candidates(unsafe)
            batch = _compatible(self._state.draft, [each for each in candidates if each.fix.safe] or candidates)
            if batch:
                is_settled = not self._take(batch) and is_settled
            elif is_settled or not self._withheld:
                break
            else:
                # What was withheld may fit now, and a second run would try it.
                self._withheld.clear()
                is_settled = True
        return Plan(self._state.draft, self._steps, self._leftovers(unsafe))

    def _wanted(self, found: Iterable[Found]) -> list[Found]:
        chosen = [
            each for each in found if each.rule.id in each.tree.settings.enabled and is_in_scope(self._session, each)
        ]
        return split_new(chosen, self._session.bases)[0]

    def _identity(self, found: Found) -> Hashable:
        return self._state.key(found), found.problem.subject, found.line_text

    def _fix_of(self, found: Found) -> Fix | Withheld | None:
        if self._withheld and (reason := self._withheld.get(self._identity(found))):
            return Withheld(reason)
        fix = permitted_fix(found.tree, found.problem, found.rule.family == "privacy")
        if not isinstance(fix, Fix):
            return fix
        if self._masker.found_in("\n".join(fix.paths)):
            return Withheld("a patch has to name the file, and the name holds a secret")
        if self._masker.found_in("\n".join([*(edit.text for edit in fix.edits), *(new.text for new in fix.new_files)])):
            return Withheld("it would copy a secret; redact that first")
        if any(self._state.draft.notes[path].unreadable for path in fix.removals):
            return Withheld("the file cannot be read, so remove it yourself")
        return fix

    def _candidates(self, unsafe: bool) -> list[Candidate]:
        found: dict[int | Fix, Candidate] = {}
        for each in self._wanted(self._state.found):
            fix = self._fix_of(each)
            if isinstance(fix, Fix) and (fix.safe or unsafe):
                # A new index answers every note in it, and is too large to hash each time.
                found.setdefault(id(fix) if fix.new_files else fix, Candidate(fix, [])).answers.append(each)
        return list(found.values())

    def _take(self, batch: list[Candidate]) -> bool:
        """Takes as much of the batch as adds no error, and says whether that was anything."""
        taken: list[Candidate] = []
        outcome: tuple[State, list[Fix]] | None = None
        pending = [batch]
        while pending:
            group = pending.pop()
            trial, blamed, reason = self._try([*taken, *group])
            if trial:
                taken, outcome = [*taken, *group], trial
            elif len(group) == 1:
                self._withheld |= {self._identity(each): reason for each in group[0].answers}
            else:
                suspects = [each for each in group if not blamed.isdisjoint(_files_of(each))]
                others = [each for each in group if blamed.isdisjoint(_files_of(each))]
                middle = len(group) // 2
                pending += [suspects, others] if suspects and others else [group[middle:], group[:middle]]
        if outcome:
            origins = [(each.answers[0].rule.id, each.answers[0].problem.path) for each in taken] + [("", "")]
            self._steps += [
                step_for(self._state.draft, fix, *origin) for fix, origin in zip(outcome[1], origins, strict=False)
            ]
            self._state = outcome[0]
        return bool(outcome)

    def _try(self, group: list[Candidate]) -> tuple[tuple[State, list[Fix]] | None, set[str], str]:
        """The state after these fixes; else the files where they went wrong, and how."""
        draft, fixes = self._state.draft, [each.fix for each in group]
        try:
            if any(fix.moves for fix in fixes):
                edits, moves = (
                    tuple(edit for fix in fixes for edit in fix.edits),
                    tuple(move for fix in fixes for move in fix.moves),
                )
                links = relink(draft, Fix("", "", True, edits, moves))
                if links.stuck:
                    return None, set(), f"the link at {links.stuck[0]} could not follow it"
                fixes += [Fix("Keep links working", "a note moves", True, tuple(links.edits))] if links.edits else []
            state = State(draft.apply(fixes))
        except Unencodable as error:
            return None, set(), str(error)
        answered = Counter(self._state.key(found) for each in group for found in each.answers)
        allowed = Counter(map(self._state.key, self._state.found)) - answered
        excess = Counter(map(state.key, state.found)) - allowed
        harms = [each for each in state.found if (key := state.key(each)) in excess and (key[2] or key in answered)]
        harms += _grown(self._state, state)
        if not harms:
            return (state, fixes), set(), ""
        harm = harms[0]
        is_unfixed = state.key(harm) in answered
        reason = (
            "it would not settle the finding"
            if is_unfixed
            else f"it would add the error `{harm.rule.id}` in {harm.problem.path}"
        )
        return None, {each.problem.path for each in harms}, reason

    def _leftovers(self, unsafe: bool) -> list[Leftover]:
        draft = self._state.draft
        rest = {rule: None for rule in RULES if rule not in _FIXABLE and RULES[rule].severity != "info"}
        seen = {each.rule.id for each in self._state.found}
        found = [*self._state.found, *(each for each in check(draft.trees, rest).found if each.rule.id not in seen)]
        left = []
        for each in self._wanted(found):
            fix = self._fix_of(each)
            if each.severity != "info" or isinstance(fix, Withheld):
                left.append(
                    Leftover(
                        each,
                        fix.reason if isinstance(fix, Withheld) else "",
                        isinstance(fix, Fix) and not fix.safe and not unsafe,
                    )
                )
        return left


def _files_of(candidate: Candidate) -> list[str]:
    return [*candidate.fix.paths, *(found.problem.path for found in candidate.answers)]


def _grown(before: State, after: State) -> list[Found]:
    """A file that is over a limit may not grow in that measure: the hook would block it."""
    sizes = {
        before.key(each): each.problem.growth
        for each in before.found
        if each.problem.growth and each.rule.family != "privacy"
    }
    return [
        each
        for each in after.found
        if each.severity == "error"
        and (growth := each.problem.growth)
        and (was := sizes.get(after.key(each)))
        and any(growth.measures[name] > was.measures[name] for name in growth.over)
    ]


def _compatible(draft: Draft, candidates: Sequence[Candidate]) -> list[Candidate]:
    """Those that can be applied together. The rest are made afresh in the next round."""
    # Moves go alone, since links follow them; and removals before the edits that they would make pointless.
    chosen = (
        [each for each in candidates if each.fix.moves]
        or [each for each in candidates if each.fix.removals]
        or candidates
    )
    taken: dict[str, list[Span]] = {}
    seen_edits: set[Edit] = set()
    claimed: dict[str, Hashable] = {}
    gone: set[str] = set()
    batch = []
    for candidate in sorted(chosen, key=lambda each: each.answers[0].rule.family != "privacy"):
        fix = candidate.fix
        edits = [(draft.notes[edit.path].source, edit) for edit in fix.edits if edit not in seen_edits]
        claims: dict[str, Hashable] = {name: fix.edits[0] for name in fix.claims} | {new.path: fix for new in fix.new_files}
        if any(claimed.get(name, owner) != owner for name, owner in claims.items()) or not gone.isdisjoint(fix.paths):
            continue
        if any(_collides(taken.get(source, []), edit.span) for source, edit in edits):
            continue
        for source, edit in edits:
            insort(taken.setdefault(source, []), edit.span)
        seen_edits.update(fix.edits)
        claimed |= claims
        gone.update(fix.removals)
        batch.append(candidate)
    return batch


def _collides(taken: list[Span], span: Span) -> bool:
    at = bisect_left(taken, span)
    return any(other.overlaps(*span) for other in taken[max(0, at - 1) : at + 1])
