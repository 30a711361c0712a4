"""A partial clone gives the findings of a full one, or a command after which it does."""

import shlex

import pytest

from support import Repo, note, tree

ODD = ".memory/x;touch RAN/n.md"
BASE = tree(a=note("a", "Run `make lint`, then see [it](../out/log.txt)."), b=note("b")) | {
    "CLAUDE.md": "@.memory/gone.md\n",
    "Makefile": "lint:\n",
    ".gitignore": "out/\n",
    ODD: "One.\n",
}


def suggested(done):
    return shlex.split(done.error.split("`")[-2])[1:]


@pytest.mark.parametrize("kind", ["blob:none", "tree:0"])
@pytest.mark.parametrize("flags", [(), ("--staged",)])
@pytest.mark.parametrize(
    "change",
    [{"CLAUDE.md": "@.memory/gone.md\nMore.\n"}, {"Makefile": "all:\n"}, {".gitignore": "x\n"}, {ODD: "Two.\n"}],
)
def test_one_fetch_makes_it_as_good_as_a_full_clone(repo, kind, flags, change):
    repo.commit(BASE).commit(change).git("config", "uploadpack.allowFilter", "true")
    repo.git("clone", "--quiet", f"--filter={kind}", repo.root.as_uri(), "../clone")
    clone, flags = Repo(repo.root.parent / "clone"), (*flags, "--since", "HEAD~")
    done = clone.run(*flags)
    assert (done.status, "partial clone" in done.error, "RAN" in done.error) == (2, True, False)
    clone.git(*suggested(done))
    assert clone.findings(*flags) == repo.findings(*flags)


@pytest.mark.parametrize(
    ("ref", "refspec"), [("a;b", "a;b:a;b"), ("origin/a&b", "a&b:refs/remotes/origin/a&b"), ("a b", "a b:a b")]
)
def test_a_ref_is_one_word_of_the_fetch_command(repo, ref, refspec):
    done = repo.commit(BASE).run("--since", ref)
    assert suggested(done) == ["fetch", "origin", refspec]
    assert f" {refspec}" not in done.error


def test_renames_are_traced_without_a_fetch(repo):
    script = "".join(f"echo crate {number}\n" for number in range(30))
    citing = tree(a=note("a", "Run `tools/pack.sh`, then `tools/ship.sh`."))
    repo.commit(citing | {"tools/pack.sh": "echo pack\n", "tools/ship.sh": script})
    repo.commit(
        {"tools/pack.sh": None, "tools/ship.sh": None, "bin/box.sh": "echo pack\n", "bin/send.sh": script + "x\n"}
    )
    repo.git("config", "uploadpack.allowFilter", "true")
    repo.git("clone", "--quiet", "--filter=blob:none", repo.root.as_uri(), "../clone")
    clone = Repo(repo.root.parent / "clone")
    stored = clone.git("count-objects", "-v").stdout
    report = clone.report("--select", "removed-path")
    assert [each["fix"] and each["fix"]["title"] for each in report["findings"]] == ["Write `bin/box.sh`", None]
    assert "does not fetch" in str(report["skipped"])
    assert clone.git("count-objects", "-v").stdout == stored
