"""The sample in docs/patch.md is the program's own output."""

import re

from support import PROJECT, note
from support.expected import assert_matches_file

INDEX = "# Memory\n\n- [Retry limits](retry-limits.md) — Three tries, then page\n"
RETRY = note("retry-limits", "Try three times.", "Three tries, then page")
DEPLOYS = note("deploys", "Mind [[Retry_Limits]] and [[freeze-dates]].", "Ship on Tuesdays")


def test_the_sample(repo):
    repo.stage({".memory/MEMORY.md": INDEX, ".memory/retry-limits.md": RETRY, ".memory/deploys.md": DEPLOYS})
    # Editors trim a blank context line.
    block = "```diff\n" + repo.fix().decode().replace("\n \n", "\n\n") + "```"
    page = PROJECT / "docs/patch.md"
    expected, found = re.subn(r"(?s)```diff\n.*?\n```", lambda match: block, page.read_text(encoding="utf-8"))
    assert found == 1
    assert_matches_file(expected, page)
