"""Keeps secrets out of everything that memlint says."""

from collections.abc import Iterable, Sequence
from functools import cached_property

from memlint import detect
from memlint.detect.hit import sensitive_spans
from memlint.graph import Note, Privacy, Tree
from memlint.model import Span
from memlint.parse.anchors import slug
from memlint.parse.spans import SpanSet, spliced
from memlint.patterns import regex

MASK = "********"
# A link target or a suggestion may hold only a piece of a secret, so pieces this long are masked too.
_PIECE = 8
# Any shorter, and what is left of a value would match ordinary words.
_SHORTEST_SPELLING = 6
_QUOTED = regex(r"`[^`]*`")


def mask_unknown(text: str) -> str:
    """For text from outside any tree, such as an error that repeats an argument."""
    return masked(text, sensitive_spans(detect.scan(text)))


def masked(text: str, spans: Iterable[tuple[int, int]]) -> str:
    return spliced(text, Span(0, len(text)), ((span, MASK) for span in SpanSet(spans)))


class Masker:
    """Hides every sensitive value of the trees in messages and paths, whichever rules ran or were silenced."""

    def __init__(self, trees: Sequence[Tree]) -> None:
        self._trees = trees
        self._spans: dict[Note, SpanSet] = {}

    @cached_property
    def _values(self) -> set[str]:
        found = set()
        for tree in self._trees:
            privacy = tree.derived(Privacy)
            for note in tree.files.values():
                found |= {note.document.text[start:end] for start, end in sensitive_spans(privacy.hits(note))}
            found |= {path[hit.start : hit.end] for path, hits in privacy.name_hits.items() for hit in hits}
        return {_folded(spelling) for value in found for spelling in _spellings(value)}

    @cached_property
    def _by_length(self) -> dict[int, set[str]]:
        """Each value is found by its start, so that the cost does not grow with their number."""
        found: dict[int, set[str]] = {}
        for value in self._values:
            found.setdefault(min(len(value), _PIECE), set()).add(value[:_PIECE])
        return found

    @cached_property
    def _lengths(self) -> dict[str, set[int]]:
        found: dict[str, set[int]] = {}
        for value in self._values:
            found.setdefault(value[:_PIECE], set()).add(len(value))
        return found

    @cached_property
    def _pieces(self) -> set[str]:
        return {value[at : at + _PIECE] for value in self._values for at in range(min(len(value), 4000) - _PIECE + 1)}

    def _whole_values(self, text: str) -> list[tuple[int, int]]:
        folded, found = _folded(text), []
        for size, starts in self._by_length.items():
            for at in range(len(folded) - size + 1):
                if (start := folded[at : at + size]) in starts:
                    ends = (at + length for length in self._lengths[start] if folded[at : at + length] in self._values)
                    # A short value inside a longer word is chance.
                    found += [(at, end) for end in ends if size == _PIECE or not _inside_word(folded, at, end)]
        return found

    def path(self, path: str) -> str:
        return masked(path, self._whole_values(path)) if self._values else path

    def text(self, text: str) -> str:
        """A message. What it quotes from notes is in backticks."""
        if not self._values:
            return text
        folded, spans = _folded(text), self._whole_values(text)
        for quoted in _QUOTED.finditer(text):
            starts = range(quoted.start(), quoted.end() - _PIECE + 1)
            spans += [(at, at + _PIECE) for at in starts if folded[at : at + _PIECE] in self._pieces]
        return masked(text, spans)

    def spans(self, tree: Tree, note: Note) -> SpanSet:
        """Where a note's text is sensitive, including a known value that stands there without its keyword."""
        if note not in self._spans:
            hits = sensitive_spans(tree.derived(Privacy).hits(note))
            self._spans[note] = SpanSet([*hits, *self.found_in(note.document.text)])
        return self._spans[note]

    def found_in(self, text: str) -> list[tuple[int, int]]:
        if len(self._values) > 50:
            return self._whole_values(text)
        folded = _folded(text) if self._values else ""
        return self._whole_values(text) if any(value in folded for value in self._values) else []


def _spellings(value: str) -> set[str]:
    """A message may quote a value as an anchor, a decoded link target or a folded YAML scalar."""
    from urllib.parse import unquote

    derived = {slug(value), unquote(value), " ".join(value.split()), value.replace("''", "'"), value.replace("\\", "")}
    return {value, *(spelling for spelling in derived if len(spelling) >= _SHORTEST_SPELLING)}


def _folded(text: str) -> str:
    """Lower case, at the same length."""
    return text.replace("İ", "I").lower()


def _inside_word(text: str, start: int, end: int) -> bool:
    around = text[start - 1 : start] + text[end : end + 1]
    return any(character.isascii() and character.isalnum() for character in around)
