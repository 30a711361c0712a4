"""Chooses fixes that can be applied together."""

from bisect import bisect_left, insort
from collections.abc import Hashable, Sequence
from typing import NamedTuple

from memlint.engine.check import RawFinding
from memlint.fixes.room import shared_out
from memlint.model import Edit, Fix, Span
from memlint.propose.draft import Draft


class Candidate(NamedTuple):
    fix: Fix
    # One fix can answer several findings.
    answers: list[RawFinding]
    fix_id: str

    @property
    def rule_id(self) -> str:
        return self.answers[0].rule.id

    @property
    def files(self) -> list[str]:
        return [*self.fix.paths, *(found.problem.path for found in self.answers)]


def compatible(draft: Draft, candidates: Sequence[Candidate]) -> list[Candidate]:
    """The fixes to try together, with names and index room shared out. The rest are made afresh in the next round."""
    # Safe fixes go first, since they may give the evidence that makes a guess needless.
    candidates = [each for each in candidates if each.fix.safe] or candidates
    # A mended suppression comment may silence a finding, whose fix is then not wanted.
    candidates = [each for each in candidates if each.answers[0].rule.audit] or candidates
    # Moves go alone, since links follow them; and removals before the edits that they would make pointless.
    moves = [each for each in candidates if each.fix.moves]
    removals = [each for each in candidates if each.fix.removals]
    urgent_first = sorted(moves or removals or candidates, key=_urgency)
    claims = _Claims(draft)
    admitted = [each for each in urgent_first if claims.admit(each.fix)]
    fixes = shared_out((each.answers[0].tree, each.fix) for each in admitted)
    return [
        each._replace(fix=fix)
        for each, fix in zip(admitted, fixes, strict=True)
        if isinstance(fix, Fix) and fix.safe == each.fix.safe
    ]


def _urgency(candidate: Candidate) -> tuple[bool, bool]:
    """Privacy has the first claim on text, and errors on the index's room."""
    found = candidate.answers[0]
    return not found.rule.guards_privacy, found.severity != "error"


class _Claims:
    """The text, names and files that the fixes admitted so far have taken."""

    def __init__(self, draft: Draft) -> None:
        self._draft = draft
        self._spans: dict[str, list[Span]] = {}
        self._edits: set[Edit] = set()
        self._owners: dict[str, Hashable] = {}
        self._removed: set[str] = set()

    def admit(self, fix: Fix) -> bool:
        # Fixes that give one note one name open with the same edit, and do not compete.
        owners: dict[str, Hashable] = dict.fromkeys(fix.claims, fix.edits[:1])
        owners |= dict.fromkeys((new.path for new in fix.new_files), id(fix))
        if any(self._owners.get(name, owner) != owner for name, owner in owners.items()):
            return False
        spans = [(self._draft.notes[edit.path].source, edit.span) for edit in fix.edits if edit not in self._edits]
        if not self._removed.isdisjoint(fix.paths) or any(self._collides(*each) for each in spans):
            return False
        for source, span in spans:
            insort(self._spans.setdefault(source, []), span)
        self._edits.update(fix.edits)
        self._owners |= owners
        self._removed.update(fix.removals)
        return True

    def _collides(self, source: str, span: Span) -> bool:
        taken = self._spans.get(source, [])
        at = bisect_left(taken, span)
        return any(other.overlaps(*span) for other in taken[max(0, at - 1) : at + 1])
