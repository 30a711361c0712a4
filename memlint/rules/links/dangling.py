"""Links that lead nowhere."""

from collections.abc import Callable
from functools import partial

from memlint import doubts
from memlint.graph import Note, Privacy, Reference, Role, Status, Tree
from memlint.model import Doubt, Offer
from memlint.parse.dates import dates_in
from memlint.parse.fields import EDGE_KEYS
from memlint.parse.links import Link
from memlint.rules.dead_links import (
    DEAD_LINK,
    advice,
    dead_link_problem,
    has_links,
    is_reported,
    judged,
    link_doubts,
    repoint_or_unlink,
    repointing,
)
from memlint.rules.registry import LINKS, Results

Repair = Callable[[Tree, Note, Reference], Offer]


def _dangling(tree: Tree, note: Note, dead: list[Reference], what: str, otherwise: str, repair: Repair) -> Results:
    for reference in dead:
        link = reference.link
        if tree.index.is_entry(note, reference) or tree.derived(Privacy).is_on_private_line(note, link.span.start):
            continue
        if is_reported(tree, note, reference):
            said = what.format(link.target, key=link.key)
            said += " It resolved before this change." if tree.change.led_to(note, link) else ""
            step, fix = partial(advice, tree, note, reference, otherwise), partial(repair, tree, note, reference)
            yield dead_link_problem(tree, note, reference, said, step, fix, _doubts(note, link))


def _doubts(note: Note, link: Link) -> list[Doubt]:
    """A record is no excuse in a note: its links are there to be followed."""
    found, stance = link_doubts(note, link, "gone", "planned"), note.stance(link.span)
    if link.kind == "wiki" and not link.key and (sign := stance.says("example")) and sign.place == "lead":
        found.append(doubts.EXAMPLE.by(sign))
    if note.role is Role.INSTRUCTION and dates_in(note.path):
        found.append(doubts.DATED_REPORT)
    return found


def _is_edge(tree: Tree, link: Link) -> bool:
    return link.key in EDGE_KEYS and tree.profile.has_typed_edges


def _is_plain_wikilink(tree: Tree, link: Link) -> bool:
    return link.kind == "wiki" and (not link.key or tree.profile.judges_frontmatter_links) and not _is_edge(tree, link)


@LINKS.note_rule("error", "reference", same_as=DEAD_LINK, where=has_links)
def dangling_wikilink(tree: Tree, note: Note) -> Results:
    """A `[[wikilink]]` matches no note.

    An agent that follows it finds nothing, and the fact behind it is lost. A wikilink names a note's top-level `name:`,
    else its file stem or path. In `claude` trees this is a warning, since that agent is told that it may link ahead,
    unless the link resolved before the change.

    Fix: Repoints it on strong evidence, keeping its anchor and alias. In `throughline`, gives the target its missing
    `name:`. Unsafe: turns the link into text.

    Bad:
        ==> .memory/deploy.md <==
        Follow [[Release_Train]].
        ==> .memory/release-train.md <==
        Releases leave on Tuesdays.

    Good:
        ==> .memory/deploy.md <==
        Follow [[release-train]].
        ==> .memory/release-train.md <==
        Releases leave on Tuesdays.
    """
    dead = [each for each in judged(tree, note, Status.DEAD) if _is_plain_wikilink(tree, each.link)]
    what = "`[[{}]]` matches no note's `name:`." if tree.profile.wikilinks == "name" else "`[[{}]]` matches no note."
    return _dangling(tree, note, dead, what, "write that note or remove the link.", repoint_or_unlink)


@LINKS.note_rule("error", "reference", same_as=DEAD_LINK, where=has_links, reads_instructions=True)
def dangling_link(tree: Tree, note: Note) -> Results:
    """A Markdown link, image or definition points at nothing.

    The target is compared with the repository's file list. URLs, targets outside the repository and targets that its
    `.gitignore` files cover are not judged. In `CLAUDE.md` and its kin, links and `@path` imports into a tree count.
    A link whose own clause says that the target is gone, planned or not committed is a warning.

    Fix: Repoints it on strong evidence. Unsafe: drops a bullet that holds only the link, else turns the link into text.

    Bad:
        ==> .memory/deploy.md <==
        Read [the checklist](checklist.md) first.
        ==> .memory/ops/checklist.md <==
        Drain the queue.

    Good:
        ==> .memory/deploy.md <==
        Read [the checklist](ops/checklist.md) first.
        ==> .memory/ops/checklist.md <==
        Drain the queue.
    """
    dead = [each for each in judged(tree, note, Status.DEAD) if each.link.is_path]
    what = "`{}` does not exist."
    return _dangling(tree, note, dead, what, "restore the file or remove the link.", repoint_or_unlink)


@LINKS.note_rule("error", "reference", same_as=DEAD_LINK, where=has_links, reads_instructions=True)
def dangling_mem_ref(tree: Tree, note: Note) -> Results:
    """A Serena `mem:` reference matches no memory.

    The name is the memory's path from the root of the tree, without `.md`. References count inside code spans too.
    `mem:global/...`, placeholders and the samples in `memory_maintenance.md` are not judged. In instruction files,
    `read_memory("name")` counts too.

    Fix: Repoints it on strong evidence.

    Bad:
        ==> .serena/memories/core.md <==
        Sessions: `mem:tokens`
        ==> .serena/memories/auth/tokens.md <==
        Tokens last an hour.

    Good:
        ==> .serena/memories/core.md <==
        Sessions: `mem:auth/tokens`
        ==> .serena/memories/auth/tokens.md <==
        Tokens last an hour.
    """
    dead = [each for each in judged(tree, note, Status.DEAD) if each.link.kind == "mem"]
    if note.stem != "memory_maintenance":
        what = "`mem:{}` matches no memory."
        yield from _dangling(tree, note, dead, what, "write that memory or remove the reference.", repointing)


@LINKS.note_rule("error", "reference", same_as=DEAD_LINK, where=has_links)
def dangling_edge(tree: Tree, note: Note) -> Results:
    """A typed edge in Memex frontmatter points at nothing.

    The edge keys are `people`, `projects`, `supersedes`, `superseded-by`, `blocks` and `blocked-by`.

    Fix: Repoints it on strong evidence.

    Bad:
        ==> _MANIFEST.md <==
        ## Hub Map
        ==> new-van.md <==
        ---
        supersedes: [[old_van]]
        ---
        Leased in May.
        ==> old-van.md <==
        Sold.

    Good:
        ==> _MANIFEST.md <==
        ## Hub Map
        ==> new-van.md <==
        ---
        supersedes: [[old-van]]
        ---
        Leased in May.
        ==> old-van.md <==
        Sold.
    """
    dead = [each for each in judged(tree, note, Status.DEAD) if _is_edge(tree, each.link)]
    what = "The `{key}` edge to `[[{}]]` matches no file."
    return _dangling(tree, note, dead, what, "write that note or remove the edge.", repointing)
