import pytest

from support import index_of, note, tree

A = ".memory/a.md"
SERENA = ".serena/memories"


def linking(body, **others):
    return tree(a=note("a", body), b=note("b", "## Cold start\n\nWarm it first.\n\n## Step 2\n\nGo."), **others)


@pytest.mark.parametrize(
    "body",
    [
        "[[b]] [[b.md]] [[b|alias]] [[ b ]] ![[b]] [[b#Cold start]] [[b#cold-start|x]] [[b#^block]] [[.memory/b]]",
        "[x](b.md) [x](./b.md#cold-start) [x](<b.md> 'title') [x](%62.md) [x](b.md:3) [x](b.md?plain=1#L3)",
        "[x](../src/) [x](../src/main.py:4:2) [x](/src/main.py) [x](.) [x](#top) [[logo.png]] ![x](logo.png)",
        "[x](https://example.com/a.md) [x](mailto:x) [x](../../out.md) [x](/etc/hosts)",
        "[x](~/a.md) [x](www.example.com)",
        "[x](url) [x]({path}) [x](path/to/file.md) handlers[name](event) [cite:adr](12) [x](crate::queue)",
        "[[:space:]] [[ -n $x ]] [[ $a == b ]] [[...rest]] [[3, 4]] grid[[i]] [[1]] [[<name>]] \\[[gone]]",
        "`[[gone]]` `[x](gone.md)`\n\n<!-- [[gone]]\n\n[x](gone.md) -->\n\n    [[gone]]\n\n> ~~~\n> [[gone]]\n> ~~~",
        "````\n## Not a heading\n[x](gone.md)\n```\n````",
        "<!--\n\n## Not a heading\n\n[x](gone.md)\n-->",
        "[user]: agreed\n\n[^1]: note.md",
        "mem:gone is only a reference in Serena trees",
    ],
)
def test_what_resolves_or_is_no_link(repo, body):
    repo.commit(linking(body) | {"src/main.py": "", ".memory/logo.png": ""})
    assert repo.findings() == []


@pytest.mark.parametrize(
    ("body", "rule"),
    [
        ("[[B]]", "dangling-wikilink"),
        ("[[gone]](a remark)", "dangling-wikilink"),
        ("<名前> [[gone]]", "dangling-wikilink"),
        ("[x](B.md)", "dangling-link"),
        ("![x](gone.png)", "dangling-link"),
        ("[x](../src/gone.py#L3)", "dangling-link"),
        ("[x](/src/gone.py)", "dangling-link"),
        ("[文]: gone.md", "dangling-link"),
        ("[x](b)", "inexact-link"),
        ("[x](src/main.py)", "inexact-link"),
        ("[x](b.md#warm-start)", "dangling-anchor"),
        ("[x](#nowhere)", "dangling-anchor"),
    ],
)
def test_what_does_not(repo, body, rule):
    repo.commit(linking(body) | {"src/main.py": ""})
    assert repo.findings() == [f"{rule} {A}:7"]


@pytest.mark.parametrize("before", ["```\nx\n```\n", "<div>\n</div>\n", "- item\n  ```\n  x\n", "a `tick\n"])
def test_a_link_in_the_last_section_is_found_whatever_comes_before(repo, before):
    repo.commit(linking(f"{before}\n## Related\n\n- [x](gone.md)"))
    assert [finding.split()[0] for finding in repo.findings()] == ["dangling-link"]


def test_a_name_wins_over_a_stem_and_a_live_note_over_an_archived_one(repo):
    files = tree(a=note("a", "[[b#Own]] [[c#Live]]"), b=note("other"), x=note("b", "## Own"), c=note("see", "## Live"))
    repo.commit(files | {".memory/archived/old.md": note("c")})
    assert repo.findings(info=True) == []


def test_a_target_that_gitignore_covers_is_not_judged(repo):
    files = linking("[x](../out/report.html) [x](../out) [[local]] [x](../logs/keep.log)")
    repo.commit(files | {".gitignore": "out/\n*.log\n!keep.log\n", ".memory/.gitignore": "local.md\n"})
    assert [finding["message"].split("`")[1] for finding in repo.report()["findings"]] == ["../logs/keep.log"]


def test_a_users_own_ignore_files_do_not_count(repo):
    repo.commit(linking("[x](../out/report.html)")).write({".git/info/exclude": "out/\n"})
    assert repo.findings() == [f"dangling-link {A}:7"]


def test_mem_references(repo):
    fine = "`mem:auth/v1.2`, mem:café, mem:auth/, `mem:global/x`, `mem:<name>`, mem:512m, h2:mem:db\n```\nmem:no\n```\n"
    files = {f"{SERENA}/auth/v1.2.md": "One.\n", f"{SERENA}/café.md": "Two.\n", f"{SERENA}/scratch/x.md": "mem:no\n"}
    config = {".serena/project.yml": "ignored_memory_patterns:\n  - scratch/.*\n"}
    repo.commit(files | config | {f"{SERENA}/core.md": f"{fine}mem:auth/gone. And `mem:scratch/x`.\n"})
    assert repo.findings() == [f"dangling-mem-ref {SERENA}/core.md:5"] * 2


def test_a_dead_link_names_at_most_three_likely_targets(repo):
    repo.commit(linking("[[deploy-step]]", **{f"deploy-step-{end}": note(end) for end in "wxyz"}))
    assert repo.report()["findings"][0]["message"].count("[[deploy-step-") == 3


def test_a_rename_in_history_is_evidence(repo):
    repo.commit(linking("[x](old.md) [[old]]", old="# Old\n\nFive tries.\n"))
    repo.commit({".memory/old.md": None, ".memory/mid.md": "# Old\n\nFive tries.\n"})
    repo.commit({".memory/mid.md": None, ".memory/retries.md": "# Old\n\nFive tries.\n"})
    repo.fix()
    assert repo.read(A).endswith("[x](retries.md) [[retries]]\n")
    assert repo.read(".memory/MEMORY.md").count("(retries.md)") == 1


def test_a_changed_name_is_evidence(repo):
    repo.commit(linking("[[tides]]", c=note("tides", "High at noon."))).stage(
        {".memory/c.md": note("moon", "High at noon.")}
    )
    repo.fix("--staged", "--since", "HEAD")
    assert repo.read(A).endswith("[[c]]\n")


def test_a_namesake_in_the_tree_is_no_evidence_for_a_link_out_of_it(repo):
    repo.commit(linking("[x](../docs/b.md)"))
    assert repo.fix() == b""


def test_the_near_heading_is_used_unless_only_a_number_differs(repo):
    repo.commit(linking("[[b#Cold starts]] [x](b.md#cold_start) [[b#Step 3]]"))
    repo.fix()
    assert repo.read(A).endswith("[[b#Cold start]] [x](b.md#cold-start) [[b#Step 3]]\n")


def test_unsafe_fixes_drop_only_a_bullet_that_holds_nothing_else(repo):
    repo.commit(linking("- [one](1.md)\n- [two](2.md): why\n- [three](3.md)\n  - child\n\n[four][4]\n\n[4]: 4.md"))
    repo.fix(operation=["--unsafe-fixes"])
    assert repo.read(A).endswith("\n\n- two: why\n- three\n  - child\n\nfour\n\n")


def test_a_link_through_a_symlinked_folder(repo):
    repo.write(linking("[x](../current/guide.md) [x](../current/gone.md)") | {"v2/guide.md": ""})
    (repo.root / "current").symlink_to("v2")
    assert repo.stage({}).findings("--staged") == repo.findings() == [f"dangling-link {A}:7"]


def test_an_excluded_note_is_a_target_but_is_not_linted(repo):
    files = {".memory/MEMORY.md": index_of("a"), A: note("a", "[[wip]]"), ".memory/drafts/x.md": note("wip", "[[no]]")}
    repo.commit(files | {".memlint.toml": 'exclude = [".memory/drafts/**"]\n'})
    assert repo.findings() == []


def test_a_rooted_link_breaks_when_its_whole_folder_goes(repo):
    repo.commit(linking("[m](/docs/m.txt)") | {"docs/m.txt": ""}).stage({"docs/m.txt": None})
    assert repo.findings("--staged", "--since", "HEAD") == [f"dangling-link {A}:7"]


def test_a_link_with_a_byte_that_is_not_utf8_is_not_judged(repo):
    repo.commit({".memory/a.md": "[x](café.md) [[café]]\n".encode("cp1252"), ".memory/café.md": "Text.\n"})
    assert repo.findings() == ["encoding .memory/a.md:1"]


def test_a_wikilink_names_a_file_by_its_whole_path(repo):
    repo.commit(linking("[[docs/plan]] [[docs/map.png]] [[docs/gone]]") | {"docs/plan.md": "", "docs/map.png": ""})
    assert repo.findings() == [f"dangling-wikilink {A}:7"]
