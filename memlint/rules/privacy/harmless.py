"""Reasons to think that a private-looking value does no harm."""

from collections.abc import Iterator

from memlint import doubts
from memlint.detect import Hit
from memlint.graph import Note, Tree
from memlint.model import Doubt, Span
from memlint.patterns import regex

_USER_SETTING = regex(r"""(?i)user(?:name)?=["']?(\w+)""")
_REACH = 200


def value_doubts(tree: Tree, note: Note, hit: Hit) -> Iterator[Doubt]:
    span = Span(hit.start, hit.end)
    if hit.rule in ("password", "email-address") and (sign := note.stance(span).says("test")):
        yield doubts.TEST_SET_UP.by(sign)
    if hit.rule == "password" and _is_also_the_users_name(note, span):
        yield doubts.SAME_AS_USER


def _is_also_the_users_name(note: Note, span: Span) -> bool:
    document, line = note.document, note.document.lines.around(span.start)
    near = max(line.start, span.start - _REACH), min(line.end, span.end + _REACH)
    return document[span] in _USER_SETTING.findall(document.text, *near) and not note.stance(span).denies("test")
