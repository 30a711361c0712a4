"""An index is read generously to excuse a note, and strictly to accuse one."""

import pytest

from support import index_of, note, tree

INDEX = ".memory/MEMORY.md"
THREE = tree(a=note("a"), b=note("b"), c=note("c"))


def notes(*stems):
    return {f".memory/{stem}.md": note(stem.replace("/", "-")) for stem in stems}


def levels(repo, *arguments):
    return [
        (each["rule"], each["severity"], each["fix"] and each["fix"]["safe"])
        for each in repo.report(*arguments)["findings"]
    ]


@pytest.mark.parametrize(
    ("text", "stems"),
    [
        ("The rest is in `old-van` and\n`ops/tyres`.", ("old-van", "ops/tyres")),
        ("Done: `sprint*`", ("sprint1", "sprint2")),
        ("Done: sprint-*.md", ("sprint-1", "sprint-2")),
        ("Done: `sprint1-*` … `sprint9-*`", ("sprint1-a", "sprint4-b")),
        ("Yours is `team/{role}.md`.", ("team/driver", "team/packer")),
        ("Yours is under team/<role>/.", ("team/driver/tips",)),
        ("- **team/**: one file each", ("team/driver",)),
        ("[The team](team)", ("team/driver",)),
        ("[[team/]]", ("team/driver",)),
        ("Reviews are `review-YYYY-MM.md`.", ("review-2026-01",)),
        ("```\nops/\n  └─ tyres.md  pressures\n```", ("ops/tyres",)),
        ("", ("2026-01-05/standup", "CLAUDE.local", "GEMINI")),
    ],
)
def test_what_lists_a_note(repo, text, stems):
    assert repo.commit(THREE | notes(*stems) | {INDEX: f"{THREE[INDEX]}\n{text}\n"}).findings() == []


def test_a_folder_whose_notes_have_their_own_lines_lists_no_other(repo):
    index = index_of("a", "ops/x", "ops/y") + "\nRunbooks go in `ops/`.\n"
    repo.commit(notes("a", "ops/x", "ops/y") | {INDEX: index}).stage(notes("ops/p", "ops/q", "ops/r"))
    assert levels(repo, "--since", "HEAD") == [("unindexed-note", "error", True)] * 3
    assert levels(repo) == []


def test_a_hub_of_any_name_has_entries(repo):
    repo.commit(tree(vans=index_of("x", "y", "gone")) | notes("x", "y"))
    assert repo.findings() == ["dead-index-entry .memory/vans.md:5"]


def test_a_memory_that_is_mostly_links_lists_notes_but_has_no_entries(repo):
    repo.commit(tree(vans=note("vans", "- [[x]]\n- [[y]]\n- [[gone]]")) | notes("x", "y"))
    assert repo.findings() == ["dangling-wikilink .memory/vans.md:9"]


def test_where_listing_is_no_habit(repo):
    repo.commit(tree(**{stem: note(stem) for stem in "abcd"}) | notes("heap/x", "heap/y"))
    assert levels(repo) == [("unindexed-note", "warning", False)] * 2


@pytest.mark.parametrize("stem", ["a (1)", "a copy", "a.sync-conflict-20260101-000000-AAAAAAA", "a.bak"])
def test_a_stray_copy_is_not_indexed_safely(repo, stem):
    assert levels(repo.commit(THREE | {f".memory/{stem}.md": "Other words.\n"})) == [("unindexed-note", "error", False)]


def test_a_new_line_keeps_away_from_rules(repo):
    rules = "\n## Rules\n\n- `b.md`: append only\n- Date every fact\n"
    repo.commit(THREE | notes("d") | {INDEX: THREE[INDEX] + rules}).fix()
    assert repo.read(INDEX).endswith(rules) and "(d.md)" in repo.read(INDEX)


@pytest.mark.parametrize(
    ("lines", "expected"),
    [
        ("- DESIGN.md comes before any code", []),
        ("- `DESIGN.md`: write it first\n- Date every fact", []),
        ("- `DESIGN.md`: write it first\n- Date every fact\n- Ask `a` first", [("dead-index-entry", "warning", False)]),
        ("- [Tests](gone.md) must pass before a merge", [("dead-index-entry", "error", False)]),
        ("- gone.md — tyres", []),
        ("- See gone.md for more\n- Date every fact", [("dead-index-entry", "error", None)]),
        ("| File | State |\n|---|---|\n| gone.md | to write |", []),
        ("- gone.md — tyres\n- a.md — vans", [("dead-index-entry", "error", True)]),
        ("- Flat tyre → [a](a.md)\n- No fuel → [a](a.md)", []),
        ("1. Flat tyre → [a](a.md)\n2. **flat tyre**: [x](a.md)", [("duplicate-index-entry", "warning", None)]),
        ("- Newest: [a](a.md)", []),
        ("- [x](a.md), [y](a.md)", [("duplicate-index-entry", "warning", None)]),
        (THREE[INDEX].splitlines()[2], [("duplicate-index-entry", "warning", True)]),
    ],
)
def test_what_is_an_entry(repo, lines, expected):
    assert levels(repo.commit(THREE | {INDEX: f"{THREE[INDEX]}\n## More\n\n{lines}\n"})) == expected


@pytest.mark.parametrize(
    "line",
    [
        "- [G](gone.md): old · [A](a.md): one; [B](b.md) — two",
        "- [A](a.md): one; [G](gone.md): old · [B](b.md) — two",
        "- [A](a.md): one; [B](b.md) — two · [G](gone.md): old",
    ],
)
def test_a_dead_entry_takes_its_own_words(repo, line):
    repo.commit(notes("a", "b") | {INDEX: f"{line}\n"}).fix()
    assert repo.read(INDEX) == "- [A](a.md): one; [B](b.md) — two\n"


@pytest.mark.parametrize(("root", "severity"), [(".memory", "warning"), (".claude/memory", "error")])
def test_a_long_notebook_blocks_only_where_it_is_cut(repo, root, severity):
    repo.commit({f"{root}/MEMORY.md": "".join(f"- Fact {at}\n" for at in range(210))})
    assert [each[:2] for each in levels(repo)] == [("index-too-large", severity)]


@pytest.mark.parametrize("folder", ["backup", ".backups/2026-01-05", "archive", "site-backup-2026"])
def test_a_tree_in_a_backup_gets_only_the_privacy_rules(repo, folder):
    repo.commit(tree(f"{folder}/.memory", a=note("a", "[[gone]]", keys="type: user")) | {f"{folder}/.memory/b.md": ""})
    assert repo.findings() == [f"private-note {folder}/.memory/a.md:4"]


@pytest.mark.parametrize(
    ("line", "level"),
    [
        ("- See [Tyres](tyres.md) — pressures by axle", ("warning", False)),
        ("- [Tyres](tyres.md) - pressures by axle", ("warning", False)),
        ("Related: [Tyres](tyres.md)", ("error", True)),
    ],
)
def test_a_line_of_its_own_in_a_listed_note_leaves_only_a_warning(repo, line, level):
    repo.commit(THREE | notes("tyres") | {".memory/a.md": note("a", f"Vans leave at six.\n\n{line}")})
    assert levels(repo) == [("unindexed-note", *level)]


@pytest.mark.parametrize(("other", "safe"), [("depot/ops/tyres.md", False), ("depot/shop/tyres.md", True)])
def test_an_entry_whose_note_may_be_outside_the_tree_is_not_safely_removed(repo, other, safe):
    repo.commit(THREE | {INDEX: index_of("a", "b", "c", "ops/tyres"), other: "Check them weekly.\n"})
    assert levels(repo) == [("dead-index-entry", "error", safe)]


@pytest.mark.parametrize(("last", "count"), [("guides.md", 0), ("c.md", 2)], ids=["other files", "notes"])
def test_bare_names_in_a_list_of_other_files_are_no_entries(repo, last, count):
    checklist = f"\n## Handbooks\n\n- `oars.md` — to write\n- `sails.md` — to write\n- `{last}` — done\n"
    repo.write({**THREE, INDEX: THREE[INDEX] + checklist, "docs/guides.md": "Guides.\n"})
    assert levels(repo) == [("dead-index-entry", "error", True)] * count


@pytest.mark.parametrize("stem", ["oars", "boats/oars"])
def test_a_list_whose_last_note_the_change_removes_is_still_of_notes(repo, stem):
    repo.commit(THREE | notes(stem) | {INDEX: f"{THREE[INDEX]}\n## Boats\n\n- `oars.md` — where they hang\n"})
    repo.stage({f".memory/{stem}.md": None})
    assert levels(repo, "--staged", "--since", "HEAD") == [("dead-index-entry", "error", True)]
