"""The quick way out is taken when it can be, and only then."""

import os
import subprocess
import sys

import pytest

from memlint.cli.shortcut import commit_is_harmless

from support import Repo, github_token, note, tree

COMMIT = {"GIT_INDEX_FILE": ".git/index"}
LEAK = f"{github_token()}\n"
NOTES = tree("docs/notes", a=note("a"))
TREE = '[[tree]]\npath = "docs/notes"\n'
GROUNDWORK = ".groundwork/memory-loop.json"
MANIFEST = "# Map\n\n## Hub Map\n"


@pytest.fixture
def is_harmless(monkeypatch):
    def is_harmless(repo, *arguments):
        with monkeypatch.context() as patch:
            patch.chdir(repo.root)
            patch.setenv("GIT_INDEX_FILE", ".git/index")
            return commit_is_harmless(["--pre-commit", *arguments])

    return is_harmless


def commit_with_links(repo, files):
    """A value that starts with `->` is a symlink's target."""
    links = {path: text[2:] for path, text in files.items() if text[:2] == "->"}
    repo.write({path: text for path, text in files.items() if path not in links})
    for path, target in links.items():
        (repo.root / path).parent.mkdir(parents=True, exist_ok=True)
        (repo.root / path).symlink_to(target)
    return repo.commit({})


@pytest.mark.parametrize(
    ("base", "path", "arguments"),
    [
        ({}, ".memory/x.json", ""),
        ({}, "pkg/.serena/memories/x.md", ""),
        ({}, ".claude/agent-memory/reviewer/x.md", ""),
        ({}, "docs/memory/MEMORY.md", ""),
        (NOTES | {".memlint.toml": TREE}, "docs/notes/x.txt", ""),
        (NOTES | {".memlint.toml": TREE.encode("utf-16")}, "docs/notes/x.txt", ""),
        (NOTES | {".memlint.toml": "tree = [{path = './docs\\notes/'}]"}, "docs/notes/x.txt", ""),
        (NOTES | {".memlint.toml": "tree = [{path = '.'}]"}, "x.txt", ""),
        (NOTES | {"pyproject.toml": TREE.replace("tree", "tool.memlint.tree")}, "docs/notes/x.txt", ""),
        (NOTES | {"ci/lint.toml": TREE}, "docs/notes/x.txt", "--config ci/lint.toml"),
        (NOTES | {"ci/lint.toml": TREE, ".memlint.toml": "->ci/lint.toml"}, "docs/notes/x.txt", ""),
        (NOTES | {".memlint.toml": TREE, "docs/notes/x.md": "->../../x.md", "x.md": "Ok.\n"}, "x.md", ""),
        (tree("real/notes", a=note("a")) | {".memlint.toml": TREE, "docs": "->real"}, "real/notes/x.txt", ""),
        ({".memlint.toml": '[[tree]]\npath = "caf\u00e9"'}, "cafe\u0301/x.md", ""),
        (NOTES, "docs/notes/x.txt", "docs/notes"),
        (NOTES | {".memory": "->docs/notes"}, "docs/notes/x.txt", ""),
        (NOTES | {".claude/agent-memory": "->../docs"}, "docs/notes/x.txt", ""),
        (NOTES | {".memory/x.md": "->../docs/notes/a.md"}, "docs/notes/a.md", ""),
        (NOTES | {".memory/shared": "->../docs"}, "docs/notes/x.txt", ""),
        ({"_MANIFEST.md": MANIFEST}, "shop/x.md", ""),
        ({"w/_MANIFEST.md": MANIFEST}, "w/x.txt", "--profile claude"),
        ({"w/_MANIFEST.md": MANIFEST, "w/x.md": "->../x.txt", "x.txt": "Ok.\n"}, "x.txt", ""),
        (NOTES | {GROUNDWORK: '{"extraMemoryDirs": ["docs/notes"]}'}, "docs/notes/x.txt", ""),
        (tree(a=note("a")) | {GROUNDWORK: '{"habitsPath": "HABITS.md"}'}, "HABITS.md", ""),
    ],
)
def test_a_leak_into_any_tree_is_caught(repo, base, path, arguments):
    commit_with_links(repo, base).stage({path: LEAK})
    assert any(each.startswith("secret") for each in repo.findings("--pre-commit", *arguments.split(), env=COMMIT))
    assert repo.run("--pre-commit", *arguments.split(), env=COMMIT).status == 1


@pytest.mark.parametrize("root", [".memory", "memory", ".serena/memories", ".claude/agent-memory/reviewer"])
def test_a_tree_that_is_a_repository_of_its_own(tmp_path, root):
    repo = Repo(tmp_path / root).commit(tree(".", a=note("a"))).stage({"x.txt": LEAK})
    assert repo.run("--pre-commit", env=COMMIT).status == 1


@pytest.mark.parametrize(
    ("base", "arguments"),
    [
        ({}, ""),
        ({}, "--fail-on warning --ignore=home-path --extend-select stale-note,conventions -q --harness auto"),
        (NOTES | {".memlint.toml": TREE, "bin/run": "->../src/m.py"}, ""),
        (NOTES | {"ci/lint.toml": TREE}, "--config=ci/lint.toml"),
        ({"pyproject.toml": '[project]\nname = "tree"\n', "src/BUILD_MANIFEST.md": MANIFEST}, ""),
        ({"w/_MANIFEST.md": MANIFEST, GROUNDWORK: '{"memoryReviewDays": 30}'}, ""),
    ],
)
def test_a_source_commit_is_harmless(repo, is_harmless, base, arguments):
    links = "[a](/lib/gone.py) [b](lib/new.py) [c](../lib/new.py#x) [d](../README.md#old) `lib/new.py` [[new.py]]"
    commit_with_links(repo, tree(a=note("a", links)) | {"src/m.py": "x\n", "README.md": "# Old\n"} | base)
    repo.stage({"src/m.py": "y\n", "lib/new.py": LEAK, "README.md": "# New\n"})
    assert is_harmless(repo, *arguments.split())
    assert repo.findings("--pre-commit", *arguments.split(), env=COMMIT) == []


@pytest.mark.parametrize(
    ("change", "arguments"),
    [
        ({"src/m.py": None}, ""),
        ({".gitignore": "out/\n"}, ""),
        ({".pre-commit-config.yaml": "repos: []\n"}, ""),
        ({"lint.toml": "typo = 1\n"}, "--config ./lint.toml"),
        ({}, "--verbose"),
        ({}, "--since HEAD~"),
        ({}, "--format json"),
        ({}, "--report json=out.json"),
        ({}, "--select"),
        ({}, "--unknown"),
    ],
)
def test_what_needs_a_full_run(repo, is_harmless, change, arguments):
    repo.commit(tree(a=note("a")) | {"src/m.py": "x\n"}).stage({"src/new.py": "y\n"} | change)
    assert not is_harmless(repo, *arguments.split())


def test_adding_an_ignored_target_is_harmless(repo, is_harmless):
    repo.commit(tree(a=note("a", "[r](out/r.txt)")) | {".gitignore": "out/\n"})
    repo.write({"out/r.txt": "x\n"}).git("add", "--force", "out")
    assert is_harmless(repo)
    assert repo.findings("--pre-commit", env=COMMIT) == []


def test_a_git_in_the_checkout_is_never_started(repo):
    repo.commit(tree(a=note("a")) | {"git": "#!/bin/sh\necho > started\n"}).stage({"src/m.py": "x\n"})
    (repo.root / "git").chmod(0o755)
    # Windows searches the current folder first, as these two entries make any system do.
    env = COMMIT | {"PATH": os.pathsep.join([".", "", os.environ["PATH"]])}
    repo.git("branch", "side")
    assert [repo.run(*flags, env=env).status for flags in (["--pre-commit"], [])] == [0, 0]
    assert repo.commit({}).run("--since", "side", env=env).status == 0
    assert not (repo.root / "started").exists()


def hook_and_its_modules(repo):
    script = "import sys; from memlint.cli import main; print(main(['--pre-commit']), *sys.modules)"
    done = subprocess.run([sys.executable, "-c", script], cwd=repo.root, env=os.environ | COMMIT, capture_output=True)
    status, *modules = done.stdout.decode().split()
    return status, modules


def test_the_shortcut_loads_next_to_nothing(repo):
    status, modules = hook_and_its_modules(repo.commit(tree(a=note("a"))).stage({"src/m.py": "x\n"}))
    assert status == "0"
    assert not {"argparse", "git", "yaml", "tomllib", "memlint.engine", "memlint.rules"}.intersection(modules)


def test_an_edit_that_passes_loads_no_parser_of_flags_no_output_and_no_history(repo):
    repo.commit(tree(a=note("a"), b=note("b", "See [[a]].")))
    repo.stage({".memory/b.md": note("b", "See [[a]].\n\nAnd more.")})
    status, modules = hook_and_its_modules(repo)
    assert (status, "memlint.rules" in modules) == ("0", True)
    own = "report output fixes.entry_place fixes.index_split source.log graph.repository detect.formats"
    others = "argparse git hashlib json pathspec rapidfuzz tomllib weakref yaml"
    assert not {*(f"memlint.{name}" for name in own.split()), *others.split()}.intersection(modules)
