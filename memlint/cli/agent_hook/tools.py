"""Which files a tool call wrote, and what it shows of their earlier text."""

import os
from collections.abc import Iterator
from typing import Any, NamedTuple

from memlint.patterns import regex
from memlint.source.spelling import disk_spelling
from memlint.systems.locations import SERENA_FOLDER

# Each host puts its own prefix before an MCP tool's name.
_MEMORY_TOOL = regex(r"(?:^|[\W_])(write|edit|delete|rename)_memory$")
_WRITING_TOOL = regex(r"(?i)write|edit|replace|patch|create|insert|update|delete")
PATH_KEYS = ("file_path", "path", "relative_path")
_PATCH_HEADER = regex(r"(?m)^\*\*\* (Add|Update|Delete) File: (.+)(?:\n\*\*\* Move to: (.+))?$")
# Codex also takes a patch from a shell command, which may change folder first.
_CHANGE_OF_FOLDER = regex(r"""\s*cd +(["']?)([^&\n]+?)\1 *&&""")
_HUNK_START = regex(r"(?m)^@@.*")
# Undoing one reads the whole file.
_MOST_EDITS_UNDONE = 500


class Write(NamedTuple):
    # Absolute, as is `moved_from`.
    path: str
    original: str | None = None
    # Each text that was replaced, and what replaced it.
    edits: tuple[tuple[str, str], ...] = ()
    moved_from: str | None = None
    deletes: bool = False

    def text_before(self, text: str) -> str | None:
        """What the file held, given what it holds. None if the call does not settle that."""
        if self.original is not None or not 0 < len(self.edits) <= _MOST_EDITS_UNDONE:
            return self.original
        # A hunk is whole lines, with a line end on either side.
        text = f"\n{text}\n"
        for old, new in reversed(self.edits):
            if not new or text.count(new) != 1:
                return None
            text = text.replace(new, old)
        return text[1:-1]


def writes_of(tool: str, given: dict[str, Any], response: object, cwd: str) -> list[Write]:
    if match := _MEMORY_TOOL.search(tool):
        return list(_memory_writes(match[1], given, cwd))
    if "*** Begin Patch" in (patch := text_at(given, "command", "input", "patch") or ""):
        return list(_patch_writes(patch, cwd))
    path = text_at(given, *PATH_KEYS)
    if not path or (tool and not _WRITING_TOOL.search(tool)):
        return []
    file = absolute(cwd, path)
    shown = response.get("returnDisplay") if isinstance(response, dict) else None
    # The earlier text of a file that the call created is given as empty, as if the file had been there.
    if (isinstance(shown, dict) and shown.get("isNewFile")) or given.get("old_string") == "":
        return [Write(file)]
    original = text_at(response, "originalFile") if shown is None else text_at(shown, "originalContent")
    edits = _edits(given["edits"] if isinstance(given.get("edits"), list) else [given], "old_string", "new_string")
    # A tool such as `delete_lines` leaves the file.
    return [Write(file, original, edits, deletes="delete" in tool.lower() and not os.path.lexists(file))]


def text_at(fields: object, *keys: str) -> str | None:
    """The first of these fields that holds text."""
    values = map(fields.get, keys) if isinstance(fields, dict) else ()
    return next((value for value in values if isinstance(value, str)), None)


def _edits(listed: list[Any], old_key: str, new_key: str) -> tuple[tuple[str, str], ...]:
    # An edit that lacks a side gets an empty replacement, which cannot be undone.
    sides = ((text_at(each, old_key), text_at(each, new_key)) for each in listed)
    return tuple(("", "") if old is None or new is None else (old, new) for old, new in sides)


def system_path(path: str) -> str:
    """Cursor puts a slash before a drive, as a URI does: `/c:/src`. Where there are no drives, that is a plain path."""
    return path[1:] if path.startswith("/") and os.path.splitdrive(path[1:])[0].endswith(":") else path


def absolute(folder: str, path: str) -> str:
    return disk_spelling(os.path.abspath(os.path.join(folder, system_path(path))))


def _memory_writes(action: str, given: dict[str, Any], cwd: str) -> Iterator[Write]:
    """Serena's tools name a memory, and no file."""
    if (folder := serena_folder(cwd)) is None:
        return
    path = memory_file(folder, text_at(given, "memory_name", "memory_file_name", "new_name"))
    old_path = memory_file(folder, text_at(given, "old_name"))
    if path:
        edits = _edits([given], "needle", "repl") if given.get("mode") == "literal" else ()
        yield Write(path, edits=edits, moved_from=old_path, deletes=action == "delete")
    elif old_path:
        yield Write(old_path, deletes=True)


def serena_folder(folder: str) -> str | None:
    """The nearest at or above a folder, within its repository."""
    while not os.path.isdir(found := os.path.join(folder, SERENA_FOLDER)):
        if os.path.lexists(os.path.join(folder, ".git")) or folder == (folder := os.path.dirname(folder)):
            return None
    return found


def memory_file(folder: str, name: str | None) -> str | None:
    """None for a global memory, which is outside the project."""
    name = (name or "").removeprefix("mem:").removesuffix(".md")
    return absolute(folder, f"{name}.md") if name and not name.startswith("global/") else None


def _patch_writes(patch: str, cwd: str) -> Iterator[Write]:
    """The files of an `apply_patch` call."""
    if moved := _CHANGE_OF_FOLDER.match(patch):
        cwd = os.path.join(cwd, moved[2])
    parts = _PATCH_HEADER.split(patch.replace("\r\n", "\n"))
    for at in range(1, len(parts), 4):
        action, name, new_name, body = parts[at : at + 4]
        path = absolute(cwd, name.strip())
        hunks = (hunk.partition("\n*** ")[0].strip("\n") for hunk in _HUNK_START.split(body))
        edits = tuple((_side(hunk, "+"), _side(hunk, "-")) for hunk in hunks if hunk and action == "Update")
        if new_name:
            yield Write(absolute(cwd, new_name.strip()), edits=edits, moved_from=path)
        else:
            yield Write(path, edits=edits, deletes=action == "Delete")


def _side(hunk: str, other_sign: str) -> str:
    return "\n" + "".join(f"{line[1:]}\n" for line in hunk.split("\n") if not line.startswith(other_sign))
