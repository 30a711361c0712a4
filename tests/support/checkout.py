"""Leaves what actions/checkout v7 leaves. Run as a script, it stands in for that action with no options."""

import base64
import os
import subprocess
import uuid
from pathlib import Path


def authorization(token):
    return "basic " + base64.b64encode(f"x-access-token:{token}".encode()).decode()


def check_out(folder, url, ref, commit, *, temp, token, depth=1, options=()):
    """With a `token` of None, as under `persist-credentials: false` in a public repository."""

    def git(*arguments):
        subprocess.run(["git", *arguments], cwd=folder, check=True)

    folder.mkdir(parents=True, exist_ok=True)
    git("init", "--quiet", "--initial-branch=master")
    git("remote", "add", "origin", url)
    git("config", "gc.auto", "0")
    if token:
        file = Path(temp, f"git-credentials-{uuid.uuid4()}.config")
        server = "/".join(url.split("/")[:3])
        git("config", "--file", file, f"http.{server}/.extraheader", f"AUTHORIZATION: {authorization(token)}")
        # Once for the runner, and once for where a container action sees the same folders.
        for root, included in (
            (folder.resolve().as_posix(), file),
            ("/github/workspace", f"/github/runner_temp/{file.name}"),
        ):
            for git_folder in (".git", ".git/worktrees/*"):
                git("config", f"includeIf.gitdir:{root}/{git_folder}.path", included)
    branch = ref.removeprefix("refs/heads/")
    tracking = f"refs/remotes/origin/{branch}" if branch != ref else ref.replace("refs/pull/", "refs/remotes/pull/")
    wanted = f"+{commit}:{tracking}" if ref else commit
    git("fetch", "--quiet", "--no-tags", *options, *([f"--depth={depth}"] * bool(depth)), "origin", wanted)
    git("checkout", "--quiet", "--force", *(["-B", branch] if branch != ref else []), tracking or commit)


if __name__ == "__main__":
    job = os.environ
    check_out(
        Path(job["GITHUB_WORKSPACE"]),
        f"{job['GITHUB_SERVER_URL']}/{job['GITHUB_REPOSITORY']}",
        job["GITHUB_REF"],
        job["GITHUB_SHA"],
        temp=job["RUNNER_TEMP"],
        token=job["TOKEN"],
    )
