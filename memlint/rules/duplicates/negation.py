"""Whether one note denies what another says. It errs towards yes: a correction must not be merged away."""

import re
from collections.abc import Iterator
from itertools import product

from memlint.graph.neighbours import Neighbours
from memlint.parse.document import Document
from memlint.patterns import regex

_WORDS = (
    # English, with the words whose opposite is spelled otherwise.
    r"no longer|not|no|never|none|nothing|nobody|nowhere|neither|nor|non|cannot|without|except|off|false|\w+less"
    r"|(?:do|does|did|is|was|are|ca|wo|should)nt|(?:avoid|stop|disabl|exclud|forbid|prohibit|reject|refus)\w*"
    r"|den(?:y|ies|ied)|banned"
    # Germanic and Romance.
    r"|nicht|nichts|nie|niemals|kein\w*|ohne|niet|geen|nooit|zonder|inte|ikke|ej|ingen|aldri|aldrig|utan|uden|uten"
    r"|ne|pas|jamais|aucune?|sans|nunca|jamás|ning[uú]n\w*|sin|não|nenhum\w*|sem|mai|nessun\w*|senza|nu|fără"
    # Slavic, and the rest of Europe.
    r"|не|нет|ні|нельзя|никогда|ніколи|без|nigdy|nikdy|bez|ei|älä|ilman|δεν|μην?|ποτέ"
    r"|değil\w*|yok|asla|\w+m(?:[ae]z|[ae]y[iı]n|[ıiuü]yor)"
    # Asia.
    r"|không|đừng|chưa|tidak|bukan|jangan|belum|لا|لم|لن|ليس|غير|לא|אין|אל|안|못"
)
# Endings, and the words of scripts in which `\b` finds no edge.
_PARTS = r"n['’]t\b|\bn['’]|[不没沒無无非未別别勿禁]|ない|ません|なかった|なく|ず|않|없|금지|마세요|ไม่|ห้าม|อย่า|नहीं|मत "
# With the start of what it denies, so that "never push" and "don't push" agree.
# The first two lookaheads only save time.
_NEGATION = regex(rf"(?:\b(?=\w)(?:{_WORDS})\b|(?=n|[^\0-\x7f])(?:{_PARTS}))(?=\W*+(\w{{0,3}}))")
_SENTENCE_END = regex(r"[.!?][*_)\"']*+\s|[。！？]|\n\s*+(?:[-*+>|#]|\d++[.)])|\n[ \t]*+\n|^#++ ", re.MULTILINE)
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
    if any(_NEGATION.search(sentence) for sentence in removed):
        return True
    # Trying every pair of a small edit is cheaper than loading rapidfuzz to find those that are alike.
    is_small = len(removed) * len(added) <= _MOST_PAIRS
    if is_small and not any(_are_opposed(*pair) for pair in product(removed, added)):
        return False
    return contradicts(before, after)


def _sentences(document: Document) -> set[str]:
    parts = _SENTENCE_END.split(f"{document.description}\n\n{document.body}\n".casefold())
    return {" ".join(words) for part in parts if (words := part.split())}


def _counterparts(sentences: set[str], others: set[str]) -> Iterator[tuple[str, str]]:
    if not sentences or not others:
        return
    by_topic = {_topic(other): other for other in sorted(others)}
    neighbours = Neighbours(by_topic)
    for sentence in sentences:
        for topic, _ in neighbours.closest(_topic(sentence), _ALIKE_PERCENT, 1):
            yield sentence, by_topic[topic]


def _topic(sentence: str) -> str:
    return " ".join(_WORD.findall(_NEGATION.sub(" ", sentence[:_OPENING])))


def _are_opposed(sentence: str, other: str) -> bool:
    if sorted(_NEGATION.findall(sentence)) != sorted(_NEGATION.findall(other)):
        return True
    own, others = set(_WORD.findall(sentence)), set(_WORD.findall(other))
    return _adds_prefix(own - others, others - own) or _adds_prefix(others - own, own - others)


def _adds_prefix(words: set[str], roots: set[str]) -> bool:
    """Any prefix counts, since each language has its own: unsafe, disallowed, небезопасно."""
    return any(
        word[length:] in roots and word[:length] not in roots
        for word in words
        for length in range(1, min(_LONGEST_PREFIX, len(word) - _SHORTEST_ROOT) + 1)
    )
