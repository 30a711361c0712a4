import pytest

from support import index_of, note, tree

INDEX = ".memory/MEMORY.md"
TWO_LISTED = {".memory/one.md": note("one"), ".memory/two.md": note("two")}


def with_index(repo, lines, files):
    repo.commit(TWO_LISTED | files | {INDEX: f"{index_of('one', 'two')}{lines}\n"})


@pytest.mark.parametrize(
    "line",
    [
        "- [T](sub/the-note.md#top) — x",
        "- [T][t]\n\n[t]: sub/the-note.md",
        "- [[the-note|T]]",
        "- `mem:sub/the-note`",
        "- `sub/the-note.md` — x",
        "\nthe-note.md — x",
        "\nDetails are in .memory/sub/the-note.md.",
        "- the-note: x",
        "1. **the-note** x",
        "- _the-note_ — x",
        "\n| Note | About |\n|---|---|\n| the-note | x |",
        "\n| About | Notes |\n|---|---|\n| x | one-more, `sub/the-note` |",
        "\n[Build]\n|key words: [T](sub/the-note.md) (80)",
        "- [Hub](sub/_hub.md)",
    ],
)
def test_every_way_to_list_a_note(repo, line):
    hub = {".memory/sub/_hub.md": "- [T](the-note.md)\n"} if "_hub" in line else {}
    with_index(repo, line, {".memory/sub/the-note.md": note("x")} | hub)
    assert repo.findings() == []


@pytest.mark.parametrize(
    "line",
    [
        "- not-the-note.md.bak",
        "- the-note-2 — x",
        "- Read the-note first",
        "- `the-note/` — a folder",
        "<!-- the-note.md -->",
        "\n```\nnot-the-note.md\n```",
        "See `*.md`, and all of `.memory/`.",
        "- [Leak](memory-leak.md)",
    ],
)
def test_what_lists_nothing(repo, line):
    leak = {".memory/memory-leak.md": "It grows.\n\nRestart it.\n\n- [T](the-note.md)\n"} if "leak" in line else {}
    with_index(repo, line, {".memory/the-note.md": note("x")} | leak)
    assert repo.findings() == ["unindexed-note .memory/the-note.md:1"]


@pytest.mark.parametrize(
    ("line", "is_dead"),
    [
        ("- gone.md — x", True),
        ("- **`gone.md`**: x", True),
        ("- Ports; see `gone.md`", True),
        ("- [[gone]]", True),
        ("- [x](gone note.md)", True),
        ("- old.md — x", True),
        ("- Edit gone.md by hand", False),
        ("- **gone** — x", False),
        ("- CHANGES.md — kept by hand", False),
        ("- `docs/gone.md` — x", False),
        ("- `YYYY-MM-DD.md` — daily logs", False),
        ("- `*.md` — notes", False),
    ],
)
def test_dead_entries(repo, line, is_dead):
    with_index(repo, line, {"docs/CHANGES.md": "", ".memory/archived/old.md": note("old")})
    assert repo.findings() == [f"dead-index-entry {INDEX}:5"] * is_dead


def test_an_indexs_link_to_another_kind_of_file_is_an_ordinary_link(repo):
    with_index(repo, "- [code](../src/gone.py)\n- [logs](logs/)", {})
    assert repo.findings() == [f"dangling-link {INDEX}:5", f"dangling-link {INDEX}:6"]


@pytest.mark.parametrize(
    "path",
    "README.md AGENTS.md HABITS.md 2026-03-04.md .drafts/a.md archive/a.md x/Templates/a.md sessions/a.md".split(),  # noqa: SIM905
)
def test_never_required(repo, path):
    with_index(repo, "", {f".memory/{path}": "Text.\n"})
    assert repo.findings() == []


@pytest.mark.parametrize(
    ("index", "acts_as_index"),
    [
        ("# Memory\n\n## Project\n", True),
        ("", True),
        ("- [a](a.md)\n- Builds use make\n", True),
        ("- [a](a.md)\n- Builds use make\n- Ship on Fridays\n", False),
        ("Builds use make. See a.md, b.md.\n", True),
        ("Builds use make.\n", False),
    ],
)
def test_notebook_or_index(repo, index, acts_as_index):
    repo.commit({f".memory/{stem}.md": note(stem) for stem in "abcd"} | {INDEX: index})
    rules = {finding.split()[0] for finding in repo.findings(info=True)}
    assert rules == ({"unindexed-note"} if acts_as_index else {"partial-index"})


@pytest.mark.parametrize("name", ["memory.md", "Memory-Index.md", "INDEX.MD"])
def test_the_index_in_any_letter_case(repo, name):
    assert (
        repo.commit(TWO_LISTED | {f".memory/{name}": index_of("one", "two")}).report()["trees"][0]["index"]
        == f".memory/{name}"
    )


def test_a_cross_reference_or_another_heading_is_no_duplicate(repo):
    files = {".memory/three.md": note("three", "## Up\n\n## Down")}
    with_index(
        repo, "- [Up](three.md#up) — unlike [one](one.md)\n- [Down](three.md#down)\n\nStart with [two](two.md).", files
    )
    assert repo.findings() == []


def test_the_entry_of_an_archived_note_is_removed_rather_than_repointed(repo):
    with_index(repo, "- [Old](old.md)", {".memory/archived/old.md": note("old")})
    repo.fix()
    assert repo.read(INDEX) == index_of("one", "two")


def test_a_moved_note_keeps_its_one_entry_and_summary(repo):
    with_index(repo, "- [Three](three.md) — kept by hand", {".memory/sub/three.md": note("three")})
    repo.fix()
    assert repo.read(INDEX) == index_of("one", "two") + "- [Three](sub/three.md) — kept by hand\n"


def test_a_line_older_than_its_note(repo):
    repo.commit(tree(a=note("a"), b=note("b")), day="2026-05-01")
    repo.commit({".memory/a.md": note("a", "New.", "Something else")}, day="2026-05-02")
    assert repo.findings() == []
    assert repo.findings("--select", "stale-index-entry") == [f"stale-index-entry {INDEX}:3"]
    repo.fix("--select", "stale-index-entry", operation=["--unsafe-fixes"])
    assert "(a.md) — Something else\n" in repo.read(INDEX)


def test_a_note_that_a_dead_entry_meant_is_not_to_be_listed_twice(repo):
    repo.commit({".memory/MEMORY.md": "- [Queue](Job_Queue.md)\n", ".memory/job-queue.md": "Five tries.\n"})
    text = repo.run("--select", "unindexed-note").text
    assert "Point the dead entry `Job_Queue.md` in `MEMORY.md` at it." in text
    assert "Add a line" not in text
