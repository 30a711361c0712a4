"""Things that resemble a fault and are none, or are no proof of one."""

import re

import pytest

from memlint.detect import scan

from support import index_of, note, tree

CLAUDE = ".claude/memory"
HOOK = {"env": {"GIT_INDEX_FILE": ".git/index"}}


def verdicts(repo, *arguments, **options):
    found = repo.report(*arguments, **options)["findings"]
    return [(each["rule"], each["severity"], (each.get("fix") or {}).get("safe")) for each in found]


def with_line(root, line):
    return tree(root, a=note("a")) | {f"{root}/MEMORY.md": f"{index_of('a')}{line}\n"}


@pytest.mark.parametrize(("root", "severity"), [(CLAUDE, "warning"), (".memory", "error")])
@pytest.mark.parametrize("line", ["- Getters carry [[nodiscard]] here.", "\n| Stop | Sent as [[HALT]] twice |\n|-|-|"])
def test_brackets_amid_a_sentence_of_the_index_are_never_stripped_safely(repo, root, severity, line):
    repo.commit(with_line(root, line))
    assert verdicts(repo) == [("dead-index-entry", severity, False)]
    assert "backticks" in repo.run().text
    assert repo.fix() == b""


@pytest.mark.parametrize("line", ["- [[kiln]]", "- For glazes, see [[kiln]] first", "- Firing: [[a]], [[kiln]]"])
def test_a_wikilink_that_lists_a_note_is_still_an_error(repo, line):
    assert ("dead-index-entry", "error") in [each[:2] for each in verdicts(repo.commit(with_line(CLAUDE, line)))]


def test_a_wikilink_amid_a_sentence_is_an_error_once_a_commit_breaks_it(repo):
    repo.commit(with_line(CLAUDE, "- Heat the [[kiln]] slowly.") | {f"{CLAUDE}/kiln.md": note("kiln")})
    repo.stage({f"{CLAUDE}/kiln.md": None})
    assert [each[:2] for each in verdicts(repo, "--pre-commit", **HOOK)] == [("dead-index-entry", "error")]


def test_a_table_named_after_its_toml_file(repo):
    assert (
        repo.commit(tree(a=note("a", "Tools are in Cargo.toml [[bin]] and `site.toml` [[menu.main]]."))).findings()
        == []
    )


@pytest.mark.parametrize(
    "text",
    [
        "ventas@kiln.es, assistance@kiln.fr, datenschutz@kiln.de",
        "seat1..9@kiln.dev",
        "pw := &pipeWriter{limit: 4096}",
        "pwd = *readLine(term2)",
        'export LOGIN_PASSWORD="demopass1234"',
        "password: MyPassword123",
    ],
)
def test_not_private(text):
    assert scan(text) == []


@pytest.mark.parametrize("value", ["testpass" + "8842", "&Kiln" + "7731x"])
def test_a_password_that_only_starts_like_one_of_those(value):
    assert [hit.rule for hit in scan(f'LOGIN_PASSWORD="{value}"')] == ["password"]


@pytest.mark.parametrize(
    ("stem", "needs_entry"),
    [
        ("TEMPLATE", False),
        ("_note-template", False),
        ("000-template", False),
        ("ADR_TEMPLATE", False),
        ("CONTRIBUTING", False),
        ("mail-template", True),
    ],
)
def test_scaffolding_needs_no_entry(repo, stem, needs_entry):
    repo.commit(tree(a=note("a")) | {f".memory/{stem}.md": "# Title\n\nSay what happened.\n"})
    assert repo.findings() == [f"unindexed-note .memory/{stem}.md:1"] * needs_entry


def test_pruning_a_notebook_tree_does_not_block_on_a_note_that_was_never_listed(repo):
    facts = "# Pottery\n\n" + "".join(f"- Shelf {at} is warped\n" for at in range(9))
    notes = {f".memory/{stem}.md": note(stem) for stem in "abcdefg"}
    repo.commit(notes | {".memory/MEMORY.md": f"{facts}- [A](a.md)\n- [B](b.md)\n"})
    repo.stage({f".memory/{stem}.md": None for stem in "defg"})
    assert [each[:2] for each in verdicts(repo, "--pre-commit", **HOOK)] == [("unindexed-note", "warning")]


@pytest.mark.parametrize("name", ["README.md", "RULES_INDEX.md"])
@pytest.mark.parametrize(("root", "is_missing"), [(".agent/memory", False), (CLAUDE, True)])
def test_an_index_of_another_name(repo, name, root, is_missing):
    rules = "- Wedge the clay first -> [a](a.md)\n- Fire slowly -> [b](b.md)\n"
    repo.commit({f"{root}/a.md": note("a"), f"{root}/b.md": note("b"), f"{root}/{name}": rules})
    assert repo.findings() == [f"missing-index {root}/a.md:1"] * is_missing


def test_the_first_of_several_sections_is_no_summary(repo):
    repo.commit(tree(a=note("a")) | {".memory/b.md": "## Symptom\n\nCracks.\n\n## Cure\n\nDry it longer.\n"}).fix()
    assert "b.md" in repo.read(".memory/MEMORY.md")
    assert "Symptom" not in repo.read(".memory/MEMORY.md")


@pytest.mark.parametrize("name", ["Justfile.lock", "README.md"])
def test_the_suggested_relink_reaches_a_file_at_the_root(repo, name):
    repo.commit(tree(CLAUDE, a=note("a", f"Read [this](../{name}).")) | {name: "Text.\n"})
    (finding,) = repo.report()["findings"]
    repo.fix(operation=re.search(r"`memlint --propose (.*?)`", finding["message"])[1].split())
    assert f"(../../{name})" in repo.read(f"{CLAUDE}/a.md")


def test_a_link_to_another_folder_gets_no_hint_from_a_note_with_a_like_name(repo):
    repo.commit(tree(a=note("a", "[x](../plans/glaze-trials.md)"), **{"glaze-tiles": note("glaze-tiles")}))
    (finding,) = repo.report()["findings"]
    assert "glaze-tiles" not in finding["message"]


@pytest.mark.parametrize(("name", "is_error"), [("photo.png", False), ("hosts.txt", True)])
def test_an_attachment_that_git_does_not_have(repo, name, is_error):
    repo.commit(tree(a=note("a")))
    repo.git("update-index", "--add", "--info-only", "--cacheinfo", f"100644,{'7' * 40},.memory/{name}")
    assert repo.findings("--staged") == [f"unreadable-note .memory/{name}:1"] * is_error


def test_an_outer_index_lists_the_notes_of_an_inner_tree(repo):
    inner = tree(".claude/memory", a=note("a")) | {".claude/memory/wax.md": note("wax")}
    repo.commit(inner | {".claude/MEMORY.md": "# Index\n\n- [Wax](memory/wax.md) — resist\n"})
    assert repo.findings() == []
    repo.stage({".claude/MEMORY.md": "# Index\n"})
    assert repo.findings("--staged", "--since", "HEAD") == ["unindexed-note .claude/memory/wax.md:1"]


def test_two_facts_of_one_day_are_not_two_entries(repo):
    facts = "# Notes\n\n- 2026-02-03: order clay\n- 2026-02-03: mend the shelf\n"
    assert repo.commit({"MEMORY.md": facts, "memory/2026-02-03.md": "Quiet.\n"}).findings() == []


def test_an_ignored_target_may_be_written_from_the_top(repo):
    repo.commit(tree(a=note("a", "See [it](scraps/try.js) and [this](kept/try.js).")) | {".gitignore": "/scraps/\n"})
    assert ["kept/try.js" in each["message"] for each in repo.report()["findings"]] == [True]
