import os

import pytest

from support import Repo, note, run_memlint, tree

A = ".memory/a.md"
STALE = ("--select", "stale-note")
VAGUE_COUNTS = (
    *("several", "a few", "a couple of", "two or three", "2 to 3", "2–3", "2-3", "between 3 and 5", "twenty one"),
    *("about 3", "~3", "at least two", "over ten", "maybe four", "1,200", "1.5", "a week and two"),
)


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("Shipped yesterday.", "Shipped on 2026-03-03."),
        ("Tomorrow it ships.", "On 2026-03-05 it ships."),
        ("Down since three days ago.", "Down since 2026-03-01."),
        ("Fixed today, the day after tomorrow too.", "Fixed on 2026-03-04, on 2026-03-06 too."),
        ("Ships next week.", "Ships in the week of 2026-03-09."),
        ("Audited last month.", "Audited in 2026-02."),
        ("Ships next quarter, or next Friday, or early next week.", None),
        ("Broke a day ago, and 12 days ago.", "Broke on 2026-03-03, and on 2026-02-20."),
        *((f"It broke {count} days ago.", None) for count in VAGUE_COUNTS),
        *((f"It broke 3 days ago{hedge}.", None) for hedge in (" or so", ", give or take", " at least", " (roughly)")),
        ("It broke half a day ago, and a year ago today.", None),
        ("Done.\n\nIt ships tomorrow.", None),
        ("Done.\nIt ships tomorrow.", None),
    ],
)
def test_a_stamp_pins_only_what_it_makes_certain(repo, before, after):
    repo.commit(tree(a=note("a", f"[2026-03-04] [ops]: {before}"))).fix()
    assert repo.read(A) == note("a", f"[2026-03-04] [ops]: {after or before}")


@pytest.mark.parametrize(
    "body",
    [
        "Today the queue holds 500 jobs, at tomorrow's expense.",
        'Never write "yesterday" or `next week`.',
        "In the last week of a release, freeze.",
        "[2026-03-04] Yesterday's export is kept beside last week's.",
        "[2026-03-04] The digest defaults to yesterday, and the chart shows last month.",
        "[2026-03-04] We changed it so that the default range is last week.",
        "[2026-03-04] Open the Today tab, then choose Last week.",
        "Purge rows where `seen` > 40 days ago, or older than two weeks ago.",
        "The planner loads today+tomorrow.",
        "It eats memory like there is no tomorrow. Nobody here was born yesterday.",
        "Never put off a migration until tomorrow.",
        "It broke yesterday (2026-03-03).",
        "**2026-03-04** - Same as last year.",
        "Last updated: 2026-03-04\n\nLetters go out this week.",
    ],
)
def test_no_relative_date(repo, body):
    assert repo.commit(tree(a=note("a", body))).findings(info=True) == []


@pytest.mark.parametrize(
    "body",
    [
        "We changed the default yesterday.",
        "The mail never arrived last night.",
        "Frozen as of yesterday.",
        "Always lint. The audit is next week.",
        "> Two days ago the disk filled.",
    ],
)
def test_a_phrase_that_dates_an_event(repo, body):
    assert repo.commit(tree(a=note("a", body))).findings(info=True) == [f"relative-date {A}:7"]


@pytest.mark.parametrize("pattern", ["archived/", ".memory/archived/*.md", ".memory/"])
def test_no_note_is_archived_where_git_ignores_it(repo, pattern):
    repo.commit(tree(a=note("a", keys="tier: short\nexpires: 2020-01-01"), b=note("b"))).commit({".gitignore": pattern})
    assert repo.fix() == b""
    for operation in (("--archive", "a"), ("--merge", "a", "b", "--profile", "groundwork")):
        done = repo.run("--propose", *operation)
        assert (done.status, done.output) == (2, b"")
        assert "git ignores" in done.error


@pytest.mark.parametrize(
    ("preamble", "others", "expected"),
    [
        ("", 0, "It broke on 2026-04-09.\n"),
        ("", 12, "It broke yesterday [AMBIGUOUS-DATE: "),
        ("**Date**: 2025-11-02\n\n", 0, "It broke yesterday [AMBIGUOUS-DATE: "),
    ],
)
def test_history_dates_a_phrase_only_from_a_trustworthy_commit(repo, preamble, others, expected):
    bulk = {f"n{at}": note(f"n{at}") for at in range(others)}
    repo.commit(tree(a=note("a", f"{preamble}It broke yesterday."), **bulk), day="2026-04-10")
    assert repo.fix() == b""
    repo.fix(operation=["--unsafe-fixes"])
    assert expected in repo.read(A)


@pytest.mark.parametrize(
    ("keys", "is_invalid"),
    [
        ("tier: medium", True),
        ("tier: short", True),
        ("tier: short\nexpires: 2027-01-01T09:00", True),
        ("reviewed: last spring", True),
        ("reviewed: 2026-06-16", True),
        ("reviewed: 2026-06-15", False),
        ("salience: 9", True),
        ("tier: 2", False),
        ("metadata:\n  Tier: 'short'\n  expires_when: the audit ends\n  salience: 5", False),
        ("tier: long\nexpires: 2020-01-01\nreviewed: 2026-06-01T10:00:00Z", False),
    ],
)
def test_lifecycle_values(repo, keys, is_invalid):
    rules = [finding.split()[0] for finding in repo.commit(tree(a=note("a", keys=keys))).findings()]
    assert rules == ["invalid-lifecycle"] * is_invalid


@pytest.mark.parametrize(
    ("keys", "committed", "is_stale"),
    [
        ("reviewed: 2026-03-17", "2020-01-01", False),
        ("reviewed: 2026-03-16", "2026-06-01", True),
        ("reviewed: 2020-01-01\nmodified: 2026-06-01T10:00:00Z", "2020-01-01", False),
        ("tier: short\nexpires: 2027-01-01", "2020-01-01", False),
        ("reviewed: 2099-01-01", "2020-01-01", True),
        ("type: project", "2026-03-16", True),
        ("type: project", "2026-03-17", False),
    ],
)
def test_age(repo, keys, committed, is_stale):
    repo.commit(tree(a=note("a", keys=keys)), day=committed)
    assert repo.findings(*STALE, info=True) == [f"stale-note {A}:1"] * is_stale


def test_moving_a_note_does_not_refresh_it(repo):
    repo.commit({A: "Five tries.\n"}, day="2025-01-01").commit({A: None, ".memory/b.md": "Five tries.\n"})
    (message,) = (finding["message"] for finding in repo.report(*STALE)["findings"])
    assert "2025-01-01" in message
    assert "re-verify" in message
    assert "delete" not in message.lower()


POINTING = "---\nname: a\n---\n3/4 of 5: [[b|one]] [two](b.md#top) `mem:b` `src/jobs/run.py` setup.cfg `os.exit()`\n"
POINTING += "It can read/write, calls os.kill, and needs `web/ui` and `run.sh`.\n"


@pytest.mark.parametrize(
    ("old", "new", "is_stale"),
    [
        ("[[b|", "[[other note|", True),
        ("(b.md#top)", "(../x/c.md)", True),
        ("mem:b", "mem:x/c", True),
        ("src/jobs/run.py", "lib/go.py", True),
        ("setup.cfg", "conf/app.toml", True),
        ("name: a", "name: c", True),
        ("\n", "\r\n", True),
        ("of 5", "of 6", False),
        ("3/4", "1/4", False),
        ("os.exit", "sys.exit", False),
        ("[two]", "[three]", False),
        ("read/write", "read/delete", False),
        ("os.kill", "os.wait", False),
        ("web/ui", "app/ui", True),
        ("run.sh", "go.sh", True),
    ],
)
def test_repointing_does_not_refresh_a_note(repo, old, new, is_stale):
    repo.commit({"web/ui/run.sh": ""}, day="2024-01-01").commit({A: POINTING}, day="2025-01-01")
    findings = repo.commit({A: POINTING.replace(old, new)}).report(*STALE)["findings"]
    assert ["2025-01-01" in each["message"] for each in findings] == [True] * is_stale


def test_renaming_with_its_links_does_not_refresh_a_note(repo):
    text = note("a", "".join(f"Step {number} is slow.\n" for number in range(20)) + "See [b](b.md).")
    repo.commit({"x": ""}, day="2024-01-01").commit(tree(a=text, b=note("b")), day="2025-01-01")
    repo.fix(operation=("--rename", "a", ".memory/deep/c"))
    repo.git("add", "-A")
    messages = [each["message"] for each in repo.commit({}).report(*STALE)["findings"]]
    assert ["2025-01-01" in each for each in messages] == [True, True]


@pytest.mark.parametrize(
    ("tier", "profile", "fixed_by"),
    [
        ("tier: short\n", "groundwork", ()),
        ("", "claude", ("--unsafe-fixes",)),
        ("", "groundwork", None),
        ("tier: long\n", "claude", None),
    ],
)
def test_which_notes_expire(repo, tier, profile, fixed_by):
    repo.commit(tree(a=note("a", keys=f"{tier}expires: 2026-06-14"), b=note("b")))
    flags = ("--select", "expired-note", "--profile", profile)
    assert len(repo.findings(*flags)) == (fixed_by is not None)
    assert bool(repo.run(*flags, "--propose").output) == (fixed_by == ())
    repo.fix(*flags, operation=fixed_by or ())
    assert (repo.root / A).exists() == (fixed_by is None)


def test_file_times_count_only_outside_git(repo, tmp_path):
    plain = tmp_path / "plain" / A
    plain.parent.mkdir(parents=True)
    plain.write_text("Five tries.\n")
    for path in (plain, repo.commit({A: "Five tries.\n"}).root / A):
        os.utime(path, (0, 86_400))
    assert "stale-note" in run_memlint(tmp_path / "plain", *STALE, "--verbose").text
    assert repo.findings(*STALE, info=True) == []


def test_rules_that_need_history_are_skipped_in_a_shallow_clone(repo, tmp_path):
    repo.commit(tree(a=note("a")), day="2020-01-01").commit({"x": ""}, day="2020-01-02")
    repo.git("clone", "--quiet", "--depth=1", repo.root.as_uri(), tmp_path / "shallow")
    report = Repo(tmp_path / "shallow").report("--select", "stale-note,removed-path,stale-index-entry")
    assert report["findings"] == []
    assert [each["rule"] for each in report["skipped"]] == ["removed-path", "stale-index-entry", "stale-note"]


CITING = """Run `tools/pack.sh:12` and `setup.cfg`, in tools/old/.

We removed `tools/pack.sh`.

See `tools/never.sh`, setup.cfg."""
CITED = {"tools/pack.sh": "tar czf out.tgz src\n", "setup.cfg": "[x]\n", "tools/old/x": "y\n"}


def test_paths_that_a_change_removes(repo):
    repo.commit(tree(a=note("a", CITING)) | CITED).stage(dict.fromkeys(CITED) | {"bin/pack.sh": CITED["tools/pack.sh"]})
    assert repo.findings() == [f"removed-path {A}:7"] * 3
    assert repo.findings("--since", "HEAD") == [f"removed-path {A}:7"] * 3
    repo.fix("--staged", "--since", "HEAD")
    assert repo.read(A) == note("a", CITING.replace("tools/pack.sh:12", "bin/pack.sh:12"))


def test_it_reads_history_and_spares_lines_written_since(repo):
    repo.commit(tree(a=note("a", "Run `tools/pack.sh`.")) | CITED, day="2026-01-01")
    repo.commit({"tools/pack.sh": None}, day="2026-02-01")
    repo.commit({A: note("a", "Run `tools/pack.sh`.\n\nOld branches have `tools/pack.sh`.")}, day="2026-03-01")
    assert repo.findings("--select", "freshness") == [f"removed-path {A}:7"]
    assert repo.findings("--select", "removed-path") == [f"removed-path {A}:7"]


def test_a_package_tree_cites_paths_from_its_own_folder(repo):
    repo.commit(tree("pkg/.memory", a=note("a", "See `src/io.py`.")) | {"pkg/src/io.py": "x = 1\n"})
    repo.stage({"pkg/src/io.py": None, "pkg/src/files.py": "x = 1\n"}).fix("--staged", "--since", "HEAD")
    assert repo.read("pkg/.memory/a.md").endswith("See `src/files.py`.\n")


def test_a_phrase_that_dates_nothing_keeps_its_number_in_fingerprints(repo):
    def last_fingerprint(first):
        repo.commit({".memory/a.md": f"{first}\n\nThe van broke down yesterday.\n"})
        return repo.report()["findings"][-1]["fingerprint"]

    assert last_fingerprint("The report defaults to yesterday.") == last_fingerprint("It rained yesterday.")
