"""Whether one note denies what another says. It errs towards yes: a correction must not be merged away."""

import re
from collections.abc import Iterator
from functools import lru_cache
from itertools import product

from memlint.detect.search import words
from memlint.graph.neighbours import Neighbours
from memlint.model import Span
from memlint.parse.document import Document
from memlint.parse.spans import SpanSet, spliced
from memlint.patterns import regex

# English, with the words whose opposite is spelled otherwise; Germanic; Romance; the rest of Europe; Asia.
_WORDS = {"no longer"} | words("""
    not no never none nothing nobody nowhere neither nor non cannot without except off false
    dont doesnt didnt isnt wasnt arent cant wont shouldnt deny denies denied banned
    nicht nichts nie niemals ohne niet geen nooit zonder inte ikke ej ingen aldri aldrig utan uden uten
    ne pas jamais aucun aucune sans nunca jamás sin não sem mai senza nu fără
    не нет ні нельзя никогда ніколи без nigdy nikdy bez ei älä ilman δεν μη μην ποτέ yok asla
    không đừng chưa tidak bukan jangan belum لا لم لن ليس غير לא אין אל 안 못
""")
_STARTS = (*words("avoid stop disabl exclud forbid prohibit reject refus kein ningun ningún nenhum nessun değil"),)
_ENDS = (*words("less maz mez mayin mayın meyin meyın mıyor miyor muyor müyor"),)
_RUN = regex(r"no longer\b|\w+")
# Endings, and the words of scripts in which `\b` finds no edge.
_PARTS = regex(
    r"n['’]t\b|n(?<!\wn)['’]|[不没沒無无非未別别勿禁]|ない|ません|なかった|なく|ず|않|없|금지|마세요|ไม่|ห้าม|อย่า|नहीं|मत "
)
# The start of what is denied, so that "never push" and "don't push" agree.
_DENIED = regex(r"\W*+(\w{0,3})")
_SENTENCE_END = regex(r"[.!?][*_)\"']*+\s|。|！|？|\n\s*+(?:[-*+>|#]|\d++[.)])|\n[ \t]*+\n|^#++ ", re.MULTILINE)
_WORD = regex(r"[^\W_]+")
# Two sentences are about one thing when their openings, without negations, are this alike.
_ALIKE_PERCENT = 75
_OPENING = 300
_LONGEST_PREFIX = 4
_SHORTEST_ROOT = 3
_MOST_PAIRS = 25


def contradicts(document: Document, other: Document) -> bool:
    """Whether a sentence of either description or body has its opposite in the other's."""
    own, others = document.derived(_sentences), other.derived(_sentences)
    return any(_are_opposed(*pair) for pair in _counterparts(own - others, others - own))


def may_end_contradiction(before: Document, after: Document) -> bool:
    """Whether an edit turns a sentence round, or takes out a negated one."""
    old, new = before.derived(_sentences), after.derived(_sentences)
    removed, added = old - new, new - old
    if any(map(_negations, removed)):
        return True
    # Trying every pair of a small edit is cheaper than loading rapidfuzz to find those that are alike.
    is_small = len(removed) * len(added) <= _MOST_PAIRS
    if is_small and not any(_are_opposed(*pair) for pair in product(removed, added)):
        return False
    return contradicts(before, after)


def _sentences(document: Document) -> set[str]:
    parts = _SENTENCE_END.split(f"{document.description}\n\n{document.body}\n".casefold())
    return {" ".join(part.split()) for part in parts} - {""}


def _counterparts(sentences: set[str], others: set[str]) -> Iterator[tuple[str, str]]:
    if not sentences or not others:
        return
    by_topic = {_topic(other): other for other in sorted(others)}
    neighbours = Neighbours(by_topic)
    for sentence in sentences:
        for topic, _ in neighbours.closest(_topic(sentence), _ALIKE_PERCENT, 1):
            yield sentence, by_topic[topic]


# A long note is often compared with several that repeat a part of it.
@lru_cache(maxsize=4096)
def _topic(sentence: str) -> str:
    opening = sentence[:_OPENING]
    if negations := _negations(opening):
        opening = spliced(opening, Span(0, len(opening)), ((span, " ") for span in negations))
    return " ".join(_WORD.findall(opening))


def _negations(sentence: str) -> list[Span]:
    found = [Span(*run.span()) for run in _RUN.finditer(sentence) if _denies(run[0])]
    if parts := [Span(*part.span()) for part in _PARTS.finditer(sentence)]:
        whole = SpanSet(found)
        found += (part for part in parts if part.start not in whole)
    return found


@lru_cache(maxsize=4096)
def _denies(word: str) -> bool:
    return word in _WORDS or word.startswith(_STARTS) or word.endswith(_ENDS, 1)


def _denied(sentence: str) -> list[str]:
    return sorted(match[1] for _, end in _negations(sentence) if (match := _DENIED.match(sentence, end)))


def _are_opposed(sentence: str, other: str) -> bool:
    if _denied(sentence) != _denied(other):
        return True
    own, others = set(_WORD.findall(sentence)), set(_WORD.findall(other))
    return _adds_prefix(own - others, others - own) or _adds_prefix(others - own, own - others)


def _adds_prefix(longer: set[str], roots: set[str]) -> bool:
    """Any prefix counts, since each language has its own: unsafe, disallowed, небезопасно."""
    return any(
        word[length:] in roots and word[:length] not in roots
        for word in longer
        for length in range(1, min(_LONGEST_PREFIX, len(word) - _SHORTEST_ROOT) + 1)
    )
