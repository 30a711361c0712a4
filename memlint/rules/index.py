"""Drift between the index and the notes."""

from functools import partial

from memlint import paths
from memlint.model import WHOLE_FILE, Edit, Fix, Offer, Problem, Related, Skip, Span, Withheld
from memlint.patterns import regex
from memlint.rules.dead_links import DEAD_LINK, advice, repointing, subject_of, verdict
from memlint.rules.history import history_gap
from memlint.rules.registry import Focus, Results, in_focus, tree_rule
from memlint.rules.stale_entries import is_older_than_note, repeats_old_description
from memlint.settings.limits import exceeds
from memlint.tree.entry_addition import Additions, new_index
from memlint.tree.entry_removal import fellows, heads_its_holder, is_listing, remove_entry
from memlint.tree.index import Entry
from memlint.tree.leads import Leads
from memlint.tree.note import Note, Role
from memlint.tree.privacy import Privacy
from memlint.tree.resolve import Status
from memlint.tree.rewrite import whole_lines
from memlint.tree.tree import Tree
from memlint.wording import counted

_DAY = r"\d{4}-\d\d(?:-\d\d)?"
_TIMELINE = regex(
    rf"(?<![\w.])(?:v\d+(?:\.\d+)+|\d+\.\d+\.\d+(?![.\d])|{_DAY}\s?(?:[–—~→]|\.\.|->|-|to)\s?(?:{_DAY}|\d\d-\d\d))"
)


@tree_rule("error", identity=DEAD_LINK)
def dead_index_entry(tree: Tree, focus: Focus) -> Results:
    """An index entry names no note.

    The agent reads the index at the start of a session, and is sent to a file that is not there.

    Fix: Repoints the entry on strong evidence, unless the note was archived. Otherwise removes that entry alone.

    Bad:
        ==> .memory/MEMORY.md <==
        - [Queue](queue.md) — retry limits
        - [Old host](old-host.md) — how to log in
        ==> .memory/queue.md <==
        Five tries.

    Good:
        ==> .memory/MEMORY.md <==
        - [Queue](queue.md) — retry limits
        ==> .memory/queue.md <==
        Five tries.
    """
    for entry in tree.index.all_entries():
        note, reference, link = entry.index_note, entry.reference, entry.reference.link
        strays = tree.profile.entries_stay_in_tree and link.is_path and tree.index.strays(reference)
        if (reference.resolves and not strays) or tree.derived(Privacy).is_on_private_line(note, link.span.start):
            continue
        is_reported, severity = verdict(tree, note, reference)
        if is_reported or strays:
            what = f"The entry `{link.target}` " + ("is absolute or leaves the tree." if strays else "names no note.")
            step = partial(_entry_advice, tree, entry)
            fix = partial(_repair_entry, tree, entry)
            yield Problem(
                note.path, link.span, subject_of(reference), what, step, fix, severity=severity, cause=reference.path
            )


def _entry_advice(tree: Tree, entry: Entry) -> str:
    if entry.reference.status is not Status.DEAD:
        return "List only notes of this tree, by their relative paths."
    lead = tree.derived(Leads).strong(entry.index_note, entry.reference)
    if lead and (target := tree.files.get(lead.path)) and target.is_archived:
        return f"It is archived as `{target.inner_path}`; remove the entry."
    return advice(tree, entry.index_note, entry.reference, "restore the note or remove the entry.")


def _repair_entry(tree: Tree, entry: Entry) -> Fix | Withheld | None:
    note, reference, leads = entry.index_note, entry.reference, tree.derived(Leads)
    lead = leads.strong(note, reference)
    target = tree.files.get(lead.path) if lead else None
    evidence, safe = "no note has that name", True
    if target and target.is_archived:
        evidence = f"the note is archived as {target.inner_path}"
    elif (
        target
        and heads_its_holder(entry)
        and any(_is_own_line(each, note) for each in tree.index.listed.get(target.path, ()))
    ):
        evidence = f"{target.inner_path}, which it meant, has a line of its own"
    elif lead and (target or not tree.profile.entries_stay_in_tree):
        return repointing(tree, note, reference)
    elif reference.status is not Status.DEAD:
        evidence, safe = "its target is outside the tree, and may exist", False
    elif leads.namesakes(note, reference)[0]:
        evidence, safe = "several notes have that name, and none is the clear target", False
    edits = remove_entry(tree, entry)
    if edits is None:
        return Withheld("the entry is part of a line that says more; reword the line")
    return Fix(f"Remove the entry for `{reference.link.target}`", evidence, safe, tuple(edits))


def _is_own_line(entry: Entry, index_note: Note) -> bool:
    return entry.index_note is index_note and heads_its_holder(entry)


def _unlisted(tree: Tree) -> list[Note]:
    index, private = tree.index, tree.derived(Privacy).private_notes
    if index.root and index.root.unreadable:
        return []
    unlisted = [note for note in index.required if note.path not in index.listed and note.path not in private]
    return unlisted if index.acts_as_index else [note for note in unlisted if _was_listed(tree, note)]


def _was_listed(tree: Tree, note: Note) -> bool:
    befores = [before for base in tree.facts.bases if (before := base.before(note.path))]
    return bool(befores) and all(old.path in old_tree.index.listed for old_tree, old in befores)


@tree_rule("error")
def unindexed_note(tree: Tree, focus: Focus) -> Results:
    """No index lists this note.

    The agent sees only the index, so it will never open the note. A link, a wikilink, a `mem:` reference or a bare file
    name lists a note, in the index or in a sub-index that the index leads to.

    Fix: Adds a line in the index's own style, from the note's description or first heading, while the index has room.
    Unsafe when the right sub-index is a guess.

    Bad:
        ==> .memory/MEMORY.md <==
        - [Queue](queue.md) — retry limits
        ==> .memory/queue.md <==
        Five tries.
        ==> .memory/cache.md <==
        # Cache keys
        Hash the lockfile.

    Good:
        ==> .memory/MEMORY.md <==
        - [Queue](queue.md) — retry limits
        - [Cache keys](cache.md) — what they are made of
        ==> .memory/queue.md <==
        Five tries.
        ==> .memory/cache.md <==
        # Cache keys
        Hash the lockfile.
    """
    for note in in_focus(tree.derived(_unlisted), focus):
        what = "No index lists this note, so the agent will not find it."
        step, fix = partial(_listing_advice, tree, note), partial(_addition, tree, note)
        yield Problem(note.path, WHOLE_FILE, "", what, step, fix, cause=tree.root)


def _listing_advice(tree: Tree, note: Note) -> str:
    root = tree.index.root
    if root is None:
        return "Restore the index that listed it."
    if entry := tree.derived(Additions).meant_by.get(note.path):
        return f"Point the dead entry `{entry.reference.link.target}` in `{entry.index_note.inner_path}` at it."
    if tree.profile.layout == "manifest":
        return "Add it to its folder's hub or closet, and that hub to the manifest's Hub Map."
    return f"Add a line for it to `{root.inner_path}`" + (" or a sub-index." if len(tree.index.entries) > 1 else ".")


def _addition(tree: Tree, note: Note) -> Offer:
    return tree.derived(Additions).fix_for(note)


@tree_rule("warning")
def duplicate_index_entry(tree: Tree, focus: Focus) -> Results:
    """One index lists a note twice.

    The second line spends room that the agent's loader limits. A mention in another entry's summary does not count.

    Fix: Drops the later line when the two are identical.

    Bad:
        ==> .memory/MEMORY.md <==
        - [Queue](queue.md) — retry limits
        - [Queue](queue.md) — retry limits
        ==> .memory/queue.md <==
        Five tries.

    Good:
        ==> .memory/MEMORY.md <==
        - [Queue](queue.md) — retry limits
        ==> .memory/queue.md <==
        Five tries.
    """
    for path, entries in tree.index.listed.items():
        firsts: dict[tuple[str, str], Entry] = {}
        for entry in entries if len(entries) > 1 else ():
            note, link = entry.index_note, entry.reference.link
            may_repeat = note is tree.index.root and tree.profile.layout == "manifest" and path in tree.index.entries
            if may_repeat or not is_listing(tree, entry):
                continue
            first = firsts.setdefault((note.path, link.anchor), entry)
            if first.holder != entry.holder:
                line = note.document.lines.number(first.holder.span.start)
                yield Problem(
                    note.path,
                    link.span,
                    "",
                    f"`{tree.files[path].inner_path}` is listed on line {line} already.",
                    "Keep one line for it.",
                    _drop_repeat(first, entry),
                    (Related(note.path, first.reference.link.span.start, "the first entry"),),
                    parties=(note.path, path),
                )


def _drop_repeat(first: Entry, repeat: Entry) -> Fix | None:
    document, holder = repeat.index_note.document, repeat.holder
    if (
        document[first.holder.span].strip() != document[holder.span].strip()
        or holder.end != holder.span.end
        or holder.kind == "heading"
    ):
        return None
    edit = Edit(repeat.index_note.path, whole_lines(document, holder.span), "")
    return Fix("Drop the repeated line", "the two lines are identical", True, (edit,))


@tree_rule("warning")
def missing_index(tree: Tree, focus: Focus) -> Results:
    """Notes have Claude-style frontmatter, but the tree has no index.

    Claude Code loads only `MEMORY.md` at the start of a session. Serena lists its memories itself and needs no index.

    Fix: Creates `MEMORY.md`, with a line for each note that is not private.

    Bad:
        ==> .memory/queue.md <==
        ---
        name: queue
        description: Retry limits of the job queue
        ---
        Five tries.

    Good:
        ==> .memory/MEMORY.md <==
        - [Queue](queue.md) — retry limits
        ==> .memory/queue.md <==
        ---
        name: queue
        description: Retry limits of the job queue
        ---
        Five tries.
    """
    if tree.index.root or not tree.profile.expects_index or tree.derived(_unlisted):
        return
    private = tree.derived(Privacy).private_notes
    styled = [note for note in tree.index.required if _is_claude_style(note) and note.path not in private]
    if styled:
        what = f"`{tree.root or '.'}` has {counted(len(styled), 'note')} with frontmatter, but no index."
        step = "Create `MEMORY.md` there, with one line for each note."
        yield Problem(styled[0].path, WHOLE_FILE, tree.root, what, step, partial(tree.derived, new_index), parties=())


def _is_claude_style(note: Note) -> bool:
    document = note.document
    is_typed = document.frontmatter.value("type").lower() in ("user", "feedback", "project", "reference")
    return bool(document.name) + bool(document.description) + is_typed >= 2


@tree_rule("info")
def partial_index(tree: Tree, focus: Focus) -> Results:
    """The index is a prose notebook, so `unindexed-note` did not run.

    A file acts as an index when it lists half of the notes, or half of its list items and table rows name a note, or it
    holds nothing but headings.

    Bad:
        ==> .memory/MEMORY.md <==
        - Builds run on two cores
        ==> .memory/queue.md <==
        Five tries.

    Good:
        ==> .memory/MEMORY.md <==
        - Builds run on two cores
        - [Queue](queue.md) — retry limits
        ==> .memory/queue.md <==
        Five tries.
    """
    index = tree.index
    if index.root and index.root.role is Role.LIVE and not index.root.unreadable and not index.acts_as_index:
        listed = sum(note.path in index.listed for note in index.required)
        what = f"This file lists {listed} of {counted(len(index.required), 'note')}, so it is read as a notebook."
        yield Problem(index.root.path, WHOLE_FILE, "", what, "List the notes in it to have unindexed ones reported.")


@tree_rule("warning", on=False)
def stale_index_entry(tree: Tree, focus: Focus) -> Results:
    """An index line is older than the note that it sums up.

    With `--since` and in the hook it runs in every profile, and finds a line that still repeats the description that
    the change replaced. When selected, and in `groundwork`, it also finds a note that was committed on a later day than
    its line.

    Fix: Puts in the new description. Unsafe when only the dates show that the line is old.

    Bad:
        ==> .memory/MEMORY.md (committed) <==
        - [Queue](queue.md) — Jobs get five tries
        ==> .memory/queue.md (committed) <==
        ---
        description: Jobs get five tries
        ---
        Then they are parked.
        ==> .memory/queue.md <==
        ---
        description: Jobs get three tries
        ---
        Then they are parked.

    Good:
        ==> .memory/MEMORY.md <==
        - [Queue](queue.md) — Jobs get three tries
        ==> .memory/queue.md <==
        ---
        description: Jobs get three tries
        ---
        Then they are parked.
    """
    by_date = "stale-index-entry" in tree.settings.asked_for
    if by_date and tree.facts.history and (gap := history_gap(tree)):
        by_date = False
        yield Skip(gap)
    for entry in tree.index.all_entries():
        note = tree.files.get(entry.reference.path) if entry.reference.resolves else None
        if note is None or note.path in tree.index.entries:
            continue
        problem = repeats_old_description(tree, entry, note) or (by_date and is_older_than_note(tree, entry, note))
        if problem:
            yield problem


def _entry_lines(tree: Tree) -> list[Entry]:
    return [entry for entry in tree.index.all_entries() if fellows(tree, entry)[0] == entry]


@tree_rule("info", on=False)
def index_entry_too_long(tree: Tree, focus: Focus) -> Results:
    """An index entry is over 150 characters.

    An index is for looking things up; the detail belongs in the note. On in `serena-indexed`.

    Bad:
        ==> .memory/MEMORY.md <==
        - [Queue](queue.md) — {150 characters}
        ==> .memory/queue.md <==
        Five tries.

    Good:
        ==> .memory/MEMORY.md <==
        - [Queue](queue.md) — retry limits
        ==> .memory/queue.md <==
        Five tries.
    """
    limit = tree.limits.index_entry_characters
    for entry in _entry_lines(tree):
        span, path = entry.holder.span, entry.index_note.path
        if exceeds(span.end - span.start, limit):
            what = f"This entry is {span.end - span.start} characters long, over {limit}."
            yield Problem(path, span, entry.reference.link.target, what, "Move the detail into the note.", cause=path)


@tree_rule("info", on=False)
def index_entry_timeline(tree: Tree, focus: Focus) -> Results:
    """An index entry holds a version number or a date range.

    An entry should say what holds now; git keeps the history. On in `mirror`.

    Bad:
        ==> .memory/MEMORY.md <==
        - [Queue](queue.md) — five tries since v2.4.1
        ==> .memory/queue.md <==
        Five tries.

    Good:
        ==> .memory/MEMORY.md <==
        - [Queue](queue.md) — five tries
        ==> .memory/queue.md <==
        Five tries.
    """
    for entry in _entry_lines(tree):
        link = entry.reference.link
        found = _TIMELINE.finditer(entry.index_note.document.text, *entry.holder.span)
        is_own_name = partial(str.__contains__, paths.nfc(link.target))
        if match := next((each for each in found if not is_own_name(each[0])), None):
            what = f"This entry dates itself with `{match[0]}`."
            yield Problem(entry.index_note.path, Span(*match.span()), link.target, what, "Say only what holds now.")
