import pytest
import yaml

from support import note, tree

A = ".memory/a.md"


@pytest.mark.parametrize(
    ("body", "expected"),
    [
        ("<<<<<<< HEAD\n1\n=======\n2\n>>>>>>> topic", ["conflict-marker {}:7"]),
        ("2\n>>>>>>> topic", ["conflict-marker {}:8"]),
        ("```\n<<<<<<< HEAD\n=======\n>>>>>>> topic\n```", []),
        ("Heading\n=======", []),
        ("~~~\nx\n```", ["unclosed-fence {}:7"]),
        ("````\nx\n```", ["unclosed-fence {}:7"]),
        ("```md\n```sh\nx\n```\n```\n\nText.", ["unclosed-fence {}:11"]),
        ("- a\n  ```\n  x\n\n  more", ["unclosed-fence {}:8"]),
        ("- a\n  ```\n  x\n\nThe list ended the fence.", []),
        ("> ```\n> x\n> ```", []),
        (" \n\t", ["empty-note {}:1"]),
    ],
)
def test_bodies(repo, body, expected):
    assert repo.commit(tree(a=note("a", body))).findings() == [each.format(A) for each in expected]


def test_a_conflict_in_the_frontmatter_is_one_finding(repo):
    repo.commit(tree(a=note("a", keys="<<<<<<< HEAD\ntype: project\n=======\ntype: feedback\n>>>>>>> topic")))
    assert repo.findings() == [f"conflict-marker {A}:4"]


@pytest.mark.parametrize(
    "description", ["Rule: twice", 'Say "a: b"', "It's `x`: \\d", "@scope/pkg first", "Fixes #12 too", '"Quoted" start']
)
def test_quoting_keeps_the_text(repo, description):
    repo.commit(tree(a=note("a", description=description))).fix()
    assert yaml.safe_load(repo.read(A).split("---")[1])["description"] == description
