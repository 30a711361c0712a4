"""The one table of the files outside a tree that tell an agent what to read. Both hooks' shortcuts ask too."""

from functools import cache

# Markdown files, in any folder.
STEMS = ("CLAUDE", "CLAUDE.local", "AGENTS", "AGENTS.override", "GEMINI", "README")
_RULE_FILES = (".cursorrules", ".windsurfrules", ".clinerules")
_FILES = (
    *(f"/{stem}.{ending}" for stem in (*STEMS, ".github/copilot-instructions") for ending in ("md", "MD")),
    *(f"/{name}" for name in _RULE_FILES),
)
# Their text counts, but not the scripts and settings beside it.
_FOLDERS = (
    "/.claude/",
    "/.cursor/rules/",
    "/.clinerules/",
    "/.roo/rules/",
    "/.agents/skills/",
    "/.github/instructions/",
)
_DOT_FOLDERS = tuple(each[: each.index("/", 1)] for each in _FOLDERS)
_TEXT = (".md", ".MD", ".mdc", ".mdx", ".markdown", ".txt", ".TXT")
ENDINGS = (*_TEXT, *_RULE_FILES)


@cache
def is_instruction_file(path: str) -> bool:
    path = f"/{path}"
    return path.endswith(_FILES) or ("/." in path and path.endswith(_TEXT) and any(map(path.__contains__, _FOLDERS)))


def may_hold_instructions(folder: str) -> bool:
    """Whether a folder is one of theirs, is in one, or is the dot folder above one."""
    return f"/{folder}".endswith(_DOT_FOLDERS) or any(each in f"/{folder}/" for each in _FOLDERS)


def has_relative_imports(path: str) -> bool:
    """Whether its agent looks for an `@path` from the file's own folder, and nowhere else."""
    name = path.rpartition("/")[2]
    return name.startswith(("CLAUDE", "GEMINI.")) and name.endswith((".md", ".MD"))
