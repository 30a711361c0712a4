"""A target that only lacks a `git add`, and the commands that a blocked commit suggests."""

import re
import shlex
import subprocess
import sys

import pytest

from support import github_token, index_of, note, tree

A, NEW, INDEX = ".memory/a.md", ".memory/new.md", ".memory/MEMORY.md"
STAGED = ("--staged", "--since", "HEAD")


def only_finding(repo, *arguments):
    (found,) = (each for each in repo.report(*arguments)["findings"] if each["severity"] != "info")
    return found


def assert_told_to_add(repo, path, arguments=STAGED):
    found = only_finding(repo, *arguments)
    assert (found["severity"], found.get("fix")) == ("error", None)
    assert repo.run(*arguments, "--propose", "--unsafe-fixes").output == b""
    command = shlex.split(re.search(r"Run `git (add [^`]+)`", found["message"])[1])
    assert command[-1] == path
    repo.git(*command)
    assert repo.findings(*arguments, "--ignore", "unindexed-note,inexact-link") == []


@pytest.mark.parametrize("arguments", [STAGED, ["--staged"], ["--pre-commit"]])
@pytest.mark.parametrize("entry", ["[New](new.md)", "[[new]]", "`new.md`"])
def test_an_entry_for_an_untracked_note(repo, entry, arguments):
    repo.commit(tree(a=note("a"))).stage({INDEX: index_of("a") + f"- {entry} — kiln hours\n"})
    assert_told_to_add(repo.write({NEW: note("new")}), NEW, arguments)


@pytest.mark.parametrize(
    ("link", "path"),
    [
        ("[[new]]", ".memory/deep/new.md"),
        ("[[kiln-hours]]", ".memory/project_kiln_hours.md"),
        ("[[glaze]]", ".claude/skills/glaze/SKILL.md"),
        ("[x](new)", NEW),
        ("[x](two%20words.md)", ".memory/two words.md"),
        ("![x](../img/kiln.png)", "img/kiln.png"),
        ("[x]: /.memory/new.md", NEW),
    ],
)
def test_a_link_to_an_untracked_file(repo, link, path):
    repo.commit(tree(a=note("a"))).stage({A: note("a", link)}).write({path: note("kiln-hours")})
    assert_told_to_add(repo, path)


def test_a_link_to_an_untracked_folder(repo):
    repo.commit(tree(a=note("a"))).stage({A: note("a", "[x](../tools/)")}).write({"tools/run.sh": "true\n"})
    assert_told_to_add(repo, "tools")


@pytest.mark.parametrize("text", ["@.memory/new.md", "[x](.memory/new.md)"])
def test_an_instruction_file(repo, text):
    repo.commit(tree(a=note("a"))).stage({"CLAUDE.md": f"{text}\n"})
    assert_told_to_add(repo.write({NEW: note("new")}), NEW)


def test_a_namesake_does_not_take_the_reference(repo):
    repo.commit({".serena/memories/old/kiln.md": "Cone six.\n"}).stage({".serena/memories/core.md": "`mem:kiln`\n"})
    assert_told_to_add(repo.write({".serena/memories/kiln.md": "Cone ten.\n"}), ".serena/memories/kiln.md")


def test_the_cases_of_habits(repo):
    repo.commit(tree(a=note("a"))).stage({".memory/HABITS.md": "- **Vent the kiln.** [C1]\n"})
    repo.write({".memory/HABITS-CASES.md": "## C1 — Fumes\n"})
    assert_told_to_add(repo, ".memory/HABITS-CASES.md", (*STAGED, "--select", "dangling-case"))


def test_a_note_that_is_only_intended(repo):
    repo.commit(tree(a=note("a"))).stage({INDEX: index_of("a", "new")}).write({NEW: note("new")}).git("add", "-N", NEW)
    assert_told_to_add(repo, NEW)


def test_a_tree_that_is_tracked_by_force(repo):
    repo.commit(tree(a=note("a"))).commit({".gitignore": ".memory/\n"}).stage({INDEX: index_of("a", "new")})
    assert_told_to_add(repo.write({NEW: note("new")}), NEW)


def test_a_note_that_is_ignored_on_purpose_loses_its_entry(repo):
    repo.commit(tree(a=note("a"), new=note("new"))).stage({".gitignore": "new.md\n"}).git("rm", "--cached", NEW)
    assert only_finding(repo, *STAGED)["fix"] == {"title": "Remove the entry for `new.md`", "safe": True}


def test_an_unrelated_untracked_note_changes_nothing(repo):
    repo.commit(tree(a=note("a"))).stage({INDEX: index_of("a", "lost")}).write({NEW: note("new")})
    found = only_finding(repo, *STAGED)
    assert (found["fix"]["safe"], "git add" in found["message"]) == (True, False)


def test_half_a_move_has_no_safe_fix(repo):
    repo.commit(tree(a=note("a"), b=note("b"))).stage({A: None}).write({NEW: note("a")})
    found = only_finding(repo, *STAGED)
    assert (found["fix"]["safe"], f"If the note is `{NEW}`" in found["message"]) == (False, True)


@pytest.mark.parametrize("ending", [".md", "/kiln.md"])
def test_a_secret_in_an_untracked_path_is_not_shown(repo, ending):
    repo.commit(tree(a=note("a"))).stage({A: note("a", "[[kiln]]")}).write({f".memory/{github_token()}{ending}": "x"})
    text = repo.run(*STAGED).text
    assert ("dangling-wikilink" in text, github_token() in text) == (True, False)


@pytest.mark.parametrize("cwd", [".", "src"])
def test_a_patch_names_the_files_to_add(repo, cwd):
    repo.commit(tree(a=note("a")) | {"src/m.py": "x\n"})
    done = repo.run("--propose", "--rename", "a", "new", cwd=cwd)
    repo.git("apply", data=done.output)
    repo.git("-C", cwd, *shlex.split(re.search(r"then: git (add .*)", done.error)[1]))
    assert repo.git("ls-files", "--others").stdout == b""


def test_a_patch_that_moves_an_untracked_note_names_none(repo):
    repo.commit(tree(a=note("a"))).write({NEW: note("new")})
    assert "git add" not in repo.run("--propose", "--rename", "new", "newer").error


def test_a_staged_patch_names_the_unstaged_changes_in_its_way(repo):
    repo.commit(tree(a=note("a"))).stage({NEW: note("new")})
    assert "unstaged" not in repo.run(*STAGED, "--propose").error
    assert f"unstaged changes in `{INDEX}`" in repo.write({INDEX: index_of("a", "new")}).run(*STAGED, "--propose").error


@pytest.fixture(params=["pre-commit", "plain"])
def hooked(request, repo, install):
    if request.param == "plain":
        script = f"#!/bin/sh\nexec {shlex.quote(sys.executable)} -m memlint --pre-commit\n"
        repo.write({".git/hooks/pre-commit": script})
        (repo.root / ".git/hooks/pre-commit").chmod(0o755)
    else:
        install()
    return repo.commit(tree(a=note("a"), kiln=note("kiln")))


def blocked(repo, *how):
    done = repo.git("commit", "-m", "Try", *how, check=False)
    assert done.returncode
    return (done.stdout + done.stderr).decode()


@pytest.mark.parametrize("how", [[], ["-a"], [A], ["--include", A]])
def test_the_suggested_commands_get_the_commit_through(hooked, how):
    (hooked.write if how else hooked.stage)({A: note("a", "See [[Kiln]].")}).write({NEW: note("scratch")})
    command = re.search(r"`memlint (.* > fix\.patch)` writes the safe fixes", blocked(hooked, *how))[1]
    options = {"shell": True, "cwd": hooked.root, "check": True, "capture_output": True, "text": True}
    said = subprocess.run(f"{shlex.quote(sys.executable)} -m memlint {command}", **options).stderr
    subprocess.run(re.search(r"then: (.*)", said)[1], **options)
    hooked.git("commit", "-m", "Try", *how)
    assert hooked.git("show", f"HEAD:{A}").stdout.decode() == note("a", "See [[kiln]].")


@pytest.mark.parametrize("how", [[], ["-a"]])
def test_a_commit_that_forgets_a_note(hooked, how):
    output = blocked(hooked.stage({INDEX: index_of("a", "kiln", "new")}).write({NEW: note("new")}), *how)
    assert (f"Run `git add {NEW}`." in output, "fix" in output) == (True, False)


def test_a_commit_of_one_path_that_forgets_a_staged_note(hooked):
    output = blocked(hooked.stage({INDEX: index_of("a", "kiln", "new"), NEW: note("new")}), INDEX)
    assert "name it in the commit" in output
    assert "only the files that you named" in blocked(hooked, NEW)
    hooked.git("commit", "-m", "Try", INDEX, NEW)
