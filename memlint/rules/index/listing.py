"""Notes that the index lists never, or twice."""

import re
from collections.abc import Hashable
from functools import partial

from memlint import doubts
from memlint.fixes.rewrite import whole_lines
from memlint.graph import Entry, Note, Tree, is_listing, is_private
from memlint.graph.entries import are_adjacent, line_of
from memlint.model import WHOLE_FILE, Doubt, Edit, Fix, Offer, Problem, Related
from memlint.parse.stance import says_obsolete
from memlint.rules.dead_links import repointing
from memlint.rules.registry import INDEX, Focus, Results, in_focus
from memlint.systems.known_names import NOTE_TYPES, is_stray_copy
from memlint.wording import counted


def _unlisted(tree: Tree, focus: Focus) -> list[Note]:
    index = tree.index
    if index.root and index.root.unreadable:
        return []
    unlisted = [
        note for note in in_focus(index.required, focus) if not tree.listing.of(note) and not is_private(tree, note)
    ]
    if unlisted and (index.root is None or tree.listing.is_notebook):
        return [note for note in unlisted if tree.change.listing(note)]
    return unlisted


@INDEX.tree_rule("error", "listing", is_reminder=True)
def unindexed_note(tree: Tree, focus: Focus) -> Results:
    """No index lists this note.

    The agent sees only the index, so it will never open the note. Whatever a reader would follow lists a note, in the
    index or a sub-index: a link, its name, a glob, a template or its folder. This is an error where two thirds of the
    other notes in its folder are listed, and a warning where listing is not the habit, a listed note has an
    index-style line for it, or it calls itself obsolete.

    Fix: Adds a line in the index's own style, from the note's description or first heading, while the index has room.
    Unsafe for a warning, a stray copy, past the index's budget, or when the right place
    is a guess.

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
    for note in _unlisted(tree, focus):
        what = "No index lists this note, so the agent will not find it."
        step, fix = partial(_listing_advice, tree, note), partial(_addition, tree, note)
        yield Problem(note.path, WHOLE_FILE, "", what, step, fix, doubts=_listing_doubts(tree, note), cause=tree.root)


def _listing_doubts(tree: Tree, note: Note) -> list[Doubt]:
    if tree.profile.lists_later:
        return [doubts.LISTED_LATER]
    if not tree.listing.is_habit(note) or tree.change.was_in_notebook_tree(note):
        return [doubts.NO_HABIT]
    if host := tree.listing.pointers.get(note.path):
        return [doubts.LINKED_FROM_NOTE.by(host.inner_path)]
    return [doubts.OBSOLETE] if says_obsolete(note.document) else []


def _listing_advice(tree: Tree, note: Note) -> str:
    from memlint.fixes.entry_addition import Additions

    root = tree.index.root
    if is_stray_copy(note.path):
        return "It is named like a stray copy: merge what is new in it into the original, and delete it."
    if root is None:
        return "Restore the index that listed it."
    if entry := tree.derived(Additions).meant_by.get(note.path):
        return f"Point the dead entry `{entry.reference.link.target}` in `{entry.index_note.inner_path}` at it."
    if tree.profile.has_memex_manifest:
        return "Add it to its folder's hub or closet, and that hub to the manifest's Hub Map."
    return f"Add a line for it to `{root.inner_path}`" + (" or a sub-index." if len(tree.index.entries) > 1 else ".")


def _addition(tree: Tree, note: Note) -> Offer:
    from memlint.fixes.entry_addition import Additions

    additions = tree.derived(Additions)
    # One fix settles both this and the dead entry. Lovable's entry may be for a note that git lacks.
    if (entry := additions.meant_by.get(note.path)) and not entry.reference.link.is_url:
        return repointing(tree, entry.index_note, entry.reference)
    return additions.fix_for(note)


@INDEX.tree_rule("warning", "listing")
def duplicate_index_entry(tree: Tree, focus: Focus) -> Results:
    """One line, list or table of an index has two entries for a note, or two of its lines are the same.

    The second line spends room that the agent's loader limits. A mention in a summary or another list is fine, and
    so are two items whose words before the link differ.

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
        firsts: dict[Hashable, Entry] = {}
        if len(entries) <= 1:
            continue
        for entry in entries:
            note, link = entry.index_note, entry.reference.link
            may_repeat = note is tree.index.root and tree.profile.has_memex_manifest and path in tree.index.entries
            before = line_of(tree, entry).neighbours(entry)[0]
            is_echo = (
                before is not None
                and (before.reference.path, before.reference.link.anchor) == (path, link.anchor)
                and are_adjacent(before, entry)
            )
            if may_repeat or not (is_echo or is_listing(tree, entry)):
                continue
            block = note.document.layout.block_of(link.span.start)
            places = note.document[entry.passage.span].strip(), (block, _words_before(entry))
            earlier = [firsts.setdefault((note.path, link.anchor, place), entry) for place in places]
            if first := before if is_echo else next((each for each in earlier if each.passage != entry.passage), None):
                line = note.document.lines.number(first.passage.span.start)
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


def _words_before(entry: Entry) -> tuple[str, ...]:
    """What a list item says before its link. Two facts may well point at one note."""
    document, passage = entry.index_note.document, entry.passage
    before = document.text[document.layout.opening(passage) : entry.reference.link.span.start]
    return tuple(re.findall(r"[^\W_]+", before.casefold())) if passage.kind == "item" else ()


def _drop_repeat(first: Entry, repeat: Entry) -> Fix | None:
    document, passage = repeat.index_note.document, repeat.passage
    is_same = document[first.passage.span].strip() == document[passage.span].strip()
    if not is_same or first.passage == passage or passage.kind == "heading" or passage.end != passage.span.end:
        return None
    edit = Edit(repeat.index_note.path, whole_lines(document, passage.span), "")
    return Fix("Drop the repeated line", "the two lines are identical", True, (edit,))


@INDEX.tree_rule("warning", "graph", is_reminder=True)
def missing_index(tree: Tree, focus: Focus) -> Results:
    """Notes have Claude-style frontmatter, but the tree has no index.

    Claude Code loads only `MEMORY.md` at the start of a session. Serena lists its memories itself and needs no index.
    Outside `.claude/`, a `README.md` or an index of another name will do, if it lists half of those notes.

    Fix: Creates `MEMORY.md`, with a line for each note that is not private. Unsafe where git ignores that file.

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
    if tree.index.root or not tree.profile.expects_index or _unlisted(tree, None):
        return
    styled = [note for note in tree.index.required if _is_claude_style(note) and not is_private(tree, note)]
    if styled and not tree.facts.is_cut_by_loader:
        listed = _listed_by_own_indexes(tree)
        styled = [] if tree.index.is_most(sum(note.path in listed for note in styled), len(styled)) else styled
    if styled:
        from memlint.fixes.entry_addition import new_index

        what = f"`{tree.root or '.'}` has {counted(len(styled), 'note')} with frontmatter, but no index."
        step = "Create `MEMORY.md` there, with one line for each note."
        yield Problem(styled[0].path, WHOLE_FILE, tree.root, what, step, partial(tree.derived, new_index), parties=())


def _listed_by_own_indexes(tree: Tree) -> set[str]:
    at_root = (note for note in tree.live if note.folder == tree.root)
    indexes = (note for note in at_root if "index" in note.stem.lower() or tree.index.looks_like_index(note))
    return {entry.reference.path for note in indexes for entry in tree.index.read(note)}


def _is_claude_style(note: Note) -> bool:
    document = note.document
    is_typed = document.frontmatter.value("type").lower() in NOTE_TYPES
    return bool(document.name) + bool(document.description) + is_typed >= 2


@INDEX.tree_rule("info", "listing")
def partial_index(tree: Tree, focus: Focus) -> Results:
    """The index is a prose notebook, so `unindexed-note` did not run.

    A file acts as an index when it lists half of the notes, or half of its list items and table rows name a note, its
    title says "index" and it lists a note, or it holds nothing but headings.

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
    if index.root and index.root in tree.live and index.required and tree.listing.is_notebook:
        listed = tree.listing.listed_count
        what = f"This file lists {listed} of {counted(len(index.required), 'note')}, so it is read as a notebook."
        yield Problem(index.root.path, WHOLE_FILE, "", what, "List the notes in it to have unindexed ones reported.")
