"""Find the phrases that a team forbids. They are matched like denied terms, but are no secret."""

from collections.abc import Collection
from re import Match

from memlint.detect.denied_terms import find_denied_terms
from memlint.patterns import regex

_LINE_BREAK = regex(r"\n[ \t>]*+")
_PARAGRAPH_BREAK = regex(r"\n[ \t>]*+\n")
# An underscore joins two words into one name, but is emphasis at the edge of one.
_NAME_BEFORE, _NAME_AFTER = regex(r"(?<=[^\W_]_)\w"), regex(r"(?<=\w)_[^\W_]")
# `--force` is not in `--force-with-lease`, nor `.env` in `process.env`.
_GLUED_MARK, _MORE_OF_FLAG = regex(r"(?<=[A-Za-z0-9-])-|(?<=[A-Za-z0-9])\."), regex(r"-[A-Za-z0-9]")
# From here on, scripts put no space between words.
_FIRST_CJK = "\u2e80"


def find_phrases(text: str, phrases: Collection[str]) -> list[tuple[int, int, str]]:
    """The start, end and phrase of each whole-word match, but for one that lies inside a longer match."""
    unwrapped = _LINE_BREAK.sub(_as_gap, text).replace("’", "'")
    terms = {phrase: phrase.replace("’", "'") for phrase in phrases}
    if not find_denied_terms(unwrapped, tuple(terms.values())):
        return []
    matches = [
        (hit.start, hit.end, phrase)
        for phrase, term in terms.items()
        for hit in find_denied_terms(unwrapped, (term,))
        if _is_whole(text, hit.start, hit.end)
    ]
    found: list[tuple[int, int, str]] = []
    for match in sorted(matches, key=lambda match: (match[0], -match[1])):
        if not found or match[1] > found[-1][1]:
            found.append(match)
    return found


def _as_gap(line_break: Match[str]) -> str:
    """What a reader takes it for, at the same length: a space, or nothing amid Chinese or Japanese."""
    text, (start, end) = line_break.string, line_break.span()
    neighbours = text[start - 1 : start], text[end : end + 1]
    is_unspaced = all(each >= _FIRST_CJK and not "\uac00" <= each <= "\ud7ff" for each in neighbours)
    return ("\u200b" if is_unspaced else " ") * (end - start)


def _is_whole(text: str, start: int, end: int) -> bool:
    ends_in_flag = any(word.startswith("-") for word in text[start:end].split()[-1:])
    return not (
        _PARAGRAPH_BREAK.search(text, start, end)
        or _NAME_BEFORE.match(text, start)
        or _NAME_AFTER.match(text, end)
        or _GLUED_MARK.match(text, start)
        or (ends_in_flag and _MORE_OF_FLAG.match(text, end))
    )
