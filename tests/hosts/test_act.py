"""The workflow of docs/ci.md, word for word, under act.

Set MEMLINT_ACTIONS_CHECKOUT to a copy of actions/checkout to run that too, which needs `node`. Otherwise a stand-in
leaves the same state. setup-python and upload-sarif need GitHub, so they are always stand-ins.
"""

import json
import os
import re
import shutil
import subprocess
import sys
import tomllib
from pathlib import Path
from shlex import quote
from types import SimpleNamespace

import pytest
import yaml

from support import PROJECT, Repo, note, tree

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="act is kept off the network by a Linux namespace")

# Read now, since the fixtures clear such variables.
REAL_CHECKOUT = os.environ.get("MEMLINT_ACTIONS_CHECKOUT")
WORKFLOW = re.search(r"(?s)```yaml\n(.*?)```", (PROJECT / "docs/ci.md").read_text(encoding="utf-8"))[1]
MAIN = tree(
    build=note("build", "Run `make ship`, which calls `tools/pack.sh`."),
    deploy=note("deploy", "Tag the commit."),
    old=note("old", "See [[long-gone]]."),
) | {"Makefile": "ship:\n\ttrue\n", "tools/pack.sh": "tar c .\n", ".github/workflows/memlint.yml": WORKFLOW}


def stand_in(folder, script, inputs, outputs=()):
    step = {
        "id": "only",
        "shell": "bash",
        "env": {name.upper().replace("-", "_"): f"${{{{ inputs.{name} }}}}" for name in inputs},
        "run": script,
    }
    action = {
        "name": folder.name,
        "inputs": {name: {"default": default} for name, default in inputs.items()},
        "outputs": {name: {"value": f"${{{{ steps.only.outputs.{name} }}}}"} for name in outputs},
        "runs": {"using": "composite", "steps": [step]},
    }
    folder.mkdir(parents=True)
    (folder / "action.yml").write_text(yaml.safe_dump(action))
    return folder


@pytest.fixture(scope="module")
def actions(tmp_path_factory):
    """act's options that put a folder in place of each action."""
    folder, python = tmp_path_factory.mktemp("actions"), quote(sys.executable)
    # act copies all of a folder, so it gets one without .venv and .hosts.
    for name in subprocess.check_output(["git", "ls-files", "-z"], cwd=PROJECT, text=True).split("\0")[:-1]:
        if (PROJECT / name).is_file():
            (folder / "memlint" / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copy(PROJECT / name, folder / "memlint" / name)
    checkout = f"{python} -I {quote(str(PROJECT / 'tests/support/checkout.py'))}"
    find_python = f'echo python-path={python} >> "$GITHUB_OUTPUT"'
    upload = 'cp "$SARIF_FILE" "$KEEP/uploaded.sarif"; cp .git/config .git/shallow "$KEEP"'
    folders = {
        "OWNER/memlint": folder / "memlint",
        "actions/checkout": REAL_CHECKOUT or stand_in(folder / "checkout", checkout, {"token": "${{ github.token }}"}),
        "actions/setup-python": stand_in(folder / "python", find_python, {}, ["python-path"]),
        "github/codeql-action": stand_in(folder / "codeql/upload-sarif", upload, {"sarif_file": ""}).parent,
    }
    used = re.findall(r"uses: ([\w-]+/[\w-]+)\S*@(\w+)", WORKFLOW + (PROJECT / "action.yml").read_text())
    return [f"--local-repository={name}@{ref}={Path(folders[name]).resolve()}" for name, ref in used]


@pytest.fixture(scope="module")
def wheels(tmp_path_factory):
    """All that the Action's install step needs, since the job cannot reach a package index."""
    folder = tmp_path_factory.mktemp("wheels")
    project = tomllib.loads((PROJECT / "pyproject.toml").read_text(encoding="utf-8"))
    needed = project["build-system"]["requires"] + project["project"]["dependencies"]
    subprocess.run([sys.executable, "-m", "pip", "wheel", "--quiet", f"--wheel-dir={folder}", *needed], check=True)
    return folder


@pytest.fixture
def pull_request(tmp_path, actions, wheels):
    """Opens one that makes these changes, and gives what its job did."""

    def run(changes):
        repo = Repo(tmp_path / "server/team/shop").commit(MAIN).commit({"README.md": "A shop.\n"})
        event = {"action": "opened", "number": 1, "pull_request": merged(repo, changes)}
        (tmp_path / "event.json").write_text(json.dumps(event))
        for name in ("home", "kept"):
            (tmp_path / name).mkdir()
        variables = {
            "PATH": os.environ["PATH"],
            "HOME": str(tmp_path / "home"),
            "PYTHONPATH": str(PROJECT / "tests"),
            "ACT_DISABLE_VERSION_CHECK": "1",
            "DOCKER_HOST": f"unix://{tmp_path}/no-docker",
        }
        job = {"GITHUB_REPOSITORY": "team/shop", "KEEP": tmp_path / "kept", "PIP_NO_INDEX": 1, "PIP_FIND_LINKS": wheels}
        command = [
            *("unshare", "--map-root-user", "--net", sys.executable, Path(__file__).with_name("act_runner.py")),
            *(tmp_path / "server", "pull_request", f"--eventpath={tmp_path / 'event.json'}", "--json"),
            *("--platform=ubuntu-latest=-self-hosted", "--no-skip-checkout", "--no-cache-server", *actions),
            *(f"--env={name}={value}" for name, value in job.items()),
        ]
        done = subprocess.run(command, cwd=repo.root, env=variables, capture_output=True, text=True, timeout=600)
        records = [json.loads(line) for line in done.stdout.splitlines() if line.startswith("{")]
        print(*(record["msg"].rstrip() for record in records), done.stderr, sep="\n")
        return SimpleNamespace(status=done.returncode, records=records, kept=tmp_path / "kept")

    return run


def merged(repo, changes):
    """Leaves GitHub's test merge checked out, which is where act takes the job's commit from."""

    def head():
        return {"sha": repo.git("rev-parse", "HEAD").stdout.decode().strip()}

    base = head()
    repo.git("switch", "--create", "topic")
    repo.commit(changes).commit({"README.md": "Our shop.\n"})
    proposed = head()
    repo.git("switch", "--detach", base["sha"])
    repo.git("merge", "--no-ff", "--no-edit", "topic")
    repo.git("update-ref", "refs/pull/1/merge", "HEAD")
    return {"number": 1, "base": base | {"ref": "main"}, "head": proposed | {"ref": "topic"}}


def annotations(job):
    """Those that act itself parsed as workflow commands."""
    commands = [record for record in job.records if record.get("command") in ("error", "warning", "notice")]
    return sorted(
        (each["command"], each["kvPairs"]["file"], each["kvPairs"]["line"])
        for each in commands
        if "file" in each["kvPairs"]
    )


def uploaded(job):
    results = json.loads((job.kept / "uploaded.sarif").read_bytes())["runs"][0]["results"]
    return sorted((result["ruleId"], result["baselineState"]) for result in results)


def test_a_faulty_pull_request_is_annotated_and_fails(pull_request):
    job = pull_request(
        {".memory/deploy.md": note("deploy", "See [[nowhere]]."), "Makefile": "all:\n\ttrue\n", "tools/pack.sh": None}
    )
    assert annotations(job) == [("error", ".memory/deploy.md", "7"), *[("warning", ".memory/build.md", "7")] * 2]
    assert job.status == 1
    assert uploaded(job) == [
        ("dangling-wikilink", "new"),
        ("dangling-wikilink", "unchanged"),
        ("removed-command", "new"),
        ("removed-path", "new"),
    ]
    (summary,) = {record["content"] for record in job.records if record.get("command") == "summary"}
    assert "1 removed" in summary
    assert "removed-" not in summary.partition("did not run")[2]
    assert any("Syncing repository" in record["msg"] for record in job.records) == bool(REAL_CHECKOUT)
    # What the everyday tests take a default checkout to leave.
    assert (job.kept / "config").read_text().count('[includeIf "gitdir:') == 4
    assert (job.kept / "shallow").read_text()


def test_a_harmless_pull_request_passes_despite_an_old_fault(pull_request):
    job = pull_request({".memory/deploy.md": note("deploy", "Tag the commit, and push the tag.")})
    assert (job.status, annotations(job)) == (0, [])
    assert uploaded(job) == [("dangling-wikilink", "unchanged")]
