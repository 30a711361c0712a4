"""Open work and stated progress, beside what has happened since."""

from collections.abc import Iterator, Sequence
from functools import lru_cache, partial

from memlint.audit.clues import FAIR, STRONG, Clue
from memlint.audit.pages import Line
from memlint.audit.scene import Scene
from memlint.audit.timeline import UNCOMMITTED
from memlint.audit.words import words_of
from memlint.model import Span
from memlint.parse.cues import CUES, Kind
from memlint.patterns import regex
from memlint.source.log import Commit
from memlint.wording import counted, listing

_KINDS: tuple[tuple[Kind, str, float], ...] = (("progress", "status", STRONG), ("open", "open-work", FAIR))
_REQUEST = regex(r"(?i)(?:(?<![\w&/])#|\b(?:PR|MR|pull request) ?[#!]?|/pull/)(\d{1,7})\b")
# Three words that are each on one line in a hundred.
_LEAST_OVERLAP = 13


def open_work(scene: Scene) -> Iterator[Clue]:
    timeline = scene.timeline
    for line in scene.lines:
        for stance, kind, weight in _KINDS:
            if not (words := _sign(line, stance)):
                continue
            if stance == "open":
                yield from _merged_requests(scene, line)
            if line.written != UNCOMMITTED or not timeline.commits:
                yield Clue(line, kind, weight, line.written, partial(_unchanged, scene, line.written), [words])
            if stance == "open" and (sequel := _sequel(scene, line)):
                yield Clue(line, "newer-note", FAIR / 4, sequel, partial(_newer, scene, sequel), (), sequel.written)


def _merged_requests(scene: Scene, line: Line) -> Iterator[Clue]:
    for number in _REQUEST.findall(line.text):
        if (merge := scene.timeline.merged.get(number)) and line.is_older_than(merge):
            yield Clue(line, "merged", STRONG, merge, partial(_merged, scene, merge), [f"#{number}"], merge, True)


def _sign(line: Line, kind: Kind) -> str:
    # A stance is slow to work out for every line, and these cues all stand in the line itself.
    if line.is_in_block or not _has_cue(line.text, kind):
        return ""
    sign = line.page.note.stance(Span(line.span.start, line.span.start)).says(kind)
    return sign.words if sign and sign.words in line.text else ""


@lru_cache(1 << 16)
def _has_cue(text: str, kind: Kind) -> bool:
    return any(cue.pattern.search(text) for cue in CUES[kind] if not cue.denies)


def _sequel(scene: Scene, line: Line) -> Line | None:
    """The newer line of another note that shares most with this one, and calls nothing open."""
    scores = {
        other: score
        for other, shared in scene.words.sharing(words_of(line.text))
        if other.page.last_edit.age < line.written.age and other.page is not line.page
        if (score := sum(map(scene.words.rarity, shared))) >= _LEAST_OVERLAP
    }
    newer = (other for other in sorted(scores, key=lambda each: -scores[each]) if line.is_older_than(other.written))
    return next((other for other in newer if not _sign(other, "open")), None)


def _merged(scene: Scene, merge: Commit, numbers: Sequence[str]) -> str:
    return f"{listing(numbers)} has merged since, in {scene.change(merge)}."


def _unchanged(scene: Scene, written: Commit, signs: Sequence[str]) -> str:
    timeline = scene.timeline
    if written == UNCOMMITTED or timeline.is_cut_off(written):
        return f"says {listing(signs)}, and there is no history to tell since when."
    return f"has said {listing(signs)} since {written.day}, {counted(written.age, 'commit')} ago."


def _newer(scene: Scene, sequel: Line, _: Sequence[str]) -> str:
    note = sequel.page.note
    return f"`{note.inner_path}:{sequel.number}` is newer, and says {scene.quote(note.document[sequel.span])}."
