"""A run that follows the change reports exactly what linting both sides in full does."""

import json
import os
import subprocess
import sys
import tempfile
from collections import Counter
from datetime import date

import pytest
from hypothesis import given, settings, strategies as st

from memlint import detect
from memlint.engine.analysis import analyse
from memlint.engine.subtract import earlier_findings, matched
from memlint.graph.resolve import Resolver
from memlint.project.request import Request, read_flags
from memlint.rules import FAMILIES

from support import Repo, github_token, note, tree
from support.generated import GeneratedTree

ESSAY = " ".join(f"word{letter}" for letter in "abcdefghijklmnopqrstuvwxyzABCDEFG")
THROWAWAY = "Kiln" + "@" + "1234"
ADDITIONS = (
    *("More words.", ESSAY, "## Details", "[[gone]] [x](#nowhere) [y](out/log.txt)", "```", github_token()),
    *("<!-- memlint: ignore-file links -->", "- [x](alpha.md) (harness only)", "See `src/tool.py` yesterday."),
    *("[x](absent.md) (if it exists)", f"## Test login\n\npassword: {THROWAWAY}"),
    *("x " * 200, *(f"<!-- memlint: ignore-file {family} -->" for family in FAMILIES)),
)  # fmt: skip
SWAPS = (
    *(("## Details", "## Other"), ("name: ", "name: x"), ("type: user", "type: project")),
    ("type: project", "type: user"),
    *(("about ", "about the same thing as the other note "), ("\n\n", "\n"), ("[[", "[ "), ("<!--", "<"), (ESSAY, "")),
)  # fmt: skip


def edit(chance, files):
    path = chance.choice(sorted(path for path, text in files.items() if path.endswith(".md") and text))
    text, folder = files[path], path.rpartition("/")[0]
    return chance.choice(
        (
            *[{path: f"{text}\n{chance.choice(ADDITIONS)}\n"}] * 5,
            *[{path: text.replace(*chance.choice(SWAPS))}] * 5,
            *[{path: text.replace(" (if it exists)", "").replace("## Test", "## Production")}] * 2,
            {path: text[: len(text) // 2]},
            {path: None},
            {path: None, f"{folder}/moved.md": text},
            {f"{folder}/gone.md": text},
            {"CLAUDE.md": "@AGENTS.md\n", "AGENTS.md": files.get("CLAUDE.md") or "Be brief.\n"},
            {".gitignore": chance.choice(("", "*.md\n"))},
            {"src/tool.py": None},
        )
    )


def keys(found):
    return Counter((each.rule.id, each.problem.path, each.problem.span, each.severity) for each in found)


@settings(max_examples=int(os.environ.get("MEMLINT_EXAMPLES", 150)))
@given(st.randoms(use_true_random=True))
def test_the_narrowed_run_is_the_full_one(chance):
    generated = GeneratedTree(chance)
    files = generated.texts | {".gitignore": "out/\n", "src/tool.py": "x\n"}
    if chance.random() < 0.3:
        files["CLAUDE.md"] = f"@{generated.root}/alpha.md\n\n[x](/{generated.root}/gone.md)\n"
    files[".memlint.toml"] = "limits.note-bytes = 600\nlimits.note-characters = 400\n" + files.get(".memlint.toml", "")
    for _ in range(chance.randint(0, 3)):
        files |= {path: text for path, text in edit(chance, files).items() if text is not None}
    with tempfile.TemporaryDirectory() as folder:
        repo = Repo(folder).commit(files)
        for _ in range(chance.choice((1, 1, 2))):
            files |= edit(chance, files)
        repo.stage({path: text for path, text in files.items() if text is not None or (repo.root / path).exists()})
        flags = read_flags(None, None, chance.choice(((), FAMILIES)), ())
        (analysis,) = analyse(Request(folder, date(2026, 6, 15), source="staged", since="HEAD", flags=flags))
        narrowed, found, (base,) = analysis.new, analysis.everything.found, analysis.bases
        # Two notes that were alike are old even if one had a closer partner, so pairs are asked about one by one.
        paired = {base.old_path(path) for each in found if each.rule.may_pair for path in each.problem.parties}
        earlier = earlier_findings(base, lambda tree, rule: paired if rule.may_pair else None)
        old = matched(found, earlier, base.old_path)
        assert keys(narrowed) == keys(each for at, each in enumerate(found) if at not in old)


def test_a_one_line_commit_reads_one_note(repo, monkeypatch):
    calls = Counter()

    def count(owner, name):
        real = getattr(owner, name)
        monkeypatch.setattr(owner, name, lambda *arguments: calls.update([name]) or real(*arguments))

    repo.commit(tree(**{f"n{at}": note(f"n{at}", f"[[n0]] [[gone-{at}]]") for at in range(50)}))
    repo.stage({".memory/n7.md": note("n7", "[[n0]] [[gone-7]]\n\nOne more line.")})
    count(detect, "scan")
    count(Resolver, "resolve")
    assert repo.run("--pre-commit", env={"GIT_INDEX_FILE": ".git/index"}) == (0, b"", "")
    assert calls["scan"] <= 2 and calls["resolve"] <= 4


def test_a_hook_that_blocks_follows_one_note_and_masks_what_the_others_hold(repo, monkeypatch):
    notes = {f"n{at}": note(f"n{at}", f"[[gone-{at}]]") for at in range(50)}
    repo.commit(tree(**notes, keys=note("keys", f"password: {THROWAWAY}")))
    repo.stage({".memory/n7.md": note("n7", f"[[gone-7]]\n\n[[lost]] opens with {THROWAWAY}")})
    resolved, real = set(), Resolver.resolve
    monkeypatch.setattr(Resolver, "resolve", lambda self, note, link: resolved.add(note.path) or real(self, note, link))
    hook = {"GIT_INDEX_FILE": ".git/index"}
    done = repo.run("--pre-commit", env=hook)
    assert (done.status, resolved) == (1, {".memory/n7.md"})
    assert "[[lost]] opens with ********" in done.text
    assert "older" not in done.text
    assert json.loads(repo.run("--pre-commit", "--format", "json", env=hook).text)["existing"] == 51


def test_the_hook_loads_no_large_library_for_a_plain_edit(repo):
    repo.commit(tree(a=note("a", ESSAY), b=note("b", keys="tags: [kiln, wax]")))
    repo.stage({".memory/a.md": note("a", f"{ESSAY} and one more")})
    script = "import sys; from memlint.cli import main; print(main(['--pre-commit']), *sys.modules)"
    environment = os.environ | {"GIT_INDEX_FILE": ".git/index"}
    status, *loaded = subprocess.check_output([sys.executable, "-c", script], cwd=repo.root, env=environment).split()
    assert (status, {b"yaml", b"rapidfuzz"}.intersection(loaded)) == (b"0", set())


SILENCED = "<!-- memlint: ignore-file {} -->\n"
TWINS = {f".memory/{stem}.md": note("twin", stem, f"about {stem}") for stem in "abc"}
ALIKE = tree(a=note("a", ESSAY, "How the kiln is fired"), b=note("b", "Hot.", "How the kiln is fired"))


@pytest.mark.parametrize(
    ("files", "path", "before", "after", "rule"),
    [
        (ALIKE, ".memory/b.md", SILENCED.format("duplicate-note"), "", "duplicate-note"),
        (TWINS, ".memory/c.md", SILENCED.format("duplicate-name"), "", "duplicate-name"),
        (tree(a=note("a", "[x](absent.md)").rstrip()), ".memory/a.md", " (if it exists)", "", "error[dangling-link]"),
        (
            tree(a=note("a")),
            ".memory/a.md",
            f"## Test login\n\npassword: {THROWAWAY}",
            f"## Production login\n\npassword: {THROWAWAY}",
            "error[password]",
        ),
        (
            tree(a=note("a")) | {"a%20b.md": "x"},
            ".memory/a.md",
            "[x](../a%20b.md)",
            "[x](<../a b.md>)",
            "dangling-link",
        ),
    ],
)
def test_an_edit_that_only_looks_harmless(repo, files, path, before, after, rule):
    repo.commit(files | {path: files[path] + before}).stage({path: files[path] + after})
    assert rule in repo.run("--pre-commit", env={"GIT_INDEX_FILE": ".git/index"}).text
