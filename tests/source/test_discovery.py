import json

import pytest

from support import Repo, note, run_memlint, tree

MANIFEST = "# Map\n\n## Hub Map\n"
GROUNDWORK = ".groundwork/memory-loop.json"


def trees(repo, *arguments):
    return {each["root"]: each["profile"] for each in repo.report(*arguments)["trees"]}


@pytest.mark.parametrize(
    ("files", "found"),
    [
        (".memory/a.md", {".memory": "dotmemory"}),
        ("a/b/.memory/x/a.md", {"a/b/.memory": "dotmemory"}),
        (".memory/a.md .memory/x/.memory/a.md", {".memory": "dotmemory", ".memory/x/.memory": "dotmemory"}),
        (".serena/memories/a.md", {".serena/memories": "serena"}),
        (".serena/memories/Memory-Index.MD", {".serena/memories": "serena-indexed"}),
        (".serena/memories/x/memory-index.md", {".serena/memories": "serena"}),
        (".serena/memories/memory/MEMORY.md", {".serena/memories": "serena"}),
        (".claude/memory/a.md", {".claude/memory": "claude"}),
        (".claude/agent-memory/README.md .claude/agent-memory/x/a.md", {".claude/agent-memory/x": "claude"}),
        (".claude/agent-memory-local/x/a.md", {".claude/agent-memory-local/x": "claude"}),
        ("docs/memory/MEMORY.md", {"docs/memory": "claude"}),
        ("docs/memory/heap.md src/memories/a.md my.memory/a.md lib/MEMORY.md bin/memory", {}),
        ("_MANIFEST.md memory/MEMORY.md", {".": "memex"}),
        ("w/_MANIFEST.md w/.memory/a.md", {"w": "memex", "w/.memory": "dotmemory"}),
        ("BUILD_MANIFEST.md", {}),
        (f"{GROUNDWORK} .claude/memory/a.md", {".claude/memory": "groundwork"}),
        (f"p/{GROUNDWORK} p/memory/MEMORY.md .memory/a.md", {"p/memory": "groundwork", ".memory": "dotmemory"}),
        (f"{GROUNDWORK} .serena/memories/a.md", {".serena/memories": "serena"}),
        (f"not{GROUNDWORK} .memory/a.md", {".memory": "dotmemory"}),
    ],
)
def test_profile_by_place(repo, files, found):
    repo.stage({path: "{}" if path.endswith(".json") else MANIFEST for path in files.split()})
    assert trees(repo) == trees(repo, "--staged") == found


@pytest.mark.parametrize(("heading", "found"), [("## Tier 1 - Always", {".": "memex"}), ("## Shipping list", {})])
def test_a_manifest_is_known_by_its_headings(repo, heading, found):
    assert trees(repo.write({"_MANIFEST.md": f"# M\r\n\r\n{heading}\r\n".encode("utf-16")})) == found


@pytest.mark.parametrize(("name", "profile"), [(".memory", "dotmemory"), ("memory", "claude")])
def test_the_root_may_itself_be_a_tree(tmp_path, name, profile):
    assert trees(Repo(tmp_path / name).write(tree(".", a=note("a")))) == {".": profile}


def test_untracked_trees_count_unless_git_ignores_them(repo):
    repo.write(tree(a=note("a")) | tree("vendor/.memory", a=note("a")) | {".gitignore": "vendor/\n"})
    assert (trees(repo), trees(repo, "--staged")) == ({".memory": "dotmemory"}, {})


def test_outside_git_dependency_folders_are_not_searched(repo, tmp_path):
    repo.write(tree("../plain/.memory", a=note("a")) | tree("../plain/node_modules/x/.memory", a=note("a")))
    report = json.loads(run_memlint(tmp_path / "plain", "--format=json").output)
    assert report["trees"] == [{"root": ".memory", "profile": "dotmemory", "notes": 2, "index": ".memory/MEMORY.md"}]


def test_groundwork_settings_are_read(repo):
    settings = {"memoryIndexMaxLines": 2, "memoryReviewDays": "soon", "extraMemoryDirs": ["notes", "~/x", "../y", 3]}
    repo.write(tree(a=note("a")) | tree("notes", b=note("b")) | {GROUNDWORK: json.dumps(settings)})
    assert trees(repo) == {".memory": "groundwork", "notes": "groundwork"}
    assert [each.split()[0] for each in repo.findings()] == ["index-over-budget"] * 2


def test_serena_s_ignored_memories_are_invisible(repo):
    repo.write({".serena/memories/core.md": "See `mem:old/a`.\n", ".serena/memories/old/a.md": "`mem:gone`\n"})
    repo.write({".serena/project.yml": "ignored_memory_patterns:\n  - old/.*\n"})
    assert repo.findings() == ["dangling-mem-ref .serena/memories/core.md:1"]


@pytest.mark.parametrize(
    ("file", "text"),
    [
        (GROUNDWORK, "{"),
        (GROUNDWORK, "[]"),
        (".serena/project.yml", "ignored_memory_patterns: ['(']"),
        (".serena/project.yml", "ignored_memory_patterns: old"),
        (".serena/project.yml", "ignored_memory_patterns: ["),
    ],
)
def test_a_system_s_broken_settings_exit_2(repo, file, text):
    done = repo.write({".serena/memories/a.md": "Text.\n", file: text}).run()
    assert (done.status, file in done.error) == (2, True)
