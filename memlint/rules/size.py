"""Files that have outgrown what an agent loads."""

from functools import partial

from memlint.graph import Note, Role, Tree
from memlint.graph.index_size import IndexSize, first_unloaded_line, near_limits, root_size
from memlint.model import WHOLE_FILE, Growth, Problem, Severity
from memlint.rules.registry import SIZE, Focus, Results
from memlint.settings.limits import exceeds
from memlint.wording import against_limits, listing

# Shrinking from too large to merely over budget is not a new finding.
_INDEX_SIZE = "index-size"


def _root_size(tree: Tree) -> tuple[Note, IndexSize] | None:
    root, size = tree.index.root, tree.derived(root_size)
    return (root, size) if root and size and root.role is Role.LIVE else None


@SIZE.tree_rule("error", "reference", same_as=_INDEX_SIZE, judges_whole_note=True)
def index_too_large(tree: Tree, focus: Focus) -> Results:
    """The index is larger than the agent loads.

    Claude Code loads the first 200 lines or 25,000 UTF-16 units of `MEMORY.md`, not counting frontmatter and block
    comments, and drops the rest. Other root indexes may have 200 lines and 25,600 bytes. With `--since`, this is new
    only when the index grew in a measure that is over its limit. A `MEMORY.md` of prose gets a warning, or an error
    in a folder that Claude Code loads.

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
    found = tree.derived(_root_size)
    if not found or not found[1].over or not (line := first_unloaded_line(found[0], tree.limits)):
        return
    from memlint.fixes.index_split import split_index

    root, size = found
    entries = tree.index.entries[root.path]
    loaded = {entry.reference.path for entry in entries if entry.reference.link.span.start < line.start}
    lost = list(dict.fromkeys(entry.reference.link.target for entry in entries if entry.reference.path not in loaded))
    excess = against_limits(size.measures, {name: size.limits[name] for name in size.over})
    what = f"The index has {excess}, so nothing from here on is loaded"
    what += f", including {listing(lost, 5)}." if lost else "."
    step = "Shorten it, or move sections into sub-indexes."
    severity: Severity | None = None
    if tree.listing.is_notebook and not tree.facts.is_cut_by_loader:
        what, severity = f"This notebook has {excess}. An agent that loads only that much misses the rest.", "warning"
    yield Problem(
        root.path,
        line,
        "",
        what,
        step,
        partial(split_index, tree, root),
        severity=severity,
        growth=Growth(size.measures, size.over),
    )


@SIZE.tree_rule("warning", "reference", same_as=_INDEX_SIZE)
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
    found = tree.derived(_root_size)
    if not found or found[1].over:
        return
    root, size = found
    near = near_limits(size, tree.limits)
    step = "Shorten it, or move sections into sub-indexes."
    if near:
        what = f"The index is nearly full, at {against_limits(size.measures, near)}."
        yield Problem(root.path, WHOLE_FILE, "", what, step, growth=Growth(size.measures, list(near)))
    elif exceeds(size.lines, tree.limits.index_budget_lines):
        what = f"The index has {against_limits(size.measures, {'lines': tree.limits.index_budget_lines}, 'budget')}."
        growth = Growth(size.measures, ["lines"])
        yield Problem(root.path, WHOLE_FILE, "", what, step, severity=tree.profile.budget_severity, growth=growth)


def _oversize(path: str, noun: str, measures: dict[str, int], limits: dict[str, int], step: str) -> Results:
    if over := {name: limit for name, limit in limits.items() if exceeds(measures[name], limit)}:
        yield Problem(
            path,
            WHOLE_FILE,
            "",
            f"{noun} has {against_limits(measures, over)}.",
            step,
            growth=Growth(measures, list(over)),
        )


@SIZE.note_rule("warning", "note")
def note_too_large(tree: Tree, note: Note) -> Results:
    """A note is over 32,768 bytes.

    An agent reads a note whole, and a large one crowds out the task. Bytes are counted as UTF-8 with LF line ends.

    Bad:
        ==> .memory/journal.md <==
        What happened on day {1..1500}.

    Good:
        ==> .memory/journal.md <==
        What happened on day {1..100}.
    """
    # The root index has limits of its own.
    if exceeds(note.document.size, tree.limits.note_bytes) and note is not tree.index.root:
        measures, limits = {"bytes": note.document.size}, {"bytes": tree.limits.note_bytes}
        yield from _oversize(note.path, "This note", measures, limits, "Split it by topic, or prune it.")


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
    if tree.index.is_index(note) or exceeds(document.size, limits.note_bytes):
        return
    # Counting lines can only overestimate, so most notes need no parse.
    sections = document.text.count("\n## ") + 1
    if exceeds(sections, limits.note_sections):
        sections = sum(heading.level == 2 for heading in document.outline.headings)
    measures = {"characters": len(document.text), "sections": sections}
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
    measures = {"notes": len(tree.live), "bytes": sum(note.document.size for note in tree.live)}
    limits = {"notes": tree.limits.tree_notes, "bytes": tree.limits.tree_bytes}
    for note in tree.live[:1]:
        for problem in _oversize(
            (tree.index.root or note).path, "This tree", measures, limits, "Merge or archive notes."
        ):
            yield problem._replace(subject=tree.root, parties=()) if isinstance(problem, Problem) else problem
