"""A note as the audit reads it: its lines, when each was written, and what its reader knows already."""

from datetime import date
from functools import cached_property

from memlint.audit.timeline import RECENT_COMMITS, UNCOMMITTED, Timeline
from memlint.graph import Note, Tree
from memlint.model import Span
from memlint.parse.clauses import BLANK
from memlint.parse.dates import read_timestamp
from memlint.parse.document import Document
from memlint.parse.spans import SpanSet, spliced
from memlint.source.log import Commit


class Page:
    def __init__(self, tree: Tree, note: Note, timeline: Timeline, secrets: SpanSet, base: Commit | None) -> None:
        """`base` is the commit that `--since` names, if the log has it."""
        self.tree, self.note, self.timeline, self._base = tree, note, timeline, base
        document = note.document
        # With secrets blanked, so that no piece of one becomes a word or a name.
        blanks = ((span, BLANK * (span.end - span.start)) for span in secrets)
        self.text = spliced(document.text, Span(0, len(document.text)), blanks)
        self.lines = {
            number: Line(self, number, span)
            for number, span in enumerate(document.lines, 1)
            if self.text[span.start : span.end].strip()
        }
        self.reviewed = _review_date(document)

    def line_at(self, offset: int) -> "Line":
        return self.lines[self.note.document.lines.number(offset)]

    def is_readable(self, span: Span) -> bool:
        return BLANK not in self.text[span.start : span.end]

    @cached_property
    def _committed_as(self) -> str:
        """Its path in HEAD, or "" for a note that git does not keep."""
        repository = self.timeline.repository
        if not repository or repository.snapshot is not self.tree.snapshot:
            return ""
        history, path = repository.history, self.note.source
        return path if path in history.head_ids else history.staged_renames.source_of(path) or ""

    @cached_property
    def last_edit(self) -> Commit:
        """No line is newer than this."""
        if self._committed_as:
            changes = self.timeline.changes_to(self.note.source)
            return next((commit for commit, _ in changes), self.timeline.commits[-1])
        saved = self.tree.snapshot.modified_at(self.note.source)
        day, commits = date.fromtimestamp(saved) if saved else date.max, self.timeline.commits
        return (self.timeline.before(day) or commits[-1]) if commits and day <= commits[0].day else UNCOMMITTED

    def written(self, line: str, is_earlier: bool = False) -> Commit:
        """`is_earlier` says that the line is of a committed version, which need not be HEAD's."""
        if not self._committed_as or not self.timeline.repository:
            return self.last_edit
        authorship, line = self.timeline.repository.history.authorship, line.strip()
        if not is_earlier and line not in authorship.committed_lines(self._committed_as):
            return UNCOMMITTED
        event = authorship.origin(self._committed_as, line)
        return event.commit if event else self.last_edit

    @cached_property
    def _review(self) -> Commit | None:
        """The state of the repository that the note was last checked against."""
        today = self.tree.facts.today
        if not self.reviewed or self.reviewed > today:
            return None
        commit = self._recorded() if self._committed_as else UNCOMMITTED
        if commit == UNCOMMITTED:
            return commit if self.reviewed == today else self.timeline.before(self.reviewed)
        return None if self.timeline.is_cut_off(commit) and self.reviewed < commit.day else commit

    @property
    def is_edited_since_review(self) -> bool:
        review = self._review
        return bool(review and self._committed_as and not self.timeline.holds(review, self.last_edit))

    def _recorded(self) -> Commit:
        """The change that first gave `reviewed:` its date. A formatter that respells the line has checked nothing."""
        document = self.note.document
        for _, blob in self.timeline.changes_to(self._committed_as):
            earlier = Document(self.timeline.text(blob).encode(errors="replace"))
            if _review_date(earlier) != self.reviewed:
                break
            document = earlier
        field = document.frontmatter.field("reviewed")
        line = document[document.lines.around(field.key_span.start)] if field else ""
        return self.written(line, is_earlier=document is not self.note.document)

    @cached_property
    def _lines_at_base(self) -> set[str]:
        return {line.strip() for document in self.tree.change.earlier(self.note) for line in document.text.split("\n")}

    def is_news(self, line: "Line", arose: Commit | None) -> bool:
        """Whether the line or its evidence came after the last review, and with `--since` after the base too."""
        holds, review = self.timeline.holds, self._review
        if review and holds(review, arose or review) and (not self._committed_as or holds(review, line.written)):
            return False
        if not self.tree.change.has_base or self.note.document[line.span].strip() not in self._lines_at_base:
            return True
        return arose is not None and not (self._base and holds(self._base, arose))


def _review_date(document: Document) -> date | None:
    return read_timestamp(document.frontmatter.value("reviewed"))


class Line:
    """One that is not blank."""

    def __init__(self, page: Page, number: int, span: Span) -> None:
        self.page, self.number, self.span = page, number, span
        self.text = page.text[span.start : span.end]

    @cached_property
    def written(self) -> Commit:
        return self.page.written(self.page.note.document[self.span])

    def is_older_than(self, change: Commit) -> bool:
        # The first answer needs no earlier version of the note.
        return change.age < self.page.last_edit.age or change.age < self.written.age

    @property
    def age(self) -> int:
        """In commits, as far as they count as recent."""
        return RECENT_COMMITS if self.page.last_edit.age >= RECENT_COMMITS else max(self.written.age, 0)

    @property
    def is_in_block(self) -> bool:
        return self.span.end - 1 in self.page.note.document.outline.verbatim_blocks
