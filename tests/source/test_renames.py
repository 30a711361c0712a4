import pytest

from memlint.source.disk import DiskSnapshot
from memlint.source.renames import Renames

from support import note

TEXT = "The kiln fires on Mondays.\nGlaze on Tuesdays.\nPack on Fridays.\n"
MANY = "".join(f"Shelf {number} holds bowls.\n" for number in range(30))
LONG = "glaze " * 9 + " ".join(map(str, range(400)))


@pytest.mark.parametrize(
    ("gone", "added", "expected"),
    [
        ({"a": TEXT}, {"b": TEXT, "c": "Other.\n"}, {"a": ("b", True)}),
        ({"a": TEXT}, {"b": TEXT.replace("\n", "\r\n")}, {"a": ("b", True)}),
        ({"a": TEXT}, {"b": TEXT + "Rest on Sundays.\n"}, {"a": ("b", False)}),
        ({"a": MANY}, {"b": MANY + "Rest.\n"}, {"a": ("b", True)}),
        ({"a": LONG}, {"b": LONG + " more"}, {"a": ("b", True)}),
        ({"a": MANY}, {"b": MANY + "Rest.\n", "x/b": "Other.\n"}, {"a": ("b", False)}),
        ({"a": TEXT}, {"b": TEXT + "Rest.\n", "c": TEXT}, {"a": ("c", True)}),
        ({"a": TEXT}, {"b": TEXT, "c": TEXT}, {"a": ("b", False)}),
        ({"a": MANY, "b": MANY + "Rest.\n"}, {"c": MANY + "Rest.\nEat.\n"}, {"a": ("c", False), "b": ("c", True)}),
        ({"a": TEXT, "b": "One.\n"}, {"x/a": TEXT, "x/b": "Two.\n"}, {"a": ("x/a", True), "b": ("x/b", False)}),
        ({"a": TEXT}, {"b": "Glaze on Tuesdays.\nSomething else entirely.\n"}, {}),
        ({"a": note("a", "x", "y")}, {"b": note("b", "z", "w")}, {}),
        ({"a": ""}, {"b": ""}, {}),
    ],
)
def test_where_a_file_went_and_whether_that_is_certain(gone, added, expected):
    old, new = ({f"{stem}.md": text for stem, text in files.items()} for files in (gone, added))
    renames, now = Renames(old, new, str.encode), DiskSnapshot("", dict.fromkeys(new, "100644"), ())
    found = {path[:-3]: (each.target[:-3], each.is_certain) for path in old if (each := renames.of(path, now))}
    assert found == expected
    assert {path[:-3] for path in new if renames.source_of(path)} == {target for target, _ in expected.values()}


@pytest.mark.parametrize("how", ["write", "stage", "commit"])
@pytest.mark.parametrize(("more", "is_safe"), [("", True), ("Rest.\n", True), (TEXT * 2 + LONG[:200], False)])
def test_a_move_is_judged_alike_untracked_staged_and_committed(repo, how, more, is_safe):
    repo.commit({".memory/a.md": "[x](shelves.md)\n", ".memory/shelves.md": MANY})
    getattr(repo, how)({".memory/shelves.md": None, ".memory/stock.md": MANY + more})
    (found,) = repo.report("--select", "links")["findings"]
    assert ("stock.md" in found["fix"]["title"], found["fix"]["safe"]) == (True, is_safe)


@pytest.mark.parametrize("is_committed", [False, True])
def test_the_config_sets_how_much_text_makes_a_rename_certain(repo, is_committed):
    text = "".join(f"Step {number} of the firing takes an hour.\n" for number in range(40))
    repo.commit({".memory/a.md": "See [it](old.md).\n", ".memory/old.md": text})
    (repo.commit if is_committed else repo.stage)({".memory/old.md": None, ".memory/new.md": text + "Then wait.\n"})
    for percent, is_safe in ((90, True), (100, False)):
        repo.write({".memlint.toml": f"[limits]\nrename-percent = {percent}\n"})
        assert repo.report("--select", "dangling-link")["findings"][0]["fix"]["safe"] == is_safe
