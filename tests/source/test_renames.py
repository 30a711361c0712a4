import pytest

from memlint.parse.document import Document
from memlint.source.renames import likely_renames

from support import note

TEXT = "The kiln fires on Mondays.\nGlaze on Tuesdays.\nPack on Fridays.\n"


@pytest.mark.parametrize(
    ("gone", "added", "renames"),
    [
        ({"a": TEXT}, {"b": TEXT, "c": "Other.\n"}, {"a": "b"}),
        ({"a": TEXT}, {"b": TEXT + "Rest.\n"}, {"a": "b"}),
        ({"a": TEXT}, {"b": TEXT + "Rest.\n", "c": TEXT}, {"a": "c"}),
        ({"a": TEXT}, {"b": TEXT, "c": TEXT}, {}),
        ({"a": TEXT, "b": TEXT}, {"c": TEXT}, {}),
        ({"a": TEXT}, {"b": "Glaze on Tuesdays.\nSomething else entirely.\n"}, {}),
        ({"a": note("a", "x", "y")}, {"b": note("b", "z", "w")}, {}),
        ({"a": ""}, {"b": ""}, {}),
    ],
)
def test_likely_renames(gone, added, renames):
    old, new = ({path: Document(text.encode()) for path, text in files.items()} for files in (gone, added))
    assert {source: each.target for source, each in likely_renames(old, new).items()} == renames
