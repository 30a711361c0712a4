"""Deep and repetitive input goes through the whole command without a fault, and hides nothing around it."""

import json

import pytest

from support import github_token, index_of, note

REPEATS = 1500
SHAPES = {
    **{unit: unit * REPEATS for unit in ("[", "](", "[](a ", "<!--", "mem:", "mem:a ", "[[a]] ", "|a.md", "a.md, ")},
    "quotes": "> " * REPEATS + "[[a]]",
    "items": "- " * REPEATS + "a.md",
    "images": "![" * REPEATS + "a" + "](a.md)" * REPEATS,
    "dead links": "- " + ", ".join(f"[[d{at}]]" for at in range(REPEATS)),
    "frontmatter": f"---\na: {'[' * REPEATS}\n---\n",
}


@pytest.mark.parametrize("hostile", [".memory/b.md", ".memory/MEMORY.md"], ids=["note", "index"])
@pytest.mark.parametrize("shape", SHAPES)
def test_faults_around_hostile_text_are_reported_and_fixed(repo, shape, hostile):
    token = github_token()
    # An open comment rightly runs to the end of the file.
    closing = "-->" if shape == "<!--" else ""
    text = f"{SHAPES[shape]}{closing}\n\n- [Lost](lost.md)\n\nSign in with {token} first.\n"
    last = text.count("\n")
    repo.write(
        {".memory/MEMORY.md": index_of("a", "b"), ".memory/a.md": note("a", "See [[gone]]."), ".memory/b.md": note("b")}
    )
    repo.write({hostile: text})
    # Two of these notes' three lines name a note, which makes a sub-index.
    dead = "dead-index-entry" if hostile.endswith("MEMORY.md") or shape in ("items", "|a.md") else "dangling-link"
    planted = {("dangling-wikilink", ".memory/a.md", 7), (dead, hostile, last - 2), ("secret", hostile, last)}

    done = repo.run("--format", "json")
    assert (done.status, done.error) == (1, "")
    report = json.loads(done.output)
    assert planted <= {(each["rule"], each["path"], each["line"]) for each in report["findings"]}
    assert token not in done.text

    shown = repo.run()
    assert (shown.status, shown.error) == (1, "")
    assert token not in shown.text

    repo.fix(operation=["--unsafe-fixes"])
    assert token not in repo.read(hostile)
    assert "[[gone]]" not in repo.read(".memory/a.md")


# A step that is worse than linear makes the suite crawl on these.
SLOW = {
    "deep link": "[a](" + "a/" * 50_000 + "a.md)",
    "blank comment": "<!--" + "\n" * 100_000 + "x-->",
    "ruled comment": "<!--" + "-\n" * 50_000 + "x-->",
    "dots in a glob": "`*a" + "." * 200_000 + "b`",
    "pluses": "a+" * 100_000,
    "assignments": "(A=" * 100_000,
    "globs": " ".join(f"`**a**a**a**{at}`" for at in range(200)),
    "conflicts": f"{'<' * 7} a\n" * 10_000,
}


@pytest.mark.parametrize("shape", SLOW)
def test_an_index_that_invites_rescanning_is_linted_to_its_end(repo, shape):
    long = "a" * 200
    repo.commit({"src/old.py": "", "Makefile": "old:\n", f".memory/{long}.md": note(long), ".memory/b.md": note("b")})
    text = f"{index_of('b')}\n{SLOW[shape]}\n\nSign in with {github_token()} first.\n"
    repo.commit({"src/old.py": None, "Makefile": None, ".memory/MEMORY.md": text})
    assert f"secret .memory/MEMORY.md:{len(text.splitlines())}" in repo.findings()


def test_broken_utf16_is_reported_and_the_rest_is_fixed(repo):
    broken = note("a", "\uded8 [B](B.md)").encode("utf-16", "surrogatepass")
    repo.commit({".memory/MEMORY.md": index_of("a", "b", "lost"), ".memory/a.md": broken, ".memory/b.md": note("b")})
    repo.fix()
    assert repo.findings() == ["unreadable-note .memory/a.md:1"]
