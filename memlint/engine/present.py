"""Turns problems into the findings of a report: lines and columns, excerpts, fingerprints, and all of it masked."""

from collections import Counter
from collections.abc import Sequence
from functools import cached_property

from memlint.engine.check import RawFinding
from memlint.engine.masking import MASK, Masker
from memlint.fixes.room import shared_out
from memlint.graph import Note, Tree
from memlint.grouping import grouped
from memlint.model import WHOLE_FILE, Fix, Offer, Span
from memlint.parse.encoding import line_end_of
from memlint.project.workspace import Workspace
from memlint.report import Excerpt, Finding, FixSummary, Region, RelatedLocation, Replacement

_EXCERPT_WIDTH = 110
_LEAD_IN = 40
_LONGEST_MESSAGE = 1500


class Presenter:
    def __init__(
        self, workspace: Workspace, masker: Masker, found: Sequence[RawFinding], with_replacements: bool
    ) -> None:
        """`found` is everything, old and new, since a fingerprint counts repeats."""
        self._workspace, self._masker, self._with_replacements = workspace, masker, with_replacements
        self._causes: dict[tuple[str, str], str] = {}
        self._found = found
        self._fingerprints: dict[int, str] = {}

    @cached_property
    def _by_file(self) -> dict[str, list[RawFinding]]:
        return grouped(self._found, self._lasting_path)

    def path(self, path: str) -> str:
        return self._masker.path(self._workspace.shown(path))

    def _lasting_path(self, found: RawFinding) -> str:
        return self._masker.without_bases.lasting_path(self._workspace.shown(found.problem.path))

    def stub(self, found: RawFinding) -> Finding:
        """Enough of a finding to count, sort and group it. It is not fit to print."""
        cause = found.problem.cause and self._cause(found)
        return Finding(found.rule.id, found.severity, self._lasting_path(found), 1, 1, 1, 1, "", "", "", cause=cause)

    def findings(self, found: Sequence[RawFinding]) -> list[Finding]:
        return list(map(self.finding, found, shared_out((each.tree, each.fix) for each in found)))

    def finding(self, found: RawFinding, fix: Offer = None, has_fingerprint: bool = True) -> Finding:
        tree, problem = found.tree, found.problem
        note = tree.file(problem.path)
        related = (
            RelatedLocation(self.path(path), _region(tree.file(path), Span(offset, offset)).line, message)
            for path, offset, message in problem.related
        )
        return Finding(
            found.rule.id,
            found.severity,
            self.path(problem.path),
            *_region(note, problem.span),
            self._message(found.what),
            self._message(problem.next_step()),
            self.fingerprint(found) if has_fingerprint else "",
            tuple(related),
            self._summary(tree, fix) if isinstance(fix, Fix) else None,
            self._excerpt(tree, note, problem.span) if note and problem.span != WHOLE_FILE else None,
            # Equal causes stay equal, but a value is not passed on.
            problem.cause and self._cause(found),
        )

    def fingerprint(self, found: RawFinding) -> str:
        """Code scanning stores these, so what goes into them must never change."""
        if id(found) not in self._fingerprints:
            from hashlib import sha256

            path = self._lasting_path(found)
            seen: Counter[str] = Counter()
            for each in self._by_file[path]:
                # A hash of a private value would let anyone confirm a guess at it.
                subject = "" if each.rule.guards_privacy else self._masker.without_bases.subject(each.problem.subject)
                key = "\0".join((each.rule.id, path, subject))
                seen[key] += 1
                digest = sha256(f"{key}\0{seen[key] + each.problem.passed_over}".encode(errors="surrogatepass"))
                self._fingerprints[id(each)] = digest.hexdigest()[:32]
        return self._fingerprints[id(found)]

    def _cause(self, found: RawFinding) -> str:
        return self._causes.setdefault(
            (found.tree.root, found.problem.cause), f"{self._workspace.prefix}#{len(self._causes)}"
        )

    def _message(self, text: str) -> str:
        text = self._masker.text(text)
        return text if len(text) <= _LONGEST_MESSAGE else f"{text[:_LONGEST_MESSAGE]}…"

    def _summary(self, tree: Tree, fix: Fix) -> FixSummary:
        summary = FixSummary(self._message(fix.title), fix.safe, self._message(fix.evidence))
        if not self._with_replacements or fix.moves or fix.removals or fix.new_files:
            return summary
        replacements = []
        for edit in fix.edits:
            note = tree.file(edit.path)
            assert note
            is_sensitive = self._masker.spans(tree, note) or self._masker.found_in(f"{edit.text}\n{edit.path}")
            if is_sensitive or note.source != note.path:
                return summary
            text = (
                edit.text.replace("\n", line_end_of(note.document.data, note.document.encoding))
                if "\n" in edit.text
                else edit.text
            )
            replacements.append(Replacement(self.path(edit.path), _region(note, edit.span), text))
        return summary._replace(replacements=tuple(replacements))

    def _excerpt(self, tree: Tree, note: Note, span: Span) -> Excerpt:
        """The line stops at its first match, which may be only part of the secret."""
        text, line = note.document.text, note.document.lines.around(span.start)
        match = next(self._masker.spans(tree, note).overlapping(*line), None)
        stop = max(match.start, line.start) if match else line.end
        marked = Span(min(span.start, stop), min(span.end, stop))
        start = line.start if marked.end - line.start <= _EXCERPT_WIDTH else max(line.start, marked.start - _LEAD_IN)
        end = min(stop, start + _EXCERPT_WIDTH)
        before = "…" * (start > line.start) + text[start : marked.start]
        shown, width = text[marked.start : end], min(marked.end, end) - marked.start
        if match and end == stop:
            shown, end = shown + MASK, match.end
            width = len(shown) if span.end > stop else width
        return Excerpt(before + shown + "…" * (end < line.end), len(before), len(before) + width)


def _region(note: Note | None, span: Span) -> Region:
    if note is None or span == WHOLE_FILE:
        return Region(1, 1, 1, 1)
    lines = note.document.lines
    return Region(*lines.position(span.start), *lines.position(span.end))
