import re

import pytest

from memlint.settings.limits import LIMIT_KEYS, Limits

from support import PROJECT, note, tree

A, OTHER = ".memory/a.md", "docs/notes/a.md"
FAULTY = note("a", "[[gone]]\n/Users/mokafor/app\nmira.okafor@acme.dev")
LINK, HOME, EMAIL = "dangling-wikilink", "home-path", "email-address"
WARNS = 'severity.note-too-large = "warning"\n'
TREE = '[[tree]]\npath = ".memory"\n'


def rules(repo, *arguments):
    return [each.split()[0] for each in repo.findings(*arguments)]


@pytest.fixture
def faulty(repo):
    return repo.write(tree(a=FAULTY))


@pytest.mark.parametrize(
    ("config", "flags", "found"),
    [
        ("", "", [LINK, HOME, EMAIL]),
        ('select = ["links"]', "", [LINK]),
        ('select = ["links"]\nextend-select = ["home-path"]', "", [LINK, HOME]),
        ('ignore = ["privacy"]', "", [LINK]),
        ('ignore = ["privacy"]\nextend-select = ["home-path"]', "", [LINK, HOME]),
        ('exclude = [".memory/a.md"]', "", []),
        ('exclude = [".memory/**", "!a.md"]', "--ignore index", [LINK, HOME, EMAIL]),
        ('allow = ["*@ACME.dev", "/Users/mokafor*"]', "", [LINK]),
        (f"{WARNS}limits.note-bytes = 110", "--select size", ["note-too-large"]),
        ('profile = "mirror"', "--ignore links,privacy", ["file-name", "note-shape"]),
        ('profile = "mirror"', "--profile dotmemory", [LINK, HOME, EMAIL]),
        ('ignore = ["links"]', "--select links", [LINK]),
        ('ignore = ["links"]', "--extend-select dangling-wikilink", [LINK, HOME, EMAIL]),
        ('ignore = ["links"]', "--ignore home-path", [EMAIL]),
        ('select = ["links"]', "--select home-path --select email-address", [HOME, EMAIL]),
        (f'{TREE}ignore = ["links"]', "", [HOME, EMAIL]),
        (f'{TREE}ignore = ["links"]', "--select links", [LINK]),
        (f'ignore = ["links"]\n{TREE}', "", [HOME, EMAIL]),
        (f'ignore = ["links"]\n{TREE}ignore = ["privacy"]', "", [LINK]),
        (f'ignore = ["links"]\n{TREE}extend-select = ["links"]', "", [LINK, HOME, EMAIL]),
        (f'allow = ["*@acme.dev"]\n{TREE}allow = []', "", [LINK, HOME, EMAIL]),
        (f'exclude = ["a.md"]\n{TREE}exclude = []', "", [LINK, HOME, EMAIL]),
        (f'{TREE}exclude = ["./a.md"]', "", []),
        (f'{TREE}exclude = [".memory/a.md"]', "", []),
        (f"{WARNS}limits.note-bytes = 110\n{TREE}limits.stale-days = 5", "--select note-too-large", ["note-too-large"]),
        (f"{WARNS}limits.note-bytes = 110\n{TREE}limits.note-bytes = 0", "--select note-too-large", []),
    ],
)
def test_layers(faulty, config, flags, found):
    assert sorted(rules(faulty.write({".memlint.toml": config}), *flags.split())) == sorted(found)


def test_a_rule_s_severity_wins_over_its_family_s(faulty):
    faulty.write({".memlint.toml": '[severity]\nhome-path = "error"\nprivacy = "info"\nlinks = "warning"'})
    assert [each["severity"] for each in faulty.report()["findings"]] == ["warning", "error", "info"]


def test_fail_on_yields_to_the_flag(faulty):
    faulty.write({".memlint.toml": 'fail-on = "never"'})
    assert (faulty.run().status, faulty.run("--fail-on", "error").status) == (0, 1)


def test_an_excluded_note_is_a_link_target_that_needs_no_entry(repo):
    repo.write(tree(a=note("a", "[[draft]] [d](drafts/d.md)")) | {".memory/drafts/d.md": note("draft", "[[gone]]")})
    assert repo.write({".memlint.toml": 'exclude = [".memory/drafts/**"]'}).findings() == []


@pytest.mark.parametrize("path", ["docs/notes", "./docs/notes/", "docs\\notes", "linked"])
def test_a_tree_is_added_with_its_own_keys(faulty, path):
    faulty.write(tree("docs/notes", a=FAULTY))
    (faulty.root / "linked").symlink_to("docs/notes")
    faulty.write({".memlint.toml": f"[[tree]]\npath = '{path}'\nprofile = 'throughline'\nselect = ['links']"})
    assert [each["profile"] for each in faulty.report()["trees"]] == ["dotmemory", "throughline"]
    assert faulty.findings()[3:] == [f"{LINK} {OTHER}:7"]


def test_a_configured_tree_that_git_ignores_is_mentioned(repo):
    repo.write(tree("notes", a=FAULTY) | {".gitignore": "notes\n", ".memlint.toml": '[[tree]]\npath = "notes"'})
    assert "name it as a PATH" in repo.run().error
    assert rules(repo, "notes") == [LINK]


@pytest.mark.parametrize(
    ("files", "flags", "found"),
    [
        ({"pyproject.toml": '[tool.memlint]\nselect = ["links"]'}, "", [LINK]),
        ({"pyproject.toml": '[[tool.memlint.tree]]\npath = ".memory"\nselect = ["links"]'}, "", [LINK]),
        (
            {"pyproject.toml": '[tool.memlint]\nselect = ["links"]', ".memlint.toml": 'select = ["home-path"]'},
            "",
            [HOME],
        ),
        ({"pyproject.toml": '[project]\ndependencies = ["agent-memlint"]'}, "", [LINK, HOME, EMAIL]),
        ({"pyproject.toml": "[broken"}, "", [LINK, HOME, EMAIL]),
        ({".memory/.memlint.toml": 'select = ["links"]'}, "", [LINK, HOME, EMAIL]),
        ({"ci/lint.toml": 'select = ["links"]', ".memlint.toml": "[broken"}, "--config ci/lint.toml", [LINK]),
        ({"ci/pyproject.toml": '[tool.memlint]\nselect = ["links"]'}, "--config ci/pyproject.toml", [LINK]),
    ],
)
def test_which_file_is_read(faulty, files, flags, found):
    assert rules(faulty.write(files), *flags.split()) == found


@pytest.mark.parametrize("codec", ["utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize("line_end", ["\r\n", "\r"])
def test_config_as_people_save_it(faulty, codec, line_end):
    faulty.stage({".memlint.toml": f'# café{line_end}select = ["links"]{line_end}'.encode(codec)})
    assert rules(faulty) == rules(faulty, "--staged") == [LINK]


def test_staged_reads_the_config_from_the_index(faulty):
    faulty.stage({".memlint.toml": 'select = ["links"]'}).write({".memlint.toml": 'select = ["home-path"]'})
    assert (rules(faulty, "--staged"), rules(faulty)) == ([LINK], [HOME])
    faulty.git("rm", "--cached", "--force", ".memlint.toml")
    assert rules(faulty, "--staged") == [LINK, HOME, EMAIL]


@pytest.mark.parametrize(
    ("config", "says"),
    [
        ("exlude = []", "`exclude`"),
        ("extend_select = []", "`extend-select`"),
        ('ignore = ["dangling-wikilnk"]', "`dangling-wikilink`"),
        ('profile = "thruline"', "`throughline`"),
        ('fail-on = "warn"', "`warning`"),
        ('severity.secrets = "error"', "`secret`"),
        ('severity.secret = "warn"', "`warning`"),
        ('severity.secret = "off"', 'ignore = ["secret"]'),
        ("severity.secret = 1", "must be a string"),
        ("limits.index_lines = 1", "`index-lines`"),
        ('limits.index-lines = "150"', "whole number"),
        ("limits.index-lines = true", "whole number"),
        ("limits.index-lines = -1", "whole number"),
        ("limits.similar-percent = 101", "0 to 100"),
        pytest.param("limits.index-lines = " + "9" * 5000, "not valid TOML", id="huge number"),
        ("limits = 3", "must be a table"),
        ("[limits]\nignore = []", "belongs above"),
        ('ignore = "secret"', "list of strings"),
        ("allow = [1]", "list of strings"),
        ("denied-terms-file = []", "must be a string"),
        ('denied-terms-file = "C:\\terms"', "control character"),
        ('[tree]\npath = ".memory"', "[[tree]]"),
        ('[[tree]]\nprofile = "claude"', "needs a `path`"),
        ('[[tree]]\npth = "x"', "`path`"),
        ('[[tree]]\npath = "../x"', "outside the repository"),
        ('[[tree]]\npath = "nowhere"', "`nowhere` is not a folder"),
        ('[[tree]]\npath = ".memory/a.md"', "is not a folder"),
        (TREE * 2, "two `[[tree]]`"),
        ("ignore = [", "not valid TOML"),
        pytest.param("a = " + "[" * 5000, "not valid TOML", id="deep nesting"),
        (b"PK\x03\x04\x14\x00\x00\x00", "not a text file"),
    ],
)
def test_a_fault_exits_2_and_says_what_to_write(faulty, config, says):
    done = faulty.write({".memlint.toml": config}).run()
    assert (done.status, done.output) == (2, b"")
    assert says in done.error
    assert ".memlint.toml" in done.error


@pytest.mark.parametrize("file", ["../terms.txt", "~/terms.txt"])
def test_denied_terms(repo, tmp_path, file):
    repo.write(
        tree(a=note("a", "Shipped for Bluefinch.\nclients")) | {".memlint.toml": f'denied-terms-file = "{file}"'}
    )
    env = {"HOME": str(tmp_path)}
    assert [each["rule"] for each in repo.report(env=env)["skipped"]] == ["denied-term"]
    repo.write({"../terms.txt": "\ufeff# clients\r\n\r\n bluefinch \r\n"})
    assert repo.findings(env=env) == [f"denied-term {A}:7"]
    assert "bluefinch" not in repo.run(env=env, cwd=".memory").text.lower()


def test_an_unreadable_terms_file_is_not_taken_for_an_absent_one(faulty):
    assert faulty.write({".memlint.toml": 'denied-terms-file = ".memory"'}).run().status == 2


def test_the_manual_lists_every_limit_with_its_default():
    section = (PROJECT / "docs/config.md").read_text(encoding="utf-8").partition("## `[limits]`")[2]
    listed = {key: int(value.replace(",", "")) for key, value in re.findall(r"^\| `(\S+)` \| ([\d,]+) ", section, re.M)}
    assert listed == {key: getattr(Limits(), field) for key, field in LIMIT_KEYS.items()}


def test_the_manual_s_example_is_valid(faulty):
    example = re.search(r"```toml\n(.*?)```", (PROJECT / "docs/config.md").read_text(encoding="utf-8"), re.S)[1]
    faulty.write(tree("docs/agent-notes", b=note("b")) | {".memlint.toml": example})
    assert rules(faulty) == [LINK]
