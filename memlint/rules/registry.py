"""A rule is a generator with a docstring. These decorators register it under its function's name."""

from collections.abc import Callable, Collection, Iterable, Iterator
from typing import NamedTuple

from memlint.model import Problem, Severity, Skip
from memlint.rules.text import RuleText, read_rule_text
from memlint.tree.note import Note
from memlint.tree.tree import Tree

# The paths whose problems are wanted, or None for all. A rule may report others too.
Focus = Collection[str] | None
Results = Iterator[Problem | Skip]
TreeCheck = Callable[[Tree, Focus], Iterable[Problem | Skip]]
NoteCheck = Callable[[Tree, Note], Iterable[Problem | Skip]]


class Rule(NamedTuple):
    id: str
    family: str
    severity: Severity
    on_by_default: bool
    # Whether it leaves out trees that are not published.
    published_only: bool
    # Problems of rules with one identity are the same problem to `--since`.
    identity: str
    # Whether a problem on one note depends on which others are in focus.
    compares_notes: bool
    docstring: str
    check: TreeCheck

    @property
    def text(self) -> RuleText:
        return read_rule_text(self.docstring)


RULES: dict[str, Rule] = {}


def tree_rule(
    severity: Severity,
    *,
    on: bool = True,
    published_only: bool = False,
    identity: str = "",
    compares_notes: bool = False,
) -> Callable[[TreeCheck], TreeCheck]:
    def register(check: TreeCheck) -> TreeCheck:
        rule_id, family = check.__name__.replace("_", "-"), check.__module__.rpartition(".")[2]
        RULES[rule_id] = Rule(
            rule_id,
            family,
            severity,
            on,
            published_only,
            identity or rule_id,
            compares_notes,
            check.__doc__ or "",
            check,
        )
        return check

    return register


def _live(tree: Tree) -> list[Note]:
    return tree.live


def scanned(tree: Tree) -> list[Note]:
    """Every file that the privacy rules look at."""
    return tree.scanned


def note_rule(
    severity: Severity,
    *,
    on: bool = True,
    published_only: bool = False,
    identity: str = "",
    among: Callable[[Tree], list[Note]] = _live,
) -> Callable[[NoteCheck], NoteCheck]:
    """A rule that is called for each live note, or for each of those that `among` picks."""

    def register(check: NoteCheck) -> NoteCheck:
        def check_each(tree: Tree, focus: Focus) -> Results:
            for note in in_focus(tree.derived(among), focus):
                yield from check(tree, note)

        check_each.__name__, check_each.__module__, check_each.__doc__ = check.__name__, check.__module__, check.__doc__
        tree_rule(severity, on=on, published_only=published_only, identity=identity)(check_each)
        return check

    return register


def in_focus(notes: list[Note], focus: Focus) -> list[Note]:
    return notes if focus is None else [note for note in notes if note.path in focus]
