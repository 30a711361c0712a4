"""Names are put straight into git's index, since not every disk can hold them."""

import pytest

from support import tree

ROOT = ".serena/memories"


def staged(repo, *names):
    blob = repo.git("hash-object", "-w", "--stdin", data=b"Heat.\n").stdout.decode().strip()
    for name in names:
        repo.git(
            "-c", "core.protectNTFS=false", "update-index", "--add", "--cacheinfo", "100644", blob, f"{ROOT}/{name}"
        )
    repo.git("config", "core.protectNTFS", "false")
    return repo


def reported(repo, *arguments):
    found = repo.report("--staged", "--select", "unportable-name", *arguments)["findings"]
    return {each["path"].removeprefix(f"{ROOT}/"): each["message"] for each in found}


def test_each_name_that_windows_refuses_is_reported_with_its_cause(repo):
    causes = {f"a{mark}b.md": f"`{mark}`" for mark in '<>:"|?*'} | {
        "aux.md": "`aux` is the name of a device",
        "NUL.old.md": "`NUL`",
        "con .md": "`con`",
        "com1/a.md": "`com1`",
        "etc./a.md": "end in a dot",
        "to do /a.md": "or a space",
    }
    found = reported(staged(repo, *causes))
    assert found.keys() == causes.keys()
    assert all(cause in found[name] for name, cause in causes.items())


def test_names_that_only_look_like_those_pass(repo):
    names = (
        "aux-pump.md",
        "console.md",
        "com10.md",
        "my.con.md",
        "a .md",
        "wait...md",
        "50% #1 (é).md",
        "archived/aux.md",
    )
    assert reported(staged(repo, *names, "Ops/x.md", "ops/y.md")) == {}


@pytest.mark.parametrize(("first", "later"), [("Kiln.md", "kiln.md"), ("Ops/a.md", "ops/a.md"), ("É.md", "é.md")])
def test_the_later_of_two_that_differ_only_in_case_is_reported(repo, first, later):
    found = reported(staged(repo, later, first))
    assert list(found) == [later] and first in found[later]


def test_a_new_twin_is_new_even_when_the_old_note_is_the_later(repo):
    staged(repo.commit(tree()), "kiln.md", "aux.md").git("commit", "--quiet", "-m", "Add")
    assert list(reported(staged(repo, "Kiln.md"), "--since", "HEAD")) == ["kiln.md"]
