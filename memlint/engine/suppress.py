"""Applies suppression comments, and records which of them silenced something."""

from memlint.caching import cached_method
from memlint.graph import Note, Tree
from memlint.model import WHOLE_FILE, Problem, Span
from memlint.parse.suppressions import DIRECTIVES, Suppression
from memlint.rules import Rule


class Suppressor:
    def __init__(self, tree: Tree) -> None:
        self._tree = tree
        self.used: set[tuple[str, Span, str]] = set()
        self.missed_whole: set[tuple[str, str]] = set()

    def silences(self, rule: Rule, problem: Problem) -> bool:
        note = self._tree.file(problem.path)
        if note is None or not note.document.suppressions:
            return False
        lines = (0, note.document.lines.number(problem.span.start))
        # Both are asked, since each marks its comments as used.
        is_silenced = True in [self._is_silenced(note, line, (rule.id, rule.family)) for line in lines]
        if not is_silenced and (problem.span == WHOLE_FILE or rule.judges_whole_note):
            self.missed_whole.add((note.path, rule.id))
        return is_silenced

    @cached_method
    def _is_silenced(self, note: Note, line: int, names: tuple[str, str]) -> bool:
        comments = self._lines_covered(note).get(line, ())
        used = {(note.path, each.span, name) for each in comments for name, _ in each.rules if name in names}
        self.used |= used
        return bool(used)

    @cached_method
    def _lines_covered(self, note: Note) -> dict[int, list[Suppression]]:
        """Line 0 stands for the whole file."""
        by_line: dict[int, list[Suppression]] = {}
        number = note.document.lines.number
        for comment in note.document.suppressions:
            if comment.directive in DIRECTIVES:
                span = comment.covers
                for line in range(number(span.start), number(max(span.start, span.end - 1)) + 1) if span else [0]:
                    by_line.setdefault(line, []).append(comment)
        return by_line
