"""Where a cited file went: when that is certain, and in a commit that moves many."""

import pytest

from support import note, tree

STAGED = ("--staged", "--since", "HEAD")
SCRIPT = "".join(f"echo crate {number}\n" for number in range(30))
CITING = tree(a=note("a", "Run `tools/pack_up.sh`.")) | {"tools/pack_up.sh": SCRIPT, "tools/keep": "k\n"}
MOVE = {"tools/pack_up.sh": None, "mirror/pack_up.sh": SCRIPT}
HEIR = {"tools/pack-up.py": "print('packed')\n"}


def fixes(repo, *arguments):
    return [each["fix"] for each in repo.report("--select", "removed-path", *arguments)["findings"]]


@pytest.mark.parametrize(("beside", "safe"), [({}, True), (HEIR, False)])
def test_a_copy_is_no_certain_successor_while_the_old_folder_has_an_heir(repo, beside, safe):
    expected = [{"title": "Write `mirror/pack_up.sh`", "safe": safe}]
    assert fixes(repo.commit(CITING | beside).stage(MOVE), *STAGED) == expected
    assert fixes(repo.commit({})) == expected


def test_an_heir_that_came_with_the_move_counts_after_it_has_moved_on(repo):
    repo.commit(CITING).commit(MOVE | HEIR).commit(dict.fromkeys(HEIR) | {"bin/pack.py": HEIR["tools/pack-up.py"]})
    assert fixes(repo) == [{"title": "Write `mirror/pack_up.sh`", "safe": False}]


def test_a_file_that_is_renamed_in_place_is_not_its_own_rival(repo):
    repo.commit(CITING).commit({"tools/pack_up.sh": None, "tools/pack-up.sh": SCRIPT})
    assert fixes(repo) == [{"title": "Write `tools/pack-up.sh`", "safe": True}]


@pytest.mark.parametrize(
    ("content", "safe"), [("unit = {}\n", True), (SCRIPT + "unit = {}\n", True), ("pass\n", False)]
)
def test_each_of_many_namesakes_is_followed_to_its_own_place(repo, content, safe):
    files = {f"part{at}/main.py": content.format(at) for at in range(250)}
    old, new = ({f"{top}/{path}": text for path, text in files.items()} for top in ("src", "lib"))
    repo.commit(old | tree(a=note("a", "".join(f"- `{path}`\n" for path in old)))).commit(dict.fromkeys(old) | new)
    assert fixes(repo) == [{"title": f"Write `{path}`", "safe": safe} for path in new]
