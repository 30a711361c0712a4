"""Lets this step's git use the job's checkout when another user owns it, as in a container job."""

import os
from pathlib import Path

import runner


def git_environment() -> dict[str, str]:
    """This process's variables, with the checkout as a safe directory. No config of the job's is changed."""
    checkout = _checkout()
    if checkout is None:
        return dict(os.environ)
    # Before 2.38, git ignores `safe.directory` in `-c` and GIT_CONFIG_COUNT, so it takes a global file of our own.
    config = runner.new_folder() / "gitconfig"
    lines = [f"[include]\npath = {_quoted(file)}\n" for file in _global_configs() if os.access(file, os.R_OK)]
    config.write_bytes(os.fsencode("".join([*lines, f"[safe]\ndirectory = {_quoted(checkout)}\n"])))
    return {**os.environ, "GIT_CONFIG_GLOBAL": str(config)}


def _checkout() -> Path | None:
    """The repository that the step runs in. One outside the workspace is not the job's, and could be anyone's."""
    here, workspace = Path.cwd().resolve(), Path(os.environ["GITHUB_WORKSPACE"]).resolve()
    inside = (folder for folder in (here, *here.parents) if folder.is_relative_to(workspace))
    return next((folder for folder in inside if os.path.lexists(folder / ".git")), None)


def _global_configs() -> list[Path]:
    """The files that git would have read, which may name a proxy or credentials."""
    if (chosen := os.environ.get("GIT_CONFIG_GLOBAL")) is not None:
        return [Path(chosen).absolute()] if os.path.isfile(chosen) else []
    home = Path(os.environ.get("HOME") or os.path.expanduser("~"))
    return [Path(os.environ.get("XDG_CONFIG_HOME") or home / ".config", "git/config"), home / ".gitconfig"]


def _quoted(path: Path) -> str:
    escaped = path.as_posix().replace("\\", "\\\\").replace('"', '\\"').replace("\n", "\\n")
    return f'"{escaped}"'
