"""Tiers and expiry dates."""

from datetime import date
from functools import partial

from memlint.fixes.retire import archive
from memlint.graph import Note, Tree
from memlint.model import Problem, Span
from memlint.parse.dates import read_date, read_timestamp
from memlint.parse.fields import Field
from memlint.rules.registry import FRESHNESS, Results


def expiry_of(note: Note) -> date | None:
    frontmatter = note.document.frontmatter
    return read_date(frontmatter.value("expires")) if frontmatter.value("tier").lower() == "short" else None


def _whole(field: Field) -> Span:
    return Span(field.key_span.start, max(field.key_span.end, field.value_span.end))


@FRESHNESS.note_rule("warning", "note", judges_whole_note=True)
def expired_note(tree: Tree, note: Note) -> Results:
    """A `tier: short` note is past its `expires` date.

    Its writer said that it would stop being true. It is still live on the day itself.

    Fix: Moves it to `archived/`, removes its index entry, and keeps links to it working, unless git ignores it there.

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
    expiry, field = expiry_of(note), note.document.frontmatter.field("expires")
    if expiry and field and expiry < tree.facts.today:
        fix = partial(archive, tree, note, f"it expired on {expiry}")
        yield Problem(
            note.path, _whole(field), "", f"This note expired on {expiry}.", "Archive it, or move the date on.", fix
        )


@FRESHNESS.note_rule("warning", "note")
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
    # With no other lifecycle key, a numbered tier or that of a nameless note is some other scheme, such as a priority.
    is_other_scheme = (any(map(str.isdigit, tier)) or not note.document.name) and not tree.profile.uses_groundwork_tiers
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
