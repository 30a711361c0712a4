"""A real repository, with memlint and git run in it."""

import contextlib
import io
import json
import os
import subprocess
import sys
from collections import Counter
from pathlib import Path
from typing import NamedTuple
from unittest import mock

import pytest

from memlint.cli import main

from support.platforms import require_git, require_holdable

PROJECT = Path(__file__).resolve().parents[2]
SHARED = PROJECT.parent / "shared"
TODAY = "2026-06-15"

needs_shared = pytest.mark.skipif(not SHARED.is_dir(), reason="../shared is absent")


class Run(NamedTuple):
    status: int
    output: bytes
    error: str

    @property
    def text(self):
        return self.output.decode()


def run_memlint(cwd, *arguments, env=None, stdin=b""):
    """The command, in this process: a fraction of the cost of starting Python."""
    streams = {name: io.TextIOWrapper(io.BytesIO(), encoding="utf-8") for name in ("stdout", "stderr")}
    streams["stdin"] = io.TextIOWrapper(io.BytesIO(stdin), encoding="utf-8")
    env = dict(env or {})
    if "HOME" in env:  # Windows has another name for it
        env["USERPROFILE"] = env["HOME"]
    with contextlib.chdir(cwd), mock.patch.dict(os.environ, env), mock.patch.multiple(sys, **streams):
        try:
            status = main([str(argument) for argument in arguments])
        except SystemExit as stop:
            status = stop.code
    for name in ("stdout", "stderr"):
        streams[name].flush()
    return Run(status, streams["stdout"].buffer.getvalue(), streams["stderr"].buffer.getvalue().decode())


def write_files(root, files):
    """Each value is text, bytes, or None to delete the file."""
    for name, content in files.items():
        path = root / name
        if content is None:
            path.unlink()
        else:
            require_holdable(root, name)
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(content.encode() if isinstance(content, str) else content)
    return root


class Repo:
    def __init__(self, root, *init_options):
        require_git()
        self.root = Path(root)
        self.root.mkdir(parents=True, exist_ok=True)
        if not (self.root / ".git").exists():
            self.git("init", "--quiet", "--initial-branch=main", *init_options)

    def git(self, *arguments, data=None, env=None, check=True):
        command = ["git", *map(str, arguments)]
        done = subprocess.run(command, cwd=self.root, input=data, env=os.environ | (env or {}), capture_output=True)
        assert not check or done.returncode == 0, f"{command}: {done.stderr.decode(errors='replace')}"
        return done

    def write(self, files):
        write_files(self.root, files)
        return self

    def stage(self, files):
        self.write(files).git("add", "--all")
        return self

    def commit(self, files, day="2026-06-01"):
        dates = {f"GIT_{role}_DATE": f"{day}T12:00:00Z" for role in ("AUTHOR", "COMMITTER")}
        self.stage(files).git("commit", "--quiet", "--allow-empty", "--no-verify", "-m", "Change", env=dates)
        return self

    def read(self, name):
        return (self.root / name).read_bytes().decode()

    def contents(self):
        """Every file's bytes, git's own included."""
        return {path: path.read_bytes() for path in self.root.rglob("*") if path.is_file()}

    def run(self, *arguments, cwd=".", **options):
        return run_memlint(self.root / cwd, "--today", TODAY, *arguments, **options)

    def report(self, *arguments, **options):
        done = self.run("--format", "json", *arguments, **options)
        assert done.status < 2, done.error
        return json.loads(done.output)

    def findings(self, *arguments, info=False, **options):
        """Errors and warnings, each as "rule path:line"."""
        found = self.report(*arguments, **options)["findings"]
        return [f"{each['rule']} {each['path']}:{each['line']}" for each in found if info or each["severity"] != "info"]

    def errors_by_rule(self, *arguments):
        return Counter(each["rule"] for each in self.report(*arguments)["findings"] if each["severity"] == "error")

    def fix(self, *arguments, operation=()):
        """Proposes and applies a patch, holding it to every promise. Returns the patch.

        `operation` has the flags that only `--propose` takes.
        """
        errors, before = self.errors_by_rule(*arguments), self.contents()
        done = self.run(*arguments, "--propose", *operation)
        assert done.status == 0, done.error
        assert self.contents() == before, "memlint changed the repository"
        if done.output:
            self.git("apply", *(["--index"] if "--staged" in arguments else []), data=done.output)
        assert not self.errors_by_rule(*arguments) - errors, "the patch added an error"
        if set(operation) <= {"--unsafe-fixes"}:
            assert self.run(*arguments, "--propose", *operation).output == b"", "a second run proposed more"
        return done.output
