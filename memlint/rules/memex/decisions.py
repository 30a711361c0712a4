"""The entries of a Memex decisions log, and what their words say about one another."""

import re
from datetime import date
from typing import NamedTuple

from memlint.model import Span
from memlint.parse.clauses import Around
from memlint.parse.dates import read_date
from memlint.parse.document import Document
from memlint.patterns import regex

_DATE = r"\d{4}-\d\d-\d\d"
_ENTRY = regex(
    rf"^(?:[-*] )?((~~)?\*\*({_DATE})(\s?[–-]\s?{_DATE})?:?\*\*[ \t]*+[-–—:]?[ \t]*+(.*))((?:\n[ \t]+\S.*)*+)",
    re.MULTILINE,
)
_SUPERSEDED = regex(rf"\(superseded(?: by| on)? ({_DATE})\)", re.IGNORECASE)
_OVERRIDE = regex(
    r"\b(?:supersedes|replaces|no longer|instead of|reverses|overrides"
    r"|dropped(?!\s+(?:in|by|to|from|below|under|off|after|during)\b))\b",
    re.IGNORECASE,
)
_WORD = regex(r"[^\W_][\w'’]*")
_COMMON = frozenset(
    """a all also an and any are as at be been but by can decision do earlier entry for from go has have in into is it
    its new no not now of old on only or our per plan previous so than that the their them then this to up us use used
    uses using was we were will with""".split()  # noqa: SIM905
)
_CALENDAR = frozenset(
    """january february march april may june july august september october november december monday tuesday wednesday
    thursday friday saturday sunday""".split()  # noqa: SIM905
)


class Decision(NamedTuple):
    # From the date to the end of the line.
    span: Span
    day: date
    fact: str
    struck: bool
    superseded_on: date | None
    # A date range, sub-bullets or a `(was DATE)` summary.
    compressed: bool
    terms: frozenset[str]


class Override(NamedTuple):
    """What a decision says that it overrides."""

    terms: frozenset[str]
    names: frozenset[str]
    day: date | None


def read_decisions(document: Document) -> list[Decision]:
    found = []
    for match in _ENTRY.finditer(document.text, document.frontmatter.end):
        day, fact = read_date(match[3]), match[5].rstrip()
        if day is None or match.start() in document.outline.verbatim_blocks:
            continue
        marker = _SUPERSEDED.search(fact)
        struck = bool(match[2] or marker) or fact.startswith("~~")
        compressed = bool(match[4] or match[6] or re.search(rf"\(was {_DATE}\)", fact))
        if struck:
            fact = _SUPERSEDED.sub("", fact).replace("~~", "").strip()
        span = Span(match.start(1), match.start(1) + len(match[1].rstrip()))
        found.append(Decision(span, day, fact, struck, marker and read_date(marker[1]), compressed, terms_of(fact)))
    return found


def terms_of(text: str) -> frozenset[str]:
    return frozenset(term for word in _WORD.findall(text) if (term := term_of(word)))


def term_of(word: str) -> str:
    """A word's rough stem, or "" for a word that says nothing of the topic."""
    word = word.lower().removesuffix("'s").removesuffix("’s")
    if word in _COMMON or len(word) < 2:
        return ""
    for ending in ("ing", "ed", "s"):
        if word.endswith(ending) and len(word) - len(ending) >= 3:
            return word.removesuffix(ending).removesuffix("e")
    return word.removesuffix("e") if len(word) > 3 else word


def override_in(decision: Decision) -> Override | None:
    match = _OVERRIDE.search(decision.fact)
    if not match or decision.compressed:
        return None
    before, clause = Around(decision.fact[: match.start()], decision.fact[match.end() :]).phrase()
    cited = re.search(_DATE, clause)
    clause = re.sub(_DATE, "", clause)
    if not cited and (not terms_of(clause) or re.search(r"\b(?:is|are|was|were)\s$", decision.fact[: match.start()])):
        # "Sunday opening is dropped": the subject is what goes.
        clause = before
    words = _WORD.findall(clause)
    names = (word for word in words if word[0].isupper() and word.lower().removesuffix("s") not in _CALENDAR)
    return Override(terms_of(clause), terms_of(" ".join(names)), cited and read_date(cited[0]))
