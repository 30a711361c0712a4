"""groundwork's HABITS.md, which is loaded into every session."""

import re
from functools import partial

from memlint import paths
from memlint.graph import Note, Tree
from memlint.model import WHOLE_FILE, Growth, Problem, Span
from memlint.patterns import regex
from memlint.rules.dead_links import how_to_add
from memlint.rules.registry import HABITS, Results
from memlint.settings.limits import exceeds
from memlint.wording import against_limits

# Counted as groundwork's own guard counts them, in comments too, so that the two agree.
_RULE = regex(r"^- \*\*.*", re.MULTILINE)
_POINTER = regex(r"\[C(\d{1,9})\](?![(\[:])")
_CASE = regex(r"C(\d{1,9})\b")


def is_habits(tree: Tree, note: Note) -> bool:
    return note.stem == "HABITS" or note.path == tree.facts.habits


def habits_budget(tree: Tree, note: Note) -> tuple[dict[str, int], dict[str, int]]:
    """The file's measures, and their limits."""
    measures = {"bytes": note.document.size, "rules": len(_RULE.findall(note.document.text))}
    return measures, {"bytes": tree.limits.habits_bytes, "rules": tree.limits.habits_rules}


@HABITS.note_rule("error", "note", where=is_habits, judges_whole_note=True)
def habits_over_budget(tree: Tree, note: Note) -> Results:
    """`HABITS.md` is over 8,000 bytes or 24 rules.

    The file is loaded into every session, and groundwork refuses a write that grows it further. A rule is a line that
    starts with `- **`.

    Bad:
        ==> .memory/HABITS.md <==
        - **Habit number {1..25}.**

    Good:
        ==> .memory/HABITS.md <==
        - **Habit number {1..24}.**
    """
    measures, limits = habits_budget(tree, note)
    if over := {name: limit for name, limit in limits.items() if exceeds(measures[name], limit)}:
        what = f"This file has {against_limits(measures, over)}."
        step = "Merge rules that fire at the same moment, or move some to HABITS-ARCHIVE.md."
        rules = list(_RULE.finditer(note.document.text))
        span = Span(*rules[limits["rules"]].span()) if "rules" in over else WHOLE_FILE
        yield Problem(note.path, span, "", what, step, growth=Growth(measures, list(over)))


@HABITS.note_rule("error", "tree")
def dangling_case(tree: Tree, note: Note) -> Results:
    """A habit points at a case, such as `[C7]`, that `HABITS-CASES.md` has no heading for.

    The incident that justifies the habit cannot be looked up. Pointers in `HABITS-ARCHIVE.md` are checked too.

    Bad:
        ==> .memory/HABITS.md <==
        - **Rerun a flaky test alone first.** [C2]
        ==> .memory/HABITS-CASES.md <==
        ## C1 — The flaky login test

    Good:
        ==> .memory/HABITS.md <==
        - **Rerun a flaky test alone first.** [C1]
        ==> .memory/HABITS-CASES.md <==
        ## C1 — The flaky login test
    """
    if not is_habits(tree, note) and note.stem != "HABITS-ARCHIVE":
        return
    beside = (paths.join(note.folder, f"HABITS-CASES.{extension}") for extension in ("md", "MD"))
    places = (tree.facts.habit_cases or "", *beside)
    cases = next(filter(None, map(tree.files.get, places)), None)
    headings = cases.document.outline.headings if cases else []
    known = {int(match[1]) for heading in headings if (match := _CASE.match(heading.text))}
    for match in _POINTER.finditer(note.document.text):
        if int(match[1]) not in known and match.start() not in note.document.outline.verbatim:
            step = f"Add `## C{match[1]}` there, or correct the pointer."
            what = f"`{match[0]}` has no heading in {cases.file_name if cases else 'HABITS-CASES.md'}."
            yield Problem(
                note.path,
                Span(*match.span()),
                match[0],
                what,
                step if cases else partial(_advice_without_cases, tree, places, step),
                cause=match[0],
            )


def _advice_without_cases(tree: Tree, places: tuple[str, ...], otherwise: str) -> str:
    return next((how_to_add(tree, path) for path in places if path in tree.facts.left_out(True).files), otherwise)
