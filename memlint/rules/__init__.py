"""The rules, one module a family. Each is a pure generator over a Tree."""

from importlib import import_module

from memlint.rules.registry import RULES, Rule
from memlint.settings.effective import Catalog

FAMILIES = ("links", "index", "size", "privacy", "notes", "duplicates", "freshness", "habits", "memex", "conventions")

for _family in FAMILIES:
    import_module(f"memlint.rules.{_family}")

CATALOG = Catalog(
    {family: [rule.id for rule in RULES.values() if rule.family == family] for family in FAMILIES},
    frozenset(rule.id for rule in RULES.values() if rule.on_by_default),
)
# What `select`, `ignore` and suppression comments accept.
RULE_NAMES = (*RULES, *FAMILIES)

__all__ = ["CATALOG", "FAMILIES", "RULES", "RULE_NAMES", "Rule"]
