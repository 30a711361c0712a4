"""How an index is laid out: its items, rows and lines, and the notes that it names without a link."""

import re
from bisect import bisect_right
from collections.abc import Iterator
from functools import cached_property
from itertools import pairwise
from typing import Literal, NamedTuple

from memlint.model import Span
from memlint.parse import cjk
from memlint.parse.links import Link
from memlint.parse.markdown import Outline
from memlint.parse.spans import Lines, SpanSet, from_fields
from memlint.patterns import regex

BULLET = regex(r"[ \t>]*+(?:(?:[-*+•]|\d{1,9}[.)])[ \t]++(?:\[[ xX]\][ \t]++)?)?")
# What may stand between a bullet and the name that opens its item: emphasis, an emoji, a quote.
_DECORATION = regex(r"(?:[^\w`\[./\n]|_{1,2}(?=[\w`\[]))*+")
_LEAD_IN = regex(BULLET.pattern + _DECORATION.pattern)
_FILE_NAME = regex(
    r"(?:(?<![\w./\\~$<>{}@+%-])|(?<=\.[mM][dD])(?=[^\x00-\x7f]))"
    r"[\w./+@-]{1,255}?\.[mM][dD](?![A-Za-z0-9/-]|_[^\W_]|\.\w)"
)
_EXTENSION = regex(r"\.[mM][dD]")
_SPACED_NAME = regex(r"[^\n`*|:\[\]]{1,255}?\.[mM][dD](?![A-Za-z0-9/-]|\.\w)")
_PATTERN = regex(r"[*<>{}$]|\.\.\.|YYYY|NNN|XXX")
SEE = regex(r"\bsee(?:\s+also)?[\s:*_`(]+$", re.IGNORECASE)
_AFTER_STEM = r"[*_]{0,2}(?:[ \t]{0,40}+(?:$|[—–(→])|[:：]|[ \t]{1,40}+-{1,9}+[ \t])|\*"
_STEM = regex(rf"`([^`\n]{{1,255}})`|([^\n*`|]{{1,255}}?)(?={_AFTER_STEM})", re.MULTILINE)
# What follows a name that is an entry, rather than the subject of a sentence.
SEPARATOR = regex(r"(?:#[\w-]*+)?[`*_]*+[ \t]*+(?:$|[:：—–(（→|,;·]|-++>?(?:\s|$)|\.$)", re.MULTILINE)
_FIRST_WORD = regex(r"[\w./-]{0,254}\w(?![\w'’])")
_CELL_BORDER = regex(r"\|(?<!\\\|)")
_LIST_MEMBER = regex(r"[^,]+")
_PIPE_ROW = regex(r"^\|(?![ :|-]*+$).*", re.MULTILINE)
_TOKEN_COUNT = regex(r"\(\d+\)")


class Passage(NamedTuple):
    """A list item, table row, heading or line. The span is whole lines, less the last line end and nested items."""

    kind: Literal["item", "row", "pipe-row", "heading", "line"]
    span: Span
    # Where it ends with its nested items.
    end: int


class Layout:
    def __init__(self, text: str, body_start: int, outline: Outline, lines: Lines, links: list[Link]) -> None:
        self._text, self._body_start, self._outline, self._lines = text, body_start, outline, lines
        self._links = SpanSet(link.span for link in links if link.kind != "mem" or not link.tentative)
        self._not_names = SpanSet(
            [*self._links, *(link.span for link in outline.inline_links), *outline.verbatim_blocks]
        )
        self._code_spans = SpanSet(outline.code_spans)
        self.listings = self._items_and_rows()
        self._starts = [passage.span.start for passage in self.listings]
        self._openings: dict[Span, int] = {}
        self._cells: dict[Span, list[Span]] = {}
        self._heading_starts = {lines.around(heading.span.start).start for heading in outline.headings}

    def _items_and_rows(self) -> list[Passage]:
        text, lines, items = self._text, self._lines, self._outline.items
        passages = {}
        starts = [self._first_line(item).start for item in items]
        for item, (start, next_start) in zip(items, pairwise([*starts, len(text)]), strict=True):
            # Of the items that open on one line, the innermost stands for it.
            if start == next_start:
                continue
            end = item.start + len(text[slice(*item)].rstrip())
            own_end = start + len(text[start:next_start].rstrip()) if next_start < end else end
            passages[start] = Passage("item", Span(start, lines.around(own_end).end), lines.around(end).end)
        for row in self._outline.rows:
            line = self._first_line(row)
            passages[line.start] = Passage("row", line, line.end)
        tables = SpanSet(block.span for block in self._outline.blocks if block.kind == "Table")
        for match in _PIPE_ROW.finditer(text, self._body_start):
            if match.start() not in tables and match.start() not in self._outline.verbatim_blocks:
                passages[match.start()] = Passage("pipe-row", Span(*match.span()), match.end())
        return sorted(passages.values(), key=lambda passage: passage.span)

    def _first_line(self, span: Span) -> Span:
        """After a tab, the parser starts an item on the line end before it."""
        return self._lines.around(span.start + (self._text[span.start : span.start + 1] == "\n"))

    def passage_at(self, offset: int) -> Passage:
        at = bisect_right(self._starts, offset) - 1
        if at >= 0 and offset <= self.listings[at].span.end:
            return self.listings[at]
        line = self._lines.around(offset)
        return Passage("heading" if line.start in self._heading_starts else "line", line, line.end)

    def opening(self, passage: Passage) -> int:
        """Where the passage's words begin, after any bullet."""
        if passage.span not in self._openings:
            lead_in = _LEAD_IN.match(self._text, *passage.span)
            self._openings[passage.span] = lead_in.end() if lead_in else passage.span.start
        return self._openings[passage.span]

    def opens(self, passage: Passage, offset: int) -> bool:
        opening = self.opening(passage)
        return offset <= opening + 2 and not self._text[opening:offset].strip("`")

    def cells(self, passage: Passage) -> list[Span]:
        """The cells of a row, with their padding."""
        if passage.span not in self._cells:
            self._cells[passage.span] = self._split_row(*passage.span)
        return self._cells[passage.span]

    def _split_row(self, start: int, end: int) -> list[Span]:
        borders = [start - 1, *(match.start() for match in _CELL_BORDER.finditer(self._text, start, end)), end]
        cells = [Span(left + 1, right) for left, right in pairwise(borders)]
        edges = (0, len(cells) - 1)
        return [cell for at, cell in enumerate(cells) if at not in edges or self._text[slice(*cell)].strip(" \t>")]

    @cached_property
    def mentions(self) -> list[Link]:
        """Bare and backticked names. Those that are not tentative are entries even when no note has the name."""
        names = {link.span.start: link for link in self._file_names()}
        taken = SpanSet(link.span for link in names.values())

        def is_new(link: Link) -> bool:
            start = link.span.start
            is_known = (start in names and " " not in link.target) if link.kind == "file" else start in taken
            return not is_known and start not in self._not_names

        openers = (link for passage in self.listings for link in self._openers(passage))
        others = dict.fromkeys(filter(is_new, (*openers, *self._quoted_stems())))
        return sorted([*names.values(), *others], key=lambda link: link.span)

    def _file_names(self) -> Iterator[Link]:
        text = self._text
        for code in self._outline.code_spans:
            content = text[slice(*code)].strip("` ")
            if (
                content[-3:].lower() == ".md"
                and not _FILE_NAME.fullmatch(content)
                and code.start not in self._not_names
            ):
                start = text.index(content, code.start)
                yield _mention("file", text, start, start + len(content), tentative=True)
        for match in self._outside_links(_FILE_NAME):
            start, end = match.span()
            if start in self._not_names or text[start - 1 : start + 2] == "://" or _ends_a_glob(text, start, end):
                continue
            emphasis = 0
            while text[start + emphasis] == "_" == text[end + emphasis : end + emphasis + 1]:
                emphasis += 1
            is_entry = self._is_entry(start + emphasis, end)
            yield _mention("file", text, start + emphasis, end, tentative=not is_entry)
            yield from self._names_after_prose(start, end, is_entry)

    def _names_after_prose(self, start: int, end: int, is_entry: bool) -> Iterator[Link]:
        """A code span holds no prose. An entry with a summary is one name, unless its script changes."""
        text = self._text
        for at in cjk.name_starts(text[start:end]):
            has_summary = is_entry and text[end : self._lines.around(end).end].strip("*_. ")
            if start not in self._code_spans and not (has_summary and cjk.is_cjk(text[start + at])):
                yield _mention("file", text, start + at, end, tentative=True)

    def _outside_links(self, pattern: re.Pattern[str]) -> Iterator[re.Match[str]]:
        """Matches on the lines that have a `.md` outside their links, which in most indexes is none."""
        searched_to = self._body_start
        for extension in _EXTENSION.finditer(self._text, searched_to):
            if extension.start() >= searched_to and extension.start() not in self._not_names:
                line = self._lines.around(extension.start())
                yield from pattern.finditer(self._text, *line)
                searched_to = line.end

    def _is_entry(self, start: int, end: int) -> bool:
        code = self._code_spans.at(start)
        name = self._text[start:end]
        if _PATTERN.search(name) or (code and self._text[slice(*code)].strip("` ").partition("#")[0] != name):
            return False
        if SEE.search(self._text, max(0, start - 20), start):
            return True
        passage = self.passage_at(start)
        if not self.opens(passage, start) or not SEPARATOR.match(self._text, end):
            return False
        # A wrapped sentence can put any word first on a line.
        previous = self._text[slice(*self._lines.around(max(0, passage.span.start - 1)))]
        is_wrapped = (
            passage.kind == "line" and passage.span.start > 0 and previous[-1:].isalnum() and previous[0] != "#"
        )
        return not is_wrapped or bool(re.match(r"[`*_]*(?:\s*[—–:]|\s+-|[ \t]*(?:\n|$))", self._text[end : end + 12]))

    def _quoted_stems(self) -> Iterator[Link]:
        for code in self._outline.code_spans:
            content = self._text[slice(*code)].strip("` ")
            if content and len(content) < 256:
                start = self._text.index(content, code.start)
                yield _mention("stem", self._text, start, start + len(content), tentative=True)

    def block_of(self, offset: int) -> Span:
        """The top-level list, table or paragraph around an offset."""
        blocks = self._outline.blocks
        at = bisect_right(blocks, offset, key=lambda block: block.span.start) - 1
        return blocks[at].span if at >= 0 else Span(offset, offset)

    def _openers(self, passage: Passage) -> Iterator[Link]:
        """Names that open an item or fill a cell."""
        text = self._text
        if passage.kind == "item":
            if (start := self.opening(passage)) in self._not_names:
                return
            if spaced := _SPACED_NAME.match(text, start, passage.span.end):
                yield _mention("file", text, *spaced.span(), tentative=True)
            stem = _STEM.match(text, start, passage.span.end)
            if stem:
                yield _mention("stem", text, *stem.span(stem.lastindex or 0), tentative=True)
            word = _FIRST_WORD.match(text, start, passage.span.end)
            if word and not (stem and stem.end() == word.end()):
                yield _mention("stem", text, *word.span(), tentative=True)
            if word and (name := cjk.without_prose(word[0])) != word[0]:
                yield _mention("stem", text, start, start + len(name), tentative=True)
            return
        for cell in self.cells(passage):
            # A pipe row opens with its keywords.
            colon = text.find(": ", *cell) if passage.kind == "pipe-row" else -1
            for part in _LIST_MEMBER.finditer(text, max(cell.start, colon + 1), cell.end):
                name = "" if "](" in part[0] else _TOKEN_COUNT.sub("", part[0]).strip(" \t*`")
                if name and len(name) < 256 and name in part[0]:
                    at = part.start() + part[0].index(name)
                    yield _mention("file" if name.lower().endswith(".md") else "stem", text, at, at + len(name), True)


def _ends_a_glob(text: str, start: int, end: int) -> bool:
    """Tells `old*notes.md` and `**/notes.md` from a name in bold or italics."""
    if text[start - 1 : start] != "*":
        return False
    return text[start] in "./" or not (text.startswith("*", end) or text[max(0, start - 2) : start] == "**")


def _mention(kind: Literal["file", "stem"], text: str, start: int, end: int, tentative: bool) -> Link:
    span = from_fields(Span, (start, end))
    return Link(kind, span, text[start:end], span, span, tentative=tentative)
