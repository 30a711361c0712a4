"""The patch applies, by the command that memlint prints, wherever the tree is and however git is set up."""

import codecs
import re
import subprocess

import pytest
from fuzz.patch_reader import binary_blocks

from support import Repo, github_token, index_of, note, run_memlint, tree
from support.platforms import needs_posix

BROKEN, MENDED = note("a", "See [[B]]."), note("a", "See [[b]].")
LEAKY, REDACTED = note("a", f"Use {github_token()}.\nDone."), note("a", "Use [REDACTED].\nDone.")


def apply_as_told(cwd, *arguments):
    done = run_memlint(cwd, *arguments, "--propose")
    assert done.status == 0 and done.output, done.error
    (cwd / "fix.patch").write_bytes(done.output)
    command = re.search("then: (.*)", done.error)[1]
    assert f"then: {command}\n" in done.text
    subprocess.run(["sh", "-c", command], cwd=cwd, check=True, capture_output=True)
    return command


def test_nothing_to_fix_writes_nothing(repo):
    done = repo.stage(tree(a=MENDED, b=note("b"))).run("--propose")
    assert (done.status, done.output) == (0, b"") and "nothing to propose" in done.error


def test_output_holds_the_same_bytes(repo):
    patch = repo.stage(tree(a=BROKEN.replace("\n", "\r\n"), b=note("b"))).run("--propose").output
    done = repo.run("--propose", "--output", "my fix.patch")
    assert done.output == b"" and (repo.root / "my fix.patch").read_bytes() == patch.replace(
        b"fix.patch", b"'my fix.patch'"
    )
    assert "git apply 'my fix.patch'" in done.error


@pytest.mark.parametrize("cwd", [".", ".memory"])
@pytest.mark.parametrize("mode", ["--cone", "--no-cone", "--sparse-index"])
def test_a_file_outside_a_sparse_checkout(repo, mode, cwd):
    repo.commit(tree(b=note("b")) | {"web/AGENTS.md": "[b](../.memory/b.md)\n"})
    repo.git("sparse-checkout", "set", mode, ".memory")
    warning = repo.run("--propose", "--rename", "b", "c", cwd=cwd).error
    assert "the sparse checkout lacks `web/AGENTS.md`" in warning
    subprocess.run(re.search("First: (.*)", warning)[1], shell=True, cwd=repo.root / cwd, check=True)
    assert "sparse checkout" not in repo.run("--propose", "--rename", "b", "c").error
    repo.fix(operation=["--rename", "b", "c"])
    assert repo.read("web/AGENTS.md") == "[b](../.memory/c.md)\n"


def test_a_new_file_outside_a_sparse_checkout_is_added_as_told(repo):
    repo.commit({".cursor/rules/style.mdc": "Be brief.\n"}).git("sparse-checkout", "set", ".memory")
    done = repo.run("--propose", "--init")
    repo.git("apply", data=done.output)
    subprocess.run(re.search("so then: (.*)", done.error)[1], shell=True, cwd=repo.root, check=True)
    assert b"--agent-hook" in repo.git("show", ":.cursor/hooks.json").stdout


def test_a_staged_patch_goes_to_the_index_too(repo):
    repo.stage(tree(a=BROKEN, b=note("b"))).write({".memory/b.md": note("b", "[[A]]")})
    assert apply_as_told(repo.root, "--staged") == "git apply --index fix.patch"
    assert repo.git("show", ":.memory/a.md").stdout.decode() == repo.read(".memory/a.md") == MENDED
    assert "[[A]]" in repo.read(".memory/b.md")


@pytest.mark.parametrize(
    ("arguments", "fixed"),
    [
        ((), "abc"),
        (("--since", "HEAD"), "a"),
        ((".memory/b.md",), "b"),
        (("--select", "links"), "ab"),
        (("--ignore", "links"), "c"),
    ],
)
def test_flags_narrow_the_patch(repo, arguments, fixed):
    repo.commit(tree(a=MENDED, b=note("b", "[[A]]"), c=note("c", description="Rule: two"))).write(
        {".memory/a.md": BROKEN}
    )
    assert "".join(re.findall(r"^--- a/.memory/(.)\.md", repo.fix(*arguments).decode(), re.MULTILINE)) == fixed


@pytest.mark.parametrize("folder", ["docs/deep", ".memory"])
def test_from_a_subfolder(repo, folder):
    repo.stage(tree(a=BROKEN, b=note("b")) | {"docs/deep/x.txt": ""})
    apply_as_told(repo.root / folder)
    assert repo.read(".memory/a.md") == MENDED


def test_an_operation_reads_paths_from_the_current_folder(repo):
    repo.stage(tree(a=MENDED, b=note("b")))
    apply_as_told(repo.root / ".memory", "--rename", "./b.md", "sub/c.md")
    assert repo.read(".memory/sub/c.md") == note("b").replace("name: b", "name: c")


@pytest.mark.parametrize("texts", [(BROKEN, MENDED), (LEAKY, REDACTED)], ids=["text", "binary"])
@pytest.mark.parametrize("place", ["outside", "link out", "link within", "other repository", "no repository"])
def test_a_tree_elsewhere(repo, tmp_path, place, texts):
    home = repo.root if place == "link within" else tmp_path / "else where"
    folder = home / "kept/notes"
    folder.mkdir(parents=True)
    for name, text in {"MEMORY.md": index_of("a", "b"), "a.md": texts[0], "b.md": note("b")}.items():
        (folder / name).write_text(text, encoding="utf-8")
    if place == "other repository":
        Repo(home, "--object-format=sha256").commit({})
    if "link" in place:
        (repo.root / ".memory").symlink_to("kept/notes" if place == "link within" else folder)
    apply_as_told(home if place == "no repository" else repo.root, ".memory" if "link" in place else folder)
    assert (folder / "a.md").read_text(encoding="utf-8") == texts[1]


def share(repo, *roots):
    repo.write({"shared/a.md": BROKEN})
    for root in roots:
        repo.write({f"{root}/MEMORY.md": index_of("a", "b"), f"{root}/b.md": note("b")})
        (repo.root / root / "a.md").symlink_to("../" * (root.count("/") + 1) + "shared/a.md")
    return repo.stage({})


def test_a_shared_note_is_edited_once_at_its_real_path(repo):
    assert b"other trees may share" in share(repo, ".memory", "app/.memory").fix()
    assert repo.read("shared/a.md") == MENDED and (repo.root / ".memory/a.md").is_symlink()


def test_deleting_a_symlink_leaves_the_shared_note(repo):
    share(repo, ".memory").fix(operation=("--delete", "a"))
    assert repo.read("shared/a.md") == BROKEN and not (repo.root / ".memory/a.md").is_symlink()


def test_renaming_a_symlink_keeps_it_one(repo):
    share(repo, ".memory").fix(operation=("--rename", "a", "c"))
    assert repo.read(".memory/c.md") == BROKEN and (repo.root / ".memory/c.md").is_symlink()
    assert "would break in another folder" in repo.run("--propose", "--archive", "c").error


def test_a_note_shared_from_outside_is_left_alone(repo, tmp_path):
    (tmp_path / "a.md").write_text(BROKEN)
    repo.write({".memory/MEMORY.md": index_of("a", "b"), ".memory/b.md": note("b")})
    (repo.root / ".memory/a.md").symlink_to(tmp_path / "a.md")
    done = repo.run(".memory", "--propose")
    assert done.output == b"" and "change it there" in done.error


@pytest.mark.parametrize("object_format", ["sha1", "sha256"])
def test_a_secret_gets_a_forward_only_delta(tmp_path, object_format):
    repo = Repo(tmp_path, f"--object-format={object_format}").stage(tree(a=LEAKY))
    patch = repo.fix("--staged")
    ((kind, payload),) = binary_blocks(patch)
    assert kind == "delta" and b"[REDACTED]" in payload and b"Done" not in payload
    assert "#     -Use ********…\n#     +Use [REDACTED]…\n".encode() in patch
    assert repo.read(".memory/a.md") == REDACTED


@pytest.mark.parametrize("texts", [(BROKEN, MENDED), (LEAKY, REDACTED)], ids=["text", "binary"])
@pytest.mark.parametrize("arguments", [(), ("--staged",)])
@pytest.mark.parametrize("setting", ["autocrlf", "eol", "committed CRLF", "committed CRLF, text=auto"])
def test_converted_line_ends(repo, setting, arguments, texts):
    before, after = (text.replace("\n", "\r\n") for text in texts)
    if "committed" in setting:
        repo.commit({".memory/a.md": before})
    if setting in ("autocrlf", "committed CRLF"):
        repo.git("config", "core.autocrlf", "true")
    else:
        repo.write({".gitattributes": f"*.md {'text' if setting == 'eol' else 'text=auto'} eol=crlf\n"})
    repo.commit(tree(a=before, b=note("b"))).fix(*arguments)
    assert repo.read(".memory/a.md") == after


@pytest.mark.parametrize(
    "saved",
    [
        lambda text: codecs.BOM_UTF8 + text.encode(),
        lambda text: text.replace("\n", "\r").encode(),
        lambda text: text.replace("\n", "\r\n", 2).rstrip().encode(),
        lambda text: text.encode("utf-16"),
        lambda text: text.encode("utf-16-be"),
        lambda text: text.encode("cp1252"),
        lambda text: text.encode() + b"\xff\x0c\x1b[0m",
    ],
)
def test_no_other_byte_changes(repo, saved):
    repo.stage(tree(a=saved(f"{BROKEN}Déjà vu \n"), b=note("b"))).fix()
    assert (repo.root / ".memory/a.md").read_bytes() == saved(f"{MENDED}Déjà vu \n")


@pytest.mark.parametrize("name", ["a b", 'q"\\', "tab\t", "line\nend", "é語", "-x", "x b/y", "\udcff"])
@needs_posix("file modes")
def test_odd_file_names_and_modes(repo, name):
    path = f".memory/daily/{name}.md"
    repo.write(tree(b=note("b")) | {path: BROKEN})
    (repo.root / path).chmod(0o755)
    repo.stage({}).fix()
    # No patch writes a name that Windows refuses, so such a note can only be renamed.
    is_refused = not set(name).isdisjoint('"\t\n')
    repo.fix(operation=("--rename", path, "plain") if is_refused else ("--archive", path))
    moved = repo.root / (".memory/daily/plain.md" if is_refused else f".memory/archived/daily/{name}.md")
    assert moved.read_text() == MENDED and moved.stat().st_mode & 0o100


def test_a_new_index_does_not_take_line_ends_from_a_tree_with_a_shorter_name(repo):
    qa = ".claude/agent-memory/qa"
    repo.stage({f"{qa}/MEMORY.md": "# Index\r\n", f"{qa}-lead/a.md": note("a")}).fix()
    index = repo.read(f"{qa}-lead/MEMORY.md")
    assert "a.md" in index and "\r" not in index
