"""Reasons to think that a private-looking value does no harm."""

from collections.abc import Iterator

from memlint import doubts
from memlint.detect import Hit
from memlint.detect.hit import URL_PASSWORD
from memlint.graph import Note, Privacy, Tree
from memlint.model import Doubt, Span
from memlint.patterns import regex

_USER_SETTING = regex(r"""(?i)user(?:name)?=["']?(\w+)""")
# What follows a URL's password, if its host is this machine or a name that only a local network knows.
_LOCAL_HOST = regex(r"(?i)@(?:127\.\d+\.\d+\.\d+|0\.0\.0\.0|\[::1\]|(?:[\w-]+\.)+localhost|[a-z][\w-]*+)(?![\w-]|\.\w)")
_REACH = 200


def value_doubts(tree: Tree, note: Note, hit: Hit) -> Iterator[Doubt]:
    span = Span(hit.start, hit.end)
    stance = note.stance(span)
    if hit.rule in ("password", "email-address", "phone-number") and (sign := stance.says("test")):
        yield doubts.TEST_SET_UP.by(sign)
    if hit.rule == "password" and _is_also_the_users_name(note, span) and not stance.denies("test"):
        yield doubts.SAME_AS_USER
    if hit.label == URL_PASSWORD and _LOCAL_HOST.match(note.document.text, span.end) and not stance.denies("test"):
        yield doubts.LOCAL_HOST
    if hit.rule == "email-address":
        if (sign := stance.says("example")) and sign.place == "before":
            yield doubts.EXAMPLE.by(sign)
        if tree.facts.history and note.document[span].lower() in tree.facts.history.author_addresses:
            yield doubts.AUTHORS_ADDRESS
    if hit.rule == "home-path" and not tree.derived(Privacy).is_public_copy:
        yield doubts.MOSTLY_HARMLESS


def _is_also_the_users_name(note: Note, span: Span) -> bool:
    document, line = note.document, note.document.lines.around(span.start)
    near = max(line.start, span.start - _REACH), min(line.end, span.end + _REACH)
    return document[span] in _USER_SETTING.findall(document.text, *near)
