"""What an agent reads of a tree at the start of each session."""

from collections.abc import Iterable, Mapping, Sequence

from memlint import paths
from memlint.engine.analysis import Analysis
from memlint.graph import Note, Role, Tree
from memlint.graph.imports import importers
from memlint.graph.index_size import (
    IndexSize,
    Line,
    entries_only_in,
    loaded_lines,
    past_limits,
    root_size,
    unloaded_lines,
)
from memlint.overview.counting import shown, tokens_in
from memlint.overview.figures import Cut, Gauge, Load
from memlint.rules.habits import habits_budget, is_habits


def loads_of(analysis: Analysis, tree: Tree) -> list[Load]:
    """No file is counted twice."""
    root, index, imported = shown(analysis, tree.root), tree.index.root, tree.derived(importers)
    if tree.profile.loads_every_note:
        return [Load("notes", root, *_size(line for note in tree.live for line in _lines(note)), [])]
    loads: dict[Note | None, Load] = {}
    if tree.profile.loads_names_only:
        visible = (note for note in tree.files.values() if note.role not in (Role.ATTACHMENT, Role.INVISIBLE))
        loads[None] = Load("names", root, *_size(paths.without_md(note.inner_path) for note in visible), [])
    if index:
        loads[index] = _index(analysis, tree, index)._replace(at_start=not tree.profile.loads_names_only)
    for note in tree.live:
        if is_habits(tree, note):
            gauges = _gauges(*habits_budget(tree, note))
            loads[note] = Load("habits", shown(analysis, note.path), *_size(_lines(note)), gauges)
        elif tree.profile.loads_user_note and paths.without_md(note.inner_path) == "USER" and note not in imported:
            loads[note] = _user_note(analysis, tree, note)
    always = tree.derived(importers, True)
    for note, importer in (imported | always).items():
        load = loads.get(note) or Load("import", shown(analysis, note.path), *_size(_lines(note)), [], at_start=False)
        loads[note] = load._replace(
            imported_by=shown(analysis, importer.path), at_start=load.at_start or note in always
        )
    return list(loads.values())


def _lines(note: Note) -> list[str]:
    return note.document.text.removesuffix("\n").split("\n") if note.document.text else []


def _size(lines: Iterable[str]) -> tuple[int, int]:
    sizes = [len(line.encode(errors="replace")) + 1 for line in lines]
    return len(sizes), tokens_in(sum(sizes))


def index_size(index: Note | None) -> tuple[int, int]:
    """Lines and tokens, with no cut."""
    return _size(text for _, text in loaded_lines(index)) if index else (0, 0)


def _gauges(measures: Mapping[str, int], limits: Mapping[str, int]) -> list[Gauge]:
    return [Gauge(name, max(0, measures[name]), limit) for name, limit in limits.items() if limit]


def _index(analysis: Analysis, tree: Tree, index: Note) -> Load:
    size = tree.derived(root_size)
    dropped = unloaded_lines(tree, index) if size else []
    lost = dict.fromkeys(shown(analysis, each.path) for each in entries_only_in(tree, index, dropped) if each.resolves)
    gauges = _gauges(size.measures, size.limits) if size else []
    kept = _size_without(loaded_lines(index), dropped)
    return Load("index", shown(analysis, index.path), *kept, gauges, _cut(index, dropped, lost))


def _user_note(analysis: Analysis, tree: Tree, note: Note) -> Load:
    empty = IndexSize(0, -1, -1, {"characters": tree.limits.user_note_characters})
    lines = loaded_lines(note)[: len(_lines(note))]
    dropped = past_limits(lines, empty, tree.profile.cuts_the_middle)
    gauges = _gauges(empty.plus(note.document.text).measures, empty.limits)
    return Load("user", shown(analysis, note.path), *_size_without(lines, dropped), gauges, _cut(note, dropped, ()))


def _size_without(lines: Sequence[Line], dropped: Sequence[Line]) -> tuple[int, int]:
    gone = {span for span, _ in dropped}
    return _size(text for span, text in lines if span not in gone)


def _cut(note: Note, dropped: Sequence[Line], lost: Iterable[str]) -> Cut | None:
    if not dropped:
        return None
    first, last = (note.document.lines.number(dropped[at][0].start) for at in (0, -1))
    return Cut(first, len(dropped), list(lost), last)
