"""Links that lead nowhere, or not quite where they say."""

import re
from collections.abc import Callable
from functools import partial

from memlint import paths
from memlint.model import Edit, Fix, Problem, Related, Withheld
from memlint.parse.anchors import slug
from memlint.parse.fields import EDGE_KEYS
from memlint.rules.dead_links import DEAD_LINK, advice, repoint_or_unlink, repointing, subject_of, verdict
from memlint.rules.registry import Focus, Results, note_rule, tree_rule
from memlint.tree.names import Names, set_name
from memlint.tree.neighbours import Neighbours
from memlint.tree.note import Note, Role
from memlint.tree.privacy import Privacy
from memlint.tree.resolve import Reference, Status
from memlint.tree.rewrite import repoint, spelling
from memlint.tree.tree import Tree
from memlint.wording import listing

_NEAR_HEADING_PERCENT = 80


def _linking(tree: Tree) -> list[Note]:
    return [note for note in tree.live if note.document.links]


def _faulty(tree: Tree, note: Note) -> list[Reference]:
    """The note's links that do not simply resolve."""
    found = [each for each in tree.references(note) if each.status is not Status.FOUND and not each.link.tentative]
    if found and tree.index.is_closet(note):
        return [reference for reference in found if tree.index.is_entry(note, reference)]
    return found


def _judged(tree: Tree, note: Note, status: Status) -> list[Reference]:
    return [each for each in tree.derived_for(note, _faulty) if each.status is status]


def _dangling(
    tree: Tree,
    note: Note,
    wanted: Callable[[Reference], bool],
    what: str,
    otherwise: str,
    repair: Callable[[Tree, Note, Reference], Fix | Withheld | None],
) -> Results:
    for reference in filter(wanted, _judged(tree, note, Status.DEAD)):
        link = reference.link
        if tree.index.is_entry(note, reference) or tree.derived(Privacy).is_on_private_line(note, link.span.start):
            continue
        is_reported, severity = verdict(tree, note, reference)
        if is_reported:
            yield Problem(
                note.path,
                link.span,
                subject_of(reference),
                what.format(link.target, key=link.key) + (" It resolved before this change." if severity else ""),
                partial(advice, tree, note, reference, otherwise),
                partial(repair, tree, note, reference),
                severity=severity,
                cause=reference.path,
            )


def _is_edge(tree: Tree, reference: Reference) -> bool:
    return reference.link.key in EDGE_KEYS and tree.profile.layout == "manifest"


@note_rule("error", identity=DEAD_LINK, among=_linking)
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

    def wanted(reference: Reference) -> bool:
        is_judged = not reference.link.key or tree.profile.judges_frontmatter_links
        return reference.link.kind == "wiki" and is_judged and not _is_edge(tree, reference)

    what = "`[[{}]]` matches no note's `name:`." if tree.profile.wikilinks == "name" else "`[[{}]]` matches no note."
    return _dangling(tree, note, wanted, what, "write that note or remove the link.", repoint_or_unlink)


@note_rule("error", identity=DEAD_LINK, among=_linking)
def dangling_link(tree: Tree, note: Note) -> Results:
    """A Markdown link, image or definition points at nothing.

    The target is compared with the repository's file list. URLs, targets outside the repository and targets that its
    `.gitignore` files cover are not judged.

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

    def wanted(reference: Reference) -> bool:
        return reference.link.is_path

    return _dangling(
        tree, note, wanted, "`{}` does not exist.", "restore the file or remove the link.", repoint_or_unlink
    )


@note_rule("error", identity=DEAD_LINK, among=_linking)
def dangling_mem_ref(tree: Tree, note: Note) -> Results:
    """A Serena `mem:` reference matches no memory.

    The name is the memory's path from the root of the tree, without `.md`. References count inside code spans too.
    `mem:global/...`, placeholders and the samples in `memory_maintenance.md` are not judged.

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

    def wanted(reference: Reference) -> bool:
        return reference.link.kind == "mem" and note.stem != "memory_maintenance"

    return _dangling(
        tree, note, wanted, "`mem:{}` matches no memory.", "write that memory or remove the reference.", repointing
    )


@note_rule("error", identity=DEAD_LINK, among=_linking)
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
    what = "The `{key}` edge to `[[{}]]` matches no file."
    return _dangling(tree, note, partial(_is_edge, tree), what, "write that note or remove the edge.", repointing)


@note_rule("warning", among=_linking)
def dangling_anchor(tree: Tree, note: Note) -> Results:
    """A link names a heading that its note does not have.

    An anchor may be the heading's text or its GitHub slug, in any letter case. Only notes of the tree are checked.

    Fix: Uses the one heading that is near.

    Bad:
        ==> .memory/deploy.md <==
        See [[queue#Retry limit]].
        ==> .memory/queue.md <==
        ## Retry limits
        Five tries.

    Good:
        ==> .memory/deploy.md <==
        See [[queue#Retry limits]].
        ==> .memory/queue.md <==
        ## Retry limits
        Five tries.
    """
    for reference in tree.references(note):
        link = reference.link
        if not link.anchor or link.tentative or reference.status not in (Status.FOUND, Status.INEXACT):
            continue
        target = tree.files.get(reference.path)
        if (
            not target
            or target.unreadable
            or target.role is Role.ATTACHMENT
            or target.document.anchors.has(link.anchor)
        ):
            continue
        yield Problem(
            note.path,
            link.span,
            f"{link.target}#{link.anchor}",
            f"`{target.inner_path}` has no heading `{link.anchor}`.",
            partial(_heading_advice, tree, reference, target),
            partial(_nearest_heading, tree, note, reference, target),
            cause=f"{target.path}#{link.anchor}",
        )


def _headings(tree: Tree, note: Note) -> Neighbours:
    return Neighbours(note.document.anchors.headings)


def _near_headings(tree: Tree, reference: Reference, target: Note, cutoff: int) -> list[str]:
    """Spelled as the link's syntax wants them."""
    neighbours = tree.derived_for(target, _headings)
    closest = neighbours.closest(slug(reference.link.anchor), cutoff, tree.limits.suggestions + 1)
    is_text = reference.link.kind == "wiki" and slug(reference.link.anchor) != reference.link.anchor
    headings = target.document.anchors.headings
    return [headings[key] if is_text and not re.search(r"[\[\]|#`]", headings[key]) else key for key, _ in closest]


def _heading_advice(tree: Tree, reference: Reference, target: Note) -> str:
    near = [f"#{heading}" for heading in _near_headings(tree, reference, target, 50)[: tree.limits.suggestions]]
    return (
        f"Did you mean {listing(near, len(near), 'or')}? If not, remove the anchor."
        if near
        else "Name a heading that it has, or remove the anchor."
    )


def _nearest_heading(tree: Tree, note: Note, reference: Reference, target: Note) -> Fix | None:
    link, near = reference.link, _near_headings(tree, reference, target, _NEAR_HEADING_PERCENT)
    # "Step 2" is not a misspelling of "Step 3".
    if len(near) != 1 or re.findall(r"\d+", near[0]) != re.findall(r"\d+", link.anchor):
        return None
    edit = Edit(note.path, link.anchor_span, near[0])
    return Fix(f"Use the heading `{near[0]}`", "it is the only heading that is near", True, (edit,))


@note_rule("warning", among=_linking)
def inexact_link(tree: Tree, note: Note) -> Results:
    """A Markdown link resolves only from the root of the tree or repository, or only with `.md` added.

    An agent may guess what it means, but GitHub and editors resolve a link from the folder of its note.

    Fix: Writes the relative path.

    Bad:
        ==> .memory/ops/deploy.md <==
        Mind [the queue](queue.md).
        ==> .memory/queue.md <==
        Five tries.

    Good:
        ==> .memory/ops/deploy.md <==
        Mind [the queue](../queue.md).
        ==> .memory/queue.md <==
        Five tries.
    """
    for reference in _judged(tree, note, Status.INEXACT):
        link = reference.link
        edits = repoint(tree, note, link, reference.path) or []
        exact = spelling(tree, note, link, reference.path)
        how = (
            "with `.md` added"
            if reference.path == paths.join(note.folder, f"{link.target}.md")
            else "from a root folder"
        )
        fix = Fix(f"Point `{link.target}` at `{exact}`", f"that is the file that it finds {how}", True, tuple(edits))
        what = f"`{link.target}` resolves only {how}."
        yield Problem(note.path, link.span, subject_of(reference), what, f"Write `{exact}`.", fix, cause=reference.path)


@note_rule("warning", among=_linking)
def ambiguous_link(tree: Tree, note: Note) -> Results:
    """A wikilink matches several notes.

    Which one an agent opens is left to chance.

    Bad:
        ==> .memory/deploy.md <==
        See [[setup]].
        ==> .memory/api/setup.md <==
        Run the migrations.
        ==> .memory/web/setup.md <==
        Build the bundle.

    Good:
        ==> .memory/deploy.md <==
        See [[api/setup]].
        ==> .memory/api/setup.md <==
        Run the migrations.
        ==> .memory/web/setup.md <==
        Build the bundle.
    """
    for reference in _judged(tree, note, Status.AMBIGUOUS):
        link, rivals = reference.link, reference.rivals
        example = paths.without_md(tree.files[rivals[0]].inner_path)
        yield Problem(
            note.path,
            link.span,
            subject_of(reference),
            f"`[[{link.target}]]` matches {listing(rivals)}.",
            "Give each a `name:` of its own." if reference.via == "name" else f"Link by path, as in `[[{example}]]`.",
            related=tuple(Related(path, 0, "one of the matches") for path in rivals[:5]),
            cause=link.target,
        )


@tree_rule("error")
def duplicate_name(tree: Tree, focus: Focus) -> Results:
    """Two notes declare the same `name:`.

    A wikilink to that name could mean either. It is reported on the later path.

    Fix: Unsafe: gives the later note a name that nothing else has. Links to the old name stay with the earlier note,
    and the patch lists them.

    Bad:
        ==> .memory/api-cache.md <==
        ---
        name: cache
        ---
        Responses live for a minute.
        ==> .memory/build-cache.md <==
        ---
        name: cache
        ---
        Keyed on the lockfile.

    Good:
        ==> .memory/api-cache.md <==
        ---
        name: api-cache
        ---
        Responses live for a minute.
        ==> .memory/build-cache.md <==
        ---
        name: build-cache
        ---
        Keyed on the lockfile.
    """
    for name, holders in tree.resolver.by_name.items():
        notes = [tree.files[path] for path in holders if tree.files[path].role is Role.LIVE] if len(holders) > 1 else []
        for note in notes[1:]:
            field, first = note.document.frontmatter.top("name"), notes[0].document.frontmatter.top("name")
            if field and first:
                yield Problem(
                    note.path,
                    field.value_span,
                    name,
                    f"`{notes[0].inner_path}` has the name `{name}` too.",
                    "Give one of them another name, or merge them.",
                    partial(_new_name, tree, note, notes[0]),
                    (Related(notes[0].path, first.value_span.start, "the other note with this name"),),
                    parties=(),
                    cause=name,
                )


def _new_name(tree: Tree, note: Note, keeper: Note) -> Fix:
    name = tree.derived(Names).for_note(note)
    linking = tree.derived(_ambiguous_by_name).get(note.document.name, [])
    cautions = (
        (f"links in {listing(linking, 10)} will lead to {keeper.path}; repoint those that meant this note",)
        if linking
        else ()
    )
    return Fix(
        f"Rename it to `{name}`",
        "it is the later path",
        False,
        (set_name(note, name),),
        cautions=cautions,
        claims=(name,),
    )


def _ambiguous_by_name(tree: Tree) -> dict[str, list[str]]:
    found: dict[str, dict[str, None]] = {}
    for note in tree.live:
        for reference in tree.references(note):
            if reference.status is Status.AMBIGUOUS:
                found.setdefault(reference.link.target, {})[note.path] = None
    return {name: list(linking) for name, linking in found.items()}


@note_rule("info", among=_linking)
def archived_link(tree: Tree, note: Note) -> Results:
    """A live note links to an archived one.

    The link works, but leads an agent to something that was retired.

    Bad:
        ==> .memory/deploy.md <==
        Follow [[old-runbook]].
        ==> .memory/archived/old-runbook.md <==
        Copy the files by hand.

    Good:
        ==> .memory/deploy.md <==
        Run the pipeline.
        ==> .memory/archived/old-runbook.md <==
        Copy the files by hand.
    """
    for reference in tree.references(note):
        target = tree.files.get(reference.path)
        if target and target.role is Role.ARCHIVED and reference.resolves and not tree.index.is_entry(note, reference):
            what, step = f"`{target.inner_path}` is archived.", "Link to what replaced it, if anything did."
            yield Problem(note.path, reference.link.span, subject_of(reference), what, step, cause=target.path)
