"""Later changes that speak of the same things as a line."""

from collections import Counter
from collections.abc import Iterator, Sequence
from functools import partial
from math import log, log2

from memlint import paths
from memlint.audit.clues import FAIR, WEAK, Clue
from memlint.audit.pages import Line
from memlint.audit.scene import Scene
from memlint.audit.timeline import UNCOMMITTED, Step
from memlint.audit.words import words_of
from memlint.graph.code_words import is_code
from memlint.patterns import regex
from memlint.source.log import Commit
from memlint.wording import listing

# A change to more files than this is about none of them.
_MOST_FILES = 40
# What one word scores that is in one commit of fifty, and on one line of fifty.
_FAIR_SCORE = 15
_LEAST_WEIGHT = FAIR / 10
# So many of the newest changes are compared line by line.
_DIFFS_READ = 3
_COMPOUND_NAME = regex(r"\b[A-Za-z][A-Za-z0-9]*?(?:[a-z0-9][A-Z]|_[A-Za-z0-9])\w*+")


def later_commits(scene: Scene) -> Iterator[Clue]:
    """For each line, the change that shares most with it, and the best that its reader has not seen."""
    steps = [(step, words_of(step.subject), _file_words(scene, step)) for step in scene.timeline.recent]
    counts = Counter(word for _, said, named in steps for word in said | named)
    best: dict[tuple[Line, bool], Clue] = {}
    for step, said, named in steps:
        commit, say = step.commit, partial(_same_subject, scene, step)
        worth = {word: log(2 + len(steps) / counts[word]) * (1 if word in said else 0.5) for word in said | named}
        for line, shared in scene.words.sharing(worth):
            score = sum(worth[word] * scene.words.rarity(word) for word in shared) / _FAIR_SCORE
            weight = score * _recency(commit)
            if weight >= _LEAST_WEIGHT and line.is_older_than(commit):
                key = line, line.page.is_news(line, commit)
                if key not in best or weight > best[key].weight:
                    best[key] = Clue(line, "later-commit", weight, commit, say, shared, commit)
    yield from best.values()


def edited_names(scene: Scene) -> Iterator[Clue]:
    """Names on the lines of code that the newest changes rewrote. A subject may not tell, or not be written yet."""
    edits: dict[str, tuple[Commit, str]] = {}
    for step in scene.timeline.recent[:_DIFFS_READ]:
        for path, names in _rewritten_names(scene, step):
            edits = dict.fromkeys(names, (step.commit, path)) | edits
    if not edits:
        return
    for line in scene.lines:
        for name in _COMPOUND_NAME.findall(line.text):
            if name in edits and line.is_older_than(commit := edits[name][0]):
                say = partial(_edited, scene, *edits[name])
                yield Clue(line, "edited-code", WEAK * _recency(commit), edits[name], say, [name], commit)


def _recency(commit: Commit) -> float:
    return 1 / log2(2 + max(commit.age, 0))


def _code_files(scene: Scene, step: Step) -> list[str]:
    files = [path for path in step.files if not scene.is_memory(path)]
    return files if len(files) <= _MOST_FILES else []


def _file_words(scene: Scene, step: Step) -> set[str]:
    return words_of(" ".join(map(paths.stem_of, _code_files(scene, step))))


def _rewritten_names(scene: Scene, step: Step) -> Iterator[tuple[str, list[str]]]:
    timeline = scene.timeline
    for path in filter(is_code, _code_files(scene, step)):
        if before := timeline.text(step.files[path]):
            after = timeline.text_after(step.commit, path)
            lost = set(map(str.strip, before.split("\n"))).difference(map(str.strip, after.split("\n")))
            # A name that left the file has moved, or is gone and has a lead of its own.
            yield path, [name for name in set(_COMPOUND_NAME.findall("\n".join(lost))) if name in after]


def _same_subject(scene: Scene, step: Step, shared: Sequence[str]) -> str:
    files = [path for path in _code_files(scene, step) if not words_of(paths.stem_of(path)).isdisjoint(shared)]
    is_told = step.commit != UNCOMMITTED and words_of(step.subject).issuperset(shared)
    where = f", and changed {listing(files, 1)}" if files and not is_told else ""
    # The others are pieces of a secret.
    visible = words_of(" ".join(map(scene.masked, [step.subject, *map(paths.stem_of, files)])))
    words = [word for word in shared if word in visible]
    return f"{scene.change(step.commit)} came later{where}{f'; it shares {listing(words, 4)}' if words else ''}."


def _edited(scene: Scene, commit: Commit, path: str, names: Sequence[str]) -> str:
    return f"{scene.change(commit)} rewrote lines with {listing(names)} in `{path}`."
