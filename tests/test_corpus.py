"""Real trees, where they are available beside the project."""

import shutil
import subprocess
import sys
import sysconfig
from collections import Counter

import pytest

from support import SHARED, Repo, github_token, needs_shared, note
from support.platforms import require_git

pytestmark = needs_shared
NAMES = sorted(path.parent.name for path in (SHARED / "corpus").glob("*/tree"))
GROUPS = (
    *("core", "propose", "privacy", "systems", "robust", "trust", "truth", "reach", "review"),
    *("hosts", "whole", "scripts", "doubt", "audit", "team"),
)
# Every other tree has no error and no warning.
EXPECTED = {
    "addax-admin": {"duplicate-index-entry": 1},
    "agentx-web-extension": {"dangling-wikilink": 1, "unindexed-note": 1},
    "ai-agents": {
        "dangling-link": 501,
        "dangling-wikilink": 6,
        "duplicate-index-entry": 2,
        "duplicate-note": 22,
        "index-too-large": 1,
        "inexact-link": 135,
        "unclosed-fence": 2,
        "unindexed-note": 376,
    },
    "compose-envkit": {"dangling-wikilink": 1, "invalid-frontmatter": 4, "unindexed-note": 1},
    "dotclaude": {"home-path": 2},
    "mc-server-orchestrator": {"invalid-frontmatter": 1},
    "niotebook-v0-2": {"dead-index-entry": 1},
}
# The most that the safe patch may leave. In every other tree it leaves none.
DEAD_LINKS_LEFT = {"ai-agents": 419}
# A few more index lines would make listing the tree's habit, and so turn other notes' warnings into errors.
MAY_BE_WITHHELD = {"ai-agents": "unindexed-note"}


@pytest.fixture(autouse=True)
def with_git():
    require_git()


def rules_of(findings):
    return Counter(each["rule"] for each in findings if each["severity"] != "info")


def identities(findings):
    """Not fingerprints, which number repeats and so pass from a finding that is fixed to the next like it."""
    return Counter((each["rule"], each["path"]) for each in findings)


def is_fixable(finding, unsafe):
    return bool(finding["fix"]) and (unsafe or finding["fix"]["safe"])


def check_patch(repo, before, unsafe):
    """Returns the findings that are left. `Repo.fix` checks that no error is added and that a second patch is empty."""
    withheld = MAY_BE_WITHHELD.get(repo.root.name)
    promised = [each for each in before if is_fixable(each, unsafe) and each["rule"] != withheld]
    patch = repo.fix(operation=["--unsafe-fixes"] if unsafe else [])
    after = repo.report()["findings"]
    assert bool(patch) == bool(promised)
    assert [each for each in after if is_fixable(each, unsafe) and each["rule"] != withheld] == []
    now, may_stay = identities(after), identities(before) - identities(promised)
    assert {key: now[key] for key in identities(promised) if now[key] > may_stay[key]} == {}
    return after


@pytest.fixture(params=NAMES)
def repo(request, tmp_path):
    command = [sys.executable, SHARED / "corpus" / "checkout", tmp_path, request.param]
    subprocess.run(command, check=True, capture_output=True)
    return Repo(tmp_path / request.param)


def test_findings_and_both_patches(repo):
    before = repo.report()["findings"]
    assert rules_of(before) == EXPECTED.get(repo.root.name, {})
    left = rules_of(check_patch(repo, before, unsafe=False))
    assert left["dangling-link"] + left["inexact-link"] <= DEAD_LINKS_LEFT.get(repo.root.name, 0)
    repo.git("reset", "--quiet", "--hard")
    repo.git("clean", "--quiet", "-fdx")
    assert rules_of(check_patch(repo, before, unsafe=True))["dangling-link"] == 0


def test_a_planted_fault_is_repaired(repo):
    """Most trees have nothing to fix, and there an empty patch would pass the test above."""
    path = f"{repo.report()['trees'][0]['root']}/planted.md".removeprefix("./")
    body = f"Ferry times are in [the timetable](Quay_Timetable.md).\n\nSign in with {github_token()} first."
    repo.write({path: note("planted", body), path.replace("planted.md", "quay-timetable.md"): note("quay-timetable")})
    before = repo.report()["findings"]
    assert {"dangling-link", "secret"} <= {
        each["rule"] for each in before if each["path"] == path and is_fixable(each, False)
    }
    check_patch(repo, before, unsafe=False)
    assert "[the timetable](quay-timetable.md)" in repo.read(path)
    assert github_token() not in repo.read(path)


@pytest.mark.parametrize("group", GROUPS)
def test_the_acceptance_cases(group):
    # Some cases take the command for one word.
    program = shutil.which("memlint", path=sysconfig.get_path("scripts"))
    command = [sys.executable, SHARED / "acceptance" / "run", group, "--memlint", program]
    done = subprocess.run(command, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr
