"""Find the self-identifying tokens of the format table."""

from collections.abc import Iterator
from functools import cache, lru_cache
from typing import TYPE_CHECKING

from memlint.detect.hit import Hit
from memlint.detect.placeholders import is_generated
from memlint.detect.search import DIGITS, LOWER, UPPER, WORD_START, Text, regex, shape_table

if TYPE_CHECKING:
    from memlint.detect.formats import Format

# Every format holds an unbroken run of this many key characters, which little prose does.
_RUN = b"k" * 20
_KEY_CHARACTERS = shape_table({"k": DIGITS + LOWER + UPPER + "_-+"})
_CHARACTER_KINDS = shape_table({"0": DIGITS, "a": LOWER, "A": UPPER})
_HEAD = 2  # formats are indexed by this many leading characters
_PREFIX_REACH = 200  # how far before its run a token may start, as a webhook does
_JUDGED = 120  # how much of a body is enough to tell a placeholder


def find_tokens(text: Text) -> list[Hit]:
    hits: list[Hit] = []
    covered = 0
    for start, end in _windows(text):
        formats = _formats_by_head()
        for head in regex(rf"{WORD_START}(?=([A-Za-z0-9].))").finditer(text.chars, start, end):
            if head[1] in formats and head.start() >= covered and (hit := _token_at(text.chars, head.start())):
                hits.append(hit)
                covered = hit.end
    return hits


def _windows(text: Text) -> Iterator[tuple[int, int]]:
    """Disjoint spans in which a token may start: each long run that is not plain words, with what leads up to it."""
    shape = text.ascii.translate(_KEY_CHARACTERS) + b" "
    done = 0
    start = shape.find(_RUN)
    while start >= 0:
        end = shape.find(b" ", start)
        kinds = text.ascii[start:end].translate(_CHARACTER_KINDS)
        if _may_be_generated(kinds):
            earliest = max(done, start - _PREFIX_REACH)
            yield max(earliest, text.ascii.rfind(b" ", earliest, start)), end
            done = end
        start = shape.find(_RUN, end)


@lru_cache(maxsize=4096)
def _may_be_generated(kinds: bytes) -> bool:
    return regex(rb"0[aA]|aA(?!aa)|AAa|A{16}|0{12}|a{20}").search(kinds) is not None


@cache
def _formats_by_head() -> dict[str, list[tuple[str, "Format"]]]:
    from memlint.detect.formats import FORMATS

    index: dict[str, list[tuple[str, Format]]] = {}
    pairs = [(prefix, entry) for entries in FORMATS.values() for entry in entries for prefix in entry.prefixes.split()]
    # The longest prefix is tried first, so that `sk-ant-` wins over `sk-`.
    for prefix, entry in sorted(pairs, key=lambda pair: -len(pair[0])):
        index.setdefault(prefix[:_HEAD], []).append((prefix, entry))
    return index


def _token_at(chars: str, start: int) -> Hit | None:
    for prefix, entry in _formats_by_head()[chars[start : start + _HEAD]]:
        if not chars.startswith(prefix, start):
            continue
        body = regex(entry.body).match(chars, start + len(prefix))
        if not body:
            continue
        # A body may mark the secret part with a group; what comes before it is then only context.
        secret_start = body.start(body.re.groups)
        if not is_generated(chars[secret_start : min(body.end(), secret_start + _JUDGED)]):
            return None
        if _is_published_example(chars[start : body.end()]):
            return None
        tail = regex(entry.tail).match(chars, body.end())
        end = tail.end() if tail else body.end()
        if chars[end - 1] == "_" and chars[start - 1 : start] == "_":
            end = start + len(chars[start:end].rstrip("_"))  # Markdown emphasis
        return Hit("secret", secret_start if body.re.groups else start, end, entry.label)
    return None


def _is_published_example(token: str) -> bool:
    from memlint.detect.formats import EXAMPLE_FRAGMENTS

    return any(fragment in token for fragment in EXAMPLE_FRAGMENTS)
