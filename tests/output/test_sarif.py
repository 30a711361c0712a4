import gzip
import hashlib
import json
import os
import re
import shutil
from urllib.parse import unquote_to_bytes

import pytest
from jsonschema import Draft4Validator, FormatChecker
from sarif.loader import load_sarif_file

from memlint.output import sarif
from memlint.report import FixSummary, Region, RelatedLocation, Replacement, Report, Skipped
from memlint.rules import RULES

from support import PROJECT, SHARED, Repo, note, run_memlint, tree

CORPUS = sorted(SHARED.glob("corpus/*/tree"))


@pytest.fixture(scope="module")
def schema_errors():
    schema = SHARED / "reference/sarif-schema-2.1.0.json"
    if not schema.exists():
        pytest.skip("the SARIF schema is not beside the repository")
    formats = FormatChecker()
    assert not formats.conforms("a b", "uri-reference"), "URIs go unchecked without rfc3986-validator"
    validator = Draft4Validator(json.loads(schema.read_bytes()), format_checker=formats)
    return lambda document: [error.message for error in validator.iter_errors(json.loads(document))]


def run_of(*findings, **fields):
    return json.loads(sarif.render(Report(findings=findings, **fields)))["runs"][0]


def lint(folder, *arguments):
    done = run_memlint(folder, "--format=sarif", "--fail-on=never", *arguments)
    assert done.status == 0, done.error
    return done.output


def test_a_result(finding):
    run = run_of(finding(severity="warning"))
    (result,) = run["results"]
    assert run["tool"]["driver"]["rules"][result.pop("ruleIndex")]["id"] == "dangling-wikilink"
    region = {"startLine": 7, "startColumn": 5, "endLine": 7, "endColumn": 12}
    assert result == {
        "ruleId": "dangling-wikilink",
        "level": "warning",
        "message": {"text": r"`\[\[old\]\]` matches no note. Repoint it."},
        "locations": [{"physicalLocation": {"artifactLocation": {"uri": ".memory/a.md"}, "region": region}}],
        "partialFingerprints": {"memlint/v1": "f1"},
    }
    assert run["columnKind"] == "unicodeCodePoints"
    assert "automationDetails" not in run


def test_a_clean_run_is_valid_and_has_empty_results(schema_errors):
    assert run_of()["results"] == []
    assert schema_errors(sarif.render(Report())) == []


def test_each_rule_has_what_github_requires():
    descriptors = run_of()["tool"]["driver"]["rules"]
    assert [descriptor["id"] for descriptor in descriptors] == list(RULES)
    for descriptor, rule in zip(descriptors, RULES.values(), strict=True):
        assert 0 < len(descriptor["shortDescription"]["text"]) <= 1024
        assert 0 < len(descriptor["fullDescription"]["text"]) <= 1024
        assert descriptor["help"]["text"].format() == rule.text.plain()
        assert descriptor["help"]["markdown"].format() == rule.text.markdown()
        assert descriptor["defaultConfiguration"].get("enabled", True) == rule.on_by_default
        score = descriptor["properties"].get("security-severity")
        assert (isinstance(score, str) and 0 < float(score) <= 10) if rule.family == "privacy" else score is None


def test_old_findings_are_kept_and_marked(finding):
    results = run_of(finding(), unchanged=(finding(fingerprint="f2"),), since="main")["results"]
    assert [result["baselineState"] for result in results] == ["new", "unchanged"]


def test_the_message_links_to_at_most_ten_related_locations(finding):
    (result,) = run_of(finding(related=(RelatedLocation("b.md", 3, "Here too"),) * 12))["results"]
    assert [place["id"] for place in result["relatedLocations"]] == list(range(1, 11))
    assert "See [`b.md:3`](1), [`b.md:3`](2)," in result["message"]["text"]


def test_a_fix_is_grouped_by_file(finding, schema_errors):
    edits = [("a.md", 1, "x"), ("b.md", 1, ""), ("a.md", 2, "##[y]\n")]
    replacements = tuple(Replacement(path, Region(line, 1, line, 3), text) for path, line, text in edits)
    fixable = finding(fix=FixSummary("Unlink", False, "", replacements))
    (fix,) = run_of(fixable)["results"][0]["fixes"]
    inserted = {
        change["artifactLocation"]["uri"]: [each["insertedContent"]["text"] for each in change["replacements"]]
        for change in fix["artifactChanges"]
    }
    assert inserted == {"a.md": ["x", "##[y]\n"], "b.md": [""]}
    assert fix["description"]["text"] == "Unsafe, review first: Unlink"
    assert schema_errors(sarif.render(Report(findings=(fixable,)))) == []


@pytest.mark.parametrize("replacements", [(), (Replacement("a.md", Region(1, 1, 1, 1), "\udce9"),)])
def test_a_fix_that_sarif_cannot_hold_is_left_out(finding, replacements):
    assert "fixes" not in run_of(finding(fix=FixSummary("Redact", True, "", replacements)))["results"][0]


@pytest.mark.parametrize(
    ("path", "uri"),
    [
        ("a b/100%#?.md", "a%20b/100%25%23%3F.md"),
        ("c:é.md", "c%3A%C3%A9.md"),
        ("../out/a.md", "../out/a.md"),
        ("\udce9.md", "%E9.md"),
        ("\ud800.md", "%ED%A0%80.md"),
    ],
)
def test_paths_are_encoded(finding, path, uri):
    (location,) = run_of(finding(path=path))["results"][0]["locations"]
    assert location["physicalLocation"]["artifactLocation"] == {"uri": uri}


def test_hostile_text_is_no_link_placeholder_or_command(hostile, markdown_reader):
    document = sarif.render(Report(findings=(hostile,)))
    text = json.loads(document)["runs"][0]["results"][0]["message"]["text"].format()
    assert "##[" not in document
    assert text.isprintable()
    assert re.findall(r"\]\((.*?)\)", text) == ["1"]
    kinds = [token.type for token in markdown_reader.parseInline(text)[0].children]
    assert [kind for kind in kinds if kind not in ("text", "code_inline")] == ["link_open", "link_close"]


def test_hostile_text_is_valid(hostile, schema_errors):
    report = Report(findings=(hostile,), skipped=(Skipped("stale-note", hostile.advice),), notices=(hostile.path,))
    assert schema_errors(sarif.render(report)) == []


def test_past_the_result_limit_the_most_severe_stay(finding, monkeypatch):
    monkeypatch.setattr(sarif, "MAX_RESULTS", 3)
    new = [finding(severity=severity) for severity in ("info", "warning", "error")]
    run = run_of(*new, unchanged=(finding(severity="warning"), finding()), since="main")
    kept = [(result["level"], result["baselineState"]) for result in run["results"]]
    assert kept == [("error", "new"), ("error", "unchanged"), ("warning", "new")]
    assert run["properties"]["droppedResults"] == 2
    assert "Dropped 2 results" in run["invocations"][0]["toolExecutionNotifications"][0]["message"]["text"]


def test_past_the_size_limit_the_most_severe_stay(finding, monkeypatch):
    limit = len(gzip.compress(sarif.render(Report()).encode())) + 20_000
    monkeypatch.setattr(sarif, "MAX_GZIPPED_BYTES", limit)
    noise = [hashlib.shake_128(bytes([number])).hexdigest(500) for number in range(100)]
    findings = (*(finding(severity="info", problem=text) for text in noise), finding())
    document = sarif.render(Report(findings=findings))
    run = json.loads(document)["runs"][0]
    assert len(gzip.compress(document.encode())) <= limit
    assert run["results"][0]["level"] == "error"
    assert 0 < run["properties"]["droppedResults"] == len(findings) - len(run["results"])


@pytest.mark.parametrize("source", [PROJECT / "examples", *CORPUS], ids=["example", *(t.parent.name for t in CORPUS)])
def test_real_trees_give_sarif_that_two_readers_accept(source, tmp_path, schema_errors):
    folder = Repo(shutil.copytree(source, tmp_path / "repository", symlinks=True)).root
    document = lint(folder)
    assert schema_errors(document) == []
    (tmp_path / "out.sarif").write_bytes(document)
    records = load_sarif_file(str(tmp_path / "out.sarif")).get_records()
    results = json.loads(document)["runs"][0]["results"]
    assert len(results) == len(json.loads(run_memlint(folder, "--format=json").output)["findings"])
    assert [record["Code"] for record in records] == [result["ruleId"] for result in results]
    assert all(os.path.lexists(folder / os.fsdecode(unquote_to_bytes(record["Location"]))) for record in records)
    assert len({result["partialFingerprints"]["memlint/v1"] for result in results}) == len(results)


def test_fingerprints_survive_inserted_lines(tmp_path):
    def lines_by_fingerprint(opening):
        (tmp_path / ".memory/a.md").write_text(f"# A\n\n{opening}See [[gone]].\n\nAgain [[gone]], and [b](lost.md).\n")
        results = json.loads(lint(tmp_path))["runs"][0]["results"]
        lines = [result["locations"][0]["physicalLocation"]["region"]["startLine"] for result in results]
        return {result["partialFingerprints"]["memlint/v1"]: line for result, line in zip(results, lines, strict=True)}

    (tmp_path / ".memory").mkdir()
    before = lines_by_fingerprint("")
    assert len(before) == 3
    assert lines_by_fingerprint("A new paragraph.\n\n") == {key: line + 2 for key, line in before.items()}


def test_a_change_keeps_the_findings_of_history(repo):
    body = "Run `tools/pack.sh`.\n\nThen `make dist`.\n\nThen `make ship`."
    repo.commit(tree(a=note("a", body)) | {"tools/pack.sh": "x\n", "Makefile": "dist:\nship:\n"})
    repo.commit({"tools/pack.sh": None, "Makefile": "ship:\n"}, day="2026-06-02").stage({"Makefile": "all:\n"})
    results = json.loads(repo.run("--since", "HEAD", "--format", "sarif").output)["runs"][0]["results"]
    assert sorted((each["ruleId"], each["baselineState"]) for each in results) == [
        ("removed-command", "new"),
        ("removed-command", "unchanged"),
        ("removed-path", "unchanged"),
    ]
