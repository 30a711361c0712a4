"""The changes that a person asks for by name. They apply in turn, and their patch holds nothing else."""

from collections import Counter
from collections.abc import Mapping

from memlint import paths
from memlint.engine.analysis import Analysis
from memlint.engine.check import check
from memlint.errors import MemlintError
from memlint.fixes.confirmation import set_reviewed
from memlint.fixes.names import followed_name, notes_named, set_name
from memlint.fixes.retire import archive, archive_path, entry_removals
from memlint.fixes.rewrite import unlink
from memlint.graph import Note, Reference, Tree, Via, is_private
from memlint.graph.conflicts import has_conflict
from memlint.grouping import by_key
from memlint.model import Edit, Fix, Move, Span, Withheld
from memlint.propose.arguments import (
    dead_target,
    find_folder,
    find_movable,
    find_note,
    find_target,
    new_folder,
    new_path,
)
from memlint.propose.draft import Draft, Unencodable
from memlint.propose.merge import carried_over
from memlint.propose.plan import Plan, Step, step_for
from memlint.propose.relink import Relinked, place_of, relink, revived, untouched_references
from memlint.propose.respelling import case_cautions
from memlint.rules import Rule
from memlint.wording import counted, listing

_ENDED_BY_REVIEW = ("stale-note", "invalid-lifecycle")
_ASKED = "you asked for it"


class Operations:
    def __init__(self, analysis: Analysis) -> None:
        self._masker = analysis.masker
        self._start = self._draft = Draft(analysis)
        self._steps: list[Step] = []

    def rename(self, old: str, new: str) -> None:
        if folder := find_folder(self._draft, old):
            self._rename_folder(*folder, new)
            return
        tree, note = chosen = find_movable(self._draft, old)
        target = new_path(self._draft, chosen, new)
        is_link = tree.snapshot.link_target(note.path) is not None
        if is_link and paths.folder_of(target) != note.folder:
            raise MemlintError(f"--rename: {note.path} is a symlink, which would break in another folder")
        name = followed_name(tree, note, target)
        if name and (named := notes_named(tree, name)):
            raise MemlintError(f"--rename: {named[0]} has the name `{name}` already")
        edits = (set_name(note, name),) if name else ()
        title = f"Rename {note.inner_path} to {paths.below(target, tree.root)}"
        is_folder = not new.lower().endswith((".md", "/")) and paths.without_md(target) in tree.snapshot.folders
        cautions = (f"`{new}` is also a folder; to move the note into it, write `{new}/`",) * is_folder
        self._take("--rename", Fix(title, _ASKED, True, edits, (Move(note.path, target),), cautions=cautions))

    def _rename_folder(self, tree: Tree, folder: str, new: str) -> None:
        target, snapshot = new_folder(self._draft, tree, folder, new), tree.snapshot
        moves = tuple(Move(path, target + path[len(folder) :]) for path in snapshot.under(folder))
        for source, _ in moves:
            if source not in tree.files or snapshot.link_target(source) is not None:
                raise MemlintError(
                    f"--rename: {source} is a symlink or no file of the tree; move it with `git mv` first"
                )
        folders = {each: target + each[len(folder) :] for each in snapshot.folders if paths.is_within(each, folder)}
        title = f"Rename {paths.below(folder, tree.root)}/ to {paths.below(target, tree.root)}/"
        self._take("--rename", Fix(title, _ASKED, True, moves=moves), folders)

    def relink(self, target: str, name: str) -> None:
        try:
            new_target = find_target(self._draft, name)
        except MemlintError as error:
            raise MemlintError(f"--relink takes the dead target first, then a note that exists: {error}") from None
        note = self._draft.notes.get(new_target)
        # Whoever types a note's `name:` wants the links to say that.
        via: Via | None = "name" if note and note.document.name == name != note.stem else None
        fix = revived(self._draft, dead_target(self._draft, target), new_target, via).as_fix()
        if not fix.edits:
            raise MemlintError(
                f"--relink: no dead link names `{target}`; `memlint --select links,index -q` lists those that are"
            )
        self._take("--relink", fix._replace(title=f"Point links to `{target}` at {new_target}", evidence=_ASKED))

    def archive(self, name: str) -> None:
        tree, note = find_movable(self._draft, name)
        self._take("--archive", self._archiving(tree, note)._replace(title=f"Archive {note.inner_path}"))

    def merge(self, duplicate_name: str, survivor_name: str) -> None:
        tree, duplicate = find_movable(self._draft, duplicate_name)
        other_tree, survivor = find_note(self._draft, survivor_name)
        if duplicate.source == survivor.source:
            raise MemlintError("--merge: those are the same note")
        if tree is not other_tree:
            raise MemlintError(f"--merge: {duplicate.path} and {survivor.path} are in different trees")
        if survivor.shared or survivor is tree.index.root or (survivor.is_archived and not duplicate.is_archived):
            raise MemlintError(f"--merge: {survivor.path} is shared, archived or the index, so it cannot take the text")
        if _is_kept_back(tree, duplicate) and not _is_kept_back(tree, survivor):
            raise MemlintError(
                f"--merge: {duplicate.path} is private, and {survivor.path} would publish its text. "
                "Copy over by hand what may be shared."
            )
        fix = self._archiving(tree, duplicate) if tree.profile.never_deletes else _removal(tree, duplicate)
        # An unlisted survivor takes over the duplicate's line.
        entries = fix.edits if survivor.path in tree.index.listed else ()
        additions, cautions = carried_over(tree, duplicate, survivor)
        title = f"Merge {duplicate.inner_path} into {survivor.inner_path}"
        fix = fix._replace(title=title, edits=(*entries, *additions), cautions=cautions)
        self._take("--merge", fix, {duplicate.path: survivor.path})

    def delete(self, name: str, unlinks: bool, repoint: str | None) -> None:
        tree, note = find_movable(self._draft, name, needs_text=False)
        if tree.profile.never_deletes:
            raise MemlintError(f"--delete: {tree.profile.name} never deletes a note; use `--archive`")
        fix = _removal(tree, note)
        if repoint is not None:
            target = find_note(self._draft, repoint).note
            if target is note:
                raise MemlintError("--repoint: that is the note being deleted")
            self._take("--delete", fix, {note.path: target.path})
            return
        links = self._links_to(note, fix)
        if links and not unlinks:
            places = "".join(dict.fromkeys(f"\n{place_of(*link)}" for link in links))
            raise MemlintError(
                f"--delete: {note.path} is the target of {counted(len(links), 'link')}. "
                f"Add `--unlink` to turn them into text, or `--repoint NOTE` to send them elsewhere.{places}"
            )
        edits = [edit for link in links for edit in _as_text(*link)]
        self._take("--delete", fix._replace(edits=(*fix.edits, *edits)))

    def confirm(self, *names: str) -> None:
        """Several at once, since a clean-up confirms most of a tree and each step reads the trees again."""
        chosen = [find_note(self._draft, name) for name in names]
        fixes, standing = [], _findings_in(self._draft, {each.note.path for each in chosen})
        for tree, note in {each.note.source: each for each in chosen}.values():
            if note.unreadable:
                raise MemlintError(f"--confirm: {note.path} {note.unreadable.reason}")
            if note.document.frontmatter.value("reviewed") == str(tree.facts.today):
                continue
            edit = set_reviewed(note, tree.facts.today)
            if isinstance(edit, Withheld):
                raise MemlintError(f"--confirm: mend the frontmatter of {note.path} first. {edit.reason}")
            rules = standing.get(note.path)
            cautions = (f"{note.inner_path} still has {listing(rules)}, which no review clears",) if rules else ()
            title = f"Mark {note.inner_path} as reviewed on {tree.facts.today}"
            fixes.append(Fix(title, _ASKED, True, (edit,), cautions=cautions))
            self._check("--confirm", fixes[-1])
        self._steps += [step_for(self._draft, fix, "--confirm") for fix in fixes]
        self._advance("--confirm", self._draft.apply(fixes), fixes)

    def _links_to(self, target: Note, removal: Fix) -> list[tuple[Note, Reference]]:
        return [
            (note, reference)
            for _, note, reference in untouched_references(self._draft, [removal])
            if reference.path == target.path and reference.has_one_target and reference.link.kind != "stem"
        ]

    def _archiving(self, tree: Tree, note: Note) -> Fix:
        move = Fix("", "", True, moves=(Move(note.path, archive_path(tree, note)),))
        obstacle = "it is archived already" if note.is_archived else self._draft.obstacle(move)
        fix = Withheld(obstacle) if obstacle else archive(tree, note, _ASKED)
        if isinstance(fix, Withheld):
            raise MemlintError(f"cannot archive {note.path}: {fix.reason}")
        return fix

    def _check(self, flag: str, fix: Fix) -> None:
        if obstacle := self._draft.obstacle(fix):
            raise MemlintError(f"{flag}: {obstacle}")
        if shared := [edit.path for edit in fix.edits if self._draft.notes[edit.path].shared]:
            raise MemlintError(f"{flag} would have to edit {shared[0]}, a symlink out of the tree; change it there")
        if conflicted := [path for tree in self._draft.trees for path in fix.paths if has_conflict(tree, path)]:
            raise MemlintError(f"{flag}: {conflicted[0]} has a merge conflict; resolve that first")

    def _take(self, flag: str, fix: Fix, redirects: Mapping[str, str] | None = None) -> None:
        self._check(flag, fix)
        try:
            links = relink(self._draft, [fix], redirects) if flag != "--relink" else Relinked()
            link_fix = links.as_fix()
            draft = self._draft.apply([fix, link_fix])
        except Unencodable as error:
            raise MemlintError(f"{flag}: {error}. Save it as UTF-8 first.") from None
        if links.stuck:
            raise MemlintError(f"{flag} {links.breakage}")
        self._steps += [step_for(self._draft, fix, flag), step_for(self._draft, link_fix, "")]
        self._advance(flag, draft, [fix, link_fix])

    def _advance(self, flag: str, draft: Draft, fixes: list[Fix]) -> None:
        written = [*draft.changed, *draft.removed, *(text for fix in fixes for text in fix.texts)]
        if self._masker.found_in("\n".join(written)):
            raise MemlintError(
                f"{flag}: the patch would have to repeat a secret. Redact it first, or rename the file with `git mv`."
            )
        self._draft = draft

    def plan(self) -> Plan:
        """All the operations so far, with a caution for any error or breach of `[conventions]` that they add."""
        before, after = _harms(self._start), _harms(self._draft)
        added = (
            f"afterwards `{rule}` gives {counted(count, f'more {level}')}"
            for (rule, level), count in (after - before).items()
        )
        cautions = (*case_cautions(self._draft), *added)
        return Plan(self._draft, [*self._steps, Step(Fix("", "", True, cautions=cautions), "", ())], [])


def _harms(draft: Draft) -> Counter[tuple[str, str]]:
    def is_teams(tree: Tree, rule: Rule) -> bool:
        return rule.id in tree.settings.conventions.rules

    def is_watched(tree: Tree, rule: Rule) -> bool:
        usual = tree.profile.severities.get(rule.id, rule.severity)
        is_error = "error" in (rule.severity, tree.settings.severities.get(rule.id, usual))
        return is_error or rule.may_be_error or is_teams(tree, rule)

    found = check(draft.trees, lambda tree, rule: None if is_watched(tree, rule) else ()).found
    harms = (each for each in found if each.severity == "error" or is_teams(each.tree, each.rule))
    return Counter((each.rule.id, each.severity) for each in harms)


def _findings_in(draft: Draft, wanted: set[str]) -> dict[str, list[str]]:
    """By path, the rules that give an error or a warning which a new `reviewed:` cannot end."""
    found = check(draft.trees, lambda tree, rule: () if rule.id in _ENDED_BY_REVIEW else wanted).found
    return by_key(sorted({(each.problem.path, each.rule.id) for each in found if each.severity != "info"}))


def _is_kept_back(tree: Tree, note: Note) -> bool:
    return note.path in tree.snapshot.ignored or is_private(tree, note)


def _removal(tree: Tree, note: Note) -> Fix:
    return Fix(f"Delete {note.inner_path}", _ASKED, True, tuple(entry_removals(tree, note)), removals=(note.path,))


def _as_text(note: Note, reference: Reference) -> list[Edit]:
    """A file name that stays in an index would still be read as an entry, so it loses its extension."""
    link, edits = reference.link, unlink(note, reference)
    label = note.document[link.label_span].rstrip("`*")
    names_the_file = paths.name_of(label.lstrip("`*")) == paths.name_of(link.target)
    if link.kind not in ("definition", "import", "citation") and names_the_file and paths.is_markdown(label):
        end = link.label_span.start + len(label)
        edits.append(Edit(note.path, Span(end - len(".md"), end), ""))
    return edits
