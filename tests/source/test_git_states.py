"""Git as it comes."""

import os

import pytest

from support import Repo, index_of, note, run_memlint, tree

A = ".memory/a.md"
BASE = tree(a=note("a", "[[old]] [m](../src/m.py)"), b=note("b")) | {"src/m.py": "", "lib/x.py": "x"}
CHANGE = {A: note("a", "[[old]] [m](../src/m.py)\n[[new]]")}
OLD, NEW = f"dangling-wikilink {A}:7", f"dangling-wikilink {A}:8"


def assert_reads_and_changes_nothing(repo):
    before = repo.contents()
    assert repo.findings() == repo.findings("--staged") == [OLD, NEW]
    assert repo.findings("--since", "HEAD") == repo.findings("--staged", "--since", "HEAD") == [NEW]
    assert repo.run("--extend-select", "freshness,index", "--propose", "--unsafe-fixes").status == 0
    assert repo.run("--graph").status == 0
    assert repo.contents() == before


def clone(origin, *options):
    origin.git("config", "uploadpack.allowFilter", "true")
    origin.git("clone", "--quiet", *options, origin.root.as_uri(), "../clone")
    return Repo(origin.root.parent / "clone")


@pytest.mark.parametrize(
    "command",
    [
        "status",
        "update-index --index-version 4",
        "update-index --split-index",
        "update-index --untracked-cache",
        "sparse-checkout set --sparse-index .memory",
        "sparse-checkout set --sparse-index lib",
        "checkout --quiet --detach",
        "config diff.renames copies",
        "config color.ui always",
        "config status.showUntrackedFiles no",
    ],
)
def test_repository_state(repo, command):
    repo.commit(BASE).stage(CHANGE).git(*command.split())
    assert_reads_and_changes_nothing(repo)


def test_stale_timestamps_do_not_refresh_the_index(repo):
    repo.commit(BASE).stage(CHANGE | {"lib/x.py": None, "lib/y.py": "x"})
    os.utime(repo.root / A, (1, 1))
    assert_reads_and_changes_nothing(repo)


@pytest.mark.parametrize("hash_name", ["sha1", "sha256"])
def test_a_file_that_is_only_intended_is_not_staged(tmp_path, hash_name):
    repo = Repo(tmp_path / "repo", f"--object-format={hash_name}").commit(BASE).stage(CHANGE)
    assert_reads_and_changes_nothing(repo)
    repo.write({".memory/c.md": note("c")}).git("add", "--intent-to-add", ".memory/c.md")
    assert repo.findings("--staged") == [OLD, NEW]


def test_autocrlf(repo):
    crlf = clone(repo.commit(BASE), "--config", "core.autocrlf=true")
    assert "\r\n" in crlf.read(A)
    assert_reads_and_changes_nothing(crlf.stage({A: CHANGE[A].replace("\n", "\r\n")}))


def test_a_linked_worktree(repo, tmp_path):
    repo.commit(BASE).git("worktree", "add", "--quiet", "../linked")
    assert_reads_and_changes_nothing(Repo(tmp_path / "linked").stage(CHANGE))


def test_a_shallow_clone_skips_what_needs_history(repo):
    shallow = clone(repo.commit(BASE).commit({"x": "1"}), "--depth=1").stage(CHANGE)
    assert_reads_and_changes_nothing(shallow)
    skipped = shallow.report("--select", "stale-note,removed-path")["skipped"]
    assert {each["rule"] for each in skipped if "shallow" in each["reason"]} == {"stale-note", "removed-path"}


def test_a_partial_clone_fetches_nothing(repo):
    repo.commit({".memory/first.md": note("b", "First.")}).commit({".memory/first.md": None} | BASE)
    partial = clone(repo, "--filter=blob:none").stage(CHANGE)
    assert_reads_and_changes_nothing(partial)
    before, done = partial.contents(), partial.run("--since", "HEAD~")
    assert (done.status, "partial clone" in done.error, partial.contents()) == (2, True, before)
    partial.git(*done.error.split("`")[-2].split()[1:])
    assert partial.run("--since", "HEAD~").status == 1


def test_notes_that_a_sparse_partial_clone_lacks_do_not_pass_in_silence(repo):
    partial = clone(repo.commit(BASE), "--filter=blob:none", "--sparse")
    before = partial.contents()
    assert {each.split()[0] for each in partial.findings()} == {"unreadable-note"}
    assert partial.findings("--staged", "--since", "HEAD") == []
    assert partial.contents() == before


def test_mid_merge(repo):
    repo.commit(tree(a=note("a", "One."))).git("branch", "topic")
    repo.commit({A: note("a", "[[ours]]")}).git("checkout", "--quiet", "topic")
    repo.commit({A: note("a", "Theirs.")}).git("checkout", "--quiet", "main")
    repo.git("merge", "topic", check=False)
    assert f"conflict-marker {A}:7" in repo.findings()
    assert repo.findings("--staged") == [OLD]


def add_submodule(repo, tmp_path, files, path):
    inner = Repo(tmp_path / "inner").commit(files)
    repo.git("-c", "protocol.file.allow=always", "submodule", "--quiet", "add", inner.root.as_uri(), path)


def test_a_submodule_is_not_entered_and_links_into_it_are_not_judged(repo, tmp_path):
    add_submodule(repo, tmp_path, tree(a=note("a", "[[gone]]")), "vendor")
    repo.stage(tree(a=note("a", "[v](../vendor) [x](../vendor/any.md)")))
    assert repo.findings() == repo.findings("--staged") == []


def test_a_tree_that_is_a_submodule_is_linted_when_named(repo, tmp_path):
    add_submodule(repo, tmp_path, tree(".", a=note("a", "[[gone]]", keys="type: user")), ".memory")
    assert "another repository" in repo.run().error
    assert repo.findings(".memory") == [f"private-note {A}:4", OLD]


@pytest.mark.parametrize(
    "name", ["new\nline", "caf\udce9", "-rf", "::error::x", "tab\there", 'q"uo\\te', ":(glob)*", "$(x) `y`", "\x1b[2J"]
)
def test_hostile_file_names(repo, name):
    path = f".serena/memories/{name}.md"
    repo.commit({path: "`mem:old`\n"}).stage({path: "`mem:old`\n`mem:new`\n"})
    for flags in (["--staged"], ["--extend-select=freshness", "--", path]):
        assert [each["line"] for each in repo.report("--since=HEAD", *flags)["findings"]] == [2]
    for output_format in ("text", "sarif", "gitlab", "markdown", "github"):
        done = repo.run("--format", output_format)
        assert (done.status, "\x1b" in done.text) == (1, False)
        commands = [line for line in done.text.splitlines() if line.lstrip().startswith("::")]
        assert len(commands) == (len(repo.report()["findings"]) if output_format == "github" else 0)


def test_without_git_on_the_path(repo, tmp_path):
    repo.commit(BASE).write(tree("../plain/.memory", a=note("a", "[[gone]]")))
    done = repo.run(env={"PATH": str(tmp_path)})
    assert (done.status, "Install git" in done.error) == (2, True)
    assert run_memlint(tmp_path / "plain", env={"PATH": str(tmp_path)}).status == 1


@pytest.mark.parametrize(
    ("damage", "env", "says"),
    [
        ({}, {"GIT_TEST_ASSUME_DIFFERENT_OWNER": "1"}, "dubious ownership"),
        ({".git/index": "not an index, but long enough to be read as one"}, {}, "index file corrupt"),
        ({".git/config": "[broken"}, {}, "bad config"),
        ({".git/HEAD": None}, {}, "not a git repository"),
    ],
)
@pytest.mark.parametrize("flags", [(), ("--pre-commit",)])
def test_a_git_failure_is_never_no_files(repo, damage, env, says, flags):
    done = repo.commit(BASE).write(damage).run(*flags, env=env | {"GIT_INDEX_FILE": ".git/index"})
    assert (done.status, says in done.error) == (2, True)


def test_a_note_that_cannot_be_looked_at_is_not_taken_for_deleted(repo):
    blob = repo.git("hash-object", "-w", "--stdin", data=b"Text.\n").stdout.decode().strip()
    repo.commit(tree()).git("update-index", "--add", "--cacheinfo", f"100644,{blob},.memory/{'n' * 300}.md")
    assert "unreadable-note" in {each.split()[0] for each in repo.findings()}


@pytest.mark.skipif(os.name == "nt" or os.geteuid() == 0, reason="no mode closes a folder to root, or on Windows")
def test_a_memory_folder_that_cannot_be_opened_is_a_git_failure(repo):
    (repo.write(BASE).root / ".memory").chmod(0)
    done = repo.run()
    (repo.root / ".memory").chmod(0o700)
    assert (done.status, "Permission denied" in done.error) == (2, True)


def test_a_lost_object_is_a_git_failure(repo):
    blob = repo.stage({".memory/MEMORY.md": index_of()}).git("rev-parse", ":.memory/MEMORY.md").stdout.decode().strip()
    done = repo.write({f".git/objects/{blob[:2]}/{blob[2:]}": None}).run("--staged")
    assert (done.status, "git fsck" in done.error) == (2, True)


def test_a_merge_base_in_a_folder_named_like_a_variable(tmp_path):
    repo = Repo(tmp_path / "$HOME").commit(tree(a=note("a")))
    repo.git("branch", "side")
    assert repo.commit({".memory/a.md": note("a", "[[gone]]")}).findings("--since", "side") == [
        "dangling-wikilink .memory/a.md:7"
    ]


def test_a_repository_of_another_user_gets_the_cause_and_the_remedy(repo):
    done = repo.commit(BASE).run(env={"GIT_TEST_ASSUME_DIFFERENT_OWNER": "1"})
    assert "another user owns it" in done.error
    assert f"`git config --global --add safe.directory {repo.root}`" in done.error


def test_a_lost_object_that_is_no_note_stops_nothing_else(repo):
    repo.commit(tree(a=note("a", "[[gone]]")) | {".memory/dump.json": "{}\n", "CLAUDE.md": "{}\n"})
    blob = repo.git("rev-parse", ":CLAUDE.md").stdout.decode().strip()
    (repo.root / ".git/objects" / blob[:2] / blob[2:]).unlink()
    assert repo.findings("--staged") == ["dangling-wikilink .memory/a.md:7", "unreadable-note .memory/dump.json:1"]
