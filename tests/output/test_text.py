import pytest

from memlint.engine.present import Presenter

from support import github_token, note, tree

A = ".memory/a.md"


def test_a_finding_shows_its_line_with_the_span_marked_and_secrets_masked(repo):
    repo.commit(tree(a=note("a", f"漢字 {github_token()}\t[[gone]]")))
    assert repo.run("--select", "links").text.splitlines()[:4] == [
        f"{A}:7:45: error[dangling-wikilink] `[[gone]]` matches no note.",
        " 7 | 漢字 ********…",
        "   |      ^^^^^^^^",
        "   = help: Write that note or remove the link.",
    ]


def test_a_clean_run_is_one_line(repo):
    assert (
        repo.commit(tree(a=note("a"))).run().text
        == "Checked 2 notes in .memory (dotmemory profile): no errors or warnings.\n"
    )


def test_repeats_collapse_and_info_is_counted_unless_verbose(repo):
    repo.commit(tree(a=note("a", "[[gone]]\n[[gone]]\nIt ships next week.")))
    plain, verbose = repo.run().text, repo.run("--verbose").text
    assert (plain.count("error["), plain.count("info["), verbose.count("error["), verbose.count("info[")) == (
        1,
        0,
        2,
        1,
    )
    assert f"also: {A}:8:1" in plain
    assert "2 errors, 1 info (see --verbose)." in plain


def test_a_thousand_findings_fit_two_screens(repo):
    repo.commit(tree(a=note("a", "\n".join(f"[[gone-{number}]]" for number in range(1000)))))
    lines = repo.run().text.splitlines()
    assert len(lines) < 70
    assert "  1,000  error    dangling-wikilink" in lines
    assert len(repo.run("--quiet").text.splitlines()) == 1000


def test_a_few_dozen_findings_are_all_named(repo):
    repo.commit(tree(a=note("a", "\n".join(f"[[gone-{number}]]" for number in range(25)))))
    assert repo.run().text.count("error[") == 25


def test_one_form_and_one_file_order_throughout(repo):
    repo.commit(tree(**{stem: note(stem, "\n".join(f"[[{stem}-gone-{n}]]" for n in range(7))) for stem in "abc"}))
    blocks = repo.run().text.split("\n\n")[:-1]
    assert [block.split(":")[:2] for block in blocks] == [
        [f".memory/{stem}.md", str(line)] for stem in "abc" for line in range(7, 14)
    ]
    assert all("= help:" in block for block in blocks)


def test_a_long_line_is_cut_around_its_span(repo):
    repo.commit(tree(a=note("a", f"{'x ' * 500}[[gone]]{' y' * 500}")))
    _, source, marks, *_ = repo.run().text.splitlines()
    assert len(source) < 120
    assert source.index("[[gone]]") == marks.index("^")


def test_colour_only_when_asked_for_off_a_terminal(repo):
    repo.commit(tree(a=note("a", "[[gone]]")))
    assert "\x1b" not in repo.run().text
    assert "\x1b[1;31merror[dangling-wikilink]\x1b[0m" in repo.run("--color", "always").text


def test_skipped_rules_are_counted_under_their_own_family(repo, tmp_path):
    repo.commit(tree(a=note("a"))).commit({"van.txt": "Blue.\n"})
    repo.git("clone", "--quiet", "--depth=1", repo.root.as_uri(), tmp_path / "shallow")
    said = repo.run("--extend-select", "freshness", cwd=tmp_path / "shallow").text
    assert "Skipped 4 freshness rules: it needs git's history" in said


def test_only_printed_findings_are_presented(repo, monkeypatch):
    repo.commit(tree(a=note("a", "\n".join(f"[[gone-{number}]]" for number in range(100)))))
    presented, real = [], Presenter.finding
    monkeypatch.setattr(Presenter, "finding", lambda *given, **named: presented.append(1) or real(*given, **named))
    assert repo.run().text.count("error[") == 8
    # One more may show what kind of fixes the others have.
    assert len(presented) <= 9


@pytest.mark.parametrize(
    ("text", "last"),
    [
        ("[[gone]]", "`memlint --propose --unsafe-fixes "),
        ("\n".join([*(f"[[gone-{number}]]" for number in range(40)), "[[Kiln]]"]), "writes the safe fixes"),
        ("It ships next week.", "Checked 3 notes"),
    ],
    ids=["unsafe", "safe, outside the sample", "none"],
)
def test_the_last_line_gives_the_command_that_has_fixes(repo, text, last):
    assert last in repo.commit(tree(a=note("a", text), kiln=note("kiln"))).run().text.splitlines()[-1]


def test_the_text_is_the_same_beside_another_report(repo, tmp_path):
    links = "\n".join(f"[[gone-{number % 40}]]" for number in range(400))
    repo.commit(tree(a=note("a", links), b=note("b", "[[A]] [[gone-3]]")))
    assert repo.run().text == repo.run("--report", f"json={tmp_path / 'report.json'}").text
