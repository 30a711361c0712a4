"""Records in a note's frontmatter that someone checked it."""

from datetime import date

from memlint.graph import Note
from memlint.model import Edit, Span, Withheld
from memlint.parse.document import Document
from memlint.parse.fields import Field
from memlint.parse.frontmatter import Frontmatter, read_frontmatter
from memlint.parse.spans import spliced
from memlint.patterns import regex

_OTHER_FRONTMATTER = regex(r"\+\+\+[ \t]*+\n|---[ \t]*+\n\{[\s\"'\w]++:")


def set_reviewed(note: Note, day: date) -> Edit | Withheld:
    """The result is read back, so that no way of writing YAML can turn the edit into damage."""
    document, before = note.document, note.document.frontmatter
    field = before.field("reviewed")
    if not before and _OTHER_FRONTMATTER.match(document.text):
        return Withheld("It is TOML or JSON, which a new block above it would turn into text.")
    # Other readers take the last of a repeated key.
    if repeated := [fault for fault in before.faults if fault.kind == "repeated reviewed"]:
        return Withheld(repeated[0].what)
    span, text = _new_value(document, field, day) if field else _new_key(document, day)
    after = read_frontmatter(spliced(document.text, Span(0, len(document.text)), [(span, text)]))
    if after.value("reviewed") != str(day) or _all_else(after) != _all_else(before):
        return Withheld(before.faults[0].what if before.faults else "Its frontmatter cannot take a date as it is.")
    return Edit(note.path, span, text)


def _new_value(document: Document, field: Field, day: date) -> tuple[Span, str]:
    start, end = field.value_span
    written = document[field.value_span]
    quote = written[0] if written[:1] in ("'", '"') else ""
    if (comment := f" {written}".find(" #")) >= 0:
        end = start + len(written[:comment].rstrip())
    before = " " * (document.text[start - 1] == ":")
    after = "\n" if written.endswith("\n") else " " * written.startswith("#")
    return Span(start, end), f"{before}{quote}{day}{quote}{after}"


def _new_key(document: Document, day: date) -> tuple[Span, str]:
    """Beside a `tier`, since groundwork keeps its keys under `metadata:`; otherwise last."""
    frontmatter, line = document.frontmatter, f"reviewed: {day}\n"
    if not frontmatter:
        return Span(0, 0), f"---\n{line}---\n"
    tier = frontmatter.field("tier")
    if tier and (indent := _before_key(document, tier)).isspace():
        at = tier.key_span.start - len(indent)
        return Span(at, at), indent + line
    indent = _before_key(document, frontmatter.fields[0]).rstrip("\"'") if frontmatter.fields else ""
    return Span(frontmatter.inner.end, frontmatter.inner.end), indent + line


def _before_key(document: Document, field: Field) -> str:
    return document.text[document.lines.around(field.key_span.start).start : field.key_span.start]


def _all_else(frontmatter: Frontmatter) -> tuple[list[object], list[str]]:
    others = (field for field in frontmatter.fields if field.key != "reviewed")
    return [(field.parent, field.key, field.value) for field in others], [fault.kind for fault in frontmatter.faults]
