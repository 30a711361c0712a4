"""The commands that memlint suggests on Windows use no redirection, which PowerShell garbles or lacks."""

import re
import shlex

import pytest

from support import note, tree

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
