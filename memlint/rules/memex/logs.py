"""The decisions log and the closets of a Memex workspace."""

from collections import Counter
from collections.abc import Iterator
from itertools import groupby

from memlint.fixes.rewrite import whole_lines
from memlint.graph import Note, Tree
from memlint.grouping import by_key
from memlint.model import WHOLE_FILE, Edit, Fix, Growth, Problem, Related, Span
from memlint.rules.memex.decisions import Decision, override_in, read_decisions, term_of
from memlint.rules.registry import MEMEX, Results
from memlint.settings.limits import exceeds

# Far past the log's own cap; it keeps a runaway file from costing quadratic time.
_MOST_EARLIER = 500


def _is_log(tree: Tree, note: Note) -> bool:
    return note.stem.lower() == "decisions" and note is tree.derived(_log)


def _log(tree: Tree) -> Note | None:
    """`memory/decisions.md`, or failing that any file of the name."""
    logs = (note for note in tree.live if note.stem.lower() == "decisions")
    return min(logs, key=lambda note: not note.inner_path.lower().startswith("memory/"), default=None)


def _overridden(newer: Decision, earlier: list[Decision]) -> Decision | None:
    """The one earlier entry that `newer` says it overrides."""
    override = override_in(newer)
    if override is None:
        return None
    if override.day:
        on_that_day = [old for old in earlier if old.day == override.day]
        matches = on_that_day if len(on_that_day) == 1 else [old for old in on_that_day if old.terms & override.terms]
        return matches[0] if len(matches) == 1 else None
    matches = []
    for old in earlier:
        own = override_in(old)
        # An entry that itself rejects the thing agrees with the newer one.
        shared = override.terms & (old.terms - own.terms if own else old.terms)
        is_distinctive = bool(shared & override.names) or len(old.terms & newer.terms) >= 2
        is_covered = 2 * len(shared) > len(override.terms) or shared >= override.names > frozenset()
        if shared and is_distinctive and is_covered:
            matches.append(old)
    return matches[0] if len(matches) == 1 else None


@MEMEX.note_rule("warning", "place", where=_is_log)
def unmarked_supersession(tree: Tree, note: Note) -> Results:
    """A decision overrides an older one that is not struck out.

    The agent reads both as current. It needs an explicit word (supersedes, replaces, dropped, no longer, instead of,
    reverses, overrides) that points at exactly one older entry. Sharing a topic is never enough. On in `memex`.

    Fix: Strikes the older entry and adds `(superseded DATE)`.

    Bad:
        ==> .memory/decisions.md <==
        **2025-01-06** - Ship parcels with Fastway.
        **2025-02-03** - Ship parcels with Cityhop instead of Fastway.

    Good:
        ==> .memory/decisions.md <==
        ~~**2025-01-06** - Ship parcels with Fastway.~~ (superseded 2025-02-03)
        **2025-02-03** - Ship parcels with Cityhop instead of Fastway.
    """
    in_order = sorted(read_decisions(note.document), key=lambda decision: decision.day)
    reported = set()
    for at, newer in enumerate(in_order):
        old = _overridden(newer, in_order[max(0, at - _MOST_EARLIER) : at])
        if old is None or old.struck or old.compressed or old in reported:
            continue
        reported.add(old)
        start, end = old.span
        edits = (
            Edit(note.path, Span(start, start), "~~"),
            Edit(note.path, Span(end, end), f"~~ (superseded {newer.day})"),
        )
        yield Problem(
            note.path,
            old.span,
            old.fact,
            f"The decision of {newer.day} overrides this one, which still reads as current.",
            f"Wrap it in `~~` and add `(superseded {newer.day})`.",
            Fix("Strike it as superseded", f"the entry of {newer.day} explicitly overrides it", True, edits),
            (Related(note.path, newer.span.start, "the decision that overrides it"),),
        )


@MEMEX.note_rule("warning", "place", where=_is_log, may_be_error=True)
def decisions_too_long(tree: Tree, note: Note) -> Results:
    """`decisions.md` is near or past its cap of 100 lines.

    It is loaded in every session. This is a warning from 95 lines, and an error past 100. On in `memex`.

    Bad:
        ==> .memory/decisions.md <==
        **2025-01-06** - Decision {1..96}.

    Good:
        ==> .memory/decisions.md <==
        **2025-01-06** - Decision {1..40}.
    """
    lines, limits = note.document.lines.total, tree.limits
    is_over = exceeds(lines, limits.decisions_lines)
    if is_over or 0 < limits.decisions_warning_lines <= lines:
        what = f"This log has {lines:,} lines, and its cap is {limits.decisions_lines}."
        step = "Compress it; `memlint --propose --unsafe-fixes` does the mechanical part."
        yield Problem(
            note.path,
            WHOLE_FILE,
            "",
            what,
            step,
            is_error=is_over,
            growth=Growth({"lines": lines}, ["lines"]),
        )


@MEMEX.note_rule("info", "place", where=_is_log)
def compressible_decisions(tree: Tree, note: Note) -> Results:
    """Entries of a long `decisions.md` can be folded together.

    From 60 lines on, it finds a struck entry with the entry that superseded it, and three or more entries on one topic
    in one ISO week. On in `memex`.

    Fix: Unsafe: folds them into one entry, with every fact verbatim.

    Bad:
        ==> .memory/decisions.md <==
        Preamble line {1..60}
        ~~**2025-01-06** - Ship with Fastway.~~ (superseded 2025-02-03)
        **2025-02-03** - Ship with Cityhop.

    Good:
        ==> .memory/decisions.md <==
        Preamble line {1..60}
        **2025-02-03** - Ship with Cityhop.; replaces Ship with Fastway. (was 2025-01-06)
    """
    if not 0 < tree.limits.decisions_compress_lines <= note.document.lines.total:
        return
    decisions = read_decisions(note.document)
    paired = set()
    for old, newer in _struck_pairs(decisions):
        paired.add(newer)
        end = Span(newer.span.end, newer.span.end)
        edits = (
            Edit(note.path, whole_lines(note.document, old.span), ""),
            Edit(note.path, end, f"; replaces {old.fact} (was {old.day})"),
        )
        fix = Fix(
            "Fold it into the entry that superseded it",
            "that shortens the log, and keeps both facts word for word",
            False,
            edits,
        )
        related = (Related(note.path, newer.span.start, "the entry that superseded it"),)
        yield Problem(
            note.path,
            old.span,
            old.fact,
            f"This struck entry can be folded into that of {newer.day}.",
            "Compress the pair into one line.",
            fix,
            related,
        )
    plain = [each for each in decisions if not (each.struck or each.compressed or each in paired or override_in(each))]
    for cluster in _clusters(plain, max(2, tree.limits.decisions_cluster_entries)):
        first = cluster[0]
        what = f"{len(cluster)} entries of one week are about `{_topic(cluster)}`."
        yield Problem(
            note.path,
            first.span,
            first.fact,
            what,
            "Combine them as sub-bullets of one entry.",
            _combine(note, cluster),
        )


def _struck_pairs(decisions: list[Decision]) -> Iterator[tuple[Decision, Decision]]:
    by_day: dict[object, list[Decision]] = by_key(
        (each.day, each) for each in decisions if not (each.struck or each.compressed)
    )
    for old in decisions:
        same_day = by_day.get(old.superseded_on, [])[:_MOST_EARLIER] if not old.compressed else []
        overlaps = sorted(((len(old.terms & each.terms), each) for each in same_day), key=lambda pair: -pair[0])
        if len(overlaps) == 1 or (overlaps and overlaps[0][0] > overlaps[1][0]):
            by_day[old.superseded_on].remove(overlaps[0][1])
            yield old, overlaps[0][1]


def _clusters(decisions: list[Decision], fewest: int) -> Iterator[list[Decision]]:
    for _, entries in groupby(decisions, key=lambda decision: decision.day.isocalendar()[:2]):
        week = [entry for entry in entries if entry.terms][:_MOST_EARLIER]
        while week:
            seed = week[0]
            cluster = [each for each in week if _shares_topic(each, seed)]
            is_cluster = len(cluster) >= fewest and _topic(cluster)
            week = [each for each in week[1:] if not is_cluster or each not in cluster]
            if is_cluster:
                yield cluster


def _shares_topic(first: Decision, second: Decision) -> bool:
    shared = len(first.terms & second.terms)
    return shared >= 2 or 2 * shared >= min(len(first.terms), len(second.terms))


def _topic(cluster: list[Decision]) -> str:
    """The words of the first entry that all of them have."""
    counts = Counter(term for decision in cluster for term in decision.terms)
    words = (word.strip('.,;:!?()*`"[]') for word in cluster[0].fact.split())
    return " ".join(
        dict.fromkeys(word for word in words if counts[term_of(word)] == len(cluster) and not word.isdigit())
    )


def _combine(note: Note, cluster: list[Decision]) -> Fix:
    days = sorted({str(decision.day) for decision in cluster})
    period = days[0] if len(days) == 1 else f"{days[0]}–{days[-1]}"
    text = f"**{period}** - {_topic(cluster)}" + "".join(f"\n  - {decision.fact}" for decision in cluster)
    removals = (Edit(note.path, whole_lines(note.document, decision.span), "") for decision in cluster[1:])
    return Fix(
        "Combine them into one entry",
        "that shortens the log, and keeps every fact word for word",
        False,
        (Edit(note.path, cluster[0].span, text), *removals),
    )


@MEMEX.note_rule("warning", "note")
def closet_too_large(tree: Tree, note: Note) -> Results:
    """A hub's `_CLOSETS.md` has more than 30 entries.

    The overflow belongs in `_CLOSETS-archive.md`, which has no cap, and neither has `memory/_CLOSETS.md`. On in
    `memex`.

    Bad:
        ==> .memory/recipes/_CLOSETS.md <==
        ## [[recipe-{1..31}]]

    Good:
        ==> .memory/recipes/_CLOSETS.md <==
        ## [[recipe-{1..30}]]
    """
    if note.stem.upper() != "_CLOSETS" or note.inner_path.lower().startswith("memory/"):
        return
    entries = [
        heading for heading in note.document.outline.headings if heading.level == 2 and heading.text.startswith("[[")
    ]
    if exceeds(len(entries), limit := tree.limits.closet_entries):
        what = f"This closet has {len(entries)} entries, and its cap is {limit}."
        span = note.document.lines.around(entries[limit].span.start)
        growth = Growth({"entries": len(entries)}, ["entries"])
        yield Problem(note.path, span, "", what, "Move the oldest to `_CLOSETS-archive.md`.", growth=growth)
