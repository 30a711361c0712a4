"""The samples in docs/patch.md are the program's own output."""

import re

import pytest

from support import PROJECT, github_token, note
from support.expected import assert_matches_file

INDEX = "# Memory\n\n- [Retry limits](retry-limits.md) — Three tries, then page\n"
RETRY = note("retry-limits", "Try three times.", "Three tries, then page")
DEPLOYS = note("deploys", "Mind [[Retry_Limits]] and [[freeze-dates]].", "Ship on Tuesdays")
SAMPLES = {
    "fixes": {"retry-limits.md": RETRY, "deploys.md": DEPLOYS},
    "binary": {"retry-limits.md": f"{RETRY}The pager takes {github_token()}.\n"},
}


def sample(repo, name):
    repo.stage({f".memory/{path}": text for path, text in {"MEMORY.md": INDEX, **SAMPLES[name]}.items()})
    # Compressed bytes depend on the zlib build, and editors trim a blank context line.
    patch = re.sub(r"(?s)(\ndelta \d+\n).*", r"\1…\n", repo.fix().decode())
    return patch.replace("\n \n", "\n\n")


@pytest.mark.parametrize("name", SAMPLES)
def test_sample(repo, name):
    page, block = PROJECT / "docs/patch.md", f"<!-- sample: {name} -->\n```diff\n{sample(repo, name)}```"
    text = page.read_text(encoding="utf-8")
    expected, found = re.subn(rf"(?s)<!-- sample: {name} -->\n```diff\n.*?\n```", lambda match: block, text)
    assert found == 1
    assert_matches_file(expected, page)
