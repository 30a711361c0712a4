"""Each rule's docstring examples are its fixtures."""

import re

import pytest

from memlint.rules import RULES

from support.examples import lay_out

FIXABLE = [rule.id for rule in RULES.values() if rule.text.fix]


def rules_found(repo, arguments):
    return [finding.split()[0] for finding in repo.findings(*arguments, info=True)]


@pytest.mark.parametrize("rule", RULES)
def test_the_bad_example_is_reported(repo, rule):
    assert rule in rules_found(repo, [*lay_out(RULES[rule].text.bad, repo), "--extend-select", rule])


@pytest.mark.parametrize("rule", RULES)
def test_the_good_example_is_not(repo, rule):
    arguments = [*lay_out(RULES[rule].text.good, repo), "--extend-select", rule]
    assert rule not in rules_found(repo, arguments)


@pytest.mark.parametrize("rule", FIXABLE)
def test_the_fix_applies_removes_the_finding_and_converges(repo, rule):
    arguments = [*lay_out(RULES[rule].text.bad, repo), "--extend-select", rule]
    assert repo.fix(*arguments, operation=["--unsafe-fixes"])
    assert rule not in rules_found(repo, arguments)


@pytest.mark.parametrize("rule", FIXABLE)
def test_the_default_patch_holds_the_fix_only_if_it_is_safe(repo, rule):
    arguments = [
        *lay_out(RULES[rule].text.bad, repo),
        "--select",
        f"{rule},links" if rule == "unused-suppression" else rule,
    ]
    is_safe = repo.report(*arguments)["findings"][0]["fix"]["safe"]
    assert is_safe != bool(re.match(r"Unsafe|[^.]*\. Unsafe, unless", RULES[rule].text.fix))
    assert bool(repo.fix(*arguments)) == is_safe


@pytest.mark.parametrize("rule", [rule for rule in RULES if rule not in FIXABLE])
def test_a_rule_whose_text_names_no_fix_offers_none(repo, rule):
    findings = repo.report(*lay_out(RULES[rule].text.bad, repo), "--select", rule)["findings"]
    assert {finding["fix"] is None for finding in findings} == {True}
