"""Which clues a reader gets: those on the most suspect lines of a tree, within a share of its lines."""

from collections.abc import Iterable, Iterator, Sequence
from math import inf, sqrt

from memlint.audit.clues import FAIR, STRONG, Clue
from memlint.audit.pages import Line, Page
from memlint.audit.scene import Scene
from memlint.grouping import grouped
from memlint.wording import counted

_SHARE_OF_LINES = 0.14
_FEWEST_LINES = 8
# A note may be obsolete as a whole when this many of its lines, and this share of them, were overtaken.
_FEWEST_OVERTAKEN, _SHARE_OVERTAKEN = 3, 0.05


def chosen(scene: Scene, clues: list[Clue]) -> list[Clue]:
    """Old clues take up room like new ones, so that a review makes the audit shorter, and lets in no weaker ones."""
    news = [clue for clue in clues if clue.is_news]
    whole = list(_overtaken(news))
    room = max(_FEWEST_LINES, int(_SHARE_OF_LINES * len(scene.lines)))
    firm = {clue.line for clue in clues if clue.is_firm}
    scores = scores_of([*clues, *whole])
    ranked = sorted(scores, key=lambda line: (-inf if line in firm else -scores[line], *_place(line)))
    least = min((scores[line] for line in ranked[:room] if line not in firm), default=inf) if ranked[room:] else 0
    left_out, new_scores = set(ranked[room:]), scores_of([*news, *whole])
    kept = {line for line, score in new_scores.items() if score >= least and line not in left_out}
    return [clue for clue in (*whole, *news) if clue.is_firm or clue.line in kept]


def _place(line: Line) -> tuple[str, int]:
    return line.page.note.path, line.number


def scores_of(clues: Iterable[Clue]) -> dict[Line, float]:
    """Clues of different kinds add up. Most repairs are to young lines, which speak of work that is going on."""
    weights: dict[Line, dict[str, float]] = {}
    for clue in clues:
        kinds = weights.setdefault(clue.line, {})
        kinds[clue.kind] = max(clue.weight, kinds.get(clue.kind, 0))
    return {line: sum(kinds.values()) * (1 + 2 / sqrt(1 + line.age)) for line, kinds in weights.items()}


def _overtaken(clues: Iterable[Clue]) -> Iterator[Clue]:
    later = (clue for clue in clues if clue.arose and clue.arose.age < clue.line.page.last_edit.age)
    overtaken = dict.fromkeys(clue.line for clue in later if clue.weight >= FAIR * 0.75)
    for page, lines in grouped(overtaken, lambda line: line.page).items():
        if len(lines) >= max(_FEWEST_OVERTAKEN, _SHARE_OVERTAKEN * len(page.lines)):
            yield _whole_note(page, len(lines))


def _whole_note(page: Page, lines: int) -> Clue:
    def say(_: Sequence[str]) -> str:
        return (
            f"changes after its last edit, on {page.last_edit.day}, bear on {counted(lines, 'line')} of"
            f" {len(page.lines):,}; the whole note may be obsolete."
        )

    return Clue(next(iter(page.lines.values())), "overtaken", STRONG * 1.5, "", say)
