"""Sums up the analyses of a run."""

from collections.abc import Iterable, Sequence

from memlint.engine.analysis import Analysis
from memlint.graph import Note, Role, Tree
from memlint.model import Skipped
from memlint.overview.change import change_of
from memlint.overview.counting import by_rule, masked, shown, tokens_in
from memlint.overview.figures import CitedPaths, Ranked, Summary, TreeState
from memlint.overview.startup import loads_of
from memlint.rules.freshness.age import last_confirmed
from memlint.rules.freshness.citations.removed_paths import cited_paths

_TOP = 3


def summary_of(analyses: Sequence[Analysis]) -> Summary:
    return Summary(change_of(analyses), [_state(analysis, tree) for analysis in analyses for tree in analysis.trees])


def _state(analysis: Analysis, tree: Tree) -> TreeState:
    def top(values: Iterable[tuple[Note, int]]) -> list[Ranked]:
        ranked = sorted(values, key=lambda pair: (-pair[1], pair[0].path))[:_TOP]
        return [Ranked(shown(analysis, note.path), value) for note, value in ranked if value > 0]

    analysis.project.request.on_progress(f"summing up {tree.root or '.'}")
    every = [note for note in tree.scanned if note.role is not Role.ATTACHMENT]
    notes = [note for note in tree.live if not tree.index.is_index(note)]
    size = sum(note.document.size for note in every)
    loads = loads_of(analysis, tree)
    found, removed, gap = cited_paths(tree)
    dated = (each for each in last_confirmed(tree, notes) if not isinstance(each, Skipped))
    return TreeState(
        root=shown(analysis, tree.root),
        profile=tree.profile.name,
        notes=len(every),
        archived=sum(note.role is Role.ARCHIVED for note in every),
        bytes=size,
        tokens=tokens_in(size),
        start_lines=sum(load.lines for load in loads if load.at_start),
        start_tokens=sum(load.tokens for load in loads if load.at_start),
        loads=loads,
        cited_paths=CitedPaths(
            len(found),
            [masked(analysis, path) for path in sorted(removed)],
            analysis.masker.text(gap),
        ),
        largest=top((note, note.document.size) for note in notes),
        oldest=top((note, (tree.facts.today - day).days) for note, day, _ in dated),
        most_linked=top((note, _linking_notes(tree, note)) for note in notes),
        findings=by_rule(each for each in analysis.everything.found if each.tree is tree),
    )


def _linking_notes(tree: Tree, note: Note) -> int:
    """Index entries do not count, since every note has one."""
    return len({source for source, link in tree.inbound(note.path) if not tree.index.is_entry(source, link)})
