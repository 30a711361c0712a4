"""The rules, a package or module a family. Each is a pure generator over a Tree."""

from importlib import import_module

from memlint.rules.registry import FAMILIES, RULES, Rule
from memlint.settings.effective import Catalog

# Loading a module registers its rules. This is the order in which they are listed. A test finds any left out.
_MODULES = """
    links.dangling links.anchors links.targets
    index.dead_entries index.listing index.stale_entries index.wording
    size
    privacy.values privacy.private_notes privacy.mirror
    notes.form notes.file_names notes.residue notes.injection notes.suppressions
    duplicates.pairs
    freshness.lifecycle freshness.relative_dates
    freshness.citations.removed_paths freshness.citations.removed_names freshness.age
    habits
    memex.logs
    conventions
"""
for _module in _MODULES.split():
    import_module(f"memlint.rules.{_module}")

CATALOG = Catalog(
    {family: [rule.id for rule in RULES.values() if rule.family == family] for family in FAMILIES},
    frozenset(rule.id for rule in RULES.values() if rule.on_by_default),
    frozenset(rule.id for rule in RULES.values() if rule.on_with_base),
)
# What `select`, `ignore` and suppression comments accept.
RULE_NAMES = (*RULES, *FAMILIES)

__all__ = ["CATALOG", "FAMILIES", "RULES", "RULE_NAMES", "Rule"]
