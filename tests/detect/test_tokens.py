import random
import runpy

import pytest

from memlint.detect import scan
from memlint.detect.formats import FORMATS

from support import PROJECT

RECALL = runpy.run_path(str(PROJECT / "benchmarks" / "recall.py"))
TEMPLATES = [template for listing in RECALL["TOKENS"].values() for template in listing.split()]
ENTRIES = [entry for entries in FORMATS.values() for entry in entries]
PLACES = [
    "{}",
    "Staging uses {}.",
    "[[{}]]",
    "[x]({}.md)",
    "dir/{}.md",
    "note_{}.md",
    "note-{}.md",
    "see _{}_ here",
    "https://kiln.dev/?t={}&page=2",
    "q=a%20{}",
    '{{"log": "first\\n{}\\nlast"}}',
    "令牌是{}请保密",
    "password: {}",
    "| a | {} |\n",
]


def made(template, seed=0):
    return RECALL["expand"](template, random.Random(f"{template}{seed}"))


def test_the_samples_cover_every_format():
    labels = {hit.label for template in TEMPLATES for hit in scan(made(template).replace("«", "").replace("»", ""))}
    assert labels == {entry.label for entry in ENTRIES}
    assert len(labels) == len(ENTRIES) >= 140


@pytest.mark.parametrize("template", TEMPLATES)
def test_a_token_is_found_whole_wherever_it_stands(template, found):
    for seed, place in enumerate(PLACES):
        marked = made(template, seed)
        secret = marked.partition("«")[2].partition("»")[0] or marked
        text = place.format(marked.replace("«", "").replace("»", ""))
        if "_{}_" in place:  # an underscore at the end may belong to either
            assert [(rule, value.rstrip("_")) for rule, value in found(text)] == [("secret", secret.rstrip("_"))]
        else:
            assert found(text) == [("secret", secret)], place


@pytest.mark.parametrize("template", ["ghp_{a60}", "AKIA{B24}", "glpat-{u70}", "AIza{u50}", "hf_{a300}"])
def test_a_token_longer_than_documented_leaves_no_tail(template, found):
    token = made(template)
    assert found(f"Use {token} now.") == [("secret", token)]


@pytest.mark.parametrize("entry", ENTRIES, ids=lambda entry: entry.label)
def test_placeholders_pass(entry):
    for prefix in entry.prefixes.split():
        for body in ("x" * 130, "X" * 130, "0" * 130, "...", "<token>", "your-token-goes-here-" * 6, "1234567890" * 13):
            assert scan(f"Set it to {prefix}{body} first.") == []


@pytest.mark.parametrize(
    "template",
    [
        "task-runner-configuration-for-the-nightly-build-2",
        "sk-learn-pipeline-notes-for-the-2026-model-refresh",
        "glpat" + "-rotation-runbook-for-the-platform-team",
        "npm_config_registry_override_for_scoped_packages",
        "hf_hubDownloadWithRetriesAndProgressReporting",
        "Fixed in {h40}, digest sha256:{h64}, session {uuid}.",
        "cache-key-{h32}",
        "pk_live_51{a97} phc_{a43} sb_publishable_{u31}",
        "mask{a40} bighp_{a36}",
        "AKIA" + "IOSFODNN7EXAMPLE",
        "sk_test_" + "4eC39HqLyjWDarjtT1" + "zdp7dc",
        "eyJhbGciOiJIUzI1NiJ9." + "eyJzdWIiOiIxMjM0NTY3ODkwIiwiYSI6MX0.{u43}",
        "eyJhbGciOiJIUzI1NiJ9." + "eyJpc3MiOiJzdXBhYmFzZSIsInJvbGUiOiJhbm9uIn0.{u43}",
        "https://hooks.slack.com/services/" + "T00000000/B00000000/" + "X" * 24,
    ],
)
def test_look_alikes_pass(template):
    assert scan(made(template)) == []


def test_two_tokens_in_one_word_are_two_hits(found):
    first, second = made("ghp_{a36}"), made("AKIA{B16}")
    assert found(f"{first},{second}") == [("secret", first), ("secret", second)]
