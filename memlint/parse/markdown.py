"""The structure of a CommonMark text, as spans. The only module that uses pyromark."""

import re
from collections.abc import Iterator
from typing import Any, NamedTuple

import pyromark

from memlint.caching import cached_property
from memlint.model import Span
from memlint.parse.spans import SpanSet, from_fields
from memlint.patterns import regex

_OPTIONS = pyromark.Options.ENABLE_TABLES
_PARSER = pyromark.Markdown(options=_OPTIONS)
_BLANKS_AFTER_FENCE = regex(r"(?<=[`~])[ \t]+")
_RESTORE_QUESTION_MARKS = bytes.maketrans(b"?\0", b"%?")
_COMMENT = regex(r"<!--(?:-?>|.*?(?:-->|\Z))", re.DOTALL)
_FENCE = regex(r"[ >]*(`{3,}|~{3,})")
_ATX_HEADING = regex(r"#{1,6}[ \t]")
_OPENING_HEADING = regex(r"\n*+((#{1,6})[ \t].*\n?)")
_HTML_LINE = regex(r"\n {0,3}<")
_UNINDENTED_LINE = regex(r"\n[^\s>]")
_DEFINITION = regex(r"\n[-+*>\d.) \t]*+\[(?s:[^\[\]\\]|\\.)++\]:")
_MARKUP = regex(r"[*_`\[<&\\#\n\ud800-\udfff]")
_INLINE_TAGS = frozenset(("Emphasis", "Strong", "TableCell"))


class Heading(NamedTuple):
    level: int
    span: Span
    text: str


class InlineLink(NamedTuple):
    span: Span
    is_image: bool


class Definition(NamedTuple):
    span: Span
    label: str
    uses: tuple[Span, ...]


class Block(NamedTuple):
    kind: str
    span: Span


class Outline:
    """One pass over the text from `start`, which is past any frontmatter."""

    def __init__(self, text: str, start: int) -> None:
        self._text, self._start = text, start
        self.blocks: list[Block] = []
        self.code_blocks: list[Span] = []
        self.fences: list[Span] = []
        self.code_spans: list[Span] = []
        self.comments: list[Span] = []
        self.block_comments: list[Span] = []
        self.inline_links: list[InlineLink] = []
        self.items: list[Span] = []
        self.header_rows: list[Span] = []
        self.rows: list[Span] = []
        self._headings: list[tuple[int, Span]] = []
        self._references: list[tuple[str, Span]] = []
        self._read_events()

    def _read_events(self) -> None:
        shift, block_end = self._start, 0
        events: Iterator[Any] = _PARSER.events_with_range(_parse_copy(self._text[shift:]), merge_text=True)
        for event, place in events:
            if "Text" in event or "End" in event:
                continue
            if "Start" in event:
                tag, detail = event["Start"], None
                if type(tag) is dict:
                    ((tag, detail),) = tag.items()
                elif tag in _INLINE_TAGS:
                    continue
                span = from_fields(Span, (place["start"] + shift, place["end"] + shift))
                if span[0] >= block_end:
                    block_end = span[1]
                    self.blocks.append(from_fields(Block, (tag, span)))
                if tag != "Paragraph" and tag != "List":
                    self._open(tag, detail, span)
            elif "Code" in event:
                self.code_spans.append(from_fields(Span, (place["start"] + shift, place["end"] + shift)))
            elif "InlineHtml" in event and event["InlineHtml"].startswith("<!--"):
                self.comments.append(Span(place["start"] + shift, place["end"] + shift))

    def _open(self, tag: str, detail: Any, span: Span) -> None:
        if tag == "Item":
            self.items.append(span)
        elif tag == "Heading":
            self._headings.append((int(detail["level"][1]), span))
        elif tag == "Link" or tag == "Image":
            if detail["link_type"] == "Inline":
                self.inline_links.append(from_fields(InlineLink, (span, tag == "Image")))
            elif detail["id"]:
                self._references.append((detail["link_type"], span))
        elif tag == "TableRow":
            self.rows.append(span)
        elif tag == "TableHead":
            self.header_rows.append(span)
        elif tag == "CodeBlock":
            self.code_blocks.append(span)
            if detail != "Indented":
                self.fences.append(span)
        elif tag == "HtmlBlock":
            found = [Span(*match.span()) for match in _COMMENT.finditer(self._text, *span)]
            self.comments += found
            self.block_comments += found

    @cached_property
    def verbatim_blocks(self) -> SpanSet:
        """Code blocks and comments."""
        return SpanSet([*self.code_blocks, *self.comments])

    @cached_property
    def verbatim(self) -> SpanSet:
        """Everything that holds no links: code of any kind, and comments."""
        return SpanSet([*self.code_blocks, *self.comments, *self.code_spans])

    @cached_property
    def headings(self) -> list[Heading]:
        return [Heading(level, span, _heading_text(self._text[slice(*span)])) for level, span in self._headings]

    @cached_property
    def definitions(self) -> list[Definition]:
        if not may_hold_definitions(self._text, self._start):
            return []
        uses: dict[str, list[Span]] = {}
        for link_type, span in self._references:
            if link_type == "Collapsed" and self._text.startswith("[]", span.end):
                span = Span(span.start, span.end + 2)
            label = self._text[slice(*span)].removesuffix("[]").rpartition("[")[2][:-1]
            uses.setdefault(_label_key(label), []).append(span)
        # Labels in other scripts would collide in the ASCII copy, so this pass reads the real text.
        data = _spaces_for_tabs(self._text[self._start :]).encode(errors="replace")
        found, byte, character = [], 0, self._start
        for label, definition in pyromark.reference_definitions(data.decode(), options=_OPTIONS).items():
            start, end = definition["span"]["start"], definition["span"]["end"]
            character += len(data[byte:start].decode())
            byte = start
            span = Span(character, character + len(data[start:end].decode()))
            found.append(Definition(span, label, tuple(uses.get(_label_key(label), ()))))
        return found

    @cached_property
    def unclosed_fence(self) -> Span | None:
        """The opening line of a fence that runs to the end of the text."""
        if not self.fences or self._text[self.fences[-1].end :].strip():
            return None
        fence = self.fences[-1]
        first, _, rest = self._text[slice(*fence)].rstrip().partition("\n")
        opener, last = _FENCE.match(first), rest.rpartition("\n")[2].lstrip(" \t>")
        if not opener or not rest or (last.startswith(opener[1]) and not last.strip(opener[1][0])):
            return None
        return Span(fence.start, fence.start + len(first))


def section_start(text: str, start: int, offset: int) -> int:
    """A place at or before `offset` where a parse can begin and still read the rest the same.

    Nothing carries over a heading at the top level, and HTML, which is several times cheaper than events, shows
    whether a line is one.
    """
    line = text.rfind("\n#", start, offset) + 1
    if not line or not _ATX_HEADING.match(text, line):
        return start
    before = text[start:line]
    may_be_open = "```" in before or "~~~" in before or "<" in before
    return start if may_be_open and not _ends_at_top_level(before) else line


def may_hold_definitions(text: str, start: int) -> bool:
    return text.find("]:", start) >= 0 and _DEFINITION.search(f"\n{text[start:]}") is not None


def may_end_in_fence(body: str) -> bool:
    last = max(body.rfind("```"), body.rfind("~~~") if "~" in body else -1)
    if last < 0:
        return False
    # A heading would also close a fence in a list or a quote, by ending what holds it.
    is_nested = body[body.rfind("\n", 0, last) + 1] not in "`~" and not _UNINDENTED_LINE.search(body, last)
    return is_nested or not _ends_at_top_level(body + "\n")


def opening_heading(text: str, start: int) -> Heading | None:
    """A `#` heading on the first line that is not blank, which needs no parse."""
    match = _OPENING_HEADING.match(text, start)
    return match and Heading(len(match[2]), Span(*match.span(1)), _heading_text(match[1]))


def _has_only_closed_plain_fences(text: str) -> bool:
    """The common case, which string methods can settle: no HTML block, and fences of three backticks in pairs."""
    parts = f"\n{text}".split("\n```")
    if len(parts) % 2 == 0 or text.count("```") != len(parts) - 1 or ("~" in text and "~~~" in text):
        return False
    if "<" in text and _HTML_LINE.search(f"\n{text}"):
        return False
    return all("`" not in part.partition("\n")[0] for part in parts[1::2]) and all(
        part[:1] in "\n" for part in parts[2::2]
    )


def _ends_at_top_level(text: str) -> bool:
    return _has_only_closed_plain_fences(text) or _PARSER.html(_parse_copy(text) + "# end").endswith("<h1>end</h1>\n")


def plain_text(markdown: str) -> str:
    """What a reader sees of a line of Markdown."""
    if not _MARKUP.search(markdown):
        return markdown.strip()
    events: Iterator[Any] = _PARSER.events("# " + markdown.encode(errors="replace").decode())
    return "".join(event.get("Text") or event.get("Code") or "" for event in events if type(event) is dict)


def as_rendered(markdown: str) -> str:
    """The same for two blocks that differ only in wrapping, padding or list marker. In code every space counts."""
    html = _PARSER.html(markdown.encode(errors="backslashreplace").decode())
    return markdown if not html or "<pre" in html else html.replace("\n", " ")


def _parse_copy(text: str) -> str:
    """The same structure in ASCII, so that the parser's byte offsets are also character offsets."""
    text = _spaces_for_tabs(text)
    if text.isascii():
        return text
    # `%` stands in for other characters since it means nothing to Markdown, while `<?` opens an HTML block.
    return text.replace("?", "\0").encode("ascii", "replace").translate(_RESTORE_QUESTION_MARKS).decode()


def _spaces_for_tabs(text: str) -> str:
    """The parser does not close a fence that a tab follows. Other tabs stay, since they indent code."""
    return _BLANKS_AFTER_FENCE.sub(lambda blanks: " " * len(blanks[0]), text) if "\t" in text else text


def _heading_text(source: str) -> str:
    lines = source.strip().split("\n")
    if len(lines) > 1:
        return " ".join(line.strip() for line in lines[:-1])
    text = lines[0].lstrip("#").strip()
    unclosed = text.rstrip("#")
    return unclosed.rstrip() if unclosed[-1:] in " \t" else text


def _label_key(label: str) -> str:
    return " ".join(label.split()).casefold()
