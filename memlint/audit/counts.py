"""Counts such as "44 tests", when files of that kind have come or changed since."""

from collections.abc import Iterator, Sequence
from functools import cache, partial

from memlint.audit.clues import WEAK, Clue
from memlint.audit.scene import Scene
from memlint.patterns import regex
from memlint.source.log import Commit
from memlint.wording import listing

_COUNT = regex(
    r"(?i)(?<![\w.#/-])(?:\d{1,5}+|three|four|five|six|seven|eight|nine|ten|eleven|twelve)\**+ (?:[a-z-]++ )??"
    r"([a-z]{3,}?)(?:ie|e)?s\b"
)


def old_counts(scene: Scene) -> Iterator[Clue]:
    @cache
    def last_growth(noun: str) -> tuple[Commit, str] | None:
        """The newest change that added or removed a file with this word in its path. A test is added inside a file."""
        for step in scene.timeline.recent:
            for path, old in step.files.items():
                is_counted = noun == "test" or not old or path not in scene.timeline.snapshot.modes
                if is_counted and noun in path.lower() and not scene.is_memory(path):
                    return step.commit, path
        return None

    for line in scene.lines:
        for match in _COUNT.finditer(line.text):
            if (growth := last_growth(match[1].lower())) and line.is_older_than(growth[0]) and not line.is_in_block:
                yield Clue(line, "count", WEAK, growth, partial(_say, scene, *growth), [match[0]], growth[0])


def _say(scene: Scene, commit: Commit, path: str, counts: Sequence[str]) -> str:
    return f"counted {listing(counts)} before {scene.change(commit)} changed `{path}`."
