"""A real server process, and a client that acts as an editor does."""

import asyncio
import os
import sys
from pathlib import Path

import pytest_asyncio
from lsprotocol import types
from pygls.uris import to_fs_path
from pytest_lsp import ClientServerConfig, client_capabilities

from support import PROJECT, TODAY


class Editor:
    def __init__(self, client, root, server):
        self.server = server
        self.client, self.root, self.texts, self._version = client, root, {}, 0

    def uri(self, path):
        return (self.root / path).as_uri()

    def path(self, uri):
        return Path(os.path.relpath(to_fs_path(uri), self.root)).as_posix()

    def type(self, path, text):
        self._version += 1
        if path in self.texts:
            document = types.VersionedTextDocumentIdentifier(self._version, self.uri(path))
            change = types.TextDocumentContentChangeWholeDocument(text)
            self.client.text_document_did_change(types.DidChangeTextDocumentParams(document, [change]))
        else:
            item = types.TextDocumentItem(self.uri(path), "markdown", self._version, text)
            self.client.text_document_did_open(types.DidOpenTextDocumentParams(item))
        self.texts[path] = text

    def close(self, path):
        del self.texts[path]
        self.client.text_document_did_close(types.DidCloseTextDocumentParams(self.at(path, 0, 0)["text_document"]))

    def changed_on_disk(self, *paths):
        events = [types.FileEvent(self.uri(path), types.FileChangeType.Changed) for path in paths]
        self.client.workspace_did_change_watched_files(types.DidChangeWatchedFilesParams(events))

    def at(self, path, line, column):
        return {"text_document": types.TextDocumentIdentifier(self.uri(path)), "position": types.Position(line, column)}

    async def diagnostics(self):
        """By path. The server publishes what is pending before it answers any request."""
        await self.client.text_document_hover_async(types.HoverParams(**self.at("none", 0, 0)))
        return {self.path(uri): list(found) for uri, found in self.client.diagnostics.items()}

    async def findings(self):
        found = (await self.diagnostics()).items()
        return sorted(f"{each.code} {path}:{each.range.start.line + 1}" for path, own in found for each in own)

    async def actions(self, path, line):
        where = types.Range(types.Position(line, 0), types.Position(line, 999))
        params = types.CodeActionParams(self.at(path, 0, 0)["text_document"], where, types.CodeActionContext([]))
        return await self.client.text_document_code_action_async(params)

    async def completions(self, path, text):
        self.type(path, text)
        params = types.CompletionParams(**self.at(path, text.count("\n"), len(text.rpartition("\n")[2])))
        return {each.label for each in await self.client.text_document_completion_async(params)}

    async def rename(self, path, line, column, name):
        return await self.client.text_document_rename_async(
            types.RenameParams(**self.at(path, line, column), new_name=name)
        )

    def apply(self, edit):
        """To the disk, counting in UTF-16."""
        for change in edit.document_changes:
            if isinstance(change, types.RenameFile):
                os.renames(to_fs_path(change.old_uri), to_fs_path(change.new_uri))
            elif isinstance(change, types.CreateFile):
                Path(to_fs_path(change.uri)).touch(exist_ok=False)
            elif isinstance(change, types.DeleteFile):
                os.remove(to_fs_path(change.uri))
            else:
                edit_file(Path(to_fs_path(change.text_document.uri)), change.edits)


def edit_file(file, edits):
    lines = [line.decode().encode("utf-16-le") for line in file.read_bytes().splitlines(keepends=True)]
    data = b"".join(lines)
    for each in reversed(edits):
        start, end = (sum(map(len, lines[: at.line])) + 2 * at.character for at in (each.range.start, each.range.end))
        data = data[:start] + each.new_text.encode("utf-16-le") + data[end:]
    file.write_bytes(data.decode("utf-16-le").encode())


@pytest_asyncio.fixture
async def start():
    clients = []

    async def start(root, encoding="utf-16", capabilities=None):
        command = [sys.executable, "-m", "memlint", "--lsp", "--today", TODAY]
        client = await ClientServerConfig(command, server_env=os.environ | {"PYTHONPATH": str(PROJECT)}).start()
        clients.append(client)
        client.feature(types.CLIENT_REGISTER_CAPABILITY)(lambda params: None)
        capabilities = capabilities or client_capabilities("visual-studio-code")
        capabilities.general = types.GeneralClientCapabilities(position_encodings=[encoding])
        answer = await client.initialize_session(types.InitializeParams(capabilities, root_uri=root.as_uri()))
        return Editor(client, root, answer.capabilities)

    yield start
    for client in clients:
        await asyncio.wait_for(client.shutdown_session(), 60)
        await client.stop()
        assert client._server.returncode == 0
