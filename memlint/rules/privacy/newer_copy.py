"""Which was written last: a published note, or the agent's private copy of it."""

from datetime import UTC, datetime
from typing import NamedTuple

from memlint.graph import Note, Tree
from memlint.parse.document import Document

# Some file systems keep times no finer than this.
_SAME_SECONDS = 2


class Written(NamedTuple):
    time: float
    evidence: str


class Newer(NamedTuple):
    is_private: bool
    evidence: str


def newer_copy(tree: Tree, note: Note, copy: Document, copy_saved: float | None) -> Newer | None:
    """None if nothing tells. An edit by hand leaves `modified` as it was, so equal or lone values decide nothing."""
    return _later(_stated(note.document), _stated(copy)) or _later(
        _published(tree, note), None if copy_saved is None else Written(copy_saved, "file time")
    )


def _later(published: Written | None, private: Written | None) -> Newer | None:
    if published is None or private is None or abs(published.time - private.time) <= _SAME_SECONDS:
        return None
    evidence = " and ".join(dict.fromkeys((published.evidence, private.evidence)))
    return Newer(private.time > published.time, evidence)


def _stated(document: Document) -> Written | None:
    try:
        moment = datetime.fromisoformat(document.frontmatter.value("modified"))
    except ValueError:
        return None
    return Written(moment.replace(tzinfo=moment.tzinfo or UTC).timestamp(), "`modified`")


def _published(tree: Tree, note: Note) -> Written | None:
    """A checkout resets a file's time, and a commit may come long after the edit, so the earlier of the two counts."""
    saved, history = tree.snapshot.modified_at(note.source), tree.facts.history
    times = [] if saved is None else [Written(saved, "file time")]
    if history and not history.is_shallow and (committed := history.committed(note.source)):
        data, time = committed
        if Document(data).text == note.document.text:
            times.append(Written(time, "commit time"))
    return min(times, default=None)
