"""Shrinks an oversize index by moving whole sections, verbatim, into sub-indexes."""

import re
from typing import NamedTuple

from memlint import paths
from memlint.fixes.rewrite import escape_label, url_path
from memlint.graph import Note, Role, Tree
from memlint.graph.index_size import IndexSize, is_loaded_by_claude, measure
from memlint.model import Edit, Fix, NewFile, Span, Withheld
from memlint.parse.anchors import slug
from memlint.parse.document import Document
from memlint.parse.markdown import plain_text
from memlint.parse.spans import spliced
from memlint.patterns import regex

_BRACKETED_TITLE = regex(r"^\[([^\[\]\n]+)\]$", re.MULTILINE)


class Section(NamedTuple):
    title: str
    # From the end of its title's line to the end of its last line.
    body: Span


def split_index(tree: Tree, index_note: Note) -> Fix | Withheld:
    document = index_note.document
    if document.outline.definitions:
        return Withheld("its reference-style links would not survive a split")
    size, percent = measure(index_note, tree.limits), tree.limits.index_budget_percent
    edits: list[Edit] = []
    new_files = []
    names = _FileNames(tree, index_note)
    # From the end, since most loaders drop those sections.
    for section in reversed(_sections(index_note)):
        if _is_comfortable(size, percent):
            break
        body, name = document[section.body], names.free(section.title)
        pointer = _pointer(index_note, section, name)
        saves_lines = pointer.count("\n") < body.count("\n")
        if len(pointer) >= len(body) or (size.over == ["lines"] and not saves_lines):
            continue
        edits.append(Edit(index_note.path, section.body, pointer))
        new_files.append(NewFile(names.take(name), f"# {section.title}\n\n" + body.lstrip("\n") + "\n"))
        size = size.plus(pointer).plus(body, times=-1)
        if _is_comfortable(size, percent):
            # That was an estimate, since comments never counted.
            size = _size_after(tree, index_note, edits)
    if not edits or _size_after(tree, index_note, edits).over:
        return Withheld("it has no sections whose move would bring it under the limit; add headings, or shorten it")
    title = f"Move {len(edits)} of its sections into sub-indexes"
    return Fix(title, "the index is over its size limit", False, tuple(edits), new_files=tuple(new_files))


def _pointer(index_note: Note, section: Section, name: str) -> str:
    """What takes the place of the section's body."""
    body, link = index_note.document[section.body], f"[{escape_label(section.title)}]({url_path(name)})"
    if body.startswith("\n|") and not index_note.document.outline.rows:
        return f"\n|{section.title.lower().replace(':', '')}: {link}"
    return f"\n\n- {link}" if body.startswith("\n\n") else f"\n- {link}"


def _size_after(tree: Tree, index_note: Note, edits: list[Edit]) -> IndexSize:
    text = index_note.document.text
    edited = spliced(text, Span(0, len(text)), [(edit.span, edit.text) for edit in edits])
    return measure(Note(index_note.path, tree.root, Role.LIVE, Document(edited.encode(errors="replace"))), tree.limits)


def _is_comfortable(size: IndexSize, percent: int) -> bool:
    measures = size.measures | {"characters": size.bytes}
    return all(measures[name] * 100 <= limit * (percent or 100) for name, limit in size.limits.items() if limit)


def _sections(index_note: Note) -> list[Section]:
    document = index_note.document
    top_level = {block.span.start for block in document.outline.blocks}
    headings = [heading for heading in document.outline.headings if heading.span.start in top_level]
    if headings and all(heading.level > headings[0].level for heading in headings[1:]) and headings[0].level == 1:
        headings = headings[1:]
    level = min((heading.level for heading in headings), default=0)
    titles = [(plain_text(heading.text), heading.span) for heading in headings if heading.level == level]
    titles = titles or [(match[1], Span(*match.span())) for match in _BRACKETED_TITLE.finditer(document.text)]
    ends = [span.start for _, span in titles[1:]] + [len(document.text)]
    sections = []
    for (title, span), end in zip(titles, ends, strict=False):
        start = span.start + len(document[span].rstrip())
        sections.append(Section(title, Span(start, start + len(document.text[start:end].rstrip()))))
    return sections


class _FileNames:
    """Names that mark a file as a sub-index, and that no other file has in any letter case."""

    def __init__(self, tree: Tree, index_note: Note) -> None:
        self._folder = index_note.folder
        self._form = "MEMORY-{}.md" if is_loaded_by_claude(index_note.file_name) else "{}-index.md"
        self._taken = {path.lower() for path in tree.files}
        self._numbers: dict[str, int] = {}

    def free(self, title: str) -> str:
        topic = "-".join(filter(None, slug(title).split("-")))[:40].strip("-") or "more"
        while True:
            number = self._numbers.setdefault(topic, 1)
            name = self._form.format(topic if number == 1 else f"{topic}-{number}")
            if paths.join(self._folder, name).lower() not in self._taken:
                return name
            self._numbers[topic] += 1

    def take(self, name: str) -> str:
        """Returns its path."""
        path = paths.join(self._folder, name)
        self._taken.add(path.lower())
        return path
