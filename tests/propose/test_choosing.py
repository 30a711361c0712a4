"""Taking some fixes and not others: by id, and on a terminal."""

import os
import re
import select
import subprocess
import sys

import pytest

from support import github_token, note, tree

A = ".memory/a.md"
FILES = tree(
    a=note("a", "[[B]] then [[B]]\n\n[[tyre-care-log]] [[tyre-care-log|it]]"),
    b=note("b"),
    **{"tyre-care": note("tyre-care")},
)


def ids(repo):
    return [each["fingerprint"] for each in repo.report()["findings"]]


def body(repo):
    return repo.read(A).split("---\n\n")[1].split("\n")


@pytest.mark.parametrize(
    ("flag", "at", "expected"),
    [("--only", 0, "[[b]] then [[B]]"), ("--only", 1, "[[B]] then [[b]]"), ("--skip", 0, "[[B]] then [[b]]")],
)
def test_an_id_stays_with_its_own_repeat(repo, flag, at, expected):
    fingerprint = ids(repo.commit(FILES))[at]
    assert f"#   - {fingerprint[:8]} ".encode() in repo.run("--propose").output
    assert b"no note. Skipped by you.\n" in repo.fix(operation=[flag, fingerprint[:6]])
    assert body(repo)[0] == expected


def test_an_id_that_names_no_fix(repo):
    unsafe = ids(repo.commit(FILES))[2]
    for arguments, said in (
        (["--skip", "0123abcd"], "0123abcd"),
        (["--only", "a"], "at least 4"),
        (["--skip", "invalid-frontmatter"], "`--ignore invalid-frontmatter`"),
        (["--only", "links"], "`--select links`"),
        (["--only", unsafe], "--unsafe-fixes"),
    ):
        done = repo.run("--propose", *arguments)
        assert (done.status, done.output, said in done.error) == (2, b"", True)


def test_without_a_terminal(repo):
    done = repo.commit(FILES).run("--propose", "--interactive")
    assert (done.status, done.output) == (2, b"") and "--only" in done.error and "--skip" in done.error


def interview(repo, keys):
    """Types each key at a prompt of a real pseudo-terminal, applies the patch, and returns what was shown."""
    if not hasattr(os, "openpty"):
        pytest.skip("Windows lacks a pseudo-terminal")
    ours, theirs = os.openpty()
    command = [sys.executable, "-m", "memlint", "--propose", "--interactive"]
    with subprocess.Popen(command, cwd=repo.root, stdin=theirs, stderr=theirs, stdout=subprocess.PIPE) as process:
        shown = b""
        for number, key in enumerate(keys, 1):
            while shown.count(b"?]? ") < number:
                assert select.select([ours], [], [], 60)[0], shown
                shown += os.read(ours, 4096)
            os.write(ours, key.encode() + b"\n" * (key != "\x04"))
        patch = process.communicate(timeout=60)[0]
    os.close(ours)
    os.close(theirs)
    assert process.returncode == 0
    if patch:
        repo.git("apply", data=patch)
    return shown.decode()


@pytest.mark.parametrize(
    ("keys", "first", "second"),
    [
        ("ny1", "[[B]] then [[b]]", "[[tyre-care]] [[tyre-care|it]]"),
        ("?a", "[[b]] then [[b]]", "[[tyre-care-log]] [[tyre-care-log|it]]"),
        ("yq", "[[b]] then [[B]]", "[[tyre-care-log]] [[tyre-care-log|it]]"),
        ("d", "[[B]] then [[B]]", "[[tyre-care-log]] [[tyre-care-log|it]]"),
        ("\x04", "[[B]] then [[B]]", "[[tyre-care-log]] [[tyre-care-log|it]]"),
    ],
)
def test_on_a_terminal(repo, keys, first, second):
    assert "+[[b]] then [[B]]" in interview(repo.commit(FILES), keys)
    assert body(repo)[:3] == [first, "", second]


@pytest.mark.parametrize(
    ("keys", "counts"), [("nnn", ["1 of 3", "2 of 3", "3 of 3"]), ("y?d", ["1 of 3", *["2 of 3"] * 2])]
)
def test_the_prompt_counts_the_questions(repo, keys, counts):
    assert re.findall(r"\((.*)\) Take it", interview(repo.commit(FILES), keys)) == counts


def test_the_help_has_the_keys_on_offer(repo):
    shown = interview(repo.commit(FILES), "nn?q").partition("[1,n,d,q,?]")[2]
    assert re.findall(r"(\w): ", shown) == list("1ndq")


def test_the_terminal_sees_no_secret(repo):
    shown = interview(repo.commit(tree(a=note("a", f"Log in with {github_token()}"))), "y")
    assert github_token()[8:] not in shown and "[REDACTED]" in repo.read(A)
