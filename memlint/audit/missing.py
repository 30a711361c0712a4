"""Paths and names that a note cites, and that the repository lacks."""

from collections.abc import Iterator, Mapping, Sequence
from functools import partial

from memlint import paths
from memlint.audit.clues import FAIR, STRONG, WEAK, Clue
from memlint.audit.pages import Line, Page
from memlint.audit.scene import Scene
from memlint.audit.timeline import UNCOMMITTED, Timeline
from memlint.graph.code_words import CodeWords, Loss, is_code
from memlint.graph.endings import Endings
from memlint.graph.repository import Repository
from memlint.model import Span
from memlint.parse.symbols import cited_symbols
from memlint.patterns import regex
from memlint.rules.freshness.citations.written_paths import unspaced_paths
from memlint.source.log import Commit
from memlint.wording import listing

_CAMEL_CASE = regex(r"(?<![\w/.-])[A-Za-z][a-z0-9]++(?:[A-Z][a-z0-9]++)++(?![\w/-]|\.\w)")
_MOST_NAMED = 4
# A name that more lost files had is a kind of file, not one file.
_MOST_NAMESAKES = 5


def missing_paths(scene: Scene, here: Endings) -> Iterator[Clue]:
    repository = scene.timeline.repository
    for page in scene.pages:
        read_to = 0
        for span, written, lead in sorted(unspaced_paths(page.text), key=lambda each: (each[0].start, -each[0].end)):
            is_path = "/" in written or "." in written or page.text.startswith("/", span.end)
            if span.start < read_to or not is_path or not written:
                continue
            if here.of(written) or scene.tree.snapshot.find(paths.join(page.note.folder, written)) is not None:
                read_to = span.end
            elif repository and (ends := repository.gone_endings.of(written)):
                read_to = span.end
                if written in ends or (len(ends) <= _MOST_NAMESAKES and lead != "/"):
                    yield from _gone_path(scene, repository, page, span, written if written in ends else ends[0])
            elif "/" in written and lead != "/" and is_code(written) and here.of(written.partition("/")[0]):
                read_to = span.end
                if not scene.tree.ignores.covers(written) and _is_claimed(page, span):
                    yield Clue(page.line_at(span.start), "unknown-path", WEAK, "", partial(_no_path, here), [written])


def _gone_path(scene: Scene, repository: Repository, page: Page, span: Span, path: str) -> Iterator[Clue]:
    stance, line = page.note.stance(span), page.line_at(span.start)
    if stance.says("gone") or repository.ignores.covers(path) or repository.snapshot.passes_through_file(path):
        return
    top = min((each for each in (path, *paths.ancestors(path)) if each in repository.gone), key=len)
    arose = _removal(repository, path)
    is_firm = arose is not None and line.is_older_than(arose) and not stance.says("past")
    say = partial(_path_fate, scene, repository, top)
    yield Clue(line, "gone-path", STRONG if is_firm else FAIR, top, say, [path], arose, is_firm)


def _removal(repository: Repository, path: str) -> Commit | None:
    """As `Repository.fate` tells, without the cost of finding a successor."""
    history, files = repository.history, repository.gone[path]
    if any(file in history.head_ids for file in files):
        return UNCOMMITTED
    removals = (event.commit for file in files if not (event := history.log.by_path[file][0]).new)
    return min(removals, key=lambda commit: commit.age, default=None)


def _path_fate(scene: Scene, repository: Repository, top: str, cited: Sequence[str]) -> str:
    path = cited[0] if len(cited) == 1 else top
    fate, commit = repository.fate(path), _removal(repository, path)
    what = f"`{path}` went in {scene.change(commit) if commit else 'a merge'}"
    if fate.successor:
        return f"{what}; it is {'now' if fate.is_certain else 'probably'} `{fate.successor}`."
    namesakes = repository.endings.of(paths.name_of(path))
    return f"{what}; `{namesakes[0]}` has its name." if len(namesakes) == 1 else f"{what}."


def _no_path(here: Endings, cited: Sequence[str]) -> str:
    def hint(path: str) -> str:
        namesakes = here.of(paths.name_of(path))
        return namesakes[0] if len(namesakes) == 1 else ""

    return f"no file is at {_with_hints(cited, {path: hint(path) for path in cited[:_MOST_NAMED]}, 'but see')}."


def cited_names(page: Page) -> dict[Span, tuple[str, bool]]:
    """Each name, and whether it is set as code. A bare one counts only if the code once had it."""
    found = {Span(*match.span()): (match[0], False) for match in _CAMEL_CASE.finditer(page.text)}
    symbols = cited_symbols(page.note.document)
    return found | {span: (name.rpartition("::")[2], True) for span, name in symbols if page.is_readable(span)}


def missing_names(scenes: Sequence[Scene], timeline: Timeline, code: CodeWords) -> Iterator[tuple[Scene, Clue]]:
    """For all trees of a repository at once, since it takes a pass over history."""
    cited = [(scene, page, cited_names(page)) for scene in scenes for page in scene.pages]
    stems = {
        paths.stem_of(path) for snapshot in {timeline.snapshot, scenes[0].tree.snapshot} for path in snapshot.modes
    }
    absent = code.absent({name for _, _, names in cited for name, _ in names.values()} - stems)
    losses = code.losses(absent) if timeline.commits else {}
    for scene, page, names in cited:
        for span, (name, is_set_as_code) in names.items():
            if name in losses and not page.note.stance(span).says("gone"):
                yield scene, _gone_name(scene, code, losses, page.line_at(span.start), span, name, is_set_as_code)
            elif name in absent and is_set_as_code and _is_claimed(page, span):
                yield scene, Clue(page.line_at(span.start), "unknown-name", WEAK, "", partial(_no_name, code), [name])


def _gone_name(
    scene: Scene, code: CodeWords, losses: Mapping[str, Loss], line: Line, span: Span, name: str, is_set_as_code: bool
) -> Clue:
    loss = losses[name]
    arose = loss.commit or (UNCOMMITTED if code.holders(name, scene.timeline.commits[0]) else None)
    is_firm = bool(is_set_as_code and arose and line.is_older_than(arose))
    is_firm = is_firm and not line.page.note.stance(span).says("past")

    def say(names: Sequence[str]) -> str:
        hints = {each: code.successor(losses[each]) for each in names[:_MOST_NAMED]}
        where = listing(list(dict.fromkeys(losses[each].path for each in names)), 1)
        return (
            f"{_with_hints(names, hints, 'perhaps now')} left {where} in {scene.change(arose) if arose else 'a merge'}."
        )

    return Clue(line, "gone-name", STRONG if is_firm else FAIR, arose, say, [name], arose, is_firm)


def _no_name(code: CodeWords, names: Sequence[str]) -> str:
    return f"no code has {_with_hints(names, {each: code.nearest(each) for each in names[:_MOST_NAMED]}, 'nearest')}."


def _with_hints(things: Sequence[str], hints: Mapping[str, str | None], label: str) -> str:
    """A reader must hear of every one, so only the hints are limited."""
    return ", ".join(f"`{each}` ({label} `{hints[each]}`)" if hints.get(each) else f"`{each}`" for each in things)


def _is_claimed(page: Page, span: Span) -> bool:
    stance = page.note.stance(span)
    return not any(map(stance.says, ("gone", "planned", "intended", "absent", "example")))
