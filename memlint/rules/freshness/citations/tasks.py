"""Tasks: those that a manifest defines, and those that a note runs. Each is named `runner task`."""

from collections.abc import Iterator

from memlint import paths
from memlint.graph import Note
from memlint.model import Span
from memlint.patterns import regex
from memlint.systems.locations import task_runner_of

_MAKE_RULE = regex(r"(?m)^(?!\t)([^:=#\n]++)::?+(?!=)")
_JUST_RECIPE = regex(r"(?m)^(?:alias +([\w-]+) *:=|@?([\w-]++)[^:\n]*+:(?!=))")
_COMMAND = regex(
    r"(?m)(?:^|[`;&|(])[ \t]*+(?:\$ +)?(?:[A-Z_]++=\S{0,200}+ +){0,5}"
    r"(?P<all>(?P<tool>npm|pnpm|yarn|bun|make|just) +(?:(?:-s|--silent|-j\d*) +)?(?P<run>run(?:-script)? +(?=[\w-]))?"
    r"(?P<task>\w(?:[\w:./-]*\w)?+))(?![\w=*<{]|[:-][*<{$])"
)
_SHELL_FENCE = regex(r"[ >]*[`~]+ *(?:(?:ba|z|fi)?sh|shell\S*|console|terminal|powershell|pwsh|cmd)?[ \t]*\n")
# Without `run`, these are the package manager's own commands, whatever the manifest says.
_OWN_COMMANDS = "add audit ci create dlx exec init install link outdated pack publish remove run update upgrade version"
_ANY_TASK = "*"


def is_manifest(path: str) -> bool:
    return bool(task_runner_of(paths.name_of(path))) and "node_modules/" not in path


def defined_tasks(path: str, text: str) -> set[str]:
    return {name for name in held_tasks(path, text) if not name.endswith(_ANY_TASK)}


def held_tasks(path: str, text: str) -> set[str]:
    """A manifest that cannot be read, or that has a rule for anything, may hold any task."""
    runner = task_runner_of(paths.name_of(path))
    if runner == "npm":
        names = _scripts(text)
    elif runner == "make":
        rules = _MAKE_RULE.findall(text.replace("\\\n", " "))
        names = [_ANY_TASK if name == "%" else name for targets in rules for name in targets.split()]
    else:
        names = [alias or recipe for alias, recipe in _JUST_RECIPE.findall(text)]
    return {f"{runner} {name}" for name in names}


def may_hold_any(task: str, held: set[str]) -> bool:
    return f"{task.partition(' ')[0]} {_ANY_TASK}" in held


def _scripts(text: str) -> list[str]:
    import json

    try:
        return list(json.loads(text).get("scripts", {}).keys())
    except (ValueError, AttributeError, RecursionError):
        return [_ANY_TASK]


def cited_tasks(note: Note) -> Iterator[tuple[Span, str]]:
    document = note.document
    for match in _COMMAND.finditer(document.text):
        tool, task, span = match["tool"], match["task"], Span(*match.span("all"))
        if tool in ("make", "just"):
            task = "run" if match["run"] else task
        elif not match["run"] and not _runs_script(tool, task):
            continue
        block = document.outline.verbatim_blocks.at(span.start)
        if _SHELL_FENCE.match(document.text, block.start) if block else span.start in document.outline.verbatim:
            yield span, f"{tool if tool in ('make', 'just') else 'npm'} {task}"


def _runs_script(tool: str, word: str) -> bool:
    if tool == "npm":
        return word in ("test", "start", "stop", "restart")
    return word not in _OWN_COMMANDS.split() and not (tool == "bun" and word in ("test", "build"))
