"""Applies fixes to a draft, lints the result, and says whether they did harm."""

from collections import Counter
from collections.abc import Iterable, Sequence
from functools import cached_property
from typing import NamedTuple

from memlint.engine.check import RawFinding, check, only
from memlint.model import Fix
from memlint.propose.batch import Candidate
from memlint.propose.draft import Draft, Unencodable
from memlint.propose.relink import relink
from memlint.rules import RULES

# The rules that can offer a fix or object to one.
_WATCHED = frozenset(
    rule.id for rule in RULES.values() if rule.text.fix or rule.severity == "error" or rule.may_be_error
)


class Kind(NamedTuple):
    """Findings of one kind are compared by their number, since a fix may change a finding's line and subject."""

    rule: str
    original_path: str
    is_error: bool


# By kind and subject.
Tally = Counter[tuple[Kind, str]]


class State:
    """A draft and its lint."""

    def __init__(self, draft: Draft) -> None:
        self.draft = draft
        raised = {rule for tree in draft.trees for rule, level in tree.settings.severities.items() if level == "error"}
        self.rules = _WATCHED | raised
        # An error that --select or --ignore hides is still an error to add, so the config's own rules run too.
        self.found = check(draft.trees, only(self.rules), despite_flags=True).found

    def kind(self, found: RawFinding) -> Kind:
        return Kind(found.rule.identity, self.draft.original_path(found.problem.path), found.severity == "error")

    def tally(self, found: Iterable[RawFinding]) -> Tally:
        return Counter((self.kind(each), each.problem.subject) for each in found)

    @cached_property
    def totals(self) -> Tally:
        return self.tally(self.found)


class Success(NamedTuple):
    state: State
    # What keeps links working, if a note moved.
    link_fix: Fix | None


class Failure(NamedTuple):
    reason: str
    # The files where it showed.
    blamed: frozenset[str] = frozenset()
    # The rule of a warning that became an error. It is the number of that rule's fixes which does it, not any one.
    tipped: str = ""


def attempt(before: State, group: Sequence[Candidate], may_raise: bool) -> Success | Failure:
    """`may_raise` lets an old warning become an error, as an unlisted note does once most others are listed."""
    fixes, link_fix = [each.fix for each in group], None
    try:
        if any(fix.moves for fix in fixes):
            links = relink(before.draft, fixes)
            if links.stuck:
                return Failure(f"it {links.breakage}")
            link_fix = links.as_fix() if links.edits else None
        after = State(before.draft.apply([*fixes, link_fix] if link_fix else fixes))
    except Unencodable as error:
        return Failure(str(error), frozenset([error.path]))
    answered = before.tally(found for each in group for found in each.answers)
    unsettled = _unsettled(before, after, answered)
    errors = added_errors(before, after, answered)
    raised = [each for each in errors if _was_warning(before, after, each)]
    harms = unsettled + [each for each in errors if not _was_warning(before, after, each)] + _grown(before, after)
    if raised and not (harms or may_raise):
        reason = f"it would make an error of the warning `{raised[0].rule.id}` in {raised[0].problem.path}"
        return Failure(f"{reason}; mend that first", _paths_of(raised), raised[0].rule.id)
    if not harms:
        return Success(after, link_fix)
    added = f"it would add the error `{harms[0].rule.id}` in {harms[0].problem.path}"
    reason = "it would not settle the finding" if unsettled else added
    return Failure(reason, _paths_of(harms))


def _paths_of(found: list[RawFinding]) -> frozenset[str]:
    return frozenset(each.problem.path for each in found)


def _was_warning(before: State, after: State, found: RawFinding) -> bool:
    key = after.kind(found)._replace(is_error=False), found.problem.subject
    return before.totals[key] > after.totals[key]


def _unsettled(before: State, after: State, answered: Tally) -> list[RawFinding]:
    """A warning may give way to another, as when mending frontmatter shows its next fault."""
    left = {key for key, count in answered.items() if after.totals[key] > before.totals[key] - count}
    return [each for each in after.found if (after.kind(each), each.problem.subject) in left] if left else []


def added_errors(before: State, after: State, answered: Tally) -> list[RawFinding]:
    change: Counter[Kind] = Counter()
    for tally, sign in ((after.totals, 1), (before.totals, -1), (answered, 1)):
        for (kind, _), count in tally.items():
            change[kind] += sign * count
    added = {kind for kind, count in change.items() if count > 0 and kind.is_error}
    return [each for each in after.found if after.kind(each) in added] if added else []


def _grown(before: State, after: State) -> list[RawFinding]:
    """A file that is over a limit may not grow in that measure: the hook would block it."""
    sizes = {
        before.kind(each): each.problem.growth
        for each in before.found
        if each.problem.growth and not each.rule.guards_privacy
    }

    def has_grown(found: RawFinding) -> bool:
        growth = found.problem.growth
        earlier = sizes.get(after.kind(found)) if growth and found.severity == "error" else None
        return bool(growth and earlier and growth.has_grown_from(earlier))

    return list(filter(has_grown, after.found))
