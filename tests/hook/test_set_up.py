"""After `--init`, and the command that it prints, a bad commit is blocked."""

import os
import shutil
import subprocess
import sysconfig

import pytest

from support import note, tree
from support.origin import GITHUB, from_git, install_record


def set_up(repo, files, command):
    repo.commit(tree(a=note("a"), b=note("b")) | files)
    done = repo.run("--propose", "--init")
    repo.git("apply", data=done.output)
    if command:
        assert f"{command}`" in done.error
        subprocess.run([shutil.which(command.split()[0]), *command.split()[1:]], cwd=repo.root, check=True)
    repo.stage({}).git("commit", "-m", "Set up")


def assert_guards(repo):
    repo.git("switch", "--create", "topic")
    repo.commit({".memory/a.md": note("a", "[[b]]")}).git("switch", "main")
    blocked = repo.stage({".memory/a.md": note("a", "[[gone]]")}).git("commit", "-m", "Bad", check=False)
    assert blocked.returncode and b"dangling-wikilink" in blocked.stdout + blocked.stderr
    repo.commit(tree(a=note("a")) | {".memory/b.md": None})
    blocked = repo.git("merge", "--no-edit", "topic", check=False)
    assert blocked.returncode and b"dangling-wikilink" in blocked.stdout + blocked.stderr


@pytest.fixture(autouse=True)
def on_path(monkeypatch, tmp_path):
    monkeypatch.setenv("PATH", sysconfig.get_path("scripts"), prepend=os.pathsep)
    monkeypatch.setenv("PRE_COMMIT_HOME", str(tmp_path / "pre-commit"))


def test_the_pinned_hook(repo, published, monkeypatch, tmp_path):
    install_record(monkeypatch, tmp_path, from_git(commit=published.git("rev-parse", "HEAD").stdout.decode().strip()))
    for name, value in {"COUNT": "1", "KEY_0": f"url.{published.root.as_uri()}.insteadOf", "VALUE_0": GITHUB}.items():
        monkeypatch.setenv(f"GIT_CONFIG_{name}", value)
    set_up(repo, {}, "pre-commit install")
    assert GITHUB in repo.read(".pre-commit-config.yaml")
    assert_guards(repo)


def test_the_installed_command_beside_other_hooks(repo, monkeypatch, tmp_path):
    install_record(monkeypatch, tmp_path, None)
    config = "repos:\n- repo: local\n  hooks:\n  - {id: v, name: v, entry: git version, language: system}\n"
    set_up(repo, {".pre-commit-config.yaml": config}, "pre-commit install")
    assert_guards(repo)


def test_a_folder_of_hooks_whose_script_ends_early(repo):
    repo.write({".githooks/pre-commit": "#!/bin/sh\n# Ours\nexec true\n"}).git("config", "core.hooksPath", ".githooks")
    (repo.root / ".githooks/pre-commit").chmod(0o755)
    set_up(repo, {}, "")
    assert not (repo.root / ".pre-commit-config.yaml").exists()
    assert_guards(repo)


@pytest.mark.parametrize(
    ("files", "command"),
    [
        ({".husky/pre-commit": "true"}, "husky"),
        ({"lefthook.yml": "pre-commit:\n  commands:\n    ours:\n      run: 'true'\n"}, "lefthook install"),
        ({".lefthook.yaml": "pre-commit:\n  jobs:\n    - run: 'true'\n"}, "lefthook install"),
    ],
)
def test_other_managers(repo, files, command):
    if not shutil.which(command.split()[0]):
        pytest.skip(f"{command.split()[0]} is not on PATH")
    set_up(repo, files, command)
    assert_guards(repo)
