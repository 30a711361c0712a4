"""Fixes that a patch leaves out, and how it says so."""

from unittest import mock

import pytest

from memlint.propose import converge

from support import github_token, index_of, note, password, tree

EXPIRED = "tier: short\nexpires: 2026-01-01"


def test_the_opening_comment_lists_what_is_left(repo):
    patch = (
        repo.stage(tree(a=note("a", "[[B]] [[nothing]]"), b=note("b", "<<<<<<< x\n=======\n>>>>>>> y"))).fix().decode()
    )
    opening, _, _ = patch.partition("diff --git")
    assert all(line.startswith("#") for line in opening.splitlines())
    assert "# Left for a person (2):\n#   - .memory/b.md:7 [conflict-marker]" in opening
    assert "--unsafe-fixes has a fix." in opening and "[dangling-wikilink, safe]" in opening


def test_an_unsafe_fix_is_marked(repo):
    patch = repo.stage(tree(a=note("a", "[[nothing]]"))).fix(operation=["--unsafe-fixes"])
    assert b"1 of them unsafe" in patch and b"[dangling-wikilink, UNSAFE]" in patch


def test_a_long_list_of_leftovers_is_cut(repo):
    links = " ".join(f"[[gone-{at}]]" for at in range(13))
    assert b"and 3 more; `memlint --select dangling-wikilink" in repo.stage(tree(a=note("a", f"[[A]] {links}"))).fix()


@pytest.mark.parametrize(
    ("files", "reason"),
    [
        ({"c.md": note("c", description="語"), "MEMORY.md": index_of("a", "b").encode("cp1252")}, "in its encoding"),
        ({"c.md": note("c"), "MEMORY.md": "See a.md and b.md.\n\n<!--\nopen\n"}, "would not settle"),
        ({f"{github_token()}.md": note("c")}, "copy a secret"),
        (
            {"b.md": note("b", keys=EXPIRED), "archived/b.md": "Ignored.\n", ".gitignore": "archived\n"},
            "git ignores",
        ),
        ({"b.md": note("b", keys=EXPIRED), "archived": "A file.\n"}, "exists already"),
    ],
)
def test_one_withheld_fix_does_not_hold_up_the_rest(repo, patched, files, reason):
    after = patched({"MEMORY.md": index_of("a", "b"), "a.md": note("a", "[[A]]"), "b.md": note("b")} | files)
    assert after == {"a.md": note("a", "[[a]]")}
    assert reason in repo.run("--propose").error.partition("Withheld:")[2]


def test_a_fix_may_uncover_the_next_fault(patched):
    after = patched({"MEMORY.md": index_of("a"), "a.md": note("a", None, "Fix #12", "rule: a: b")})
    assert after == {"a.md": note("a", None, '"Fix #12"', 'rule: "a: b"')}


def test_a_fix_may_not_add_an_error_that_flags_hide(repo):
    repo.write({".memlint.toml": '[severity]\narchived-link = "error"\n'})
    repo.stage(tree(a=note("a", "[[b]]"), b=note("b", keys=EXPIRED)))
    done = repo.run("--propose", "--select", "expired-note")
    assert done.output == b"" and "it would add the error `archived-link`" in done.error


def test_an_ignored_index_is_not_created_again(repo):
    repo.stage({".gitignore": "MEMORY.md\n", **tree(a=note("a"))})
    done = repo.run("--propose")
    assert done.output == b"" and "MEMORY.md exists already" in done.error


def test_failing_fixes_do_not_each_cost_a_lint(repo):
    stems = [f"n{at}" for at in range(160)]
    index = f"See {', '.join(f'{stem}.md' for stem in stems[:110])}.\n\n<!--\nopen\n"
    repo.write({".memory/MEMORY.md": index, **{f".memory/{stem}.md": f"{stem}\n" for stem in stems}})
    with mock.patch.object(converge, "attempt", wraps=converge.attempt) as attempt:
        assert repo.run("--propose", "--select", "unindexed-note").output == b""
    assert 0 < attempt.call_count < 50 + 25


def test_a_password_in_a_heading_does_not_leak_as_an_anchor(repo):
    value = f"{password()[:5]}!{password()[5:10]}.{password()[10:]}"
    anchor = value.replace("!", "").replace(".", "").lower()
    repo.stage(tree(a=note("a", f"## password: {value}\n\n[x](#pasword-{anchor})")))
    for done in (repo.run(), repo.run("--format", "sarif"), repo.run("--propose")):
        assert anchor[3:12] not in done.text + done.error


def test_listing_stops_where_it_would_make_an_error_of_a_lone_notes_warning(repo, monkeypatch):
    listed, unlisted = ([f"{kind}{number}" for number in range(count)] for kind, count in (("in", 40), ("out", 10)))
    files = {f".memory/{stem}.md": note(stem) for stem in (*listed, *unlisted, "lone/a")}
    files |= {f".memory/drafts/d{number}.md": note(f"d{number}") for number in range(13)}
    repo.commit(files | {".memory/MEMORY.md": index_of(*listed)})
    trials, attempt = [], converge.attempt
    monkeypatch.setattr(converge, "attempt", lambda *arguments: trials.append(1) or attempt(*arguments))
    assert repo.run("--propose").text.count("it would make an error of the warning") == 9
    assert len(trials) <= 10
    repo.fix()
    assert [each["severity"] for each in repo.report()["findings"]].count("error") == 9
