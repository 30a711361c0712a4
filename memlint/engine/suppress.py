"""Applies suppression comments, and reports those that silenced nothing."""

from collections.abc import Collection, Iterator

from memlint.model import Edit, Fix, Problem, Span
from memlint.parse.document import Document
from memlint.parse.suppressions import Suppression
from memlint.rules import CATALOG, RULE_NAMES, Rule
from memlint.tree.note import Note, Role
from memlint.tree.rewrite import whole_lines
from memlint.tree.tree import Tree
from memlint.wording import nearest

_DIRECTIVES = ("ignore", "ignore-file")
# What these find depends on the base or on this machine, so a comment for them may be needed on another run.
_SITUATIONAL = frozenset(("removed-path", "stale-index-entry", "denied-term", "mirror-drift", "unused-suppression"))


class Suppressor:
    def __init__(self, tree: Tree) -> None:
        self._tree = tree
        self._used: set[tuple[str, Span, str]] = set()
        self._verdicts: dict[tuple[str, int, str], bool] = {}
        self._by_line: dict[str, dict[int, list[Suppression]]] = {}

    @property
    def has_comments(self) -> bool:
        return any(note.document.suppressions for note in self._tree.live)

    def silences(self, rule: Rule, problem: Problem) -> bool:
        note = self._tree.files.get(problem.path)
        if note is None or not note.document.suppressions:
            return False
        lines = (0, note.document.lines.number(problem.span.start))
        # Both are asked, since each marks its comments as used.
        return True in [self._is_silenced(note, line, rule) for line in lines]

    def _is_silenced(self, note: Note, line: int, rule: Rule) -> bool:
        if (note.path, line, rule.id) not in self._verdicts:
            names = (rule.id, rule.family)
            comments = self._lines_covered(note).get(line, ())
            used = {(note.path, each.span, name) for each in comments for name, _ in each.rules if name in names}
            self._used |= used
            self._verdicts[note.path, line, rule.id] = bool(used)
        return self._verdicts[note.path, line, rule.id]

    def _lines_covered(self, note: Note) -> dict[int, list[Suppression]]:
        """Line 0 stands for the whole file."""
        if note.path not in self._by_line:
            by_line = self._by_line.setdefault(note.path, {})
            number = note.document.lines.number
            for comment in note.document.suppressions:
                span = comment.covers
                for line in range(number(span.start), number(max(span.start, span.end - 1)) + 1) if span else [0]:
                    if comment.directive in _DIRECTIVES:
                        by_line.setdefault(line, []).append(comment)
        return self._by_line[note.path]

    def unused(self, ran: Collection[str]) -> Iterator[Problem]:
        for note in self._tree.scanned:
            for comment in note.document.suppressions if note.role is Role.LIVE else ():
                yield from self._unused_parts(note, comment, ran)

    def _unused_parts(self, note: Note, comment: Suppression, ran: Collection[str]) -> Iterator[Problem]:
        if comment.directive not in _DIRECTIVES or not comment.rules:
            step = "Write `<!-- memlint: ignore RULE -->` or `<!-- memlint: ignore-file RULE -->`."
            fix = _removal(note, comment, None) if comment.directive in _DIRECTIVES else None
            yield Problem(note.path, comment.span, "", "This comment silences nothing.", step, fix)
            return
        for at, (name, span) in enumerate(comment.rules):
            if name not in RULE_NAMES:
                what = f"`{name}` is not a rule."
                step = f"Did you mean `{nearest(name, RULE_NAMES)}`? If not, remove it."
            elif (note.path, comment.span, name) not in self._used and self._was_judged(name, ran):
                what, step = f"`{name}` found nothing to silence here.", "Remove it."
            else:
                continue
            yield Problem(note.path, span, name, what, step, _removal(note, comment, at))

    def _was_judged(self, name: str, ran: Collection[str]) -> bool:
        if name not in CATALOG.families:
            return name in ran and name not in _SITUATIONAL
        family = set(CATALOG.families[name])
        return not family.isdisjoint(ran) and (family & CATALOG.on_by_default).issubset(ran)


def _removal(note: Note, comment: Suppression, at: int | None) -> Fix:
    """Removes the comment's rule number `at`, or the whole comment if it has no other."""
    if at is not None and len(comment.rules) > 1:
        span = _with_separator([span for _, span in comment.rules], at)
    elif comment.alone:
        span = whole_lines(note.document, comment.span)
    else:
        span = _with_spacing(note.document, comment.span)
    return Fix("Remove the unused suppression", "it silences nothing", True, (Edit(note.path, span, ""),))


def _with_separator(names: list[Span], at: int) -> Span:
    if at + 1 < len(names):
        return Span(names[at].start, names[at + 1].start)
    return Span(names[at - 1].end, names[at].end)


def _with_spacing(document: Document, comment: Span) -> Span:
    """A comment within a line, and the spaces that it would leave over."""
    line_start = document.lines.around(comment.start).start
    before, after = document.text[line_start : comment.start], document.text[comment.end : comment.end + 1]
    if not before.strip():
        return Span(comment.start, comment.end + (after == " "))
    if after in ("", " ", "\n"):
        return Span(line_start + len(before.rstrip()), comment.end)
    return comment
