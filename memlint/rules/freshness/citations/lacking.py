"""The paths and tasks that a note's new lines name, and that the repository lacks.

That proves nothing, so it is never a finding. It is worth a word to whoever has just written the line.
"""

from collections.abc import Iterator
from typing import TYPE_CHECKING

from memlint import paths
from memlint.graph import Note, Tree
from memlint.model import Problem, Span
from memlint.parse.cues import Kind
from memlint.parse.spans import SpanSet
from memlint.patterns import regex
from memlint.rules.freshness.citations import evidence, manifests, tasks
from memlint.rules.freshness.citations.removed_names import TASKS, answerer
from memlint.rules.freshness.citations.written_paths import WrittenPath, spaced_paths, unspaced_paths
from memlint.systems.locations import project_of, task_runner_of

if TYPE_CHECKING:
    from memlint.graph.repository import Repository
    from memlint.source.snapshot import Snapshot

_NOT_SAID_TO_BE_HERE: tuple[Kind, ...] = ("gone", "planned", "intended", "absent", "example")
_LINE = regex(r".+")
_EXTENSION = regex(r"(?<=[^/.])\.[a-z][a-z0-9]{0,5}$")
_IN_ANY_PROJECT = {".json", ".md", ".py", ".sh", ".toml", ".yaml", ".yml"}
_PLACEHOLDER = regex(
    r"\.\.|YYYY|(?<![A-Z])(?:N+|X+)(?![A-Za-z])|(?i:xxx|path/to/|\b(?:foo|bar|baz|xyz)\b|(?:^|/)(?:my|your)[-_])"
)
# The path is only the start of a pattern, of a call or of an address.
_GOES_ON = regex(r"[/\\.]?(?:[<{$\[]|\*(?!\*(?![/.*`]))|\.\.\.|…)|[(?=@]\w|\(\)|/\(")
# An absolute path earlier in the same command or code span: this is its end, after a space, or is relative to it.
_AFTER_ABSOLUTE = regex(r"(?:\b[A-Za-z]:[\\/]|\bcd +[~/$]|(?<=`)~?/\w)[^`\n]*$")
_REACH = 200
# A host, a scoped package, or a list such as `a.py/b.py`.
_NO_FOLDER = regex(r"(?:^|/)(?:@|[^/.][^/]*\.[A-Za-z]+/)")


def lacking_names(tree: Tree, note: Note) -> Iterator[tuple[str, Problem]]:
    """Each name once, with the rule that judges its kind of citation."""
    repository = tree.facts.find_owner() or evidence.repository_of(tree)
    # A tree that is a repository of its own speaks of some other.
    if repository is None or (repository.snapshot is tree.snapshot and not tree.root and tree.holds("x/x.md")):
        return
    document = note.document
    old = {line.strip() for earlier in tree.change.earlier(note) for line in earlier.text.split("\n")}
    new = SpanSet(Span(*line.span()) for line in _LINE.finditer(document.text) if line[0].strip() not in old)
    named = [
        *(("removed-path", span, f"`{path}`") for span, path in _paths(tree, repository, note, new)),
        *(("removed-command", span, f"task `{task}`") for span, task in _tasks(tree, repository, note, new)),
    ]
    # What one line says of a name holds for the others.
    passed = {name for _, span, name in named if any(map(note.stance(span).says, _NOT_SAID_TO_BE_HERE))}
    for rule, span, name in named:
        if name not in passed:
            passed.add(name)
            yield rule, Problem(note.path, span, name, f"The repository has no {name}.", "")


def _paths(tree: Tree, repository: "Repository", note: Note, new: SpanSet) -> Iterator[tuple[Span, str]]:
    document, outline = note.document, note.document.outline
    readings = [each for each in unspaced_paths(document.text) if each.span.start in new]
    if not (wanted := [each for each in readings if "/" in each.path or each.lead == "./"]):
        return
    homes = ("", project_of(tree.root), tree.root, note.folder) if repository.snapshot is tree.snapshot else ("",)
    # Links have rules of their own. Where readings overlap, one that names something stands for all.
    entries = (each.reference.link for each in tree.index.entries.get(note.path, ()))
    settled = SpanSet(
        [
            *(link.span for link in (*document.links, *entries)),
            *(link.span for link in outline.inline_links),
            *(each.span for each in (*wanted, *spaced_paths(document)) if repository.endings.of(each.path)),
        ]
    )
    # Where git ignores the tree, it ignores any path inside it, which says nothing of that path.
    telling = homes[:2] if len(homes) > 1 and repository.ignores.covers(note.path) else homes
    lacking = [
        each
        for each in wanted
        if not any(settled.overlapping(*each.span))
        and not _is_something_else(note, each)
        and not any(_may_be_there(repository, paths.join(home, each.path)) for home in homes)
        and not any(repository.ignores.covers(paths.join(home, each.path)) for home in telling)
    ]
    snapshot, strangers = repository.snapshot, []
    for span, path, _ in lacking:
        extension = _EXTENSION.search(path)
        is_usual_file = extension and extension[0] in snapshot.derived(_extensions)
        if any(paths.join(home, path.partition("/")[0]) in snapshot.folders for home in homes):
            is_shaped = extension or document.text.startswith("/", span.end)
            if is_usual_file or (is_shaped and span.start in outline.verbatim):
                yield span, path
        elif is_usual_file and span.start in outline.verbatim:
            strangers.append((span, path))
    # With its first folder missing too, one path may be a slip. Several are of some other project.
    if len({path for _, path in strangers}) == 1:
        yield from strangers


def _is_something_else(note: Note, words: WrittenPath) -> bool:
    """Such as an outside path, a route, a pattern, a package, the text of a link, or anything in a listing."""
    (start, end), path, lead = words
    text = note.document.text
    if lead == "/" or not path.isascii() or _GOES_ON.match(text, end) or text.startswith(("](", "`]("), end):
        return True
    if _AFTER_ABSOLUTE.search(text, max(0, start - _REACH), start):
        return True
    return bool(_PLACEHOLDER.search(path) or _NO_FOLDER.search(path)) or tasks.is_listing(note.document, start)


def _extensions(snapshot: "Snapshot") -> set[str]:
    return _IN_ANY_PROJECT | {match[0] for path in snapshot.modes if (match := _EXTENSION.search(path))}


def _may_be_there(repository: "Repository", path: str) -> bool:
    snapshot = repository.snapshot
    return snapshot.find(path) is not None or snapshot.passes_through_file(path) or snapshot.is_on_disk(path)


def _tasks(tree: Tree, repository: "Repository", note: Note, new: SpanSet) -> Iterator[tuple[Span, str]]:
    """Only for a runner that the repository uses, and a name that no file or program may answer to."""
    if not any(span.start in new for span, _ in tasks.cited_tasks(note)):
        return
    snapshot, held = repository.snapshot, repository.names(TASKS).held
    runners = {task_runner_of(path) for path in snapshot.modes if manifests.is_manifest(path)}
    for span, name in tasks.cited_tasks(note, held):
        runner, _, task = name.partition(" ")
        is_plain = task.isascii() and "." not in task and "/" not in task
        is_wanted = span.start in new and is_plain and runner.replace("bin", "npm") in runners
        if is_wanted and name not in held and not tree.derived(answerer, repository)(name):
            yield span, task
