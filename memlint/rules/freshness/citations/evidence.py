"""Which repository a tree's citations are judged against, and whether by the change or by all history."""

from collections.abc import Callable, Iterator
from typing import TYPE_CHECKING

from memlint import doubts
from memlint.graph import Note, Tree
from memlint.model import Doubt, Skipped, Span

if TYPE_CHECKING:
    from memlint.graph.repository import Commit, Repository


def is_one_side_of_change(tree: Tree) -> bool:
    return tree.change.has_base or tree.snapshot.is_base


def judges_history(tree: Tree, rule: str = "") -> bool:
    """A change is judged by its own removals, unless `rule` is selected by name."""
    return not is_one_side_of_change(tree) or rule in tree.settings.named


def reads_history(tree: Tree, rule: str = "") -> bool:
    """A report that lists old findings takes them from what history there is, beside those of the change."""
    return judges_history(tree, rule) or tree.facts.lists_old_findings


def repository_of(tree: Tree) -> "Repository | None":
    from memlint.graph.repository import Repository

    owner = None if is_one_side_of_change(tree) else tree.derived(_owner)
    return owner or (Repository.of(tree.snapshot, tree.facts.history) if tree.facts.history else None)


def _owner(tree: Tree) -> "Repository | None":
    return tree.facts.find_owner()


def proof(
    tree: Tree, repository: "Repository", note: Note, span: Span, existed: "Callable[[Commit], bool]"
) -> list[Doubt] | None:
    """None unless the thing existed when it was cited; else any doubt of that.

    The lines of a private folder have no history, so there it is enough that the thing ever existed.
    """
    if repository.snapshot is not tree.snapshot:
        return []
    document = note.document
    known, line, words = tree.derived(_written, note), document.lines.around(span.start), document[span]
    if (line, words) not in known:
        known[line, words] = repository.written(note, document[line], words)
    if (written := known[line, words]) is None:
        return None
    return [] if existed(written[0]) else [doubts.REWORDED] if existed(written[1]) else None


def wording_doubts(note: Note, span: Span) -> list[Doubt]:
    sign = note.stance(span).says("past")
    return [doubts.RECORDS_PAST.by(sign)] if sign else []


def _written(tree: Tree, note: Note) -> "dict[tuple[Span, str], tuple[Commit, Commit] | None]":
    """Answers so far, by line and words. Each reads the whole line, which may repeat a citation thousands of times."""
    return {}


def was_cited(tree: Tree, note: Note, words: str) -> bool:
    """Whether the note had these words before the change."""
    return any(earlier is note.document or words in earlier.text for earlier in tree.change.earlier(note))


def gaps(tree: Tree, rule: str, repository: "Repository | None") -> Iterator[Skipped]:
    """What history could not tell. Ask after the rule has run, since missing blobs show only when they are read."""
    if repository is None and rule in tree.settings.named:
        yield Skipped(rule, tree.facts.history_gap)
    elif repository and (gap := repository.history.shortfall):
        yield Skipped(rule, gap)
