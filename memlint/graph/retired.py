"""Notes that say of themselves that they no longer hold."""

import re

from memlint.graph.note import Note
from memlint.patterns import regex

_RETIRED = regex(r"[\W_]*+(?:status\W++)?(?:deprecated|superseded|obsolete|outdated)\b", re.IGNORECASE)
_OPENING_LINES = 3


def is_deprecated(note: Note) -> bool:
    document, frontmatter = note.document, note.document.frontmatter
    if frontmatter.value("deprecated").lower() in ("true", "yes"):
        return True
    if frontmatter.value("superseded-by") or frontmatter.value("superseded_by"):
        return True
    opening = document.body.lstrip().split("\n", _OPENING_LINES)[:_OPENING_LINES]
    labels = (frontmatter.value("status"), document.description, document.title.rpartition("(")[2], *opening)
    return any(map(_RETIRED.match, labels))
