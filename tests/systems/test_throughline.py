"""Each row of throughline's table of proposals, its wikilink decision table, and a whole tree."""

import pytest

from support import index_of, note, tree

PROFILE = ("--profile", "throughline")
A, INDEX = ".memory/a.md", ".memory/MEMORY.md"
UNNAMED = "---\ndescription: Where the spare keys are\n---\n\nIn the safe.\n"


def test_a_duplicate_names_the_merge_that_takes_its_links_along(repo):
    description = "Deploys wait for the nightly backup to end"
    repo.commit(
        tree(a=note("a", "[[x]]"), x=note("x", "Wait.", description), y=note("y", "It ends at two.", f"{description}."))
    )
    assert "--merge .memory/x.md .memory/y.md" in repo.report(*PROFILE)["findings"][0]["message"]
    repo.fix(*PROFILE, operation=["--merge", "x", "y"])
    assert (repo.read(A), repo.read(INDEX)) == (note("a", "[[y]]"), index_of("a", "y"))


def test_the_first_paragraph_stands_in_for_a_missing_description(repo):
    repo.commit(tree(x="# Backups\n\nDeploys wait for the backup.\n", y="# Backups\n\nDeploys wait for the backups.\n"))
    assert (repo.findings(), repo.findings(*PROFILE)) == ([], ["duplicate-note .memory/x.md:1"])


def test_a_stale_note_is_deleted_only_once_its_links_are_settled(repo):
    repo.commit(
        tree(a=note("a", "[[old|the old way]]", keys="modified: 2026-06-01"), old=note("old")), day="2025-12-01"
    )
    assert repo.findings(*PROFILE, info=True) == ["stale-note .memory/old.md:1"]
    assert repo.run(*PROFILE, "--propose", "--delete", "old")[:2] == (2, b"")
    repo.fix(*PROFILE, operation=["--delete", "old", "--unlink"])
    assert repo.read(A).endswith("\nthe old way\n")


def test_an_unindexed_note_is_added(repo):
    repo.commit(tree(a=note("a")) | {".memory/b.md": note("b", description="Spare keys")}).fix(*PROFILE)
    assert repo.read(INDEX) == index_of("a") + "- [b](b.md) — Spare keys\n"


def test_a_link_to_a_split_note_is_left_with_hints_until_a_person_names_the_half(repo):
    repo.commit(tree(a=note("a", "[[queue]]"), x=note("queue-in"), y=note("queue-out")))
    assert "`[[queue-in]]` or `[[queue-out]]`" in repo.report(*PROFILE)["findings"][0]["message"]
    assert repo.fix(*PROFILE) == b""


def test_a_note_without_frontmatter_gets_a_whole_block(repo):
    repo.commit(tree(a=note("a", "[[keys]]"), keys="# Spare keys\n\nIn the safe.\n")).fix(*PROFILE)
    block = "---\nname: keys\ndescription: Spare keys\nmetadata:\n  node_type: memory\n  type: project\n---\n\n"
    assert (repo.read(".memory/keys.md"), repo.read(A)) == (
        block + "# Spare keys\n\nIn the safe.\n",
        note("a", "[[keys]]"),
    )


def test_a_missing_name_goes_into_the_existing_block_and_the_link_loses_its_extension(repo):
    repo.commit(tree(a=note("a", "[[keys.md]] [[keys]]"), keys=UNNAMED)).fix(*PROFILE)
    assert repo.read(".memory/keys.md") == UNNAMED.replace("---\n", "---\nname: keys\n", 1)
    assert repo.read(A) == note("a", "[[keys]] [[keys]]")


def test_a_duplicate_name_is_renamed_and_its_links_are_listed(repo):
    repo.commit(tree(a=note("a", "[[twin]]"), x=note("twin", "One.", "Gates"), y=note("twin", "Two.", "Doors")))
    patch = repo.fix(*PROFILE, operation=["--unsafe-fixes"]).decode()
    assert repo.read(".memory/y.md") == note("y", "Two.", "Doors")
    assert f"links in `{A}` will lead to .memory/x.md" in patch


def test_a_link_with_no_target_is_listed_and_left(repo):
    repo.commit(tree(a=note("a", "[[gone]] [[b.md]]"), b=note("b")))
    assert f"{A}:7 [dangling-wikilink] `[[gone]]`" in repo.fix(*PROFILE).decode()
    assert repo.read(A) == note("a", "[[gone]] [[b]]")


@pytest.mark.parametrize(
    ("link", "is_dangling", "fixed"),
    [
        ("[[wax]] [[#Top]] [[ wax \\| x ]]", False, None),
        ("[[x/b]]", True, None),
        ("[[..\\b]]", True, None),
        ("[[..]]", True, None),
        ("[[MEMORY.md]]", True, None),
        ("[[wax.md#Top]]", True, "[[wax#Top]]"),
        ("[[same.md]]", True, "[[same]]"),
        ("[[b#Top\\|shown]]", True, "[[wax#Top\\|shown]]"),
        ("[[twin.md]]", True, None),
        ("[[t1]]", True, None),
    ],
)
def test_the_decision_table(repo, link, is_dangling, fixed):
    twins = {"t1": note("twin", "One.", "Gates"), "t2": note("twin", "Two.", "Doors")}
    repo.commit(tree(a=note("a", f"{link}\n\n# Top"), b=note("wax", "# Top"), same=note("same"), **twins))
    assert (f"dangling-wikilink {A}:7" in repo.findings(*PROFILE)) == is_dangling
    repo.fix(*PROFILE)
    assert repo.read(A) == note("a", f"{fixed or link}\n\n# Top")


def test_a_link_from_a_file_name_to_another_name_comes_with_the_obsidian_caution(repo):
    assert b"Obsidian" in repo.commit(tree(a=note("a", "[[b]]"), b=note("wax"))).fix(*PROFILE)


def test_new_names_are_unique_across_the_patch(repo):
    twins = {"a": note("twin", "[[twin-2]] [[keys.md]]", "Gates"), "twin": note("twin", "Two.", "Doors")}
    repo.commit(tree(**twins, **{"twin-2": UNNAMED, "keys": "Under the mat.\n", "z": note("keys")}))
    repo.fix(*PROFILE, operation=["--unsafe-fixes"])
    assert repo.findings(*PROFILE) == []
    assert repo.read(A).endswith("\n[[twin-2]] [[keys-2]]\n")
    assert "name: twin-2\n" in repo.read(".memory/twin-2.md")


def test_a_shared_note_is_edited_at_its_real_path_and_called_out(repo):
    repo.write(tree(b=note("b")) | {INDEX: index_of("a", "b"), "common/a.md": note("a", "[[b.md]]")})
    (repo.root / A).symlink_to("../common/a.md")
    patch = repo.commit({}).fix(*PROFILE).decode()
    assert f"{A} is a symlink, so this edits common/a.md" in patch
    assert (repo.root / A).is_symlink()
    assert repo.read("common/a.md") == note("a", "[[b]]")
