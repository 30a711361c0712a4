"""`--since` finds a merge base wherever git does."""

import os

import pytest

from support import Repo, note, tree


@pytest.mark.parametrize("hash_name", ["sha1", "sha256"])
def test_a_config_with_conditional_includes(tmp_path, hash_name):
    repo = Repo(tmp_path / "repo", f"--object-format={hash_name}").commit(tree(a=note("a", "[[old]]"), b=note("b")))
    repo.commit({".memory/b.md": note("b", "[[gone]]")})
    for condition in ("gitdir:/srv/", "onbranch:release"):
        repo.git("config", f"includeIf.{condition}.path", os.devnull)
    assert repo.findings("--since", "HEAD^") == ["dangling-wikilink .memory/b.md:7"]


def test_unrelated_histories_have_none(repo):
    repo.commit(tree(a=note("a"))).git("branch", "other")
    repo.git("checkout", "--orphan", "fresh")
    done = repo.commit({"x": "1"}).run("--since", "other")
    assert (done.status, "no common commit" in done.error) == (2, True)
