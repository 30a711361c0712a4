"""Finds paths by their last parts, in a time that does not grow with how many share a name."""

from collections.abc import Iterable
from functools import cached_property

from memlint import paths
from memlint.grouping import grouped


class Endings:
    def __init__(self, listed: Iterable[str]) -> None:
        self.by_name = grouped(sorted(listed), paths.name_of)
        self._by_ending: dict[str, list[str]] = {}

    def __contains__(self, path: str) -> bool:
        return path in self.of(path)

    @cached_property
    def has_spaces(self) -> bool:
        return any(" " in path for namesakes in self.by_name.values() for path in namesakes)

    def of(self, ending: str) -> list[str]:
        """The paths that are `ending`, or have it after a slash."""
        if (name := paths.name_of(ending)) not in self._by_ending:
            for path in self.by_name.get(name, ()):
                parts = path.split("/")
                for start in range(len(parts)):
                    self._by_ending.setdefault("/".join(parts[start:]), []).append(path)
        return self._by_ending.get(ending, [])
