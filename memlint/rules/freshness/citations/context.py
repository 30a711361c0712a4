"""What the words around a citation say: that it holds now, that it records the past, or that the thing is gone."""

import re
from bisect import bisect_right
from itertools import zip_longest

from memlint.graph import Note, Tree
from memlint.model import Span
from memlint.parse.spans import SpanSet
from memlint.patterns import regex

_REACH = 200
_CODE = regex(r"`[^`\n]*`|[\w.-]++/[\w./-]*\w")
_CLAUSE_END = regex(
    r"[.!?;](?=[\s*]|$)|[。；]|\n(?=\s*(?:[-*+#>|\n]|\d+\.))"
    r"|\b(?:after|before|when|whenever|once|if|unless|until|because|while|but|so|then)\b",
    re.IGNORECASE,
)
# "It used to build" is of the past, and "it is used to build" is not.
_USED_TO = r"(?<!\bis )(?<!\bare )(?<!\bbe )(?<!\bnow )(?<![-–—:(] )(?<!\()used to"
_GONE = rf"removed|deleted|renamed|moved|retired|replaced|dropped|superseded|gone|obsolete|no longer|{_USED_TO}"
_GONE_AFTER = regex(
    r"(?:[\W_]|\b(?:and|or|which|that|it|is|are|was|were|has|have|had|been|got|now|since|later|both|all|also|already"
    rf"|file|folder|directory|script|task|target|function|class)\b)*+(?:{_GONE}|(?:does not|doesn't) exist)\b",
    re.IGNORECASE,
)
_GONE_BEFORE = regex(
    r"\b(?:removed|deleted|renamed|moved|retired|replace[ds]|dropped|supersede[ds]|formerly|previously|former"
    rf"|no longer(?: \w+)?|{_USED_TO}(?: \w+)?(?: in| at)?)(?:[\W_]|\b(?:the|old|from|and|or|in(?<=ly in))\b)*+$",
    re.IGNORECASE,
)
_HINTS_GONE = regex(rf"\b(?:{_GONE}|formerly|previously|legacy|deprecated|was|were|had)\b", re.IGNORECASE)
_ORIGIN = regex(
    r"\b(?:promoted|extracted|ported|migrated|converted|forked|split|lifted|adapted|evolved|reorgani[sz]ed|refactored)"
    r" (?:out of|from)(?:[\W_]|\b(?:the|old|and)\b)*+$",
    re.IGNORECASE,
)
# A report of work opens with its verb, or puts it right after the path.
_DID = (
    r"(?:added|created|updated|modified|changed|edited|fixed|implemented|wrote|rewrote|built|refactored|simplified"
    r"|extracted|discovered|verified|reviewed|ran)\b(?! (?:by|in|with|from|at|on|via)\b)"
)
_DID_BEFORE = regex(rf"(?:^|\()[\W\d_]*+(?:(?:I|we|also) )?{_DID}", re.IGNORECASE)
_DID_AFTER = regex(rf"[`* ]*+[-–—:(|][* ]*+(?:new\)|{_DID})", re.IGNORECASE)
_DATE = r"(?<!\d)20\d\d[-_/.]?(?:0[1-9]|1[0-2])[-_/.]?[0-3]\d(?!\d)"
_RECORDS = r"logs?|changelog|journal|history|audits?|reviews?|plans?|retros?|retrospectives?|post-?mortems?|completed?"
_REPORTS = (
    r"status|analysis|findings|investigation|hand-?offs?|session[-_](?:summary|notes)|(?:next|last)[-_]session"
    r"|(?:session|pr|phase|sprint|milestone)[-_]?\d+"
)
_PAST_NOTE = regex(
    rf"{_DATE}|(?:^|/)(?:{_RECORDS}|sessions)/|(?<![a-z])(?:{_RECORDS}|{_REPORTS})(?![a-z])[^/]*$",
    re.IGNORECASE,
)
_CHANGE_LIST = (
    r"(?:new|changed|modified|created|updated|affected) files"
    r"|(?:files?|docs|tests) (?:changed|modified|created|updated|added|touched|affected|to (?:create|modify|change))"
    r"|(?:key|main|recent) (?:changes|fixes)|changes made|what (?:changed|was \w+|we (?:did|\w+ed))|accomplishments"
)
_PAST_HEADING = regex(
    rf"{_DATE}|\b(?:{_RECORDS}|evidence|shipped|done|applied|root cause|session \d+"
    rf"|{_CHANGE_LIST})\b",
    re.IGNORECASE,
)
# A label that starts a paragraph heads the lines under it, as far as the next blank one.
_PAST_LABEL = regex(rf"^[*_]*+(?:{_CHANGE_LIST})[*_]*+:.*+(?:\n[ \t]*+\S.*+)*+", re.IGNORECASE | re.MULTILINE)
# A "Date:" field marks no record: notes that still hold have one as often.
_FINISHED = regex(r"^[-*_> ]*+(?i:status)[*_ ]*+:.{0,40}?(?<!NOT )\b(?:COMPLETED?|DONE|FINISHED)\b", re.MULTILINE)
_PAST_LINE = regex(rf"{_DATE}|\b(?:DONE|COMPLETED?|FIXED)\b|\[[xX]\]|✅|^\W*(?i:evidence)\b")


def says_gone(note: Note, span: Span) -> bool:
    before, after = _clause(note, span)
    is_struck = before.replace("~~~", "").count("~~") % 2 == 1
    return is_struck or bool(_GONE_BEFORE.search(before) or _GONE_AFTER.match(after))


def records_past(tree: Tree, note: Note, span: Span) -> bool:
    """Whether the note, the section, the line or the clause tells of what once was."""
    document = note.document
    line = document.lines.around(span.start)
    nearby = document.text[max(line.start, span.start - 5 * _REACH) : min(line.end, span.end + 5 * _REACH)]
    starts, are_past = tree.derived(_sections, note)
    before, after = _clause(note, span)
    return bool(
        _PAST_NOTE.search(note.inner_path)
        or are_past[bisect_right(starts, span.start) - 1]
        or span.start in tree.derived(_change_lists, note)
        or _PAST_LINE.search(_CODE.sub("_", nearby))
        or _HINTS_GONE.search(f"{before} {after}")
        or _ORIGIN.search(before)
        or _DID_BEFORE.search(before)
        or _DID_AFTER.match(after)
    )


def _change_lists(tree: Tree, note: Note) -> SpanSet:
    return SpanSet(match.span() for match in _PAST_LABEL.finditer(note.document.text))


def _sections(tree: Tree, note: Note) -> tuple[list[int], list[bool]]:
    """Where each section starts, and whether its heading or status field, or one above it, marks a record."""
    starts, are_past, past_level = [0], [False], 0
    document = note.document
    for heading, following in zip_longest(document.outline.headings, document.outline.headings[1:]):
        if not past_level or heading.level <= past_level:
            end = min(heading.span.end + _REACH, following.span.start if following else len(document.text))
            is_finished = _FINISHED.search(document.text, heading.span.end, end)
            past_level = heading.level if is_finished or _PAST_HEADING.search(_CODE.sub("_", heading.text)) else 0
        starts.append(heading.span.start)
        are_past.append(bool(past_level))
    return starts, are_past


def _clause(note: Note, span: Span) -> tuple[str, str]:
    """The clause's words before and after the citation, with other code and paths blanked."""
    document = note.document
    start, end = max(0, span.start - _REACH), span.end + _REACH
    if span.start in document.outline.verbatim_blocks:
        line = document.lines.around(span.start)
        start, end = max(start, line.start), min(end, line.end)
    else:
        span = document.outline.verbatim.at(span.start) or span
    before, after = (
        _CODE.sub("_", text) for text in (document.text[start : span.start], document.text[span.end : end])
    )
    before = before.rpartition("\n")[2] if before.rpartition("\n")[2].lstrip().startswith(("-", "*", "|")) else before
    return _CLAUSE_END.split(before)[-1], _CLAUSE_END.split(after)[0]
