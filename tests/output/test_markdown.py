import re

import pyromark

from memlint.output.markdown import render
from memlint.report import Excerpt, FixSummary, RelatedLocation, Report, Skipped, TreeSummary

TREES = (TreeSummary(".memory", "dotmemory", 26, ".memory/MEMORY.md"),)


def rows(report):
    return [line[2:-2].split(" | ") for line in render(report).split("\n") if line.startswith("| ")]


def test_the_review_table(finding):
    full = finding(
        excerpt=Excerpt("  See [[old|it]].", 6, 16),
        related=(RelatedLocation(".memory/b.md", 1, "The likely target"),),
        fix=FixSummary("Repoint to `b`", True, "git shows a rename"),
    )
    header, _, row = rows(Report(TREES, (full,)))
    assert header == ["File", "Problem", "Evidence", "Proposed action", "Confidence"]
    assert row == [
        "`.memory/a.md:7`",
        "**error** `dangling-wikilink`<br>`[[old]]` matches no note.",
        "`See [[old\\|it]].`<br>`.memory/b.md:1`: The likely target<br>git shows a rename",
        "Repoint it.<br>Fix: Repoint to `b`",
        "High: `--propose` fixes it",
    ]


def test_confidence_follows_the_fix(finding):
    report = Report(TREES, (finding(fix=FixSummary("Unlink", False, "")), finding()))
    assert [row[4] for row in rows(report)[2:]] == ["Medium: needs `--unsafe-fixes`", "Needs review"]


def test_every_finding_is_listed_with_errors_first(finding):
    report = Report(TREES, (finding(severity="info"),) * 30 + (finding(),) * 12)
    assert [row[1].split()[0] for row in rows(report)[2:]] == ["**error**"] * 12 + ["**info**"] * 30
    assert "**12 errors, 30 info findings** in 26 notes of 1 tree." in render(report)


def test_it_opens_with_counts_by_rule(finding):
    fixable = finding(fix=FixSummary("Repoint", True, ""))
    page = render(Report(TREES, (finding(rule="home-path", severity="warning"), finding(), fixable)))
    assert page.split("\n\n")[2] == "- `dangling-wikilink`: 2 errors, 1 fixable\n- `home-path`: 1 warning"


def test_repeats_of_a_cause_share_a_row_that_names_every_place(finding):
    repeats = [finding(cause="old", line=line) for line in range(1, 10)]
    fixable = finding(cause="old", line=10, fix=FixSummary("Repoint", True, ""))
    shared, other = rows(Report(TREES, (*repeats, fixable, finding(cause="other"))))[2:]
    assert re.findall(r"a\.md:(\d+)", shared[0]) == [str(line) for line in range(1, 11)]
    assert "<summary>and 7 more</summary>" in shared[0]
    assert "(10 times)" in shared[1]
    assert shared[4] == "High: `--propose` fixes it (1)<br>Needs review (9)"
    assert other[0] == "`.memory/a.md:7`"


def test_a_clean_run_has_no_table():
    assert render(Report(TREES)) == "## memlint\n\n**No findings** in 26 notes of 1 tree.\n"


def test_old_findings_skipped_rules_and_notices_are_mentioned(finding):
    skipped = (Skipped("stale-note", "the clone is shallow"),)
    page = render(Report(TREES, (), 1, (finding(),), skipped, "main", ("Look here.",)))
    assert "**No new findings**" in page
    assert "Compared with `main`. Not listed: 1 existing finding." in page
    assert "- `stale-note`: the clone is shallow" in page
    assert "Note: Look here." in page
    assert "[[old]]" not in page


def test_hostile_text_is_inert_for_two_renderers(hostile, markdown_reader):
    skipped = (Skipped("stale-note", hostile.problem),)
    page = render(Report(TREES, (hostile,), skipped=skipped, since=hostile.path, notices=(hostile.advice,)))
    assert all(line.isprintable() and not line.lstrip().startswith("::") for line in page.split("\n"))
    assert "##[" not in page
    assert not re.search(r"(?m)^\|.*\\\\\|", page)
    options = pyromark.Options.ENABLE_TABLES | pyromark.Options.ENABLE_STRIKETHROUGH | pyromark.Options.ENABLE_MATH
    for html in (markdown_reader.render(page), pyromark.html(page, options=options)):
        outside_code = re.sub(r"<code>[^<]*</code>", "", html)
        tags = re.findall(r"<([^/>][^>]*)>", outside_code)
        assert set(tags) <= {"h2", "p", "strong", "table", "thead", "tbody", "tr", "th", "td", "br", "ul", "li"}
        assert (tags.count("tr"), tags.count("strong")) == (2, 2)
        assert re.search(r"<td>High:[^<]*</td>\s*</tr>", outside_code)
        assert not re.search(r"://|www\.|@|#\d|:smile:", outside_code)
