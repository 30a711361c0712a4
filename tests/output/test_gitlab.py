import json

import pytest

from memlint.output.gitlab import render
from memlint.report import Report


def test_an_entry(finding):
    assert json.loads(render(Report(findings=(finding(),)))) == [
        {
            "description": "`[[old]]` matches no note. Repoint it.",
            "check_name": "dangling-wikilink",
            "fingerprint": "f1",
            "severity": "major",
            "location": {"path": ".memory/a.md", "lines": {"begin": 7, "end": 7}},
        }
    ]


def test_a_clean_run_is_an_empty_array():
    assert render(Report()) == "[]\n"


@pytest.mark.parametrize(
    ("rule", "severity", "expected"),
    [("secret", "error", "critical"), ("secret", "warning", "minor"), ("similar-note", "info", "info")],
)
def test_severities(finding, rule, severity, expected):
    (entry,) = json.loads(render(Report(findings=(finding(rule=rule, severity=severity),))))
    assert entry["severity"] == expected


def test_old_findings_stay_so_that_gitlab_does_not_call_them_fixed(finding):
    report = Report(findings=(finding(),), unchanged=(finding(fingerprint="f2"),), since="main")
    assert [entry["fingerprint"] for entry in json.loads(render(report))] == ["f1", "f2"]


def test_hostile_text_gives_strict_json(hostile):
    document = render(Report(findings=(hostile,)))
    (entry,) = json.loads(document)
    assert "##[" not in document
    assert entry["description"].isprintable()
    assert entry["location"]["path"].encode().startswith(b".memory/")


def test_the_command_keeps_old_findings_too(repo):
    done = repo.commit({".memory/a.md": "# A\n\nSee [[gone]].\n"}).run("--since=HEAD", "--format=gitlab")
    assert done.status == 0, done.error
    entries = json.loads(done.output)
    assert [entry["check_name"] for entry in entries] == ["dangling-wikilink"]
