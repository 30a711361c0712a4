"""Mends links when the editor itself renames files or folders. That cannot be refused, so a fault is a caution."""

from collections.abc import Iterator, Mapping, Sequence

from lsprotocol import types

from memlint import paths
from memlint.fixes.names import followed_name, notes_named, set_name
from memlint.graph.portability import windows_objection
from memlint.lsp.edits import Abilities, workspace_edit
from memlint.lsp.view import View
from memlint.model import Edit, Fix, Move
from memlint.propose.draft import Draft
from memlint.propose.relink import relink
from memlint.propose.respelling import ignores_case, respelling_in


def mend_links(view: View, renames: Mapping[str, str], abilities: Abilities) -> tuple[types.WorkspaceEdit, list[str]]:
    """The edits to make before the files move, and masked cautions."""
    project, draft = view.analysis.project, Draft(view.analysis)
    files, folders = (
        {path: new + path[len(old) :] for old, new in renames.items() for path in listed if paths.is_within(path, old)}
        for listed in (draft.snapshot.modes, draft.snapshot.folders)
    )
    fix = Fix("", "", True, tuple(_new_names(draft, files)), tuple(Move(*each) for each in files.items()))
    links = relink(draft, [fix], folders)
    edit = workspace_edit(view, [fix._replace(moves=()), links.as_fix()], abilities)
    cautions = [f"This rename {links.breakage}."] if links.stuck else []
    notes = (new for old, new in files.items() if old in draft.notes)
    if path := next(filter(windows_objection, notes), None):
        cautions.append(f"Windows cannot check out {path}, since {windows_objection(path)}.")
    change = respelling_in(draft.apply([fix])) if links.edits else None
    if change and project.workspace.git and ignores_case(project, change):
        cautions.append(
            f"Git does not notice a change of case here. Run `git rm -r --cached` on {change.old}, "
            f"then `git add` on {change.new}."
        )
    return edit, list(map(view.masked, cautions))


def _new_names(draft: Draft, files: Mapping[str, str]) -> Iterator[Edit]:
    """A `name:` that follows its file name still does, unless another note has the new one."""
    for tree in draft.trees:
        given: set[str] = set()
        for old, new in files.items():
            note = tree.files.get(old)
            name = followed_name(tree, note, new) if note and paths.is_markdown(new) else None
            if note and name and name not in given and not notes_named(tree, name):
                given.add(name)
                yield set_name(note, name)


def joined(edits: Sequence[types.WorkspaceEdit]) -> types.WorkspaceEdit | None:
    """Of several projects. Two may share an instruction file, and a file can take only one list of edits."""
    changes = {uri: own for edit in edits for uri, own in (edit.changes or {}).items()}
    documents = {
        each.text_document.uri: each
        for edit in edits
        for each in edit.document_changes or ()
        if isinstance(each, types.TextDocumentEdit)
    }
    if documents:
        return types.WorkspaceEdit(document_changes=list(documents.values()))
    return types.WorkspaceEdit(changes=changes) if changes else None
