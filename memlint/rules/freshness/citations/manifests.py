"""The tasks that manifests define, each named `runner task`, and what else may answer to such a name.

The runners are `make`, `just`, `npm` for a package's scripts, and `bin` for its scripts and its dependencies' binaries.
"""

from collections.abc import Collection, Iterable, Iterator
from fnmatch import fnmatchcase

from memlint.patterns import regex
from memlint.systems.locations import task_runner_of

_MAKE_RULE = regex(r"(?m)^(?!\t| *+\$\((?:info|warning|error) )([^:=#\n]++)::?+(?!=)")
_MAKE_VARIABLE = regex(r"(?m)^(?:export +)?([\w.-]++) *+[:?+]{0,2}+=([^#\n]*+)")
_MAKE_INCLUDE = regex(r"(?m)^ *+[-s]?include +([^#\n]++)")
_REFERENCE = regex(r"\$[({]([^$(){}]*+)[)}]")
_COMPUTED = regex(r"\$[({].*[)}]|\$.*|%|^\.DEFAULT(?= *$)")
# Settings and a compiler's dependency lists hold no tasks.
_HOLDS_NO_TASKS = regex(r"\.env\b|\.d$")
_JUST_RECIPE = regex(r"(?m)^(?:alias +([\w-]+) *:=|@?([\w-]++)([^:\n]*+):(?!=))")
_PROGRAM = regex(r"(?:^|[;&|]) *+([\w.-]++)")
_LONGEST_VALUE = 2000
_ANY = "*"


def is_manifest(path: str) -> bool:
    return bool(task_runner_of(path)) and "node_modules/" not in path


def defined_tasks(path: str, text: str) -> set[str]:
    if task_runner_of(path) != "npm":
        return {name for name in held_tasks(path, text) if name.startswith(("make ", "just ")) and _ANY not in name}
    scripts, binaries = _package(text)
    # `"tsc": "tsc -b"` shows that some package has that binary, and no manifest tells when it goes.
    wrappers = {name for name, command in scripts.items() if name in _PROGRAM.findall(command)} - binaries
    return _named("npm", scripts.keys() - {_ANY}) | _named("bin", scripts.keys() - {_ANY} - wrappers)


def held_tasks(path: str, text: str) -> set[str]:
    """A `*` stands for what cannot be read. `include FILE` and `arguments RECIPE` are facts about tasks."""
    runner = task_runner_of(path)
    if runner == "make":
        return set(_make_rules(text.replace("\\\n", " ")))
    if runner == "just":
        recipes = _JUST_RECIPE.findall(text)
        with_arguments = (alias or recipe for alias, recipe, parameters in recipes if alias or parameters.strip())
        return _named("just", (alias or recipe for alias, recipe, _ in recipes)) | _named("arguments", with_arguments)
    scripts, binaries = _package(text)
    programs = (program for command in scripts.values() for program in _PROGRAM.findall(command))
    return _named("npm", scripts) | _named("bin", (*scripts, *binaries, *programs))


def task_patterns(held: Collection[str], files: Iterable[str]) -> list[str]:
    """Globs for the tasks that a pattern rule, a computed one or a file that is not read may answer to."""
    manifests = [f"/{path}" for path in files if is_manifest(path)]
    includes = (name.removeprefix("include ").lstrip("./*") for name in held if name.startswith("include "))
    is_all_read = all(ending and any(fnmatchcase(path, f"*{ending}") for path in manifests) for ending in includes)
    return [name for name in held if _ANY in name] + ([] if is_all_read else [f"make {_ANY}"])


def _named(runner: str, names: Iterable[str]) -> set[str]:
    return {f"{runner} {name}" for name in names}


def _make_rules(text: str) -> Iterator[str]:
    values: dict[str, str] = {}
    for name, value in _MAKE_VARIABLE.findall(text):
        joined = f"{values.get(name, '')} {value}".strip()
        values[name] = joined if len(joined) < _LONGEST_VALUE else _ANY

    def words(written: str) -> list[str]:
        expanded = _REFERENCE.sub(lambda match: values.get(match[1]) or _ANY, written)
        return _COMPUTED.sub(_ANY, _REFERENCE.sub(_ANY, expanded)).split()

    for targets in _MAKE_RULE.findall(text):
        yield from _named("make", words(targets))
    for files in _MAKE_INCLUDE.findall(text):
        yield from _named("include", (file for file in words(files) if not _HOLDS_NO_TASKS.search(file)))


def _package(text: str) -> tuple[dict[str, str], set[str]]:
    """Its scripts, and the likely names of the binaries that it has or depends on."""
    import json

    try:
        package = json.loads(text)
        scripts = {name: str(command) for name, command in package.get("scripts", {}).items()}
    except (ValueError, AttributeError, RecursionError):
        return {_ANY: ""}, set()
    tables = (table for key, table in package.items() if key == "bin" or key.lower().endswith("dependencies"))
    names = (name for table in tables if isinstance(table, dict) for name in table)
    return scripts, {part.removesuffix("-cli") for name in names for part in name.lstrip("@").split("/")}
