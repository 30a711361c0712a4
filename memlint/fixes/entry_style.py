"""Writes an index line for a note in the form of a neighbouring line."""

import re
from bisect import bisect_left
from typing import NamedTuple

from memlint import paths
from memlint.fixes.entry_text import plain_line, plain_link, summary_of, title_of
from memlint.fixes.rewrite import BARE_NAME, escape_label, in_syntax_of, spelling, url_path
from memlint.graph import Entry, Note, Tree
from memlint.parse.document import Document
from memlint.parse.markdown import plain_text
from memlint.parse.mentions import BULLET, Passage
from memlint.parse.spans import spliced
from memlint.patterns import regex

_LONGEST_LABEL = 60
_ROWS_SAMPLED = 5
# Closing emphasis, a token count, and what leads on to the summary.
_AFTER_LINK = regex(r"([`*_]*+)(?: ?\(\d+\))?([ \t]*+(?:[—–:：→|]|-{1,2}>?)[*_]{0,2}[ \t]*+| \(| (?=\w))?")
_NUMBER = regex(r"\d+")
_SUMMARY_COLUMN = regex(r"descr|summar|about|purpose|content|cover|what|hook", re.IGNORECASE)


class Model(NamedTuple):
    """The item, row or line that a new one follows."""

    passage: Passage
    # None when its link is no example to copy, as in a sentence.
    entry: Entry | None


def line_after(tree: Tree, host: Note, model: Model, note: Note, position: int) -> str:
    """What to insert at the end of `model`, for the new line at `position` below it, from 1."""
    document, (passage, entry) = host.document, model
    link, summary = _link_like(tree, entry, note) if entry else "", summary_of(note)
    if f"[{escape_label(plain_text(summary))}]" in link.replace("`", "").replace("*", ""):
        summary = ""
    if entry is None:
        line = plain_line(note, host.folder, _marker(document, passage, position))
    elif passage.kind in ("item", "line"):
        line = _line_like(entry, _marker(document, passage, position), link, summary)
    elif passage.kind == "row" or len(document.layout.cells(passage)) > 1:
        line = _row_like(entry, link, summary)
    else:
        keywords = summary_of(note) or re.sub("[-_]", " ", note.stem)
        line = f"|{re.sub('[|:]', '', keywords)}: {link}"
    return ("\n\n" if _is_spaced(document, passage) else "\n") + line


def _above(document: Document, passage: Passage, most: int = 1) -> list[Passage]:
    listings = document.layout.listings
    at = bisect_left(listings, passage.span, key=lambda each: each.span)
    return listings[max(0, at - most) : at]


def _is_spaced(document: Document, passage: Passage) -> bool:
    """Whether a blank line sets it apart, as a paragraph or as an item of a loose list."""
    start = passage.span.start
    if document.text[max(0, start - 2) : start] != "\n\n":
        return False
    follows_item = any(each.kind == "item" and each.end == start - 2 for each in _above(document, passage))
    return passage.kind == "line" or follows_item


def _marker(document: Document, passage: Passage, position: int) -> str:
    """The bullet, or the next number, unless the list gives every item the same one."""
    marker = _bullet(document, passage)
    adjacent = (each for each in _above(document, passage) if each.end >= passage.span.start - 2)
    if any(_bullet(document, each) == marker for each in adjacent):
        return marker
    return _NUMBER.sub(lambda number: str(int(number[0]) + position), marker, count=1)


def _bullet(document: Document, passage: Passage) -> str:
    bullet = BULLET.match(document.text, *passage.span)
    return bullet[0] if bullet else ""


def _link_like(tree: Tree, model: Entry, note: Note) -> str:
    host, link = model.index_note, model.reference.link
    if link.kind == "markdown":
        destination = url_path(paths.relative(note.path, host.folder))
        if host.document[link.target_span].startswith("./") and not destination.startswith(("./", "../")):
            destination = f"./{destination}"
        return f"[{_label_like(model, note)}]({destination})"
    target = spelling(tree, host, link, note.path, model.reference.via if model.reference.resolves else None)
    if not target or (link.is_bare and not BARE_NAME.fullmatch(target)):
        return plain_link(note, host.folder)
    if link.is_url and link.label_span != link.target_span:
        return f"[{_label_like(model, note)}]({in_syntax_of(link, target)})"
    return in_syntax_of(link, target)


def _label_like(model: Entry, note: Note) -> str:
    """The new link's label. If the model's label is a form of its file name, so is this one."""
    host, link = model.index_note, model.reference.link
    label = host.document[link.label_span]
    words = label.strip("`*")
    old, new = link.target.removeprefix("./"), paths.relative(note.path, host.folder)
    forms = (str, paths.without_md, paths.name_of, paths.stem_of)
    text = escape_label(next((form(new) for form in forms if words == form(old)), None) or title_of(note))
    mark = label[: len(label) - len(label.lstrip("`*"))]
    return f"{mark}{text}{mark[::-1]}" if words and label.endswith(mark[::-1]) else text


def _line_like(model: Entry, marker: str, link: str, summary: str) -> str:
    document, passage, span = model.index_note.document, model.passage, model.reference.link.span
    after = _AFTER_LINK.match(document.text, span.end, passage.span.end)
    if not after or not document.layout.opens(passage, span.start):
        if not summary or len(summary) > _LONGEST_LABEL:
            return f"{marker}{link} — {summary}" if summary else f"{marker}{link}"
        return f"{marker}{summary}: {link}"
    before = document.text[passage.span.start : span.start]
    opener, closer, separator = before[len(before.rstrip("`*_")) :], after[1], after[2] or " — "
    if opener[::-1] != closer + separator.strip(" \t—–:：→|->("):
        # The model's emphasis runs on past its link.
        opener, closer, separator = "", "", re.sub("[*_]", "", separator)
    if link.startswith("["):
        opener, closer = opener.replace("`", ""), closer.replace("`", "")
    if not summary:
        return f"{marker}{opener}{link}{opener[::-1]}"
    if document.text.startswith("\n", after.end()) and not separator.endswith((" ", "(")):
        separator += " "
    return f"{marker}{opener}{link}{closer}{separator}{summary}" + (")" if separator.endswith("(") else "")


def _row_like(model: Entry, link: str, summary: str) -> str:
    document, passage, span = model.index_note.document, model.passage, model.reference.link.span
    cells = document.layout.cells(passage)
    own = next((at for at, cell in enumerate(cells) if cell.end >= span.end), 0)
    wrapper = re.fullmatch(r"\s*+([`*]*+)", document.text[cells[own].start : span.start])
    mark = wrapper[1] if wrapper else ""
    mark = mark.replace("`", "") if link.startswith("[") else mark
    # In a Memex hub, a new note is as active as its neighbour.
    texts = ["Active" if document[cell].strip() == "Active" else "" for cell in cells]
    if (column := _summary_column(document, passage, own)) is not None:
        texts[column] = summary.replace("|", "\\|")
    texts[own] = f"{mark}{link}{mark[::-1]}"
    pad = " " if document[cells[own]] != document[cells[own]].strip() else ""
    filled = [(cell, f"{pad}{text}{pad}" if text else pad) for cell, text in zip(cells, texts, strict=True)]
    row = document[passage.span]
    indent = row.removesuffix(row.lstrip(" \t>"))
    return indent + spliced(document.text, passage.span, filled).lstrip(" \t>").rstrip()


def _summary_column(document: Document, row: Passage, own: int) -> int | None:
    """The column whose header suggests a summary, or else the one with the most letters."""
    layout, headers = document.layout, document.outline.header_rows
    columns = [at for at in range(len(layout.cells(row))) if at != own]
    if len(columns) < 2:
        return columns[0] if columns else None
    rows = [each for each in (*_above(document, row, _ROWS_SAMPLED), row) if each.kind == row.kind]
    if row.kind == "row" and (at := bisect_left(headers, row.span)):
        header = layout.passage_at(headers[at - 1].start)
        titles = [document[cell] for cell in layout.cells(header)]
        columns = [at for at in columns if at < len(titles) and _SUMMARY_COLUMN.search(titles[at])] or columns
        rows = [each for each in rows if each.span > header.span]
    letters = [[sum(map(str.isalpha, document[cell])) for cell in layout.cells(each)] for each in rows]
    return max(columns, key=lambda at: sum(counts[at] for counts in letters if at < len(counts)))
