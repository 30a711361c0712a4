"""Counts such as "44 tests", when files of that kind have come or changed since."""

from collections.abc import Iterator, Sequence
from functools import partial

from memlint.audit.clues import WEAK, Clue
from memlint.audit.scene import Scene
from memlint.graph.code_words import is_code
from memlint.patterns import regex
from memlint.source.log import Commit
from memlint.wording import listing

_COUNT = regex(
    r"(?i)(?<![\w.#/-])(?:\d{1,5}+|three|four|five|six|seven|eight|nine|ten|eleven|twelve)\**+ (?:[a-z-]++ )??"
    r"([a-z]{4,}+)(?<=s)\b"
)
_TEST_FILE = regex(r"(?<![a-z])(?:test|spec)s?(?![a-z])|Tests?\b")


def old_counts(scene: Scene) -> Iterator[Clue]:
    if not (growth := _last_growth(scene)):
        return
    for line in scene.lines:
        for match in _COUNT.finditer(line.text):
            if (last := growth.get(match[1].lower())) and line.is_older_than(last[0]) and not line.is_in_block:
                yield Clue(line, "count", WEAK, last[0], partial(_say, scene, *last), [match[0]], last[0])


def _last_growth(scene: Scene) -> dict[str, tuple[Commit, str]]:
    """By a folder's name, the newest change that added code to it or took some away. Tests are added within files."""
    found: dict[str, tuple[Commit, str]] = {}
    for step in scene.timeline.recent:
        for path in filter(is_code, step.files):
            came_or_went = not step.files[path] or path not in scene.timeline.snapshot.modes
            for noun in path.lower().split("/")[:-1] * came_or_went + ["tests"] * bool(_TEST_FILE.search(path)):
                found.setdefault(noun, (step.commit, path))
    return found


def _say(scene: Scene, commit: Commit, path: str, counts: Sequence[str]) -> str:
    return f"counted {listing(counts)} before {scene.change(commit)} changed `{path}`."
