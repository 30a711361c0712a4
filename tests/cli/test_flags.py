import json
import re
import subprocess
import sys

import pytest

import memlint
from memlint.cli.arguments import build_parser
from memlint.output import FORMATS

from support import PROJECT, github_token, note, run_memlint, tree

MANUAL = PROJECT / "docs/command-line.md"
BY_SEVERITY = {"error": "[[gone]]", "warning": "[[a#nowhere]]", "info": "It ships next week.", "none": "Fine."}


@pytest.fixture
def faulty(repo):
    return repo.commit(tree(a=note("a", "[[gone]]")))


@pytest.mark.parametrize(
    ("flags", "failing"),
    [
        ("", "error"),
        ("--fail-on error", "error"),
        ("--fail-on warning", "error warning"),
        ("--fail-on info", "error warning info"),
        ("--fail-on never", ""),
        ("--propose", ""),
        ("--graph", ""),
    ],
)
def test_exit_status(repo, flags, failing):
    statuses = {
        name: repo.write(tree(a=note("a", body))).run(*flags.split()).status for name, body in BY_SEVERITY.items()
    }
    assert statuses == {name: int(name in failing) for name in BY_SEVERITY}


@pytest.mark.parametrize(
    ("flags", "says"),
    [
        ("--stagd", "`--staged`"),
        ("--fix", "--propose"),
        ("--format sariff", "`sarif`"),
        ("--format", "expected one argument"),
        ("--fail-on warn", "`warning`"),
        ("--color alway", "`always`"),
        ("--select dangling-lnk", "`dangling-link`"),
        ("--select=,", "names no rule"),
        ("--extend-select stale", "`stale-note`"),
        ("--ignore secrets", "`secret`"),
        ("--explain secrets", "`secret`"),
        ("--profile memx", "`memex`"),
        ("--today 2026-13-01", "YYYY-MM-DD"),
        ("--today 01/02/2026", "YYYY-MM-DD"),
        ("--config nowhere.toml", "nowhere.toml"),
        ("--config .memory", "cannot read"),
        ("--since=", "empty"),
        ("--report sarif", "FORMAT=FILE"),
        ("--report sariff=x", "`sarif`"),
        ("--output nowhere/x", "cannot write nowhere/x"),
        ("--output .memory", "cannot write"),
        ("--report json=nowhere/x", "cannot write nowhere/x"),
        ("--unsafe-fixes", "needs --propose"),
        ("--archive a", "needs --propose"),
        ("--propose --unlink", "goes with --delete"),
        ("--propose --only abcd --interactive", "together"),
        ("--propose --graph", "together"),
        ("--verbose --quiet", "together"),
        ("nowhere", "nowhere: no such file"),
        (".memory/a.md/x", "no such file"),
    ],
)
def test_a_mistake_exits_2_and_names_the_cause(faulty, flags, says):
    done = faulty.run(*flags.split())
    assert (done.status, done.output) == (2, b"")
    assert says in done.error


@pytest.mark.parametrize("flag", ["--staged", "--since=HEAD", "--pre-commit"])
def test_a_flag_that_needs_git_says_so(tmp_path, flag):
    done = run_memlint(tmp_path, flag)
    assert (done.status, f"{flag.partition('=')[0]} needs a git repository" in done.error) == (2, True)


@pytest.mark.parametrize("flag", ["", "--since=", "--config=", "--select=", "--"])
def test_an_error_does_not_repeat_a_secret(faulty, flag):
    done = faulty.run(flag + github_token())
    assert (done.status, github_token()[8:] in done.error) == (2, False)


@pytest.mark.parametrize("name", FORMATS)
def test_output_and_report_write_what_is_printed(faulty, tmp_path, name):
    printed = faulty.run("--format", name)
    assert faulty.run("--format", name, "--output", "../out") == (1, b"", "")
    assert faulty.run(f"--report={name}=../one", f"--report={name}=../two").text == faulty.run().text
    assert {(tmp_path / file).read_bytes() for file in ("out", "one", "two")} == {printed.output}


def test_a_report_beside_a_patch(repo, tmp_path):
    done = repo.commit(tree(a=note("a", "[[A]]"))).run("--propose", "--report", "json=../found.json")
    assert "+[[a]]" in done.text
    assert len(json.loads((tmp_path / "found.json").read_text())["findings"]) == 1


def test_the_suggested_patch_command_repeats_the_run(repo):
    repo.commit(tree(a=note("a"))).stage(tree(a=note("a", "[[A]]")))
    done = repo.run("--pre-commit", "--ignore", "size", env={"GIT_INDEX_FILE": ".git/index"})
    assert "`memlint --staged --since HEAD --ignore size --propose > fix.patch`" in done.text


@pytest.mark.parametrize(("choice", "coloured"), [("auto", False), ("never", False), ("always", True)])
def test_colour_in_a_pipe(faulty, choice, coloured):
    assert ("\x1b[" in faulty.run("--color", choice).text) == coloured


def test_verbose_and_quiet(repo):
    repo.write(tree(a=note("a", "[[gone]] ships next week.")))
    assert ["[relative-date]" in repo.run(*flags).text for flags in ([], ["--verbose"])] == [False, True]
    assert len(repo.run("--quiet").text.splitlines()) == 1


def test_today(repo):
    repo.write(tree(a=note("a", keys="tier: short\nexpires: 2026-07-01")))
    assert [len(repo.findings("--today", day)) for day in ("2026-07-01", "2026-07-02")] == [0, 1]


@pytest.mark.parametrize(
    ("flags", "says"),
    [
        ("--version", f"memlint {memlint.__version__}\n"),
        ("--help", "exit status"),
        ("--list-rules", "dangling-wikilink"),
        ("--explain unindexed-note", "index"),
    ],
)
def test_information_needs_no_valid_project(repo, flags, says):
    done = repo.write({".memlint.toml": "["}).run(*flags.split())
    assert (done.status, says in done.text) == (0, True)


def test_python_m_is_the_same_program(faulty):
    done = subprocess.run([sys.executable, "-m", "memlint"], cwd=faulty.root, capture_output=True)
    assert (done.returncode, done.stdout) == faulty.run()[:2]


def test_the_manual_shows_the_json(repo):
    example = re.search(r"```json\n(.*?)```", (PROJECT / "docs/reports.md").read_text(encoding="utf-8"), re.S)[1]
    report = repo.write(tree(a=note("a", "[[A]]"))).report()
    report["findings"][0] |= {"message": "…", "fingerprint": "…"}
    report["findings"][0]["fix"]["title"] = "…"
    assert json.loads(example) == report


def test_the_manual_has_every_flag():
    manual = MANUAL.read_text(encoding="utf-8")
    assert [flag for flag in build_parser()._option_string_actions if f"`{flag}" not in manual] == []
