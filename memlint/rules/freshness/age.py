"""Notes that nobody has confirmed for a long time."""

from collections.abc import Iterator
from datetime import date

from memlint.graph import Note, Tree
from memlint.model import WHOLE_FILE, Problem, Skipped
from memlint.parse.dates import read_timestamp
from memlint.rules.freshness.lifecycle import expiry_of, tier_of
from memlint.rules.registry import FRESHNESS, Focus, Results, in_focus


@FRESHNESS.tree_rule("info", "place", on_by_default=False)
def stale_note(tree: Tree, focus: Focus) -> Results:
    """Nobody has confirmed a note for 90 days.

    Age is a reason to re-verify a note, not to remove it. It counts from the later of `reviewed` and `modified`, else
    from the last commit that did more than repoint links and paths; file times are used only outside git. A short-tier
    note with a date to expire on is left to `expired-note`. On in `groundwork` and `throughline`.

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
    notes = [
        note
        for note in in_focus(tree.live, focus)
        if days and not tree.index.is_index(note) and not _ends_on_a_date(tree, note)
    ]
    for found in last_confirmed(tree, notes):
        if isinstance(found, Skipped):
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


def _ends_on_a_date(tree: Tree, note: Note) -> bool:
    return tier_of(note) == "short" and bool(expiry_of(tree, note))


def last_confirmed(tree: Tree, notes: list[Note]) -> Iterator[tuple[Note, date, str] | Skipped]:
    undated = []
    for note in notes:
        own = [
            (day, key)
            for key in ("reviewed", "modified")
            if (day := read_timestamp(note.document.frontmatter.value(key)))
            if key == "modified" or day <= tree.facts.today
        ]
        if own:
            yield note, *max(own)
        else:
            undated.append(note)
    history = tree.facts.history
    if history is None:
        times = ((note, tree.snapshot.modified_at(note.source)) for note in undated)
        yield from ((note, date.fromtimestamp(time), "saved") for note, time in times if time)
    elif undated and (gap := tree.facts.history_gap or history.limit_gap):
        yield Skipped("stale-note", gap)
    elif undated:
        commits = ((note, history.last_real_change(note.source)) for note in undated)
        yield from ((note, commit.day, "committed") for note, commit in commits if commit)
        if gap := history.shortfall:
            yield Skipped("stale-note", gap)


def _review_step(tree: Tree, note: Note) -> str:
    step = "Check that it still holds: re-verify it, then set `reviewed:` to today."
    tier = tier_of(note)
    if not tree.profile.uses_groundwork_tiers or tier == "long":
        return step
    if tier == "short":
        return "It is short-tier with no date: re-verify it, and archive it if the event that ends it has happened."
    return "It is untiered: re-verify it, then give it a `tier` and set `reviewed:` to today."
