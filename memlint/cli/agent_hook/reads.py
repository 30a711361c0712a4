"""Which Markdown files a tool call showed to the agent. Most calls show none, and cost only a look at their text."""

import os
from collections.abc import Iterator
from contextlib import suppress
from itertools import dropwhile, groupby
from typing import Any

from memlint.cli.agent_hook.tools import PATH_KEYS, absolute, memory_file, serena_folder, system_path, text_at

_LIST_KEYS = ("paths", "include")
_PRINTERS = ("cat", "head", "tail", "sed", "nl", "bat", "less", "more", "get-content")
_KEYWORDS = ("do", "then", "else", "{")
_SEPARATORS = "();|&\n"
# A longer command carries a script or a file's text, and splitting it is slow.
_LONGEST_COMMAND = 10_000


def reads_of(tool: str, given: dict[str, Any], cwd: str) -> list[str]:
    if tool.endswith("read_memory"):
        folder = serena_folder(cwd)
        file = folder and memory_file(folder, text_at(given, "memory_name", "memory_file_name"))
        return [file] if file and os.path.isfile(file) else []
    if "read" in tool.lower():
        lists = (given[key] for key in _LIST_KEYS if isinstance(given.get(key), list))
        names = [text_at(given, *PATH_KEYS, "absolute_path"), *(name for names in lists for name in names)]
        return [file for name in names if isinstance(name, str) for file in _markdown_files(cwd, name)]
    command = text_at(given, "command") or ""
    if not (".md" in command.lower() or "/*" in command) or len(command) > _LONGEST_COMMAND:
        return []
    return list(_printed(command, os.path.join(cwd, text_at(given, "dir_path", "working_directory") or "")))


def _markdown_files(folder: str, name: str) -> list[str]:
    """Those that a name or a pattern stands for."""
    name += ".md" * name.endswith("/*")
    if not name.lower().endswith(".md") or not os.path.isdir(folder) or "\0" in name:
        return []
    names = [system_path(os.path.expanduser(name))]
    if "*" in name:
        import glob

        names = sorted(glob.glob(names[0], root_dir=folder, recursive=True))
    return [absolute(folder, each) for each in names if os.path.isfile(os.path.join(folder, each))]


def _printed(command: str, start: str) -> Iterator[str]:
    folder, loops = start, dict[str, list[str]]()
    for program, *given in _simple_commands(command):
        words = [word for each in given for word in loops.get(each, [each])]
        if program == "for" and words:
            loops |= dict.fromkeys((f"${words[0]}", f"${{{words[0]}}}"), given[2:])
        elif program == "cd" and words:
            folder = os.path.join(folder, os.path.expanduser(words[0]))
        elif os.path.basename(program).lower() in _PRINTERS and not _writes(words):
            # Claude Code gives the folder that the command ended in, and the others the one that it started in.
            for word in words:
                yield from _markdown_files(folder, word) or _markdown_files(start, word)


def _writes(words: list[str]) -> bool:
    """Whether the text goes to a file, as with `>` or `sed -i`, and not to the agent."""
    redirects = any(word.startswith(">") and before != "2" for before, word in zip(["", *words], words, strict=False))
    return redirects or any(word.startswith(("-i", "--in-place")) for word in words)


def _simple_commands(command: str) -> list[list[str]]:
    """The words of each, up to any here-document or quote that is not closed."""
    import shlex

    lexer = shlex.shlex(command.partition("<<")[0], posix=True, punctuation_chars=f"{_SEPARATORS}<>")
    lexer.whitespace, lexer.whitespace_split, lexer.commenters = " \t\r", True, ""
    words: list[str] = []
    with suppress(ValueError):
        words.extend(lexer)
    runs = groupby(words, lambda word: bool(word.strip(_SEPARATORS)))
    commands = (list(dropwhile(_KEYWORDS.__contains__, run)) for is_command, run in runs if is_command)
    return list(filter(None, commands))
