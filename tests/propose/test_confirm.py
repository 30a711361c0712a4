import pytest

from support import note, tree
from support.repo import write_files

A = ".memory/a.md"
NOW = "reviewed: 2026-06-15"


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("Five tries.", f"---\n{NOW}\n---\nFive tries."),
        ("---\n\nFive tries.\n", f"---\n{NOW}\n---\n---\n\nFive tries.\n"),
        ("---\n---\nx\n", f"---\n{NOW}\n---\nx\n"),
        ("---\nmetadata:\n  type: user\n---\nx\n", f"---\nmetadata:\n  type: user\n{NOW}\n---\nx\n"),
        ("---\nmetadata:\n  tier: long\n---\nx\n", f"---\nmetadata:\n  {NOW}\n  tier: long\n---\nx\n"),
        ("---\nmetadata:\n  reviewed: 2020-01-01 # me\n---\nx\n", f"---\nmetadata:\n  {NOW} # me\n---\nx\n"),
        ("---\nmetadata: {reviewed: 2020-01-01}\n---\nx\n", f"---\nmetadata: {{{NOW}}}\n---\nx\n"),
        ("---\nReviewed: '2099-01-01'\n---\nx\n", "---\nReviewed: '2026-06-15'\n---\nx\n"),
        ("---\nreviewed:\nname: a\n---\nx\n", f"---\n{NOW}\nname: a\n---\nx\n"),
        ("---\nabout: |\n  two\n  lines\n---\nx\n", f"---\nabout: |\n  two\n  lines\n{NOW}\n---\nx\n"),
        ("---\nabout: a: b\nreviewed: soon # me\n---\nx\n", f"---\nabout: a: b\n{NOW} # me\n---\nx\n"),
        (f"---\n{NOW}\n---\nx\n", f"---\n{NOW}\n---\nx\n"),
    ],
)
def test_only_the_date_changes(repo, before, after):
    repo.commit({A: before}).fix(operation=("--confirm", "a"))
    assert repo.read(A) == after


@pytest.mark.parametrize("codec", ["utf-8-sig", "utf-16", "cp1252"])
def test_line_ends_and_encoding_stay(repo, codec):
    repo.commit({A: "Café.\r\n".encode(codec)}).fix(operation=("--confirm", "a"))
    assert (repo.root / A).read_bytes() == f"---\r\n{NOW}\r\n---\r\nCafé.\r\n".encode(codec)


@pytest.mark.parametrize(
    "text",
    [
        "---\nreviewed: [a, b]\n---\nx\n",
        "<!-- hi -->\n---\nname: a\n---\nx\n",
        b"\0\1\2",
        "+++\ntitle = 'a'\n+++\nx\n",
        '---\n{"name": "a"}\n---\nx\n',
        "---\nreviewed: 2020-01-01\nreviewed: 2021-01-01\n---\nx\n",
    ],
)
def test_a_note_that_cannot_take_the_date_is_named(repo, text):
    done = repo.commit({A: text}).run("--propose", "--confirm", "a")
    assert (done.status, done.output) == (2, b"")
    assert A in done.error


def test_it_applies_in_order_with_other_operations(repo):
    steps = "--confirm a --confirm a --rename b c --confirm c --rename a d"
    repo.commit(tree(a=note("a"), b=note("b"), e=note("e"))).fix(operation=steps.split())
    assert [repo.read(f".memory/{stem}.md").count(NOW) for stem in "cde"] == [1, 1, 0]


@pytest.mark.parametrize("index", [{}, {".memory/MEMORY.md": "# Index\n\n- [A](a.md) — retries\n"}])
def test_it_brings_no_finding(repo, tmp_path, index):
    text = "Five tries. " * 10
    limits = f"[limits]\nnote-bytes = {len(text)}\nnote-characters = {len(text)}\n"
    repo.commit({A: text, ".memlint.toml": limits} | index)
    write_files(tmp_path / "private", {"a.md": text})
    flags = ("--extend-select", "stale-index-entry,size", "--harness", str(tmp_path / "private"))
    before = repo.findings(*flags, info=True)
    repo.fix(operation=("--confirm", "a"))
    repo.commit({A: repo.read(A)}, day="2026-06-15")
    assert repo.findings(*flags, info=True) == before


def test_it_says_which_findings_still_stand(repo):
    repo.commit(tree(a=note("a", "Run `tools/fold.py`."), b=note("b")) | {"tools/fold.py": "a = 1\n"})
    patch = repo.commit({"tools/fold.py": None}).run("--propose", "--confirm", "a", "--confirm", "b").text
    assert "a.md still has `removed-path`" in patch and "b.md still" not in patch


def test_a_second_name_without_its_flag(repo):
    done = repo.commit(tree(a=note("a"), b=note("b"))).run("--propose", "--confirm", "a", "b")
    assert (done.status, "`--confirm b`" in done.error) == (2, True)
