"""The project as a user gets it: a git repository to install from, and the hook runners that do so."""

import os
import shutil
import subprocess
import sysconfig

import pytest
from filelock import FileLock

from support import PROJECT, Repo

SHIPPED = ("pyproject.toml", "README.md", ".pre-commit-hooks.yaml")


@pytest.fixture(scope="session")
def shared_folder(tmp_path_factory):
    """One for all of xdist's workers, so that the hook's environment is installed once."""
    base = tmp_path_factory.getbasetemp()
    return base.parent if os.environ.get("PYTEST_XDIST_WORKER") else base


@pytest.fixture(scope="session")
def published(shared_folder):
    """The working files, committed to a repository of their own."""
    root = shared_folder / "published"
    with FileLock(shared_folder / "published.lock"):
        if not root.exists():
            shutil.copytree(PROJECT / "memlint", root / "memlint", ignore=shutil.ignore_patterns("__pycache__"))
            extras = [path.name for path in PROJECT.glob("LICENSE*")]
            for folder in (".claude-plugin", "hooks", "skills"):
                shutil.copytree(PROJECT / folder, root / folder)
            Repo(root).commit({name: (PROJECT / name).read_bytes() for name in (*SHIPPED, *extras)})
    return Repo(root)


class Runner:
    """pre-commit or prek, set up in a repository with the project's own hook definition."""

    def __init__(self, name, repo, published, shared_folder, arguments=()):
        self.name, self.repo = name, repo
        self.env = {
            "PRE_COMMIT_HOME": str(shared_folder / "pre-commit"),
            "PREK_HOME": str(shared_folder / "prek"),
            # prek gets its installer through pip, and uses a Python that is already here.
            "PREK_UV_SOURCE": "pip",
            "UV_PYTHON_DOWNLOADS": "never",
            "PATH": os.pathsep.join((sysconfig.get_path("scripts"), os.environ["PATH"])),
        }
        revision = published.git("rev-parse", "HEAD").stdout.decode().strip()
        hook = f"{{id: memlint, args: {list(arguments)}}}"
        config = f"repos:\n- repo: {published.root.as_uri()}\n  rev: '{revision}'\n  hooks: [{hook}]\n"
        repo.stage({".pre-commit-config.yaml": config})
        status, output = self.run("install", "--hook-type=pre-commit", "--hook-type=pre-merge-commit")
        assert status == 0, output

    def run(self, *arguments):
        command = [shutil.which(self.name, path=self.env["PATH"]), *arguments]
        done = subprocess.run(command, cwd=self.repo.root, env=os.environ | self.env, capture_output=True)
        return done.returncode, (done.stdout + done.stderr).decode()


@pytest.fixture
def install(repo, published, shared_folder, monkeypatch):
    def install(name="pre-commit", arguments=()):
        runner = Runner(name, repo, published, shared_folder, arguments)
        for variable, value in runner.env.items():
            monkeypatch.setenv(variable, value)
        return runner

    return install
