"""`--rename`, `--merge`, `--archive` and `--delete`: one reviewed change each, with nothing else in its patch."""

import os
import re
from collections import Counter
from collections.abc import Mapping
from typing import NamedTuple

from memlint import paths
from memlint.engine.check import check
from memlint.engine.masking import Masker
from memlint.engine.session import Session
from memlint.errors import MemlintError
from memlint.model import Edit, Fix, Move, Withheld
from memlint.propose.draft import Draft, Unencodable
from memlint.propose.merge import carried_over
from memlint.propose.plan import Plan, step_for
from memlint.propose.relink import references_of, relink
from memlint.rules import RULES
from memlint.tree.leads import folded
from memlint.tree.names import set_name
from memlint.tree.note import Note, Role
from memlint.tree.resolve import Reference, Status
from memlint.tree.retire import archive, entry_removals
from memlint.tree.rewrite import unlink
from memlint.tree.tree import Tree
from memlint.wording import counted, listing, nearest

_ASKED = "you asked for it"


class Chosen(NamedTuple):
    tree: Tree
    note: Note


class Operations:
    def __init__(self, session: Session, masker: Masker) -> None:
        self._session, self._masker, self._draft = session, masker, Draft(session)

    def rename(self, old: str, new: str) -> Plan:
        tree, note = self._movable(old)
        target = self._new_path(tree, note, new)
        if tree.snapshot.link_target(note.path) is not None and paths.folder_of(target) != note.folder:
            raise MemlintError(f"--rename: {note.path} is a symlink, which would break in another folder")
        edits: tuple[Edit, ...] = ()
        name = _followed_name(note, paths.stem_of(target))
        if name and name != note.document.name and note.source == note.path and not note.shared:
            if holders := tree.resolver.by_name.get(name):
                raise MemlintError(f"--rename: {holders[0]} has the name `{name}` already")
            edits = (set_name(note, name),)
        title = f"Rename {note.inner_path} to {paths.below(target, tree.root)}"
        return self._plan("--rename", Fix(title, _ASKED, True, edits, (Move(note.path, target),)))

    def archive(self, name: str) -> Plan:
        tree, note = self._movable(name)
        return self._plan("--archive", self._archiving(tree, note)._replace(title=f"Archive {note.inner_path}"))

    def merge(self, duplicate_name: str, survivor_name: str) -> Plan:
        (tree, duplicate), (other_tree, survivor) = self._movable(duplicate_name), self._find(survivor_name)
        if duplicate is survivor or duplicate.source == survivor.source:
            raise MemlintError("--merge: those are the same note")
        if tree is not other_tree:
            raise MemlintError(f"--merge: {duplicate.path} and {survivor.path} are in different trees")
        if survivor.shared or survivor is tree.index.root or survivor.is_archived > duplicate.is_archived:
            raise MemlintError(f"--merge: {survivor.path} is shared, archived or the index, so it cannot take the text")
        fix = self._archiving(tree, duplicate) if tree.profile.has_lifecycle else _removal(tree, duplicate)
        # An unlisted survivor takes over the duplicate's line.
        entries = fix.edits if survivor.path in tree.index.listed else ()
        additions, cautions = carried_over(tree, duplicate, survivor)
        title = f"Merge {duplicate.inner_path} into {survivor.inner_path}"
        fix = fix._replace(title=title, edits=(*entries, *additions), cautions=cautions)
        return self._plan("--merge", fix, {duplicate.path: survivor.path})

    def delete(self, name: str, unlinks: bool, repoint: str | None) -> Plan:
        tree, note = self._movable(name, needs_text=False)
        if tree.profile.has_lifecycle:
            raise MemlintError("--delete: groundwork never deletes a note; use `--archive`")
        fix = _removal(tree, note)
        if repoint is not None:
            target = self._find(repoint)
            if target.note is note:
                raise MemlintError("--repoint: that is the note being deleted")
            return self._plan("--delete", fix, {note.path: target.note.path})
        links = self._links_to(note, fix)
        if links and not unlinks:
            places = "".join(
                f"\n{source.path}:{source.document.lines.number(each.link.span.start)}" for source, each in links
            )
            raise MemlintError(
                f"--delete: {note.path} is the target of {counted(len(links), 'link')}. "
                f"Add `--unlink` to turn them into text, or `--repoint NOTE` to send them elsewhere.{places}"
            )
        edits = [edit for source, reference in links for edit in _as_text(source, reference)]
        return self._plan("--delete", fix._replace(edits=(*fix.edits, *edits)))

    def _links_to(self, target: Note, removal: Fix) -> list[tuple[Note, Reference]]:
        return [
            (note, reference)
            for tree in self._draft.trees
            for note in tree.files.values()
            if note is not target and note.role not in (Role.ALIAS, Role.ATTACHMENT)
            for reference in references_of(tree, note)
            if reference.path == target.path
            and reference.status in (Status.FOUND, Status.INEXACT)
            and reference.link.kind != "stem"
            and not any(edit.path == note.path and edit.span.overlaps(*reference.link.span) for edit in removal.edits)
        ]

    def _archiving(self, tree: Tree, note: Note) -> Fix:
        fix = Withheld("it is archived already") if note.is_archived else archive(tree, note, _ASKED)
        if isinstance(fix, Withheld):
            raise MemlintError(f"cannot archive {note.path}: {fix.reason}")
        return fix

    def _plan(self, flag: str, fix: Fix, redirects: Mapping[str, str] | None = None) -> Plan:
        try:
            links = relink(self._draft, fix, redirects)
            fixes = [
                fix,
                Fix(
                    "Keep links working",
                    "their target or their note moves",
                    True,
                    tuple(links.edits),
                    cautions=tuple(links.cautions),
                ),
            ]
            draft = self._draft.apply(fixes)
        except Unencodable as error:
            raise MemlintError(f"{flag}: {error}. Save it as UTF-8 first.") from None
        shared = [edit.path for edit in fix.edits if self._draft.notes[edit.path].shared]
        if links.stuck or shared:
            raise MemlintError(
                f"{flag} would break {listing(links.stuck or shared, 10)}: "
                "the link's syntax cannot name the new place, "
                "or its note is a symlink out of the tree. Choose a plainer name, or change the link first."
            )
        written = [
            *draft.changed,
            *draft.removed,
            *(path for each in fixes for path in each.paths),
            *(edit.text for each in fixes for edit in each.edits),
        ]
        if self._masker.found_in("\n".join(written)):
            raise MemlintError(
                f"{flag}: the patch would have to repeat a secret. Redact it first, or rename the file with `git mv`."
            )
        fixes[0] = fix._replace(cautions=(*fix.cautions, *self._new_errors(draft)))
        return Plan(draft, [step_for(self._draft, each, flag) for each in fixes if each.paths], [])

    def _new_errors(self, draft: Draft) -> list[str]:
        rules = {rule.id: None for rule in RULES.values() if rule.severity == "error"}
        before, after = (
            Counter(each.rule.id for each in check(state.trees, rules).found) for state in (self._draft, draft)
        )
        return [f"afterwards memlint reports {count} more `{rule}`" for rule, count in (after - before).items()]

    def _spellings(self, typed: str) -> list[str]:
        """`typed` as a path from the current folder, and from the root."""
        absolute = os.path.abspath(os.path.join(self._session.request.cwd, typed))
        real = os.path.join(os.path.realpath(os.path.dirname(absolute)), os.path.basename(absolute))
        return [
            os.path.relpath(real, self._session.workspace.root).replace(os.sep, "/"),
            paths.join("", typed.replace(os.sep, "/")),
        ]

    def _find(self, typed: str) -> Chosen:
        notes = [
            Chosen(tree, note)
            for tree in self._draft.trees
            for note in tree.files.values()
            if paths.is_markdown(note.path)
        ]
        wanted = paths.nfc(paths.without_md(typed))
        spellings = [paths.nfc(path) for path in self._spellings(typed)]
        found = next(
            filter(
                None,
                (
                    [
                        each
                        for each in notes
                        if path in (paths.nfc(each.note.path), paths.nfc(paths.without_md(each.note.path)))
                    ]
                    for path in spellings
                ),
            ),
            [],
        )
        # As a wikilink would find it: by `name:`, then by file.
        found = found or [
            each for each in notes if each.note.document.name == paths.nfc(typed) and each.note.role is not Role.ALIAS
        ]
        found = found or [
            each for each in notes if wanted in (each.note.stem, paths.nfc(paths.without_md(each.note.inner_path)))
        ]
        found = [each for each in found if not each.note.is_archived] or found
        if len(found) > 1:
            raise MemlintError(
                f"`{typed}` could be {listing([each.note.path for each in found], 5, 'or')}; give its path"
            )
        if found:
            return found[0]
        if not notes or (
            "/" in typed
            and not any(paths.is_within(path, tree.root) for path in spellings for tree in self._draft.trees)
        ):
            raise MemlintError(
                f"`{typed}` is not in a memory tree; for a tree that memlint does not find, name it as a PATH too"
            )
        hint = nearest(paths.name_of(wanted), [each.note.stem for each in notes])
        raise MemlintError(self._masker.text(f"no note is called `{typed}`; did you mean `{hint}`?"))

    def _movable(self, typed: str, needs_text: bool = True) -> Chosen:
        tree, note = self._find(typed)
        if note is tree.index.root:
            raise MemlintError(f"{note.path} is the index, which has to stay where it is")
        if note.path not in tree.snapshot.modes:
            raise MemlintError(f"{note.path} is in a symlinked folder; name its real path")
        if note.unreadable and (needs_text or not note.document.data):
            raise MemlintError(f"{note.path} {note.unreadable.reason}")
        if aliases := [each.path for each in self._draft.notes.values() if each.source == note.path != each.path]:
            raise MemlintError(f"{aliases[0]} is a symlink to {note.path}, and would break; change the symlink first")
        return Chosen(tree, note)

    def _new_path(self, tree: Tree, note: Note, typed: str) -> str:
        if not paths.stem_of(typed).strip(". ") or not typed.isprintable():
            raise MemlintError(f"--rename: `{typed}` is not a file name")
        name = typed if paths.is_markdown(typed) else f"{typed}.md"
        options = self._spellings(name) if "/" in name or os.sep in name else [paths.join(note.folder, name)]
        if (
            paths.folder_of(inner := paths.join(tree.root, name)) in tree.snapshot.folders
            and paths.folder_of(options[0]) not in tree.snapshot.folders
        ):
            options.append(inner)
        others = [root for root in self._session.roots if root != tree.root and paths.is_within(root, tree.root)]
        inside = [
            path
            for path in options
            if paths.is_within(path, tree.root) and not any(paths.is_within(path, root) for root in others)
        ]
        if not inside or ".git" in inside[0].lower().split("/"):
            raise MemlintError(f"--rename: {typed} is outside the tree {tree.root or '.'}")
        target = inside[0]
        # Some file systems take names that differ only in case for one.
        clashes = [
            path
            for path in tree.snapshot.under(tree.root)
            if paths.nfc(path).casefold() == paths.nfc(target).casefold()
        ]
        on_disk = not clashes and os.path.lexists(os.path.join(self._session.workspace.root, target))
        if target == note.path or on_disk or set(clashes) - {note.path} or tree.snapshot.passes_through_file(target):
            raise MemlintError(f"--rename: {target} exists already; to combine two notes, use `--merge`")
        return target


def _removal(tree: Tree, note: Note) -> Fix:
    return Fix(f"Delete {note.inner_path}", _ASKED, True, tuple(entry_removals(tree, note)), removals=(note.path,))


def _as_text(note: Note, reference: Reference) -> list[Edit]:
    """A file name that stays in an index would still be read as an entry, so it loses its extension."""
    link = reference.link
    label = note.document[link.label_span]
    extension = re.search(r"\.md(?=[`*]*$)", label, re.IGNORECASE)
    edits = unlink(note, reference)
    if (
        extension
        and (link.kind == "file" or paths.name_of(label.strip("`*")) == paths.name_of(link.target))
        and link.kind != "definition"
    ):
        start = link.label_span.start + extension.start()
        edits.append(Edit(note.path, link.label_span._replace(start=start, end=start + 3), ""))
    return edits


def _followed_name(note: Note, new_stem: str) -> str | None:
    """The note's `name:` for its new file name, if the old one followed the old file name."""
    name, stem = note.document.name, note.stem
    forms = (
        str,
        str.lower,
        lambda text: text.replace("_", "-"),
        lambda text: re.sub("^(?:user|feedback|project|reference)[-_]", "", text),
        folded,
    )
    return next((form(new_stem) for form in forms if name == form(stem)), None)
