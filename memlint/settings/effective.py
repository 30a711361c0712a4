"""The settings in force for one tree, once its profile, the config and the flags are layered."""

from collections.abc import Callable, Mapping, Sequence
from fnmatch import fnmatchcase
from functools import cache
from typing import Any, NamedTuple

from memlint.errors import MemlintError
from memlint.model import Severity
from memlint.settings.config import Layer
from memlint.settings.conventions import Conventions
from memlint.settings.limits import Limits
from memlint.settings.profiles import Profile


class Catalog(NamedTuple):
    """What settings need to know of the rules."""

    families: Mapping[str, Sequence[str]]
    on_by_default: frozenset[str]
    # On as well when there is a base to compare with.
    on_with_base: frozenset[str]

    def expand(self, name: str) -> Sequence[str]:
        return self.families.get(name, (name,))


class Settings(NamedTuple):
    profile: Profile
    enabled: frozenset[str]
    # Enabled rules that a profile, the config or a flag asked for, and those of them named by their own id.
    asked_for: frozenset[str]
    named: frozenset[str]
    # The enabled rules, and those that only a flag turns off.
    despite_flags: frozenset[str]
    # From the config; these win over a profile's and a problem's own.
    severities: Mapping[str, Severity]
    limits: Limits
    exclude: tuple[str, ...]
    allow: tuple[str, ...]
    denied_terms_file: str | None
    instruction_files: tuple[str, ...]
    conventions: Conventions

    def allows(self, value: str) -> bool:
        return any(value == pattern or fnmatchcase(value.casefold(), pattern.casefold()) for pattern in self.allow)

    def excludes(self, path: str) -> bool:
        return bool(self.exclude) and path_matcher(self.exclude)(path)


def combine(profile: Profile, system_limits: Mapping[str, int], layers: Sequence[Layer], catalog: Catalog) -> Settings:
    """Later layers win, and the flags are the last.

    Within a layer, a rule id wins over its family, and ignoring wins over selecting.
    """

    def latest(field: str) -> Any:
        return next((value for layer in reversed(layers) if (value := getattr(layer, field)) is not None), None)

    conventions = Conventions()
    for layer in layers:
        conventions = layer.conventions.over(conventions)
    asked_for = {rule for name in profile.adds for rule in catalog.expand(name)} | conventions.rules
    enabled = asked_for | catalog.on_by_default
    named: set[str] = set()
    severities: dict[str, Severity] = {}
    limits = {**profile.limits, **system_limits}
    configured = frozenset(enabled)
    for layer in layers:
        configured = frozenset(enabled)
        if layer.select is not None:
            enabled = set()
        selected = (*(layer.select or ()), *(layer.extend_select or ()))
        named.update(selected)
        asked_for.update(rule for name in selected for rule in catalog.expand(name))
        for families in (True, False):
            enabled.update(_rules_of(selected, families, catalog))
            enabled.difference_update(_rules_of(layer.ignore or (), families, catalog))
        for name in sorted(layer.severity, key=lambda name: name not in catalog.families):
            severities.update(dict.fromkeys(catalog.expand(name), layer.severity[name]))
        limits.update(layer.limits)
    return Settings(
        profile,
        frozenset(enabled),
        frozenset(asked_for & enabled),
        frozenset(named & enabled),
        configured | enabled,
        severities,
        Limits(**limits),
        latest("exclude") or (),
        latest("allow") or (),
        latest("denied_terms_file"),
        latest("instruction_files") or (),
        conventions,
    )


def _rules_of(names: Sequence[str], families: bool, catalog: Catalog) -> list[str]:
    return [rule for name in names if (name in catalog.families) == families for rule in catalog.expand(name)]


@cache
def path_matcher(patterns: tuple[str, ...]) -> Callable[[str], bool]:
    from pathspec import GitIgnoreSpec

    try:
        return GitIgnoreSpec.from_lines(pattern.removeprefix("./") for pattern in patterns).match_file
    except ValueError as error:
        raise MemlintError(f"`exclude` or `instruction-files` in the config: {error}") from None
