"""Tiers and expiry dates."""

from datetime import date
from functools import partial

from memlint import doubts
from memlint.fixes.retire import archive
from memlint.graph import Note, Tree
from memlint.model import Fix, Problem, Span, Withheld
from memlint.parse.dates import read_date, read_timestamp
from memlint.parse.fields import Field
from memlint.rules.registry import FRESHNESS, Results


def tier_of(note: Note) -> str:
    return note.document.frontmatter.value("tier").lower()


def expiry_of(tree: Tree, note: Note) -> date | None:
    """A long-tier note never expires, and groundwork sweeps only those of the short tier."""
    can_expire = tier_of(note) == "short" if tree.profile.uses_groundwork_tiers else tier_of(note) != "long"
    return read_date(note.document.frontmatter.value("expires")) if can_expire else None


def _whole(field: Field) -> Span:
    return Span(field.key_span.start, max(field.key_span.end, field.value_span.end))


@FRESHNESS.note_rule("warning", "note", judges_whole_note=True)
def expired_note(tree: Tree, note: Note) -> Results:
    """A note is past its `expires` date.

    Its writer said that it would stop being true. It is still live on the day itself. A note with `tier: long` never
    expires, and in `groundwork` only one with `tier: short` does.

    Fix: Moves it to `archived/`, removes its index entry, and keeps links to it working, unless git ignores it there.
    Unsafe without `tier: short`.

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
    expiry, field = expiry_of(tree, note), note.document.frontmatter.field("expires")
    if expiry and field and expiry < tree.facts.today:
        fix = partial(_archive, tree, note, expiry)
        yield Problem(
            note.path, _whole(field), "", f"This note expired on {expiry}.", "Archive it, or move the date on.", fix
        )


def _archive(tree: Tree, note: Note, expiry: date) -> Fix | Withheld:
    fix = archive(tree, note, f"it expired on {expiry}")
    reasons = [] if tier_of(note) == "short" else [doubts.NOT_SHORT_TIER]
    return doubts.doubted(fix, reasons) if isinstance(fix, Fix) else fix


@FRESHNESS.note_rule("warning", "note")
def invalid_lifecycle(tree: Tree, note: Note) -> Results:
    """A lifecycle key has a value that groundwork cannot act on, or a short tier has no expiry.

    `tier` is `long` or `short`, `expires` is exactly `YYYY-MM-DD`, `reviewed` is a date no later than today, and
    `salience` is 1 to 5. With any other value the note silently never expires, or is never reviewed.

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
    tier, reviewed = tier_of(note), read_timestamp(frontmatter.value("reviewed"))
    # With no other lifecycle key, a numbered tier or that of a nameless note is some other scheme, such as a priority.
    is_other_scheme = (any(map(str.isdigit, tier)) or not note.document.name) and not tree.profile.uses_groundwork_tiers
    is_other_scheme = is_other_scheme and not any(map(frontmatter.field, ("expires", "expires_when", "salience")))
    is_future = reviewed and reviewed > tree.facts.today
    checks = (
        ("tier", tier in ("long", "short") or is_other_scheme, "Write `long` or `short`."),
        ("expires", read_date(frontmatter.value("expires")), "Write a real date as YYYY-MM-DD, or use `expires_when`."),
        ("reviewed", reviewed, "Write a real date as YYYY-MM-DD."),
        ("reviewed", not is_future, "That is in the future; write the day of the check."),
        ("salience", frontmatter.value("salience") in tuple("12345"), "Write a number from 1 to 5."),
    )
    for key, is_valid, step in checks:
        if not is_valid and (field := frontmatter.field(key)) and field.value != "":
            yield Problem(
                note.path, _whole(field), key, f"`{key}` cannot be `{frontmatter.value(key) or 'a list'}`.", step
            )
    has_expiry = frontmatter.value("expires") or frontmatter.value("expires_when")
    if tier == "short" and not has_expiry and (field := frontmatter.field("tier")):
        yield Problem(
            note.path,
            _whole(field),
            "expiry",
            "This short-tier note never expires.",
            "Add `expires` or `expires_when`.",
        )
