"""Files that have outgrown what an agent loads."""

from functools import partial
from typing import Any

from memlint import doubts
from memlint.graph import Note, Role, Tree
from memlint.graph.imports import importers
from memlint.graph.index_size import (
    IndexSize,
    entries_only_in,
    excess_lines,
    near_limits,
    root_size,
    unloaded_lines,
    whole_importer,
)
from memlint.model import WHOLE_FILE, Doubt, Growth, Problem
from memlint.parse.substance import review_length
from memlint.rules.habits import is_habits
from memlint.rules.registry import SIZE, Focus, Results
from memlint.settings.limits import exceeds
from memlint.wording import against_limits, listing

# Shrinking from too large to merely over budget is not a new finding.
_INDEX_SIZE = "index-size"
_SHORTEN = "Shorten it, or move sections into sub-indexes."


def _root_size(tree: Tree) -> tuple[Note, IndexSize] | None:
    root, size = tree.index.root, tree.derived(root_size)
    return (root, size) if root and size and root.role is Role.LIVE else None


def _cost(importer: Note) -> str:
    return f"`{importer.path}` imports it whole, so every session pays for all of it."


@SIZE.tree_rule("error", "listing", same_as=_INDEX_SIZE, judges_whole_note=True)
def index_too_large(tree: Tree, focus: Focus) -> Results:
    """The index is larger than the agent loads.

    Claude Code loads the first 200 lines or 25,000 UTF-16 units of `MEMORY.md`, and drops the rest. Frontmatter, block
    comments and the blank line after one do not count. Other root indexes may have 200 lines and 25,600 bytes.
    OpenClaw drops the middle of a file over 20,000 characters, which is a warning.

    It is always an error where Claude Code is known to cut the file: under `.claude/`, in its private folder, and in
    `groundwork`. Elsewhere a `MEMORY.md` of prose gets a warning. So does an index that an instruction file imports
    with `@path`: all of it is loaded, and paid for in every session.

    With `--since`, this is new only when the index grew in a measure that is over its limit, or lost its import.

    Fix: Unsafe: moves whole sections, verbatim, into sub-indexes.

    Bad:
        ==> .memory/MEMORY.md <==
        ## Builds
        - Build fact {1..150}
        ## Releases
        - Release fact {1..60}

    Good:
        ==> .memory/MEMORY.md <==
        ## Builds
        - Build fact {1..150}
        ## Releases
        - [Releases](MEMORY-releases.md)
        ==> .memory/MEMORY-releases.md <==
        - Release fact {1..60}
    """
    found = _root_size(tree)
    if not found or not found[1].over or not (lines := excess_lines(tree, found[0])):
        return
    from memlint.fixes.index_split import split_index

    root, size = found
    excess = against_limits(size.measures, {name: size.limits[name] for name in size.over})
    dropped = unloaded_lines(tree, root)
    lost = list(dict.fromkeys(each.link.target for each in entries_only_in(tree, root, dropped)))
    including = f", including {listing(lost, 5)}" if lost else ""
    reasons: list[Doubt] = []
    if importer := whole_importer(tree):
        what = f"The index has {excess}. {_cost(importer)}"
        reasons.append(doubts.LOADED_WHOLE)
    elif tree.profile.cuts_the_middle:
        first, last = (root.document.lines.number(dropped[at][0].start) for at in (0, -1))
        what = f"The index has {excess}, so its middle is not loaded, from line {first:,} to {last:,}{including}."
    elif tree.listing.is_notebook and not tree.facts.is_cut_by_loader:
        what = f"This notebook has {excess}. An agent that loads only that much misses the rest."
        reasons.append(doubts.NOTEBOOK)
    else:
        what = f"The index has {excess}, so nothing from here on is loaded{including}."
    yield Problem(
        root.path,
        lines[0][0],
        "",
        what,
        _SHORTEN,
        partial(split_index, tree, root),
        doubts=reasons,
        # To drop the import is to cut the index, though it has not grown.
        growth=Growth(size.measures | {"cut": int(not importer)}, [*size.over, "cut"]),
    )


@SIZE.tree_rule("warning", "listing", same_as=_INDEX_SIZE)
def index_over_budget(tree: Tree, focus: Focus) -> Results:
    """The index is close to its limit, or past its profile's budget.

    This gives warning at 90% of a limit, while there is still room to act. Size is taken in bytes here, the cautious
    reading for text that is not ASCII. `groundwork` budgets 120 lines and `mirror` 50.

    Bad:
        ==> .memory/MEMORY.md <==
        - Build fact {1..190}

    Good:
        ==> .memory/MEMORY.md <==
        - Build fact {1..100}
    """
    found = _root_size(tree)
    if not found or found[1].over:
        return
    root, size = found
    if near := near_limits(size, tree.limits):
        used = against_limits(size.measures, near)
        what = f"The index is nearly full, at {used}."
        if importer := whole_importer(tree):
            what = f"The index has {used}. {_cost(importer)}"
        yield Problem(root.path, WHOLE_FILE, "", what, _SHORTEN, growth=Growth(size.measures, list(near)))
    elif exceeds(size.lines, tree.limits.index_budget_lines):
        what = f"The index has {against_limits(size.measures, {'lines': tree.limits.index_budget_lines}, 'budget')}."
        growth = Growth(size.measures, ["lines"])
        reasons = [doubts.ADVISORY_BUDGET] if tree.profile.budget_is_advice else []
        yield Problem(root.path, WHOLE_FILE, "", what, _SHORTEN, doubts=reasons, growth=growth)


def _oversize(
    path: str, noun: str, measures: dict[str, int], limits: dict[str, int], step: str, subject: str = "", **fields: Any
) -> Results:
    if over := {name: limit for name, limit in limits.items() if exceeds(measures[name], limit)}:
        what = f"{noun} has {against_limits(measures, over)}."
        yield Problem(path, WHOLE_FILE, subject, what, step, growth=Growth(measures, list(over)), **fields)


@SIZE.note_rule("warning", "place")
def note_too_large(tree: Tree, note: Note) -> Results:
    """A note is over 32,768 bytes.

    An agent reads a note whole, and a large one crowds out the task. Bytes are counted as UTF-8 with LF line ends,
    less `reviewed:`. It is only info unless every session loads the note: one of a memory bank, `HABITS.md`, or one
    that is imported.

    Bad:
        ==> .memory/journal.md <==
        What happened on day {1..1500}.

    Good:
        ==> .memory/journal.md <==
        What happened on day {1..100}.
    """
    # The root index has limits of its own.
    if _is_too_large(tree, note) and note is not tree.index.root:
        measures, limits = {"bytes": _size(note)}, {"bytes": tree.limits.note_bytes}
        always_loads = tree.profile.loads_every_note or is_habits(tree, note) or note in tree.derived(importers, True)
        reasons = [] if always_loads else [doubts.NOT_LOADED]
        yield from _oversize(
            note.path, "This note", measures, limits, "Split it by topic, or prune it.", doubts=reasons
        )


@SIZE.note_rule("info", "place", on_by_default=False)
def note_not_atomic(tree: Tree, note: Note) -> Results:
    """A note is over 10,000 characters or has more than 15 second-level headings.

    It probably covers several topics, and is loaded whole for any of them. On in `serena-indexed`.

    Bad:
        ==> .memory/everything.md <==
        ## Topic {1..16}

    Good:
        ==> .memory/everything.md <==
        ## Topic {1..3}
    """
    document, limits = note.document, tree.limits
    # Counting lines can only overestimate, so most notes need no parse.
    sections = document.text.count("\n## ") + 1
    if exceeds(sections, limits.note_sections):
        sections = sum(heading.level == 2 for heading in document.outline.headings)
    is_over = exceeds(sections, limits.note_sections) or exceeds(len(document.text), limits.note_characters)
    if not is_over or tree.index.is_index(note) or _is_too_large(tree, note):
        return
    measures = {"characters": len(document.text) - review_length(document.text), "sections": sections}
    caps = {"characters": limits.note_characters, "sections": limits.note_sections}
    yield from _oversize(note.path, "This note", measures, caps, "Split it into one note a topic.")


@SIZE.tree_rule("info", "tree", on_by_default=False)
def tree_too_large(tree: Tree, focus: Focus) -> Results:
    """A tree has over 2,000 notes or 5,000,000 bytes.

    An agent can no longer survey it in one pass. On in `serena-indexed`.

    Bad:
        ==> .memlint.toml <==
        limits.tree-notes = 1
        ==> .memory/queue.md <==
        Five tries.
        ==> .memory/cache.md <==
        Hash the lockfile.

    Good:
        ==> .memlint.toml <==
        limits.tree-notes = 1
        ==> .memory/queue.md <==
        Five tries.
        ==> .memory/archived/cache.md <==
        Hash the lockfile.
    """
    measures = {"notes": len(tree.live), "bytes": sum(map(_size, tree.live))}
    limits = {"notes": tree.limits.tree_notes, "bytes": tree.limits.tree_bytes}
    if tree.live:
        path = (tree.index.root or tree.live[0]).path
        yield from _oversize(path, "This tree", measures, limits, "Merge or archive notes.", tree.root, parties=())


def _is_too_large(tree: Tree, note: Note) -> bool:
    return exceeds(note.document.size, tree.limits.note_bytes) and exceeds(_size(note), tree.limits.note_bytes)


def _size(note: Note) -> int:
    """Less `reviewed:`, so that confirming a note never takes it over a limit."""
    return note.document.size - review_length(note.document.text)
