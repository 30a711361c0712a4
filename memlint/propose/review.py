"""Writes a plan as a patch that reads like a review: what changes, why, how surely, and what is left."""

from collections.abc import Iterable, Iterator

from memlint import paths
from memlint.engine.analysis import Analysis
from memlint.engine.check import RawFinding, check, only
from memlint.graph import Tree
from memlint.grouping import by_key, grouped
from memlint.model import SEVERITIES
from memlint.propose.choice import ID_LENGTH
from memlint.propose.gitpatch import Section
from memlint.propose.plan import DECLINED, Leftover, Plan, Step
from memlint.propose.sections import SectionWriter, sections_of
from memlint.rules.privacy.recurrences import Recurrences
from memlint.wording import counted, listing, printable

_MOST_LISTED_OF_A_RULE = 10
_MOST_PLACES = 4
_WIDEST_COMMENT = 400
_SECRET_RULES = ("secret", "password")


class Review:
    def __init__(self, plan: Plan, analysis: Analysis) -> None:
        self._plan, self._analysis, self._masker = plan, analysis, analysis.masker
        self.sections = sections_of(plan.draft)

    def patch(self, apply_command: str) -> bytes:
        if not self.sections:
            return b""
        steps = by_key((path, step) for step in self._plan.steps for path in step.files)
        # The first line is a comment, so a byte-order mark that a shell adds hides nothing.
        opening = [f"memlint proposes {self.headline()}.", *self._remaining_secrets()]
        opening.append(f"Read it, then: {apply_command}")
        if sum(bool(step.fix_id) for step in self._plan.steps) > 1:
            opening.append("To take fewer, pass the ids below to --only or --skip, or use --interactive.")
        parts = [self._comments(opening)]
        if cautions := dict.fromkeys(f"  - {each}" for step in self._plan.steps for each in step.fix.cautions):
            # A caution may be the only place that still has some text, so it is never cut.
            parts.append(self._comments(["", "Check:", *cautions], is_whole=True))
        if leftovers := self._plan.leftovers:
            parts.append(self._comments(["", f"Left for a person ({len(leftovers):,}):", *self.left(leftovers)]))
        writer = SectionWriter(self._analysis)
        for section in self.sections:
            preview, body = writer.write(section)
            own = steps.get(section.old_path or section.new_path or "", ())
            listed = [f"  - {_reason(step, section)}" for step in own]
            parts += [self._comments(["", _caption(section), *listed, *preview]), body]
        return b"".join(parts)

    def headline(self) -> str:
        fixes = [step for step in self._plan.steps if step.origin]
        unsafe = sum(not step.fix.safe for step in fixes)
        nouns = ("change", "changes") if any(step.is_operation for step in fixes) else ("fix", "fixes")
        what = counted(len(fixes), *nouns)
        return f"{what} to {counted(len(self.sections), 'file')}" + (f", {unsafe:,} of them unsafe" if unsafe else "")

    def _remaining_secrets(self) -> Iterator[str]:
        """Whatever narrowed the patch, since one that mends something beside a key looks like a clean-up."""
        trees = self._plan.draft.trees
        left = _secrets_in(trees)
        found = list(map(finding_place, left))
        # A value that the patch redacts may also stand where no rule looks, or with no keyword to give it away.
        if redacted := _values(_secrets_in(self._analysis.trees)) - _values(left):
            searches = [Recurrences(tree, also=tree.instructions) for tree in trees]
            others = (place for search in searches for value in redacted for place in search.of(value))
            found += sorted({note.place(span.start) for note, span in others})
        if found:
            verb = "remains" if len(found) == 1 else "remain"
            places = listing(list(dict.fromkeys(found)), _MOST_PLACES)
            yield f"{counted(len(found), 'secret')} {verb} after this patch, at {places}."

    def left(self, leftovers: list[Leftover]) -> Iterator[str]:
        for rule, own in grouped(sorted(leftovers, key=_urgency), lambda each: each.found.rule.id).items():
            yield from (f"  - {_described(each)}" for each in own[:_MOST_LISTED_OF_A_RULE])
            if rest := len(own[_MOST_LISTED_OF_A_RULE:]):
                yield f"  - and {rest:,} more; `memlint --select {rule} --quiet` lists them"

    def _comments(self, lines: Iterable[str], is_whole: bool = False) -> bytes:
        cleaned = (printable(self._masker.text(line)) for line in lines)
        cut = (line if is_whole or len(line) <= _WIDEST_COMMENT else f"{line[:_WIDEST_COMMENT]}…" for line in cleaned)
        return "".join(f"# {line}".rstrip() + "\n" for line in cut).encode()


def _secrets_in(trees: list[Tree]) -> list[RawFinding]:
    return check(trees, only(_SECRET_RULES), despite_flags=True).found


def _values(found: list[RawFinding]) -> set[str]:
    values = (note.document[problem.span] for _, tree, problem in found if (note := tree.file(problem.path)))
    return set(filter(None, values))


def _urgency(leftover: Leftover) -> tuple[int, str, bool]:
    return SEVERITIES.index(leftover.found.severity), leftover.found.rule.id, not leftover.reason


def finding_place(found: RawFinding) -> str:
    note = found.tree.file(found.problem.path)
    return note.place(found.problem.span.start) if note else f"{found.problem.path}:1"


def _described(leftover: Leftover) -> str:
    rule, _, problem = leftover.found
    if leftover.reason:
        remark = DECLINED if leftover.reason == DECLINED else f"Withheld: {leftover.reason}."
    else:
        remark = "--unsafe-fixes has a fix." if leftover.needs_unsafe else problem.next_step()
    return f"{finding_place(leftover.found)} [{rule.id}] {leftover.found.what} {remark}"


def _caption(section: Section) -> str:
    old, new = section.old_path, section.new_path
    if old is None or new is None:
        return f"{old} (deleted)" if old else f"{new} (new)"
    return old if old == new else f"{old} -> {new}"


def _reason(step: Step, section: Section) -> str:
    reason = f"{step.fix.title}: {step.fix.evidence}."
    if step.about and step.about not in (section.old_path, section.new_path):
        # A fix's title speaks of the note that it was reported on.
        reason = f"{paths.name_of(step.about)}: {reason}"
    if step.is_operation:
        return f"{reason} [{step.origin}]"
    safety = "safe" if step.fix.safe else "UNSAFE"
    return f"{step.fix_id[:ID_LENGTH]} {reason} [{step.origin}, {safety}]" if step.origin else reason
