"""Talks to the Actions runner: inputs, outputs, the log and the step summary."""

import os
import secrets
import tempfile
from collections.abc import Mapping, Sequence
from pathlib import Path

_ESCAPES = str.maketrans({"%": "%25", "\r": "%0D", "\n": "%0A"})


class StepFailed(Exception):
    """Ends the step, with this message as an error."""


def setting(name: str) -> str:
    """A value that action.yml hands to this step."""
    return os.environ.get(f"MEMLINT_{name.upper().replace('-', '_')}", "").strip()


def choice(name: str, choices: Sequence[str]) -> str:
    value = setting(name).lower()
    if value not in choices:
        raise StepFailed(f"The input `{name}` is `{setting(name)}`. Use one of: {', '.join(choices)}.")
    return value


def new_folder() -> Path:
    """Outside the workspace, and removed when the job ends."""
    return Path(tempfile.mkdtemp(prefix="memlint-", dir=os.environ["RUNNER_TEMP"]))


def set_outputs(outputs: Mapping[str, object]) -> None:
    end = secrets.token_hex(16)
    _append("GITHUB_OUTPUT", "".join(f"{name}<<{end}\n{value}\n{end}\n" for name, value in outputs.items()))


def add_to_summary(markdown: str) -> None:
    _append("GITHUB_STEP_SUMMARY", markdown)


def annotate(level: str, message: str) -> None:
    print(f"::{level} title=memlint::{message.translate(_ESCAPES)}", flush=True)


def log_untrusted(text: str) -> None:
    """Prints another program's output while the runner obeys no command."""
    if text.strip():
        token = secrets.token_hex(16)
        print(f"::stop-commands::{token}\n{text.rstrip()}\n::{token}::", flush=True)


def _append(variable: str, text: str) -> None:
    with open(os.environ[variable], "a", encoding="utf-8", errors="replace", newline="\n") as file:
        file.write(text)
