"""Chinese, Japanese and Korean prose touches the names in it, and names may be in those scripts too."""

import pytest

from support import index_of, note, tree

INDEX, CORE = ".memory/MEMORY.md", ".serena/memories/core.md"
STAGED = ("--staged", "--since", "HEAD")
PAIR = tree(a=note("a"), b=note("b"))


def listing(lines, *stems):
    return PAIR | {f".memory/{stem}.md": f"About {stem}.\n" for stem in stems} | {INDEX: index_of("a", "b") + lines}


@pytest.mark.parametrize(
    ("lines", "stems"),
    [
        ("- 点検はtyres.mdとfuel.mdにある", ["tyres", "fuel"]),
        ("- 详见tyres.md", ["tyres"]),
        ("- 详见轮胎.md", ["轮胎"]),
        ("- 点検は.memory/ops/tyres.mdにある", ["ops/tyres"]),
        ("- tyres.md를 읽는다", ["tyres"]),
        ("- tyresは毎週見る", ["tyres"]),
        ("- 点検log.md — 毎週", ["点検log"]),
        ("- 点検はops/に置く", ["ops/tyres"]),
        ("- 点検はvan-*.mdにある", ["van-1"]),
        ("\n```\n├── tyres.mdは点検\n└── 給油はfuel.md\n```", ["tyres", "fuel"]),
        ("- 规则见AGENTS.md", []),
    ],
)
def test_an_index_lists_a_note(repo, lines, stems):
    assert repo.write(listing(f"{lines}\n", *stems)).findings() == []


@pytest.mark.parametrize("line", ["- 旧点検.md — 毎週", "- `旧点検.md`"])
def test_an_entry_is_one_whole_name(repo, line):
    found = repo.write(listing(f"{line}\n", "点検")).findings()
    assert found == [f"dead-index-entry {INDEX}:5", "unindexed-note .memory/点検.md:1"]


def test_a_removed_note_is_not_read_as_a_shorter_name(repo):
    repo.commit(listing("- 旧点検.md\n- 点検.md\n", "点検", "旧点検")).stage({".memory/旧点検.md": None})
    assert repo.findings(*STAGED) == [f"dead-index-entry {INDEX}:5"]


@pytest.mark.parametrize("stem", ["tyres", "点検", "Vue.js入門"])
@pytest.mark.parametrize(
    ("file", "text"),
    [
        (INDEX, "- 詳細は{0}.mdにある\n"),
        ("CLAUDE.md", "まず@.memory/{0}.mdを読む\n"),
        ("CLAUDE.md", "先读：@.memory/{0}.md然后开始\n"),
        ("CLAUDE.md", "まず.memory/a.mdと.memory/{0}.mdを読む\n"),
    ],
)
def test_a_rename_keeps_the_prose(repo, file, text, stem):
    repo.commit(listing("" if file == INDEX else f"- [x]({stem}.md)\n", stem))
    before = repo.read(INDEX) if file == INDEX else ""
    assert repo.commit({file: before + text.format(stem)}).findings() == []
    repo.fix(operation=("--rename", f".memory/{stem}.md", ".memory/wheels.md"))
    assert repo.read(file) == before + text.format("wheels")


def test_a_dead_import_is_named_without_its_prose(repo):
    (finding,) = repo.write(PAIR | {"CLAUDE.md": "まず@.memory/gone.mdを読む\n"}).report()["findings"]
    assert (finding["rule"], finding["column"], finding["end_column"]) == ("dangling-link", 3, 19)


@pytest.mark.parametrize("stem", ["tyres", "点検", "ops/点検", "v1.2", "api設計"])
@pytest.mark.parametrize(("core", "scheme"), [(CORE, "mem:"), (".lovable/memory/index.md", "mem://")])
def test_mem_references(repo, core, scheme, stem):
    root, text = core.rpartition("/")[0], f"まず{scheme}{{0}}と{scheme}{{0}}.mdを読む\n"
    assert repo.commit({core: text.format(stem), f"{root}/{stem}.md": "Weekly.\n"}).findings(info=True) == []
    repo.fix(operation=("--rename", f"{root}/{stem}.md", f"{root}/wheels.md"))
    assert repo.read(core) == text.format("wheels")


def test_a_mem_name_in_code_is_whole(repo):
    repo.write({CORE: "`mem:点検記録`\n", ".serena/memories/点検.md": "Weekly.\n"})
    assert repo.findings() == [f"dangling-mem-ref {CORE}:1"]
