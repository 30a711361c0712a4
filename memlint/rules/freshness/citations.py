"""Repository paths that notes cite in passing, and which of them are gone."""

import re
from collections.abc import Callable, Iterator
from typing import NamedTuple

from memlint import paths
from memlint.graph import Note, Tree
from memlint.model import Edit, Fix, Problem, Span
from memlint.parse.spans import SpanSet
from memlint.patterns import regex
from memlint.report import Skipped
from memlint.rules.registry import FRESHNESS, Focus, Results, in_focus
from memlint.systems.locations import project_of

_PATH = regex(r"(?<![\w./~$<>{}*@:\\-])(?:\./)?([\w.@+-]++(?:/[\w.@+-]++)*+)(?![*<{]|/[*<{$])")
_SAYS_GONE = regex(
    r"\b(?:removed|deleted|renamed|moved|retired|replaced|dropped|formerly|no longer|used to|superseded)\b",
    re.IGNORECASE,
)
_MOST_PLAIN_SEARCHES = 20


class Citation(NamedTuple):
    note: Note
    span: Span
    path: str
    renamed_to: str | None
    when: str


def _cited(tree: Tree, note: Note, is_gone: Callable[[str], bool]) -> Iterator[tuple[Span, str, str]]:
    """Each span with the path that it names, and the folder that it is written from."""
    document, project = note.document, project_of(tree.root)
    links = None
    for match in _PATH.finditer(document.text):
        written = match[1].rstrip("./")
        for folder in (project, "") if project else ("",):
            path = f"{folder}/{written}" if folder else written
            if not is_gone(path) or tree.snapshot.find(paths.join(project, written)) is not None:
                continue
            span = Span(match.start(1), match.start(1) + len(written))
            # A word with no slash is a path only in backticks, and only if it looks like a file.
            in_code = span.start in document.outline.verbatim and span.start not in document.outline.verbatim_blocks
            if "/" not in written and not (in_code and ("." in written or document.text.startswith("/", span.end))):
                continue
            if links is None:
                entries = tree.index.entries.get(note.path, [])
                links = SpanSet(
                    [*(link.span for link in document.links), *(entry.reference.link.span for entry in entries)]
                )
            line = document.lines.around(span.start)
            context = (
                document[Span(max(line.start, span.start - 200), span.start)]
                + " "
                + document[Span(span.end, min(line.end, span.end + 200))]
            )
            if span.start not in links and not _SAYS_GONE.search(context) and not tree.ignores.covers(path):
                yield span, path, folder
            break


def _as_written_from(folder: str, path: str | None) -> str | None:
    return paths.relative(path, folder) if path and folder else path


def removed_by_change(tree: Tree, notes: list[Note]) -> Iterator[Citation]:
    gone = tree.change.removed
    names = {paths.name_of(path) for path in gone}
    for note in notes if gone else ():
        if len(names) > _MOST_PLAIN_SEARCHES or any(name in note.document.text for name in names):
            for span, path, folder in _cited(tree, note, gone.__contains__):
                yield Citation(
                    note, span, path, _as_written_from(folder, tree.change.renames.get(path)), "by this change"
                )


def removed_in_history(tree: Tree, notes: list[Note]) -> Iterator[Citation]:
    history = tree.facts.history
    if history is None:
        return
    removals = {path: removal for path, removal in history.removals.items() if path not in tree.snapshot.modes}
    for note in notes if removals else ():
        for span, path, folder in _cited(tree, note, removals.__contains__):
            removal = removals[path]
            written = history.written(note.source, note.document[note.document.lines.around(span.start)])
            if written and history.is_before(written, removal.commit):
                rename = removal.rename
                target = rename.target if rename and rename.target in tree.snapshot.modes else None
                yield Citation(note, span, path, _as_written_from(folder, target), f"on {removal.commit.day}")


@FRESHNESS.tree_rule("warning", "change", is_situational=True)
def removed_path(tree: Tree, focus: Focus) -> Results:
    """A note cites a repository path that was deleted or renamed.

    With `--since` and in the hook, it looks at the paths that the change removes. When selected by name it looks at all
    history: the path existed, is gone, and the line is older than its removal. A path that never existed is not judged,
    and neither is a line that says that the path is gone.

    Fix: Writes the new path of a renamed file.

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
    notes = in_focus(tree.live, focus)
    found = {(each.note, each.span): each for each in removed_by_change(tree, notes)}
    if "removed-path" in tree.settings.named:
        if gap := tree.facts.history_gap:
            yield Skipped("removed-path", gap)
        else:
            found = {(each.note, each.span): each for each in removed_in_history(tree, notes)} | found
    yield from map(_citation_problem, found.values())


def _citation_problem(citation: Citation) -> Problem:
    path, span, renamed = citation.note.path, citation.span, citation.renamed_to
    if renamed is None:
        what, step, fix = (
            f"`{citation.path}` was deleted {citation.when}.",
            "Update or remove what this note says of it.",
            None,
        )
    else:
        what, step = f"`{citation.path}` was renamed {citation.when}.", f"Write `{renamed}`."
        fix = Fix(
            f"Write `{renamed}`",
            f"git shows that `{citation.path}` was renamed to it",
            True,
            (Edit(path, span, renamed),),
        )
    return Problem(path, span, citation.path, what, step, fix, cause=citation.path)
