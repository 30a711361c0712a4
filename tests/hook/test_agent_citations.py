"""What the agent hears of cited code: when it moves some, reads a stale note, or names what is not there."""

import html
import json
import re
import subprocess
import sys

import pytest
from hook.test_agent_hosts import SERENA, SILENT, STOP, A, B, call, context, patch, send

from support import github_token, note, tree

CODE = "def weigh():\n    return 'grams'\n"
MOVE = {"tools/weigh.py": None, "lib/scale.py": CODE}
CITES = "Run `tools/weigh.py`."


@pytest.fixture
def project(repo):
    code = {"tools/weigh.py": CODE, "tools/keep.py": "", "web/src/app.ts": "", ".gitignore": "out/\n*.local.json\n"}
    tasks = {"Makefile": "bake:\n\ttrue\n", "web/package.json": '{"scripts": {"dev": "vite"}}'}
    notes = tree(a=note("a", CITES), b=note("b", "Run `make bake`.")) | {f"{SERENA}/ops/run.md": f"{CITES}\n"}
    return repo.commit(code | tasks | notes | {"README.md": f"{CITES}\n"})


@pytest.mark.parametrize("is_staged", [True, False])
def test_a_turn_hears_of_the_cited_code_that_it_moved(project, is_staged):
    project.write(MOVE | {"Makefile": "fire:\n\ttrue\n"})
    if is_staged:
        project.git("add", "--all")
    done = send(project, STOP)
    assert done.status == 2
    assert all(words in done.error for words in (f"{A}:7", "Write `lib/scale.py`", "[removed-command]", "answer again"))


def test_a_turn_is_not_held_for_an_earlier_move_or_a_record(project):
    project.commit({B: note("b", "- 2026-05-03: ran `tools/keep.py`.")}).commit(MOVE)
    assert send(project.write({"tools/keep.py": None}), STOP) == SILENT


@pytest.mark.parametrize("is_ascii", [True, False])
@pytest.mark.parametrize("escape", [str, lambda text: html.escape(text, quote=False)])
def test_a_warning_comes_once_a_session_and_an_error_every_turn(project, tmp_path, is_ascii, escape):
    project.commit({f"{SERENA}/R&Dé.md": f"{CITES}\n"}).write(MOVE)
    transcript = tmp_path / "session.jsonl"
    event = STOP | {"transcript_path": str(transcript)}

    def turn():
        said = send(project, event).error
        with transcript.open("a", encoding="utf-8") as file:
            print(json.dumps({"text": escape(said)}, ensure_ascii=is_ascii), file=file)
        return re.findall(r"(?:warning|error)\[([a-z-]+)\]", said)

    assert set(turn()) == {"removed-path"}
    project.write({A: note("a", f"Lower down.\n\n{CITES}")})
    assert turn() == []
    project.write({"Makefile": "", A: note("a", "[[lost]]")})
    assert [turn(), turn()] == [["dangling-wikilink", "removed-command"], ["dangling-wikilink"]]


@pytest.mark.parametrize("transcript", [None, 3, "", ".", "missing.jsonl", "\0"])
def test_a_transcript_that_cannot_be_read_hides_nothing(project, transcript):
    assert send(project.write(MOVE), STOP | {"transcript_path": transcript}).status == 2


@pytest.mark.parametrize(
    "event",
    [
        call("Read", file_path=A),
        call("read_file", "AfterTool", absolute_path=A),
        call("read_many_files", "AfterTool", include=[".memory/*.md"]),
        call("mcp__serena__read_memory", memory_name="mem:ops/run"),
        call("Bash", command=f"cat {A}"),
        call("Bash", command="cat .memory/*"),
        call("Bash", command='for f in .memory/*.md; do echo "== $f"; cat "$f"; done'),
        call("Bash", command=f"if [ -f {A} ]; then cat {A}; fi"),
        call("Bash", command=f"ls\nsed -n '1,200p' '{A}' 2>/dev/null | head"),
        call("Bash", command="cd .memory && cat *.md") | {"turn_id": "1"},
        call("run_shell_command", "AfterTool", command="cat a.md", dir_path=".memory"),
    ],
)
def test_a_read_brings_the_stale_lines_of_that_note(project, event):
    [line] = context(send(project.commit(MOVE), event)).splitlines()[1:]
    assert re.fullmatch(r"\S+:\d: .* `tools/weigh.py` was renamed on .* It is `lib/scale.py` now\.", line)


def test_a_read_follows_a_move_that_git_was_not_told_of(project):
    assert "It is `lib/scale.py` now" in context(send(project.write(MOVE), call("Read", file_path=A)))


def test_a_read_in_a_configured_tree_and_in_the_private_folder(project, tmp_path):
    slug = re.sub("[^A-Za-z0-9]", "-", str(project.root))
    private = tmp_path / f"home/.claude/projects/{slug}/memory/a.md"
    project.commit(tree("notes", a=note("a", CITES)) | {".memlint.toml": '[[tree]]\npath = "notes"'}).commit(MOVE)
    private.parent.mkdir(parents=True)
    private.write_text(note("a", CITES))
    for path in ("notes/a.md", str(private)):
        assert "lib/scale.py" in context(send(project, call("Read", file_path=path)))


@pytest.mark.parametrize("body", ["Fine.", f"- 2026-05-03: {CITES}", f"{CITES} <!-- memlint: ignore removed-path -->"])
def test_a_read_of_a_true_note_is_silent(project, body):
    assert send(project.commit({A: note("a", body)}).commit(MOVE), call("Read", file_path=A)) == SILENT


@pytest.mark.parametrize(
    "event",
    [
        call("Read", file_path="tools/keep.py"),
        call("Read", file_path="README.md"),
        call("Read", file_path=".memory/missing.md"),
        call("Read", file_path=".memory/\0.md"),
        call("Bash", command="cat README.md"),
        call("Bash", command="cat tools/*"),
        call("Bash", command="for f in .memory/*.md; do wc -l $f; done"),
        call("Bash", command=f"git add {A}"),
        call("Bash", command=f"cat README.md >> {A}"),
        call("Bash", command=f"sed -i s/a/b/ {A}"),
        call("Bash", command=f"echo 'cat {A}"),
    ],
)
def test_any_other_read_needs_no_rule_and_no_git(project, event):
    project.commit(MOVE | {"pyproject.toml": "[tool.memlint]\n"})
    command = [sys.executable, "-X", "importtime", "-m", "memlint", "--agent-hook"]
    options = {"cwd": project.root, "env": {"PATH": ""}, "capture_output": True, "text": True}
    done = subprocess.run(command, input=json.dumps(event), **options)
    assert (done.returncode, done.stdout, "memlint.rules" in done.stderr) == (0, "", False)


def written(project, body):
    return send(project.write({A: note("a", body)}), call("Write", file_path=A))


@pytest.mark.parametrize(
    ("body", "name"),
    [
        ("Run `tools/sieve.py`, then `tools/sieve.py` again.", "`tools/sieve.py`"),
        ("The mesh size is in tools/sieve.py.", "`tools/sieve.py`"),
        ("Run `python tools\\sieve.py --fine`.", "`tools/sieve.py`"),
        ("Meshes are in `tools/meshes/`.", "`tools/meshes`"),
        ("Run `scripts/deploy.sh`.", "`scripts/deploy.sh`"),
        ("```sh\nmake glaze\n```", "task `glaze`"),
        ("Run `npm run glaze`.", "task `glaze`"),
        ("Run `pnpm glaze`.", "task `glaze`"),
    ],
)
def test_a_name_that_the_repository_lacks_is_stated(project, body, name):
    [line] = context(written(project, body)).splitlines()[1:]
    assert re.fullmatch(rf"{A}:\d: The repository has no {name}\.", line)
    assert send(project, STOP) == SILENT


@pytest.mark.parametrize(
    "body",
    [
        "See `tools/keep.py:12`, `src/app.ts`, `./tools/`, `make bake`, `pnpm dev`, `pnpm vite` and `pnpm why x`.",
        "We will add `tools/sieve.py`. `tools/sieve.py` sorts clay.",
        "TODO: a task for it, `make glaze`",
        "## Next steps\n\n- `tools/sieve.py`",
        "`tools/sieve.py` was removed.",
        "There is no `tools/sieve.py`.",
        "Name it after its job, e.g. `tools/sieve.py`.",
        "See `tools/<name>.py`, `tools/*.py`, `tools/kiln/**/*.py`, `tools/foo.py` and `tools/NNN-step.py`.",
        "See `out/sieve.py` and `tools/me.local.json`.",
        "See `../shop/tools/sieve.py`, `~/tools/sieve.py`, `/srv/tools/sieve.py` and `C:/My Kiln/sieve.py`.",
        "Run `cd /srv/kiln && python tools/sieve.py`.",
        "The other repo has `tools/sieve.py`.",
        "Compare `cli/build.py` with `core/image.py`.",
        "See https://example.com/tools/sieve.py, `example.com/tools/sieve.py` and `GET /tools/sieve.json`.",
        "Use `@kiln/tools.ts`, `tools/list`, `application/json`, `origin/main`, and/or React/Next.ts.",
        "```python\nopen('tools/sieve.py')\n```",
        "Run `just glaze` or `make out.o`.",
        "Run `tools/sieve.py`. <!-- memlint: ignore removed-path -->",
    ],
)
def test_what_is_not_said_to_be_in_the_repository(project, body):
    assert written(project, body) == SILENT


def test_only_new_lines_count_and_uncommitted_files_do_too(project):
    project.commit({A: note("a", "Run `tools/sieve.py`.")}).write({"tools/new.py": ""})
    project.write({A: note("a", "Run `tools/sieve.py`.\nThen `tools/new.py` and `tools/mill.py`.")})
    text = context(send(project, patch(f"*** Update File: {A}")))
    assert re.findall("`(.*)`", text) == ["tools/mill.py"]


def test_a_dead_link_is_said_once_and_stays_an_error(project):
    done = written(
        project, "The sieve should be [tools/sieve.py](../tools/sieve.py), by [tools/mill.py](../tools/mill.py)."
    )
    assert (done.error.count("error[dangling-link]"), "repository has no" in done.error) == (2, False)


def test_a_secret_in_a_path_is_not_repeated(project):
    done = written(project, f"See `tools/{github_token()}/sieve.py`.")
    assert ("[secret]" in done.error, github_token()[8:] in done.error) == (True, False)


@pytest.mark.parametrize("pattern", [".memory/", ".memory/*"])
def test_an_invented_path_in_a_tree_that_git_ignores(repo, pattern):
    repo.commit({".gitignore": f"{pattern}\ntools/built.py\n", "tools/keep.py": "x = 1\n"})
    repo.write(tree(a=note("a", "Run `tools/sieve.py`, then `tools/built.py`.")))
    [line] = context(send(repo, call("Write", file_path=A))).splitlines()[1:]
    assert line.endswith("The repository has no `tools/sieve.py`.")
