"""A stand-in for GitHub: a bare remote, clones like those of actions/checkout, and a runner for action.yml."""

import json
import os
import re
import shutil
import subprocess
import sys
from dataclasses import dataclass, field
from pathlib import Path
from tempfile import mkdtemp

import pytest
import yaml

from support import PROJECT
from support.checkout import check_out
from support.platforms import require_git

ACTION = yaml.safe_load((PROJECT / "action.yml").read_text())
HEALTHY = {
    ".memory/MEMORY.md": "# Memory\n\n- [Build](build.md): how to build\n- [Deploy](deploy.md): how to ship\n",
    ".memory/build.md": "# Build\n\nRun make, then follow [[deploy]].\n",
    ".memory/deploy.md": "# Deploy\n\nTag the commit and push the tag.\n",
}


class Repository:
    def __init__(self, path, *options):
        require_git()
        self.path = path
        path.mkdir(parents=True)
        self.git("init", "--quiet", "--initial-branch=main", *options)

    def git(self, *arguments):
        command = ["git", *arguments]
        return subprocess.check_output(command, cwd=self.path, text=True).strip()

    def commit(self, files=None, count=1):
        """Writes the files, deleting those given as None. Returns the last commit."""
        for name, text in (files or {}).items():
            file = self.path / name
            file.parent.mkdir(parents=True, exist_ok=True)
            file.unlink() if text is None else file.write_bytes(text.encode())
        self.git("add", "--all")
        for _ in range(count):
            self.git("commit", "--quiet", "--allow-empty", f"--message={os.urandom(4).hex()}")
        return self.git("rev-parse", "HEAD")


@dataclass
class Job:
    """What one use of the action did."""

    context: dict
    failed_step: str | None = None
    log: str = ""
    summary: str = ""
    uploads: list = field(default_factory=list)

    def evaluate(self, template):
        return re.sub(r"\$\{\{ (\S+) \}\}", lambda match: self.context.get(match[1], ""), str(template))

    @property
    def outputs(self):
        return {name: self.evaluate(output["value"]) for name, output in ACTION["outputs"].items()}

    def commands(self, name=r"[\w-]+"):
        """The lines of the log that the runner would obey."""
        live = re.sub(r"(?ms)^::stop-commands::(\w+)$.*?^::\1::$", "", self.log)
        return [line for line in live.splitlines() if re.match(rf"\s*::{name}[ :]", line) or "##[" in line]


class GitHub:
    def __init__(self, folder):
        self.folder = folder
        self.remote = Repository(folder / "remote.git", "--bare")
        self.remote.git("config", "uploadpack.allowFilter", "true")
        self.author = Repository(folder / "author")
        self.first = self.author.commit(HEALTHY)
        self.workspace = folder / "the workspace"
        self.python = sys.executable
        self.variables = {"GITHUB_SERVER_URL": folder.as_uri()}

    def check_out(self, commit="HEAD", *, path="", url=None, token="kept-token", **options):
        """Publishes the author's refs, and clones one commit. The defaults are those of actions/checkout."""
        self.author.git("push", "--quiet", "--mirror", str(self.remote.path))
        self.variables["GITHUB_SHA"] = sha = self.author.git("rev-parse", commit)
        ref = self.author.git("rev-parse", "--symbolic-full-name", commit)
        self.clone = Repository(self.workspace / path)
        url, ref = url or self.remote.path.as_uri(), ref if ref.startswith("refs/") else ""
        check_out(self.clone.path, url, ref, sha, temp=self.folder, token=token, **options)

    def open_pull_request(self, files, *, commits=1, meanwhile=None, later_commits=1):
        """Branches off main, which then moves on. Leaves `refs/pull/1/merge`, and returns the event."""
        self.author.git("switch", "--quiet", "--create", "topic")
        head = self.author.commit(files, commits)
        self.author.git("switch", "--quiet", "main")
        base = self.author.commit(meanwhile, later_commits)
        self.author.git("switch", "--quiet", "--detach")
        self.author.git("merge", "--quiet", "--no-ff", "--no-edit", "topic")
        self.author.git("update-ref", "refs/pull/1/merge", "HEAD")
        return {"pull_request": {"base": {"sha": base}, "head": {"sha": head}}}

    def push_event(self, before, branch="main"):
        return {"before": before, "ref": f"refs/heads/{branch}", "repository": {"default_branch": "main"}}

    def run(self, event_name="schedule", event=None, *, upload="success", install=False, until=None, **inputs):
        """Executes the `run` steps. Unless `install` is set, the tests' own Python stands for the installed one."""
        inputs = {name.replace("_", "-"): value for name, value in inputs.items()}
        assert inputs.keys() <= ACTION["inputs"].keys()
        job = Job({"github.token": "job-token"})
        for name, declared in ACTION["inputs"].items():
            job.context[f"inputs.{name}"] = inputs.get(name, job.evaluate(declared["default"]))
        temp = Path(mkdtemp(prefix="runner temp ", dir=self.folder))
        (temp / "event.json").write_text(json.dumps(event or {}))
        variables = self.variables | {
            "GITHUB_ACTIONS": "true",
            "GITHUB_ACTION_PATH": str(PROJECT),
            "GITHUB_EVENT_NAME": event_name,
            "GITHUB_EVENT_PATH": str(temp / "event.json"),
            "GITHUB_WORKSPACE": str(self.workspace),
            "RUNNER_TEMP": str(temp),
        }
        for step in ACTION["runs"]["steps"]:
            outputs = {}
            if step["id"] == "python":
                outputs = {"python-path": self.python}
            elif step["id"] == "install" and not install:
                outputs = {"python": sys.executable}
            elif step["id"] == "upload":
                self._upload(job, step, upload)
            else:
                outputs = self._execute(job, step, variables, temp)
            job.context |= {f"steps.{step['id']}.outputs.{name}": value for name, value in outputs.items()}
            if job.failed_step or step["id"] == until:
                break
        assert "Traceback" not in job.log, job.log
        return job

    def _upload(self, job, step, outcome):
        name, expected = re.fullmatch(r"(\S+) == '(\w+)'", step["if"]).groups()
        if job.context[name] != expected:
            outcome = "skipped"
        else:
            job.uploads.append({name: job.evaluate(value) for name, value in step["with"].items()})
        job.context["steps.upload.outcome"] = outcome
        if outcome == "failure" and not step.get("continue-on-error"):
            job.failed_step = step["id"]

    def _execute(self, job, step, variables, temp):
        script, output, summary = (temp / f"{step['id']}.{kind}" for kind in ("sh", "output", "summary"))
        for file, text in ((script, step["run"]), (output, ""), (summary, "")):
            file.write_text(text, newline="\n")
        files = {"GITHUB_OUTPUT": str(output), "GITHUB_STEP_SUMMARY": str(summary)}
        own = {name: job.evaluate(value) for name, value in step["env"].items()}
        done = subprocess.run(
            [shutil.which(step["shell"]), "--noprofile", "--norc", "-eo", "pipefail", script],
            cwd=self.workspace / job.evaluate(step.get("working-directory", ".")),
            env=os.environ | variables | files | own,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            encoding="utf-8",
        )
        job.log += done.stdout
        job.summary += summary.read_text(encoding="utf-8")
        job.failed_step = step["id"] if done.returncode else None
        written = re.findall(r"(?ms)^([\w-]+)<<(\w+)\n(.*?)\n\2$", output.read_text(encoding="utf-8"))
        return {name: value for name, _, value in written}


@pytest.fixture
def github(tmp_path):
    """A repository whose one commit holds a healthy tree."""
    return GitHub(tmp_path)


@pytest.fixture
def action():
    return ACTION
