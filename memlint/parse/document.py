"""A file's content, parsed on demand. One Document serves every snapshot that holds the same bytes."""

import re
from itertools import islice

from memlint import detect
from memlint.caching import Cached, cached_property
from memlint.detect.search import Text
from memlint.model import Span
from memlint.parse.anchors import Anchors
from memlint.parse.byte_view import ByteView, plain_runs
from memlint.parse.encoding import Encoding, decode, with_lf
from memlint.parse.frontmatter import Frontmatter, body_start, read_frontmatter
from memlint.parse.links import Link, find_links, first_link_cue
from memlint.parse.markdown import Heading, Outline, may_end_in_fence, opening_heading, section_start
from memlint.parse.mentions import Layout
from memlint.parse.spans import Lines
from memlint.parse.stance import Stance
from memlint.parse.suppressions import Suppression, find_suppressions
from memlint.paths import nfc
from memlint.patterns import regex

_TEXT_LINE = regex(r"\n(?!#)[ \t]*+\S")


class Document(Cached):
    def __init__(self, data: bytes) -> None:
        super().__init__()
        self.data = data
        self._decoded = decode(data)
        self.is_binary = self._decoded is None
        self.encoding = self._decoded.encoding if self._decoded else Encoding()

    @cached_property
    def text(self) -> str:
        """Of a binary file, the plain text in it: one stray NUL makes a file binary."""
        return self._decoded.text if self._decoded else plain_runs(with_lf(self.encoding.decode(self.data)))

    @cached_property
    def searchable(self) -> Text:
        return Text(self.text)

    @cached_property
    def byte_view(self) -> ByteView | None:
        """None where `text` already shows what the bytes do."""
        return ByteView(self.text, self.encoding) if self.encoding.is_wide else None

    @cached_property
    def frontmatter(self) -> Frontmatter:
        return read_frontmatter(self.text)

    def __getitem__(self, span: Span) -> str:
        return self.text[span.start : span.end]

    @property
    def body(self) -> str:
        return self.text[self._body_start :]

    @cached_property
    def _body_start(self) -> int:
        """The hook searches every note's body, and must not load YAML for that."""
        return body_start(self.text)

    @cached_property
    def size(self) -> int:
        """Bytes as UTF-8 with LF line ends, so that how a file was saved does not change a finding."""
        return len(self.text) if self.text.isascii() else len(self.text.encode(errors="replace"))

    @cached_property
    def lines(self) -> Lines:
        return Lines(self.text)

    @cached_property
    def text_lines(self) -> int:
        """How many lines of the body are neither blank nor headings."""
        return len(_TEXT_LINE.findall(f"\n{self.body}"))

    def has_more_text_lines_than(self, most: int) -> bool:
        """It reads no further than it must."""
        return any(islice(_TEXT_LINE.finditer(f"\n{self.body}"), most, None))

    @cached_property
    def outline(self) -> Outline:
        return Outline(self.text, self.frontmatter.end)

    @cached_property
    def link_outline(self) -> Outline:
        """The outline from the section of the first link on. Most notes link only at their end."""
        if "outline" in self.__dict__:
            return self.outline
        section = section_start(self.text, self.frontmatter.end, self._first_link_cue or 0)
        return self.outline if section == self.frontmatter.end else Outline(self.text, section)

    @cached_property
    def _first_link_cue(self) -> int | None:
        return first_link_cue(self.text)

    @cached_property
    def links(self) -> list[Link]:
        first = self._first_link_cue
        return [] if first is None else find_links(self.text, self.frontmatter, self.link_outline, first)

    @cached_property
    def unclosed_fence(self) -> Span | None:
        return self.outline.unclosed_fence if may_end_in_fence(self.body) else None

    @cached_property
    def layout(self) -> Layout:
        return Layout(self.text, self.frontmatter.end, self.outline, self.lines, self.links)

    @cached_property
    def anchors(self) -> Anchors:
        return Anchors(self.text, self.outline)

    def stance(self, span: Span, name: str = "") -> Stance:
        """What the text says about the thing at `span`. `name` is the note's, which may say something too."""
        return Stance(self, span, name)

    @cached_property
    def suppressions(self) -> list[Suppression]:
        if "<!--" not in self.text or "memlint" not in self.text.lower():
            return []
        return find_suppressions(self.text, self.frontmatter.end, self.outline, self.lines)

    @cached_property
    def hits(self) -> list[detect.Hit]:
        """Secrets, personal data and hidden text, before any `allow` or suppression."""
        return detect.scan(self.text, self.searchable)

    @property
    def name(self) -> str:
        field = self.frontmatter.top("name")
        return nfc(" ".join((field.value or "").split())) if field else ""

    @cached_property
    def other_names(self) -> list[str]:
        """Its `title:`, `permalink:` and `aliases:`, by which editors let a wikilink name it."""
        names = [self.frontmatter.value("title"), self.frontmatter.value("permalink").strip("/")]
        if field := self.frontmatter.field("aliases") or self.frontmatter.field("alias"):
            following = (each.key_span.start for each in self.frontmatter.fields if each.key_span > field.key_span)
            written = self.text[field.key_span.end + 1 : next(following, self.frontmatter.inner.end)]
            names += (name.strip("[]-\"' \t") for name in re.split("[,\n]", written))
        return [nfc(name) for name in names if name]

    @property
    def description(self) -> str:
        return self.frontmatter.value("description")

    @cached_property
    def first_heading(self) -> Heading | None:
        opening = opening_heading(self.text, self.frontmatter.end)
        return (
            opening if opening and opening.text else next((each for each in self.outline.headings if each.text), None)
        )

    @property
    def title(self) -> str:
        return self.first_heading.text if self.first_heading else ""


class Documents(dict[bytes, Document]):
    """Parses each distinct content once."""

    def __missing__(self, data: bytes) -> Document:
        self[data] = Document(data)
        return self[data]
