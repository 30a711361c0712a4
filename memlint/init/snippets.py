"""What each set-up looks like. A test holds these to the manual."""

import json
from typing import Any

from memlint.init.origin import Origin

GIT_HOOKS = ("pre-commit", "pre-merge-commit")
SCRIPT_LINE = "memlint --pre-commit || exit\n"
LEFTHOOK = "".join(f"{hook}:\n  commands:\n    memlint:\n      run: memlint --pre-commit\n" for hook in GIT_HOOKS)

_PRE_COMMIT = "default_install_hook_types: [pre-commit, pre-merge-commit]\nrepos:\n"
_PINNED_HOOK = """\
  - repo: {url}
    rev: "{commit}"
    hooks:
      - id: memlint
"""
_INSTALLED_HOOK = """\
  - repo: local
    hooks:
      - id: memlint
        name: memlint
        entry: memlint --pre-commit
        language: system
        always_run: true
        pass_filenames: false
        verbose: true
        stages: [pre-commit, pre-merge-commit, manual]
"""
_WORKFLOW = """\
name: memlint
on:
  push:
    branches: [{branch}]
  pull_request:
  merge_group:

permissions:
  contents: read

jobs:
  memlint:
    runs-on: ubuntu-latest
"""
_CHECKOUT = "actions/checkout@3d3c42e5aac5ba805825da76410c181273ba90b1 # v7.0.1"
_ACTION_STEPS = """\
    permissions:
      contents: read
      security-events: write # the upload to code scanning
      actions: read # the upload, in a private repository
    steps:
      - uses: {checkout}
      - uses: {action}
"""
_COMMAND_STEPS = """\
    steps:
      - uses: {checkout}
        with:
          fetch-depth: 0
          persist-credentials: false
      - run: pipx install "{requirement}"
      - run: memlint --format github ${{BASE:+--since "$BASE"}}
        env:
          BASE: ${{{{ github.event.pull_request.base.sha || github.event.merge_group.base_sha }}}}
"""
_GITLAB_JOB = """\
  image: python:3.13
  variables:
    GIT_DEPTH: "0"
  rules:
    - if: $CI_PIPELINE_SOURCE == "merge_request_event"
    - if: $CI_COMMIT_BRANCH == $CI_DEFAULT_BRANCH
  script:
    - pip install "{requirement}"
    - memlint --report gitlab=code-quality.json ${{{base}:+--since "${base}"}}
  artifacts:
    when: always
    reports:
      codequality: code-quality.json
"""


def pre_commit(origin: Origin | None) -> str:
    return _PRE_COMMIT + (_PINNED_HOOK.format(url=origin.url, commit=origin.commit) if origin else _INSTALLED_HOOK)


def workflow(origin: Origin, branch: str) -> str:
    steps = _ACTION_STEPS if origin.action else _COMMAND_STEPS
    return (_WORKFLOW + steps).format(
        branch=json.dumps(branch), checkout=_CHECKOUT, action=origin.action, requirement=origin.requirement
    )


def gitlab_job(origin: Origin, own_keys: dict[str, object]) -> str:
    own = "".join(f"  {key}: {json.dumps(value)}\n" for key, value in own_keys.items())
    return (
        "memlint:\n" + own + _GITLAB_JOB.format(requirement=origin.requirement, base="CI_MERGE_REQUEST_DIFF_BASE_SHA")
    )


def as_toml(table: dict[str, Any], prefix: str = "") -> str:
    """A table's own values must come before the tables within it."""
    values, tables = "", ""
    for key, value in table.items():
        name = prefix + key
        if isinstance(value, dict):
            inner = as_toml(value, f"{name}.")
            tables += inner if inner.startswith("\n") else f"\n[{name}]\n{inner}"
        elif isinstance(value, list) and isinstance(value[0], dict):
            tables += "".join(f"\n[[{name}]]\n{as_toml(each, f'{name}.')}" for each in value)
        else:
            values += f"{key} = {json.dumps(value)}\n"
    return values + tables


def _settings(hooks: dict[str, object], **others: object) -> str:
    return json.dumps({**others, "hooks": hooks}, indent=2) + "\n"


def _after(matcher: str, only_if: str = "") -> dict[str, object]:
    return {"matcher": matcher, "hooks": [{"if": only_if, **_HANDLER} if only_if else _HANDLER]}


_COMMAND = {"command": "memlint --agent-hook"}
_HANDLER = {"type": "command", **_COMMAND}
_AT_THE_END = [{"hooks": [_HANDLER]}]
_CLAUDE_TOOLS = [_after("Write|Edit|mcp__.*_memory"), _after("Read", "Read(//**/*.md)"), _after("Bash", "Bash(*.md*)")]
_GEMINI_TOOLS = [_after("write_file|replace|read_file|read_many_files|run_shell_command|.*_memory")]
_CURSOR_TOOLS = [{"matcher": "Write|Delete|Read|Shell|MCP:.*_memory", **_COMMAND}]

CLAUDE = _settings({"PostToolUse": _CLAUDE_TOOLS, "Stop": _AT_THE_END})
CODEX = _settings({"PostToolUse": [_after("apply_patch|Bash|mcp__.*_memory")], "Stop": _AT_THE_END})
GEMINI = _settings({"AfterTool": _GEMINI_TOOLS, "AfterAgent": _AT_THE_END})
CURSOR = _settings({"postToolUse": _CURSOR_TOOLS, "stop": [_COMMAND]}, version=1)
