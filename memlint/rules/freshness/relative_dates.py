"""Phrases that depend on the day that they were written."""

import re
from datetime import date
from functools import partial

from memlint.graph import Note, Tree
from memlint.model import Edit, Fix, Problem, Span
from memlint.parse.dates import RelativeDate, dates_in, pinned, relative_dates
from memlint.patterns import regex
from memlint.rules.registry import FRESHNESS, Results

_OWN_DATE = regex(r"^\W*(?:date|created)\W{1,6}(\d{4}-\d\d-\d\d)", re.IGNORECASE | re.MULTILINE)


@FRESHNESS.note_rule("info", "note")
def relative_date(tree: Tree, note: Note) -> Results:
    """Prose dates an event with "yesterday" or "next week".

    The phrase means something else on every day that it is read. It is never resolved from today's date. Possessives,
    features ("defaults to yesterday"), standing rules and figures of speech pass.

    Fix: Writes the date, when a `[YYYY-MM-DD]` stamp on the same entry makes it certain. Unsafe: takes the day from
    the commit that wrote the line, unless that was a bulk import or disagrees with the note's own date; else adds an
    `[AMBIGUOUS-DATE: ...]` flag.

    Bad:
        ==> .memory/queue.md <==
        [2025-02-11] [ops]: The retry limit went up yesterday.

    Good:
        ==> .memory/queue.md <==
        [2025-02-11] [ops]: The retry limit went up on 2025-02-10.
    """
    for found in relative_dates(note.document):
        phrase = note.document[found.span]
        what = f"`{phrase}` depends on the day that it was written."
        yield Problem(
            note.path,
            found.span,
            phrase.lower(),
            what,
            "Write the date.",
            partial(_pin, tree, note, found),
            passed_over=found.passed_over,
        )


def _pin(tree: Tree, note: Note, found: RelativeDate) -> Fix:
    text, span = note.document.text, found.span
    written_on = found.stamp or _committed_on(tree, note, span)
    if written_on and (words := pinned(text, span, written_on)):
        evidence = f"the entry is dated {written_on}" if found.stamp else f"the line was committed on {written_on}"
        return Fix(f"Write `{words}`", evidence, bool(found.stamp), (Edit(note.path, span, words),))
    reason = "it has no single meaning" if written_on else "no stamp or trustworthy commit dates it"
    edit = Edit(note.path, Span(span.end, span.end), f" [AMBIGUOUS-DATE: {reason}]")
    if not written_on and not tree.facts.dates_from_history:
        return Fix(
            "Date it from git, or flag it as ambiguous", "nothing in the entry says when it was written", False, (edit,)
        )
    evidence = "these words could mean several days" if written_on else "nothing shows when the line was written"
    return Fix("Flag the date as ambiguous", evidence, False, (edit,))


def _committed_on(tree: Tree, note: Note, span: Span) -> date | None:
    history, document = tree.facts.history, note.document
    if not tree.facts.dates_from_history or history is None or tree.facts.history_gap:
        return None
    commit = history.written(note.source, document[document.lines.around(span.start)])
    if commit is None or 0 < tree.limits.bulk_import_notes <= history.notes_in(commit, tree.root):
        return None
    heading = next((each.text for each in reversed(document.outline.headings) if each.span.start < span.start), "")
    own_dates = dates_in(" ".join([note.stem, heading, *_OWN_DATE.findall(document.text)]))
    return commit.day if all(day == commit.day for day in own_dates) else None
