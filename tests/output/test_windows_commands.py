"""The commands that memlint suggests on Windows use no redirection, which PowerShell garbles or lacks."""

import os
import re
import shlex
import subprocess
import sys

import pytest

from memlint.wording import shell_word

from support import note, run_memlint, tree, write_files

SAME = "The queue retries a failed job five times, and waits twice as long before each try. " * 3
UNLISTED = tree(a=note("a", SAME), b=note("b", SAME)) | {".memory/c.md": note("c", "See [[a]]."), "src/m.py": "x\n"}


@pytest.fixture(autouse=True)
def windows(monkeypatch):
    monkeypatch.setattr("memlint.wording.ON_WINDOWS", True)


def test_the_report_and_the_help_suggest_output(repo):
    text = repo.commit(UNLISTED).run("--verbose").text + repo.run("--help").text
    assert set(re.findall(r"(\S+) (fix|merge)\.patch[` ]", text)) == {("--output", "fix"), ("--output", "merge")}


def test_the_command_to_apply_from_a_subfolder(repo):
    done = repo.commit(UNLISTED).run("../.memory", "--propose", "--output", "fix.patch", cwd="src")
    command = shlex.split(re.search(r"then: git (.*)", done.error)[1])
    repo.git("-C", "src", *command)
    assert "c.md" in repo.read(".memory/MEMORY.md")


@pytest.mark.parametrize(
    ("word", "quoted"),
    [
        (".memory/部署.md", ".memory/部署.md"),
        ("two words.md", '"two words.md"'),
        ("it's&a,b.md", '"it\'s&a,b.md"'),
        ("$(x).md", '"`$(x).md"'),
        ("my notes\\", '"my notes/"'),
        ("-x.md", "./-x.md"),
    ],
)
def test_quoting(word, quoted):
    assert shell_word(word) == quoted


@pytest.mark.skipif(os.name != "nt", reason="needs cmd")
def test_cmd_runs_the_suggested_command(tmp_path):
    write_files(tmp_path, tree("R&D's notes", a=note("a", "[[B]]"), b=note("b")))
    command = re.search(r"memlint (.*--propose --output fix\.patch)", run_memlint(tmp_path, "R&D's notes").text)[1]
    done = subprocess.run(f'"{sys.executable}" -m memlint {command}', shell=True, cwd=tmp_path, capture_output=True)
    assert done.returncode == 0, done.stderr
    assert b"+[[b]]" in (tmp_path / "fix.patch").read_bytes()
