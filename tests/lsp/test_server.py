import asyncio
import sys

import pytest
from lsprotocol import types
from pygls.exceptions import JsonRpcException

from support import github_token, index_of, note, password, tree

pytestmark = pytest.mark.asyncio
A, B, INDEX, CONFIG = ".memory/a.md", ".memory/kiln-log.md", ".memory/MEMORY.md", ".memlint.toml"


def notes(a="[[kiln-log]]", b="Hot.\n\n## Cooling\n\nSlow."):
    return tree(**{"a": note("a", a), "kiln-log": note("kiln-log", b)})


async def test_an_unsaved_edit_shows_in_every_file_that_it_affects(repo, start):
    before = repo.commit(notes("[x](kiln-log.md#cooling)")).contents()
    editor = await start(repo.root)
    editor.type(B, note("kiln-log", "[[gone]]"))
    assert await editor.findings() == [f"dangling-anchor {A}:7", f"dangling-wikilink {B}:7"]
    help = await editor.client.text_document_hover_async(types.HoverParams(**editor.at(B, 6, 3)))
    assert help.contents.value.startswith("**dangling-wikilink**")
    editor.close(B)
    assert await editor.findings() == []
    editor.type(".memory/new.md", note("new"))
    assert await editor.findings() == ["unindexed-note .memory/new.md:1"]
    editor.type(INDEX, index_of("a", "kiln-log", "new"))
    assert await editor.findings() == []
    assert repo.contents() == before


async def test_it_is_silent_outside_trees_and_instruction_files(repo, start):
    editor = await start(repo.commit(notes() | {"docs/x.md": "", "CLAUDE.md": ""}).root)
    for path in ("docs/x.md", "CLAUDE.md"):
        editor.type(path, f"[x](/.memory/gone.md) [y](gone.md) {github_token()}")
    assert await editor.findings() == ["dangling-link CLAUDE.md:1"]
    assert list(await editor.diagnostics()) == ["CLAUDE.md"]
    assert await editor.actions("docs/x.md", 0) is None


async def test_it_follows_the_disk_whether_or_not_the_editor_tells(repo, start):
    editor = await start(repo.commit(notes()).root)
    assert await editor.findings() == []
    repo.write({B: None})
    editor.changed_on_disk(B)
    assert await editor.findings() == [f"dangling-wikilink {A}:7", f"dead-index-entry {INDEX}:4"]
    repo.write(notes())
    async with asyncio.timeout(60):
        while await editor.findings():
            await asyncio.sleep(0.2)
    editor.type(A, note("a", "[[saved]]"))
    await editor.findings()
    repo.write({A: editor.texts[A]})
    editor.close(A)
    assert await editor.findings() == [f"dangling-wikilink {A}:7"]


async def test_it_notices_a_commit_in_a_linked_worktree(repo, start, tmp_path):
    repo.commit(notes("Run `bin/fire.sh`.") | {"bin/fire.sh": "echo heat\n"}).git(
        "worktree", "add", str(tmp_path / "w")
    )
    (tmp_path / "w/bin/fire.sh").rename(tmp_path / "w/bin/bake.sh")
    editor = await start(tmp_path / "w")
    assert "was deleted" in (await editor.diagnostics())[A][0].message
    repo.git("-C", str(editor.root), "add", "--all")
    async with asyncio.timeout(60):
        while "bin/bake.sh" not in (await editor.diagnostics())[A][0].message:
            await asyncio.sleep(0.2)


async def test_a_bad_config_is_a_diagnostic(repo, start):
    editor = await start(repo.commit(notes("[[gone]]") | {CONFIG: "\n\nignore = ["}).root)
    assert [each.split(":")[0] for each in await editor.findings()] == [f"config {CONFIG}"]
    editor.type(CONFIG, '\nignore = ["dangling-wikilnk"]')
    assert await editor.findings() == [f"config {CONFIG}:2"]
    editor.type(CONFIG, "")
    assert await editor.findings() == [f"dangling-wikilink {A}:7"]
    repo.write({CONFIG: 'ignore = ["links"]'})
    editor.close(CONFIG)
    assert await editor.findings() == []


@pytest.mark.parametrize(("encoding", "column"), [("utf-16", 6), ("utf-8", 10), ("utf-32", 4)])
async def test_positions_count_in_the_editors_units(repo, start, encoding, column):
    editor = await start(repo.commit(notes()).root, encoding)
    editor.type(A, note("a", "\f\n🙂🙂x [[gone]][[kiln-log#Cooling]]").replace("\n", "\r\n"))
    (found,) = (await editor.diagnostics())[A]
    assert found.range == types.Range(types.Position(7, column), types.Position(7, column + 8))
    define = editor.client.text_document_definition_async
    assert not await define(types.DefinitionParams(**editor.at(A, 7, column + 7)))
    (target,) = await define(types.DefinitionParams(**editor.at(A, 7, column + 8)))
    assert (editor.path(target.uri), target.range.start.line) == (B, 8)


async def test_fixes_are_actions_and_guesses_are_labelled(repo, start):
    files = notes("🙂 [[Kiln_Log]]\n[x](zzz.md) y") | {INDEX: index_of("a")}
    editor = await start(repo.commit({path: text.replace("\n", "\r\n") for path, text in files.items()}).root)
    assert [(each.title[-8:], each.is_preferred) for each in await editor.actions(A, 7)] == [("(unsafe)", False)]
    (repoint,), (listing,) = await editor.actions(A, 6), await editor.actions(B, 0)
    for action in (repoint, listing):
        assert action.is_preferred and "unsafe" not in action.title
        editor.apply(action.edit)
    assert "🙂 [[kiln-log]]\r\n" in repo.read(A)
    assert repo.read(INDEX).count("\r\n") == repo.read(INDEX).count("\n") == 4
    assert repo.findings() == [f"dangling-link {A}:8"]


@pytest.mark.parametrize(
    ("change", "rule", "left"),
    [
        ({INDEX: None}, "missing-index", {INDEX, A, B}),
        ({A: note("a", "Fine."), B: "---\nname: kiln-log\ntype: user\n---\nMine.\n"}, "private-note", {INDEX, A}),
        (
            {B: "---\nname: kiln-log\ntier: short\nexpires: 2020-01-01\n---\nOld.\n"},
            "expired-note",
            {INDEX, A, ".memory/archived/kiln-log.md"},
        ),
    ],
)
async def test_an_action_can_create_delete_or_move_a_file(repo, start, change, rule, left):
    editor = await start(repo.commit(notes()).commit(change).root)
    ((path, (found,)),) = (await editor.diagnostics()).items()
    assert found.code == rule
    (action,) = await editor.actions(path, found.range.start.line)
    editor.apply(action.edit)
    assert {file.relative_to(repo.root).as_posix() for file in repo.root.glob(".memory/**/*.md")} == left
    assert rule not in " ".join(repo.findings())


async def test_references_and_rename(repo, start):
    editor = await start(repo.commit(notes("🙂 [[kiln-log]]") | {"CLAUDE.md": f"See [it]({B}).\n"}).root)
    params = types.ReferenceParams(context=types.ReferenceContext(False), **editor.at(B, 6, 0))
    found = await editor.client.text_document_references_async(params)
    assert sorted(editor.path(each.uri) for each in found) == [INDEX, A, "CLAUDE.md"]
    with pytest.raises(JsonRpcException, match="exists already"):
        await editor.rename(B, 6, 0, "a")
    before = repo.contents()
    edit = await editor.rename(A, 6, 6, "firing")
    assert repo.contents() == before
    editor.apply(edit)
    assert "🙂 [[firing]]" in repo.read(A) and "name: firing" in repo.read(".memory/firing.md")
    assert repo.findings() == []


async def test_completion(repo, start):
    serena = {".serena/memories/ops/deploy.md": "Go.\n", ".serena/memories/b.md": "Stop.\n"}
    editor = await start(repo.commit(notes() | serena | {".memory/sub/c d.md": note("slug")}).root)
    assert await editor.completions(A, "See [[k") >= {"kiln-log", "slug"}
    assert await editor.completions(A, "See [x](") == {"MEMORY.md", "kiln-log.md", "sub/c%20d.md"}
    assert await editor.completions(A, "See (") == set()
    assert await editor.completions(".serena/memories/b.md", "See `mem:o") == {"ops/deploy"}
    assert B in await editor.completions("AGENTS.md", "[x](.")


async def test_a_tree_that_git_ignores_is_linted_once_a_note_of_it_is_open(repo, start):
    editor = await start(repo.commit({".gitignore": ".memory/\n"}).write(notes()).root)
    editor.type(A, note("a", "[[gone]]"))
    assert await editor.findings() == [f"dangling-wikilink {A}:7"]


async def test_nothing_that_it_says_holds_a_secret(repo, start, capfd):
    token, word = github_token(), password()
    files = notes(f"[[{word}]] [x]({token}x.md)") | {f".memory/{token}.md": note(token, "[[a]]")}
    editor = await start(repo.commit(files).root)
    editor.type(B, note("kiln-log", f"password: {word}\n{token}"))
    said = [await editor.diagnostics(), await editor.actions(A, 6), await editor.actions(B, 7)]
    assert f"secret {B}:8" in await editor.findings() and said[2]
    said.append(await editor.client.text_document_hover_async(types.HoverParams(**editor.at(B, 7, 3))))
    said.append(await editor.completions(INDEX, "[["))
    with pytest.raises(JsonRpcException) as refusal:
        await editor.rename(B, 0, 0, token + "/../../../x")
    editor.client.protocol.notify("no/such", {"text": token})
    editor.client.protocol._send_data({"jsonrpc": "2.0", "method": "textDocument/didOpen", "params": {"x": token}})
    editor.type(CONFIG, f'profile = "{token}"')
    said += [str(refusal.value), await editor.diagnostics(), editor.client.messages, editor.client.log_messages]
    everything = repr([said, capfd.readouterr()])
    assert token[4:16] not in everything and word not in everything


async def test_without_the_extra_it_says_how_to_install_it(repo, monkeypatch):
    monkeypatch.setitem(sys.modules, "pygls", None)
    done = repo.run("--lsp")
    assert (done.status, done.output) == (2, b"") and "agent-memlint[lsp]" in done.error
    assert "cannot be used together" in repo.run("--lsp", "--staged").error


async def test_a_teams_conventions_show_as_they_are_typed(repo, start):
    editor = await start(repo.commit(notes()).root)
    editor.type(A, note("a", "TODO"))
    assert await editor.findings() == []
    repo.write({CONFIG: '[conventions]\nvalues = { type = ["project"] }\nforbidden = { todo = "Finish it." }\n'})
    editor.changed_on_disk(CONFIG)
    assert await editor.findings() == [f"forbidden-text {A}:7"]
    editor.type(A, note("a", "Done.", keys="type: other"))
    assert await editor.findings() == [f"missing-field {A}:4"]
