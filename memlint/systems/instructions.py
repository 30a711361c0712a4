"""Which files outside a tree tell an agent what to read. The hook's shortcut asks too."""

from memlint.patterns import regex

_INSTRUCTION_FILE = regex(
    r"/(?:(?:CLAUDE(?:\.local)?|AGENTS|GEMINI|README|\.github/copilot-instructions)\.(?:md|MD)"
    r"|(?:\.claude|\.cursor/rules|\.clinerules)/.*\.(?:mdc?|MD)|\.clinerules)$"
)
ENDINGS = (".md", ".MD", ".mdc", ".clinerules")


def is_instruction_file(path: str) -> bool:
    return path.endswith(ENDINGS) and _INSTRUCTION_FILE.search(f"/{path}") is not None
