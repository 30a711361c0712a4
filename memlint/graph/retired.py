"""Notes that no longer hold, by their own word or by another note's."""

import re

from memlint.graph.note import Note
from memlint.graph.tree import Tree
from memlint.patterns import regex

_RETIRED = regex(r"[\W_]*+(?:status\W++)?(?:deprecated|superseded|obsolete|outdated)\b", re.IGNORECASE)
_OPENING_LINES = 3
_CALLED_OLD = regex(r"\.md[`*), (]{1,5}+(?:(?:file|note|which|is|was|now) ){0,3}+(?:superseded|obsolete|deleted)")
_SUPERSEDES = regex(
    r"\b(?:[Ss]upersedes|[Rr]eplaces)\W{1,6}+(?:[\w.-]{1,80}+/){0,8}+([\w-]{1,120}+\.md)"
    rf"|(?<![\w-])(?=([\w-]{{1,120}}+\.md))[\w-]++{_CALLED_OLD.pattern}"
)


def is_deprecated(note: Note) -> bool:
    document, frontmatter = note.document, note.document.frontmatter
    if frontmatter.value("deprecated").lower() in ("true", "yes"):
        return True
    if frontmatter.value("superseded-by") or frontmatter.value("superseded_by"):
        return True
    opening = document.body.lstrip().split("\n", _OPENING_LINES)[:_OPENING_LINES]
    labels = (frontmatter.value("status"), document.description, document.title.rpartition("(")[2], *opening)
    return any(map(_RETIRED.match, labels))


def is_superseded(tree: Tree, note: Note) -> bool:
    """Whether a listed note says that it has taken this one's place."""
    return note.file_name in tree.derived(_superseded_names)


def _superseded_names(tree: Tree) -> set[str]:
    texts = (note.document.text for note in tree.files.values() if note.path in tree.index.listed)
    cued = (text for text in texts if "upersedes" in text or "eplaces" in text or _CALLED_OLD.search(text))
    return {match[1] or match[2] for text in cued for match in _SUPERSEDES.finditer(text)}
