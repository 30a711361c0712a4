"""The tasks that manifests define, each named `runner task`, and what else may answer to such a name.

The runners are `make`, `just`, `npm` for a package's scripts, and `bin` for its scripts and its dependencies' binaries.
"""

from collections.abc import Callable, Iterable, Iterator
from fnmatch import fnmatchcase
from functools import cache
from typing import TYPE_CHECKING

from memlint import paths
from memlint.patterns import regex
from memlint.systems.locations import task_runner_of

if TYPE_CHECKING:
    from memlint.source.snapshot import Snapshot

_MAKE_RULE = regex(r"(?m)^(?!\t| *+\$\((?:info|warning|error) )([^:=#\n]++)::?+(?!=)")
_MAKE_VARIABLE = regex(r"(?m)^(?:export +)?([\w.-]++) *+[:?+]{0,2}+=([^#\n]*+)")
_MAKE_INCLUDE = regex(r"(?m)^ *+[-s]?include +([^#\n]++)")
_REFERENCE = regex(r"\$[({]([^$(){}]*+)[)}]")
_COMPUTED = regex(r"\$[({].*[)}]|\$.*|%|^\.DEFAULT(?= *$)")
# Settings and a compiler's dependency lists hold no tasks.
_HOLDS_NO_TASKS = regex(r"\.env\b|\.d$")
_JUST_RECIPE = regex(r"(?m)^(?:alias +([\w-]+) *:=|@?([\w-]++)([^:\n]*+):(?!=))")
_JUST_MODULE = regex(r"(?m)^mod\?? +([\w-]+)")
_PROGRAM = regex(r"(?:^|[;&|]| -- |\b(?:exec|npx|bunx|env) ) *+(?:\w++=\S*+ ++)*+(?=([\w.-]++))")
# The lock files of npm, bun and Yarn 2 name each package's binaries. Those of pnpm and Yarn 1 do not.
_LOCKS = ("package-lock.json", "bun.lock", "yarn.lock")
_LOCKED_BINARIES = regex(r'"bin": \{[^{}]*+|\n  bin:(?:\r?\n    .*)++')
_KEY = regex(r'([\w.-]++)"?:')
_ABBREVIATION = regex("[b-df-hj-np-tv-z]{2,4}")
# With no rule or script, the tool falls back on a file beside its manifest.
_FALLBACKS = {"make": ("{}.c", "{}.cc", "{}.cpp", "{}.sh"), "bin": ("node_modules/.bin/{}",)}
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
    """A `*` stands for what cannot be read. `include FILE`, `arguments RECIPE` and `package NAME` are other facts."""
    runner = task_runner_of(path)
    if runner == "make":
        return set(_make_rules(text.replace("\\\n", " ")))
    if runner == "just":
        recipes = _JUST_RECIPE.findall(text)
        with_arguments = (alias or recipe for alias, recipe, parameters in recipes if alias or parameters.strip())
        names = (*(alias or recipe for alias, recipe, _ in recipes), *_JUST_MODULE.findall(text))
        return _named("just", names) | _named("arguments", with_arguments)
    scripts, binaries = _package(text)
    programs = (program for command in scripts.values() for program in _PROGRAM.findall(command))
    return _named("npm", scripts) | _named("bin", (*scripts, *binaries, *programs)) | _named("package", binaries)


def answerer(held: set[str], snapshot: "Snapshot") -> Callable[[str], bool]:
    """Tells whether a pattern rule, a file that is not read or a binary may answer to a task that is not held."""
    from memlint.graph.names import texts_of

    manifests = [f"/{path}" for path in snapshot.modes if is_manifest(path)]
    includes = (name.removeprefix("include ").lstrip("./*") for name in held if name.startswith("include "))
    is_all_read = all(ending and any(fnmatchcase(path, f"*{ending}") for path in manifests) for ending in includes)
    patterns = [name for name in held if _ANY in name] + ([] if is_all_read else [f"make {_ANY}"])
    folders = {paths.folder_of(path[1:]) for path in manifests}

    @cache
    def locked() -> set[str]:
        locks = texts_of(snapshot, (paths.join(folder, name) for folder in folders for name in _LOCKS))
        return {name for _, text in locks for table in _LOCKED_BINARIES.findall(text) for name in _KEY.findall(table)}

    def may_be_binary(task: str) -> bool:
        # One that is unlike its package is mostly short for it, as `tsc` is for `typescript`.
        spelt_out = f"package *{'*'.join(task)}*"
        is_short = _ABBREVIATION.fullmatch(task) and any(fnmatchcase(each, spelt_out) for each in held)
        return bool(is_short) or task in locked()

    @cache
    def may_answer(name: str) -> bool:
        runner, _, task = name.partition(" ")
        files = [paths.join(folder, each.format(task)) for folder in folders for each in _FALLBACKS.get(runner, ())]
        if any(file in snapshot.modes or snapshot.is_on_disk(file) for file in files):
            return True
        return any(fnmatchcase(name, each) for each in patterns) or (runner == "bin" and may_be_binary(task))

    return may_answer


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
    names = [name for table in tables for name in (table if isinstance(table, dict) else [str(package.get("name"))])]
    return scripts, {part.removesuffix("-cli") for name in names for part in name.lstrip("@").split("/")}
