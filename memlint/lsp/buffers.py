"""The disk as an editor has it."""

from collections.abc import Collection, Mapping
from copy import copy

from memlint.graph.repository import Repository
from memlint.source.snapshot import HEAD_BYTES, Budget, Content, Overlay, Snapshot


class Buffers(Overlay):
    def __init__(self, disk: Snapshot, texts: Mapping[str, bytes]) -> None:
        super().__init__(disk, texts)
        self.texts = texts
        self.new_files = {path for path in texts if path not in disk.modes}
        if self.new_files:
            self.untracked = {*disk.untracked, *self.new_files}

    def with_notes_edited(self, texts: Mapping[str, bytes]) -> "Buffers":
        """The same files, of which only notes differ. What is known of the rest takes longer than linting an edit."""
        edited = copy(self)
        edited.texts, edited._changes = texts, dict(texts)
        repositories = {key: copy(each) for key, each in self.shared.items() if isinstance(each, Repository)}
        for each in repositories.values():
            each.snapshot = edited
        edited.shared = {**repositories}
        return edited

    def load(self, files: Collection[str], budget: Budget) -> dict[str, Content]:
        """The limits hold for unsaved text too."""
        contents = super().load(files, budget)
        for path in self.texts.keys() & contents.keys():
            if not budget.admits(size := len(self.texts[path])):
                contents[path] = budget.too_large(size, self.texts[path][:HEAD_BYTES])
        return contents
