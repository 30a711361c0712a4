"""The interface of 1.0.0, as literals. A later release may add to it, but may not drop or change any of it."""

import inspect
import json
import re
from typing import get_args, get_type_hints
from unittest import mock

import pytest
import yaml

import memlint

from support import PROJECT, TODAY, github_token, note, tree

# Each flag, with how many values it takes.
FLAGS = {
    0: """
        -h --help --staged --pre-commit --agent-hook --list-rules --graph --verbose -v --quiet -q --version --propose
        --unsafe-fixes --unlink
    """,
    1: """
        --since --harness --select --extend-select --ignore --profile --config --today --explain --format --output
        --report --fail-on --color --archive --delete --repoint
    """,
    2: "--rename --merge",
}
CHOICES = {
    "--format": ("text", "json", "sarif", "github", "gitlab", "markdown"),
    "--fail-on": ("error", "warning", "info", "never"),
    "--color": ("auto", "always", "never"),
    "--harness": ("auto",),
}
FAMILIES = {
    "links": """
        dangling-wikilink dangling-link dangling-mem-ref dangling-edge dangling-anchor inexact-link ambiguous-link
        duplicate-name archived-link
    """,
    "index": """
        dead-index-entry unindexed-note duplicate-index-entry missing-index partial-index stale-index-entry
        index-entry-too-long index-entry-timeline
    """,
    "size": "index-too-large index-over-budget note-too-large note-not-atomic tree-too-large",
    "privacy": """
        secret password private-note private-index-line email-address phone-number personal-id home-path denied-term
        hidden-text mirror-drift ip-address session-id
    """,
    "notes": """
        invalid-frontmatter conflict-marker unreadable-note encoding empty-note unclosed-fence unused-suppression
    """,
    "duplicates": "duplicate-note similar-note",
    "freshness": "expired-note invalid-lifecycle relative-date removed-path stale-note",
    "habits": "habits-over-budget dangling-case",
    "memex": "unmarked-supersession decisions-too-long compressible-decisions closet-too-large",
    "conventions": "missing-field note-shape file-name extra-field",
}
PROFILES = ("dotmemory", "serena", "serena-indexed", "claude", "memex", "groundwork", "throughline", "mirror")
# What the top level and a `[[tree]]` both take.
KEYS = """\
profile = "throughline"
select = ["links", "privacy"]
extend-select = ["note-too-large"]
ignore = ["home-path"]
exclude = ["drafts/**"]
allow = ["*@acme.dev"]
denied-terms-file = "denied.txt"
severity = { dangling-wikilink = "warning", privacy = "error", note-too-large = "info" }
"""
LIMITS = """\
index-lines = 200
index-characters = 25_000
index-bytes = 25_600
index-budget-percent = 90
index-budget-lines = 0
index-entry-characters = 150
index-coverage-percent = 50
note-bytes = 32_768
note-characters = 10_000
note-sections = 15
tree-notes = 2_000
tree-bytes = 5_000_000
duplicate-percent = 90
similar-percent = 80
containment-percent = 90
duplicate-words = 25
stem-edits = 2
top-links = 5
shared-links-percent = 80
stale-days = 90
bulk-import-notes = 10
habits-bytes = 8_000
habits-rules = 24
decisions-lines = 100
decisions-warning-lines = 95
decisions-compress-lines = 60
decisions-cluster-entries = 3
closet-entries = 30
suggestions = 3
agent-hook-characters = 10_000
max-file-bytes = 4_000_000
max-files = 50_000
max-total-bytes = 100_000_000
"""
ACTION_INPUTS = {
    "paths": "",
    "config": "",
    "fail-on": "",
    "base": "auto",
    "upload-sarif": "true",
    "category": "memlint",
    "working-directory": ".",
    "token": "${{ github.token }}",
}
ACTION_OUTPUTS = {
    "errors",
    "warnings",
    "infos",
    "existing",
    "base",
    "sarif-file",
    "json-file",
    "markdown-file",
    "patch-file",
}
LINT_KEYWORDS = {
    "staged": False,
    "since": None,
    "select": None,
    "extend_select": (),
    "ignore": (),
    "profile": None,
    "config": None,
    "today": None,
    "harness": None,
    "fail_on": None,
}
# Code scanning and GitLab store these: one that changes closes an alert and opens another.
FINGERPRINTS = {
    "duplicate-index-entry .memory/MEMORY.md:6": "182fd01432b1f4e502adadca924b20e3",
    "dead-index-entry .memory/MEMORY.md:11": "1bb0fce29d40e3f80eca47bce4e70873",
    "expired-note .memory/berth.md:6": "a6140d90caa97ee8b76a6cef27794aa4",
    "empty-note .memory/blank.md:1": "6a247f486dd712ffc3ff8e9e2998cb22",
    "note-too-large .memory/crew.md:1": "dd36c457b03fe2b0d74b06c3d34e6895",
    "unclosed-fence .memory/crew.md:9": "59c088d064fbf1604a7e4d753c88eb90",
    "dangling-wikilink .memory/ferry.md:7": "ab38e5a866a421cf4b9f03e6984acfb1",
    "dangling-wikilink .memory/ferry.md:8": "2d15574359b1ca10a8c1358645b69e9a",
    "dangling-wikilink .memory/ferry.md:9": "5c117f2e87f3b3876ce42be308e48238",
    "dangling-link .memory/ferry.md:10": "2dd4017b4c74f7e4ceac3187f501c38b",
    "dangling-wikilink .memory/ferry.md:11": "ba24b2233ecfc0695beb82f65921d9ce",
    "secret .memory/keys.md:7": "d09181d8296cad8c7449ed3b7c1789ec",
    "secret .memory/keys.md:8": "b1710955ba12b93863b9c42d1bf912a6",
    "home-path .memory/keys.md:9": "1d076382984e38177d0b860107bbef11",
    "missing-field .memory/stray.md:1": "e6e9477861884a7f2096f1e8714f184d",
    "unindexed-note .memory/stray.md:1": "1b6a9aa0cf1516292a29fa73a21bbfb0",
    "duplicate-note .memory/tides.md:3": "108a7daaa6570a108092b4e91f37ff79",
}


@pytest.fixture
def faulty(repo):
    """Spelled out, so that no change to the test support can move a fingerprint."""
    head = "---\nname: {}\ndescription: {}\ntype: project\n{}---\n\n".format
    listed = ("ferry", "keys", "berth", "berth", "tides", "tides-again", "crew", "blank", "sunk")
    return repo.write(
        {
            ".memlint.toml": 'extend-select = ["missing-field"]\nlimits.note-bytes = 400\n',
            ".memory/MEMORY.md": "# Index\n\n" + "".join(f"- [{stem}]({stem}.md)\n" for stem in listed),
            ".memory/ferry.md": head("ferry", "When the boat leaves", "")
            + "See [[pier]].\nSee [[pier]] again.\nSee [[quay]].\nSee [the map](map.md).\nSee [[Berth]].\n",
            ".memory/keys.md": head("keys", "How to sign in", "")
            + f"Use {github_token('one')} here.\nUse {github_token('two')} there.\nOpen /Users/mokafor/app now.\n",
            ".memory/berth.md": head("berth", "A mooring on loan", "tier: short\nexpires: 2026-01-01\n")
            + "Number nine.\n",
            ".memory/tides.md": head("tides", "High water comes twice a day at the north harbour", "")
            + "Mind the bar.\n",
            ".memory/tides-again.md": head("tides-again", "High water comes twice a day at the north harbour", "")
            + "Wait for slack.\n",
            ".memory/crew.md": head("crew", "Who is aboard", "") + "Row. " * 90 + "\n\n```sh\nmuster\n",
            ".memory/blank.md": head("blank", "Nothing so far", ""),
            ".memory/stray.md": "---\nname: stray\ntype: project\n---\n\nAdrift.\n",
        }
    )


def test_flags(repo):
    shown = {}
    for entry in re.findall(r"^  (-\S+(?: \S+)*)", repo.run("--help").text, re.MULTILINE):
        for spelling in entry.split(", "):
            flag, *values = spelling.split()
            shown[flag] = len(values)
    released = {flag: count for count, flags in FLAGS.items() for flag in flags.split()}
    assert {flag: shown.get(flag) for flag in released} == released


@pytest.mark.parametrize(("flag", "value"), [(flag, value) for flag, values in CHOICES.items() for value in values])
def test_values_of_flags(repo, flag, value):
    done = repo.write(tree(a=note("a"))).run(flag, value)
    assert done.status == 0, done.error


@pytest.mark.parametrize("family", FAMILIES)
def test_rules_and_their_families(repo, family):
    section = re.search(rf"^{family}\n((?:  .*\n)+)", repo.run("--list-rules").text, re.MULTILINE)
    rules = FAMILIES[family].split()
    assert set(rules) <= set(re.findall(r"^  (\S+)", section[1], re.MULTILINE))
    done = repo.write(tree(a=note("a"))).run("--select", ",".join([family, *rules]))
    assert done.status < 2, done.error


@pytest.mark.parametrize("profile", PROFILES)
def test_profiles(repo, profile):
    assert repo.write(tree(a=note("a"))).report("--profile", profile)["trees"][0]["profile"] == profile


@pytest.mark.parametrize(("file", "prefix"), [(".memlint.toml", ""), ("pyproject.toml", "tool.memlint.")])
def test_a_config_with_every_key(repo, file, prefix):
    config = (
        f'{"[tool.memlint]" if prefix else ""}\nfail-on = "warning"\n{KEYS}[{prefix}limits]\n{LIMITS}'
        f'[[{prefix}tree]]\npath = "handbook"\n{KEYS}[{prefix}tree.limits]\n{LIMITS}'
    )
    repo.write(
        tree(a=note("a")) | tree("handbook", b=note("b", "[[gone]]")) | {file: config, "denied.txt": "kestrel\n"}
    )
    done = repo.run("--format", "json")
    assert (done.status, done.error) == (1, "")
    report = json.loads(done.output)
    assert {each["root"]: each["profile"] for each in report["trees"]} == {
        ".memory": "throughline",
        "handbook": "throughline",
    }
    assert [(each["rule"], each["severity"]) for each in report["findings"]] == [("dangling-wikilink", "warning")]


@pytest.mark.parametrize(
    "body",
    [
        "[[gone]] <!-- memlint: ignore dangling-wikilink -->",
        "[[gone]] <!--memlint:ignore dangling-wikilink-->",
        "[[gone]] <!-- memlint: ignore links -->",
        "[[gone]] <!-- memlint: ignore dangling-wikilink -- not written yet -->",
        "[[gone]] /Users/mokafor/app <!-- memlint: ignore dangling-wikilink, home-path -->",
        "<!-- memlint: ignore dangling-wikilink -->\n[[gone]]",
        "<!-- memlint: ignore dangling-wikilink -->\n\n[[gone]]",
        "<!-- memlint: ignore home-path -->\n```sh\nls\ncd /Users/mokafor/app\n```",
        "[[gone]]\n\n[[lost]]\n\n<!-- memlint: ignore-file dangling-wikilink -->",
        "<!-- memlint: ignore-file links, privacy -- a sample -->\n\nFirst.\n\n[[gone]] /Users/mokafor/app",
    ],
)
def test_suppression_comments(repo, body):
    assert repo.write(tree(a=note("a", re.sub("<!--.*?-->", "", body)))).findings() != []
    assert repo.write(tree(a=note("a", body))).findings() == []


@pytest.mark.parametrize(
    ("body", "flags", "status"),
    [
        ("Sound.", "", 0),
        ("/Users/mokafor/app", "", 0),
        ("/Users/mokafor/app", "--fail-on warning", 1),
        ("[[gone]]", "", 1),
        ("[[gone]]", "--fail-on never", 0),
        ("[[gone]]", "--propose", 0),
        ("[[gone]]", "--graph", 0),
        ("Sound.", "--no-such-flag", 2),
        ("Sound.", "--select no-such-rule", 2),
        ("Sound.", "--config absent.toml", 2),
        ("Sound.", "--since no-such-ref", 2),
        ("Sound.", "no-such-path", 2),
    ],
)
def test_exit_codes(repo, body, flags, status):
    assert repo.commit(tree(a=note("a", body))).run(*flags.split()).status == status


def test_exit_code_when_interrupted(repo):
    with mock.patch.object(json, "loads", side_effect=KeyboardInterrupt):
        assert repo.run("--agent-hook", stdin=b"{}").status == 130


@pytest.mark.parametrize(("body", "status"), [("Sound.", 0), ("[[gone]]", 2)])
def test_exit_codes_of_the_agent_hook(repo, body, status):
    repo.write(tree(a=note("a", body)))
    event = {
        "hook_event_name": "PostToolUse",
        "tool_name": "Write",
        "cwd": str(repo.root),
        "tool_input": {"file_path": str(repo.root / ".memory/a.md")},
    }
    assert repo.run("--agent-hook", stdin=json.dumps(event).encode()).status == status
    assert repo.run("--agent-hook", stdin=b"not an event").status == 1


def assert_keys(items, /, **types):
    assert items
    for item in items:
        assert [key for key, kind in types.items() if not isinstance(item[key], kind)] == []


def test_json_keys(faulty):
    report = faulty.report("--harness", "auto")
    findings = report["findings"]
    assert report["version"] == 1
    assert_keys([report], trees=list, findings=list, existing=int, skipped=list)
    assert_keys(report["trees"], root=str, profile=str, notes=int, index=str | None)
    assert_keys(report["skipped"], rule=str, reason=str)
    assert_keys(findings, rule=str, severity=str, path=str, message=str, fingerprint=str, related=list, fix=dict | None)
    assert_keys(findings, line=int, column=int, end_line=int, end_column=int)
    assert_keys([place for each in findings for place in each["related"]], path=str, line=int, message=str)
    assert_keys([each["fix"] for each in findings if each["fix"]], title=str, safe=bool)


def test_the_hook_id():
    hooks = yaml.safe_load((PROJECT / ".pre-commit-hooks.yaml").read_bytes())
    assert "memlint" in [hook["id"] for hook in hooks]


def test_inputs_and_outputs_of_the_action():
    action = yaml.safe_load((PROJECT / "action.yml").read_bytes())
    assert {name: action["inputs"][name]["default"] for name in ACTION_INPUTS} == ACTION_INPUTS
    assert [name for name, each in action["inputs"].items() if each.get("required")] == []
    assert set(action["outputs"]) >= ACTION_OUTPUTS


def test_names_of_the_package():
    names = {"Finding", "MemlintError", "Report", "__version__", "lint"}
    assert {name for name in memlint.__all__ if hasattr(memlint, name)} >= names


def test_parameters_of_lint():
    signature = inspect.signature(memlint.lint)
    path = next(iter(signature.parameters.values()))
    assert (path.name, path.kind, path.default) == ("path", path.POSITIONAL_OR_KEYWORD, None)
    assert {name: signature.parameters[name].default for name in LINT_KEYWORDS} == LINT_KEYWORDS
    signature.bind()
    signature.bind(".", **LINT_KEYWORDS)


def test_fields_of_the_tuples(faulty):
    """Exactly these, since a caller that unpacks a tuple breaks on one more field."""
    report = memlint.lint(faulty.root, today=TODAY, harness="auto")
    finding = next(each for each in report.findings if each.fix and each.excerpt)
    related = next(place for each in report.findings for place in each.related)
    # `lint` leaves replacements empty, so only the annotations lead to these two.
    replacement = get_args(get_type_hints(type(finding.fix))["replacements"])[0]
    region = get_type_hints(replacement)["region"]
    for value, fields in (
        (report, "trees findings existing unchanged skipped since notices fail_on"),
        (report.trees[0], "root profile notes index"),
        (report.skipped[0], "rule reason"),
        (
            finding,
            "rule severity path line column end_line end_column problem advice fingerprint related fix excerpt cause",
        ),
        (related, "path line message"),
        (finding.excerpt, "text start end"),
        (finding.fix, "title safe evidence replacements"),
        (replacement, "path region text"),
        (region, "line column end_line end_column"),
    ):
        assert value._fields == tuple(fields.split())
    assert (type(report), type(finding)) == (memlint.Report, memlint.Finding)
    assert report.failed is True
    assert report.total("error") == sum(each.severity == "error" for each in report.findings)
    assert finding.message == f"{finding.problem} {finding.advice}"


def test_fingerprints(faulty):
    from_command = {
        f"{each['rule']} {each['path']}:{each['line']}": each["fingerprint"] for each in faulty.report()["findings"]
    }
    from_api = {
        f"{each.rule} {each.path}:{each.line}": each.fingerprint
        for each in memlint.lint(faulty.root, today=TODAY).findings
    }
    for found in (from_command, from_api):
        assert {place: found.get(place) for place in FINGERPRINTS} == FINGERPRINTS
