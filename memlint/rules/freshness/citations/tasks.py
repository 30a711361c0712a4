"""The tasks that a note runs, named as in manifests.py."""

import re
from collections.abc import Container, Iterator

from memlint.graph import Note
from memlint.model import Span
from memlint.parse import cjk
from memlint.parse.document import Document
from memlint.patterns import compiled, regex
from memlint.systems.locations import task_runner_of

_WORD = r"""(?:"[^"`\n]{0,200}+"|'[^'`\n]{0,200}+'|\$\([^()`\n]{0,80}+\)|<[\w@/-]{1,40}+>|[^\s`;&|()<>#"']){1,200}+"""
_COMMAND = regex(rf"(npm|pnpm|yarn|bun|make|just)(?:@[\w.]++)?(?=((?: ++(?:\\\n[ \t]*+)?{_WORD}){{1,30}}+))")
# What may stand before the tool: any program that hands over with a word such as `exec`, then variables and launchers.
_LEAD = regex(
    r"(?m)(?:^|[`;&|(])[ \t]*+(?:\$ +)?(?!(?:p?npm|yarn|bun) run )"
    rf"(?:\w(?:{_WORD} ++){{1,8}}?(?:--|-c|exec|run|dlx) ++(?:-{_WORD} ++){{0,4}}+(?:{_WORD} ++)?)?"
    rf"(?:\w++=(?:{_WORD})? ++|(?:sudo|(?:cross-)?env|time(?:out)?|npx|bunx|corepack) ++(?:[-\d]\S*+ ++)*+)*+\Z"
)
_LONGEST_LEAD = 200
_TASK = regex(r"""(["']?(?:[\w-]++::)*+)(\w(?:[\w:./-]*\w)?+)(?![\w=*<{$]|[:-][*<{$])""")
_VARIABLE_OR_NUMBER = regex(r"\w++[:+?]?=.*|\d+")
_PLACE = regex(r"[./~$]|\w++://")
_SHELL_FENCE = regex(r"[ >]*[`~]+ *(?:(?:ba|z|fi)?sh|shell\S*|console|terminal|powershell|pwsh|cmd)?[ \t]*\n")
# The options whose value is the next word. A folder or a package often has the name of a task.
_TAKES_A_VALUE = {
    "npm": r"-[wC]|--(?:workspace|prefix|loglevel)",
    "pnpm": r"-[FC]|--(?:filter(?:-prod)?|dir|reporter|loglevel|resume-from)",
    "yarn": r"workspace|--(?:cwd|from|include|exclude)",
    "bun": r"-[Fcr]|--(?:filter|cwd|config|preload|env-file)",
    "make": r"-[a-zA-Z]*?(?<![CfIoW])[CfIoW]|--(?:directory|(?:make)?file|include-dir)",
    "just": r"-[fdE]|--(?:justfile|working-directory|dotenv-\w+|shell|color|set)",
}
# Without `run`, these are the package manager's own commands, whatever the manifest says.
_OWN_COMMANDS = (
    "add audit bin cache ci config create dedupe dlx exec help i import info init install licenses link list login ls "
    "outdated pack patch publish rebuild remove rm run uninstall unlink up update upgrade version view whoami why"
)
_OWN_TOO = {
    "bun": "build pm test x",
    "pnpm": "approve-builds deploy env fetch prune restart self-update setup store",
    "yarn": "global plugin set",
}
_NAMED_MAKEFILE = regex(r" (?:-f|--(?:make|just)?file)[ =]([\w./-]++)")


def cited_tasks(note: Note, held: Container[str] = ()) -> Iterator[tuple[Span, str]]:
    """Each task, with its command as far as its name. What the manifests hold tells a task from an argument."""
    document = note.document
    for command in _COMMAND.finditer(document.text):
        tool, start = command[1], command.start(1)
        block = document.outline.verbatim_blocks.at(start)
        if start not in document.outline.verbatim or is_listing(document, start):
            continue
        if not _LEAD.search(document.text, max(0, start - _LONGEST_LEAD), start):
            continue
        if tool in ("make", "just") and not all(map(task_runner_of, _NAMED_MAKEFILE.findall(command[2]))):
            continue
        words = _operands(tool, compiled(_WORD).finditer(document.text, *command.span(2)))
        runner, targets = (tool, words) if tool in ("make", "just") else _script(tool, words)
        for word in targets:
            if not (task := _TASK.match(word[0])):
                break
            is_held = f"{runner} {task[2]}" in held
            for name in dict.fromkeys((task[2], task[2] if is_held else cjk.without_prose(task[2]))):
                yield Span(start, word.start() + len(task[1] + name)), f"{runner} {name}"
            # A fence may hold a sentence, or a column of remarks.
            may_be_prose = block and (not is_held or document.text.startswith("  ", word.end()))
            if may_be_prose or task[0] != word[0] or (tool == "just" and f"arguments {task[2]}" in held):
                break


def is_listing(document: Document, offset: int) -> bool:
    """Whether an offset is in a code block that holds something other than shell commands."""
    block = document.outline.verbatim_blocks.at(offset)
    return bool(block and not _SHELL_FENCE.match(document.text, block.start))


def _operands(tool: str, words: Iterator[re.Match[str]]) -> list[re.Match[str]]:
    """The words that are no option, option's value or variable."""
    found, last = [], ""
    for word in words:
        # After an option that is not known, a path or an address can only be its value.
        is_value = last.startswith("--") and "=" not in last and _PLACE.match(word[0])
        last = word[0]
        if is_value:
            continue
        if compiled(_TAKES_A_VALUE[tool]).fullmatch(word[0]):
            next(words, None)
            if word[0] == "--set":  # a name, then its value
                next(words, None)
        elif word[0] == "-" or not (word[0].startswith(("-", "\\")) or _VARIABLE_OR_NUMBER.fullmatch(word[0])):
            found.append(word)
    return found


def _script(tool: str, words: list[re.Match[str]]) -> tuple[str, list[re.Match[str]]]:
    """The runner of a package manager's command, and the script that it names, if any."""
    while words and words[0][0] in ("workspaces", "foreach", "recursive"):
        words = words[1:]
    first = words[0][0] if words else ""
    if first in ("run", "run-script"):
        return "bin" if tool in ("yarn", "bun") else "npm", words[1:2]
    if first in f"{_OWN_COMMANDS} {_OWN_TOO.get(tool, '')}".split():
        return "npm", []
    if first in ("test", "start", "stop"):
        return "npm", words[:1]
    return "bin", [] if tool == "npm" else words[:1]
