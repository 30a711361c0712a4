"""No patch writes a name that some system cannot hold, or that git cannot follow there."""

import os
import shlex

import pytest

from support import note, tree

NOTES = tree(a=note("a", "[[b]], [b](b.md) and [c](ops/c.md)"), b=note("b")) | {
    ".memory/ops/c.md": note("c", "[d](d.md)"),
    ".memory/ops/d.md": note("d"),
}


def refusal(repo, *operation):
    done = repo.run("--propose", *operation)
    assert (done.status, done.output) == (2, b"")
    return done.error


def tracked(repo):
    return repo.git("ls-files", ".memory").stdout.decode().replace(".memory/", "").split()


def needs_case(repo):
    if (repo.root / ".GIT").exists():
        pytest.skip("this disk ignores case")


@pytest.mark.parametrize(
    ("old", "new"), [("b", "aux"), ("b", "Con.txt"), ("b", "why?"), ("b", "nul/b"), ("ops", "prn"), ("ops", "o|ps")]
)
def test_a_rename_to_what_windows_refuses_is_refused(repo, old, new):
    assert "Windows could not" in refusal(repo.commit(NOTES), "--rename", old, new)


@pytest.mark.parametrize(("old", "new"), [("b", "A"), ("b", "Ops/b"), ("ops/c", "Ops/c"), ("b", "OPS/new/b")])
def test_a_rename_makes_no_twin_of_a_note_or_a_folder(repo, old, new):
    assert "exists already" in refusal(repo.commit(NOTES), "--rename", old, new)


@pytest.mark.skipif(os.name == "nt", reason="Windows cannot hold the name")
def test_such_a_note_is_not_archived_until_it_is_renamed(repo):
    repo.commit(tree(aux=note("aux", keys="tier: short\nexpires: 2020-01-01")))
    assert "Windows could not" in refusal(repo, "--archive", "aux")
    done = repo.run("--propose")
    assert b"rename to" not in done.output and "Windows could not" in done.text + done.error
    repo.fix(operation=["--rename", "aux", "pump", "--archive", "pump"])
    assert (repo.root / ".memory/archived/pump.md").exists()


def test_the_archive_keeps_the_case_that_it_has(repo):
    repo.commit(NOTES | {".memory/Archived/old.md": note("old")}).fix(operation=["--archive", "b"])
    assert "Archived/b.md" in tracked(repo.stage({})) and "(Archived/b.md)" in repo.read(".memory/a.md")


@pytest.mark.parametrize(("old", "new", "result"), [("b", "B", "B.md"), ("ops", "Ops", "Ops/c.md")])
class TestAChangeOfCaseAlone:
    def test_is_a_patch_where_case_counts(self, repo, old, new, result):
        needs_case(repo)
        assert b"Windows or macOS" in repo.commit(NOTES).fix(operation=["--rename", old, new])
        assert result in tracked(repo.stage({})) and repo.findings("--select", "links") == []

    def test_is_otherwise_refused_with_commands_that_work(self, repo, old, new, result):
        repo.commit(NOTES).git("config", "core.ignorecase", "true")
        commands = [shlex.split(line.lstrip(" |")) for line in refusal(repo, "--rename", old, new).splitlines()[1:]]
        for program, *arguments in commands:
            if program == "git":
                repo.git(*arguments)
            else:
                repo.write({arguments[-1]: repo.run(*arguments[:-2]).output})
        assert result in tracked(repo) and f"({result})" in repo.read(".memory/a.md")
        assert repo.findings("--select", "links") == repo.findings("--select", "links", "--staged") == []


@pytest.mark.parametrize("steps", ["--rename b x --rename x B", "--delete b --unlink --rename d ./.memory/B"])
def test_steps_that_add_up_to_a_change_of_case_are_refused_too(repo, steps):
    repo.commit(NOTES).git("config", "core.ignorecase", "true")
    assert "--rename" in refusal(repo, *steps.split())
