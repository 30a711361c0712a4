"""An installer's record of where memlint came from."""

import json

from support.repo import write_files

GITHUB = "https://github.com/OWNER/memlint"
COMMIT = "5e1f0c9a7b3d42e68f90a1b2c3d4e5f607182930"


def from_git(url=GITHUB, commit=COMMIT):
    return {"url": url, "vcs_info": {"vcs": "git", "commit_id": commit}}


def install_record(monkeypatch, folder, record):
    """Puts it before the real one. A wheel from an index has none."""
    files = {"METADATA": "Name: agent-memlint\nVersion: 1\n"}
    if record is not None:
        files["direct_url.json"] = record if isinstance(record, str) else json.dumps(record)
    write_files(folder / "site" / "agent_memlint-1.dist-info", files)
    monkeypatch.syspath_prepend(folder / "site")
