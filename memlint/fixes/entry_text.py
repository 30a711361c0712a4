"""What an index says about a note: its title and its summary."""

import re

from memlint import paths
from memlint.fixes.rewrite import escape_label, url_path
from memlint.graph import Note
from memlint.model import Span
from memlint.parse.document import Document
from memlint.parse.markdown import plain_text
from memlint.patterns import regex

_LONGEST_SUMMARY = 300
_LONGEST_TITLE = 80
_WIKILINK = regex(r"!?\[\[(?:[^\[\]|]*+\|)?([^\[\]]*+)\]\]")
_MARKDOWN_LINK = regex(r"!?\[([^\[\]]*+)\]\([^()]*+\)")
_SEE_FILE = regex(r"(\bsee(?: also)?[\s:*_`(]{1,5}[^\s`]{1,200}?)\.md\b", re.IGNORECASE)
_MEM_PREFIX = regex(r"\bmem:(?=\w)")


def summary_of(note: Note) -> str:
    """The description, else the first heading, as one line that holds no link and nothing private."""
    document = note.document
    if document.description and (field := document.frontmatter.field("description")):
        return as_summary(document.description) if _is_clean(document, field.value_span) else ""
    heading = document.first_heading
    if heading and heading.level > 1 and sum(each.level == heading.level for each in document.outline.headings) > 1:
        return ""  # it names one section of several, not the note
    return as_summary(heading.text) if heading and _is_clean(document, heading.span) else ""


def as_summary(text: str) -> str:
    # Each of these would make a second entry of the line.
    for reference in (_WIKILINK, _MARKDOWN_LINK, _SEE_FILE):
        text = reference.sub(lambda match: match[1], text)
    text = _MEM_PREFIX.sub("", text).replace("<!--", "&lt;!--")
    if len(text) > _LONGEST_SUMMARY:
        return text.replace("`", "")[:_LONGEST_SUMMARY].rsplit(" ", 1)[0] + "…"
    return text.replace("`", "") if text.count("`") % 2 else text


def title_of(note: Note) -> str:
    """Its top heading, else its `name:`, else its stem."""
    document, title = note.document, ""
    if (heading := document.first_heading) and heading.level == 1:
        title = plain_text(as_summary(heading.text)) if _is_clean(document, heading.span) else ""
    elif (field := document.frontmatter.top("name")) and _is_clean(document, field.value_span):
        title = as_summary(document.name)
    return title if 0 < len(title) <= _LONGEST_TITLE else note.stem


def _is_clean(document: Document, span: Span) -> bool:
    return not any(span.overlaps(hit.start, hit.end) for hit in document.hits)


def plain_link(note: Note, folder: str) -> str:
    return f"[{escape_label(title_of(note))}]({url_path(paths.relative(note.path, folder))})"


def plain_line(note: Note, folder: str, marker: str = "- ") -> str:
    """The form that Claude Code writes, for an index with no entry to copy."""
    link, summary = plain_link(note, folder), summary_of(note)
    return f"{marker}{link} — {summary}" if summary and plain_text(summary) != title_of(note) else f"{marker}{link}"
