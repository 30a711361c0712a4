"""The words of a note that may be a path, however it is spelt. Readings overlap, and the caller picks among them."""

from collections.abc import Container, Iterator
from typing import NamedTuple

from memlint import paths
from memlint.model import Span
from memlint.parse import cjk
from memlint.parse.document import Document
from memlint.parse.links import with_slashes
from memlint.patterns import regex

# A word with no separator is a path only if it has a dot. A slash may stand for the root at the start of a word.
_PATH = regex(
    r"(?<![\w./~$<>{}@:+\\-])(?<![^*]\*)(?:\.[/\\]|(?:(?<![^\s`(])/)?(?=[\w@+-]*+[./\\]))"
    r"[\w.@+-]++(?:(?:/[\w.@+-]++)++|(?:\\{1,2}+[\w.@+-]++)++)?+(?![<{]|\*(?!\*))"
)
# Web frameworks name folders `(group)` and `[parameter]`.
_ROUTE = regex(r"(?:/(?:\([\w.-]++\)|\[{1,2}+[\w.-]++\]{1,2}+|[\w.@+-]++)){1,20}+")
_WORD_OF_CODE = regex(r"""(?<![^\s`"'=])[^\s`"'=:#]++(?:'\w[^\s`"'=:#]*+)?""")
_MOST_WORDS = 8


class WrittenPath(NamedTuple):
    span: Span
    # With slashes and plain spaces.
    path: str
    # A `./` or `/` before the span.
    lead: str


def unspaced_paths(text: str, names: Container[str] | None = None) -> Iterator[WrittenPath]:
    """Each reading of a word. With `names`, only of those words in which a path may end with one of them."""
    for match in _PATH.finditer(text):
        word = match[0].rstrip(".")
        words = [(0, word)] if word.isascii() else [(start, word[start:end]) for start, end in cjk.readings(word)]
        if route := _ROUTE.match(text, match.end()):
            words.append((0, match[0] + route[0].rstrip(".")))
        if names is None or any(paths.name_of(with_slashes(each).rstrip("/")) in names for _, each in words):
            yield from (_written(match.start() + start, each) for start, each in words)


def spaced_paths(document: Document) -> Iterator[WrittenPath]:
    """Each run of several words in a code span."""
    text = document.text
    for code in document.outline.code_spans:
        words = [match.span() for match in _WORD_OF_CODE.finditer(text, *code)]
        for at, (start, _) in enumerate(words):
            yield from (_written(start, text[start:end]) for _, end in words[at + 1 : at + _MOST_WORDS])


def _written(start: int, word: str) -> WrittenPath:
    lead = "./" if word.startswith(("./", ".\\")) else "/" if word.startswith("/") else ""
    word, start = word[len(lead) :].rstrip("./\\"), start + len(lead)
    return WrittenPath(Span(start, start + len(word)), with_slashes(word), lead)
