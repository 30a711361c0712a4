"""What is shipped runs the main job, away from the checkout."""

import os
import subprocess
import sys
import venv

import pytest

from support import github_token, note, tree


def pip(*arguments):
    done = subprocess.run([sys.executable, "-m", "pip", *map(str, arguments)], capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr


def wheel(published, tmp_path):
    pip("wheel", "--no-deps", "--wheel-dir", tmp_path, published.root)
    return next(tmp_path.glob("agent_memlint-*-py3-none-any.whl"))


def git_url(published, tmp_path):
    return f"git+{published.root.as_uri()}"


@pytest.mark.parametrize("source", [wheel, git_url])
def test_an_installed_copy(source, published, repo, tmp_path):
    venv.create(tmp_path / "venv", symlinks=os.name != "nt")
    scripts = tmp_path / "venv" / ("Scripts" if os.name == "nt" else "bin")
    pip("--python", tmp_path / "venv", "install", "--no-compile", source(published, tmp_path))
    # Each of these needs another of the dependencies that load late.
    body = f"[[B]] [x](../out/x) {github_token()} +44 20 7946 0958 DE44 5001 0517 5407 3249 31"
    repo.commit(tree(a=note("a"), b=note("b")) | {".gitignore": "out/\n"}).commit({".memory/a.md": note("a", body)})
    env = {name: value for name, value in os.environ.items() if name != "PYTHONPATH"}

    def memlint(*arguments):
        return subprocess.run([scripts / "memlint", *arguments], cwd=repo.root, env=env, capture_output=True)

    done = memlint("--since", "HEAD~", "--extend-select", "stale-note", "--report", "sarif=../found.sarif")
    assert (done.returncode, done.stderr) == (1, b"")
    assert all(rule in done.stdout for rule in (b"[dangling-wikilink]", b"[secret]", b"[phone-number]"))
    repo.git("apply", data=memlint("--propose").stdout)
    assert "[[b]] [x](../out/x) [REDACTED]" in repo.read(".memory/a.md")
