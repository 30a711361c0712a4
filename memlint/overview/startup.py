"""What an agent reads of a tree at the start of each session."""

from collections.abc import Iterable, Iterator, Mapping

from memlint import paths
from memlint.engine.analysis import Analysis
from memlint.graph import Note, Role, Tree
from memlint.graph.index_size import first_unloaded_line, loaded_lines, root_size
from memlint.overview.counting import shown, tokens_in
from memlint.overview.figures import Cut, Gauge, Load
from memlint.parse.imports import find_imports
from memlint.rules.habits import habits_budget, is_habits


def loads_of(analysis: Analysis, tree: Tree) -> list[Load]:
    """No file is counted twice."""
    root, index, importers = shown(analysis, tree.root), tree.index.root, _importers(tree)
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
    for note, importer in importers.items():
        load = loads.get(note) or Load("import", shown(analysis, note.path), *_size(_lines(note)), [])
        loads[note] = load._replace(imported_by=shown(analysis, importer.path), at_start=True)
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
    size, lines = tree.derived(root_size), loaded_lines(index)
    stop = first_unloaded_line(index, tree.limits) if size else None
    kept = [text for span, text in lines if not stop or span.start < stop.start]
    cut = None
    if stop:
        listed = [each.reference for each in tree.index.entries.get(index.path, ()) if each.reference.resolves]
        seen = {each.path for each in listed if each.link.span.start < stop.start}
        lost = dict.fromkeys(shown(analysis, each.path) for each in listed if each.path not in seen)
        cut = Cut(index.document.lines.number(stop.start), len(lines) - len(kept), list(lost))
    gauges = _gauges(size.measures, size.limits) if size else []
    return Load("index", shown(analysis, index.path), *_size(kept), gauges, cut)


def _importers(tree: Tree) -> dict[Note, Note]:
    """Each file of the tree that `@path` brings in, directly or through another, with the file that asks for it."""
    found: dict[Note, Note] = {}
    # A README is for people: no agent expands it.
    waiting = [note for note in tree.instructions if note.stem != "README"]
    for importer in waiting:
        for note in _imported(tree, importer):
            if note not in found:
                found[note] = importer
                waiting.append(note)
    return found


def _imported(tree: Tree, note: Note) -> Iterator[Note]:
    if note.role is Role.INSTRUCTION:
        references = [each for each in tree.references(note) if each.link.kind == "import"]
    else:
        references = [tree.resolve(note, link) for link in find_imports(note.document)]
    return (tree.files[each.path] for each in references if each.resolves and each.path in tree.files)
