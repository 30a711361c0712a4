"""The fixes that a tree's own contract forbids."""

import pytest

from support import note, tree

EXPIRED = note("freeze", keys="tier: short\nexpires: 2026-01-05")


@pytest.mark.parametrize(("keys", "is_archived"), [("tier: long", True), ("type: project", False)])
def test_groundwork_moves_no_note_that_an_untiered_one_links_to_by_path(repo, keys, is_archived):
    repo.commit(tree(freeze=EXPIRED, deploy=note("deploy", "Mind [the freeze](freeze.md).", keys=keys)))
    done = repo.run("--profile", "groundwork", "--propose")
    assert ("rename to .memory/archived/freeze.md" in done.text) == is_archived
    assert ("groundwork leaves deploy.md to a person" in done.error) != is_archived
