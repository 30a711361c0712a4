"""Operations in any number, `--relink`, folders, and the commands that findings name."""

import re
import shlex

import pytest

from support import index_of, note, tree

A, INDEX = ".memory/a.md", ".memory/MEMORY.md"
TRIO = tree(a=note("a", "[[b]] [[c]]"), b=note("b"), c=note("c"))
ESSAY = " ".join(f"word{letter}" for letter in "abcdefghijklmnopqrstuvwxyzABCDEFG")


def command_in(text):
    return shlex.split(re.search(r"memlint --propose (--(?:merge|relink)[^`>\n]*)", text)[1])


def test_two_notes_swap_names(repo):
    repo.commit(TRIO).fix(operation=shlex.split("--rename b x --rename c b --rename x c"))
    assert repo.read(A) == note("a", "[[c]] [[b]]")
    assert repo.read(".memory/c.md") == note("b").replace("name: b", "name: c")


@pytest.mark.parametrize("freeing", ["--merge b c", "--delete b --unlink"])
def test_a_note_takes_the_name_of_one_that_went(repo, freeing):
    repo.commit(TRIO).fix(operation=[*freeing.split(), "--rename", "c", "b"])
    assert ".memory/c.md" not in repo.contents()
    assert repo.read(".memory/b.md").startswith(note("c").replace("name: c", "name: b"))


def test_two_dead_entries_relinked_to_one_note_leave_one_line(repo):
    repo.commit({INDEX: index_of("a") + "- [X](x.md)\n- [X](old/x.md)\n", A: note("a"), ".memory/c.md": note("c")})
    repo.fix(operation=["--relink", "x", "c"])
    assert repo.read(INDEX) == index_of("a") + "- [X](c.md)\n"


def test_the_caution_follows_the_configs_severities(repo):
    repo.commit(TRIO | {".memlint.toml": '[severity]\narchived-link = "error"\n'})
    assert "`archived-link` gives 1 more error" in repo.run("--propose", "--archive", "b").text


@pytest.mark.parametrize(
    ("operation", "body"),
    [
        ("--delete b --delete c --unlink", "b c"),
        ("--delete b --unlink --delete c --repoint a", "b [[a]]"),
        ("--unlink --delete b", "b [[c]]"),
    ],
)
def test_what_a_modifier_goes_with(repo, operation, body):
    repo.commit(TRIO).fix(operation=operation.split())
    assert repo.read(A) == note("a", body)


@pytest.mark.parametrize(
    ("operation", "said"),
    [
        ("--merge b c --rename b d", "step 2, `--rename b d`"),
        ("--rename b q.md/z --rename c q", "step 2, `--rename c q`"),
        ("--rename b d --rename c d", "step 2, `--rename c d`"),
        ("--archive b --relink gone c", "step 2, `--relink gone c`"),
        ("--delete b --unlink --delete c", "step 2, `--delete c`"),
        ("--archive b --only abcd", "--only"),
    ],
)
def test_a_step_that_cannot_be_taken(repo, operation, said):
    done = repo.commit(TRIO).run("--propose", *operation.split())
    assert (done.status, done.output, said in done.error) == (2, b"", True)


@pytest.mark.parametrize("names", [("ops", "run"), (".memory/ops/", ".memory/run"), ("ops/", "run/")])
def test_a_folder_moves_with_all_that_points_at_it(repo, names):
    links = "[x]({0}/x.md) [[{0}/deep/y]] [all]({0}/) ![m]({0}/map.png)"
    files = {
        ".memory/ops/x.md": "[a](../a.md) [y](deep/y.md)\n",
        ".memory/ops/deep/y.md": "Text.\n",
        ".memory/ops/map.png": b"\x89PNG\r\n\0\0",
    }
    repo.commit(
        files
        | {
            A: note("a", links.format("ops")),
            INDEX: index_of("a", "ops/x", "ops/deep/y"),
            "CLAUDE.md": "@.memory/ops/x.md\n",
        }
    )
    repo.fix(operation=["--rename", *names])
    assert (repo.read(A), repo.read("CLAUDE.md")) == (note("a", links.format("run")), "@.memory/run/x.md\n")
    assert repo.findings() == [] and not (repo.root / ".memory/ops").exists()


def test_the_relink_that_a_finding_names_settles_every_link(repo):
    files = {
        A: note("a", "[[tyre-care-log#Front|it]] [x](tyre-care-log.md)"),
        ".memory/ops/b.md": "[y](tyre-care-log.md)\n",
        ".memory/tyre-care.md": "# Front\n",
    }
    repo.commit(files | {INDEX: index_of("a", "ops/b", "tyre-care", "tyre-care-log")})
    repo.fix(operation=command_in(repo.report()["findings"][0]["message"]))
    assert repo.findings() == []
    assert (repo.read(A), repo.read(INDEX)) == (
        note("a", "[[tyre-care#Front|it]] [x](tyre-care.md)"),
        index_of("a", "ops/b", "tyre-care"),
    )


def test_a_path_relinks_only_its_own_place(repo):
    repo.commit({A: "[x](web/plan.md) [y](api/plan.md)\n", "docs/plan.md": "Text.\n"})
    assert repo.run("--propose", "--relink", "ios/plan.md", "docs/plan.md").status == 2
    repo.fix(operation=["--relink", ".memory/web/plan.md", "docs/plan.md"])
    assert repo.read(A) == "[x](../docs/plan.md) [y](api/plan.md)\n"


def test_copies_of_one_note_get_one_command(repo):
    text = repo.commit(tree(**{stem: note(stem, ESSAY) for stem in "abc"})).run().text
    assert text.count("memlint --propose --merge") == 1
    repo.fix(operation=command_in(text))
    assert repo.findings() == []


def test_a_patch_names_one_command_for_all_duplicates(repo):
    repo.commit(tree(**{stem: note(stem, ESSAY.replace("word", "van" * (stem < "c"))) for stem in "abcd"}))
    repo.fix(operation=command_in(repo.run("--propose").error))
    assert repo.findings() == []


@pytest.mark.parametrize("style", ["merge", "diff3"])
def test_two_branches_that_each_added_an_entry(repo, style):
    repo.commit(tree(a=note("a"))).git("switch", "--quiet", "--create", "side")
    repo.commit({".memory/c.md": note("c"), INDEX: index_of("a", "c")}).git("switch", "--quiet", "main")
    repo.commit({".memory/b.md": note("b"), INDEX: index_of("a", "b")}).git(
        "-c", f"merge.conflictStyle={style}", "merge", "side", check=False
    )
    repo.fix()
    assert repo.read(INDEX) == index_of("a", "b", "c")
    assert repo.stage({}).run("--pre-commit", env={"GIT_INDEX_FILE": ".git/index"}) == (0, b"", "")


@pytest.mark.parametrize("theirs", ["- [b](b.md) — edited\n", "- A plain fact\n", "", "- [x](gone.md)\n"])
def test_any_other_conflict_is_left(repo, theirs):
    index = f"{index_of('a', 'c')}<<<<<<< ours\n- [b](b.md)\n=======\n{theirs}>>>>>>> theirs\n"
    assert repo.commit(TRIO | {INDEX: index}).fix(operation=["--unsafe-fixes"]) == b""


def test_a_relink_says_where_a_note_will_link_to_itself(repo):
    repo.commit({A: "[x](gone.md)\n", INDEX: index_of("a")})
    assert b"a.md:1 now links to its own note" in repo.fix(operation=["--relink", "gone", "a"])


def test_a_finding_names_the_relink_to_the_best_match_or_none(repo):
    stems = ("oven-door-log", "oven-017-fault-log-archive")
    link = "[x](oven-fault-log.md)\n"
    repo.commit({f".memory/{stem}.md": link for stem in ("a", *stems)} | {INDEX: index_of("a", *stems)})
    messages = {each["path"]: each["message"] for each in repo.report("--select", "dangling-link")["findings"]}
    assert command_in(messages[A])[-1] == f".memory/{stems[1]}.md" and "to the first" in messages[A]
    assert "--relink" not in messages[f".memory/{stems[1]}.md"]


def test_a_fix_may_raise_a_warning_only_if_the_patch_settles_it(repo):
    listed, unlisted = ["ops/a", "ops/b", "ops/c"], ["ops/d", "web/e", "api/f"]
    repo.commit({f".memory/{stem}.md": note(stem[-1]) for stem in listed + unlisted} | {INDEX: index_of(*listed)})
    assert "make an error of the warning `unindexed-note`" in repo.run("--propose").error
    assert repo.fix(".memory/ops", operation=["--unsafe-fixes"]) == b""
    repo.fix(operation=["--unsafe-fixes"])
    assert repo.findings() == []


def test_the_last_line_of_the_index_goes_to_an_error(repo):
    listed, unlisted = ["ops/a", "ops/b", "ops/c"], ["api/d", "api/e", "ops/f"]
    index = index_of(*listed) + "<br>\n" * 194
    repo.commit({f".memory/{stem}.md": note(stem[-1]) for stem in listed + unlisted} | {INDEX: index})
    repo.fix("--select", "index", operation=["--unsafe-fixes"])
    assert "ops/f.md" in repo.read(INDEX) and "api/" not in repo.read(INDEX)
