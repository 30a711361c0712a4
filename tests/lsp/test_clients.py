"""Editors of every ability, and faulty ones, over the server's real standard streams."""

import asyncio
import os

import pytest
from lsprotocol import types
from pygls.exceptions import JsonRpcException

from support import github_token, note, tree

pytestmark = pytest.mark.asyncio
A, B = ".memory/a.md", ".memory/b.md"
NOTES = tree(
    a=note("a", "[[b]], [c](ops/c.md), [all](ops/) and [plan](../docs/plan.txt)"), b=note("b", "[a](a.md)")
) | {
    ".memory/ops/c.md": note("c", "[b](../b.md) and [plan](../../docs/plan.txt)"),
    "docs/plan.txt": "Fire on Friday.\n",
    "CLAUDE.md": f"Read [b]({B}).\n",
}
RENAMES = [types.ResourceOperationKind.Rename]


def editing(**abilities):
    edit, files = (
        types.WorkspaceEditClientCapabilities(**abilities),
        types.FileOperationClientCapabilities(will_rename=True),
    )
    return types.ClientCapabilities(types.WorkspaceClientCapabilities(workspace_edit=edit, file_operations=files))


async def will_rename(editor, renames):
    files = [types.FileRename(editor.uri(old), editor.uri(new)) for old, new in renames.items()]
    return await editor.client.workspace_will_rename_files_async(types.RenameFilesParams(files))


@pytest.mark.parametrize("capabilities", [types.ClientCapabilities(), editing(document_changes=True)])
async def test_an_editor_that_cannot_move_files_is_told_what_to_run(repo, start, capabilities):
    editor = await start(repo.commit(NOTES).root, capabilities=capabilities)
    assert editor.server.rename_provider is True
    with pytest.raises(JsonRpcException, match="--propose --rename"):
        await editor.rename(B, 0, 0, "kiln")


async def test_listing_the_operation_is_enough_for_a_rename(repo, start):
    editor = await start(repo.commit(NOTES).root, capabilities=editing(resource_operations=RENAMES))
    with pytest.raises(JsonRpcException, match="Windows could not"):
        await editor.rename(B, 0, 0, "aux")
    edit = await editor.rename(B, 0, 0, "kiln")
    assert await will_rename(editor, {B: ".memory/kiln.md"}) is None, "the links would be mended twice"
    editor.apply(edit)
    assert "[[kiln]]" in repo.read(A)


@pytest.mark.parametrize("formats", [None, ["plaintext", "markdown"], ["markdown"]])
async def test_hover_is_in_the_editors_favourite_format(repo, start, formats):
    hover = types.HoverClientCapabilities(content_format=formats)
    rename = types.RenameClientCapabilities(prepare_support=True)
    documents = types.TextDocumentClientCapabilities(hover=hover, rename=rename)
    repo.commit(tree(a=note("a", "[[gone]]")))
    editor = await start(repo.root, capabilities=types.ClientCapabilities(text_document=documents))
    shown = (await editor.client.text_document_hover_async(types.HoverParams(**editor.at(A, 6, 3)))).contents
    assert shown.kind == (formats or ["plaintext"])[0]
    assert ("**" in shown.value) == ("```" in shown.value) == (shown.kind == "markdown")
    assert editor.server.rename_provider.prepare_provider


async def test_every_bad_request_is_answered_with_an_error_that_does_not_quote_it(repo, start, capfd):
    editor, token = await start(repo.commit(NOTES).root), github_token()
    good = {"textDocument": {"uri": editor.uri(B)}, "position": {"line": 0, "character": 0}}
    names = "hover", "definition", "references", "prepareRename", "rename", "completion", "codeAction"
    methods = [types.INITIALIZE, types.WORKSPACE_WILL_RENAME_FILES, *(f"textDocument/{name}" for name in names)]
    bad = [None, {}, [], token, {"textDocument": token}, good | {"position": {"line": -1, "character": 0}}]
    requests = [({"method": method, "params": params}, -32602) for method in methods for params in bad]
    requests += [
        ({"method": types.TEXT_DOCUMENT_HOVER}, -32602),
        ({"method": types.TEXT_DOCUMENT_HOVER, "params": good | {"textDocument": {"uri": 5}}}, -32602),
        ({"method": types.TEXT_DOCUMENT_RENAME, "params": good | {"newName": None}}, -32602),
        ({"method": token}, -32601),
        ({"method": types.TEXT_DOCUMENT_DID_SAVE, "params": good}, -32601),
        ({"method": 5}, -32600),
    ]
    protocol = editor.client.protocol
    for number, (request, code) in enumerate(requests):
        answer = protocol._request_futures[number] = asyncio.Future()
        protocol._send_data({"jsonrpc": "2.0", "id": number} | request)
        with pytest.raises(JsonRpcException) as error:
            await asyncio.wait_for(answer, 60)
        assert error.value.code == code and token not in repr(vars(error.value))
    assert await editor.rename(B, 0, 0, "kiln")
    assert token not in repr(capfd.readouterr())


@pytest.mark.parametrize(
    ("renames", "path", "text"),
    [
        ({B: ".memory/kiln.md"}, A, "[[kiln]]"),
        ({B: ".memory/B.md"}, "CLAUDE.md", "(.memory/B.md)"),
        ({B: ".memory/ops/b.md", A: ".memory/ops/é a.md"}, ".memory/ops/b.md", "(é%20a.md)"),
        ({".memory/ops": ".memory/run/books"}, A, "[all](run/books/)"),
        ({"docs": "manual"}, A, "(../manual/plan.txt)"),
        ({".memory/ops/c.md": "docs/c.md"}, "docs/c.md", "[b](../.memory/b.md) and [plan](plan.txt)"),
        ({".memory": ".claude/memory"}, ".claude/memory/a.md", "[[b]], [c](ops/c.md), [all](ops/) and [plan](../../d"),
    ],
)
async def test_links_follow_what_the_editor_renames(repo, start, renames, path, text):
    editor = await start(repo.commit(NOTES | {".memory/ops/d.md": note("d")}).root)
    assert editor.server.workspace.file_operations.will_rename.filters
    editor.apply(await will_rename(editor, renames))
    for old, new in renames.items():
        os.renames(repo.root / old, repo.root / new)
    assert text in repo.read(path)
    assert repo.findings("--select", "links,dead-index-entry") == []
    assert [each.message for each in editor.client.messages if "change of case" not in each.message] == []


async def test_an_editors_rename_gets_plain_edits_of_unsaved_text_and_a_warning_for_the_rest(repo, start):
    editor = await start(repo.commit(NOTES).root, capabilities=editing())
    assert await will_rename(editor, {"CLAUDE.md": "AGENTS.md", "none.txt": "other.txt"}) is None
    editor.type(A, "\n[[b]] [b](b.md)\n")
    edit = await will_rename(editor, {B: "docs/aux.md"})
    assert edit.document_changes is None
    assert [(each.range.start.line, each.new_text) for each in edit.changes[editor.uri(A)]] == [(1, "../docs/aux.md")]
    said = " ".join(each.message for each in editor.client.messages)
    assert f"{A}:2" in said and "Windows cannot" in said
