"""A team's own conventions for its notes: the `[conventions]` table."""

from collections.abc import Callable, Iterator, Mapping
from functools import cache
from typing import NamedTuple

from memlint import paths

Value = str | int | float | bool


class Conventions(NamedTuple):
    """A key that the table lacks is None. Frontmatter keys are in lower case."""

    required: tuple[str, ...] | None = None
    values: Mapping[str, tuple[Value, ...]] | None = None
    file_names: tuple[str, ...] | None = None
    # Each phrase, with the reason to show.
    forbidden: Mapping[str, str] | None = None

    def over(self, earlier: "Conventions") -> "Conventions":
        return earlier._replace(**{key: value for key, value in self._asdict().items() if value is not None})

    @property
    def rules(self) -> set[str]:
        """The rules that its keys turn on."""
        keys = {
            "missing-field": self.required or self.values,
            "file-name": self.file_names,
            "forbidden-text": self.forbidden,
        }
        return {rule for rule, value in keys.items() if value}

    @property
    def frontmatter_keys(self) -> set[str]:
        return {*(self.required or ()), *(self.values or ())}

    def choices(self, key: str) -> list[str]:
        """The values that a key may have, as a note would write them."""
        values = (self.values or {}).get(key, ())
        return [str(value).lower() if isinstance(value, bool) else str(value) for value in values]

    def accepts_name(self, root: str, inner_path: str) -> bool:
        name = paths.nfc(f"{paths.without_md(inner_path)}.md")
        return not self.file_names or name_matcher(self.file_names, root)(name)

    def entries(self) -> Iterator[tuple[str, list[str]]]:
        """Each key that is set, by its full name, with what it lists."""
        lists = {"required": self.required, "file-names": self.file_names, "forbidden": self.forbidden}
        yield from ((f"conventions.{key}", list(items)) for key, items in lists.items() if items is not None)
        yield from ((f"conventions.values.{key}", self.choices(key)) for key in self.values or ())


CONVENTION_KEYS = tuple(field.replace("_", "-") for field in Conventions._fields)


@cache
def name_matcher(patterns: tuple[str, ...], root: str) -> Callable[[str], bool]:
    """For paths from a tree's root, which a pattern may spell out. Raises ValueError for a malformed pattern."""
    from pathspec import GitIgnoreSpec

    # A list that opens with an exception means "any name but".
    lines = ["*"] * patterns[0].startswith("!")
    for pattern in map(paths.nfc, patterns):
        sign, rest = ("!", pattern[1:]) if pattern.startswith("!") else ("", pattern)
        rest = rest[1:] if rest.startswith("./") else rest
        if root and rest.lstrip("/").startswith(f"{root}/"):
            rest = rest.lstrip("/").removeprefix(root)
        lines.append(sign + rest)
    return GitIgnoreSpec.from_lines(lines).match_file
