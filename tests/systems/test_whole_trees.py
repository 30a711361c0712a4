"""One faulty tree for each system, beside its expected findings and patch.

After a deliberate change, rewrite the expectations with `UPDATE_EXPECTED=1 pytest tests/systems`, and read the diff.
"""

from pathlib import Path

import pytest

from support.examples import lay_out
from support.expected import assert_matches_file

TREES = Path(__file__).parent / "trees"


@pytest.mark.parametrize("system", sorted(path.stem for path in TREES.glob("*.tree")))
def test_findings_and_patch(repo, system):
    arguments = lay_out((TREES / f"{system}.tree").read_text(encoding="utf-8"), repo)
    repo.commit({}, day="2026-06-01")
    findings = repo.run(*arguments, "--quiet", "--fail-on", "info").text
    assert_matches_file(findings, TREES / f"{system}.findings")
    assert_matches_file(repo.fix(*arguments, operation=["--unsafe-fixes"]).decode(), TREES / f"{system}.patch")
