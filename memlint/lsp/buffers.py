"""The disk as an editor has it."""

from collections.abc import Collection, Mapping

from memlint.source.snapshot import HEAD_BYTES, Budget, Content, Overlay, Snapshot


class Buffers(Overlay):
    def __init__(self, disk: Snapshot, texts: Mapping[str, bytes]) -> None:
        super().__init__(disk, texts)
        self.texts = texts
        self.new_files = {path for path in texts if path not in disk.modes}
        if self.new_files:
            self.untracked = {*disk.untracked, *self.new_files}
        else:
            # These take as long to work out as the rest of an edit.
            self.folders, self._sorted, self.by_name = disk.folders, disk._sorted, disk.by_name

    def load(self, files: Collection[str], budget: Budget) -> dict[str, Content]:
        """The limits hold for unsaved text too."""
        contents = super().load(files, budget)
        for path in self.texts.keys() & contents.keys():
            if not budget.admits(size := len(self.texts[path])):
                contents[path] = budget.too_large(size, self.texts[path][:HEAD_BYTES])
        return contents
