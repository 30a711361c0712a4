"""Paths and names that a note cites, and that the repository lacks."""

from collections.abc import Iterator, Mapping, Sequence
from functools import partial
from itertools import islice

from memlint import paths
from memlint.audit.clues import FAIR, STRONG, WEAK, Clue
from memlint.audit.pages import Line, Page
from memlint.audit.scene import Scene
from memlint.audit.timeline import UNCOMMITTED, Timeline
from memlint.graph.code_words import CodeWords, HeldWords, is_code
from memlint.graph.endings import Endings
from memlint.graph.repository import Repository
from memlint.grouping import grouped
from memlint.model import Span
from memlint.parse.cues import Kind
from memlint.parse.symbols import cited_symbols
from memlint.patterns import regex
from memlint.rules.freshness.citations.written_paths import unspaced_paths
from memlint.source.log import Commit
from memlint.wording import listing

_CAMEL_CASE = regex(r"(?<![\w/.-])[A-Za-z][a-z0-9]++(?:[A-Z][a-z0-9]++)++(?![\w/-]|\.\w)")
# What a note says of a thing when it does not claim that the repository has it.
_NO_CLAIM: tuple[Kind, ...] = ("gone", "planned", "intended", "absent", "example")
# In one lead. Each takes a search.
_MOST_HINTS = 4
# A name that more lost files had is a kind of file, not one file.
_MOST_NAMESAKES = 5
# Of the code that holds a hint: so many lines are scanned, each for so many characters on either side of it.
_MOST_LINES_SCANNED, _REACH = 20, 300


def missing_paths(scene: Scene, here: Endings) -> Iterator[Clue]:
    repository = scene.timeline.repository
    for page in scene.pages:
        read_to = 0
        # Where readings overlap, the longest that names something stands.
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
            elif lead != "/" and _could_be_here(written, here):
                read_to = span.end
                if not scene.tree.ignores.covers(written) and _is_claimed(page, span):
                    yield Clue(page.line_at(span.start), "unknown-path", WEAK, "", partial(_no_path, here), [written])


def _could_be_here(path: str, here: Endings) -> bool:
    """Whether it is a file of code in one of the repository's folders, and no `either/or`."""
    return "/" in path and "." in paths.name_of(path) and is_code(path) and bool(here.of(path.partition("/")[0]))


def _gone_path(scene: Scene, repository: Repository, page: Page, span: Span, path: str) -> Iterator[Clue]:
    stance, line = page.note.stance(span), page.line_at(span.start)
    if stance.says("gone") or repository.ignores.covers(path) or repository.snapshot.passes_through_file(path):
        return
    arose, cause = (_removal(repository, each) for each in (path, _top(repository, path)))
    is_firm = arose is not None and line.is_older_than(arose) and not stance.says("past")
    say = partial(_fates, scene, repository)
    yield Clue(line, "gone-path", STRONG if is_firm else FAIR, cause, say, [path], arose, is_firm)


def _removal(repository: Repository, path: str) -> Commit | None:
    """None for a merge."""
    commit, files = repository.removal(path)
    return commit or (UNCOMMITTED if files else None)


def _top(repository: Repository, path: str) -> str:
    """The highest folder that went with a path, or else the path."""
    return min((each for each in (path, *paths.ancestors(path)) if each in repository.gone), key=len)


def _fates(scene: Scene, repository: Repository, cited: Sequence[str]) -> str:
    by_top = grouped(cited, partial(_top, repository))
    shown = cited if len(cited) == 1 else [own[0] if len(own) == 1 else top for top, own in by_top.items()]
    commit = _removal(repository, cited[0] if len(cited) == 1 else next(iter(by_top)))
    hints = {path: _whereabouts(repository, path) for path in shown[:_MOST_HINTS]}
    return f"{_with_hints(shown, hints)} went in {scene.change(commit) if commit else 'a merge'}."


def _whereabouts(repository: Repository, path: str) -> str:
    fate = repository.fate(path)
    return _hint("now" if fate.is_certain else "perhaps now", fate.successor or _namesake(repository.endings, path))


def _namesake(here: Endings, path: str) -> str | None:
    namesakes = here.of(paths.name_of(path))
    return namesakes[0] if len(namesakes) == 1 else None


def _no_path(here: Endings, cited: Sequence[str]) -> str:
    return f"no file is at {_with_hints(cited, {path: _hint('but see', _namesake(here, path)) for path in cited})}."


def missing_names(scenes: Sequence[Scene], timeline: Timeline) -> Iterator[tuple[Scene, Clue]]:
    """For all trees of a repository at once, since it takes a pass over history."""
    code = timeline.repository.code if timeline.repository and timeline.commits else None
    held = code or HeldWords(timeline.snapshot)
    cited = [(scene, page, _cited_names(page)) for scene in scenes for page in scene.pages]
    stems = set(map(paths.stem_of, {*timeline.snapshot.modes, *scenes[0].tree.snapshot.modes}))
    absent = held.absent({name for _, _, names in cited for name, _ in names.values()} - stems)
    losses = code.losses(absent) if code else {}
    for scene, page, names in cited:
        for span, (name, is_set_as_code) in names.items():
            if code and name in losses:
                if not page.note.stance(span).says("gone"):
                    yield scene, _gone_name(scene, code, page.line_at(span.start), span, name, is_set_as_code)
            elif name in absent and is_set_as_code and _is_claimed(page, span):
                say = partial(_no_name, scene, held)
                yield scene, Clue(page.line_at(span.start), "unknown-name", WEAK, "", say, [name])


def _cited_names(page: Page) -> dict[Span, tuple[str, bool]]:
    """Each name, and whether it is set as code. A bare one counts only if the code once had it."""
    document = page.note.document
    # A block of code is mostly illustration.
    bare = (match for match in _CAMEL_CASE.finditer(page.text) if match.start() not in document.outline.verbatim_blocks)
    found = {Span(*match.span()): (match[0], False) for match in bare}
    symbols = ((span, name) for span, name in cited_symbols(document) if page.is_readable(span))
    # Where the file of `path::name` is gone too, that has a lead of its own.
    return found | {span: (name, True) for span, name in symbols}


def _gone_name(scene: Scene, code: CodeWords, line: Line, span: Span, name: str, is_set_as_code: bool) -> Clue:
    arose = code.losses([name])[name].commit or (
        UNCOMMITTED if code.files_with(name, scene.timeline.commits[0]) else None
    )
    is_firm = bool(is_set_as_code and arose and line.is_older_than(arose))
    is_firm = is_firm and not line.page.note.stance(span).says("past")
    say = partial(_losses, scene, code, arose)
    return Clue(line, "gone-name", STRONG if is_firm else FAIR, arose, say, [name], arose, is_firm)


def _losses(scene: Scene, code: CodeWords, commit: Commit | None, names: Sequence[str]) -> str:
    losses = code.losses(names)
    hints = {name: _name_hint(scene, code, "perhaps now", code.successor(losses[name])) for name in names[:_MOST_HINTS]}
    files = listing(list(dict.fromkeys(losses[name].path for name in names)), 1)
    return f"{_with_hints(names, hints)} left {files} in {scene.change(commit) if commit else 'a merge'}."


def _no_name(scene: Scene, held: HeldWords, names: Sequence[str]) -> str:
    hints = {
        name: _name_hint(scene, held, "nearest", held.nearest(name.rpartition("::")[2])) for name in names[:_MOST_HINTS]
    }
    return f"no code has {_with_hints(names, hints)}."


def _name_hint(scene: Scene, held: HeldWords, label: str, word: str | None) -> str:
    """A word of the code may be a password, and only its line can show that."""
    if not word:
        return ""
    lines = (line.partition(word) for line in islice(held.lines_with(word), _MOST_LINES_SCANNED))
    is_shown = all(word in scene.masked(before[-_REACH:] + word + after[:_REACH]) for before, _, after in lines)
    return _hint(label, word) if is_shown else ""


def _hint(label: str, thing: str | None) -> str:
    return f" ({label} `{thing}`)" if thing else ""


def _with_hints(things: Sequence[str], hints: Mapping[str, str]) -> str:
    return ", ".join(f"`{each}`{hints.get(each, '')}" for each in things)


def _is_claimed(page: Page, span: Span) -> bool:
    return not any(map(page.note.stance(span).says, _NO_CLAIM))
