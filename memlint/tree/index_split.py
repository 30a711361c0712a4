"""Shrinks an oversize index by moving whole sections, verbatim, into sub-indexes."""

import re
from typing import NamedTuple

from memlint import paths
from memlint.model import Edit, Fix, NewFile, Span, Withheld
from memlint.parse.anchors import slug
from memlint.parse.markdown import plain_text
from memlint.parse.spans import spliced
from memlint.tree.index_size import IndexSize, is_loaded_by_claude, measure
from memlint.tree.note import Note
from memlint.tree.rewrite import escape_label, url_path
from memlint.tree.tree import Tree

_BRACKETED_TITLE = re.compile(r"^\[([^\[\]\n]+)\]$", re.MULTILINE)


class Section(NamedTuple):
    title: str
    # From the end of its title's line to the end of its last line.
    body: Span


def split_index(tree: Tree, index_note: Note) -> Fix | Withheld:
    document = index_note.document
    if document.outline.definitions:
        return Withheld("its reference-style links would not survive a split")
    size = measure(index_note, tree.limits)
    edits, new_files = [], []
    taken = {path.lower() for path in tree.files}
    # From the end, since those sections are the ones that do not load.
    for section in reversed(_sections(index_note)):
        if _is_comfortable(size, tree.limits.index_budget_percent):
            break
        name = _file_name(index_note, section.title, taken)
        link = f"[{escape_label(section.title)}]({url_path(name)})"
        body = document[section.body]
        is_pipe_rows = body.startswith("\n|") and not document.outline.rows
        pointer = f"\n|{section.title.lower().replace(':', '')}: {link}" if is_pipe_rows else f"\n\n- {link}"
        pointer = pointer if is_pipe_rows or body.startswith("\n\n") else pointer[1:]
        if len(pointer) >= len(body) or (
            pointer.count("\n") >= body.count("\n") and "lines" in size.over and len(size.over) == 1
        ):
            continue
        taken.add(paths.join(tree.root, name).lower())
        edits.append(Edit(index_note.path, section.body, pointer))
        new_files.append(NewFile(paths.join(tree.root, name), f"# {section.title}\n\n{body.lstrip(chr(10))}\n"))
        text = spliced(document.text, Span(0, len(document.text)), [(edit.span, edit.text) for edit in edits])
        size = measure(index_note.with_text(text), tree.limits)
    if size.over or not edits:
        return Withheld("it has no sections whose move would bring it under the limit; add headings, or shorten it")
    title = f"Move {len(edits)} of its sections into sub-indexes"
    return Fix(
        title, "the last sections are the ones that do not load", False, tuple(edits), new_files=tuple(new_files)
    )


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


def _file_name(index_note: Note, title: str, taken: set[str]) -> str:
    topic = "-".join(filter(None, slug(title).split("-")))[:40].strip("-") or "more"
    form = "MEMORY-{}.md" if is_loaded_by_claude(index_note.file_name) else "{}-index.md"
    names = (form.format(topic if number == 1 else f"{topic}-{number}") for number in range(1, len(taken) + 2))
    return next(name for name in names if paths.join(index_note.folder, name).lower() not in taken)
