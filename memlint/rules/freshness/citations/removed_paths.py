"""Files and folders that notes cite in passing, and that are gone."""

from collections.abc import Iterator
from functools import cache
from typing import TYPE_CHECKING, NamedTuple

from memlint import doubts, paths
from memlint.graph import Note, Tree
from memlint.graph.endings import Endings
from memlint.graph.note import Role
from memlint.model import Doubt, Edit, Fix, Problem, Span
from memlint.parse.links import with_separators_of, with_slashes
from memlint.parse.spans import SpanSet
from memlint.patterns import regex
from memlint.rules.freshness.citations import evidence
from memlint.rules.freshness.citations.written_paths import WrittenPath, spaced_paths, unspaced_paths
from memlint.rules.registry import FRESHNESS, Focus, Results, in_focus, instructions_in
from memlint.systems.locations import project_of

if TYPE_CHECKING:
    from memlint.graph.repository import Fate, Repository

_PLAIN_PATH = regex(r"[\w.@+/-]+")
# A path of another length would push this out of line.
_BOX_EDGE = regex("[│║┃]")
# In a drawn tree, a name is in the folder above it.
_BRANCH = regex(r"(?:[├└]─+|[|`+]--) *$")
_GOES_ON = regex(r"[/\\][*<{$(\[]")
_MOST_PLAIN_SEARCHES = 20
# A name that more lost files had is a kind of file, not one file.
_MOST_NAMESAKES = 5


class Citation(NamedTuple):
    note: Note
    span: Span
    path: str
    # The folder that it is written from.
    folder: str
    # A partial path, or a name in prose or in a drawing, may be of another folder. `/a/b` may be a URL.
    is_folder_guessed: bool = False


@FRESHNESS.tree_rule("warning", "change", is_situational=True)
def removed_path(tree: Tree, focus: Focus) -> Results:
    """A note cites a file or folder that was deleted or renamed.

    The path existed when the line was written, and is gone. With `--since` and in the hook it looks at what the change
    removes; otherwise, or when selected by name, at all history. A path that never existed is not judged, and neither
    is a clause that says that it is gone. In a dated line or section, a log, a review or a plan it is only info,
    as it is when the note gives only the end of the path.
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
    if evidence.judges_history(tree, "removed-path"):
        yield from evidence.gaps(tree, "removed-path", repository)


def cited_paths(tree: Tree) -> tuple[set[str], set[str], str]:
    """For a summary: the cited paths that exist, those that history or the change removed, and what is unknown."""
    repository = evidence.repository_of(tree)
    snapshot = repository.snapshot if repository else tree.snapshot
    homes = dict.fromkeys((project_of(tree.root) if snapshot is tree.snapshot else "", ""))
    words = {each.path for note in tree.live for each in unspaced_paths(note.document.text)}
    written = [word for word in words if "/" in word or "." in word]
    found = {snapshot.find(paths.join(home, each)) for each in written for home in homes}
    outside = {path for path in found if path and path != tree.root and path not in tree.files}
    if repository is None:
        return outside, set(), tree.facts.history_gap
    problems = (*_in_history(tree, repository, tree.live), *_in_change(tree, repository, tree.live))
    return outside, {problem.subject for problem in problems}, repository.history.shortfall


def _in_change(tree: Tree, repository: "Repository", notes: list[Note]) -> Iterator[Problem]:
    change = tree.change
    gone = Endings(change.removed)
    names = gone.by_name
    fate_of = cache(lambda path: repository.fate_in_change(path, change.snapshots[0], change.renames))
    for note in notes if names else ():
        if len(names) > _MOST_PLAIN_SEARCHES or any(name.rpartition(" ")[2] in note.document.text for name in names):
            for citation in _cited(tree, repository, note, gone):
                if evidence.was_cited(tree, note, note.document[citation.span]):
                    fate = fate_of(citation.path)
                    yield _problem(tree, repository, citation, fate, " by this change", [])


def _in_history(tree: Tree, repository: "Repository", notes: list[Note]) -> Iterator[Problem]:
    for note in notes if notes and repository.gone else ():
        for citation in _cited(tree, repository, note, repository.gone_endings):
            if (proof := _proof(tree, repository, citation)) is not None:
                fate = repository.fate(citation.path)
                when = f" on {fate.removed_by.day}" if fate.removed_by else ""
                yield _problem(tree, repository, citation, fate, when, proof)


def _proof(tree: Tree, repository: "Repository", citation: Citation) -> list[Doubt] | None:
    note, span, path, *_ = citation
    return evidence.proof(tree, repository, note, span, lambda commit: repository.existed(path, commit))


def _cited(tree: Tree, repository: "Repository", note: Note, gone: Endings) -> Iterator[Citation]:
    if note.role is Role.INSTRUCTION:
        # Only what it says of the tree is ours to judge.
        for each in tree.references(note):
            is_gone = each.link.kind == "citation" and each.path in gone
            if is_gone and not note.stance(each.link.span).says("gone"):
                yield Citation(note, each.link.span, each.path, each.link.key)
        return
    snapshot, readings = repository.snapshot, list(unspaced_paths(note.document.text, gone.by_name))
    if readings or gone.has_spaces:
        readings += spaced_paths(note.document)
    # Where readings overlap, the longest that names something stands.
    read_to = 0
    for words in sorted(readings, key=lambda each: (each.span.start, -each.span.end)):
        span = words.span
        if span.start < read_to:
            continue
        meant = _meanings(tree, repository, note, words, gone) if paths.name_of(words.path) in gone.by_name else []
        if meant or repository.endings.of(words.path):
            read_to = span.end
        if meant and span.start not in tree.derived(_link_spans, note) and not note.stance(span).says("gone"):
            # It may still be there: behind a symlink, in a submodule, or on the disk alone.
            yield from (
                each
                for each in meant
                if not snapshot.passes_through_file(each.path)
                and not (repository.ignores.covers(each.path) and snapshot.is_on_disk(each.path))
            )


def _meanings(tree: Tree, repository: "Repository", note: Note, words: WrittenPath, gone: Endings) -> list[Citation]:
    """Which of the lost paths the words may stand for."""
    span, written, lead = words
    document, snapshot = note.document, repository.snapshot
    project = project_of(tree.root) if snapshot is tree.snapshot else ""
    in_block = span.start in document.outline.verbatim_blocks
    is_name = "/" not in written and lead != "./"
    is_folder_name = document.text.startswith(("/", "\\`"), span.end) and not in_block
    is_mere_word = is_name and (lead or not ("." in written or is_folder_name))
    if is_mere_word or snapshot.find(paths.join(project, written)) is not None:
        return []
    home, path = project, paths.join(project, written)
    if path not in gone:
        home, path = "", written
    is_in_prose = is_name and (in_block or span.start not in document.outline.verbatim)
    is_drawn = bool(_BRANCH.search(document.text, max(0, span.start - 20), span.start))
    is_guessed = is_in_prose or is_drawn or lead == "/" or path not in gone
    # The text of a link is judged with its target.
    if is_guessed and document.text.startswith(("](", "/](", "`]("), span.end):
        return []
    if path in gone:
        return [Citation(note, span, path, home, is_guessed)]
    ends = gone.of(written)
    if lead == "/" or not 0 < len(ends) <= _MOST_NAMESAKES or repository.endings.of(written):
        return []
    kept = (each for each in ends if not repository.ignores.covers(each))
    return [Citation(note, span, each, each.removesuffix(written).rstrip("/"), True) for each in kept]


def _link_spans(tree: Tree, note: Note) -> SpanSet:
    """The link rules judge these."""
    entries = tree.index.entries.get(note.path, [])
    return SpanSet([*(link.span for link in note.document.links), *(each.reference.link.span for each in entries)])


def _may_mean_another(repository: "Repository", citation: Citation, fate: "Fate") -> bool:
    """Whether it could be a name or a partial path of something that is still here."""
    written = with_slashes(citation.note.document[citation.span])
    is_partial = any(each not in (fate.successor, written) for each in repository.endings.of(written))
    # In a command or a Dockerfile, a folder such as `./src` is in whichever folder that runs.
    is_after_dot = citation.note.document.text.endswith(("./", ".\\"), 0, citation.span.start)
    is_loose = is_after_dot and "/" not in written and fate.files != [citation.path]
    return (is_partial and not ("/" in written and fate.is_certain)) or is_loose or citation.is_folder_guessed


def _problem(
    tree: Tree, repository: "Repository", citation: Citation, fate: "Fate", when: str, proof: list[Doubt]
) -> Problem:
    note, span, path, *_ = citation
    reasons = [*evidence.wording_doubts(note, span), *proof]
    if _may_mean_another(repository, citation, fate):
        reasons.append(doubts.OTHER_FOLDER)
    what, step, fix = f"`{path}` was deleted{when}.", "Update the path, or remove what is said of it.", None
    if repository.ignores.covers(path) or all(map(repository.ignores.covers, fate.files)):
        what, step = f"`{path}` left git{when}.", "If nothing makes it any more, remove this mention."
        reasons.insert(0, doubts.NOW_IGNORED)
    if fate.successor:
        fix = _repointing(citation, fate.successor, fate.is_certain)
        what, step = (
            f"`{path}` was renamed{when}.",
            fix.title + ("." if fate.is_certain else ", if that is what took its place."),
        )
    return Problem(note.path, span, path, what, step, fix, doubts=reasons, cause=path)


def _repointing(citation: Citation, successor: str, is_certain: bool) -> Fix:
    note, span, path, folder, is_folder_guessed = citation
    text, line = note.document.text, note.document.lines.around(span.end)
    is_from_root = not folder or (is_folder_guessed and not successor.startswith(f"{folder}/"))
    new = successor if is_from_root else paths.relative(successor, folder)
    # Where the old path could hold a space, so can the new.
    is_plain = _PLAIN_PATH.fullmatch(new.replace(" ", "") if " " in note.document[span] else new)
    new = with_separators_of(text, span, new)
    reasons = [] if is_certain else [doubts.UNCERTAIN_RENAME]
    if not is_plain or _GOES_ON.match(text, span.end) or _BOX_EDGE.search(text, span.end, line.end):
        reasons.append(doubts.NOT_PLAIN)
    shown = f"`{path}` was renamed to that" if is_certain else f"it has much of what `{path}` had"
    return doubts.doubted(Fix(f"Write `{new}`", shown, True, (Edit(note.path, span, new),)), reasons)
