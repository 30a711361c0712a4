import pytest

from support import github_token, index_of, note, password, tree

A, INDEX = ".memory/a.md", ".memory/MEMORY.md"
HOME = "/Users/" + "parceldev7"


@pytest.mark.parametrize(
    "keys",
    [
        "type: user",
        "TYPE: 'User'",
        "metadata:\n\ttype: user",
        "visibility: private",
        "private: true",
        "harness_only: yes",
    ],
)
def test_a_private_note_is_not_also_unindexed(repo, keys):
    repo.commit(tree(b=note("b")) | {A: note("a", keys=keys)})
    assert [finding.partition(":")[0] for finding in repo.findings()] == [f"private-note {A}"]


@pytest.mark.parametrize("keys", ["private: false", "type: user-guide", "owner:\n  type: user"])
def test_no_private_marker(repo, keys):
    assert repo.commit(tree(a=note("a", "About `type: user` notes (harness only).", keys=keys))).findings() == []


@pytest.mark.parametrize(
    "marker", ["(harness only)", "( Harness-Only )", "(HARNESS_ONLY)", "[harness  only]", "（harness only）"]
)
def test_a_harness_only_line_in_any_spelling_is_not_also_dead(repo, marker):
    repo.commit(tree(a=note("a")) | {INDEX: f"{index_of('a')}- [Hours](hours.md) {marker} — Fridays\n"})
    assert repo.findings() == [f"private-index-line {INDEX}:4"]


def test_a_marked_line_is_not_removed_without_its_note(repo):
    repo.commit(tree(a=note("a")) | {INDEX: f"{index_of('a')}- b.md (harness only)\n", ".memory/b.md": note("b")})
    assert repo.findings() == [f"private-index-line {INDEX}:4", "private-note .memory/b.md:1"]
    assert repo.fix() == b""
    repo.fix(operation=["--unsafe-fixes"])
    assert (repo.read(INDEX), (repo.root / ".memory/b.md").exists()) == (index_of("a"), False)


@pytest.mark.parametrize(
    ("before", "safe", "unsafe"),
    [
        ("cd {}/app, or `{}`", "cd ~/app, or `~`", None),
        ('cd "{}/app"', None, 'cd "/Users/user/app"'),
        ("echo 'in {}/app'", None, "echo 'in /Users/user/app'"),
        ("--out={}/app", None, "--out=/Users/user/app"),
        ("```sh\nls {}/app\n```", None, "```sh\nls /Users/user/app\n```"),
        ("Run `ssh box ls {}/app`", None, "Run `ssh box ls /Users/user/app`"),
        ("Pass --workdir {}/app", None, "Pass --workdir /Users/user/app"),
        ("See /home/" + "parceldev7/app", None, "See ~/app"),
        ("See `C:\\Users\\" + "parceldev7\\app`", "See `~\\app`", None),
        ("It's in {}/app", "It's in ~/app", None),
    ],
)
def test_a_tilde_is_written_only_where_a_shell_expands_it(repo, before, safe, unsafe):
    before = before.replace("{}", HOME)
    repo.commit(tree(a=note("a", before))).fix()
    assert repo.read(A) == note("a", safe or before)
    repo.fix(operation=["--unsafe-fixes"])
    assert repo.read(A) == note("a", unsafe or safe)


def test_a_path_that_explains_a_slug_is_not_safely_shortened(repo):
    text = note("a", f"`{HOME}/app` is stored as `{HOME.replace('/', '-')}-app`.")
    repo.commit(tree(a=text))
    assert [each["fix"]["safe"] for each in repo.report()["findings"]] == [False, False]


def test_archived_notes_and_other_text_files_get_the_privacy_rules_alone(repo):
    leak = f"[[gone]] {github_token()}\npassword: {password()}\n"
    repo.commit(
        tree(a=note("a"))
        | {".memory/archived/z.md": leak, ".memory/state.yml": leak, ".memory/x.png": b"\x89PNG\r\n\x1a\n\0\0\0\r"}
    )
    report = repo.report()
    assert [finding["rule"] for finding in report["findings"]] == ["secret", "password"] * 2
    assert report["skipped"] == [
        {"rule": "secret", "reason": "`.memory/x.png` is binary, so only its plain text was scanned"}
    ]


def test_a_redaction_leaves_valid_frontmatter_and_makes_no_link(repo):
    token = github_token()
    repo.commit(
        tree(
            a=note("a", f"{token}: ci.yml\n\nUse {token}(old).", f"{token} is the bot"), b=note("b", description=token)
        )
    ).fix()
    assert repo.findings() == []


def test_a_fingerprint_does_not_depend_on_the_secret(repo):
    prints = [
        repo.commit(tree(a=note("a", f"password: {password(seed)}"))).report()["findings"][0]["fingerprint"]
        for seed in "xy"
    ]
    assert prints[0] == prints[1]


def test_fingerprints_never_change(repo):
    """Code scanning stores them, so a new value would reopen every alert."""
    repo.commit(tree(a=note("a", f"[[gone]] [[gone]] {github_token()}")))
    assert [finding["fingerprint"] for finding in repo.report()["findings"]] == [
        "81ff75da4dec56ef65ad77c2625980fa",
        "26610325a5e718c88c9359d580b4ded4",
        "a35738a13feeee10255a15b405c71fd3",
    ]


def test_where_the_config_accepts_private_notes_they_need_an_entry_like_any_other(repo):
    repo.commit(tree(b=note("b")) | {A: note("a", keys="type: user"), ".memlint.toml": 'ignore = ["private-note"]\n'})
    assert repo.findings() == [f"unindexed-note {A}:1"]
