"""Settings that memory systems keep in files of their own."""

import json
import re
from typing import NamedTuple

from memlint import paths
from memlint.errors import MemlintError
from memlint.parse.encoding import decode
from memlint.source.snapshot import Snapshot

GROUNDWORK_FILE = ".groundwork/memory-loop.json"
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


def project_of(root: str) -> str:
    """The folder of the project that a tree belongs to."""
    match = re.search(r"(?:^|/)(?:\.memory|\.serena/memories|\.claude/[^/]*memory[^/]*(?:/[^/]+)?|memory)$", root)
    return root[: match.start()] if match else ""


def read_groundwork(snapshot: Snapshot, project: str) -> Groundwork | None:
    path = paths.join(project, GROUNDWORK_FILE)
    if path not in snapshot.modes:
        return None
    try:
        table = json.loads(_text(snapshot, path).strip() or "{}")
    except (ValueError, RecursionError) as error:
        raise MemlintError(f"{path}: not valid JSON: {error}") from None
    if not isinstance(table, dict):
        raise MemlintError(f"{path}: must hold a JSON object")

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
    text = _text(snapshot, path) if root and path in snapshot.modes else ""
    if not re.search(r"^ignored_memory_patterns:(?![ \t]*\[\])", text, re.MULTILINE):
        return []
    import yaml

    try:
        patterns = yaml.safe_load(text)["ignored_memory_patterns"] or []
        if not isinstance(patterns, list):
            raise MemlintError(f"{path}: `ignored_memory_patterns` must be a list")
        return [re.compile(str(pattern)) for pattern in patterns]
    except (yaml.YAMLError, RecursionError, ValueError, TypeError, KeyError) as error:
        raise MemlintError(f"{path}: not valid YAML: {getattr(error, 'problem', None) or error}") from None
    except re.error as error:
        raise MemlintError(
            f"{path}: `{error.pattern!s}` in `ignored_memory_patterns` is not a regex: {error}"
        ) from None


def _text(snapshot: Snapshot, path: str) -> str:
    decoded = decode(snapshot.read(path) or b"")
    return decoded.text if decoded else ""
