"""The protocol: which message calls what, when to lint, and an error boundary around each."""

import asyncio
import logging
from collections.abc import Callable
from functools import partial
from typing import Any

from lsprotocol import types
from pygls.exceptions import JsonRpcException
from pygls.lsp.server import LanguageServer

from memlint import __version__
from memlint.errors import MemlintError
from memlint.lsp import completion, diagnostics, edits, moves, navigation
from memlint.lsp.editor import Editor, file_of
from memlint.lsp.protocol import Protocol
from memlint.lsp.view import View
from memlint.project.request import Request
from memlint.wording import printable

# Seconds. Changes that come in a burst are linted once.
_PAUSE = 0.03
_PAUSE_FOR_DISK = 0.2
_POLL = 1.5
_FAULT = "memlint met a fault. The server's log says where."


class Server(LanguageServer):
    def __init__(self, editor: Editor, explain: Callable[[BaseException], None]) -> None:
        # Whole texts, since pygls patches a buffer by Python's idea of a line, which a form feed also ends.
        super().__init__("memlint", __version__, types.TextDocumentSyncKind.Full, protocol_cls=Protocol)
        self.editor, self._explain = editor, explain
        self.was_shut_down = False
        self._timer: asyncio.TimerHandle | None = None
        self._told: set[str] = set()

    def report_server_error(self, error: Exception, source: object) -> None:
        """Pygls would show the error's text, which may quote a note."""
        if not isinstance(error, JsonRpcException):
            self._explain(error)

    def lint_soon(self, pause: float = _PAUSE) -> None:
        if self._timer is None:
            self._timer = asyncio.get_running_loop().call_later(pause, self.catch_up)

    def catch_up(self) -> None:
        if self._timer is None or self.was_shut_down:
            return
        self._timer.cancel()
        self._timer = None
        try:
            self.editor.update()
            for params in self.editor.news():
                self.text_document_publish_diagnostics(params)
            failures = self.editor.failures()
        except (KeyboardInterrupt, SystemExit):
            raise
        except BaseException as error:  # a panic in a Rust extension is no Exception
            self._explain(error)
            failures = {_FAULT}
        for failure in sorted(failures - self._told):
            self.tell(failure, types.MessageType.Error)
        self._told = failures
        self._forget_finished_messages()

    def _forget_finished_messages(self) -> None:
        """Pygls 3 keeps the future of every change to a buffer, so memory would grow with each edit."""
        pending = self.protocol._request_futures
        for key in [key for key, future in pending.items() if future.done()]:
            del pending[key]

    def tell(self, text: str, kind: types.MessageType) -> None:
        self.window_show_message(types.ShowMessageParams(kind, f"memlint: {printable(text)}"))

    def poll(self) -> None:
        asyncio.get_running_loop().call_later(_POLL, self.poll)
        if self.editor.look_at_disk():
            self.lint_soon()

    def answer(self, uri: str, compute: Callable[[View, str], Any]) -> Any:
        """Null for a file that is not memlint's."""
        self.catch_up()
        found = self.editor.view_at(uri)
        return found and self.guarded(found[0], lambda: compute(*found))

    def guarded(self, view: View, compute: Callable[[], Any]) -> Any:
        """A failure becomes an error answer that holds no secret."""
        try:
            return compute()
        except MemlintError as error:
            message = printable(view.masked(str(error)).removeprefix("--rename").lstrip(": ").replace("\n", "; "))
        except (KeyboardInterrupt, SystemExit):
            raise
        except BaseException as error:
            self._explain(error)
            message = _FAULT
        raise JsonRpcException(message, types.LSPErrorCodes.RequestFailed.value)

    @property
    def abilities(self) -> edits.Abilities:
        workspace = self.client_capabilities.workspace
        return (workspace and workspace.workspace_edit) or edits.Abilities()

    @property
    def hover_format(self) -> types.MarkupKind:
        """The editor lists its favourite first."""
        documents = self.client_capabilities.text_document
        formats = documents and documents.hover and documents.hover.content_format
        return formats[0] if formats else types.MarkupKind.PlainText


def serve(request: Request, follows_date: bool, explain: Callable[[BaseException], None]) -> int:
    """Runs until the editor says to stop. `explain` logs a fault without its text."""
    # Pygls logs whole messages, and so whole notes.
    logging.disable(logging.CRITICAL)
    server = Server(Editor(request, follows_date), explain)
    _follow_changes(server)
    _answer_requests(server)
    _answer_renames(server)
    server.start_io()
    return 0 if server.was_shut_down else 1


def _follow_changes(server: Server) -> None:
    editor = server.editor

    @server.feature(types.INITIALIZED)
    def start(params: types.InitializedParams) -> None:
        editor.codec = server.workspace.position_codec
        set_folders(None)
        workspace = server.client_capabilities.workspace
        watching = workspace and workspace.did_change_watched_files
        if watching and watching.dynamic_registration:
            options = types.DidChangeWatchedFilesRegistrationOptions([types.FileSystemWatcher("**/*")])
            registration = types.Registration("files", types.WORKSPACE_DID_CHANGE_WATCHED_FILES, options)
            server.client_register_capability(types.RegistrationParams([registration]))
        # Even an editor that watches leaves out `.git`, and trees outside its folders.
        server.poll()

    @server.feature(types.WORKSPACE_DID_CHANGE_WORKSPACE_FOLDERS)
    def set_folders(params: types.DidChangeWorkspaceFoldersParams | None) -> None:
        workspace = server.workspace
        editor.set_folders(workspace.folders or ([workspace.root_uri] if workspace.root_uri and not params else []))
        server.lint_soon()

    @server.feature(types.TEXT_DOCUMENT_DID_OPEN)
    def did_open(params: types.DidOpenTextDocumentParams) -> None:
        editor.edit(params.text_document.uri, params.text_document.version, params.text_document.text)
        server.lint_soon()

    @server.feature(types.TEXT_DOCUMENT_DID_CHANGE)
    def did_change(params: types.DidChangeTextDocumentParams) -> None:
        for change in params.content_changes[-1:]:
            editor.edit(params.text_document.uri, params.text_document.version, change.text)
        server.lint_soon()

    @server.feature(types.TEXT_DOCUMENT_DID_CLOSE)
    def did_close(params: types.DidCloseTextDocumentParams) -> None:
        editor.look_at_disk()
        editor.close(params.text_document.uri)
        server.lint_soon()

    @server.feature(types.TEXT_DOCUMENT_DID_SAVE)
    def did_save(params: types.DidSaveTextDocumentParams) -> None:
        editor.notice_change(file_of(params.text_document.uri))
        server.lint_soon()

    @server.feature(types.WORKSPACE_DID_CHANGE_WATCHED_FILES)
    def did_change_on_disk(params: types.DidChangeWatchedFilesParams) -> None:
        for change in params.changes:
            editor.notice_change(file_of(change.uri))
        server.lint_soon(_PAUSE_FOR_DISK)

    @server.feature(types.SHUTDOWN)
    def shut_down(params: None) -> None:
        server.was_shut_down = True


def _answer_requests(server: Server) -> None:
    def at_position(method: str, compute: Callable[[View, str, types.Position], Any], options: object = None) -> None:
        @server.feature(method, options)
        def handle(params: Any) -> Any:
            return server.answer(params.text_document.uri, lambda view, path: compute(view, path, params.position))

    at_position(
        types.TEXT_DOCUMENT_HOVER, lambda view, path, at: diagnostics.hover(view, path, at, server.hover_format)
    )
    at_position(types.TEXT_DOCUMENT_DEFINITION, navigation.definition)
    at_position(types.TEXT_DOCUMENT_REFERENCES, navigation.references)
    at_position(types.TEXT_DOCUMENT_PREPARE_RENAME, edits.prepare_rename)
    at_position(types.TEXT_DOCUMENT_COMPLETION, completion.complete, types.CompletionOptions(completion.TRIGGERS))

    @server.feature(types.TEXT_DOCUMENT_CODE_ACTION, types.CodeActionOptions([types.CodeActionKind.QuickFix]))
    def code_actions(params: types.CodeActionParams) -> Any:
        if params.context.only and types.CodeActionKind.QuickFix not in params.context.only:
            return None
        return server.answer(
            params.text_document.uri, lambda view, path: edits.code_actions(view, path, params.range, server.abilities)
        )


def _answer_renames(server: Server) -> None:
    # The editor may ask about the move in memlint's own last rename, whose links are mended already.
    own_moves: set[tuple[str | None, str | None]] = set()

    def look_afresh() -> None:
        """A rename edits files that are not open, so it must not wait for the next look at them."""
        if server.editor.look_at_disk():
            server.lint_soon()
        server.catch_up()

    def warn(cautions: list[str]) -> None:
        for caution in cautions:
            server.tell(caution, types.MessageType.Warning)

    @server.feature(types.TEXT_DOCUMENT_RENAME)
    def rename(params: types.RenameParams) -> Any:
        def compute(view: View, path: str) -> types.WorkspaceEdit | None:
            edit, cautions = edits.rename(view, path, params.position, params.new_name, server.abilities)
            warn(cautions)
            own_moves.clear()
            changes = (edit and edit.document_changes) or ()
            own_moves.update(_files_of(each) for each in changes if isinstance(each, types.RenameFile))
            return edit

        look_afresh()
        return server.answer(params.text_document.uri, compute)

    any_file = types.FileOperationFilter(types.FileOperationPattern("**/*"), scheme="file")

    @server.feature(types.WORKSPACE_WILL_RENAME_FILES, types.FileOperationRegistrationOptions([any_file]))
    def will_rename(params: types.RenameFilesParams) -> types.WorkspaceEdit | None:
        renames = {each.old_uri: each.new_uri for each in params.files if _files_of(each) not in own_moves}
        own_moves.clear()
        look_afresh()
        mended = []
        for view, paths in server.editor.views_of(renames):
            edit, cautions = server.guarded(view, partial(moves.mend_links, view, paths, server.abilities))
            mended.append(edit)
            warn(cautions)
        return moves.joined(mended)


def _files_of(rename: types.RenameFile | types.FileRename) -> tuple[str | None, str | None]:
    return file_of(rename.old_uri), file_of(rename.new_uri)
