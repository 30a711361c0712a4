"""How much of a root index an agent loads."""

import math
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from memlint.graph.imports import importers
from memlint.graph.note import Note
from memlint.graph.resolve import Reference
from memlint.graph.tree import Tree
from memlint.model import Span
from memlint.settings.limits import Limits, exceeds

# A line's place in its file, and what counts of its text.
Line = tuple[Span, str]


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

    def plus(self, text: str, times: int = 1) -> "IndexSize":
        lines = self.lines + times * text.count("\n")
        characters = self.characters + times * (len(text.encode("utf-16-le", "replace")) // 2)
        return IndexSize(lines, characters, self.bytes + times * len(text.encode(errors="replace")), self.limits)

    @property
    def measures(self) -> dict[str, int]:
        return {"lines": self.lines, "characters": self.characters, "bytes": self.bytes}

    @property
    def over(self) -> list[str]:
        return [name for name, limit in self.limits.items() if exceeds(self.measures[name], limit)]


def is_loaded_by_claude(file_name: str) -> bool:
    return file_name.lower() == "memory.md"


def loaded_lines(note: Note) -> list[Line]:
    """The lines that count. Claude Code leaves out frontmatter, and block comments with the blank line after each."""
    document = note.document
    lines = [(span, document[span]) for span in document.lines]
    if not is_loaded_by_claude(note.file_name):
        return lines
    kept: dict[int, Line] = {
        number: line for number, line in enumerate(lines, 1) if line[0].start >= document.frontmatter.end
    }
    for comment in reversed(document.outline.block_comments):
        last = document.lines.number(comment.end - 1)
        for number in range(document.lines.number(comment.start), last + 1):
            if number in kept:
                span, text = kept[number]
                text = text[: max(0, comment.start - span.start)] + text[comment.end - span.start :]
                kept[number] = span, text
                if not text.strip():
                    del kept[number]
        if last not in kept and last + 1 in kept and not kept[last + 1][1].strip():
            del kept[last + 1]
    filled = [number for number, (_, text) in kept.items() if text.strip()]
    return [line for number, line in kept.items() if filled and filled[0] <= number <= filled[-1]]


def measure(note: Note, limits: Limits) -> IndexSize:
    return IndexSize.of("".join(f"{text}\n" for _, text in loaded_lines(note)), note.file_name, limits)


def past_limits(lines: Sequence[Line], empty: IndexSize, drops_middle: bool) -> Sequence[Line]:
    """The lines that a loader drops from a file over the limits of `empty`: its end, or its middle.

    OpenClaw gives three quarters of the room to the start of a file, and the rest to its end.
    """
    start = _fitting(lines, empty)
    if start == len(lines) or not drops_middle:
        return lines[start:]
    start = _fitting(lines, _share(empty, 0.75))
    return lines[start : max(start + 1, len(lines) - _fitting(reversed(lines), _share(empty, 0.25)))]


def _share(size: IndexSize, share: float) -> IndexSize:
    return size._replace(limits={name: math.ceil(limit * share) for name, limit in size.limits.items()})


def _fitting(lines: Iterable[Line], size: IndexSize) -> int:
    count = 0
    for _, text in lines:
        size = size.plus(f"{text}\n")
        if size.over:
            break
        count += 1
    return count


def excess_lines(tree: Tree, root: Note, drops_middle: bool = False) -> Sequence[Line]:
    """The lines of the root index that its limits leave no room for."""
    return past_limits(loaded_lines(root), IndexSize.of("", root.file_name, tree.limits), drops_middle)


def unloaded_lines(tree: Tree, root: Note) -> Sequence[Line]:
    return [] if whole_importer(tree) else excess_lines(tree, root, tree.profile.cuts_the_middle)


def entries_only_in(tree: Tree, root: Note, lines: Sequence[Line]) -> list[Reference]:
    """The entries of the root index for the notes that only this stretch of it lists."""
    if not lines:
        return []
    start, end = lines[0][0].start, lines[-1][0].end
    listed = [entry.reference for entry in tree.index.entries.get(root.path, ())]
    elsewhere = {each.path for each in listed if not start <= each.link.span.start < end}
    return [each for each in listed if each.path not in elsewhere]


def whole_importer(tree: Tree) -> Note | None:
    """The file whose import loads the root index with no cut, unless the agent's own loader is known to cut it."""
    root = tree.index.root
    return tree.derived(importers).get(root) if root and not tree.facts.is_cut_by_loader else None


def root_size(tree: Tree) -> IndexSize | None:
    """None where there is no root index, or no loader cuts it."""
    root = tree.index.root
    return measure(root, tree.limits) if root and not tree.profile.has_memex_manifest else None


def near_limits(size: IndexSize, limits: Limits) -> dict[str, int]:
    """The limits that it is close to. Size is taken in bytes, the cautious reading for text that is not ASCII."""
    caps = {"lines" if name == "lines" else "bytes": limit for name, limit in size.limits.items()}
    return {
        name: cap for name, cap in caps.items() if exceeds(size.measures[name] * 100, cap * limits.index_budget_percent)
    }


def is_over_budget(size: IndexSize, limits: Limits) -> bool:
    return bool(near_limits(size, limits)) or exceeds(size.lines, limits.index_budget_lines)
