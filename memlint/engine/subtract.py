"""Tells new findings from those that a base had too."""

from collections import Counter
from collections.abc import Callable, Hashable, Mapping, Sequence

from memlint.engine.bases import Base
from memlint.engine.check import Narrowing, RawFinding, check
from memlint.graph import Tree
from memlint.rules import RULES, Rule
from memlint.rules.registry import in_focus

OldPath = Callable[[str], str]


def without_old(found: Sequence[RawFinding], bases: Sequence[Base]) -> list[RawFinding]:
    """The findings that none of the bases had."""
    if not found:
        return []
    old: set[int] = set()
    for base in bases:
        old |= matched(found, earlier_findings(base, _needed(found, base)), base.old_path)
    return [each for at, each in enumerate(found) if at not in old]


def earlier_findings(base: Base, narrowing: Narrowing) -> list[RawFinding]:
    also_old = (
        RawFinding(rule, tree, problem)
        for rule in RULES.values()
        if rule.also_old
        for tree in base.trees
        for note in in_focus(tree.live, narrowing(tree, rule))
        for problem in rule.also_old(tree, note)
    )
    return [*check(base.trees, narrowing).found, *also_old]


def _needed(found: Sequence[RawFinding], base: Base) -> Narrowing:
    """The rules and notes of a base that could match these findings."""
    notes: dict[Hashable, set[str]] = {}
    everywhere = set()
    for each in found:
        group, problem = _group(each.rule), each.problem
        notes.setdefault(group, set()).update(map(base.old_path, (problem.path, *(problem.parties or ()))))
        if problem.parties == ():
            everywhere.add(group)
        if _is_in_instructions(each):
            notes[group].update(each.tree.derived(_rewritten_instructions, base))
    return lambda tree, rule: None if _group(rule) in everywhere else notes.get(_group(rule), ())


def _is_in_instructions(found: RawFinding) -> bool:
    return found.problem.path not in found.tree.files and found.tree.file(found.problem.path) is not None


def _rewritten_instructions(tree: Tree, base: Base) -> list[str]:
    """The instruction files of a base that text may have moved out of."""
    earlier = (note for old in base.trees if old.root == tree.root for note in old.instructions)
    return [old.path for old in earlier if (now := tree.file(old.path)) is None or now.document is not old.document]


def _group(rule: Rule) -> Hashable:
    """The key of the rules that must run on a base together."""
    return rule.may_pair or rule.identity


def _by_subject(found: RawFinding, old_path: OldPath) -> Hashable:
    """The rule, the note and the subject; never a line number."""
    problem = found.problem
    parties = (problem.path,) if problem.parties is None else problem.parties
    return found.rule.identity, tuple(sorted(map(old_path, parties))), problem.subject


def _by_place(found: RawFinding, old_path: OldPath) -> Hashable:
    """The rule, the note and where its link points."""
    path, anchor = found.problem.place or ("", "")
    return found.rule.identity, old_path(found.problem.path), old_path(path), anchor


def _by_target(found: RawFinding, old_path: OldPath) -> Hashable:
    """The rule and the link's target, without the file, since text moves between instruction files."""
    path, anchor = found.problem.place or (found.problem.subject, "")
    return found.rule.identity, old_path(path), anchor


def matched(now: Sequence[RawFinding], earlier: Sequence[RawFinding], old_path: OldPath) -> set[int]:
    """The places in `now` of the findings that `earlier` has too, counted with repeats."""
    return {at for at, partner in _paired(now, earlier, old_path).items() if not _grew(now[at], partner)}


def fixed(now: Sequence[RawFinding], earlier: Sequence[RawFinding], old_path: OldPath) -> list[RawFinding]:
    """The earlier findings that are gone. One that only grew is not."""
    remaining = set(map(id, _paired(now, earlier, old_path).values()))
    return [each for each in earlier if id(each) not in remaining]


def _paired(now: Sequence[RawFinding], earlier: Sequence[RawFinding], old_path: OldPath) -> dict[int, RawFinding]:
    partners = _partners(dict(enumerate(now)), earlier, _by_subject, old_path)
    for identity, applies in ((_by_place, lambda each: bool(each.problem.place)), (_by_target, _is_in_instructions)):
        taken = set(map(id, partners.values()))
        left = {at: each for at, each in enumerate(now) if at not in partners and applies(each)}
        partners |= _partners(
            left, [each for each in earlier if id(each) not in taken and applies(each)], identity, old_path
        )
    return partners


def _partners(
    now: Mapping[int, RawFinding],
    earlier: Sequence[RawFinding],
    identity: Callable[[RawFinding, OldPath], Hashable],
    old_path: OldPath,
) -> dict[int, RawFinding]:
    keys = [identity(each, old_path) for each in now.values()]
    earlier_keys = [identity(each, str) for each in earlier]
    repeated = {key for side in (keys, earlier_keys) for key, count in Counter(side).items() if count > 1}
    waiting: dict[Hashable, dict[str, list[RawFinding]]] = {}
    for each, key in zip(earlier, earlier_keys, strict=True):
        waiting.setdefault(key, {}).setdefault(each.line_text if key in repeated else "", []).append(each)
    partners = {}
    # Of several repeats, those on unchanged lines are the old ones.
    for exact in (True, False):
        for (at, each), key in zip(now.items(), keys, strict=True):
            by_line = waiting.get(key)
            if not by_line or at in partners:
                continue
            line = each.line_text if exact and key in repeated else next(iter(by_line))
            if line in by_line:
                partners[at] = by_line[line].pop()
                if not by_line[line]:
                    del by_line[line]
    return partners


def _grew(now: RawFinding, earlier: RawFinding) -> bool:
    """Whether it got worse: it became an error, or grew in a measure that is over its limit."""
    if now.severity == "error" != earlier.severity:
        return True
    growth, before = now.problem.growth, earlier.problem.growth
    return bool(growth and before and growth.has_grown_from(before))
