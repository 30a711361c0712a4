"""What the hook cannot check, it names; and a conflict is a file's only finding."""

import pytest

from support import Repo, github_token, index_of, note

COMMIT = {"env": {"GIT_INDEX_FILE": ".git/index"}}
IMAGE = b"GIF89a" + bytes(range(256))
NOTE = ".memory/a.md"


def conflict(ours, theirs):
    return f"<<<<<<< ours\n{ours}\n=======\n{theirs}\n>>>>>>> theirs\n"


@pytest.fixture
def repo(tmp_path):
    return Repo(tmp_path).commit({".memory/MEMORY.md": index_of("a"), NOTE: note("a")})


def blocked(repo):
    return [each.partition(":")[0] for each in repo.findings("--pre-commit", **COMMIT)]


def said(repo):
    done = repo.run("--pre-commit", **COMMIT)
    assert (done.status, done.output) == (0, b"")
    return done.error


@pytest.mark.parametrize("form", ["\0@ \n", "@\0", "start\n@\n" + "\0" * 500])
def test_a_stray_nul_hides_no_secret(repo, form):
    text = form.replace("@", github_token("nul"))
    repo.stage({".memory/run.log": text, NOTE: text})
    assert sorted(blocked(repo)) == [f"secret {NOTE}", "secret .memory/run.log", f"unreadable-note {NOTE}"]
    repo.fix()
    assert github_token("nul") not in repo.read(".memory/run.log")


def test_text_that_a_first_nul_turns_into_utf16_hides_no_secret(repo):
    assert blocked(repo.stage({NOTE: f"\0{github_token()}\n"})) == [f"encoding {NOTE}", f"secret {NOTE}"]


@pytest.mark.parametrize("tail", [b"See [[gone]] first.\n", b"Ask the kiln's owner\r\n"])
def test_utf8_appended_to_a_utf16_note_is_named_once(repo, tail):
    wide = note("a").encode("utf-16")
    repo.commit({NOTE: wide}).stage({NOTE: wide + tail})
    assert f"{NOTE} is UTF-16 and seems to have gained UTF-8 text" in said(repo)
    repo.commit({}).stage({NOTE: wide + tail + "\n窑炉温度很高，等到早上再开门。\n".encode("utf-16-le")})
    assert said(repo) == ""


def test_an_image_is_scanned_only_for_secrets_and_no_safe_fix_edits_it(repo):
    repo.stage({".memory/a.gif": IMAGE + f"\0By dmitri@{'kestrel-labs.io'} with {github_token()}\0".encode()})
    assert blocked(repo) == ["secret .memory/a.gif"]
    assert repo.run("--propose").output == b""


@pytest.mark.parametrize(
    ("rule", "old", "new"),
    [
        ("unreadable-note", IMAGE + b"1", IMAGE + b"2"),
        ("unreadable-note", "a" * 3000, "b" * 3000),
        ("conflict-marker", conflict(1, 2) + conflict(3, 4), conflict(1, 2) + conflict(3, 5)),
    ],
    ids=["binary", "too large", "conflict"],
)
def test_an_old_fault_is_new_when_its_content_changes(repo, rule, old, new):
    repo.commit({NOTE: old, ".memlint.toml": "[limits]\nmax-file-bytes = 2000\n"})
    assert blocked(repo.stage({".memory/other.txt": "x"})) == []
    assert blocked(repo.stage({NOTE: new})) == [f"{rule} {NOTE}"]


def test_a_conflict_in_code_counts_only_when_a_merge_brings_it(repo):
    example = f"```\n{conflict(1, 2)}```\n"
    repo.commit({NOTE: note("a", example)}).stage({NOTE: note("a", f"{example}\n```\n{conflict(3, 4)}```")})
    assert blocked(repo) == []
    repo.git("update-ref", "MERGE_HEAD", "HEAD")
    assert blocked(repo) == [f"conflict-marker {NOTE}"]


def test_other_text_files_have_conflicts_too(repo):
    repo.stage({".memory/state.json": conflict(1, 2), ".memory/prompt.txt": ">>>>>>> go on\n"})
    assert blocked(repo) == ["conflict-marker .memory/state.json"]


@pytest.mark.parametrize("entry", ["- [@](@.md) — x", "[@](@.md)", "- `@.md` — x", "| [@](@.md) | x |"])
def test_both_sides_list_notes_and_no_fix_edits_them(repo, entry):
    sides = conflict(entry.replace("@", "b"), entry.replace("@", "c") + "\n- [gone](gone.md)")
    repo.stage({f".memory/{name}.md": note(name) for name in "bcd"} | {".memory/MEMORY.md": index_of("a") + sides})
    assert blocked(repo) == ["conflict-marker .memory/MEMORY.md", "unindexed-note .memory/d.md"]
    assert repo.run("--propose", "--unsafe-fixes").output == b""


def test_resolving_a_conflict_makes_nothing_new(repo):
    repo.commit({NOTE: note("a", "[x](gone.md)\n\n" + conflict(1, 2))})
    assert blocked(repo.stage({NOTE: note("a", "[x](gone.md)\n\n1"), ".memory/new.txt": "x"})) == []


def test_a_missing_tree_is_named_on_any_commit(repo):
    repo.commit({".memlint.toml": '[[tree]]\npath = "lore"\n'})
    assert "`lore`" in said(repo.stage({"main.c": ""}))


def test_only_a_changed_binary_is_named(repo):
    repo.commit({".memory/old.gif": IMAGE}).stage({".memory/new.gif": IMAGE + b"1"})
    assert "new.gif" in said(repo) and "old.gif" not in said(repo)


def test_a_skipped_rule_is_named_when_memory_changes(repo):
    repo.commit({".memlint.toml": 'denied-terms-file = "absent.txt"\n'})
    assert said(repo.stage({".gitignore": "x\n"})) == ""
    assert "absent.txt" in said(repo.stage({NOTE: note("a", "More.")}))


@pytest.mark.parametrize("path", [".memory/team", "app/.memory"])
def test_a_changed_submodule_is_named(repo, path):
    for digit in "12":
        repo.git("update-index", "--add", "--cacheinfo", f"160000,{digit * 40},{path}")
        assert f"{path} is another repository" in said(repo)
        repo.git("commit", "-m", "Move it")
    repo.write({NOTE: note("a", "More.")}).git("add", NOTE)
    assert said(repo) == ""


def test_a_new_symlink_out_of_the_repository_is_named(repo):
    (repo.root / "app").mkdir()
    (repo.root / "app/.memory").symlink_to("../../elsewhere")
    assert "app/.memory is a symlink" in said(repo.stage({}))
