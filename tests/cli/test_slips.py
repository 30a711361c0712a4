"""What memlint says when a command or a config was probably meant otherwise."""

import pytest

from support import github_token, index_of, note, tree

HOOK = {"GIT_INDEX_FILE": ".git/index"}
ARTICLE = {"site/post.md": "# A post\n\nAbout kilns.\n"}


@pytest.fixture
def healthy(repo):
    return repo.commit(tree(core=note("core"), glaze=note("cone-six")) | ARTICLE)


@pytest.mark.parametrize(
    ("typed", "says"),
    [
        ("--dry-run", "never edits"),
        ("--exclude foo", "key of the config"),
        ("--json", "`--format json`"),
        ("--force", "see `memlint --help`"),
        ("--color yes", "use `auto`, `always` or `never`"),
        ("--select zebra", "`memlint --list-rules` lists them, and the nearest"),
        ("check .", "no subcommands; see `memlint --help`"),
        ("fix", "no subcommands; memlint never edits"),
        ("--propose fix.patch", "`--output fix.patch`"),
        ("--propose --only 89f194d1 02706fa8", "commas"),
        ("--select=links index", "commas"),
        ("--propose --rename card_x y", "give its path"),
        ("--propose --relink core long-gone", "dead target first"),
    ],
)
def test_a_slip_gets_help_and_no_wild_guess(healthy, typed, says):
    done = healthy.run(*typed.split())
    assert (done.status, says in done.error, "did you mean" in done.error) == (2, True, False), done.error


@pytest.mark.parametrize(
    ("typed", "guess"), [("--unsafe", "--unsafe-fixes"), ("summary", "--summary"), ("--propose --delete cone6", None)]
)
def test_a_guess_is_close(healthy, typed, guess):
    assert healthy.run(*typed.split()).error.partition("did you mean `")[2] == (f"{guess}`?\n" if guess else "")


def test_a_missing_path_gets_no_hint(healthy):
    assert healthy.run(".memory/x.md").error == "memlint: error: .memory/x.md: no such file or folder\n"


def test_a_hint_repeats_no_secret(healthy):
    assert github_token()[8:] not in healthy.run("--propose", f"{github_token()}.patch").error


def test_a_config_key_like_no_other_gets_the_list(healthy):
    error = healthy.write({".memlint.toml": "[rules]\n"}).run().error
    assert ("`ignore`" in error, "`severity`" in error, "did you mean" in error) == (True, True, False)


def test_a_suppression_of_no_rule_gets_no_wild_guess(repo):
    shown = repo.write(tree(a=note("a", "Fine. <!-- memlint: ignore MD013 -->"))).run().text
    assert ("--list-rules" in shown, "Did you mean" in shown) == (True, False)


@pytest.mark.parametrize("flag", ["--propose", "--graph", "--list-rules", "--explain=secret"])
def test_a_format_that_does_nothing_is_named_and_accepted(healthy, flag):
    done, plain = healthy.run(flag, "--format", "json"), healthy.run(flag)
    assert (done[:2], "--format has no effect" in done.error, "--format" in plain.error) == (plain[:2], True, False)


@pytest.mark.parametrize("flags", ["", "--propose", "--summary", "--graph"])
def test_a_folder_that_only_a_path_makes_a_tree(healthy, flags):
    error = healthy.run(".", *flags.split(), cwd="site").error
    assert (error.count("`site` is not a known memory folder"), "the 1 memory folder" in error) == (1, True)


@pytest.mark.parametrize("path", [".", ".memory", ".memory/core.md", "site"])
def test_a_known_or_configured_folder_needs_no_notice(healthy, path):
    assert healthy.write({".memlint.toml": '[[tree]]\npath = "site"\n'}).run(path).error == ""


def test_a_table_for_the_folder_above_a_tree(repo):
    table = '[[tree]]\npath = "site"\n'
    repo.commit(tree("site/.memory", a=note("a")) | ARTICLE | {".memlint.toml": table})
    assert "sets nothing for `site/.memory`" in repo.run().error
    assert repo.write({".memlint.toml": table + table.replace("site", "site/.memory")}).run().error == ""


@pytest.mark.parametrize("path", ["memlint.toml", ".memory/.memlint.toml", ".config/memlint.toml", ".memlint.yaml"])
def test_a_config_that_is_not_read(healthy, path):
    assert f"`{path}` is not read" in healthy.write({path: 'ignore = ["notes"]\n'}).run().error
    assert healthy.run("--config", path).error == ""


def test_a_config_far_from_any_tree_is_left_alone(healthy):
    assert healthy.write({"site/.memlint.toml": ""}).run().error == ""


@pytest.mark.parametrize("env", [HOOK, {}])
def test_a_passing_hook_has_no_such_notice(healthy, env):
    healthy.stage({"memlint.toml": "", "site/post.md": "# A post\n\n[Up](#nowhere)\n"})
    done = healthy.run("--pre-commit", "site", env=env)
    assert (done.status, "warning[" in done.text, done.error) == (0, True, "")


@pytest.mark.parametrize(
    ("path", "is_narrowed"), [("CLAUDE.md", True), (".memory/core.md", True), (".memory", False), (".", False)]
)
def test_the_report_says_when_a_path_narrows_it(healthy, path, is_narrowed):
    shown = healthy.write({"CLAUDE.md": "Be brief.\n"}).run(path).text
    assert (f"Findings are shown only for `{path}`." in shown) == is_narrowed


def test_quiet_shows_the_info_of_a_named_rule(repo):
    repo.write(tree(a=note("a", "It ships next week.")))
    for flag in ("--select", "--extend-select"):
        done = repo.run("-q", flag, "links,relative-date")
        assert (done.status, done.error, done.text.count("\n")) == (0, "", 1)
        assert done.text.startswith(".memory/a.md:7:10: info[relative-date] `next week`")
    assert repo.run("-q") == repo.run("-q", "--select", "freshness") == (0, b"", "")
    assert "info[" not in repo.run("--select", "relative-date").text
    repo.git("add", ".")
    assert repo.run("-q", "--pre-commit", "--select", "relative-date") == done
    assert repo.run("-q", "--pre-commit", "--select", "links") == (0, b"", "")


def test_a_patch_from_a_subfolder_warns_of_plain_git_apply(repo):
    repo.commit(tree(a=note("a", "[[A]]")) | ARTICLE)
    assert ["plain `git apply`" in repo.run("--propose", cwd=cwd).error for cwd in ("site", ".")] == [True, False]


def test_one_fix_settles_both_ends_of_a_moved_note(repo):
    repo.commit(tree(a=note("a"), b=note("b"))).git("mv", ".memory/a.md", ".memory/c.md")
    shown = repo.run("--pre-commit", env=HOOK).text
    assert ("2 new errors" in shown, "writes the safe fixes" in shown) == (True, True)
    assert b"1 fix to 1 file" in repo.fix("--staged", "--since", "HEAD")
    assert repo.read(".memory/MEMORY.md") == index_of("a", "b").replace("(a.md)", "(c.md)")
