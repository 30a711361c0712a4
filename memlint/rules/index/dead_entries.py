"""Index entries that name no note."""

from collections.abc import Iterator
from functools import partial

from memlint import doubts
from memlint.fixes.entry_removal import remove_entry
from memlint.graph import Entry, LikelyTargets, Privacy, Status, Tree, is_main_link_of_line
from memlint.graph.entries import are_adjacent, is_among_entries, is_redundant, line_of
from memlint.graph.tree import may_be_kept_from_git
from memlint.model import Doubt, Fix, Offer, Withheld
from memlint.parse.mentions import SEE, SEPARATOR
from memlint.patterns import regex
from memlint.rules.dead_links import (
    DEAD_LINK,
    advice,
    dead_link_problem,
    is_reported,
    link_doubts,
    remedy_at_target,
    repointing,
    unadded,
)
from memlint.rules.registry import INDEX, Focus, Results, in_focus

_HAS_SUMMARY = regex(r"[*_]{0,2}(?:[:：]| [—–-] )")


@INDEX.tree_rule("error", "listing", same_as=DEAD_LINK)
def dead_index_entry(tree: Tree, focus: Focus) -> Results:
    """An index entry names no note.

    The agent reads the index at the start of a session, and is sent to a file that is not there. A wikilink in the
    middle of a sentence may be some other use of double brackets, so it is as severe as `dangling-wikilink` is. An
    entry with a remark such as "not committed" is a warning.

    Fix: Repoints the entry on strong evidence, unless the note was archived. Otherwise removes that entry alone,
    with its own words. Unsafe where the line may say more, one note has nearly that name, a file outside
    the tree has it, git ignores it, the line says that it may be missing, or it is such a wikilink.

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
    if not any(map(tree.index.may_be_index, in_focus(tree.live, focus))):
        return
    for entry in tree.index.all_entries():
        note, reference, link = entry.index_note, entry.reference, entry.reference.link
        strays = tree.profile.entries_stay_in_tree and link.is_path and tree.index.strays(reference)
        if (reference.resolves and not strays) or tree.derived(Privacy).is_on_private_line(note, link.span.start):
            continue
        if strays or is_reported(tree, note, reference):
            what = f"The entry `{link.target}` " + ("is absolute or leaves the tree." if strays else "names no note.")
            step, fix = partial(_entry_advice, tree, entry), partial(_repair_entry, tree, entry)
            yield dead_link_problem(tree, note, reference, what, step, fix, _entry_doubts(tree, entry))


def _entry_doubts(tree: Tree, entry: Entry) -> list[Doubt]:
    """A summary such as "removed in May" is about the note's subject, so it does not say that the note is gone."""
    note, reference, passage = entry
    found = link_doubts(note, reference.link, "planned")
    if reference.link.is_bare and is_main_link_of_line(entry) and not is_among_entries(tree, note, passage):
        found.append(doubts.AMONG_OTHER_ITEMS)
    if "dangling-wikilink" in tree.profile.severities and _may_be_no_link(tree, entry):
        found.append(doubts.LINKS_AHEAD)
    return found


def _may_be_no_link(tree: Tree, entry: Entry) -> bool:
    """Whether it is a wikilink amid a sentence, where it may as well be a TOML table, an attribute or a marker."""
    note, reference, passage = entry
    link = reference.link
    if link.kind != "wiki" or passage.kind == "heading" or tree.change.led_to(note, link):
        return False
    before, after = line_of(tree, entry).neighbours(entry)
    is_member = (before and are_adjacent(before, entry)) or (after and are_adjacent(entry, after))
    text, start = note.document.text, link.span.start
    is_pointer = SEE.search(text, max(0, start - 20), start) or _HAS_SUMMARY.match(text, link.span.end)
    is_alone_in_cell = passage.kind in ("row", "pipe-row") and any(
        note.document[cell].strip(" \t*") == note.document[link.span] for cell in note.document.layout.cells(passage)
    )
    heads = is_alone_in_cell or (passage.kind in ("item", "line") and is_main_link_of_line(entry))
    return not (is_member or is_pointer or heads)


def _entry_advice(tree: Tree, entry: Entry) -> str:
    if entry.reference.status is not Status.DEAD:
        return "List only notes of this tree, by their relative paths."
    meant = tree.derived(LikelyTargets).strong(entry.index_note, entry.reference)
    if meant and (target := tree.files.get(meant.path)) and target.is_archived:
        step = remedy_at_target(tree, entry.index_note, entry.reference)
        return step or f"It is archived as `{target.inner_path}`; remove the entry."
    otherwise = "restore the note or remove the entry."
    if _may_be_no_link(tree, entry):
        otherwise = "write that note, or put the text in backticks if it is no link."
    return advice(tree, entry.index_note, entry.reference, otherwise)


def _repair_entry(tree: Tree, entry: Entry) -> Offer:
    note, reference, likely = entry.index_note, entry.reference, tree.derived(LikelyTargets)
    meant = likely.strong(note, reference)
    target = tree.files.get(meant.path) if meant else None
    evidence, reasons = "no note has that name", _removal_doubts(tree, entry)
    if target and target.is_archived:
        evidence, reasons = f"the note is archived as {target.inner_path}", iter(())
    elif target and is_redundant(tree, entry, target.path):
        evidence, reasons = f"the note that it meant, {target.inner_path}, is listed already", iter(())
    elif meant and (target or not tree.profile.entries_stay_in_tree):
        return repointing(tree, note, reference)
    elif reference.status is not Status.DEAD:
        evidence, reasons = "it points outside the tree", iter([doubts.MAY_MEAN.by("a file that exists there")])
    elif (close := likely.close(note, reference)) and close.path not in tree.index.listed:
        return repointing(tree, note, reference)
    edits = remove_entry(tree, entry)
    if edits is None:
        return Withheld("the entry is part of a line that says more; reword the line")
    return doubts.doubted(Fix(f"Remove the entry for `{reference.link.target}`", evidence, True, tuple(edits)), reasons)


def _removal_doubts(tree: Tree, entry: Entry) -> Iterator[Doubt]:
    note, reference, passage = entry
    link, likely = reference.link, tree.derived(LikelyTargets)
    if not likely.close(note, reference) and likely.namesakes(note, reference)[0]:
        yield doubts.MAY_MEAN.by("one of the notes with a matching name")
    if likely.elsewhere(reference):
        yield doubts.MAY_MEAN.by("a file of that name outside the tree")
    if unadded(tree, note, reference.link).possible_targets(note, reference):
        yield doubts.MAY_MEAN.by("one that git does not track")
    if may_be_kept_from_git(tree, reference.path) and not tree.change.led_to(note, link):
        yield doubts.AUTHOR_MAY_HAVE_IT
    # The words beside the link may go on as a sentence, rather than sum its note up.
    is_summed_up = SEPARATOR.match(note.document.text, link.span.end) or passage.kind != "item"
    is_among_rules = link.is_bare and not is_among_entries(tree, note, passage)
    if is_main_link_of_line(entry) and (is_among_rules or not is_summed_up):
        yield doubts.SAYS_MORE
    if _may_be_no_link(tree, entry):
        yield doubts.MAY_BE_NO_LINK
