"""Pairs of notes that say the same thing, found without comparing all pairs."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from itertools import chain, combinations
from math import ceil
from typing import NamedTuple

from memlint.graph import Note, Tree
from memlint.graph.neighbours import Neighbours, is_unspaced, letter_tokens
from memlint.parse.document import Document
from memlint.patterns import regex

_SHINGLE = 5
# A body is looked for in others by this many short runs, and compared in full where this share of them is found.
_PROBES = 6
_RUN = 2 * _SHINGLE - 1
_PROBES_NEEDED = 0.4
_MOST_NOTES_PER_SHINGLE = 12
_MOST_COMPARED = 4
# With more changed notes than this, the search itself is the cheaper.
_MOST_SCREENED = 3
_SCREEN_SAMPLES = 2 * _PROBES
_SHORTEST_DESCRIPTION = 10
_SHORTEST_STEM = 6
_FOLD = bytes(byte if byte > 127 or chr(byte).isalnum() else 32 for byte in range(256)).lower()
_FOLD_TO_ASCII = _FOLD[:128].ljust(256)
_SEPARATORS = bytes(byte for byte in range(256) if _FOLD[byte] == ord(" "))
# In UTF-8, all but the first bytes of other alphabets. Dashes, arrows and emoji only separate words.
_OPENS_NO_LETTER = bytes([*range(0xC3), 0xE2, *range(0xEF, 0x100)])
_RELATED = regex(r"\n##{0,5} (?:Related|See [Aa]lso)\b.*(?:\n(?!#).*)*+")
_NOT_ASCII = regex(r"[^\0-\x7f]+")
_NO_LETTERS = regex(r"\W+")
_NUMBERS = regex(r"\d+")

Shingle = tuple[bytes, ...]


class Likeness(NamedTuple):
    poorer: Note
    richer: Note
    percent: float
    # "description", "body", "stem" or "links".
    kind: str


class Bodies(dict[Note, str]):
    """Each note's body without its list of related links, which neighbouring notes share without being alike."""

    def __missing__(self, note: Note) -> str:
        self[note] = _compared_body(note.document)
        return self[note]

    def richest_first(self, notes: Sequence[Note]) -> list[Note]:
        """Of two notes of equal length, the later path is the poorer."""
        return sorted(notes, key=lambda note: (-len(self[note]), note.path))


def _compared_body(document: Document) -> str:
    return _RELATED.sub("", document.body).strip()


class _Spacing(dict[int, str]):
    """A table that leaves letters alone, and makes a word of each where a script has no spaces."""

    def __missing__(self, code: int) -> str:
        each = chr(code)
        return self.setdefault(code, " " if not each.isalnum() else f" {each} " if is_unspaced(each) else each)


_SPACING = _Spacing()


def words_of(body: str) -> list[bytes]:
    data = body.encode(errors="replace")
    if body.isascii() or not _has_other_letters(data):
        return data.translate(_FOLD_TO_ASCII).split()
    spaced = _NOT_ASCII.sub(lambda run: run[0].casefold().translate(_SPACING), body)
    return spaced.encode(errors="replace").translate(_FOLD).split()


def _has_other_letters(data: bytes) -> bool:
    return bool(data.translate(None, _OPENS_NO_LETTER))


def _shingles(words: list[bytes]) -> Iterator[Shingle]:
    return zip(words, words[1:], words[2:], words[3:], words[4:], strict=False)


def _is_series(first: str, second: str) -> bool:
    return first != second and _NUMBERS.sub("0", first) == _NUMBERS.sub("0", second)


def alike_descriptions(tree: Tree, ranked: Sequence[Note]) -> Iterator[Likeness]:
    notes_with: dict[str, list[Note]] = {}
    for note in ranked:
        if description := _description(tree, note.document):
            notes_with.setdefault(description, []).append(note)
    rank = {description: at for at, description in enumerate(notes_with)}
    neighbours = Neighbours(notes_with)
    for description, (first, *rest) in notes_with.items():
        yield from (Likeness(note, first, 100, "description") for note in rest if not _is_series(note.stem, first.stem))
        if len(notes_with) <= 1:
            continue
        for other, percent in neighbours.closest(description, tree.limits.similar_percent):
            if other != description and not _is_series(description, other):
                pair = (first, notes_with[other][0])
                poorer, richer = pair if rank[other] < rank[description] else pair[::-1]
                yield Likeness(poorer, richer, percent, "description")


def _first_paragraph(document: Document) -> str:
    paragraph = next((block.span for block in document.outline.blocks if block.kind == "Paragraph"), None)
    return " ".join(f"{document.title} {document[paragraph] if paragraph else ''}".split())[:500]


def contained_bodies(tree: Tree, ranked: Sequence[Note], bodies: Bodies) -> Iterator[Likeness]:
    fewest = max(tree.limits.duplicate_words, _SHINGLE)
    probes: dict[Note, set[int]] = {}
    notes_with: dict[int, list[Note]] = {}
    wanted: set[int] = set()
    # Poorest first, so that each body is split into words once and searched for the probes of all poorer ones.
    for note in reversed(ranked):
        words = words_of(bodies[note])
        if len(words) >= fewest:
            for shingle in wanted.intersection(_tiles(words)):
                notes_with.setdefault(shingle, []).append(note)
            probes[note] = _probes(words)
            wanted |= probes[note]
    rank = {note: at for at, note in enumerate(ranked)}
    for note, own in probes.items():
        found = notes_with.keys() & own
        if len(found) * _SHINGLE < len(own) * _PROBES_NEEDED:
            continue
        votes = Counter(
            other
            for probe in found
            for other in notes_with[probe][-_MOST_NOTES_PER_SHINGLE:]
            if rank[other] < rank[note]
        )
        likely = [other for other, count in votes.items() if count * _SHINGLE >= len(own) * _PROBES_NEEDED]
        for other in sorted(likely, key=lambda other: (-votes[other], rank[other]))[:_MOST_COMPARED]:
            percent = _containment(words_of(bodies[note]), words_of(bodies[other]))
            if percent >= min(tree.limits.similar_percent, tree.limits.containment_percent):
                yield Likeness(note, other, percent, "body")
            if percent >= tree.limits.containment_percent:
                break


def _tiles(words: list[bytes]) -> Iterator[int]:
    """The hashes of shingles that do not overlap: a fifth of them all."""
    return map(hash, zip(*[iter(words)] * _SHINGLE, strict=False))


def _probes(words: list[bytes]) -> set[int]:
    """The hashes of evenly spread runs of five shingles. However a copy of a run is tiled, one tile is among them."""
    stride = max(1, (len(words) - _RUN) // _PROBES)
    first = min(stride // 2, max(0, len(words) - _RUN))
    # Column n holds the nth word of every run.
    columns = [words[first + at : first + at + stride * _PROBES : stride] for at in range(_RUN)]
    return set(map(hash, chain(*[zip(*columns[at : at + _SHINGLE], strict=False) for at in range(_SHINGLE)])))


def _containment(inner: list[bytes], outer: list[bytes]) -> float:
    if len(inner) == len(outer) and _is_series(b" ".join(inner).decode(), b" ".join(outer).decode()):
        return 0
    shingles = set(_shingles(inner))
    return 100 * len(shingles.intersection(_shingles(outer))) / len(shingles)


def alike_stems(tree: Tree, ranked: Sequence[Note]) -> Iterator[Likeness]:
    from rapidfuzz.distance import Levenshtein

    first_of: dict[str, Note] = {}
    neighbours = Neighbours((note.stem.lower() for note in ranked), letter_tokens)
    for note in ranked:
        stem = note.stem.lower()
        if len(stem) >= _SHORTEST_STEM:
            for other in neighbours.candidates(stem):
                is_near = (
                    other in first_of
                    and Levenshtein.distance(stem, other, score_cutoff=tree.limits.stem_edits) <= tree.limits.stem_edits
                )
                if is_near and not _is_series(stem, other):
                    yield Likeness(note, first_of[other], 0, "stem")
        first_of.setdefault(stem, note)


def shared_links(tree: Tree, ranked: Sequence[Note]) -> Iterator[Likeness]:
    top, percent = min(tree.limits.top_links, 12), tree.limits.shared_links_percent
    first_of: dict[tuple[str, ...], Note] = {}
    if not (top and percent):
        return
    for note in ranked:
        cited = Counter(
            each.path for each in tree.references(note) if each.link.kind == "wiki" and each.path != note.path
        )
        most_cited = sorted(path for path, _ in cited.most_common(top))
        for subset in combinations(most_cited, ceil(top * percent / 100)):
            if (other := first_of.setdefault(subset, note)) is not note:
                yield Likeness(note, other, 0, "links")


def may_pair(tree: Tree, earlier: Mapping[str, Document]) -> bool:
    """Whether these edited notes could be like another. It errs towards yes, at a fraction of the search's cost."""
    if len(earlier) > _MOST_SCREENED or tree.profile.compares_stems_and_links:
        return bool(earlier)
    return any(
        _description(tree, old) != _description(tree, tree.files[path].document)
        or tree.derived(_shares_its_body, tree.files[path])
        for path, old in earlier.items()
    )


def _shares_its_body(tree: Tree, note: Note) -> bool:
    words = words_of(Bodies()[note])
    shingles, cutoff = set(_shingles(words)), min(tree.limits.similar_percent, tree.limits.containment_percent)
    letters = note.document.derived(_letters)
    if shingles:
        for other in tree.live:
            if other is not note and _overlap(letters, other.document.derived(_letters), len(letters) / len(words)):
                others = set(_shingles(words_of(Bodies()[other])))
                if 100 * len(shingles & others) >= cutoff * min(len(shingles), len(others)) > 0:
                    return True
    return False


def _letters(document: Document) -> bytes:
    """A body's words run together. These can be searched, at a fraction of the cost of splitting them."""
    data = _compared_body(document).encode(errors="replace").translate(_FOLD, _SEPARATORS)
    if data.isascii():
        return data
    text = data.decode()
    return _NO_LETTERS.sub("", text.casefold()).encode() if _has_other_letters(data) else text.encode("ascii", "ignore")


def _overlap(first: bytes, second: bytes, word_length: float) -> bool:
    """Whether enough evenly spread samples of the shorter are in the longer. Shared stock phrases are too few."""
    inner, outer = sorted((first, second), key=len)
    width, misses_left = int(_SHINGLE * word_length), _SCREEN_SAMPLES * (1 - _PROBES_NEEDED)
    room = max(0, len(inner) - width)
    for sample in range(_SCREEN_SAMPLES):
        start = room * sample // (_SCREEN_SAMPLES - 1)
        misses_left -= inner[start : start + width] not in outer
        if misses_left < 0:
            return False
    return bool(inner)


def _description(tree: Tree, document: Document) -> str:
    """As it is compared; empty when it is too short to tell."""
    text = document.description or (_first_paragraph(document) if tree.profile.first_paragraph_describes else "")
    return text.casefold() if len(text) >= _SHORTEST_DESCRIPTION else ""
