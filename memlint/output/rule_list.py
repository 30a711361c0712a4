"""`--list-rules` and `--explain`."""

from memlint.errors import MemlintError
from memlint.rules import CATALOG, FAMILIES, RULE_NAMES, RULES, Rule
from memlint.settings.config import unknown


def default_of(rule: Rule) -> str:
    return rule.severity if rule.on_by_default else f"off ({rule.severity})"


def _family(name: str) -> str:
    rules = [RULES[rule_id] for rule_id in CATALOG.families[name]]
    rows = (
        f"  {rule.id:<23}{default_of(rule):<14}{'fix' if rule.text.fix else '':<4} {rule.text.summary}\n"
        for rule in rules
    )
    return f"{name}\n{''.join(rows)}"


def rule_list() -> str:
    return "\n".join(map(_family, FAMILIES)) + "\nRun `memlint --explain RULE` for the reasons and examples.\n"


def explanation(name: str) -> str:
    if name in FAMILIES:
        return _family(name)
    if name not in RULES:
        raise MemlintError(unknown("rule", name, RULE_NAMES))
    rule = RULES[name]
    return f"{rule.id} ({rule.family} family; default: {default_of(rule)})\n\n{rule.text.plain()}\n"
