"""Where two commits meet, through GitPython. It is slow to import, and a commit's hook never needs it."""

import os
import re

from memlint.errors import MemlintError
from memlint.source.git import Git, GitFailure, git_program
from memlint.wording import shell_word

# The exit status of `git merge-base` when there is none.
_UNRELATED = 1


def merge_base(git: Git, ref: str) -> str | None:
    """The commit that `--since ref` compares with. None when HEAD is unborn."""
    head = git.head
    commit = head if ref == "HEAD" else git.commit(ref)
    if head is None and (commit or _names_unborn_head(git, ref)):
        return None
    if commit is None or head is None:
        advice = f"Check its spelling, or fetch it with `{_fetch_command(git, ref)}`."
        raise MemlintError(f"--since: `{ref}` is not a commit here. {advice}")
    if base := commit if commit == head else _common_ancestor(git, commit, head):
        return base
    advice = "Fetch more history with `git fetch --unshallow`." if git.is_shallow else "Name a related ref."
    raise MemlintError(f"--since: `{ref}` and HEAD have no common commit here. {advice}")


def _common_ancestor(git: Git, first: str, second: str) -> str | None:
    # It starts git as it loads.
    os.environ["GIT_PYTHON_GIT_EXECUTABLE"] = git_program()
    # Not `Repo`, which parses git's config itself and raises on a conditional include.
    from git import Git as GitPython, GitCommandError

    # GitPython adds to this process's variables, among which a hook's may describe another repository.
    variables = git.environment | {"GIT_DIR": git.folder}
    try:
        return str(GitPython().merge_base(first, second, env=variables))
    except GitCommandError as error:
        if error.status == _UNRELATED:
            return None
        raise GitFailure(f"git merge-base failed in {git.root}:{error.stderr}") from None


def _names_unborn_head(git: Git, ref: str) -> bool:
    branch = git.text("symbolic-ref", "HEAD")
    return ref in ("HEAD", "@", branch, branch.removeprefix("refs/heads/"))


def _fetch_command(git: Git, ref: str) -> str:
    """One after which `ref` resolves, which a bare `git fetch origin main` does not bring about."""
    name = re.split(r"[~^]", ref)[0]
    if git.commit(name):
        return "git fetch --unshallow"
    remote, _, branch = name.removeprefix("refs/remotes/").partition("/")
    if branch and remote in ("origin", *git.text("remote").split()):
        source = remote, f"{branch}:refs/remotes/{remote}/{branch}"
    else:
        source = "origin", name if re.fullmatch("[0-9a-f]{40,64}", name) else f"{name}:{name}"
    return f"git fetch {' '.join(map(shell_word, source))}"
