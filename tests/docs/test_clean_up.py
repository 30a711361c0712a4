"""The clean-up page is a transcript. `UPDATE_EXPECTED=1` rewrites its output."""

import os
import re
import shlex
import shutil
import subprocess
import sys

from support import PROJECT, TODAY, Repo
from support.expected import assert_matches_file
from support.platforms import needs_posix

PAGE = PROJECT / "docs" / "clean-up.md"


@needs_posix("the shell that the page is written for")
def test_the_pass_ends_with_no_errors(tmp_path):
    repo = Repo(shutil.copytree(PROJECT / "examples", tmp_path / "repo")).commit({})
    memlint = f'memlint() {{ {shlex.quote(sys.executable)} -m memlint --today {TODAY} "$@"; }}'

    def transcript(command):
        options = {"cwd": repo.root, "env": os.environ | {"PYTHONPATH": str(PROJECT)}, "encoding": "utf-8"}
        done = subprocess.run(["sh", "-c", f"{memlint}; exec 2>&1; {command}"], stdout=subprocess.PIPE, **options)
        assert done.returncode == (command == "memlint --quiet"), done.stdout
        return f"$ {command}\n{done.stdout}"

    def replayed(block):
        return "".join(map(transcript, re.findall(r"^\$ (.*)", block[0], re.MULTILINE)))

    page = re.sub(r"(?<=```console\n).*?(?=^```$)", replayed, PAGE.read_text(encoding="utf-8"), flags=re.S | re.M)
    assert_matches_file(page, PAGE)
    assert repo.findings() == []
