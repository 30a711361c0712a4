"""Every command that the plugin's `consolidate` skill names."""

import re
import shlex

import pytest

from support import PROJECT, index_of, note

SKILL = (PROJECT / "skills/consolidate/SKILL.md").read_text(encoding="utf-8")
# The first is the launcher, which test_plugin.py runs.
_, *COMMANDS = (line.strip() for block in re.findall(r"(?s)```sh\n(.*?)\n *```", SKILL) for line in block.split("\n"))
WORDS = {
    "RULE": "dangling-link",
    "TARGET": "gone",
    "NOTE": "b",
    "DUPLICATE": "b",
    "SURVIVOR": "a",
    "OLD": "b",
    "NEW": "z",
    "REF": "HEAD",
    "FOLDER": ".memory",
}


@pytest.mark.parametrize("command", [each for each in COMMANDS if not each.startswith("git apply")])
def test_a_command(repo, tmp_path, command):
    notes = {
        ".memory/a.md": note("a", "See [it](gone.md) and [[b]]."),
        ".memory/b.md": note("b"),
        ".memory/c.md": note("c"),
    }
    repo.commit(notes | {".memory/MEMORY.md": index_of("a", "b")})
    patch, before = tmp_path / "fix.patch", repo.contents()
    ids = [each["fingerprint"][:8] for each in repo.report("--select", "unindexed-note")["findings"]]

    def filled(line):
        return [(WORDS | {"PATCH": str(patch), "IDS": ids[0]}).get(word, word) for word in shlex.split(line)]

    program, *arguments = filled(command.replace("--audit NOTE", "--audit .memory/b.md"))
    if program == "git":
        repo.write({".memory/c.md": "The 3 jobs are still open.\n"})
        assert re.search(r"\.memory/c\.md|Change", repo.git(*arguments).stdout.decode())
        return
    done = repo.run(*arguments)
    assert (program, done.status < 2, repo.contents()) == ("memlint", True, before), done.error
    if "--propose" in arguments:
        [apply] = (each for each in COMMANDS if each.startswith("git apply"))
        repo.git(*filled(apply)[1:])
        assert repo.contents() != before
    else:
        assert done.output


def test_it_has_no_flag_in_prose_that_no_command_tries():
    assert set(re.findall(r"--[a-z][a-z-]+", SKILL)) <= set(re.split("[ =]", " ".join(COMMANDS)))
