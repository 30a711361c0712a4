"""Real trees, where they are available beside the project."""

import subprocess
import sys
from collections import Counter

import pytest

from support import SHARED, Repo, needs_shared

pytestmark = needs_shared
NAMES = sorted(path.parent.name for path in (SHARED / "corpus").glob("*/tree"))
# Every other tree has no error and no warning.
EXPECTED = {
    "addax-admin": {"duplicate-index-entry": 1, "duplicate-note": 2},
    "agentx-web-extension": {"dangling-wikilink": 1, "unindexed-note": 1},
    "ai-agents": {
        "dangling-link": 501,
        "dangling-wikilink": 7,
        "duplicate-index-entry": 2,
        "duplicate-note": 23,
        "home-path": 16,
        "index-too-large": 1,
        "inexact-link": 135,
        "unclosed-fence": 2,
        "unindexed-note": 376,
    },
    "compose-envkit": {"dangling-wikilink": 1, "invalid-frontmatter": 4, "unindexed-note": 1},
    "dotclaude": {"home-path": 2},
    "mc-server-orchestrator": {"invalid-frontmatter": 1, "note-too-large": 4},
    "niotebook-v0-2": {"dead-index-entry": 1},
}


def rules_of(repo):
    return Counter(finding.split()[0] for finding in repo.findings())


@pytest.mark.parametrize("name", NAMES)
def test_findings_and_both_patches(tmp_path, name):
    subprocess.run([sys.executable, SHARED / "corpus" / "checkout", tmp_path, name], check=True, capture_output=True)
    repo = Repo(tmp_path / name)
    assert rules_of(repo) == EXPECTED.get(name, {})
    repo.fix()
    assert rules_of(repo)["dangling-link"] + rules_of(repo)["inexact-link"] <= 636 - 217
    repo.git("checkout", "--quiet", ".")
    repo.fix(operation=["--unsafe-fixes"])
    assert rules_of(repo)["dangling-link"] == 0


def test_the_acceptance_cases():
    command = [sys.executable, SHARED / "acceptance" / "run", "--memlint", f"{sys.executable} -m memlint"]
    done = subprocess.run(command, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout
