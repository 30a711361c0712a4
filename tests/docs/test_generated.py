"""Docs that come from the program. `UPDATE_EXPECTED=1` rewrites them."""

import re
import shutil
from html import escape

import pytest

from memlint import doubts
from memlint.model import Doubt
from memlint.output.rule_list import default_of
from memlint.rules import CATALOG, RULES
from memlint.settings.limits import Limits

from support import PROJECT, Repo
from support.expected import assert_matches_file

PAGES = [PROJECT / "README.md", PROJECT / "CONTRIBUTING.md", *sorted((PROJECT / "docs").glob("*.md"))]
OPENING = """\
# Rules

This page is generated from the rules; `memlint --explain RULE` adds a bad and a good example, and
`memlint --list-rules` gives one line a rule. A rule that is off runs when a
[profile](trees.md) or `--select` turns it on. Numbers are defaults, which the [config](config.md) can change. An
unsafe fix needs `--unsafe-fixes`.
"""
COLOURS = {"1;31": "#ff7b72", "1;33": "#e3b341", "1;34": "#79c0ff", "1": "#ffffff"}


@pytest.fixture
def example(tmp_path):
    shutil.copytree(PROJECT / "examples", tmp_path / "repo" / "examples")
    return Repo(tmp_path / "repo").commit({})


def test_the_rule_reference():
    parts = [OPENING.rstrip()]
    for family, names in CATALOG.families.items():
        parts.append(f"## {family}")
        for rule in map(RULES.get, names):
            text = rule.text
            parts += [f"### {rule.id}", f"**{default_of(rule).capitalize()}.** {text.summary}", text.why]
            parts += [f"**Fix:** {text.fix}"] * bool(text.fix)
    assert_matches_file("\n\n".join(parts) + "\n", PROJECT / "docs" / "rules.md")


def test_the_table_of_doubts():
    page = PROJECT / "docs" / "doubts.md"
    rows = [
        f"| {each.about} | {each.reason.replace('`{}`', '{}').format('…')} | {each.effect.value} |\n"
        for each in vars(doubts).values()
        if isinstance(each, Doubt)
    ]
    head = "| Of | Doubt | The finding is |\n|---|---|---|\n"
    before, found, after = page.read_text(encoding="utf-8").partition(head)
    assert found
    assert_matches_file(before + head + "".join(rows) + re.sub(r"\A(\|.*\n)*", "", after), page)


def test_the_output_in_the_readme(example):
    command, shown = re.search(
        r"```console\n\$ memlint (.*)\n([^$]*?)```\n", PAGES[0].read_text(encoding="utf-8")
    ).groups()
    assert example.run(*command.split()).text == shown


def test_the_sample_of_a_summary(example):
    page = PROJECT / "docs" / "reports.md"
    sample = re.compile(r"(\$ memlint (--summary.*)\n)(?s:.*?)(?=```)")
    replayed = sample.sub(lambda old: old[1] + example.run(*old[2].split()).text, page.read_text(encoding="utf-8"))
    assert "\n== examples/" in replayed
    assert_matches_file(replayed, page)


def test_the_picture_in_the_readme(example):
    lines = example.run("examples", "--color", "always").text.splitlines()
    rows = []
    for number, line in enumerate(["\x1b[1m$ memlint examples\x1b[0m", *lines]):
        painted = re.sub(
            r"\x1b\[([\d;]+)m(.*?)\x1b\[0m",
            lambda part: f'<tspan fill="{COLOURS[part[1]]}" font-weight="bold">{part[2]}</tspan>',
            escape(line, quote=False),
        )
        rows.append(f'<text x="14" y="{26 + 18 * number}" xml:space="preserve">{painted}</text>')
    width, height = (
        28 + round(7.9 * max(len(re.sub(r"\x1b\[[\d;]+m", "", line)) for line in lines)),
        22 + 18 * len(rows),
    )
    frame = f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {width} {height}" font-size="13" fill="#c9d1d9"'
    font = "font-family=\"ui-monospace, Menlo, Consolas, 'DejaVu Sans Mono', monospace\">"
    picture = [f"{frame} {font}", '<rect width="100%" height="100%" rx="8" fill="#0d1117"/>', *rows, "</svg>\n"]
    assert_matches_file("\n".join(picture), PROJECT / "docs" / "example.svg")


def test_the_example_has_one_fault_of_each_headline_kind(example):
    rules = {finding.split()[0] for finding in example.findings()}
    assert rules >= {"dangling-wikilink", "dead-index-entry", "unindexed-note", "private-note", "index-too-large"}


def test_links_between_the_pages_resolve(tmp_path):
    repo = Repo(tmp_path / "repo")
    repo.write({str(page.relative_to(PROJECT)): page.read_bytes() for page in PAGES})
    others = [*PROJECT.glob("[!.]*.*"), *PROJECT.glob("docs/*.svg"), *PROJECT.glob("benchmarks/*.*")]
    repo.write({"skills/consolidate/SKILL.md": (PROJECT / "skills/consolidate/SKILL.md").read_bytes()})
    repo.stage({str(path.relative_to(PROJECT)): "" for path in others if path.is_file() and path.suffix != ".md"})
    assert repo.findings(".", "--select", "links") == []


def test_the_systems_page_names_only_real_rules_and_limits():
    text = (PROJECT / "docs" / "systems.md").read_text(encoding="utf-8")
    limits = {name.replace("_", "-") for name in Limits._fields}
    assert set(re.findall(r"`([a-z]+(?:-[a-z]+)+)`", text)) <= RULES.keys() | limits
