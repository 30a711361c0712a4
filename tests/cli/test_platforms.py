"""What differs on Windows and macOS: spellings of a path, drives, pipes and `~`."""

import json
import os
import subprocess
import sys
import tempfile
from pathlib import Path
from unicodedata import normalize

import pytest

import memlint

from support import Repo, github_token, note, run_memlint, tree, write_files
from support.platforms import ON_WINDOWS, require_folding

LEAKY = tree(deploy=note("deploy", github_token()), b=note("b"))
SECRET = ["secret .memory/deploy.md"]
# GitHub's Windows runners keep their own temporary folder on another drive than the system's.
DRIVES = [os.environ.get(name, "") for name in ("MEMLINT_OTHER_DRIVE", "RUNNER_TEMP")]


def found(cwd, *arguments, **options):
    done = run_memlint(cwd, "--format=json", *arguments, **options)
    assert done.status < 2, done.error
    return [f"{each['rule']} {each['path']}" for each in json.loads(done.output)["findings"]]


def start(cwd, *arguments, **options):
    options = {"input": b"", "stdout": subprocess.PIPE, "stderr": subprocess.PIPE} | options
    return subprocess.run([sys.executable, "-m", "memlint", *arguments], cwd=cwd, timeout=300, **options)


@pytest.fixture
def folding(tmp_path):
    require_folding(tmp_path, "a", "A")
    return tmp_path


@pytest.fixture(params=["folder", "repository"])
def project(request, folding):
    root = folding / "app"
    return Repo(root).commit(LEAKY).root if request.param == "repository" else write_files(root, LEAKY)


@pytest.mark.parametrize("typed", [".memory/Deploy.md", ".MEMORY/deploy.MD", ".Memory", "../APP/.memory/deploy.md"])
def test_a_path_in_another_case(project, typed):
    assert found(project, typed) == SECRET


def test_the_projects_folder_in_another_case(project):
    other = project.with_name("APP")
    assert found(other) == found(project, other) == found(project, str(other).lower()) == SECRET


def test_a_path_in_another_unicode_form(tmp_path):
    listed, typed = normalize("NFD", "café"), normalize("NFC", "café")
    require_folding(tmp_path, listed, typed)
    write_files(tmp_path, tree(**{listed: note("a", github_token())}))
    assert [each.split()[0] for each in found(tmp_path, f".memory/{typed}.md", "--select=secret")] == ["secret"]


@pytest.mark.parametrize("typed", [".memory/Deploy.md", "../APP/.MEMORY/deploy.md"])
def test_the_agent_hook_with_a_path_in_another_case(project, typed):
    token = github_token("new")
    write_files(project, {".memory/deploy.md": note("deploy", token)})
    written = {"file_path": os.path.normpath(project / typed), "content": note("deploy", token)}
    event = {"hook_event_name": "PostToolUse", "cwd": str(project), "tool_name": "Write", "tool_input": written}
    done = run_memlint(project, "--agent-hook", stdin=json.dumps(event).encode())
    assert "[secret]" in done.text + done.error


def test_names_whose_case_on_disk_is_not_gits(folding):
    repo = Repo(folding / "app").commit(LEAKY)
    for old, new in ((".memory/deploy.md", ".memory/DEPLOY.md"), (".memory", ".Memory")):
        (repo.root / old).rename(repo.root / "aside")
        (repo.root / "aside").rename(repo.root / new)
    for paths in ([], [".memory"], [".Memory/DEPLOY.md"], [".memory/deploy.md"]):
        assert found(repo.root, *paths) == SECRET
    (repo.root / ".Memory/new.md").write_text(note("new", github_token("new")), encoding="utf-8")
    assert found(repo.root, "--select=secret") == [*SECRET, "secret .memory/new.md"]


def test_names_that_differ_only_in_case_stay_apart_where_the_system_keeps_them_so(repo):
    repo.commit(LEAKY | {".gitignore": "Deploy.md\n"}).write({".memory/Deploy.md": note("other")})
    assert found(repo.root, ".memory/Deploy.md", "--select=secret") == []
    assert found(repo.root, ".memory/deploy.md", "--select=secret") == SECRET


def test_a_tilde_is_the_home_folder(tmp_path, monkeypatch):
    write_files(tmp_path, tree(a=note("a", f"[[gone]] {github_token()}")) | {"c.toml": 'ignore = ["secret"]\n'})
    monkeypatch.chdir(tmp_path)
    for name in ("HOME", "USERPROFILE"):
        monkeypatch.setenv(name, str(tmp_path))
    done = run_memlint(tmp_path, "~/.memory", "--config=~/c.toml", "--output=~/out", "--report", "json=~/out.json")
    assert (done.status, done.error) == (1, "")
    assert b"[dangling-wikilink]" in (tmp_path / "out").read_bytes()
    assert len(json.loads((tmp_path / "out.json").read_bytes())["findings"]) == 1
    assert [each.rule for each in memlint.lint("~/.memory", config="~/c.toml").findings] == ["dangling-wikilink"]


@pytest.mark.skipif(not ON_WINDOWS, reason="other systems' shells expand `*`")
def test_a_star_is_expanded(tmp_path):
    assert found(write_files(tmp_path, LEAKY), r".memory\d*.md") == SECRET


def test_a_pipe_gets_utf8(tmp_path):
    write_files(tmp_path, tree(部署=note("a", "[[gone]]")))
    env = os.environ | {"PYTHONIOENCODING": "cp1252"}
    assert "部署.md:7" in start(tmp_path, env=env).stdout.decode()
    assert "漢.md" in start(tmp_path, "漢.md", env=env).stderr.decode()


@pytest.mark.parametrize(
    ("flag", "status"), [("--verbose", 1), ("--format=json", 1), ("--list-rules", 0), ("--help", 0)]
)
def test_a_closed_pipe_keeps_the_status_and_says_nothing(tmp_path, flag, status):
    reader, writer = os.pipe()
    os.close(reader)
    done = start(write_files(tmp_path, LEAKY), flag, stdout=writer)
    os.close(writer)
    assert (done.returncode, done.stderr) == (status, b"")


@pytest.fixture
def other_drive(tmp_path):
    drive = next((each for each in DRIVES if Path(each).drive not in ("", tmp_path.drive)), None)
    if not drive:
        pytest.skip("needs a second drive, named in MEMLINT_OTHER_DRIVE")
    with tempfile.TemporaryDirectory(dir=drive) as folder:
        yield Path(folder)


def test_a_tree_on_another_drive(tmp_path, other_drive):
    root = write_files(other_drive, LEAKY) / ".memory"
    assert found(tmp_path, root) == [f"secret {root.as_posix()}/deploy.md"]
    assert (root / "deploy.md").as_uri() in run_memlint(tmp_path, root, "--format=sarif").text
    for flags in (["--summary"], ["--graph"], ["--propose"], ["--propose", "--rename", "b", "c"]):
        done = run_memlint(tmp_path, root, *flags)
        assert (done.status, bool(done.output)) == (0, True), done.error


def test_a_config_on_another_drive(tmp_path, other_drive):
    config = write_files(other_drive, {"c.toml": 'ignore = ["secret"]\n'}) / "c.toml"
    assert found(write_files(tmp_path, LEAKY), "--config", config) == []


def test_a_commit_with_a_config_on_another_drive(repo, other_drive):
    config = write_files(other_drive, {"c.toml": ""}) / "c.toml"
    repo.commit(LEAKY).stage({"src/m.py": "x\n"})
    done = run_memlint(repo.root, "--pre-commit", "--config", config, env={"GIT_INDEX_FILE": ".git/index"})
    assert done == (0, b"", "")
