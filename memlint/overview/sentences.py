"""A note's prose as sentences, however it is wrapped, and which of them are rules for the agent."""

from collections.abc import Iterator
from typing import NamedTuple

from memlint.model import Span
from memlint.parse.clauses import without_names
from memlint.parse.cues import CUES, Place
from memlint.parse.document import Document
from memlint.parse.mentions import BULLET
from memlint.parse.spans import spliced
from memlint.patterns import regex

_OWN_LINE = regex(r"#{1,6} |\||[-=*_]{3,}+\s*$")
_LABELLED = regex(r"\*\*[^*\n]{1,60}(?::\*\*|\*\*:)")
_END = regex(r"""(?<!\be\.g)(?<!\bi\.e)(?<!\bvs)(?<![.\s])[.!?][*_)"'”]{0,4}(?:\s++|$)|[。！？]\s*+""")
_LINE_BREAK = regex(r"\n[ \t>]*+")
_LONGEST_LABEL = 200


class Sentence(NamedTuple):
    span: Span
    # A heading or label such as `Never:` that makes a rule of this list item.
    label: Span | None


def sentences(document: Document) -> Iterator[Sentence]:
    """Of the description and the body, without code blocks and comments."""
    text, outline = document.text, document.outline
    if (field := document.frontmatter.field("description")) and field.value:
        written = document[field.value_span]
        start = field.value_span.end - len(written.lstrip(">|+-\"' \n"))
        yield from _split(text, Span(start, start + len(text[start : field.value_span.end].rstrip("\"'"))), None)
    blanks = ((span, " " * (span.end - span.start)) for span in outline.verbatim_blocks)
    prose = spliced(text, Span(0, len(text)), blanks)
    label = None
    for span, is_item in _passages(prose, document.frontmatter.end):
        passage = prose[span.start : span.end]
        found = list(_split(prose, span, label if is_item else None))
        yield from found
        if not is_item:
            last = document[found[-1].span]
            leads = len(last) <= _LONGEST_LABEL and (passage.startswith("#") or passage.endswith((":", "**")))
            label = found[-1].span if leads and _says_rule(last, "label") else None


def is_rule(text: str) -> bool:
    return _says_rule(text, "line")


def unwrapped(text: str) -> str:
    return " ".join(_LINE_BREAK.sub(" ", text).split())


def _says_rule(text: str, place: Place) -> bool:
    # An index often has the rule as a link's text.
    words = without_names(unwrapped(text).replace("](", "] ("))
    return any(cue.pattern.search(words) for cue in CUES["order"] if place in cue.places)


def _passages(prose: str, at: int) -> list[tuple[Span, bool]]:
    """Each paragraph, heading, row and list item, without its bullet, and whether it is an item."""
    found: list[tuple[Span, bool]] = []
    is_open = False
    for line in prose[at:].split("\n"):
        bullet = BULLET.match(line)
        assert bullet, "it matches an empty text"
        words, is_item = line[bullet.end() :].rstrip(), bool(bullet[0].strip(" \t>"))
        start, stands_alone = at + bullet.end(), _OWN_LINE.match(words)
        if words and is_open and not (is_item or stands_alone or _LABELLED.match(words)):
            found[-1] = Span(found[-1][0].start, start + len(words)), found[-1][1]
        elif words:
            found.append((Span(start, start + len(words)), is_item))
        is_open = bool(words) and not stands_alone
        at += len(line) + 1
    return found


def _split(text: str, span: Span, label: Span | None) -> Iterator[Sentence]:
    start, passage = span.start, text[span.start : span.end]
    # A mark inside code or a link ends nothing.
    for end in [*(span.start + mark.end() for mark in _END.finditer(without_names(passage))), span.end]:
        if sentence := text[start:end].rstrip():
            yield Sentence(Span(start, start + len(sentence)), label)
            label = None
        start = end
