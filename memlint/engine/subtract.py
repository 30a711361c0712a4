"""Tells new findings from those that a base had too."""

from collections import Counter
from collections.abc import Callable, Collection, Hashable, Iterator, Sequence

from memlint.engine.check import Found, check
from memlint.model import Problem
from memlint.rules import RULES, Rule
from memlint.rules.dead_links import subject_of
from memlint.tree.facts import Base
from memlint.tree.resolve import Status

Rename = Callable[[str], str]


def split_new(found: Sequence[Found], bases: Sequence[Base]) -> tuple[list[Found], list[Found]]:
    """The new findings, and those that any of the bases had."""
    old: set[int] = set()
    for base in bases if found else ():
        needed = _needed(found, base)
        earlier = [*check(base.trees, needed).found, *_dead_as_inexact(base, needed.get("inexact-link") or ())]
        old |= matched(found, earlier, base.old_path)
    return [each for at, each in enumerate(found) if at not in old], [found[at] for at in sorted(old)]


def _dead_as_inexact(base: Base, notes: Collection[str]) -> Iterator[Found]:
    """A change that makes a dead link resolve, however inexactly, has not broken it."""
    for tree in base.trees:
        for note in filter(None, map(tree.files.get, notes)):
            for reference in tree.references(note):
                if reference.status is Status.DEAD:
                    problem = Problem(note.path, reference.link.span, subject_of(reference), "", "")
                    yield Found(RULES["inexact-link"], tree, problem)


def _needed(found: Sequence[Found], base: Base) -> dict[str, set[str] | None]:
    """The base is linted only for what could match, which keeps the hook close to the cost of one lint."""
    notes: dict[str, set[str]] = {}
    everywhere = set()
    for each in found:
        group, problem = _group(each.rule), each.problem
        notes.setdefault(group, set()).update(map(base.old_path, (problem.path, *(problem.parties or ()))))
        if problem.parties == ():
            everywhere.add(group)
    groups = {rule.id: _group(rule) for rule in RULES.values()}
    return {rule: None if group in everywhere else notes[group] for rule, group in groups.items() if group in notes}


def _group(rule: Rule) -> str:
    """Rules of one group run on the base together."""
    return "likeness" if rule.compares_notes else rule.identity


def identity(found: Found, old_path: Rename) -> Hashable:
    """The rule, the note and the subject; never a line number."""
    problem = found.problem
    parties = (problem.path,) if problem.parties is None else problem.parties
    return found.rule.identity, tuple(sorted(map(old_path, parties))), problem.subject


def matched(now: Sequence[Found], earlier: Sequence[Found], old_path: Rename) -> set[int]:
    """The places in `now` of the findings that `earlier` has too, counted with repeats."""
    keys = [identity(each, old_path) for each in now]
    earlier_keys = [identity(each, str) for each in earlier]
    repeated = {key for side in (keys, earlier_keys) for key, count in Counter(side).items() if count > 1}
    waiting: dict[Hashable, dict[str, list[Found]]] = {}
    for each, key in zip(earlier, earlier_keys, strict=True):
        waiting.setdefault(key, {}).setdefault(each.line_text if key in repeated else "", []).append(each)
    partners = {}
    # Of several repeats, those on unchanged lines are the old ones.
    for exact in (True, False):
        for at, (each, key) in enumerate(zip(now, keys, strict=True)):
            by_line = waiting.get(key)
            if not by_line or at in partners:
                continue
            line = each.line_text if exact and key in repeated else next(iter(by_line))
            if line in by_line:
                partners[at] = by_line[line].pop()
                if not by_line[line]:
                    del by_line[line]
    return {at for at, partner in partners.items() if not _grew(now[at], partner)}


def _grew(now: Found, earlier: Found) -> bool:
    growth, before = now.problem.growth, earlier.problem.growth
    return bool(growth and before and growth.has_grown_from(before))
