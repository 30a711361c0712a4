"""Notes that time has overtaken."""

import re
from collections.abc import Iterator
from datetime import date
from functools import partial

from memlint.model import WHOLE_FILE, Edit, Fix, Problem, Skip, Span
from memlint.parse.dates import RelativeDate, dates_in, pinned, read_date, read_timestamp, relative_dates
from memlint.parse.fields import Field
from memlint.patterns import regex
from memlint.rules.history import history_gap
from memlint.rules.registry import Focus, Results, in_focus, note_rule, tree_rule
from memlint.tree.citations import Citation, removed_by_change, removed_in_history
from memlint.tree.note import Note
from memlint.tree.retire import archive
from memlint.tree.tree import Tree

_OWN_DATE = regex(r"^\W*(?:date|created)\W{1,6}(\d{4}-\d\d-\d\d)", re.IGNORECASE | re.MULTILINE)


def _expiry(note: Note) -> date | None:
    frontmatter = note.document.frontmatter
    return read_date(frontmatter.value("expires")) if frontmatter.value("tier").lower() == "short" else None


def _whole(field: Field) -> Span:
    return Span(field.key_span.start, max(field.key_span.end, field.value_span.end))


@note_rule("warning")
def expired_note(tree: Tree, note: Note) -> Results:
    """A `tier: short` note is past its `expires` date.

    Its writer said that it would stop being true. It is still live on the day itself.

    Fix: Moves it to `archived/`, removes its index entry, and keeps links to it working.

    Bad:
        ==> .memory/freeze.md <==
        ---
        tier: short
        expires: 2024-01-05
        ---
        No releases during the audit.

    Good:
        ==> .memory/archived/freeze.md <==
        ---
        tier: short
        expires: 2024-01-05
        ---
        No releases during the audit.
    """
    expiry, field = _expiry(note), note.document.frontmatter.field("expires")
    if expiry and field and expiry < tree.facts.today:
        fix = partial(archive, tree, note, f"it expired on {expiry}")
        yield Problem(
            note.path, _whole(field), "", f"This note expired on {expiry}.", "Archive it, or move the date on.", fix
        )


@note_rule("warning")
def invalid_lifecycle(tree: Tree, note: Note) -> Results:
    """A lifecycle key has a value that groundwork cannot act on, or a short tier has no expiry.

    `tier` is `long` or `short`, `expires` is exactly `YYYY-MM-DD`, `reviewed` is a date, and `salience` is 1 to 5. With
    any other value the note silently never expires, or is never reviewed.

    Bad:
        ==> .memory/freeze.md <==
        ---
        tier: short
        expires: end of March
        ---
        No releases during the audit.

    Good:
        ==> .memory/freeze.md <==
        ---
        tier: short
        expires_when: the audit is signed off
        ---
        No releases during the audit.
    """
    frontmatter = note.document.frontmatter
    if not frontmatter:
        return
    tier = frontmatter.value("tier").lower()
    # A numbered tier with no other lifecycle key is some other scheme: a priority, a price plan.
    is_other_scheme = any(map(str.isdigit, tier)) and not tree.profile.has_lifecycle
    is_other_scheme = is_other_scheme and not any(map(frontmatter.field, ("expires", "expires_when", "salience")))
    checks = (
        ("tier", tier in ("long", "short") or is_other_scheme, "Write `long` or `short`."),
        ("expires", read_date(frontmatter.value("expires")), "Write a real date as YYYY-MM-DD, or use `expires_when`."),
        ("reviewed", read_timestamp(frontmatter.value("reviewed")), "Write a real date as YYYY-MM-DD."),
        ("salience", frontmatter.value("salience") in tuple("12345"), "Write a number from 1 to 5."),
    )
    for key, is_valid, step in checks:
        if not is_valid and (field := frontmatter.field(key)) and field.value != "":
            yield Problem(
                note.path, _whole(field), key, f"`{key}` cannot be `{frontmatter.value(key) or 'a list'}`.", step
            )
    if (
        tier == "short"
        and not frontmatter.value("expires")
        and not frontmatter.value("expires_when")
        and (field := frontmatter.field("tier"))
    ):
        yield Problem(
            note.path,
            _whole(field),
            "expiry",
            "This short-tier note never expires.",
            "Add `expires` or `expires_when`.",
        )


@note_rule("info")
def relative_date(tree: Tree, note: Note) -> Results:
    """Prose says "yesterday" or "next week".

    The phrase means something else on every day that it is read. It is never resolved from today's date.

    Fix: Writes the date, when a `[YYYY-MM-DD]` stamp on the same entry makes it certain. Unsafe: takes the day from
    `git blame`, unless that commit was a bulk import or disagrees with the note's own date; else adds an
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
        yield Problem(note.path, found.span, phrase.lower(), what, "Write the date.", partial(_pin, tree, note, found))


def _pin(tree: Tree, note: Note, found: RelativeDate) -> Fix:
    text, span = note.document.text, found.span
    written_on = found.stamp or _committed_on(tree, note, span)
    if written_on and (words := pinned(text, span, written_on)):
        evidence = f"its entry is stamped {written_on}" if found.stamp else f"its line was committed on {written_on}"
        return Fix(f"Write `{words}`", evidence, bool(found.stamp), (Edit(note.path, span, words),))
    reason = "it has no single meaning" if written_on else "no stamp or trustworthy commit dates it"
    end = span.end + 2 * (text[span.end : span.end + 2] in ("'s", "’s"))
    edit = Edit(note.path, Span(end, end), f" [AMBIGUOUS-DATE: {reason}]")
    if not written_on and not tree.facts.may_blame:
        return Fix("Date it from git, or flag it as ambiguous", "no stamp dates it", False, (edit,))
    return Fix("Flag the date as ambiguous", reason, False, (edit,))


def _committed_on(tree: Tree, note: Note, span: Span) -> date | None:
    history, document = tree.facts.history, note.document
    if not tree.facts.may_blame or history is None or history_gap(tree):
        return None
    commit = history.blame(note.source).get(document[document.lines.around(span.start)].strip())
    if commit is None or 0 < tree.limits.bulk_import_notes <= history.notes_in(commit, tree.root):
        return None
    heading = next((each.text for each in reversed(document.outline.headings) if each.span.start < span.start), "")
    own_dates = dates_in(" ".join([note.stem, heading, *_OWN_DATE.findall(document.text)]))
    return commit.day if all(day == commit.day for day in own_dates) else None


@tree_rule("warning")
def removed_path(tree: Tree, focus: Focus) -> Results:
    """A note cites a repository path that was deleted or renamed.

    With `--since` and in the hook, it looks at the paths that the change removes. When selected by name it looks at all
    history: the path existed, is gone, and the line is older than its removal. A path that never existed is not judged,
    and neither is a line that says that the path is gone.

    Fix: Writes the new path of a renamed file.

    Bad:
        ==> .memory/release.md (committed) <==
        Run `tools/pack.sh` first.
        ==> tools/pack.sh (committed, then renamed to tools/bundle.sh) <==
        tar czf out.tgz src

    Good:
        ==> .memory/release.md <==
        Run `tools/bundle.sh` first.
        ==> tools/bundle.sh <==
        tar czf out.tgz src
    """
    notes = in_focus(tree.live, focus)
    found = {(each.note, each.span): each for each in removed_by_change(tree, notes)}
    if "removed-path" in tree.settings.named:
        if gap := history_gap(tree):
            yield Skip(gap)
        else:
            found = {(each.note, each.span): each for each in removed_in_history(tree, notes)} | found
    yield from map(_citation_problem, found.values())


def _citation_problem(citation: Citation) -> Problem:
    path, span, renamed = citation.note.path, citation.span, citation.renamed_to
    if renamed is None:
        what, step, fix = (
            f"`{citation.path}` was deleted {citation.when}.",
            "Update or remove what this note says of it.",
            None,
        )
    else:
        what, step = f"`{citation.path}` was renamed {citation.when}.", f"Write `{renamed}`."
        fix = Fix(
            f"Write `{renamed}`",
            f"git shows that `{citation.path}` was renamed to it",
            True,
            (Edit(path, span, renamed),),
        )
    return Problem(path, span, citation.path, what, step, fix, cause=citation.path)


@tree_rule("info", on=False)
def stale_note(tree: Tree, focus: Focus) -> Results:
    """Nobody has confirmed a note for 90 days.

    Age is a reason to re-verify a note, not to remove it. It counts from the later of `reviewed` and `modified`, else
    from the last commit that changed the note; file times are used only outside git. A short-tier note with a date to
    expire on is left to `expired-note`. On in `groundwork` and `throughline`.

    Bad:
        ==> .memory/queue.md <==
        ---
        reviewed: 2020-01-15
        ---
        Five tries.

    Good:
        ==> .memory/queue.md <==
        ---
        reviewed: {today}
        ---
        Five tries.
    """
    days = tree.limits.stale_days
    notes = [note for note in in_focus(tree.live, focus) if note.path not in tree.index.entries and not _expiry(note)]
    for found in _last_confirmed(tree, notes if days else []):
        if isinstance(found, Skip):
            yield found
        elif (age := (tree.facts.today - found[1]).days) > days:
            note, day, source = found
            yield Problem(
                note.path,
                WHOLE_FILE,
                "",
                f"This note was last {source} on {day}, {age:,} days ago.",
                _review_step(tree, note),
                cause=tree.root,
            )


def _last_confirmed(tree: Tree, notes: list[Note]) -> Iterator[tuple[Note, date, str] | Skip]:
    undated = []
    for note in notes:
        own = [
            (day, key)
            for key in ("reviewed", "modified")
            if (day := read_timestamp(note.document.frontmatter.value(key)))
        ]
        if own:
            yield note, *max(own)
        else:
            undated.append(note)
    history = tree.facts.history
    if history is None:
        times = ((note, tree.snapshot.modified_at(note.source)) for note in undated)
        yield from ((note, date.fromtimestamp(time), "saved") for note, time in times if time)
    elif undated and (gap := history_gap(tree)):
        yield Skip(gap)
    elif undated:
        commits = history.last_changes(tree.root)
        yield from ((note, commits[note.source].day, "committed") for note in undated if note.source in commits)


def _review_step(tree: Tree, note: Note) -> str:
    step = "Check that it still holds: re-verify it, then set `reviewed:` to today."
    tier = note.document.frontmatter.value("tier").lower()
    if not tree.profile.has_lifecycle or tier == "long":
        return step
    if tier == "short":
        return "It is short-tier with no date: re-verify it, and archive it if the event that ends it has happened."
    return "It is untiered: re-verify it, then give it a `tier` and set `reviewed:` to today."
