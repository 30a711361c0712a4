import pytest

from support import github_token, note, tree

IGNORE = "<!-- memlint: ignore dangling-wikilink -->"
IGNORE_SECRET = "<!-- memlint: ignore secret -->"


def lint(repo, body, *arguments):
    found = repo.write(tree(a=note("a", body))).findings(*arguments)
    return [each.replace(" .memory/a.md", "") for each in found]


@pytest.mark.parametrize(
    ("body", "left"),
    [
        (f"[[x]] {IGNORE}\n[[y]]", ["dangling-wikilink:8"]),
        (f"[[x]] [[y]] {IGNORE}", []),
        (f"{IGNORE}\n[[x]]\n[[y]]", ["dangling-wikilink:9"]),
        (f"- item\n  {IGNORE}\n  [[x]]", []),
        (f"> {IGNORE}\n> [[x]]", []),
        (f"| k |\n|---|\n| [[x]] {IGNORE} |", []),
        (f"{IGNORE}\n{IGNORE_SECRET}\n[[x]] {github_token()}", []),
        (f"[[x]] {github_token()} <!-- memlint: ignore dangling-wikilink, secret -->", []),
        (f"[[x]] {github_token()} {IGNORE}", ["secret:7"]),
        ("[[x]] <!--memlint:ignore links-->", []),
        ("[[x]] <!-- memlint: ignore dangling-wikilink -- to be written -->", []),
        (f"{IGNORE_SECRET}\n```\none\n{github_token()}\n```\n{github_token('b')}", ["secret:12"]),
        ("[[x]]\n\n<!-- memlint: ignore-file dangling-wikilink -->\n\n[[y]]", []),
        (f"[[x]] `{IGNORE}`", ["dangling-wikilink:7"]),
        ("```\n<!-- memlint: ignore-file dangling-wikilink -->\n```\n[[x]]", ["dangling-wikilink:10"]),
        (f"```\n{github_token()} {IGNORE_SECRET}\n```", ["secret:8"]),
        (f"Fine. {IGNORE}", ["unused-suppression:7"]),
        ("[[x]] <!-- memlint: ignore dangling-wikilink, secret -->", ["unused-suppression:7"]),
        ("[[x]] <!-- memlint: ignore dangling-wikilnk -->", ["dangling-wikilink:7", "unused-suppression:7"]),
        ("[[x]] <!-- memlint: ignore -->", ["dangling-wikilink:7", "unused-suppression:7"]),
        ("[[x]] <!-- memlint: disable links -->", ["dangling-wikilink:7", "unused-suppression:7"]),
        ("Fine. <!-- memlint: ignore stale-note -->", []),
        ("Fine. <!-- memlint: ignore removed-path -->", []),
    ],
)
def test_comment(repo, body, left):
    assert lint(repo, body) == left


def test_a_rule_that_did_not_run_leaves_its_comment_alone(repo):
    assert lint(repo, f"Fine. {IGNORE}", "--ignore", "links") == []


def test_a_file_comment_silences_a_finding_about_the_whole_note(repo):
    repo.write(tree(a=note("a")) | {".memory/b.md": note("b", "Text. <!-- memlint: ignore-file unindexed-note -->")})
    assert repo.findings() == []


def test_a_silenced_secret_is_still_masked(repo):
    repo.write(tree(a=note("a", f"[[x]] {github_token()} {IGNORE_SECRET}")))
    assert "[[x]] ********" in repo.run().text


@pytest.mark.parametrize(
    ("before", "after"),
    [
        (f"Fine. {IGNORE}", "Fine."),
        (f"One {IGNORE} two.", "One two."),
        (f"{IGNORE}\nFine.", "Fine."),
        ("[[x]] <!-- memlint: ignore secret, dangling-wikilink -->", f"[[x]] {IGNORE}"),
        ("[[x]] <!-- memlint: ignore dangling-wikilink, secret, password -->", f"[[x]] {IGNORE}"),
        ("Fine. <!-- memlint: ignore secret, password -->", "Fine."),
    ],
)
def test_the_fix_removes_only_what_is_unused(repo, before, after):
    repo.commit(tree(a=note("a", before))).fix()
    assert repo.read(".memory/a.md") == note("a", after)


WHOLE = "<!-- memlint: ignore-file unindexed-note -->"


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("Fine.\n<!-- memlint: ignore unindexed-note -->", f"Fine.\n{WHOLE}"),
        ("Fine. <!-- memlint: ignore index -- a draft -->", f"Fine. {WHOLE.replace('-->', '-- a draft -->')}"),
        ("<!-- memlint: ignore unindexed-note, dangling-wikilink -->\n[[x]]", f"{WHOLE}\n{IGNORE}\n[[x]]"),
        ("[[x]] <!-- memlint: ignore dangling-wikilink, unindexed-note -->", f"[[x]] {WHOLE} {IGNORE}"),
    ],
)
def test_a_line_comment_for_the_whole_note_becomes_a_file_comment(repo, before, after):
    repo.commit(tree(a=note("a")) | {".memory/b.md": note("b", before)})
    assert f"Write `{WHOLE}`" in repo.run().text
    repo.fix()
    assert (repo.read(".memory/b.md"), repo.findings()) == (note("b", after), [])
    assert "b.md" not in repo.read(".memory/MEMORY.md")


def test_a_line_comment_above_the_frontmatter_moves_and_widens(repo):
    repo.commit(tree(a=note("a")) | {".memory/b.md": "<!-- memlint: ignore unindexed-note -->\n" + note("b")}).fix()
    assert repo.read(".memory/b.md") == note("b").replace("---\n\n", f"---\n{WHOLE}\n\n")


def test_turning_a_privacy_rule_off_for_a_note_is_unsafe(repo):
    repo.write(tree(a=note("a", "Fine. <!-- memlint: ignore private-note -->", keys="type: user")))
    fixes = {each["rule"]: each["fix"] for each in repo.report()["findings"]}
    assert fixes["unused-suppression"] == {"title": "Write `ignore-file private-note`", "safe": False}
