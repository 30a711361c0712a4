"""Real commits, through real hooks."""

import os
import re
import shlex
import shutil
import subprocess
import sys
import sysconfig

import pytest
import yaml

from support import PROJECT, Repo, index_of, note, tree

A, B, INDEX = ".memory/a.md", ".memory/b.md", ".memory/MEMORY.md"
HEALTHY = tree(a=note("a", "See [[b]] and [m](../src/m.py)."), b=note("b")) | {"src/m.py": "x\n"}
BROKEN = {B: note("b", "[[gone]]")}


def attempt(repo, *command):
    """Whether git made a commit, and what it printed."""
    before = repo.git("rev-parse", "HEAD", check=False).stdout
    done = repo.git(*command, "-m", "Try", check=False)
    return repo.git("rev-parse", "HEAD", check=False).stdout != before, (done.stdout + done.stderr).decode()


def assert_blocked(repo, *command, at=f"{B}:7:1: error[dangling-wikilink]"):
    made, output = attempt(repo, *command)
    assert not made, output
    assert at in output
    return output


def assert_passes(repo, *command):
    made, output = attempt(repo, *command)
    assert made, output
    assert "Passed" in output
    assert "Checked" not in output


@pytest.fixture
def runner(repo, install):
    runner = install()
    repo.commit(HEALTHY)
    return runner


@pytest.fixture
def hooked(runner):
    return runner.repo


def test_the_first_commit(repo, install):
    install()
    assert_blocked(repo.stage(HEALTHY | BROKEN), "commit")
    assert_passes(repo.stage(HEALTHY), "commit")


def test_a_commit_that_only_deletes(hooked):
    assert_blocked(hooked.stage({"src/m.py": None}), "commit", at=f"{A}:7:15: error[dangling-link]")


@pytest.mark.parametrize("how", [["-a"], [B]])
def test_a_commit_that_stages_for_itself(hooked, how):
    assert_blocked(hooked.write(BROKEN), "commit", *how)


def test_a_commit_of_one_path_ignores_what_else_is_staged(hooked):
    assert_passes(hooked.stage(BROKEN).write({A: note("a", "Fine.")}), "commit", A)


def test_a_partly_staged_file(hooked):
    assert_blocked(hooked.stage(BROKEN).write({B: note("b", "Mended.")}), "commit")
    assert_passes(hooked.stage({}).write(BROKEN), "commit")


def test_a_link_to_an_untracked_note(hooked):
    assert_blocked(hooked.stage(BROKEN).write({".memory/gone.md": note("gone")}), "commit")


def test_a_clean_commit_beside_old_faults(hooked):
    assert_passes(hooked.commit(BROKEN).stage({B: note("b", "More.\n\n[[gone]]")}), "commit")
    assert_passes(hooked.stage({"src/m.py": "y\n"}), "commit")


def test_a_warning_is_shown_and_does_not_block(hooked):
    made, output = attempt(hooked.stage({B: note("b", "[[a#nowhere]]")}), "commit")
    assert (made, "warning[dangling-anchor]" in output) == (True, True)


def test_arguments(repo, install):
    install(arguments=["--fail-on", "warning"])
    repo.commit(HEALTHY).stage({B: note("b", "[[a#nowhere]]")})
    assert_blocked(repo, "commit", at="warning[dangling-anchor]")


def test_a_linked_worktree(hooked, tmp_path):
    hooked.git("worktree", "add", "--quiet", "../linked")
    linked = Repo(tmp_path / "linked")
    assert_blocked(linked.write(BROKEN), "-C", "src", "commit", "-a")
    assert_passes(linked.write({B: note("b", "Fine.")}), "commit", "-a")


def diverge(repo, ours, theirs):
    repo.git("checkout", "--quiet", "-b", "topic")
    repo.commit(theirs).git("checkout", "--quiet", "main")
    return repo.commit(ours)


def test_a_merge_brings_nothing_new_from_either_parent(hooked):
    assert_passes(diverge(hooked, {A: note("a", "[[lost]]")}, BROKEN), "merge", "topic")


def test_a_clean_merge_that_breaks_a_link(hooked):
    diverge(hooked, {B: note("b", "[[a]]")}, {A: None, INDEX: index_of("b")})
    assert_blocked(hooked, "merge", "topic")


def test_a_conflicted_merge(hooked):
    diverge(hooked, {B: note("b", "[[ours]]")}, {B: note("b", "[[theirs]]")}).git("merge", "topic", check=False)
    assert_blocked(hooked.stage({}), "commit", at="error[conflict-marker]")
    assert_passes(hooked.stage({B: note("b", "[[ours]]\n[[theirs]]")}), "commit")


def test_all_files_reads_tracked_files_from_the_disk(runner):
    runner.repo.commit(BROKEN).write({A: note("a", "[[lost]]"), ".memory/new.md": note("new", "[[unread]]")})
    status, output = runner.run("run", "--all-files")
    assert (status, "2 errors" in output, "unread" in output) == (1, True, False)


def test_from_ref(runner):
    runner.repo.commit({A: note("a", "[[lost]]")}).commit(BROKEN)
    status, output = runner.run("run", "--from-ref", "HEAD~", "--to-ref", "HEAD")
    assert (status, "[[gone]]" in output, "[[lost]]" in output) == (1, True, False)


def assert_guards(repo):
    repo.commit(HEALTHY | {A: note("a", "[[b]] [[old]]")})
    assert_blocked(repo.write(BROKEN), "commit", "-a")
    output = assert_blocked(repo.stage({B: None, INDEX: index_of("a")}), "commit", at=f"{A}:7:1: error")
    assert "1 new error" in output
    made, output = attempt(repo.stage(tree(a=note("a", "[[old]]"), b=note("b"))), "commit")
    assert (made, "Checked" in output) == (True, False)


def test_a_plain_git_hook(repo):
    repo.write({".git/hooks/pre-commit": f"#!/bin/sh\nexec {shlex.quote(sys.executable)} -m memlint --pre-commit\n"})
    (repo.root / ".git/hooks/pre-commit").chmod(0o755)
    assert_guards(repo)


def test_prek(repo, install):
    install("prek")
    assert_guards(repo)


def snippet(page, holding):
    """The first code block of a page that has this text."""
    blocks = re.findall(r"(?s)```\w+\n(.*?)```", (PROJECT / page).read_text(encoding="utf-8"))
    return next(block for block in blocks if holding in block)


def assert_guards_merges(repo):
    repo.commit(HEALTHY)
    assert_blocked(diverge(repo, {B: note("b", "[[a]]")}, {A: None, INDEX: index_of("b")}), "merge", "topic")


def test_the_manuals_config_guards_merges(repo, install):
    runner = install()
    runner.run("uninstall", "--hook-type=pre-commit", "--hook-type=pre-merge-commit")
    here = yaml.safe_load(repo.read(".pre-commit-config.yaml"))
    repo.stage({".pre-commit-config.yaml": yaml.safe_dump(yaml.safe_load(snippet("docs/hook.md", "repos:")) | here)})
    runner.run("install")
    assert_guards_merges(repo)


@pytest.mark.parametrize("check", [assert_guards, assert_guards_merges])
@pytest.mark.parametrize("manager", ["git", "husky", "lefthook"])
def test_the_manuals_recipes(repo, monkeypatch, manager, check):
    if not shutil.which(manager):
        pytest.skip(f"{manager} is not on PATH")
    monkeypatch.setenv("PATH", sysconfig.get_path("scripts"), prepend=os.pathsep)
    if manager == "lefthook":
        repo.write({"lefthook.yml": snippet("docs/hook.md", "commands:")})
        script = "lefthook install"
    elif manager == "husky":
        script = "husky\n" + snippet("docs/hook.md", ".husky/")
    else:
        script = snippet("docs/hook.md", ".git/hooks/")
    subprocess.run(["sh", "-ec", script], cwd=repo.root, check=True)
    check(repo)


def test_a_rebase_runs_no_hook_and_since_finds_what_it_broke(hooked):
    diverge(hooked, {A: None, INDEX: index_of("b")}, {B: note("b", "[[a]]")}).git("rebase", "main", "topic")
    assert hooked.findings("--since", "main") == [f"dangling-wikilink {B}:7"]


def test_a_commit_that_only_deletes_under_lefthook(repo, monkeypatch):
    if not shutil.which("lefthook"):
        pytest.skip("lefthook is not on PATH")
    monkeypatch.setenv("PATH", sysconfig.get_path("scripts"), prepend=os.pathsep)
    repo.commit(HEALTHY | {"lefthook.yml": snippet("docs/hook.md", "commands:")})
    subprocess.run(["lefthook", "install"], cwd=repo.root, check=True)
    assert_blocked(repo.stage({B: None}), "commit", at=f"{A}:7:5: error")
