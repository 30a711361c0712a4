"""The ways in which only an instruction file points at memory: `@path`, `read_memory("name")`, and a cited path."""

import re
from collections.abc import Iterator

from memlint import paths
from memlint.model import Span
from memlint.parse import cjk
from memlint.parse.document import Document
from memlint.parse.links import Link, is_placeholder_name, with_slashes
from memlint.patterns import compiled, regex

_IMPORT = regex(r"@((?:[\w.~/+-]|\\ )*+)")
# The rest of a note's path that has spaces in it. A word that opens with a dot or a dash is another argument.
_SPACED_NOTE = regex(r"""(?: (?![.-])[\w./\\()&,+-]+){1,8}?\.[mM][dD](?=[`"'#:])""")
_READ_MEMORY = regex(r"""read_memory\(\s*+(?:\w+\s*+[=:]\s*+)?(["'])(?:mem:)?([\w./-]{1,200}?)(?:\.md)?\1""")


def find_imports(document: Document) -> Iterator[Link]:
    for match in _IMPORT.finditer(document.text, document.frontmatter.end):
        before = document.text[match.start() - 1 : match.start()].strip()
        if before not in "(*_>" and not cjk.is_cjk(before):
            continue
        written = cjk.without_prose(match[1].rstrip("."))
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
    itself = r"(?![A-Za-z0-9_+-]|\.\w)" if is_path_alone(folder) else r"(?=[/\\])"
    opening = r"(?:/|\\{1,2})".join(map(re.escape, folder.split("/")))
    rest = r"/[\w./+-]{0,500}\w|\\[\w.\\+-]{0,500}\w"
    pattern = compiled(rf"(?<![A-Za-z0-9_./\\~@-])(?:\.[/\\])?({opening}(?:{rest}|{itself}))")
    text, read_to = document.text, 0
    while match := pattern.search(text, read_to):
        start, code = match.start(1), document.outline.verbatim.at(match.start())
        written = match[1] if code else cjk.without_prose(match[1])
        if code and not paths.is_markdown(written) and (spaced := _SPACED_NOTE.match(text, match.end(), code.end)):
            written += spaced[0]
        read_to = start + len(written)
        before = text[match.start() - 1 : match.start()]
        if start not in document.outline.verbatim_blocks and (not before.isalnum() or cjk.is_cjk(before)):
            span = Span(start, read_to)
            yield Link("citation", span, with_slashes(written), span, span, tentative=True)
