"""How much of a root index an agent loads."""

from typing import NamedTuple

from memlint.graph.note import Note
from memlint.graph.tree import Tree
from memlint.model import Span
from memlint.settings.limits import Limits, exceeds


class IndexSize(NamedTuple):
    lines: int
    characters: int
    bytes: int
    # The limit for each measure that has one.
    limits: dict[str, int]

    @staticmethod
    def of(text: str, file_name: str, limits: Limits) -> "IndexSize":
        if is_loaded_by_claude(file_name):
            caps = {"lines": limits.index_lines, "characters": limits.index_characters}
            # Claude Code trims the text, so the last line end is not counted.
            return IndexSize(0, -1, -1, caps).plus(text)
        return IndexSize(0, 0, 0, {"lines": limits.index_lines, "bytes": limits.index_bytes}).plus(text)

    def plus(self, text: str) -> "IndexSize":
        characters, size = len(text.encode("utf-16-le", "replace")) // 2, len(text.encode(errors="replace"))
        return IndexSize(self.lines + text.count("\n"), self.characters + characters, self.bytes + size, self.limits)

    @property
    def measures(self) -> dict[str, int]:
        return {"lines": self.lines, "characters": self.characters, "bytes": self.bytes}

    @property
    def over(self) -> list[str]:
        return [name for name, limit in self.limits.items() if exceeds(self.measures[name], limit)]


def is_loaded_by_claude(file_name: str) -> bool:
    return file_name.lower() == "memory.md"


def loaded_lines(note: Note) -> list[tuple[Span, str]]:
    """The lines that count, each with its place in the file."""
    document = note.document
    lines = [(span, document[span]) for span in document.lines]
    if not is_loaded_by_claude(note.file_name):
        return lines
    kept: dict[int, tuple[Span, str]] = {
        number: line for number, line in enumerate(lines, 1) if line[0].start >= document.frontmatter.end
    }
    for comment in reversed(document.outline.block_comments):
        for number in range(document.lines.number(comment.start), document.lines.number(comment.end - 1) + 1):
            if number in kept:
                span, text = kept[number]
                text = text[: max(0, comment.start - span.start)] + text[comment.end - span.start :]
                kept[number] = span, text
                if not text.strip():
                    del kept[number]
    filled = [number for number, (_, text) in kept.items() if text.strip()]
    return [line for number, line in kept.items() if filled and filled[0] <= number <= filled[-1]]


def measure(note: Note, limits: Limits) -> IndexSize:
    return IndexSize.of("".join(f"{text}\n" for _, text in loaded_lines(note)), note.file_name, limits)


def first_unloaded_line(note: Note, limits: Limits) -> Span | None:
    size = IndexSize.of("", note.file_name, limits)
    for span, text in loaded_lines(note):
        size = size.plus(f"{text}\n")
        if size.over:
            return span
    return None


def root_size(tree: Tree) -> IndexSize | None:
    """None where there is no root index, or no loader cuts it."""
    root = tree.index.root
    return measure(root, tree.limits) if root and not tree.profile.has_hubs else None


def near_limits(size: IndexSize, limits: Limits) -> dict[str, int]:
    """The limits that it is close to. Size is taken in bytes, the cautious reading for text that is not ASCII."""
    caps = {"lines" if name == "lines" else "bytes": limit for name, limit in size.limits.items()}
    return {
        name: cap for name, cap in caps.items() if exceeds(size.measures[name] * 100, cap * limits.index_budget_percent)
    }


def is_over_budget(size: IndexSize, limits: Limits) -> bool:
    return bool(near_limits(size, limits)) or exceeds(size.lines, limits.index_budget_lines)
