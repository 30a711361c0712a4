"""Installs memlint from the action's own checkout into a virtual environment of its own."""

import os
import subprocess
import sys

import runner

# A job's pip settings are kept, since they may name a mirror, except those that would install elsewhere.
_REDIRECTIONS = ("PIP_TARGET", "PIP_PREFIX", "PIP_ROOT", "PIP_USER", "PIP_PYTHON", "PYTHONPATH", "PYTHONHOME")


def main() -> None:
    folder = runner.new_folder()
    python = folder / ("Scripts/python.exe" if os.name == "nt" else "bin/python")
    environment = {name: value for name, value in os.environ.items() if name not in _REDIRECTIONS}
    source = os.path.abspath(os.environ["GITHUB_ACTION_PATH"])
    for command in (
        [sys.executable, "-I", "-m", "venv", str(folder)],
        [str(python), "-I", "-m", "pip", "install", "--quiet", "--no-input", "--disable-pip-version-check", source],
    ):
        if subprocess.run(command, cwd=folder, env=environment).returncode:
            raise runner.StepFailed(f"memlint could not be installed: {command[3]} failed. The log has its message.")
    runner.set_outputs({"python": python})
