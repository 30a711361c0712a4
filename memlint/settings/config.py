"""Reads and validates a config file."""

import re
from collections.abc import Collection, Mapping
from types import MappingProxyType
from typing import NamedTuple, NoReturn

from memlint import paths
from memlint.errors import MemlintError
from memlint.model import SEVERITIES, Severity
from memlint.settings.conventions import CONVENTION_KEYS, Conventions, Value, name_matcher
from memlint.settings.limits import LIMIT_KEYS
from memlint.settings.profiles import PROFILES
from memlint.wording import close_match, listing, nearest

FAIL_ON = (*SEVERITIES, "never")
# Too many to name in a message.
_LISTED_BY = {"rule": "`memlint --list-rules`", "limit": "docs/config.md"}


class Layer(NamedTuple):
    """Settings from one place: the config's top level, one of its `[[tree]]` tables, or the flags."""

    profile: str | None = None
    select: tuple[str, ...] | None = None
    extend_select: tuple[str, ...] | None = None
    ignore: tuple[str, ...] | None = None
    exclude: tuple[str, ...] | None = None
    allow: tuple[str, ...] | None = None
    denied_terms_file: str | None = None
    instruction_files: tuple[str, ...] | None = None
    severity: Mapping[str, Severity] = MappingProxyType({})
    limits: Mapping[str, int] = MappingProxyType({})
    conventions: Conventions = Conventions()

    def under(self, tree: "Layer") -> "Layer":
        """This layer without the lists that a `[[tree]]` replaces."""
        return self._replace(
            extend_select=self.extend_select if tree.extend_select is None else None,
            ignore=self.ignore if tree.ignore is None else None,
        )


LAYER_KEYS = tuple(field.replace("_", "-") for field in Layer._fields)


class Config(NamedTuple):
    source: str = ""
    top: Layer = Layer()
    trees: Mapping[str, Layer] = MappingProxyType({})
    fail_on: str | None = None


def unknown(kind: str, word: str, choices: Collection[str]) -> str:
    """A guess if one is close. Otherwise the choices, or where they are listed and the nearest of them."""
    if match := close_match(word, choices):
        hint = f"did you mean `{match}`?"
    elif kind in _LISTED_BY:
        hint = f"{_LISTED_BY[kind]} lists them, and the nearest in spelling is `{nearest(word, choices)}`"
    else:
        hint = f"use {listing(list(choices), len(choices), 'or')}"
    return f"unknown {kind} `{word}`; {hint}"


def parse_config(text: str, source: str, rule_names: Collection[str]) -> Config:
    """`text` is a `.memlint.toml`, or a file with a `[tool.memlint]` table."""
    import tomllib

    try:
        table = tomllib.loads(text)
    except (ValueError, RecursionError) as error:
        raise MemlintError(f"{source}: not valid TOML: {error}") from None
    tool = table.get("tool")
    reader = _Reader(source, rule_names)
    if isinstance(tool, dict) and "memlint" in tool:
        return reader.config(tool["memlint"])
    return Config() if source.endswith("pyproject.toml") else reader.config(table)


def _also_from_tree(patterns: tuple[str, ...], root: str) -> tuple[str, ...]:
    """In a `[[tree]]`, a pattern may start from the tree as well as from the repository."""
    escaped = re.sub(r"[][*?!#]", r"\\\g<0>", root)
    found = []
    for pattern in patterns:
        sign, rest = ("!", pattern[1:]) if pattern.startswith("!") else ("", pattern)
        found += [pattern, f"{sign}{escaped}/{rest.removeprefix('./').lstrip('/')}"] if rest else []
    return tuple(found)


class _Reader:
    def __init__(self, source: str, rule_names: Collection[str]) -> None:
        self.source, self.rule_names = source, rule_names

    def fail(self, message: str) -> NoReturn:
        raise MemlintError(f"{self.source}: {message}")

    def config(self, value: object) -> Config:
        table = self.table("tool.memlint", value, (*LAYER_KEYS, "fail-on", "tree"))
        tree_tables = table.get("tree", [])
        if not isinstance(tree_tables, list):
            self.fail("`tree` must be a list of tables; write `[[tree]]`")
        trees = {}
        for tree_value in tree_tables:
            tree = self.table("tree", tree_value, (*LAYER_KEYS, "path"))
            path, layer = self.tree_path(tree), self.layer(tree)
            if path in trees:
                self.fail(f"two `[[tree]]` tables have the path `{path or '.'}`; merge them")
            trees[path] = layer._replace(exclude=layer.exclude and _also_from_tree(layer.exclude, path))
        fail_on = self.choice("fail-on", table["fail-on"], FAIL_ON) if "fail-on" in table else None
        return Config(self.source, self.layer(table), trees, fail_on)

    def tree_path(self, tree: dict[str, object]) -> str:
        if "path" not in tree:
            self.fail('each `[[tree]]` needs a `path`, such as `path = "docs/agent-notes"`')
        written = self.string("path", tree["path"])
        path = paths.join("", written.replace("\\", "/"))
        if paths.leaves_root(path) or path.startswith("~") or path[1:2] == ":":
            self.fail(f"the tree `{written}` is outside the repository; name it as a PATH on the command line")
        return path

    def layer(self, table: dict[str, object]) -> Layer:
        terms_file = table.get("denied-terms-file")
        return Layer(
            profile=self.choice("profile", table["profile"], PROFILES) if "profile" in table else None,
            select=self.rules(table, "select"),
            extend_select=self.rules(table, "extend-select"),
            ignore=self.rules(table, "ignore"),
            exclude=self.strings(table, "exclude"),
            allow=self.strings(table, "allow"),
            denied_terms_file=None if terms_file is None else self.string("denied-terms-file", terms_file),
            instruction_files=self.strings(table, "instruction-files"),
            severity=self.severities(table.get("severity", {})),
            limits=self.limits(table.get("limits", {})),
            conventions=self.conventions(table.get("conventions", {})),
        )

    def table(self, name: str, value: object, keys: Collection[str], kind: str = "key") -> dict[str, object]:
        if not isinstance(value, dict):
            self.fail(f"`{name}` must be a table; write `[{name}]` and its keys below")
        for key in value:
            if key not in keys:
                if key in CONVENTION_KEYS:
                    self.fail(f"`{key}` belongs in the `[{'tree.' * (name == 'tree')}conventions]` table")
                misplaced = key in (*LAYER_KEYS, "fail-on")
                self.fail(f"`{key}` belongs above the `{name}` table" if misplaced else unknown(kind, key, keys))
        return value

    def string(self, key: str, value: object) -> str:
        if not isinstance(value, str):
            self.fail(f"`{key}` must be a string in quotes")
        if any(character < " " for character in value):
            self.fail(f"`{key}` holds a control character; in a path, write `/` for each backslash")
        return value

    def choice(self, key: str, value: object, choices: Collection[str]) -> str:
        word = self.string(key, value)
        if word not in choices:
            self.fail(unknown(key, word, choices))
        return word

    def strings(self, table: dict[str, object], key: str) -> tuple[str, ...] | None:
        value = table.get(key)
        if value is None:
            return None
        if not isinstance(value, list) or not all(isinstance(item, str) for item in value):
            self.fail(f'`{key}` must be a list of strings, as in `{key} = ["..."]`')
        return tuple(value)

    def rules(self, table: dict[str, object], key: str) -> tuple[str, ...] | None:
        names = self.strings(table, key)
        for name in names or ():
            if name not in self.rule_names:
                self.fail(f"`{key}`: {unknown('rule', name, self.rule_names)}")
        return names

    def severities(self, value: object) -> dict[str, Severity]:
        found = {}
        for rule, level in self.table("severity", value, self.rule_names, "rule").items():
            if level in ("off", "none", "ignore", False):
                self.fail(f'a severity is error, warning or info; to turn a rule off, write `ignore = ["{rule}"]`')
            self.string(f"severity.{rule}", level)
            found[rule] = SEVERITIES[SEVERITIES.index(self.choice("severity", level, SEVERITIES))]
        return found

    def limits(self, value: object) -> dict[str, int]:
        found = {}
        for key, number in self.table("limits", value, LIMIT_KEYS, "limit").items():
            if type(number) is not int or number < 0:
                self.fail(f"`limits.{key}` must be a whole number, 0 or more, without quotes")
            if key.endswith("-percent") and number > 100:
                self.fail(f"`limits.{key}` must be from 0 to 100")
            found[LIMIT_KEYS[key]] = number
        return found

    def conventions(self, value: object) -> Conventions:
        table = self.table("conventions", value, CONVENTION_KEYS)
        required = self.strings(table, "required")
        return Conventions(
            required and tuple(dict.fromkeys(self.frontmatter_key("required", key) for key in required)),
            self.values(table["values"]) if "values" in table else None,
            self.file_names(table),
            self.forbidden(table["forbidden"]) if "forbidden" in table else None,
        )

    def filled(self, key: str, text: str) -> str:
        if not text.strip():
            self.fail(f"`conventions.{key}` holds an empty string; remove it")
        return " ".join(text.split())

    def frontmatter_key(self, key: str, written: str) -> str:
        return self.filled(key, written).lower().removeprefix("metadata.")

    def values(self, table: object) -> dict[str, tuple[Value, ...]]:
        example = 'as in `values = { type = ["decision", "runbook"] }`'
        if not isinstance(table, dict):
            self.fail(f"`conventions.values` must be a table of lists, {example}")
        for key, values in table.items():
            if not (isinstance(values, list) and values and all(isinstance(each, Value) for each in values)):
                self.fail(f"`conventions.values.{key}` must list one or more strings, numbers or booleans, {example}")
        return {self.frontmatter_key("values", key): tuple(values) for key, values in table.items()}

    def file_names(self, table: dict[str, object]) -> tuple[str, ...] | None:
        patterns = self.strings(table, "file-names")
        for pattern in patterns or ():
            # Git would take these letter for letter, and so no note would fit.
            if re.search(r"\{.*,.*\}|^\^|\$$", pattern):
                self.fail(
                    f"`conventions.file-names`: `{pattern}` is not as in `.gitignore`, which has no braces or regular "
                    'expressions; list each form, as in `["adr-*.md", "runbook-*.md"]`'
                )
            try:
                name_matcher((self.filled("file-names", pattern),), "")
            except (ValueError, re.error):
                self.fail(f"`conventions.file-names`: `{pattern}` is not a pattern that `.gitignore` would take")
        return patterns

    def forbidden(self, table: object) -> dict[str, str]:
        if not isinstance(table, dict) or not all(isinstance(reason, str) for reason in table.values()):
            example = 'as in `forbidden = { "npm install" = "Use pnpm." }`'
            self.fail(f"`conventions.forbidden` must give each phrase a reason, both in quotes, {example}")
        return {self.filled("forbidden", phrase): " ".join(reason.split()) for phrase, reason in table.items()}
