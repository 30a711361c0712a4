"""All that the search for clues is given: one tree's notes, and the repository that they speak of."""

from functools import cached_property

from memlint.audit.pages import Line, Page
from memlint.audit.timeline import UNCOMMITTED, Timeline
from memlint.audit.words import WordIndex
from memlint.caching import cached_method
from memlint.engine.masking import Masker, with_lines_cut
from memlint.graph import Privacy, Tree
from memlint.source.log import Commit

_LONGEST_QUOTE = 110


class Scene:
    def __init__(self, tree: Tree, timeline: Timeline, masker: Masker, base: Commit | None) -> None:
        self.tree, self.timeline, self._masker = tree, timeline, masker
        self.pages = [Page(tree, note, timeline, masker.spans(tree, note), base) for note in tree.live]
        self.lines = [line for page in self.pages for line in page.lines.values()]

    @cached_property
    def words(self) -> WordIndex[Line]:
        return WordIndex({line: line.text for line in self.lines})

    def is_memory(self, path: str) -> bool:
        return self.timeline.snapshot is self.tree.snapshot and self.tree.holds(path)

    @cached_method
    def masked(self, text: str) -> str:
        """Text that no rule has scanned, such as a commit's subject or a line of code."""
        own = [(hit.start, hit.end) for hit in self.tree.derived(Privacy).sensitive_in(text)]
        return with_lines_cut(text, [*own, *self._masker.found_in(text)])

    def quote(self, text: str) -> str:
        """It is masked first: a cut would hide a match."""
        text = " ".join(self.masked(text).replace("`", "'").split())
        return f"`{text if len(text) <= _LONGEST_QUOTE else text[: _LONGEST_QUOTE - 1] + '…'}`"

    def change(self, commit: Commit) -> str:
        """A change, as a message names it."""
        if commit == UNCOMMITTED:
            return "the uncommitted change"
        subject = self.timeline.subject(commit)
        return f"commit {commit.id[:7]} ({commit.day}{f', {self.quote(subject)}' if subject.strip() else ''})"
