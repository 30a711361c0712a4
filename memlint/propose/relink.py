"""Keeps links leading where they led, when notes move, change name or merge."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from copy import copy

from memlint import paths
from memlint.errors import MemlintError
from memlint.fixes.entry_removal import remove_entry
from memlint.fixes.rewrite import carried_anchor, repoint
from memlint.graph import Note, Reference, Role, Status, Tree, Via, is_main_link_of_line
from memlint.graph.entries import is_redundant
from memlint.grouping import by_key
from memlint.model import Edit, Fix
from memlint.parse.spans import SpanSet
from memlint.propose.draft import Draft
from memlint.wording import listing


class Relinked:
    def __init__(self) -> None:
        self.edits: list[Edit] = []
        self.cautions: list[str] = []
        # Where each link stands that would break, and why.
        self.stuck: dict[str, str] = {}

    def follow(self, tree: Tree, note: Note, new_place: Note, reference: Reference, target: str) -> None:
        """Makes a link of `note`, read from `new_place` in `tree`, lead to `target`."""
        link, is_live = reference.link, reference.has_one_target
        if not link.target or not (is_live or _may_exist_unseen(tree, reference)):
            return
        # The new place, with the text that the link's spans refer to.
        placed = copy(new_place)
        placed.document = note.document
        now = tree.resolve(placed, link)
        if now.path == target and now.status in (reference.status, Status.FOUND):
            return
        place = place_of(note, reference)
        if note.shared:
            self.stuck[place] = "its note is a symlink out of the tree"
        elif is_live and target not in tree.files and tree.snapshot.find(target) is None:
            self.stuck[place] = f"{target} would be gone"
        elif edits := repoint(tree, placed, link, target, reference.via):
            self.edits += [edit._replace(path=note.path) for edit in edits]
        elif link.kind == "wiki" and tree.profile.wikilinks == "name":
            self.stuck[place] = f"{target} has no `name:` of its own that a wikilink can hold"
        else:
            self.stuck[place] = f"its syntax cannot name {target}"

    def redirected(self, tree: Tree, note: Note, reference: Reference, target: str) -> None:
        """Adds the cautions for a link that now leads to another note."""
        self.cautions += carried_anchor(tree, note, reference.link, target)
        if target == note.path:
            self.cautions.append(f"{place_of(note, reference)} now links to its own note")

    @property
    def breakage(self) -> str:
        """Empty if every link can follow."""
        reason = next(iter(self.stuck.values()), "")
        places = [place for place, why in self.stuck.items() if why == reason]
        return reason and f"would break the link at {listing(places, 10)}, since {reason}"

    def as_fix(self) -> Fix:
        evidence = "as written, they would no longer lead to the right file"
        return Fix("Update links", evidence, True, tuple(self.edits), cautions=tuple(self.cautions))


def relink(draft: Draft, fixes: Sequence[Fix], redirects: Mapping[str, str] | None = None) -> Relinked:
    """The edits that `fixes` need besides their own. `redirects` sends the links to one note to another."""
    redirects = redirects or {}
    new_paths = {source: target for fix in fixes for source, target in fix.moves}
    removed = {path for fix in fixes for path in fix.removals}
    trees_after = {tree.root: tree for tree in draft.apply(fixes).trees}
    result = Relinked()
    for tree, note, reference in untouched_references(draft, fixes):
        after, path = trees_after[tree.root], reference.path
        # A bare word whose note is gone is just a word again.
        if path in removed and path not in redirects and reference.link.kind == "stem":
            continue
        target = redirects.get(path) or new_paths.get(path, path)
        new_path = new_paths.get(note.path, note.path)
        # Once a note has left its tree, only a path says where its link leads.
        if new_path != note.path and not after.holds(new_path) and not reference.link.is_path:
            continue
        result.follow(after, note, after.files.get(new_path) or _moved(note, new_path), reference, target)
        if path in redirects and reference.resolves:
            result.redirected(after, note, reference, target)
    return result


def _moved(note: Note, path: str) -> Note:
    if path == note.path:
        return note
    moved = copy(note)
    moved.path, moved.folder = path, paths.folder_of(path)
    return moved


def untouched_references(draft: Draft, fixes: Sequence[Fix]) -> Iterator[tuple[Tree, Note, Reference]]:
    """Every link, and every bare name in an index, that the fixes neither rewrite nor remove."""
    removed = {path for fix in fixes for path in fix.removals}
    edited = by_key((edit.path, edit.span) for fix in fixes for edit in fix.edits)
    for tree in draft.trees:
        for note in (*tree.files.values(), *tree.instructions):
            if note.path in removed or note.role in (Role.ALIAS, Role.ATTACHMENT):
                continue
            entries = (entry.reference for entry in tree.index.entries.get(note.path, ()))
            spans = SpanSet(edited.get(note.path, ()))
            for reference in (*tree.references(note), *(each for each in entries if each.link.is_bare)):
                if not (spans and any(spans.overlapping(*reference.link.span))):
                    yield tree, note, reference


def place_of(note: Note, reference: Reference) -> str:
    return note.place(reference.link.span.start)


def _may_exist_unseen(tree: Tree, reference: Reference) -> bool:
    """Whether it is a relative link to something that git ignores, or that is outside the repository."""
    link = reference.link
    if not link.is_path or link.tentative or link.target.startswith(("/", "~")):
        return False
    if reference.status is Status.DEAD:
        return not paths.leaves_root(reference.path) and tree.ignores.covers(reference.path)
    return reference.status is Status.UNJUDGED


def revived(draft: Draft, is_meant: Callable[[Reference], bool], target: str, via: Via | None) -> Relinked:
    """Sends the dead references that are meant to `target`."""
    result = Relinked()
    indexes_with_line: set[str] = set()
    for tree, note, reference in untouched_references(draft, []):
        link = reference.link
        can_reach = link.is_path or tree.holds(target)
        if reference.status is not Status.DEAD or link.tentative or not is_meant(reference) or not can_reach:
            continue
        entry = next((each for each in tree.index.entries.get(note.path, ()) if each.reference == reference), None)
        own = None
        if entry and is_main_link_of_line(entry):
            if note.path in indexes_with_line or is_redundant(tree, entry, target):
                own = remove_entry(tree, entry)
            indexes_with_line.add(note.path)
        own = own or repoint(tree, note, link, target, via)
        if own is None:
            raise MemlintError(f"--relink: the link at {place_of(note, reference)} cannot name {target} in its syntax")
        result.edits += own
        result.redirected(tree, note, reference, target)
    return result
