from datetime import date

import pytest

from memlint.parse.document import Document
from memlint.rules.memex.decisions import override_in, read_decisions, terms_of


def decisions_in(text):
    return read_decisions(Document(text.encode()))


@pytest.mark.parametrize(
    ("text", "struck", "compressed"),
    [
        ("**2026-01-05** - Fire weekly.", False, False),
        ("- **2026-01-05:** Fire weekly.", False, False),
        ("~~**2026-01-05** — Fire weekly.~~ (superseded 2026-02-01)", True, False),
        ("**2026-01-05** - ~~Fire weekly.~~", True, False),
        ("**2026-01-05 – 2026-01-09** - Fire weekly.", False, True),
        ("**2026-01-05** - Fire weekly.\n  - on Mondays", False, True),
    ],
)
def test_entries(text, struck, compressed):
    (entry,) = decisions_in(text)
    assert (entry.day, entry.fact) == (date(2026, 1, 5), "Fire weekly.")
    assert (entry.struck, entry.compressed) == (struck, compressed)


@pytest.mark.parametrize("text", ["**2026-13-45** - x", "```\n**2026-01-05** - x\n```", "On **2026-01-05** we met"])
def test_look_alikes(text):
    assert decisions_in(text) == []


@pytest.mark.parametrize(
    ("fact", "overridden"),
    [
        ("Use gas instead of wood firing, because of smoke.", "wood firing"),
        ("Sunday classes are dropped.", "Sunday classes"),
        ("Sales dropped by half.", None),
        ("Fire weekly.", None),
    ],
)
def test_what_a_decision_overrides(fact, overridden):
    override = override_in(decisions_in(f"**2026-01-05** - {fact}")[0])
    assert (override and override.terms) == (overridden and terms_of(overridden))
