"""Each place where agents keep memory is found, with nothing around it, by a plain run and by the hook."""

import fnmatch

import pytest

from memlint.systems.locations import LOCATIONS, Location, cues_of, locations_at

from support import Repo, github_token, index_of, note, run_memlint, tree

COMMIT = {"GIT_INDEX_FILE": ".git/index"}
DEAD = "[x](gone.md)\n"
PROJECT = {"docs/guide.md": DEAD, "NOTES.md": DEAD, "src/main.py": "x\n"}
LOVABLE = ".lovable/memory"


def trees(repo, *arguments):
    return [(each["root"], each["profile"], each["notes"]) for each in repo.report(*arguments)["trees"]]


# Other files, a note, and the tree's root, profile and number of notes.
LAYOUTS = [
    ({}, ".memory/a.md", (".memory", "dotmemory", 1)),
    ({}, ".serena/memories/a.md", (".serena/memories", "serena", 1)),
    ({}, ".claude/memory/a.md", (".claude/memory", "claude", 1)),
    ({}, ".claude/agent-memory/reviewer/a.md", (".claude/agent-memory/reviewer", "claude", 1)),
    ({"memory/MEMORY.md": index_of("a")}, "memory/a.md", ("memory", "claude", 2)),
    ({"w/_MANIFEST.md": "# Map\n\n## Hub Map\n"}, "w/a.md", ("w", "memex", 2)),
    ({}, "memory-bank/progress.md", ("memory-bank", "memory-bank", 1)),
    ({}, ".kilocode/rules/memory-bank/brief.md", (".kilocode/rules/memory-bank", "memory-bank", 1)),
    ({}, f"{LOVABLE}/design/colours.md", (LOVABLE, "lovable", 1)),
    ({}, "web/.codex/memories/build.md", ("web/.codex/memories", "claude", 1)),
    ({}, ".gemini/memory/build.md", (".gemini/memory", "claude", 1)),
    ({}, "MEMORY.md", (".", "openclaw", 1)),
    ({"MEMORY.md": "Facts.\n"}, "memory/people.md", (".", "openclaw", 2)),
    ({"bot/SOUL.md": DEAD}, "bot/memory/2026-01-05.md", ("bot", "openclaw", 1)),
    ({}, ".claude/agent-memory/MEMORY.md", (".claude/agent-memory", "claude", 1)),
    (
        {".claude/MEMORY.md": index_of("vans"), ".claude/plan.md": "[[x]]\n"},
        ".claude/vans.md",
        (".claude", "claude", 2),
    ),
    (
        {".agents/MEMORY.md": index_of("skills/x/SKILL", "a"), ".agents/skills/x/SKILL.md": "[[x]]\n"},
        ".agents/a.md",
        (".agents", "claude", 2),
    ),
]


@pytest.mark.parametrize(("others", "path", "expected"), LAYOUTS)
def test_a_layout(repo, others, path, expected):
    repo.commit(PROJECT | others | {path: "Plain words.\n"})
    assert (trees(repo), repo.findings()) == ([expected], [])
    assert trees(repo, path) == [expected]
    repo.stage({path: f"{github_token()}\n"})
    assert "secret" in repo.run("--pre-commit", env=COMMIT).text


def row_of(files, root):
    def holds(name):
        return bool(fnmatch.filter(files, name if root == "." else f"{root}/{name}"))

    return next(locations_at("/project" if root == "." else f"/project/{root}", holds, is_top=root == "."))


def test_every_location_has_a_layout():
    tested = {row_of([*others, path], root) for others, path, (root, _, _) in LAYOUTS}
    assert [each.shown for each in LOCATIONS if each not in tested] == [], "add a case for each to LAYOUTS"


def test_a_location_that_could_never_be_found_is_refused():
    row = Location("claude", ".acme/notes/", r"/\.acme/notes")
    with pytest.raises(ValueError, match=r"\.acme/notes/ needs a marker file, or a `cue`"):
        cues_of([row])
    assert cues_of([row._replace(cue="acme/notes"), row._replace(markers=("NOTES.md",))]) == ("acme/notes",)


@pytest.mark.parametrize(
    "files",
    [
        {"docs/MEMORY.md": DEAD},
        {"src/MEMORY.md": DEAD, "src/memory/pool.rs": "x\n"},
        {"src/memory/README.md": DEAD, ".tool/memories/README.md": DEAD},
        {"memory-bank/index.ts": "x\n", ".cache/memory/data.bin": "x\n"},
    ],
)
def test_what_is_no_tree(repo, files):
    assert trees(repo.commit(files)) == []


def test_a_root_file_beside_other_trees(repo):
    repo.commit(
        {"MEMORY.md": "- TODO.md — later\n- [Guide](docs/old.md)\n"}
        | PROJECT
        | tree("memory", a=note("a"))
        | tree(a=note("a"))
    )
    assert (
        trees(repo) == trees(repo, ".") == [(".", "openclaw", 1), (".memory", "dotmemory", 2), ("memory", "claude", 2)]
    )
    assert repo.findings() == ["dangling-link MEMORY.md:2"]


def test_a_repository_of_notes_is_one_tree_when_it_is_named(repo):
    repo.commit(tree(".", a=note("a"), b=note("b")))
    assert trees(repo, ".") == trees(repo, "a.md") == [(".", "dotmemory", 3)]


def test_a_note_of_a_workspace_outside_the_repository(tmp_path):
    workspace = Repo(tmp_path / "bot").commit(
        {"MEMORY.md": "Facts.\n", "memory/a.md": "[m](../MEMORY.md) [[MEMORY]]\n"} | PROJECT
    )
    (tmp_path / "here").mkdir()
    assert run_memlint(tmp_path / "here", "--quiet", workspace.root / "memory/a.md") == (0, b"", "")


def test_openclaw_warns_past_its_own_limit(repo):
    assert repo.commit({"MEMORY.md": "- A fact\n" * 2000}).findings() == []
    assert repo.commit({"MEMORY.md": "- A fact\n" * 2300}).findings() == ["index-too-large MEMORY.md:2223"]
    assert repo.run().status == 0


def test_openclaw_archives_inside_its_memory(repo):
    repo.commit({"MEMORY.md": "Facts.\n", "memory/a.md": "Old.\n"}).fix(operation=["--archive", "a"])
    assert repo.read("memory/archived/a.md") == "Old.\n"


def test_lovable_names_notes_that_git_never_sees(repo):
    index = "# Memory\n\n- [Vans](mem://fleet/vans) — six\n- [Tolls](mem://fleet/tolls) — paid monthly\n"
    repo.commit({f"{LOVABLE}/index.md": index, f"{LOVABLE}/fleet/vans.md": "See mem://fleet/fuel.\n"})
    assert (repo.findings(), len(repo.findings(info=True)), repo.fix(operation=["--unsafe-fixes"])) == ([], 2, b"")
    repo.commit({f"{LOVABLE}/fleet/tyres.md": note("tyres", description="Pressures")})
    repo.fix(operation=["--unsafe-fixes"])
    repo.fix(operation=["--rename", "vans", "lorries"])
    assert repo.read(f"{LOVABLE}/index.md") == index.replace(
        "fleet/vans) — six", "fleet/lorries) — six\n- [tyres](mem://fleet/tyres) — Pressures"
    )


def test_a_memory_bank_may_have_tiers_of_its_own(repo):
    assert repo.commit({"memory-bank/progress.md": "---\ntier: working\n---\nHalf done.\n"}).findings() == []
