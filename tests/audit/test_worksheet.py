"""What the audit leaves out after a review or with `--since`, where it runs, and how it is printed."""

import json
import shlex
import subprocess
import sys

import pytest

from support.notes import github_token, note, password, tree
from support.repo import TODAY, run_memlint, write_files

CALL = "Call `warm_stone` first."
OVEN, COLD = {"src/oven.py": "def warm_stone(): ...\n"}, {"src/oven.py": "pass\n"}


def reviewed(day, text=CALL):
    return {".memory/a.md": note("a", text, keys=f"reviewed: {day}")}


@pytest.fixture
def baked(repo):
    return repo.commit(tree(a=note("a", CALL), b=note("b", "Call `never_was()`.")) | OVEN)


def test_a_review_clears_what_the_repository_held_then(baked):
    assert baked.change(COLD).change(reviewed("2026-06-02")).leads() == []
    assert baked.report("--audit")["notes"][-1]["reviewed"] == "2026-06-02"
    assert baked.change(reviewed("2026-06-02", f"{CALL}\nThen `cool_stone()`.")).leads()[0].startswith("8 unknown-name")


def test_a_review_does_not_clear_a_later_commit_of_the_same_day(baked):
    assert baked.change(reviewed("2026-06-02")).change(COLD).leads(kind="gone-name")


@pytest.mark.parametrize(("day", "clears"), [(TODAY, True), ("2026-06-05", False), ("2099-01-01", False)])
def test_an_uncommitted_review_clears_an_uncommitted_change_only_today(baked, day, clears):
    assert bool(baked.write(COLD | reviewed(day)).leads()) != clears


def test_since_gives_the_leads_of_the_change(baked):
    assert baked.report("--audit", "--since", "HEAD")["notes"] == []
    baked.write(COLD)
    assert baked.leads("--since", "HEAD", kind="gone-name")[0].endswith("in the uncommitted change.")
    assert baked.leads("--since", "HEAD", note="b") == baked.leads("--staged") == []
    assert baked.stage({}).leads("--staged", "--since", "HEAD")
    assert baked.change({}).leads("--since", "HEAD~") and not baked.leads("--since", "HEAD")


def test_since_gives_the_leads_of_a_new_line(baked):
    baked.write({".memory/b.md": note("b", "Call `never_was()`.\nOr `nor_this()`.")})
    assert baked.leads("--since", "HEAD", note="b") == ["8 unknown-name: no code has `nor_this`."]


def test_an_edit_with_no_subject_yet_leads_to_the_lines_that_name_it(baked):
    baked.write({"src/oven.py": "def warm_stone(heat): ...\n"})
    expected = "7 edited-code: the uncommitted change rewrote lines with `warm_stone` in `src/oven.py`."
    assert baked.leads("--since", "HEAD") == [expected]


@pytest.mark.parametrize("form", ["text", "markdown", "json"])
@pytest.mark.parametrize("padding", [0, 85])
@pytest.mark.parametrize("secret", [github_token(), f"password: {password()}"], ids=["token", "password"])
def test_a_subject_is_masked_and_inert(baked, form, padding, secret):
    baked.change(COLD, f"\x1b[2J ` <img src=x> {'a' * (padding - 15)} {secret} ##[error]")
    text = baked.run("--audit", "--format", form).text
    assert "gone-name" in text and secret.split()[-1][4:12] not in text and "\x1b" not in text and "##[" not in text
    assert form != "markdown" or "<img" not in "".join(text.split("`")[::2])


def test_a_secret_in_a_note_is_no_name(repo):
    repo.commit(tree(a=note("a", f"Use `{github_token()}`.")) | OVEN)
    assert repo.leads() == []


def test_outside_git_it_says_what_it_lacks(tmp_path):
    write_files(tmp_path, tree(a=note("a", "Call `warm_stones()`.\n\nTODO: bake")) | OVEN)
    done = run_memlint(tmp_path, "--audit")
    assert done.status == 0 and "not in a git repository" in done.text
    assert "7 unknown-name" in done.text and "9 open-work" in done.text


def test_a_shallow_clone_says_what_it_lacks_and_trusts_no_older_review(baked, tmp_path):
    baked.change(reviewed("2026-06-02")).change(COLD, day="2026-06-03")
    baked.git("clone", "--quiet", "--depth=1", baked.root.as_uri(), tmp_path / "shallow")
    text = run_memlint(tmp_path / "shallow", "--audit").text
    assert "git fetch --unshallow" in text and "no code has `warm_stone`" in text


def test_before_the_first_commit(repo):
    assert repo.stage(tree(a=note("a", "Call `never_was()`.")) | OVEN).leads("--staged")


def test_a_large_tree_fits_and_its_advice_gives_the_rest(repo):
    notes = {
        f"note-{at}": note(f"note-{at}", f"Call `step_{at}_{'x' * 200}()`.\n" + "Rest.\n" * 9) for at in range(300)
    }
    text = repo.commit(tree(**notes) | OVEN).run("--audit").text
    assert 15_000 < len(text) <= 20_000
    named, listed, everything = (shlex.split(line.partition(": memlint")[2]) for line in text.splitlines()[-3:])
    assert repo.run(*listed).text.count("\n== ") == 301
    assert repo.run(*everything).text.count("unknown-name") == 300
    own = repo.run(*named[:-1], *(f".memory/note-{at}.md" for at in range(150))).text
    assert own.count("\n== ") == own.count("unknown-name") == 150 and "(17 lines, 1 kB, 1 lead)" in own


def test_no_tree_is_still_valid_json(repo):
    done = repo.commit(OVEN).run("--audit", "--format", "json")
    assert (done.status, json.loads(done.output)["notes"]) == (0, []) and "no memory tree" in done.error


@pytest.mark.parametrize("flags", [("--format", "sarif"), ("--propose",), ("--summary",)])
def test_what_does_not_go_with_it(baked, flags):
    done = baked.run("--audit", *flags)
    assert done.status == 2 and "--audit" in done.error


def test_a_lint_does_not_load_it(baked):
    code = "import sys; from memlint.cli import main; main([]); sys.exit('memlint.audit' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code], cwd=baked.root, capture_output=True).returncode == 0


@pytest.mark.parametrize("form", ["text", "markdown"])
def test_the_summary_points_to_it(baked, form):
    assert "no claim that the notes are true" in baked.run("--summary", "--format", form).text


@pytest.mark.parametrize("is_committed", [False, True])
def test_a_review_that_is_only_respelled_clears_nothing_more(baked, is_committed):
    baked.change(reviewed(TODAY)).change(COLD)
    (baked.change if is_committed else baked.write)(reviewed(f"'{TODAY}'  # checked"))
    assert baked.leads(kind="gone-name")


@pytest.mark.parametrize("cited", ["oven_key_ref", "ovenMaster"])
def test_a_password_in_the_code_is_no_hint(repo, cited):
    value = "ovenMaster" + "77"
    repo.commit(tree(a=note("a", f"Set `{cited}`.")) | {"a.yml": "db:\n  password: oven_key_ref\n"})
    (lead,) = repo.change({"a.yml": f"db:\n  password: {value}\n"}).leads()
    assert cited in lead and value not in lead


def test_the_words_of_a_password_in_a_subject_are_not_listed(repo):
    repo.commit(tree(a=note("a", "The crusty walnut loaf needs a second rise.")) | OVEN)
    (lead,) = repo.change(COLD, "Second rise, password: " + "-".join(["crusty", "walnut", "9Loaf!"])).leads()
    assert lead.endswith("it shares `rise` and `second`.") and "walnut" not in lead


def test_a_note_that_cannot_be_read_is_named(baked):
    baked.write({".memory/b.md": b"\0\1\2"})
    (gap,) = baked.report("--audit")["gaps"]
    assert "`.memory/b.md`" in gap and gap in baked.run("--audit").text
    assert baked.report("--audit", ".memory/a.md")["gaps"] == []


def test_it_tells_of_an_edit_after_the_review(repo):
    reviewed = note("a", "Fold twice.", keys="reviewed: 2026-06-01")
    repo.commit(tree(a=reviewed))
    assert "reviewed 2026-06-01)" in repo.run("--audit").text
    repo.change({".memory/a.md": reviewed + "\nRest an hour.\n"})
    assert "reviewed 2026-06-01 and edited since)" in repo.run("--audit").text
