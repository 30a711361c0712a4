"""Fixes and renames, as edits for the editor to make."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import starmap

from lsprotocol import types

from memlint import paths
from memlint.engine.check import RawFinding, check
from memlint.errors import MemlintError
from memlint.fixes.policy import permitted_fix
from memlint.lsp.diagnostics import diagnostic, touching
from memlint.lsp.navigation import reference_at
from memlint.lsp.view import FILE_START, Address, View
from memlint.model import Fix, Span
from memlint.parse.encoding import line_end_of
from memlint.propose.draft import Draft, Unencodable
from memlint.propose.operations import Operations
from memlint.propose.relink import relink
from memlint.source.native import on_disk
from memlint.wording import printable

Abilities = types.WorkspaceEditClientCapabilities
FileOperation = types.CreateFile | types.RenameFile | types.DeleteFile


def code_actions(view: View, path: str, where: types.Range, abilities: Abilities) -> list[types.CodeAction]:
    """Fixes are made afresh, since the ones of kept findings may be for text that has moved."""
    wanted = {(each.root, each.finding.rule, each.span): each for each in touching(view, path, where)}
    rules = {rule for _, rule, _ in wanted}
    narrowed = check(view.analysis.trees, lambda tree, rule: [path] if rule.id in rules and not rule.may_pair else ())
    actions: dict[object, types.CodeAction] = {}
    for found in narrowed.found:
        cached = wanted.get((found.tree.root, found.rule.id, found.problem.span))
        if not cached:
            continue
        for fix, is_preferred in _offers(found):
            with suppress(MemlintError, Unencodable):
                action = types.CodeAction(
                    printable(view.masked(fix.title)) + ("" if fix.safe else " (unsafe)"),
                    kind=types.CodeActionKind.QuickFix,
                    diagnostics=[diagnostic(view, cached)],
                    is_preferred=is_preferred,
                    edit=workspace_edit(view, _with_links(view, fix), abilities),
                )
                actions.setdefault((fix.edits, fix.moves, fix.removals, fix.new_files), action)
    return list(actions.values())


def _offers(found: RawFinding) -> Iterator[tuple[Fix, bool]]:
    """The finding's own fix, then each guess that a person may pick."""
    if isinstance(fix := found.fix, Fix):
        yield fix, fix.safe
    for guess in found.problem.alternatives().values():
        if isinstance(fix := permitted_fix(found.tree, guess, False, False), Fix):
            yield fix._replace(safe=False), False


def _with_links(view: View, fix: Fix) -> list[Fix]:
    draft = Draft(view.analysis)
    if obstacle := draft.obstacle(fix):
        raise MemlintError(obstacle)
    if not fix.moves:
        return [fix]
    links = relink(draft, [fix])
    if links.stuck:
        raise MemlintError(f"it {links.breakage}")
    return [fix, links.as_fix()]


def prepare_rename(view: View, path: str, position: types.Position) -> types.PrepareRenamePlaceholder | None:
    note, reference = view.note(path), reference_at(view, path, position)
    if note is None or (target := _to_rename(view, path, position)) is None:
        return None
    span = reference.link.span if reference else Span(*[view.offset(note, position)] * 2)
    name = "new-name" if view.is_secret(target) else paths.stem_of(target)
    return types.PrepareRenamePlaceholder(view.range(note, span), name)


def _to_rename(view: View, path: str, position: types.Position) -> str | None:
    """The target of the link at the cursor, or else the note itself."""
    reference = reference_at(view, path, position)
    if reference and (not reference.resolves or reference.rivals):
        raise MemlintError("This link does not lead to one note, so there is none to rename. Mend the link first.")
    target = reference.path if reference else path
    return target if any(target in tree.files for tree in view.analysis.trees) else None


def rename(
    view: View, path: str, position: types.Position, name: str, abilities: Abilities
) -> tuple[types.WorkspaceEdit | None, list[str]]:
    """The edit, and masked cautions."""
    if (target := _to_rename(view, path, position)) is None:
        return None, []
    operations = Operations(view.analysis)
    operations.rename(on_disk(view.analysis.project.workspace.root, target), name)
    fixes = [step.fix for step in operations.plan().steps]
    return workspace_edit(view, fixes, abilities), [view.masked(each) for fix in fixes for each in fix.cautions]


def workspace_edit(view: View, fixes: Sequence[Fix], abilities: Abilities) -> types.WorkspaceEdit:
    """Text is edited before any file moves."""
    written = [text for fix in fixes for text in (*fix.texts, *(move.target for move in fix.moves))]
    written += [new.path for fix in fixes for new in fix.new_files]
    if view.is_secret("\n".join(written)) or not all(view.may_name(path) for fix in fixes for path in fix.paths):
        raise MemlintError("The edit would have to repeat a secret. Redact it first.")
    edits = dict(_text_edits(view, fixes))
    operations = [operation for fix in fixes for operation in _file_operations(view, fix)]
    if not abilities.document_changes and not operations:
        return types.WorkspaceEdit(changes={address.uri: own for address, own in edits.items()})
    kinds = {each.kind for each in operations if not isinstance(each, types.TextDocumentEdit)}
    # Neovim lists the operations that it knows without claiming `documentChanges`, which carries them.
    if not kinds <= {each.value for each in abilities.resource_operations or ()}:
        raise MemlintError("This editor cannot move files for a server. Use `memlint --propose --rename OLD NEW`.")
    return types.WorkspaceEdit(document_changes=[*starmap(_document_edit, edits.items()), *operations])


def _text_edits(view: View, fixes: Sequence[Fix]) -> Iterator[tuple[Address, list[types.TextEdit]]]:
    for note, own in Draft(view.analysis).replacements(fixes):
        if note.shared or note.document.encoding.has_stray_bytes:
            raise MemlintError(f"{note.path} is a symlink out of the tree, or is not UTF-8. Change it by hand.")
        line_end = line_end_of(note.document.data, note.document.encoding)
        address = view.address(note.path if view.address(note.path).version is not None else note.source)
        yield address, [types.TextEdit(view.range(note, span), text.replace("\n", line_end)) for span, text in own]


def _document_edit(address: Address, edits: Sequence[types.TextEdit]) -> types.TextDocumentEdit:
    document = types.OptionalVersionedTextDocumentIdentifier(uri=address.uri, version=address.version)
    return types.TextDocumentEdit(document, edits)


def _file_operations(view: View, fix: Fix) -> Iterator[FileOperation | types.TextDocumentEdit]:
    for path in fix.removals:
        yield types.DeleteFile(view.address(path).uri)
    for source, target in fix.moves:
        yield types.RenameFile(view.address(source).uri, view.address(target).uri)
    for path, text in fix.new_files:
        uri = view.address(path).uri
        yield types.CreateFile(uri)
        yield _document_edit(Address(uri), [types.TextEdit(FILE_START, text)])
