"""Keeps secrets out of everything that memlint says."""

from collections.abc import Iterable, Sequence
from functools import cached_property
from re import Match

from memlint import detect
from memlint.caching import cached_method
from memlint.detect.hit import REDACTED, sensitive_spans
from memlint.graph import Note, Privacy, Tree
from memlint.model import Span
from memlint.parse.anchors import slug
from memlint.parse.document import Document
from memlint.parse.spans import SpanSet, spliced
from memlint.patterns import regex
from memlint.project.user_files import TERMS_READ

MASK = "********"
# A link target or a suggestion may hold only a piece of a secret, so pieces this long are masked too.
_PIECE = 8
# Any shorter, and what is left of a value would match ordinary words.
_SHORTEST_SPELLING = 6
_QUOTED = regex(r"`[^`]*`")
_END_OF_QUOTE = regex(r"(?=`(?:[\s.,;:?)]|$)|\n|$)")
_END_OF_LINE = regex(r"(?=\n|$)")
_WORD = regex(r"[^\s`/]+")
_REST_OF_WORD = regex(r"\S{0,200}")
# A redaction drops its brackets where they would be syntax.
_REDACTION = regex(rf"\[?{REDACTED.strip('[]')}\]?")


def mask_unknown(text: str) -> str:
    """For text from outside any tree, such as an error that repeats an argument."""
    return _with_quotes_cut(text, sensitive_spans(hits_without_tree(text)))


def hits_without_tree(text: str) -> list[detect.Hit]:
    """With no tree's settings at hand, every denied term counts, and nothing is allowed."""
    denied = [hit for terms in tuple(TERMS_READ.values()) for hit in detect.find_denied_terms(text, terms)]
    return [*detect.scan(text), *denied]


def masked(text: str, spans: Iterable[tuple[int, int]]) -> str:
    return spliced(text, Span(0, len(text)), ((span, MASK) for span in SpanSet(spans)))


def with_lines_cut(text: str, spans: Iterable[tuple[int, int]]) -> str:
    """Each line up to its first span or redaction. What follows either may be the rest of the secret."""
    marks = {each.start(): each for each in _REDACTION.finditer(text)}
    cuts, at = [], 0
    for start, end in SpanSet([*spans, *(each.span() for each in marks.values())]):
        if end > at:
            stop = _next(_END_OF_LINE.search(text, end))
            shown = marks[start][0] if start in marks and marks[start].end() == end else MASK
            cuts.append((Span(max(start, at), stop), shown + "…" * (end < stop) if start >= at else ""))
            at = stop
    return spliced(text, Span(0, len(text)), cuts)


def _with_quotes_cut(text: str, spans: Iterable[tuple[int, int]]) -> str:
    """Masks the spans, and the rest of any quote that one is in."""
    cuts, at, is_quoted = [], 0, False
    for start, end in SpanSet(spans):
        if end > at:
            is_quoted ^= text.count("`", at, start) % 2 == 1
            at = _next(_END_OF_QUOTE.search(text, end)) if is_quoted else end
            cuts.append((start, at))
    return masked(text, cuts)


def _next(end: Match[str] | None) -> int:
    assert end, "the end of the text always matches"
    return end.start()


class Masker:
    """Hides sensitive values in messages and paths, whichever rules ran or were silenced.

    It knows every value that the trees hold, and also scans what it is given, which may come from outside them.
    """

    def __init__(self, trees: Sequence[Tree], earlier: Sequence[Tree] = ()) -> None:
        """`earlier` has the trees of the bases: a value may outlive the keyword that showed what it is."""
        self._trees = [*trees, *earlier]
        # For fingerprints, which must be the same with any base or none.
        self.without_bases: Masker = Masker(trees) if earlier else self

    @cached_property
    def _matches(self) -> list[tuple[str, int, int]]:
        """Each match, after the text that it is in."""
        return [match for tree in self._trees for match in tree.derived(_matches_in)]

    @cached_property
    def _values(self) -> set[str]:
        found = {text[start:end] for text, start, end in self._matches}
        return {_folded(spelling) for value in found for spelling in _spellings(value)}

    @cached_property
    def _tail_pieces(self) -> set[str]:
        """A message may quote the rest of a matched word without the match, as a link's target for one."""
        words = (_REST_OF_WORD.match(text, end) for text, _, end in self._matches)
        return _pieces_of(_folded(word[0]) for word in words if word)

    def hides_the_same_as(self, other: "Masker") -> bool:
        return (self._values, self._tail_pieces) == (other._values, other._tail_pieces)

    @cached_property
    def _lengths(self) -> dict[str, set[int]]:
        """Each value is found by its start, so that the cost does not grow with their number."""
        found: dict[str, set[int]] = {}
        for value in self._values:
            found.setdefault(value[:_PIECE], set()).add(len(value))
        return found

    @cached_property
    def _start_sizes(self) -> set[int]:
        return set(map(len, self._lengths))

    @cached_property
    def _pieces(self) -> set[str]:
        return _pieces_of(self._values)

    def _whole_values(self, text: str) -> list[tuple[int, int]]:
        folded, found = _folded(text), []
        for size in self._start_sizes:
            for at in range(len(folded) - size + 1):
                if (start := folded[at : at + size]) in self._lengths:
                    ends = (at + length for length in self._lengths[start] if folded[at : at + length] in self._values)
                    # A short value inside a longer word is chance.
                    found += [(at, end) for end in ends if size == _PIECE or not _inside_word(folded, at, end)]
        return found

    @cached_property
    def _scanners(self) -> list[Privacy]:
        """One for each config that the trees have."""
        by_config = {(tree.settings.denied_terms_file, *tree.settings.allow): tree for tree in self._trees}
        return [tree.derived(Privacy) for tree in by_config.values()]

    @cached_method
    def _own_matches(self, text: str) -> list[tuple[int, int]]:
        """What a scan of a path or a message finds. Messages speak of passwords, so only `name=value` is one here."""
        spans = [(hit.start, hit.end) for hit in self._hits(text) if hit.rule != "password"]
        for word in _WORD.finditer(text):
            if "=" in word[0]:
                spans += [(word.start() + hit.start, word.start() + hit.end) for hit in self._hits(word[0])]
        return spans

    def _hits(self, text: str) -> list[detect.Hit]:
        return [hit for privacy in self._scanners for hit in privacy.sensitive_in(text)]

    def path(self, path: str) -> str:
        return masked(path, self.found_in(path))

    def lasting_path(self, path: str) -> str:
        """A path as a fingerprint takes it, which must never change."""
        return masked(path, self._whole_values(path)) if self._values else path

    def text(self, text: str) -> str:
        """A message. What it quotes from notes is in backticks, and stops at its first match."""
        spans = self.found_in(text)
        if not self._values:
            return _with_quotes_cut(text, spans) if spans else text
        spans += _quoted_pieces(text, self._pieces, self._tail_pieces)
        # A patch also speaks of notes as its own redactions leave them.
        for quoted in _QUOTED.finditer(text):
            if (redaction := _REDACTION.search(text, *quoted.span())) and redaction.end() < quoted.end() - 1:
                spans.append(redaction.span())
        return _with_quotes_cut(text, spans)

    def subject(self, subject: str) -> str:
        """A subject as a fingerprint takes it, which must never change."""
        text = f"`{subject}`"
        return masked(text, self._whole_values(text) + _quoted_pieces(text, self._pieces)) if self._values else text

    def continues_redaction(self, text: str) -> bool:
        """Whether some text has a redaction, and after it what followed a match."""
        return any(
            text[each.end() : each.end() + _SHORTEST_SPELLING] in self._sequels for each in _REDACTION.finditer(text)
        )

    @cached_property
    def _sequels(self) -> set[str]:
        found = (text[end : end + _SHORTEST_SPELLING] for text, _, end in self._matches)
        return {each for each in found if each and "\n" not in each}

    @cached_method
    def spans(self, tree: Tree, note: Note) -> SpanSet:
        """Where a note's text is sensitive, including a known value that stands there without its keyword."""
        hits = sensitive_spans(tree.derived(Privacy).hits(note))
        return SpanSet([*hits, *self.known_in(note.document)])

    def known_in(self, document: Document) -> list[tuple[int, int]]:
        """Where a value that the trees hold stands in a file."""
        found = self._known_in(document.text)
        if view := document.byte_view:
            found += [view.in_wide_text(*span) for span in self._known_in(view.text)]
        return found

    def found_in(self, text: str) -> list[tuple[int, int]]:
        """Where a path or a short text is sensitive."""
        return self._known_in(text) + self._own_matches(text)

    def _known_in(self, text: str) -> list[tuple[int, int]]:
        if len(self._values) > 50:
            return self._whole_values(text)
        folded = _folded(text) if self._values else ""
        return self._whole_values(text) if any(value in folded for value in self._values) else []


def _matches_in(tree: Tree) -> list[tuple[str, int, int]]:
    found = []
    privacy = tree.derived(Privacy)
    for note in (*tree.files.values(), *filter(tree.references, tree.instructions)):
        found += [(note.document.text, *span) for span in sensitive_spans(privacy.hits(note))]
        if view := note.document.byte_view:
            found += [(view.text, hit.start, hit.end) for hit in privacy.sensitive_in(view.text)]
    found += [(path, hit.start, hit.end) for path, hits in privacy.name_hits.items() for hit in hits]
    return found


def _pieces_of(values: Iterable[str]) -> set[str]:
    return {value[at : at + _PIECE] for value in values for at in range(min(len(value), 4000) - _PIECE + 1)}


def _quoted_pieces(text: str, *known: set[str]) -> list[tuple[int, int]]:
    folded = _folded(text)
    starts = [at for quoted in _QUOTED.finditer(text) for at in range(quoted.start(), quoted.end() - _PIECE + 1)]
    return [(at, at + _PIECE) for pieces in known for at in starts if folded[at : at + _PIECE] in pieces]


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
