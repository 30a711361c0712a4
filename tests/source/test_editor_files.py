import pytest

from support import github_token, note, tree

NAMES = [".#a.md", "#a.md#", ".a.md.swp", "~$a.md", ".~lock.a.md#", "._a.md"]


@pytest.mark.parametrize("content", [b"\0\0\1lock\0", note("a")])
def test_lock_and_swap_files_are_not_notes(repo, content):
    report = repo.commit(tree(a=note("a")) | {f".memory/{name}": content for name in NAMES}).report()
    assert report["findings"] == report["skipped"] == []


def test_a_lock_may_be_a_symlink_to_nothing(repo):
    repo.commit(tree(a=note("a")))
    (repo.root / ".memory/.#a.md").symlink_to("someone@laptop.4021")
    assert repo.findings() == []
    assert repo.commit({}).findings("--staged") == []


@pytest.mark.parametrize("name", ["a.md~", "#a.md#", ".#a.md"])
def test_their_text_is_still_scanned(repo, name):
    repo.commit(tree(a=note("a")) | {f".memory/{name}": github_token()})
    assert repo.findings() == [f"secret .memory/{name}:1"]
