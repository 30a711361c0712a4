from datetime import date, datetime

import pytest

import memlint
from memlint.output import render_machine_format

from support import TODAY, note, tree


@pytest.fixture
def faulty(repo):
    repo.commit(tree(a=note("a", "[[gone]] /Users/mokafor/app", keys="tier: short\nexpires: 2026-06-01")))
    return repo.stage(
        tree(a=note("a", "[[gone]] [[lost]] /Users/mokafor/app")) | {".memlint.toml": "limits.note-bytes = 9"}
    )


@pytest.mark.parametrize(
    ("options", "flags"),
    [
        ({}, ""),
        ({"staged": True, "since": "HEAD"}, "--staged --since HEAD"),
        ({"select": "links,home-path"}, "--select links,home-path"),
        ({"extend_select": ["conventions"], "ignore": ("links",)}, "--extend-select conventions --ignore links"),
        ({"profile": "mirror", "harness": "auto"}, "--profile mirror --harness auto"),
    ],
)
@pytest.mark.parametrize("named", [".", ".memory", ".memory/a.md"])
def test_the_same_report_as_the_command_from_any_folder(faulty, options, flags, named):
    report = memlint.lint(faulty.root / named, today=TODAY, **options)
    assert render_machine_format("json", report) == faulty.run("--format=json", named, *flags.split()).text


def test_relative_paths_and_no_path(faulty, monkeypatch):
    monkeypatch.chdir(faulty.write({"../lint.toml": 'select = ["home-path"]'}).root / ".memory")
    for path in (None, "a.md", ["a.md", "MEMORY.md"]):
        report = memlint.lint(path, config="../../lint.toml", fail_on="warning")
        assert ([each.path for each in report.findings], report.failed) == ([".memory/a.md"], True)


@pytest.mark.parametrize("today", ["2026-06-02", date(2026, 6, 2), datetime(2026, 6, 2, 9)])
def test_today(faulty, today):
    faulty.git("reset", "--hard")
    assert len(memlint.lint(faulty.root, select="expired-note", today=today).findings) == 1


@pytest.mark.parametrize("options", [{"select": "typo"}, {"since": "nowhere"}, {"fail_on": "x"}, {"path": "nowhere"}])
def test_what_exits_2_raises_and_prints_nothing(faulty, options, capsys):
    with pytest.raises(memlint.MemlintError):
        memlint.lint(**{"path": faulty.root} | options)
    assert capsys.readouterr() == ("", "")
