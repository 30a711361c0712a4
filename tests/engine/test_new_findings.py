"""`--since`: only what the change broke."""

import json

import pytest

from support import github_token, index_of, note, password, tree

A, B, C, INDEX = (f".memory/{stem}.md" for stem in ("a", "b", "c", "MEMORY"))
SERENA = ".serena/memories"
NEW = ("--staged", "--since", "HEAD")
STORY = "\n\n".join(f"Step {word} of the firing takes an hour." for word in ("one", "two", "three", "four"))
MANIFEST = "# Map\n\n## Hub Map\n\n| Domain | Hub |\n|---|---|\n| Shop | [[shop-index]] |\n"
MEMEX = {"_MANIFEST.md": MANIFEST, "shop/shop-index.md": "| File |\n|---|\n| [[lease]] |\n", "shop/lease.md": "Rent.\n"}


def body(text):
    return tree(a=note("a", text), b=note("b"))


def long_index(lines, width=1):
    return {INDEX: index_of("a") + "".join(f"- fact {number} {'x' * width}\n" for number in range(lines - 3))}


def private(text):
    return {A: note("a", text, keys="type: user")}


def moved(files, old, new):
    return dict.fromkeys(files) | {path.replace(old, new, 1): text for path, text in files.items()}


# The base, the change, the new errors and warnings, and how many are old.
CHANGES = {
    "moved down": (body("[[gone]]"), body("More.\n\n[[gone]]"), [], 1),
    "line reworded": (body("See [[gone]]."), body("Read [[gone]] first."), [], 1),
    "another subject": (body("[[gone]]"), body("[[lost]]"), [f"dangling-wikilink {A}:7"], 0),
    "another note": (body("[[gone]]"), {B: note("b", "[[gone]]")}, [f"dangling-wikilink {B}:7"], 1),
    "repeat above": (body("Old [[gone]]"), body("New [[gone]]\nOld [[gone]]"), [f"dangling-wikilink {A}:7"], 1),
    "repeat below": (body("Old [[gone]]"), body("Old [[gone]]\nNew [[gone]]"), [f"dangling-wikilink {A}:8"], 1),
    "one repeat fewer": (body("[[gone]]\n[[gone]]"), body("[[gone]]"), [], 1),
    "line ends changed": (body("[[gone]]"), {A: note("a", "[[gone]]").replace("\n", "\r\n")}, [], 1),
    "renamed": (body("[[gone]]"), {A: None, C: note("a", "[[gone]]"), INDEX: index_of("c", "b")}, [], 1),
    "renamed and edited": (
        body(f"[[gone]]\n\n{STORY}"),
        {A: None, C: note("c", f"[[gone]]\n\n{STORY}\n\n[[lost]]"), INDEX: index_of("c", "b")},
        [f"dangling-wikilink {C}:17"],
        1,
    ),
    "moved with its tree and rewritten": (
        body("[[gone]]"),
        moved(body("[[gone]]") | {A: f"{STORY}\n\n[[gone]]\n"}, ".memory", "app/.memory"),
        [],
        1,
    ),
    "renamed while unindexed": (body("Ok.") | {C: note("c")}, {C: None, ".memory/d.md": note("c")}, [], 1),
    "copied": (
        body("[[gone]]"),
        {C: note("c", "[[gone]]"), INDEX: index_of("a", "b", "c")},
        [f"dangling-wikilink {C}:7"],
        1,
    ),
    "tree moved": (body("[[gone]]"), moved(body("[[gone]]"), ".memory", "pkg/.memory"), [], 1),
    "tree deleted": (body("[[gone]]"), dict.fromkeys(body("")), [], 0),
    "secret kept": (body(github_token()), body(f"Now:\n{github_token()}"), [], 1),
    "secret replaced": (body(github_token()), body(github_token("new")), [f"secret {A}:7"], 0),
    "password replaced": (body(f"password: {password()}"), body(f"password: {password('n')}"), [f"password {A}:7"], 0),
    "suppression removed": (
        body("[[gone]] <!-- memlint: ignore dangling-wikilink -->"),
        body("[[gone]]"),
        [f"dangling-wikilink {A}:7"],
        0,
    ),
    "rule turned on today": (body("[[gone]]") | {".memlint.toml": 'ignore = ["links"]'}, {".memlint.toml": ""}, [], 1),
    "broken config mended": (body("[[gone]]") | {".memlint.toml": "["}, {".memlint.toml": ""}, [], 1),
    "broken groundwork settings mended": (
        body("[[gone]]") | {".groundwork/memory-loop.json": "{"},
        {".groundwork/memory-loop.json": "{}"},
        [],
        1,
    ),
    "broken Serena settings mended": (
        {f"{SERENA}/a.md": "`mem:gone`\n", ".serena/project.yml": "ignored_memory_patterns: ['(']\n"},
        {".serena/project.yml": "ignored_memory_patterns: []\n"},
        [],
        1,
    ),
    "back under a hard limit": (
        body("Ok.") | {C: note("c")},
        {C: None, ".memlint.toml": "limits.max-files = 3"},
        [],
        0,
    ),
    "index shrinks": (tree(a=note("a")) | long_index(220), long_index(210), [], 1),
    "index shrinks to its budget": (tree(a=note("a")) | long_index(220), long_index(195), [], 1),
    "index grows": (tree(a=note("a")) | long_index(210), long_index(211), [f"index-too-large {INDEX}:201"], 0),
    "index passes its limit": (
        tree(a=note("a")) | long_index(195),
        long_index(201),
        [f"index-too-large {INDEX}:201"],
        0,
    ),
    "index grows in a measure that is within its limit": (
        tree(a=note("a")) | long_index(210),
        long_index(210, 9),
        [],
        1,
    ),
    "large note shrinks": (body("word " * 7000) | {"CLAUDE.md": f"@{A}\n"}, body("word " * 6900), [], 1),
    "large note grows": (
        body("word " * 7000) | {"CLAUDE.md": f"@{A}\n"},
        body("word " * 7001),
        [f"note-too-large {A}:1"],
        0,
    ),
    "private note loses text": (body("") | private("One.\nTwo."), private("One."), [], 1),
    "private note gains text": (body("") | private("One."), private("One.\nTwo."), [f"private-note {A}:4"], 0),
    "private note swaps text": (body("") | private("A long line."), private("Other."), [f"private-note {A}:4"], 0),
    "target deleted": (body("[m](../src/m.py)") | {"src/m.py": "x"}, {"src/m.py": None}, [f"dangling-link {A}:7"], 0),
    "target deleted and ignored": (
        body("[m](../out/m.txt)") | {"out/m.txt": "x"},
        {"out/m.txt": None, ".gitignore": "out/\n"},
        [f"dangling-link {A}:7"],
        0,
    ),
    "folder of a dead rooted link added": (body("[m](/docs/gone.md)"), {"docs/other.txt": "x"}, [], 1),
    "dead link comes to resolve inexactly": (body("[m](docs/m.txt)"), {"docs/m.txt": "x"}, [], 1),
    "inexact link dies": (
        body("[m](docs/m.txt)") | {"docs/m.txt": "x"},
        {"docs/m.txt": None},
        [f"dangling-link {A}:7"],
        0,
    ),
    "heading renamed in another note": (
        tree(a=note("a", "[[b#Glaze]]"), b=note("b", "## Glaze\n\nBlue.")),
        {B: note("b", "## Colour\n\nBlue.")},
        [f"dangling-anchor {A}:7"],
        0,
    ),
    "entry dropped": (body("Ok."), {INDEX: index_of("a")}, [f"unindexed-note {B}:1"], 0),
    "index deleted": (body("Ok."), {INDEX: None}, [f"unindexed-note {A}:1", f"unindexed-note {B}:1"], 0),
    "index turned into prose": (
        tree(a=note("a")),
        {INDEX: "# Notes\n\n- Builds use make\n"},
        [f"unindexed-note {A}:1"],
        0,
    ),
    "the file that marks the tree deleted": (
        tree("docs/memory", a=note("a")),
        {"docs/memory/MEMORY.md": None},
        ["unindexed-note docs/memory/a.md:1"],
        0,
    ),
    "manifest deleted": (
        MEMEX,
        {"_MANIFEST.md": None},
        ["unindexed-note shop/lease.md:1", "unindexed-note shop/shop-index.md:1"],
        0,
    ),
}


@pytest.mark.parametrize("name", CHANGES)
@pytest.mark.parametrize("state", ["staged", "on disk", "committed"])
def test_change(repo, name, state):
    base, change, new, old = CHANGES[name]
    repo.commit(base)
    if state == "committed":
        repo.commit(change)
    else:
        (repo.stage if state == "staged" else repo.write)(change)
    report = repo.report(*{"staged": NEW, "on disk": NEW[1:], "committed": ("--since", "HEAD~")}[state])
    found = [
        f"{each['rule']} {each['path']}:{each['line']}" for each in report["findings"] if each["severity"] != "info"
    ]
    assert found == new
    assert report["existing"] >= old


def test_a_link_that_broke_is_an_error_where_linking_ahead_is_not(repo):
    root = ".claude/memory"
    repo.commit(tree(root, a=note("a", "[[b]]"), b=note("b")))
    repo.stage(tree(root, a=note("a", "[[b]]\n[[later]]")) | {f"{root}/b.md": None})
    assert [(each["line"], each["severity"]) for each in repo.report(*NEW)["findings"]] == [
        (7, "error"),
        (8, "warning"),
    ]


def test_a_note_moved_into_the_named_tree_keeps_its_findings(repo):
    repo.commit(body("[[gone]]") | tree("pkg/.memory", c=note("c")))
    repo.stage({A: None} | tree("pkg/.memory", c=note("c"), a=note("a", "[[gone]]")))
    assert repo.findings(*NEW, "pkg/.memory") == []


def test_old_findings_are_counted_in_one_line(repo):
    repo.commit(body("[[gone]] [[lost]]"))
    done = repo.run(*NEW)
    assert (done.status, repo.report(*NEW)["existing"]) == (0, 2)
    assert "2 older findings" in done.text
    assert "gone" not in done.text


def test_sarif_keeps_old_findings(repo):
    repo.commit(body("[[gone]]")).stage(body("[[gone]]\n[[lost]]"))
    results = json.loads(repo.run(*NEW, "--format", "sarif").output)["runs"][0]["results"]
    assert sorted(result["baselineState"] for result in results) == ["new", "unchanged"]


def test_the_base_is_the_merge_base(repo):
    repo.commit(body("[[gone]]")).git("branch", "topic")
    repo.commit(body("[[lost]]")).git("checkout", "--quiet", "topic")
    repo.commit(body("[[gone]]\n[[lost]]"))
    assert repo.findings("--since", "main") == [f"dangling-wikilink {A}:8"]


@pytest.mark.parametrize("ref", ["HEAD", "main", "@"])
def test_everything_is_new_with_an_unborn_head(repo, ref):
    assert repo.stage(body("[[gone]]")).findings("--staged", "--since", ref) == [f"dangling-wikilink {A}:7"]


@pytest.mark.parametrize("ref", ["origin/topic/x", "topic/x", "origin/topic/x~1", "HEAD~1"])
def test_the_advice_for_a_missing_ref_works(repo, tmp_path, ref):
    repo.commit(body("Ok.")).commit({"x": "1"}).git("branch", "topic/x")
    repo.git(
        "clone", "--quiet", *(["--depth=1"] if "HEAD" in ref else ["--single-branch"]), repo.root.as_uri(), "../clone"
    )
    clone = type(repo)(tmp_path / "clone")
    done = clone.run("--since", ref)
    assert done.status == 2
    clone.git(*done.error.split("`")[-2].split()[1:])
    assert clone.run("--since", ref).status == 0


def test_unrelated_histories_exit_2(repo):
    repo.commit(body("Ok.")).git("checkout", "--quiet", "--orphan", "other")
    done = repo.commit({"x": "1"}).run("--since", "main")
    assert (done.status, "no common commit" in done.error) == (2, True)


def test_a_ref_is_never_an_option_to_git(repo):
    assert repo.commit(body("Ok.")).run("--since=--output=written").status == 2
    assert not (repo.root / "written").exists()
