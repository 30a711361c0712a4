"""Settings that memory systems keep in files of their own."""

import re
from collections.abc import Callable
from typing import NamedTuple, TypeVar

from memlint import paths
from memlint.errors import MemlintError
from memlint.parse.encoding import decode
from memlint.source.snapshot import Snapshot
from memlint.systems.locations import GROUNDWORK_FILE

T = TypeVar("T")

_GROUNDWORK_LIMITS = {
    "memoryReviewDays": "stale_days",
    "memoryIndexMaxLines": "index_budget_lines",
    "habitsBudgetBytes": "habits_bytes",
    "habitsMaxRules": "habits_rules",
}


class Groundwork(NamedTuple):
    limits: dict[str, int]
    habits: str | None
    cases: str | None
    extra_trees: list[str]


def groundwork_projects(files: list[str]) -> list[str]:
    return [paths.folder_of(paths.folder_of(path)) for path in files if f"/{path}".endswith(f"/{GROUNDWORK_FILE}")]


def read_groundwork(snapshot: Snapshot, project: str) -> Groundwork | None:
    path = paths.join(project, GROUNDWORK_FILE)
    if path not in snapshot.modes:
        return None
    table = _parsed(snapshot, path, _json_object)

    def local(value: object) -> str | None:
        is_relative = isinstance(value, str) and value[:1] not in ("", "~", "/")
        joined = paths.join(project, str(value))
        return joined if is_relative and not paths.leaves_root(joined) else None

    # groundwork itself takes the default for anything but a whole number.
    numbers = {field: str(table.get(key)) for key, field in _GROUNDWORK_LIMITS.items()}
    limits = {field: int(text) for field, text in numbers.items() if re.fullmatch("[0-9]{1,12}", text)}
    extra = table.get("extraMemoryDirs")
    trees = [path for path in map(local, extra if isinstance(extra, list) else []) if path in snapshot.folders and path]
    return Groundwork(limits, local(table.get("habitsPath")), local(table.get("habitsCasesPath")), trees)


def serena_ignored_patterns(snapshot: Snapshot, root: str) -> list[re.Pattern[str]]:
    path = paths.join(paths.folder_of(root), "project.yml")
    return _parsed(snapshot, path, _ignored_patterns) if root and path in snapshot.modes else []


def _parsed(snapshot: Snapshot, path: str, parse: Callable[[str], T]) -> T:
    """`parse` raises ValueError to say what is wrong."""
    decoded = decode(snapshot.read(path) or b"")
    try:
        return parse(decoded.text if decoded else "")
    except ValueError as error:
        if snapshot.is_base:
            return parse("")
        raise MemlintError(f"{path}: {error}") from None


def _json_object(text: str) -> dict[str, object]:
    import json

    try:
        table = json.loads(text.strip() or "{}")
    except (ValueError, RecursionError) as error:
        raise ValueError(f"not valid JSON: {error}") from None
    if not isinstance(table, dict):
        raise ValueError("must hold a JSON object")
    return table


def _ignored_patterns(text: str) -> list[re.Pattern[str]]:
    if not re.search(r"""^["']?ignored_memory_patterns["']?[ \t]*:(?![ \t]*\[\])""", text, re.MULTILINE):
        return []
    import yaml

    try:
        patterns = yaml.safe_load(text)["ignored_memory_patterns"] or []
    except (yaml.YAMLError, RecursionError, ValueError, TypeError, KeyError) as error:
        raise ValueError(f"not valid YAML: {getattr(error, 'problem', None) or error}") from None
    if not isinstance(patterns, list) or any(isinstance(pattern, list | dict) for pattern in patterns):
        raise ValueError("`ignored_memory_patterns` must be a list of patterns")
    try:
        return [re.compile(str(pattern)) for pattern in patterns]
    except re.error as error:
        raise ValueError(f"`{error.pattern!s}` in `ignored_memory_patterns` is not a regex: {error}") from None
