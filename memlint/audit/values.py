"""Versions and constants to which the repository now gives another value."""

from collections.abc import Callable, Iterator, Sequence
from functools import cache, cached_property, partial
from itertools import islice

from memlint.audit.clues import FAIR, STRONG, Clue
from memlint.audit.pages import Line
from memlint.audit.scene import Scene
from memlint.audit.timeline import Timeline
from memlint.graph.code_words import is_code
from memlint.graph.names import texts_of
from memlint.model import Span
from memlint.patterns import regex
from memlint.source.log import Commit

_MANIFEST = regex(
    r"(?:^|/)(?:(?:package|composer|deno)\.json|(?:pyproject|Cargo|libs\.versions|mise)\.toml|requirements[\w-]*\.txt"
    r"|go\.mod|Gemfile|pubspec\.yaml|\.tool-versions)$"
)
_DEPENDENCY = regex(
    r"""(?<![\w@/.-])([A-Za-z@][\w@/.-]*+)(?:\[[\w,-]*+\])?["':=, \t^~>]++"""
    r"""(?:\{ *version *= *"[\^~]?)?v?(\d++(?:\.\d++)*+)"""
)
# "5.9+" allows any later one.
_STATED_VERSION = regex(
    r"(?<![\w@/.-])([A-Za-z@][\w/.-]*+)[`*]*+(?:[ @(:|=]{1,3}+[`*]*+[v^~]?)(\d++(?:\.\d++)*+)(?!\+|[\w%-]| or )"
)
_NUMBER = r"(-?\d[\d_]*+(?:\.\d++)?+)"
_NAME = r"\b([A-Z][A-Z0-9]*+(?:_[A-Z0-9]++)++)"
_STATED_CONSTANT = regex(
    rf"{_NAME}[`*]*+ ?(?:[=:(|]|(?:is )?set to|is(?: now)?|of|defaults to) ?[`*]*+{_NUMBER}(?![,.]\d| ?[*×])"
)
_ASSIGNED = regex(rf"[=:] ?{_NUMBER}(?=[ \t]*+(?:[;,#\n]|//|$))")
_ASSIGNEE = regex(rf"{_NAME}(?: ?: ?[\w\[\]]++| \w++)? *$")
_MOST_VERSIONS_READ = 50

Reader = Callable[[str], Iterator[tuple[str, str]]]


def _dependencies(text: str) -> Iterator[tuple[str, str]]:
    return ((name.lower(), version) for name, version in _DEPENDENCY.findall(text))


def _constants(text: str) -> Iterator[tuple[str, str]]:
    for value in _ASSIGNED.finditer(text):
        start = max(value.start() - 100, text.rfind("\n", max(0, value.start() - 100), value.start()), 0)
        if name := _ASSIGNEE.search(text, start, value.start()):
            yield name[1], _plain_number(value[1])


def _plain_number(written: str) -> str:
    return written.replace("_", "").removesuffix(".0")


class Values:
    """Of one kind, in one repository."""

    def __init__(self, timeline: Timeline, is_source: Callable[[str], object], read: Reader) -> None:
        self._timeline, self._is_source, self._read = timeline, is_source, read
        self._in_blob = cache(lambda blob: list(read(timeline.text(blob))))

    @cached_property
    def now(self) -> dict[str, dict[str, str]]:
        """For each name, its values, each with a file that gives it."""
        found: dict[str, dict[str, str]] = {}
        snapshot = self._timeline.snapshot
        for path, text in texts_of(snapshot, list(filter(self._is_source, snapshot.under("")))):
            for name, value in self._read(text):
                found.setdefault(name, {}).setdefault(value, path)
        return found

    def change_from(self, path: str, name: str, is_stated: Callable[[str], bool]) -> Commit | None:
        """The last change before which the file gave the stated value."""
        for commit, blob in islice(self._timeline.changes_to(path), _MOST_VERSIONS_READ):
            if any(each == name and is_stated(value) for each, value in self._in_blob(blob)):
                return commit
        return None


def versions_in(timeline: Timeline) -> Values:
    return Values(timeline, lambda path: _MANIFEST.search(path) and "node_modules/" not in path, _dependencies)


def constants_in(timeline: Timeline) -> Values:
    return Values(timeline, is_code, _constants)


def other_versions(scene: Scene, versions: Values) -> Iterator[Clue]:
    if not versions.now:
        return
    for line in scene.lines:
        for match in _STATED_VERSION.finditer(line.text):
            word, stated = match[1].lower(), match[2]
            name = word if word in versions.now else word.removesuffix("js").removesuffix(".")
            now, agrees = versions.now.get(name), partial(_same_version, stated)
            if not now or name == "version" or any(map(agrees, now)):
                continue
            value, path = next(iter(now.items()))
            is_major = not any(_same_version(stated.partition(".")[0], each) for each in now)
            arose = versions.change_from(path, name, agrees)
            span = Span(line.span.start + match.start(), line.span.start + match.end())
            # A manifest gives a range, and a bare number after a word may be anything.
            if arose or (is_major and "." in stated):
                yield from _clue(scene, line, span, f"{name} {value}", path, arose, is_major)


def other_constants(scene: Scene, constants: Values) -> Iterator[Clue]:
    for page in scene.pages:
        for match in _STATED_CONSTANT.finditer(page.text):
            name, stated, span = match[1], _plain_number(match[2]), Span(*match.span())
            now = constants.now.get(name, {})
            if len(now) == 1 and stated not in now:
                ((value, path),) = now.items()
                arose = constants.change_from(path, name, stated.__eq__)
                yield from _clue(scene, page.line_at(span.start), span, f"{name} = {value}", path, arose, True)


def _same_version(stated: str, value: str) -> bool:
    return all(one == other for one, other in zip(stated.split("."), value.split("."), strict=False))


def _clue(
    scene: Scene, line: Line, span: Span, now: str, path: str, arose: Commit | None, matters: bool
) -> Iterator[Clue]:
    def say(_: Sequence[str]) -> str:
        return f"`{path}` has {scene.quote(now)}{f', and has differed since {scene.change(arose)}' if arose else ''}."

    stance = line.page.note.stance(span)
    if not stance.says("gone"):
        is_firm = bool(matters and arose and line.is_older_than(arose) and not stance.says("past"))
        yield Clue(line, "other-value", STRONG if is_firm else FAIR, now, say, (), arose, is_firm)
