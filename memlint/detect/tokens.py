"""Find the self-identifying tokens of the format table."""

from collections.abc import Iterator
from functools import cache, lru_cache
from typing import TYPE_CHECKING

from memlint.detect.hit import Hit
from memlint.detect.search import DIGITS, LOWER, UPPER, Text, shape_table
from memlint.patterns import compiled

if TYPE_CHECKING:
    from memlint.detect.formats import Format

# Every format holds an unbroken run of this many key characters, which little prose does.
_RUN = b"k" * 20
_KEY_CHARACTERS = shape_table({"k": DIGITS + LOWER + UPPER + "_-+~="})
_CHARACTER_KINDS = shape_table({"0": DIGITS, "a": LOWER, "A": UPPER})
_PREFIX_REACH = 200  # how far before its run a token may start, as a webhook does
# The first two characters of a word. An escape such as `\n` or `%20` also ends the word before.
_HEAD = r"(?:(?<![A-Za-z0-9])(?!(?<=%)[0-9]{2})|(?<=\\[nrt])|(?<=%[0-9A-F]{2}))(?=([A-Za-z0-9].))"
_LONGEST_LEAD = 64
_JUDGED = 120  # how much of a token is enough to tell a placeholder


def find_tokens(text: Text) -> list[Hit]:
    hits: list[Hit] = []
    for start, end in _windows(text):
        for position, prefix, entry in _candidates(text.chars, start, end):
            if (not hits or position >= hits[-1].end) and (hit := _token_at(text.chars, position, prefix, entry)):
                hits.append(hit)
    if hits:
        from memlint.detect.key_pairs import find_secret_halves

        hits += find_secret_halves(text.chars, hits)
    return hits


def _windows(text: Text) -> Iterator[tuple[int, int]]:
    """Disjoint spans in which a token may start: each long run that is not plain words, with what leads up to it."""
    shape = text.ascii.translate(_KEY_CHARACTERS) + b" "
    done = 0
    start = shape.find(_RUN)
    while start >= 0:
        end = shape.find(b" ", start)
        if _may_be_generated(text.ascii[start:end].translate(_CHARACTER_KINDS)):
            earliest = max(done, start - _PREFIX_REACH)
            yield max(earliest, text.ascii.rfind(b" ", earliest, start)), end
            done = end
        start = shape.find(_RUN, end)


@lru_cache(maxsize=4096)
def _may_be_generated(kinds: bytes) -> bool:
    """Whether digits and cases mix, or one kind of character goes on for longer than a word."""
    # No branch opens with `a`, so the search skips over lower-case words.
    return b"a" * 20 in kinds or compiled(rb"0[aA]|A(?<=aA)(?!aa)|AAa|AA{15}|00{11}").search(kinds) is not None


def _candidates(chars: str, start: int, end: int) -> list[tuple[int, str, "Format"]]:
    """Each place in a window where a format's prefix stands, by position and then with the longest prefix first."""
    by_head, marked_inside = _index()
    found = [
        (head.start(), prefix, entry)
        for head in compiled(_HEAD).finditer(chars, start, end)
        for prefix, entry in by_head.get(head[1], ())
        if chars.startswith(prefix, head.start())
    ]
    for mark, entry in marked_inside:
        position = chars.find(mark, start, end + len(mark))
        while position >= 0:
            found.append((position, mark, entry))
            position = chars.find(mark, position + 1, end + len(mark))
    return sorted(found, key=lambda candidate: (candidate[0], -len(candidate[1])))


@cache
def _index() -> tuple[dict[str, list[tuple[str, "Format"]]], list[tuple[str, "Format"]]]:
    """The formats by the first two characters of their prefix, and those whose mark is in the middle."""
    from memlint.detect.formats import FORMATS

    by_head: dict[str, list[tuple[str, Format]]] = {}
    marked_inside: list[tuple[str, Format]] = []
    for entry in (entry for entries in FORMATS.values() for entry in entries):
        for prefix in entry.prefixes.split():
            (marked_inside if entry.lead else by_head.setdefault(prefix[:2], [])).append((prefix, entry))
    return by_head, marked_inside


def _token_at(chars: str, position: int, prefix: str, entry: "Format") -> Hit | None:
    body = compiled(entry.body).match(chars, position + len(prefix))
    if not body:
        return None
    if entry.lead:
        lead = compiled(rf"{entry.lead}\Z").search(chars, max(0, position - _LONGEST_LEAD), position)
        if not lead:
            return None
        start = generated = lead.start()
    elif body.re.groups:
        start = generated = body.start(1)
    else:
        start, generated = position, body.start()
    if _is_example(chars[start : body.end()], generated - start):
        return None
    tail = compiled(entry.tail).match(chars, body.end())
    end = tail.end() if tail else body.end()
    if chars[start - 1 : start] == "_":
        end = max(body.end(), start + len(chars[start:end].rstrip("_")))  # Markdown emphasis
    return Hit("secret", start, end, entry.label)


def _is_example(token: str, generated: int) -> bool:
    from memlint.detect.formats import EXAMPLE_FRAGMENTS
    from memlint.detect.placeholders import is_generated

    return not is_generated(token[generated : generated + _JUDGED]) or any(part in token for part in EXAMPLE_FRAGMENTS)
