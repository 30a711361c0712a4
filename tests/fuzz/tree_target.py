"""What has to hold when any bytes are a note, an index and an instruction file. This reaches the rules and fixes."""

import json

from memlint.parse.document import Document

from support import Repo, github_token, index_of, note

TOKEN = github_token()
OURS, DIVIDER, THEIRS = (f"{sign * 7}\n".encode() for sign in "<=>")


def prepared(folder):
    """A repository that has lost a file, a task and a symbol, all of which a note cited."""
    lost = {"src/old.py": "def old_name(): ...\n", "Makefile": "old:\n"}
    notes = {f".memory/{name}.md": note(name, "`src/old.py`, `make old`, `old_name`") for name in ("a", "b", "x/c")}
    return Repo(folder).commit(lost | notes | {".memory/MEMORY.md": index_of("a", "b")}).write(dict.fromkeys(lost))


def whole_tree(repo, data):
    half = len(data) // 2
    # Its text may be quoted in a message, so a secret goes in the middle.
    spiked = data[:half] + f" {TOKEN} ".encode() + data[half:]
    conflict = OURS + b"- [a](a.md) " + data[:half] + b"\n" + DIVIDER + b"- [b](b.md) " + data[half:] + b"\n" + THEIRS
    files = {".memory/b.md": spiked, "CLAUDE.md": spiked, ".memory/MEMORY.md": conflict if len(data) % 2 else data}
    repo.write(files)
    since = ["--since", "HEAD"] if sum(data) % 2 else []
    done = repo.run("--format", "json", "--extend-select", "removed-symbol", *since)
    assert done.status < 2 and not done.error, done.error
    assert TOKEN[4:] not in done.text
    for finding in json.loads(done.output)["findings"]:
        if finding["path"] in files:
            assert 1 <= finding["line"] <= finding["end_line"] <= Document(files[finding["path"]]).lines.total + 1
    proposed = repo.run("--propose", "--unsafe-fixes")
    assert proposed.status == 0, proposed.error
    assert TOKEN[4:].encode() not in proposed.output + proposed.error.encode()
    if proposed.output:
        repo.git("apply", "--check", data=proposed.output)
