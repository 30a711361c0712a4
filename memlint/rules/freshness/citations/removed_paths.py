"""Files and folders that notes cite in passing, and that are gone."""

from collections.abc import Container, Iterator
from typing import TYPE_CHECKING, NamedTuple

from memlint import paths
from memlint.graph import Note, Tree
from memlint.graph.note import Role
from memlint.model import Edit, Fix, Problem, Span
from memlint.parse.spans import SpanSet
from memlint.patterns import regex
from memlint.rules.freshness.citations import evidence
from memlint.rules.freshness.citations.context import records_past, says_gone
from memlint.rules.freshness.citations.drawings import root_entries
from memlint.rules.registry import FRESHNESS, Focus, Results, in_focus, instructions_in
from memlint.systems.locations import project_of

if TYPE_CHECKING:
    from memlint.graph.repository import Fate, Repository

# A word with no slash is a path only if it has a dot. A slash may stand for the root at the start of a word.
_PATH = regex(
    r"(?<![\w./~$<>{}@:+\\-])(?<![^*]\*)(?:\./|(?<![^\s`(])/)?"
    r"(?=[\w@+-]*+[./])([\w.@+-]++(?:/[\w.@+-]++)*+)(?![<{]|\*(?!\*))"
)
# Web frameworks name folders `(group)` and `[parameter]`.
_ROUTE = regex(r"(?:/(?:\([\w.-]++\)|\[{1,2}+[\w.-]++\]{1,2}+|[\w.@+-]++)){1,20}+")
_PLAIN_PATH = regex(r"[\w.@+/-]+")
_GOES_ON = regex(r"/[*<{$(\[]")
_MOST_PLAIN_SEARCHES = 20


class Citation(NamedTuple):
    note: Note
    span: Span
    path: str
    # The folder that it is written from.
    folder: str
    # A name in a drawn tree may be of another folder, and `/a/b` may be a URL or a path of the system.
    is_root_guessed: bool = False


@FRESHNESS.tree_rule("warning", "change", is_situational=True)
def removed_path(tree: Tree, focus: Focus) -> Results:
    """A note cites a file or folder that was deleted or renamed.

    The path existed when the line was written, and is gone. With `--since` and in the hook it looks at what the change
    removes; otherwise, or when selected by name, at all history. A path that never existed is not judged, and neither
    is a clause that says that it is gone. In a dated line or section, a log, a review or a plan it is only info.
    In `CLAUDE.md` and its kin, only paths into a tree are judged.

    Fix: Writes the new path. Unsafe unless the rename is certain and the note speaks of the present.

    Bad:
        ==> .memory/release.md (committed) <==
        Run `tools/pack.sh` first.
        ==> tools/pack.sh (committed, then renamed to tools/bundle.sh) <==
        tar czf out.tgz src

    Good:
        ==> .memory/release.md <==
        Run `tools/bundle.sh` first.
        ==> tools/bundle.sh <==
        tar czf out.tgz src
    """
    reads_history = evidence.reads_history(tree, "removed-path")
    if not reads_history and not tree.change.removed:
        return
    repository, notes = evidence.repository_of(tree), in_focus(tree.live, focus) + instructions_in(tree, focus)
    found: dict[tuple[str, Span], Problem] = {}
    if repository:
        problems = [
            *(_in_history(tree, repository, notes) if reads_history else ()),
            *_in_change(tree, repository, notes),
        ]
        found = {(each.path, each.span): each for each in problems}
    yield from found.values()
    if reads_history:
        yield from evidence.gaps(tree, "removed-path", repository)


def cited_paths(tree: Tree) -> tuple[set[str], set[str], str]:
    """For a summary: the cited paths that exist, those that all history shows were removed, and what it cannot tell."""
    repository = evidence.repository_of(tree)
    snapshot = repository.snapshot if repository else tree.snapshot
    homes = dict.fromkeys((project_of(tree.root) if snapshot is tree.snapshot else "", ""))
    words = {match[1].rstrip(".") for note in tree.live for match in _PATH.finditer(note.document.text)}
    written = [word for word in words if "/" in word or "." in word]
    found = {snapshot.find(paths.join(home, each)) for each in written for home in homes}
    outside = {path for path in found if path and path != tree.root and path not in tree.files}
    if repository is None:
        return outside, set(), tree.facts.history_gap
    removed = {problem.subject for problem in _in_history(tree, repository, tree.live)}
    return outside, removed, repository.history.shortfall


def _in_change(tree: Tree, repository: "Repository", notes: list[Note]) -> Iterator[Problem]:
    change = tree.change
    names = {paths.name_of(path) for path in change.removed}
    for note in notes if names else ():
        if len(names) > _MOST_PLAIN_SEARCHES or any(name in note.document.text for name in names):
            for citation in _cited(tree, repository, note, change.removed):
                if evidence.was_cited(tree, note, note.document[citation.span]):
                    fate = repository.fate_in_change(citation.path, change.snapshots[0], change.rename_of)
                    yield _problem(tree, repository, citation, fate, " by this change", evidence.PROVED)


def _in_history(tree: Tree, repository: "Repository", notes: list[Note]) -> Iterator[Problem]:
    for note in notes if notes and repository.gone else ():
        for citation in _cited(tree, repository, note, repository.gone):
            if proof := _proof(tree, repository, citation):
                fate = repository.fate(citation.path)
                when = f" on {fate.removed_by.day}" if fate.removed_by else ""
                yield _problem(tree, repository, citation, fate, when, proof)


def _proof(tree: Tree, repository: "Repository", citation: Citation) -> int:
    note, span, path, *_ = citation
    return evidence.proof(tree, repository, note, span, lambda commit: repository.existed(path, commit))


def _cited(tree: Tree, repository: "Repository", note: Note, gone: Container[str]) -> Iterator[Citation]:
    document, snapshot = note.document, repository.snapshot
    project = project_of(tree.root) if snapshot is tree.snapshot else ""
    if note.role is Role.INSTRUCTION:
        # Only what it says of the tree is ours to judge.
        cited = (each for each in tree.references(note) if each.link.kind == "citation" and each.path in gone)
        yield from (
            Citation(note, each.link.span, each.path, each.link.key)
            for each in cited
            if not says_gone(note, each.link.span)
        )
        return
    for match in _PATH.finditer(document.text):
        written = match[1].rstrip("./")
        if route := _ROUTE.match(document.text, match.end()):
            whole = match[1] + route[0].rstrip(".")
            written = whole if whole in gone or f"{project}/{whole}" in gone else written
        folder = project if project and f"{project}/{written}" in gone else ""
        path = f"{folder}/{written}" if folder else written
        if path not in gone or snapshot.find(paths.join(project, written)) is not None:
            continue
        span = Span(match.start(1), match.start(1) + len(written))
        in_code = span.start in document.outline.verbatim and span.start not in document.outline.verbatim_blocks
        looks_like_file = "." in written or document.text.startswith("/", span.end)
        if match[0].startswith("/") and "/" not in written:
            continue
        is_bare = "/" not in match[0] and not (in_code and looks_like_file)
        if is_bare and span.start not in tree.derived(root_entries, note, repository, project):
            continue
        # It may still be there: behind a symlink, in a submodule, or on the disk alone.
        if snapshot.passes_through_file(path) or (repository.ignores.covers(path) and snapshot.is_on_disk(path)):
            continue
        if span.start not in tree.derived(_link_spans, note) and not says_gone(note, span):
            yield Citation(note, span, path, folder, is_bare or match[0].startswith("/"))


def _link_spans(tree: Tree, note: Note) -> SpanSet:
    """The link rules judge these."""
    entries = tree.index.entries.get(note.path, [])
    return SpanSet([*(link.span for link in note.document.links), *(each.reference.link.span for each in entries)])


def _may_mean_another(repository: "Repository", citation: Citation, fate: "Fate") -> bool:
    """Whether it could be a name or a partial path of something that is still here, or be made by a build."""
    snapshot, written = repository.snapshot, citation.note.document[citation.span]
    namesakes = (*snapshot.by_name.get(paths.name_of(written), ()), *snapshot.folders)
    is_partial = any(each.endswith(f"/{written}") and each != fate.successor for each in namesakes)
    covers = repository.ignores.covers
    is_built = covers(citation.path) or all(map(covers, repository.gone.get(citation.path) or [citation.path]))
    return (is_partial and not ("/" in written and fate.is_certain)) or is_built or citation.is_root_guessed


def _problem(tree: Tree, repository: "Repository", citation: Citation, fate: "Fate", when: str, proof: int) -> Problem:
    note, span, path, folder, _ = citation
    is_doubtful = (
        proof != evidence.PROVED or records_past(tree, note, span) or _may_mean_another(repository, citation, fate)
    )
    what, step, fix = f"`{path}` was deleted{when}.", "Update or remove what this note says of it.", None
    if fate.successor:
        new = paths.relative(fate.successor, folder) if folder else fate.successor
        what = f"`{path}` was renamed{when}."
        step = f"Write `{new}`." if fate.is_certain else f"Write `{new}`, if that is what took its place."
        is_plain = _PLAIN_PATH.fullmatch(new) and not _GOES_ON.match(note.document.text, span.end)
        is_safe = fate.is_certain and not is_doubtful and bool(is_plain)
        reason = f"git shows that `{path}` was renamed to it" if fate.is_certain else f"it is much like `{path}`"
        fix = Fix(f"Write `{new}`", reason, is_safe, (Edit(note.path, span, new),))
    return Problem(note.path, span, path, what, step, fix, severity="info" if is_doubtful else None, cause=path)
