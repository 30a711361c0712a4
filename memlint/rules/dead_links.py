"""What the rules about dead links share: when one is judged, what to advise, and how to repair it."""

from bisect import bisect_right
from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING

from memlint import doubts, paths
from memlint.fixes.names import free_name, set_name
from memlint.fixes.rewrite import carried_anchor, in_syntax_of, repoint, spelling, unlink, whole_lines
from memlint.graph import LikelyTargets, Note, Privacy, Reference, Role, Status, Tree
from memlint.graph.likely_targets import LikelyTarget
from memlint.model import Doubt, Edit, Fix, Offer, Problem, Span, Withheld
from memlint.parse.cues import Kind
from memlint.parse.document import Document
from memlint.parse.links import Link
from memlint.patterns import regex
from memlint.systems.known_names import COMMON_STEMS
from memlint.wording import listing, shell_word

if TYPE_CHECKING:
    from memlint.graph.unadded import Unadded

# To `--since`, a dead link is the same fault whether or not its note counts as an index.
DEAD_LINK = "dead-link"
_BULLET = regex(r"\s*(?:[-*+]|\d+[.)])\s+")
_VISIBLE = regex(r"\S")
_NAME_IS_SHARED = "several notes have that `name:`; settle which keeps it first"


def is_reported(tree: Tree, note: Note, reference: Reference) -> bool:
    """A target that git ignores is left alone, unless git ignores the linking note too or the link used to resolve."""
    link = reference.link
    # Agents also write a path from the top of the repository.
    meant = [reference.path, paths.join("", link.target)] if link.is_path and "/" in link.target else [reference.path]
    is_local_only = any(paths.is_within(path, "") and tree.ignores.covers(path) for path in meant)
    if not is_local_only or link.is_url or tree.ignores.covers(note.path):
        return True
    return bool(tree.change.led_to(note, reference.link))


def link_doubts(note: Note, link: Link, *stances: Kind) -> list[Doubt]:
    """`stances` are those in which the note would be saying that the target is not there."""
    stance = note.stance(link.span)
    found = [doubts.SAID_ABSENT.by(sign) for kind in stances if (sign := stance.says(kind))]
    return [doubts.KEPT_OUT_OF_GIT] if link.is_url else found


def subject_of(reference: Reference) -> str:
    return f"{reference.link.kind} {paths.nfc(reference.link.target)}"


def unadded(tree: Tree, note: Note, link: Link) -> "Unadded":
    from memlint.graph.unadded import Unadded

    # Listing the whole repository is slow. A bare name in a note means the tree, unless it is a skill's wikilink.
    return tree.derived(Unadded, "/" in link.target or link.kind == "wiki" or not tree.holds(note.path))


def remedy_at_target(tree: Tree, note: Note, reference: Reference) -> str:
    """What to do where the link is right as it stands, and the fault is its target's. Else empty."""
    if path := unadded(tree, note, reference.link).target(note, reference):
        return how_to_add(tree, path)
    if reference.link.kind == "wiki" and (target := tree.derived(_by_displaced_name).get(reference.link.target)):
        return f"`{target.inner_path}` has that `name:`, but its frontmatter is not read. Move it to the top."
    return ""


def _by_displaced_name(tree: Tree) -> dict[str, Note]:
    blocks = ((note, note.document.frontmatter.displaced) for note in tree.live if tree.profile.wikilinks != "stem")
    return {field.value or "": note for note, block in blocks if block and (field := block.top("name"))}


def how_to_add(tree: Tree, path: str) -> str:
    if not tree.derived(Privacy).may_name(path):
        return "The file is on disk, but not staged, and its path holds a private value. Rename it, then `git add` it."
    command = f"git add {'-f ' * (path in tree.facts.left_out(False).ignored)}{shell_word(path)}"
    if tree.facts.is_partial_commit:
        return f"`{path}` is on disk, but not in this commit. Run `{command}`, and name it in the commit."
    return f"`{path}` is on disk, but not staged. Run `{command}`."


def advice(tree: Tree, note: Note, reference: Reference, otherwise: str) -> str:
    if step := remedy_at_target(tree, note, reference):
        return step
    step = _suggestions(tree, note, reference, otherwise)
    possible = unadded(tree, note, reference.link).possible_targets(note, reference)
    if possible and not tree.derived(LikelyTargets).strong(note, reference):
        step += f" If the note is {listing(possible, 3, 'or')}, which git does not track, `git add` it instead."
    return step


def _suggestions(tree: Tree, note: Note, reference: Reference, otherwise: str) -> str:
    link, likely = reference.link, tree.derived(LikelyTargets)
    hints = likely.hints(note, reference)
    if tree.profile.wikilinks == "name" and link.kind == "wiki" and hints:
        if tree.index.root and hints[0] == tree.index.root.path:
            return "The index has no `name:` and cannot be linked; write its name as plain text."
        if (target := tree.files.get(hints[0])) and not target.document.name:
            return f"`{target.inner_path}` has no `name:`; give it one, and link to that."
    options = [in_syntax_of(link, text) if (text := spelling(tree, note, link, path)) else path for path in hints]
    if not options:
        return otherwise.capitalize()
    question = f"Did you mean {listing(options, len(options), 'or')}?"
    # The command moves other notes' links too, so it must not name a second best.
    if hints[0] in tree.snapshot.modes and not (likely.strong(note, reference) or likely.is_most_like(note, reference)):
        words = " ".join(map(shell_word, (_relink_name(reference), hints[0] if "/" in hints[0] else f"./{hints[0]}")))
        where = "to the first" if hints[1:] else "there"
        question += f" `memlint --propose --relink {words}` sends every such link {where}."
    return f"{question} If not, {otherwise}"


def _relink_name(reference: Reference) -> str:
    """The file name, unless many files have it."""
    name = paths.stem_of(reference.link.target)
    return reference.path if name.lower() in (*COMMON_STEMS, "skill", "") else name


def _alternatives(tree: Tree, note: Note, reference: Reference) -> dict[str, Fix]:
    """For each likely target, the fix that a person who picks it gets."""
    if remedy_at_target(tree, note, reference):
        return {}
    link, found = reference.link, {}
    for path in tree.derived(LikelyTargets).hints(note, reference):
        if edits := repoint(tree, note, link, path):
            found[path] = _pointing(link, edits, "you chose it", carried_anchor(tree, note, link, path))
    return found


def _pointing(link: Link, edits: list[Edit], evidence: str, cautions: tuple[str, ...]) -> Fix:
    return Fix(f"Point `{link.target}` at `{edits[0].text}`", evidence, True, tuple(edits), cautions=cautions)


def link_problem(
    note: Note, reference: Reference, what: str, step: str | Callable[[], str], fix: Offer | Callable[[], Offer] = None
) -> Problem:
    """It stays the same problem however the link is spelled, and all links to one target have one cause."""
    span, target = reference.link.span, reference.path
    return Problem(note.path, span, subject_of(reference), what, step, fix, cause=target, place=(target, ""))


def dead_link_problem(
    tree: Tree,
    note: Note,
    reference: Reference,
    what: str,
    step: Callable[[], str],
    repair: Callable[[], Offer],
    reasons: list[Doubt],
) -> Problem:
    """No doubt excuses a link that the change broke."""
    is_broken = bool(tree.change.led_to(note, reference.link))
    reasons = [] if is_broken else reasons

    def fix() -> Offer:
        return None if doubts.KEPT_OUT_OF_GIT in reasons or remedy_at_target(tree, note, reference) else repair()

    return link_problem(note, reference, what, step, fix)._replace(
        doubts=reasons, is_error=is_broken, alternatives=partial(_alternatives, tree, note, reference)
    )


def repointing(tree: Tree, note: Note, reference: Reference) -> Offer:
    """The fix when evidence names the target. It is safe when that is strong."""
    link, meant = reference.link, tree.derived(LikelyTargets).strong(note, reference)
    by_name_only = tree.profile.wikilinks == "name" and link.kind == "wiki"
    bare = paths.without_md(link.target)
    named = tree.resolver.by_name.get(bare, []) if link.kind == "wiki" else []
    if len(named) > 1 and bare not in tree.resolver.by_stem:
        return Withheld(_NAME_IS_SHARED)
    if by_name_only and named and bare not in tree.resolver.by_stem:
        meant = LikelyTarget(named[0], "the link is that note's `name:` with an extension added")
    is_safe = meant is not None
    if (meant := meant or tree.derived(LikelyTargets).close(note, reference)) is None:
        return None
    target = tree.files.get(meant.path)
    cautions = carried_anchor(tree, note, link, meant.path)
    if by_name_only and target:
        if target is tree.index.root:
            return Withheld("the index has no `name:`, and must not be given one") if is_safe else None
        if not target.document.name:
            return _naming(tree, note, reference, target, meant.evidence) if is_safe else None
        if target.document.name != target.stem == paths.without_md(link.target):
            cautions += (
                "Obsidian resolves wikilinks by file name: if this folder is also a vault, the new link breaks there",
            )
    edits = repoint(tree, note, link, meant.path)
    if edits is None:
        is_shared = target and len(tree.resolver.by_name.get(target.document.name, ())) > 1
        reason = _NAME_IS_SHARED if is_shared else f"this kind of link cannot name {meant.path}"
        return Withheld(reason) if is_safe else None
    return doubts.doubted(_pointing(link, edits, meant.evidence, cautions), [] if is_safe else [doubts.RESEMBLANCE])


def _naming(tree: Tree, note: Note, reference: Reference, target: Note, evidence: str) -> Fix | Withheld:
    if target.unreadable:
        return Withheld(f"{target.path} cannot be read")
    name = free_name(tree, target)
    edits = [set_name(target, name, full_block=True)]
    if name != reference.link.target:
        edits.append(Edit(note.path, reference.link.target_span, name))
    cautions = (
        () if target.document.frontmatter else (f"{target.path} is given `type: project`; change that if it is wrong",)
    )
    return Fix(
        f"Give {target.inner_path} `name: {name}`", evidence, True, tuple(edits), cautions=cautions, claims=(name,)
    )


def repoint_or_unlink(tree: Tree, note: Note, reference: Reference) -> Offer:
    if fix := repointing(tree, note, reference):
        return fix
    link, document = reference.link, note.document
    if link.span.start < document.frontmatter.end:
        return None
    evidence = "its target does not exist, and no replacement was found"
    if link.kind == "markdown" and _fills_its_bullet(document, link.span):
        edit = Edit(note.path, whole_lines(document, link.span), "")
        return Fix(f"Drop the bullet that only links to `{link.target}`", evidence, False, (edit,))
    return Fix(f"Turn the link to `{link.target}` into plain text", evidence, False, tuple(unlink(note, reference)))


def _fills_its_bullet(document: Document, span: Span) -> bool:
    """Whether the link is all that its list item holds, with no text after it and no item under it."""
    items = document.link_outline.items
    at = bisect_right(items, span) - 1
    if at < 0 or items[at].end < span.end or not _BULLET.fullmatch(document.text, items[at].start, span.start):
        return False
    opens_line = not document.text[document.lines.around(span.start).start : items[at].start].strip()
    return opens_line and not _VISIBLE.search(document.text, span.end, items[at].end)


def has_links(tree: Tree, note: Note) -> bool:
    return bool(note.document.links) or note.role is Role.INSTRUCTION


def _faulty(tree: Tree, note: Note) -> list[Reference]:
    """The note's links that do not simply resolve."""
    found = [each for each in tree.references(note) if each.status is not Status.FOUND and not each.link.tentative]
    if found and tree.index.is_closet(note):
        return [reference for reference in found if tree.index.is_entry(note, reference)]
    return found


def judged(tree: Tree, note: Note, status: Status) -> list[Reference]:
    return [each for each in tree.derived(_faulty, note) if each.status is status]
