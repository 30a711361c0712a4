"""Gathers each tree's clues, and turns those that are chosen into masked leads."""

from collections.abc import Callable, Iterator, Sequence
from datetime import date
from functools import partial
from itertools import chain
from typing import NamedTuple

from memlint.audit.choice import chosen, scores_of
from memlint.audit.clues import Clue
from memlint.audit.counts import old_counts
from memlint.audit.later import edited_names, later_commits
from memlint.audit.missing import missing_names, missing_paths
from memlint.audit.open_work import open_work
from memlint.audit.scene import Scene
from memlint.audit.timeline import Timeline
from memlint.audit.values import constants_in, other_constants, other_versions, versions_in
from memlint.engine.analysis import Analysis
from memlint.engine.masking import Masker
from memlint.graph import Role, Tree
from memlint.graph.code_words import is_code
from memlint.graph.endings import Endings
from memlint.graph.repository import Repository
from memlint.grouping import grouped
from memlint.wording import counted, listing

_TOLD_BETTER_BY = {
    "later-commit": ("gone-path", "gone-name", "other-value", "merged", "edited-code"),
    "edited-code": ("other-value",),
    "open-work": ("merged",),
}


class Lead(NamedTuple):
    # All that have this cause, in order.
    lines: list[int]
    kind: str
    # Gives the evidence, masked. That takes look-ups, and the text form shows few of a large tree's leads.
    message: Callable[[], str]


class Sheet(NamedTuple):
    """One note's part of the worksheet."""

    path: str
    lines: int
    bytes: int
    reviewed: date | None
    edited_since_review: bool
    leads: list[Lead]


class Worksheet(NamedTuple):
    # Those most in need first.
    notes: list[Sheet]
    # What evidence could not be had, and why.
    gaps: list[str]


def worksheet_of(analyses: Sequence[Analysis]) -> Worksheet:
    ranked, gaps = list[tuple[float, Sheet]](), list[str]()
    for analysis in analyses:
        for repository, trees in grouped(analysis.trees, _repository_of).items():
            timeline = Timeline(repository.snapshot if repository else trees[0].snapshot, repository)
            ranked += _sheets(analysis, trees, timeline)
            gaps += _gaps(timeline)
        gaps += _unread(analysis)
    ranked.sort(key=lambda each: (-each[0], each[1].reviewed or date.min, each[1].path))
    return Worksheet([sheet for _, sheet in ranked], list(dict.fromkeys(gaps)))


def _repository_of(tree: Tree) -> Repository | None:
    history = tree.facts.history
    return tree.facts.find_owner() or (Repository.of(tree.snapshot, history) if history else None)


def _sheets(analysis: Analysis, trees: list[Tree], timeline: Timeline) -> Iterator[tuple[float, Sheet]]:
    """Each with how much it needs a reader."""
    project = analysis.project
    bases = {each.commit for each in project.bases}
    base = next((commit for commit in timeline.commits if commit.id in bases), None)
    scenes = [Scene(tree, timeline, analysis.masker, base) for tree in trees]
    for scene, clues in _clues(scenes, timeline).items():
        by_page = grouped(chosen(scene, clues), lambda clue: clue.line.page)
        for page in scene.pages:
            own = by_page.get(page, [])
            note, is_changed = page.note, page.note.document not in scene.tree.change.earlier(page.note)
            if project.is_named(note.path) and (own or is_changed):
                path, document = analysis.shown(note.path), note.document
                review = page.reviewed, page.is_edited_since_review
                sheet = Sheet(path, document.lines.total, document.size, *review, _leads(own, analysis.masker))
                yield sum(scores_of(own).values()), sheet


def _clues(scenes: list[Scene], timeline: Timeline) -> dict[Scene, list[Clue]]:
    snapshot, repository = timeline.snapshot, timeline.repository
    here = repository.endings if repository else Endings([*snapshot.modes, *snapshot.folders])
    versions, constants = versions_in(timeline), constants_in(timeline)
    found = {
        scene: [
            *missing_paths(scene, here),
            *other_versions(scene, versions),
            *other_constants(scene, constants),
            *open_work(scene),
            *later_commits(scene),
            *edited_names(scene),
            *old_counts(scene),
        ]
        for scene in scenes
    }
    if _has_code(timeline):
        for scene, clue in missing_names(scenes, timeline):
            found[scene].append(clue)
    return found


def _without_repeats(clues: list[Clue]) -> Iterator[Clue]:
    """Leaves out a clue when another on its line tells more of the same cause."""
    # A clue that no change brought is told better by one from any change.
    told = {(clue.line, clue.kind, arose) for clue in clues for arose in (clue.arose, None)}
    for clue in clues:
        if not any((clue.line, kind, clue.arose) in told for kind in _TOLD_BETTER_BY.get(clue.kind, ())):
            yield clue


def _leads(clues: list[Clue], masker: Masker) -> list[Lead]:
    in_order = sorted(_without_repeats(clues), key=lambda each: (each.line.number, -each.weight))
    by_cause = grouped(in_order, lambda clue: (clue.kind, clue.cause))

    def message(same: list[Clue]) -> str:
        return masker.text(same[0].say(list(dict.fromkeys(thing for clue in same for thing in clue.things))))

    return [
        Lead(sorted({clue.line.number for clue in same}), kind, partial(message, same))
        for (kind, _), same in by_cause.items()
    ]


def _has_code(timeline: Timeline) -> bool:
    """Beside no code at all, every name would be missing."""
    earlier = timeline.repository.history.files if timeline.repository else ()
    return any(map(is_code, chain(timeline.snapshot.modes, earlier)))


def _gaps(timeline: Timeline) -> Iterator[str]:
    if timeline.repository is None:
        yield "No lead comes from history, since this folder is not in a git repository."
    elif shortfall := timeline.repository.history.shortfall:
        yield f"The audit misses some leads: {shortfall}."
    if not _has_code(timeline):
        yield "No name was looked up, since there is no code here."


def _unread(analysis: Analysis) -> Iterator[str]:
    project = analysis.project
    notes = (note for tree in analysis.trees for note in tree.files.values() if note.role is Role.LIVE)
    if unread := [note.path for note in notes if note.unreadable and project.is_named(note.path)]:
        names = listing([analysis.shown(path) for path in unread])
        yield f"The audit leaves out {counted(len(unread), 'note')} that it cannot read: {names}. A lint says why."
