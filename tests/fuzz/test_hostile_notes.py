"""Deep and repetitive input goes through the whole command without a fault."""

import pytest

from support import note, tree

REPEATS = 1500
SHAPES = {
    **{unit: unit * REPEATS for unit in ("[", "](", "[](a ", "<!--", "mem:", "mem:a ", "[[a]] ", "|a.md", "a.md, ")},
    "quotes": "> " * REPEATS + "[[a]]",
    "items": "- " * REPEATS + "a.md",
    "images": "![" * REPEATS + "a" + "](a.md)" * REPEATS,
    "dead links": "- " + ", ".join(f"[[d{at}]]" for at in range(REPEATS)),
    "frontmatter": f"---\na: {'[' * REPEATS}\n---\n",
}


@pytest.mark.parametrize("shape", SHAPES)
def test_as_note_and_as_index(repo, shape):
    repo.write(tree(a=note("a"), b=SHAPES[shape]) | {".memory/MEMORY.md": SHAPES[shape]})
    done = repo.run("--propose", "--unsafe-fixes", "--report", "json=report.json")
    assert done.status == 0, done.error
