"""An edit is not blamed for how its note was saved."""

import json

import pytest

from support import note, tree

A = ".memory/a.md"


@pytest.mark.parametrize("codec", ["cp1252", "utf-16", "utf-8-sig"])
@pytest.mark.parametrize("original", [None, "é", "\ufffd"])
def test_only_what_the_edit_brought_is_reported(repo, codec, original):
    before = note("a", "Café: five tries.")
    repo.commit(tree(a=before.encode(codec)))
    for new, status in (("seven", 0), ("[[gone]]", 2)):
        repo.write({A: before.replace("five", new).encode(codec)})
        event = {
            "hook_event_name": "PostToolUse",
            "tool_input": {"file_path": A, "old_string": "five", "new_string": new},
            "tool_response": {"originalFile": original and before.replace("é", original)},
        }
        done = repo.run("--agent-hook", stdin=json.dumps(event).encode())
        assert (done.status, "[encoding]" in done.text + done.error) == (status, False)
