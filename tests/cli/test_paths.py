import json

import pytest

from memlint.output import FORMATS

from support import Repo, index_of, note, run_memlint, tree

FAULTY = {"a": note("a", "[[b]] [[gone]]"), "b": note("b", "[[lost]]")}
NESTED = {
    "notes/MEMORY.md": index_of("a", "x/b"),
    "notes/a.md": FAULTY["a"],
    "notes/x/b.md": note("b", "[[a]] [[lost]]"),
}


def paths_in(report):
    return " ".join(each["path"] for each in report["findings"])


@pytest.mark.parametrize(
    ("cwd", "named", "roots", "reported"),
    [
        ("src", "", ".memory pkg/.memory", ".memory/a.md .memory/b.md pkg/.memory/a.md pkg/.memory/b.md"),
        (".", ".", ".memory pkg/.memory", ".memory/a.md .memory/b.md pkg/.memory/a.md pkg/.memory/b.md"),
        (".", ".memory/", ".memory", ".memory/a.md .memory/b.md"),
        (".", "pkg", "pkg/.memory", "pkg/.memory/a.md pkg/.memory/b.md"),
        ("pkg/.memory", ".", "pkg/.memory", "pkg/.memory/a.md pkg/.memory/b.md"),
        ("src", "../.memory/a.md", ".memory", ".memory/a.md"),
        (".", ".memory/a.md .memory .memory/a.md", ".memory", ".memory/a.md .memory/b.md"),
        (".", ".memory/a.md --verbose pkg/.memory/b.md", ".memory pkg/.memory", ".memory/a.md pkg/.memory/b.md"),
        ("..", "repo/.memory/a.md", ".memory", ".memory/a.md"),
        (".", "notes", "notes", "notes/a.md notes/x/b.md"),
        (".", "notes/x/b.md", "notes", "notes/x/b.md"),
        (".", "notes/x notes", "notes", "notes/a.md notes/x/b.md"),
        (".", "ignored", "ignored", "ignored/a.md ignored/b.md"),
        (".", "ignored/a.md", "ignored", "ignored/a.md"),
        (".", "../outside", "../outside", "../outside/a.md ../outside/b.md"),
        (".", "../outside/a.md .memory/b.md", "../outside .memory", "../outside/a.md .memory/b.md"),
        (".", "src src/m.py", "", ""),
    ],
)
def test_what_a_path_covers(repo, cwd, named, roots, reported):
    for root in (".memory", "pkg/.memory", "ignored", "../outside"):
        repo.write(tree(root, **FAULTY))
    report = repo.commit(NESTED | {"src/m.py": "", ".gitignore": "ignored/\n"}).report(*named.split(), cwd=cwd)
    assert " ".join(each["root"] for each in report["trees"]) == roots
    assert paths_in(report) == reported


def test_a_path_in_an_inner_tree_leaves_the_outer_one_out(repo):
    repo.write(tree(**FAULTY) | {"_MANIFEST.md": "## Hub Map\n"})
    assert [each["root"] for each in repo.report(".memory/a.md")["trees"]] == [".memory"]


def test_a_dot_folder_of_a_memex_workspace_can_be_named(repo):
    repo.write(tree(".notes", **FAULTY) | {"_MANIFEST.md": "## Hub Map\n"})
    assert paths_in(repo.report(".notes")) == ".notes/a.md .notes/b.md"


def test_dots_after_a_symlink_lead_where_the_shell_s_would(repo):
    repo.write(tree("pkg/.memory", **FAULTY) | {"pkg/src/m.py": ""})
    (repo.root / "link").symlink_to("pkg/src")
    assert paths_in(repo.report("link/../.memory/a.md")) == "pkg/.memory/a.md"


def test_a_path_that_starts_with_a_dash(repo):
    assert paths_in(repo.write(tree("-notes", **FAULTY)).report("--", "-notes/a.md")) == "-notes/a.md"


def test_outside_git_the_current_folder_is_the_root(repo, tmp_path):
    repo.write(tree("../plain/pkg/.memory", **FAULTY) | {"../plain/.memlint.toml": 'exclude = ["b.md"]'})
    assert paths_in(json.loads(run_memlint(tmp_path / "plain", "--format=json").output)) == "pkg/.memory/a.md"


def test_a_tree_of_another_repository_resolves_its_links_there(repo, tmp_path):
    Repo(tmp_path / "other").commit(tree(a=note("a", "[m](../src/m.py) [x](../src/gone.py)")) | {"src/m.py": ""})
    assert repo.findings("../other/.memory") == ["dangling-link ../other/.memory/a.md:7"]


@pytest.mark.parametrize("name", FORMATS)
def test_no_tree(repo, name):
    done = repo.commit({"README.md": "[[gone]]\n"}).run("--format", name)
    assert done.status == 0
    assert str(repo.root) in done.error
    assert ".serena/memories/" in done.error
    if name in ("json", "sarif", "gitlab"):
        assert json.loads(done.output) is not None


def test_the_hook_is_silent_without_a_tree(repo):
    assert repo.stage({"README.md": "Hi\n"}).run("--pre-commit", env={"GIT_INDEX_FILE": ".git/index"}) == (0, b"", "")


def test_a_note_under_a_manifest_in_capitals_outside_git(tmp_path):
    files = {"_MANIFEST.MD": "## Hub Map\n", "memory/a.md": "[[b]]\n", "b.md": "Text.\n"}
    for name, text in files.items():
        (tmp_path / "work" / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / "work" / name).write_text(text)
    (tmp_path / "elsewhere").mkdir()
    assert run_memlint(tmp_path / "elsewhere", "--quiet", "../work/memory/a.md") == (0, b"", "")
