"""What the note or the repository itself gives reason to doubt is a warning, and its fix is unsafe."""

import pytest

from support import github_token, index_of, note, password, tree

THROWAWAY = "Kiln" + "@" + "1234"
DEAD = "- [Glazes](glazes.md) — recipes\n"


def verdicts(repo, *arguments):
    found = repo.report(*arguments)["findings"]
    return [(each["rule"], each["severity"], (each.get("fix") or {}).get("safe")) for each in found]


def holding(stem, text):
    return tree(**{stem: note(stem, text)})


@pytest.mark.parametrize(
    ("stem", "text", "severity"),
    [
        ("a", "The seed script gives the potter the password `{}`.", "warning"),
        ("a", "## Testing the shop\n\npassword: {}", "warning"),
        ("a", "## Development setup\n\npassword: {}", "warning"),
        ("local_setup", "password: {}", "warning"),
        ("a", "password: {}", "error"),
        ("a", "The latest password: {}", "error"),
        ("a", "## Testing the shop\n\nRun it.\n\n## Router\n\npassword: {}", "error"),
        ("a", "## Testing the shop\n\nOn staging, password: {}", "error"),
    ],
)
def test_a_throwaway_password_is_a_warning_only_among_tests(repo, stem, text, severity):
    repo.commit(holding(stem, text.format(THROWAWAY)))
    assert verdicts(repo) == [("password", severity, False)]
    assert THROWAWAY not in repo.run().text


@pytest.mark.parametrize(
    ("text", "address", "severity"),
    [
        ("## Test accounts\n\n- {}", "glazier@heronkiln.net", "warning"),
        ("## Test accounts\n\n- {}", "oona.brandt@heronkiln.net", "warning"),
        ("When a test fails, write to {}.", "oona@heronkiln.net", "error"),
    ],
)
def test_an_address_is_a_warning_where_the_note_says_that_no_person_has_it(repo, text, address, severity):
    repo.commit(holding("a", text.format(address)))
    assert verdicts(repo) == [("email-address", severity, False)]


@pytest.mark.parametrize(
    ("line", "severity"),
    [
        ("Drafts go in [scraps/](scraps/) -- not committed.", "warning"),
        ("Read [the log](firings.txt) before a firing (if it exists).", "warning"),
        ("Read [the log](firings.txt) for work that is not committed.", "error"),
        ("Read [the log](firings.txt): not committed work is lost.", "error"),
    ],
)
def test_a_link_that_says_its_target_may_be_missing_is_a_warning(repo, line, severity):
    assert verdicts(repo.commit(holding("a", line))) == [("dangling-link", severity, False)]


def test_a_note_that_calls_itself_obsolete_may_stay_unlisted(repo):
    repo.commit(holding("a", "Hot.")).stage({".memory/b.md": note("b", "Superseded by [[a]].")})
    assert verdicts(repo, "--pre-commit") == [("unindexed-note", "warning", False)]
    repo.commit({}).stage({".memory/b.md": note("b", "Cooler than [[a]].")})
    assert verdicts(repo, "--pre-commit") == [("unindexed-note", "error", True)]


@pytest.mark.parametrize(
    ("other", "severity"), [("2026-03-05", "info"), ("2026-03-04-again", "warning"), ("firings", "warning")]
)
def test_the_records_of_two_days_may_repeat_each_other(repo, other, severity):
    text = " ".join(f"Shelf {letter} held bowls." for letter in "abcdefghij")
    repo.commit({f".serena/memories/{stem}.md": text for stem in ("2026-03-04", other)})
    assert verdicts(repo) == [("duplicate-note", severity, None)]


def test_an_entry_for_a_note_to_come_is_kept(repo):
    repo.commit(holding("a", "Hot.") | {".memory/MEMORY.md": f"{index_of('a')}{DEAD[:-1]} (to be written)\n"})
    assert verdicts(repo) == [("dead-index-entry", "warning", False)]


def test_an_entry_is_not_safely_removed_where_git_would_have_left_its_note_out(repo):
    repo.commit(holding("a", "Hot.") | {".memory/MEMORY.md": index_of("a") + DEAD})
    assert verdicts(repo) == [("dead-index-entry", "error", True)]
    repo.commit({".gitignore": ".memory/\n"})
    assert verdicts(repo) == [("dead-index-entry", "error", False)]


def test_an_entry_is_safely_removed_from_a_tree_that_git_has_none_of(repo):
    repo.commit({".gitignore": ".memory/\n"})
    repo.write(holding("a", "Hot.") | {".memory/MEMORY.md": index_of("a") + DEAD})
    assert verdicts(repo, ".memory") == [("dead-index-entry", "error", True)]


def test_an_index_that_git_ignores_is_not_safely_created(repo):
    repo.commit({".memory/a.md": note("a"), ".gitignore": "MEMORY.md\n"})
    assert verdicts(repo) == [("missing-index", "warning", False)]


@pytest.mark.parametrize(("user", "severity"), [("kilnlog", "warning"), ("potter", "error")])
def test_a_plain_password_that_is_the_users_name_too_is_a_warning(repo, user, severity):
    repo.commit(holding("a", f"```\ndocker run -e DB_PASS{'WORD'}=kilnlog -e DB_USER={user} store\n```"))
    assert [found[:2] for found in verdicts(repo)] == [("password", severity)]


def test_a_path_in_a_drawn_box_is_not_safely_rewritten(repo):
    repo.commit(holding("a", "```\n│ bin/fire.sh │\n```") | {"bin/fire.sh": "echo heat\n"})
    repo.commit({"bin/fire.sh": None, "tools/fire.sh": "echo heat\n"})
    assert verdicts(repo) == [("removed-path", "warning", False)]


def test_no_note_is_suggested_for_a_link_to_another_kind_of_file(repo):
    repo.commit(tree(a=note("a", "[demo](glaze_mix_demo.py)"), glaze_mix_demos=note("glaze_mix_demos")))
    assert "Did you mean" not in repo.run().text
    assert repo.findings() == ["dangling-link .memory/a.md:7"]


def test_blank_space_above_frontmatter_is_not_called_a_comment(repo):
    repo.commit(tree(a="\xa0\n" + note("a")))
    assert "Move the text below" in repo.run().text


SERENA = ".serena/memories/core.md"
HOME = "Notes are in `/Users/" + "obrandt/kiln`."
PERSON = "oonabrandt77@" + "fastmail.com"


@pytest.mark.parametrize(
    ("text", "rule", "severity"),
    [
        ("## Test accounts\n\npassword: {password}", "password", "warning"),
        ("## Trial account\n\npassword: {password}", "password", "error"),
        ("The test phone is +44 20 7946 0321.", "phone-number", "warning"),
        ("`redis://kiln:{password}@127.0.0.1:6379`", "secret", "warning"),
        ("`redis://kiln:{password}@cache:6379`", "secret", "warning"),
        ("`redis://kiln:{password}@prod-cache:6379`", "secret", "error"),
        ("## Staging\n\n`redis://kiln:{password}@localhost:6379`", "secret", "error"),
        ("## Local set-up\n\n`redis://kiln:{password}@localhost.heronkiln.net`", "secret", "error"),
        ("## Local set-up\n\n{token}", "secret", "error"),
        (f"The field takes an address, such as {PERSON}.", "email-address", "warning"),
    ],
)
def test_what_a_test_or_local_set_up_lowers(repo, text, rule, severity):
    repo.commit(holding("a", text.format(password=password(), token=github_token())))
    assert verdicts(repo) == [(rule, severity, rule == "secret" and severity == "error")]


@pytest.mark.parametrize("mailbox", ["first_last", "new.user", "erika.mustermann", "user1.name", "tu.correo"])
def test_a_placeholder_is_no_address(repo, mailbox):
    assert verdicts(repo.commit(holding("a", f"Sign in as {mailbox}@heronkiln.net."))) == []


def test_an_authors_address_is_a_warning_from_their_first_commit_on(repo):
    repo.commit(holding("a", "Hot.")).stage(holding("a", f"Ask {PERSON}."))
    assert verdicts(repo) == [("email-address", "error", False)]
    assert repo.run("--staged", env={"GIT_AUTHOR_EMAIL": PERSON}).status == 0
    repo.git("commit", "--quiet", "-m", "Ask", f"--author=Oona <{PERSON.upper()}>")
    assert verdicts(repo) == [("email-address", "warning", False)]


@pytest.mark.parametrize(
    ("path", "keys", "severity"),
    [
        (SERENA, "type: user", "warning"),
        (SERENA, "type: user\nprivate: true", "error"),
        ("app/.memory/MEMORY.md", "type: user", "error"),
    ],
)
def test_a_user_note_may_be_shared_on_purpose(repo, path, keys, severity):
    assert verdicts(repo.commit({path: f"---\n{keys}\n---\nShort answers.\n"})) == [("private-note", severity, False)]


def test_a_home_path_is_info_outside_the_public_copy_unless_the_config_raises_it(repo):
    assert verdicts(repo.commit({SERENA: HOME})) == [("home-path", "info", False)]
    assert verdicts(repo, "--profile", "mirror", "--select", "home-path") == [("home-path", "error", True)]
    assert verdicts(repo.commit({".memlint.toml": 'severity.home-path = "error"'})) == [("home-path", "error", False)]


def test_a_large_note_is_a_warning_only_if_every_session_loads_it(repo):
    repo.commit({SERENA: "Heat. " * 6000})
    assert verdicts(repo) == [("note-too-large", "info", None)]
    assert verdicts(repo.commit({"CLAUDE.md": f"@{SERENA}\n"})) == [("note-too-large", "warning", None)]


def test_lovable_may_list_a_note_later(repo):
    index = "# Memory\n\n- [Kiln](mem://kiln) — heat\n"
    repo.commit(
        {f".lovable/memory/{name}.md": text for name, text in (("index", index), ("kiln", "Hot."), ("wax", "Soft."))}
    )
    assert verdicts(repo) == [("unindexed-note", "warning", False)]


@pytest.mark.parametrize(
    ("text", "severity"),
    [
        ("[[wood]] was deleted.", "warning"),
        ("~~[[wood]]~~", "warning"),
        ('Type "[[wood]]" to link.', "warning"),
        ("## Changelog\n\nSee [[wood]].", "error"),
        ("[[wood]] lists what was deleted.", "error"),
    ],
)
def test_the_stance_towards_a_dead_link(repo, text, severity):
    assert verdicts(repo.commit(holding("a", text))) == [("dangling-wikilink", severity, False)]


def test_a_record_says_why_it_is_info_and_the_config_does_not_raise_it(repo):
    repo.commit(holding("a", "## Changelog\n\nSee `bin/fire.sh`.") | {"bin/fire.sh": "echo heat\n", "bin/k": "k\n"})
    (found,) = repo.commit({"bin/fire.sh": None, ".memlint.toml": 'severity.removed-path = "error"'}).report()[
        "findings"
    ]
    assert found["severity"] == "info"
    assert "Only info, since `Changelog` in a heading marks a record of the past." in found["message"]


def test_a_sentence_about_a_namesake_retires_no_note(repo):
    repo.commit(holding("a", "An upgrade never replaces `docs/wood.md`.") | {".memory/wood.md": note("wood")})
    assert verdicts(repo) == [("unindexed-note", "error", True)]


@pytest.mark.parametrize(
    ("text", "severity"),
    [
        ("## Definition of done\n\nRun `tools/pack.sh`.", "warning"),
        ("Fixed weights for ranking are in `tools/pack.sh`.", "warning"),
        ("The installer replaces `tools/pack.sh` on every run.", "warning"),
        ("## Removed\n\n- `tools/pack.sh`", "info"),
        ("- `2026-03-04`: a fix went into `tools/pack.sh`.", "info"),
    ],
)
def test_only_a_record_lowers_a_stale_path(repo, text, severity):
    repo.commit(holding("a", text) | {"tools/pack.sh": "tar c src\n"})
    repo.commit({"tools/pack.sh": None, "tools/bundle.sh": "tar c src\n"})
    assert verdicts(repo) == [("removed-path", severity, severity == "warning")]
