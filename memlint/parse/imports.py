"""The ways in which only an instruction file points at memory: `@path`, `read_memory("name")`, and a cited path."""

import re
from collections.abc import Iterator

from memlint.model import Span
from memlint.parse.document import Document
from memlint.parse.links import Link, is_placeholder_name
from memlint.patterns import regex

_IMPORT = regex(r"(?<![^\s(*_>])@((?:[\w.~/+-]|\\ )*+)")
_READ_MEMORY = regex(r"""read_memory\(\s*+(?:\w+\s*+[=:]\s*+)?(["'])(?:mem:)?([\w./-]{1,200}?)(?:\.md)?\1""")


def find_imports(document: Document) -> Iterator[Link]:
    for match in _IMPORT.finditer(document.text, document.frontmatter.end):
        written = match[1].rstrip(".")
        span = Span(match.start(1), match.start(1) + len(written))
        is_template = document.text[match.end() : match.end() + 1] in ("{", "<", "$", "[")
        if written and not is_template and match.start() not in document.outline.verbatim:
            yield Link("import", Span(match.start(), span.end), written.replace("\\ ", " "), span, span)


def is_expanded(document: Document, link: Link) -> bool:
    """Whether it is an import that an agent replaces with the file. `(@path)` only points a reader there."""
    return link.kind == "import" and not document.text.endswith("(", 0, link.span.start)


def find_memory_reads(document: Document) -> Iterator[Link]:
    """One in a code block may be only an example."""
    for match in _READ_MEMORY.finditer(document.text):
        span = Span(*match.span(2))
        is_example = span.start in document.outline.verbatim_blocks or is_placeholder_name(match[2])
        yield Link("mem", span, match[2], span, span, tentative=is_example)


def is_path_alone(folder: str) -> bool:
    """Whether a folder's path reads as one with no slash after it. `memory` is just a word."""
    return "/" in folder or folder.startswith(".")


def find_cited_paths(document: Document, folder: str) -> Iterator[Link]:
    """Each path that is `folder` or starts with it, outside code blocks."""
    itself = r"(?![\w+-]|\.\w)" if is_path_alone(folder) else "(?=/)"
    pattern = rf"(?<![\w./~@-])(?:\./)?({re.escape(folder)}(?:/[\w./+-]*\w|{itself}))"
    for match in re.finditer(pattern, document.text):
        span = Span(*match.span(1))
        if span.start not in document.outline.verbatim_blocks:
            yield Link("citation", span, match[1], span, span, tentative=True)
