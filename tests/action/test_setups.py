"""Container jobs, self-hosted runners and partial clones."""

import os
import subprocess
import sys
import sysconfig
from pathlib import Path

import pytest

OLD_FAULT = {".memory/deploy.md": "# Deploy\n\nTag the commit, as in [[long-gone]].\n"}
NEW_FAULT = {".memory/deploy.md": OLD_FAULT[".memory/deploy.md"] + "\nThen see [[nowhere]].\n"}
BLOBLESS = {"depth": 0, "options": ["--filter=blob:none"]}


def outcome(job):
    return job.failed_step, job.outputs["errors"], job.outputs["existing"]


def give_away(github):
    """Hands the workspace to another user. Returns the job's global config, which the remote is reached through."""
    config = github.folder / ('a "home"' if os.name == "posix" else "a home") / ".gitconfig"
    config.parent.mkdir()
    remote = github.remote.path
    path = remote.as_posix()
    config.write_text(f'[safe]\ndirectory = {path}\n[url "{remote.as_uri()}"]\ninsteadOf = {path}.alias\n')
    github.clone.git("remote", "set-url", "origin", f"{path}.alias")
    github.variables["HOME"] = str(config.parent)
    if os.name == "posix" and os.geteuid() == 0:
        subprocess.run(["chown", "-R", "4321", github.clone.path], check=True)
    else:
        github.variables["GIT_TEST_ASSUME_DIFFERENT_OWNER"] = "1"
    return config


@pytest.mark.parametrize(("path", "folder", "is_named"), [("", ".", False), ("code", "code/.memory", True)])
def test_a_checkout_that_another_user_owns(github, monkeypatch, path, folder, is_named):
    github.author.commit(OLD_FAULT)
    event = github.open_pull_request(NEW_FAULT)
    github.check_out("refs/pull/1/merge", path=path)
    config = give_away(github)
    monkeypatch.setenv("GIT_CONFIG_GLOBAL", str(config)) if is_named else monkeypatch.delenv("GIT_CONFIG_GLOBAL")
    before = config.read_text()
    job = github.run("pull_request", event, working_directory=folder)
    assert outcome(job) == ("verdict", "1", "1"), job.log
    assert job.uploads[0]["checkout_path"] == str(github.clone.path.resolve())
    assert config.read_text() == before


def test_a_repository_above_the_workspace_is_not_trusted(github):
    github.check_out()
    give_away(github)
    github.workspace /= ".memory"
    job = github.run("push", github.push_event(github.first))
    assert job.failed_step == "base"
    assert "another user owns it" in job.log
    assert "permission" not in job.log


def test_a_python_that_cannot_find_its_library(github):
    name = sysconfig.get_config_var("INSTSONAME") or "none"
    program = Path(sys.executable).resolve().read_bytes()
    if sys.platform != "linux" or name.encode() + b"\0" not in program:
        pytest.skip("this Python has no shared library")
    # Under another name, the library is nowhere that the loader looks.
    moved, prefix = name.replace("python", "nohtyp"), github.folder / "tool cache"
    for folder in ("bin", "lib"):
        (prefix / folder).mkdir(parents=True)
    (prefix / "lib" / moved).symlink_to(Path(sysconfig.get_config_var("LIBDIR"), name))
    (prefix / "lib" / Path(os.__file__).parent.name).symlink_to(Path(os.__file__).parent)
    python = prefix / "bin/python"
    python.write_bytes(program.replace(name.encode(), moved.encode()))
    python.chmod(0o755)
    assert moved.encode() in subprocess.run([python, "-V"], capture_output=True).stderr
    github.python = str(python)
    github.check_out()
    job = github.run(install=True)
    assert outcome(job) == (None, "0", "0"), job.log


@pytest.mark.parametrize("depth", [0, 10])
@pytest.mark.parametrize("leave_out", ["blob:none", "tree:0"])
def test_a_partial_clone_that_has_the_base_commit(github, depth, leave_out):
    before = github.author.commit(OLD_FAULT, count=12)
    github.author.commit(NEW_FAULT)
    github.check_out(depth=depth, options=[f"--filter={leave_out}"])
    job = github.run("push", github.push_event(before))
    assert outcome(job) == ("verdict", "1", "1"), job.log


def test_a_partial_clone_gets_what_changed_but_no_bulk_and_no_older_version(github):
    code = "".join(f"step_{number}()\n" for number in range(40))
    edited = ["CLAUDE.md", "web/package.json", "Makefile", "justfile"]
    large = ["data/dump.csv", ".memory/files/log.txt"]
    oldest = github.author.commit({"Makefile": "# Oldest\n"})
    before = github.author.commit({name: f"# {name}\n" for name in edited + large} | {"src/old.py": code})
    github.author.commit(
        dict.fromkeys(edited, "{}\n")
        | dict.fromkeys(large, "x" * 4_000_001)
        | {"src/old.py": None, "src/new.py": code + "end()\n"}
    )
    github.check_out(**BLOBLESS)
    job = github.run("push", github.push_event(before))
    assert job.outputs["errors"], job.log
    listed = github.clone.git("rev-list", "--objects", "--missing=print", "HEAD").split("\n")
    absent = github.author.git("rev-parse", f"{oldest}:Makefile", f"{before}:data/dump.csv").split()
    assert {line[1:] for line in listed if line.startswith("?")} == set(absent)
