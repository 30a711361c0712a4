"""What a text says about a thing in it: that it is past, gone or planned, an example, or part of a test set-up."""

from bisect import bisect_right
from collections.abc import Iterator
from itertools import zip_longest
from typing import TYPE_CHECKING, NamedTuple

from memlint.caching import cached_property
from memlint.model import Span
from memlint.parse.clauses import BLANK, THING, Around, without_names
from memlint.parse.cues import CUES, OBSOLETE, Cue, Kind, Place
from memlint.patterns import regex

if TYPE_CHECKING:
    from memlint.parse.document import Document

# How far from a thing, or from a heading, words are read. It keeps the cost of a huge line linear.
_REACH = 400
_LABEL_REACH = 2000
_OPENING_LINES = 3
_OPENING_LENGTH = 32
_BLOCK_START = regex(r"\n(?:[ \t]*+\n|(?=[ \t]*+(?:[-*+] |\d++\. |[#|])))")
_LAST_BLOCK_START = regex(f"(?s:.*){_BLOCK_START.pattern}")
_LINE_END = regex(r"\n")
# Not any bullet: a checkbox and a `>` are cues.
_PLAIN_BULLET = regex(r"\s*+(?:[-*+] )?\s*+")
_STATUS = regex(r"(?im)^[-*_> ]*+status[*_ ]*+:.{0,40}")
_LABEL = regex(r"(?m)^(?![-*+] |#)(\S.{0,80}(?=:)|\*\*[^*\n]{1,80}+):?[*_ ]*+\n\n?")
_OWN_LABEL = regex(r"\W*+[A-Za-z]++(?: [A-Za-z]++){0,2}(?=[*_]*+:)")
_ITEM = regex(r"(?:[-*+]|\d++[.)]) (.*)")
_ITEM_LABEL = regex(r".{1,80}:[*_ ]*+|\S++(?: \S++){0,2} *+")
_PLACES = {kind: {place for cue in cues for place in cue.places} for kind, cues in CUES.items()}
_SHOWN = {
    "opening": " above",
    "label": " as a label",
    "heading": " in a heading",
    "status": " as the status",
    "name": " in the note's name",
}


class Sign(NamedTuple):
    """The words that give a stance."""

    words: str
    place: Place

    def __str__(self) -> str:
        is_quotation = self.place == "lead" and self.words != "~~"
        return "a quotation mark" if is_quotation else f"`{self.words}`{_SHOWN.get(self.place, '')}"


class Stance:
    """Towards one span. The nearest cue decides, since it is the one that governs the thing."""

    def __init__(self, document: "Document", span: Span, name: str) -> None:
        self._document, self._span, self._name = document, span, name

    def says(self, kind: Kind) -> Sign | None:
        is_denied = False
        for cue, sign in self._cues(kind):
            if cue.denies:
                is_denied = True
            elif cue.is_firm or not is_denied:
                return sign
        return None

    def denies(self, kind: Kind) -> bool:
        """Whether the nearest cue says the opposite, as "production" does of a test set-up."""
        return next((cue.denies for cue, _ in self._cues(kind)), False)

    def _cues(self, kind: Kind) -> Iterator[tuple[Cue, Sign]]:
        for place, text in self._texts(_PLACES[kind]):
            for cue in CUES[kind]:
                if place in cue.places and (match := cue.pattern.search(text)):
                    yield cue, Sign(match[match.lastindex or 0].strip(f" *_`{BLANK}"), place)

    @property
    def is_shown_not_said(self) -> bool:
        """Whether the span is in code, a comment or a quotation, or is called an example."""
        return self._span.start in self._document.outline.verbatim or bool(self.says("example"))

    @cached_property
    def block(self) -> Around:
        """The paragraph, heading, item or row around the span, as it is written."""
        text, (start, end) = self._document.text, self._span
        # It reads past its reach, so that no name is cut in two and taken for words.
        first = max(start - 2 * _REACH, min(start, self._document.frontmatter.end))
        if opening := _LAST_BLOCK_START.match(text, first, start):
            first = opening.end()
        is_in_heading = text.startswith("#", first) and text.find("\n", first, start) < 0
        closing = (_LINE_END if is_in_heading else _BLOCK_START).search(text, end, end + 2 * _REACH)
        return Around(text[first:start], text[end : closing.start() if closing else end + 2 * _REACH])

    @cached_property
    def nearby(self) -> Around:
        """That, or in a code block its line, with code and names blanked."""
        (before, after), (start, end) = self.block, self._span
        blanked = without_names(f"{before}{'x' * (end - start)}{after}")
        nearby = Around(blanked[: len(before)][-_REACH:], blanked[len(blanked) - len(after) :][:_REACH])
        is_wrapped = "\n" in blanked and "\n" in "".join(nearby.sentence()).strip()
        if is_wrapped and start in self._document.outline.verbatim_blocks:
            return Around(nearby.before.rpartition("\n")[2], nearby.after.partition("\n")[0])
        return nearby

    @cached_property
    def _sentence(self) -> Around:
        return self.nearby.sentence()

    @cached_property
    def _clause(self) -> Around:
        return self._sentence.clause()

    def _texts(self, wanted: set[Place]) -> Iterator[tuple[Place, str]]:
        # Most links fill their item, which leaves only what stands above it to read.
        if "heading" not in wanted and not self.block.after.strip() and _PLAIN_BULLET.fullmatch(self.block.before):
            return
        document, (start, end), nearby = self._document, self._span, self.nearby
        before, after = self._clause
        if "around" in wanted:
            yield "around", THING.join(self._sentence)
        yield "before", before
        yield "after", after
        yield "rest", self._sentence.after
        clause = f"{document.text[start - len(before) : start]} {document.text[end : end + len(after)]}"
        yield "clause", clause
        yield "lead", nearby.before
        if "line" in wanted:
            yield "line", nearby.before.rpartition("\n")[2] + BLANK + nearby.after.partition("\n")[0]
        if "heading" in wanted:
            yield "opening", nearby.before.lstrip()[:_OPENING_LENGTH]
            if own := _OWN_LABEL.match(nearby.before):
                yield "label", own[0]
            for item in self._outer_items():
                yield ("label", item) if _ITEM_LABEL.fullmatch(item) else ("opening", item[:_OPENING_LENGTH])
            yield from (("label", label) for label in self._labels())
            starts, titles = document.derived(_sections)
            yield from titles[bisect_right(starts, start) - 1]
            yield "name", self._name
        yield "last", clause

    def _outer_items(self) -> Iterator[str]:
        """The first line of each list item that the span's line is indented under, innermost first."""
        document, line = self._document, self._document.lines.around(self._span.start)
        margin = document.text[line.start : min(line.end, line.start + _REACH)]
        depth = len(margin) - len(margin.lstrip())
        first = max(document.frontmatter.end, line.start - _LABEL_REACH)
        for above in reversed(document.text[first : line.start].split("\n") if depth else []):
            if (words := above.lstrip()) and len(above) - len(words) < depth:
                depth = len(above) - len(words)
                if item := _ITEM.match(words):
                    yield without_names(item[1])

    def _labels(self) -> Iterator[str]:
        """The one or two above the span that no blank line or heading has ended, nearest first."""
        text, start = self._document.text, self._span.start
        labels = list(_LABEL.finditer(text, max(self._document.frontmatter.end, start - _LABEL_REACH), start))
        for label in reversed(labels[-2:]):
            if any(text.find(end, label.end(), start) >= 0 for end in ("\n\n", "\n#")):
                return
            yield without_names(label[1])
            # A title in bold may stand under another label.
            if ":" in label[0]:
                return


def _sections(document: "Document") -> tuple[list[int], list[list[tuple[Place, str]]]]:
    """Where each section starts, and its own heading and status before those of the sections around it."""
    starts, titles = [0], [list[tuple[Place, str]]()]
    around: dict[int, list[tuple[Place, str]]] = {}
    headings = document.outline.headings
    for heading, following in zip_longest(headings, headings[1:]):
        end = min(heading.span.end + _REACH // 2, following.span.start if following else len(document.text))
        status = _STATUS.search(document.text, heading.span.end, end)
        around = {level: each for level, each in around.items() if level < heading.level}
        around[heading.level] = [
            ("heading", without_names(heading.text[:_REACH])),
            ("status", status[0] if status else ""),
        ]
        starts.append(heading.span.start)
        titles.append([title for each in reversed(around.values()) for title in each])
    return starts, titles


def says_obsolete(document: "Document") -> bool:
    """Whether a note says of itself that it no longer holds."""
    value = document.frontmatter.value
    if value("deprecated").lower() in ("true", "yes") or value("superseded-by") or value("superseded_by"):
        return True
    opening = document.body.lstrip().split("\n", _OPENING_LINES)[:_OPENING_LINES]
    return any(
        map(OBSOLETE.match, (value("status"), document.description, document.title.rpartition("(")[2], *opening))
    )
