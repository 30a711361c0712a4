"""A team's `[conventions]`."""

import json

import pytest

from support import github_token, index_of, note, password, run_memlint, tree

A, INDEX, CONFIG = ".memory/a.md", ".memory/MEMORY.md", ".memlint.toml"
NO_NPM = 'forbidden = { "npm install" = "Use pnpm." }'
ALL = f'required = ["owner"]\nvalues = {{ type = ["decision"] }}\nfile-names = ["adr-*.md"]\n{NO_NPM}'
BREACH = tree(a=note("a", "Run `npm install`."))
EACH = [f"file-name {A}:1", f"missing-field {A}:1", f"missing-field {A}:4", f"forbidden-text {A}:7"]


def ours(table, above=""):
    return {CONFIG: f"{above}\n[conventions]\n{table}\n"}


def test_each_key_turns_on_a_warning_that_says_what_the_team_expects(repo):
    found = repo.write(BREACH | ours(ALL)).report()["findings"]
    assert repo.findings() == EACH
    assert {each["severity"] for each in found} == {"warning"}
    for finding, expected in zip(found, ["`adr-*.md`", "`owner`", "Write `decision`.", "Use pnpm."], strict=True):
        assert expected in finding["message"]


def test_the_table_works_in_pyproject(repo):
    assert repo.write(BREACH | {"pyproject.toml": f"[tool.memlint.conventions]\n{ALL}\n"}).findings() == EACH


def test_a_tree_overrides_or_lifts_each_key(repo):
    own = '\n[[tree]]\npath = "docs/n"\n[tree.conventions]\nrequired = ["name"]\nfile-names = []\nforbidden = {}'
    repo.write(BREACH | tree("docs/n", a=note("a", "Run `npm install`.")) | ours(ALL + own))
    assert repo.findings() == [*EACH, "missing-field docs/n/a.md:4"]


def test_the_rules_are_chosen_raised_and_silenced_like_any_other(repo):
    repo.write(BREACH | ours(ALL, 'ignore = ["missing-field"]\n[severity]\nforbidden-text = "error"'))
    assert repo.findings() == [EACH[0], EACH[3]]
    assert repo.errors_by_rule() == {"forbidden-text": 1}
    assert repo.findings("--select", "links") == repo.findings("--ignore", "conventions") == []
    comments = "<!-- memlint: ignore-file file-name -->\n<!-- memlint: ignore forbidden-text -- quotes npm install -->"
    assert repo.write({A: note("a", f"{comments}\nRun `npm install`.")}).findings() == []


def test_they_replace_the_built_in_scheme(repo):
    text = "---\ntype: decision\nOwner: ops\nmood: calm\n---\n**Why:** Heat.\n\n**How to apply:** Wait.\n"
    repo.write(tree(**{"adr-1": text}) | ours(ALL, 'profile = "mirror"'))
    assert repo.findings(info=True) == ["extra-field .memory/adr-1.md:4"]


def test_a_memex_edge_is_read_as_written(repo):
    repo.write(tree(a=note("a", keys="people: [[a]]")) | ours('values = { people = ["[[a]]"] }'))
    assert repo.findings("--select", "missing-field") == []


def test_the_built_in_file_name_takes_the_teams_types(repo):
    repo.write(tree(decision_a=note("a", keys="type: decision")) | ours('values = { type = ["decision"] }'))
    assert repo.findings("--select", "file-name") == []


@pytest.mark.parametrize(
    ("keys", "has_owner"),
    [
        *((keys, True) for keys in ("OWNER: ops", "metadata:\n  owner: ops", "metadata: {owner: [ops], x: 1}")),
        *((f"owner:{value}", True) for value in (" 0", " false", " [ops]", "\n  - ops", "\n- ops\nx: 1", "\n  a: b")),
        *((f"owner:{value}", False) for value in ("", " ''", ' " "', " null", " ~", " []", " {}", " # who?", "\n  -")),
        ("x: &team ops\nowner: *team", True),
        ("owner:\n  - name: ops", True),
        ("owner:\nmetadata:\n  owner: ops", True),
        ("x: a: b\nowner:\n  - ops", True),
        ("x: a: b\nowner:\ny: z", False),
        ("review:\n  owner: ops", False),
    ],
)
def test_a_required_key_needs_a_value(repo, keys, has_owner):
    repo.write(tree(a=note("a", keys=keys)) | ours('required = ["Owner"]'))
    assert repo.findings("--select", "missing-field") == [f"missing-field {A}:1"] * (not has_owner)


@pytest.mark.parametrize(
    ("keys", "refused"),
    [
        ("other: x", []),
        ("level:", []),
        ("Level: HIGH # why not", []),
        ("level: [1, '2.50', True, yes, high]", []),
        ("level: false", ["false"]),
        ("level: 0", ["0"]),
        ("metadata:\n  level: low", ["low"]),
        ("level: [high, low, 3]", ["low", "3"]),
        ("level:\n  - high\n  - low\nother: x", ["low"]),
        ("level:\n- low\n- high\n- mid\nother: x", ["low", "mid"]),
        ("x: é: b\nlevel: [high, low]", ["low"]),
        ("level:\n  high: 1", ["level"]),
    ],
)
def test_each_value_must_be_allowed(repo, keys, refused):
    text = note("a", keys=keys)
    repo.write(tree(a=text) | ours('values = { LEVEL = ["high", 1, 2.5, true] }'))
    found, lines = repo.report("--select", "missing-field")["findings"], text.split("\n")
    assert [lines[each["line"] - 1][each["column"] - 1 : each["end_column"] - 1] for each in found] == refused
    assert all("`high`, `1`, `2.5` or `true`" in each["message"] for each in found)


@pytest.mark.parametrize(
    ("patterns", "refused"),
    [
        (["adr-*.md"], ["ops/b.md"]),
        (["/adr-*.md", "ops/"], []),
        (["./adr-*.md", ".memory/ops/adr-*"], ["ops/b.md"]),
        (["*.md", "!ops/*"], ["ops/adr-2.MD", "ops/b.md"]),
        (["ops/", "!b.md"], ["adr-1.md", "ops/b.md"]),
        (["!b.md"], ["ops/b.md"]),
        (["*memory*"], ["adr-1.md", "ops/adr-2.MD", "ops/b.md"]),
    ],
)
def test_file_names_are_patterns_from_the_trees_root(repo, patterns, refused):
    repo.write({f".memory/{name}": note(name) for name in ("adr-1.md", "ops/adr-2.MD", "ops/b.md")})
    repo.write(ours(f"file-names = {json.dumps(patterns)}"))
    assert repo.findings("--select", "file-name") == [f"file-name .memory/{name}:1" for name in refused]


def test_only_forbidden_applies_to_files_that_need_no_entry(repo):
    names = [".memory/2026-06-01.md", INDEX, ".memory/README.md", ".memory/logs/x.md", "MEMORY.md"]
    others = [".memory/archived/x.md", ".memory/x.sh", "CLAUDE.md"]
    repo.write(dict.fromkeys(names + others, "Run npm install.\n") | ours(ALL))
    assert repo.findings() == [f"forbidden-text {name}:1" for name in names]
    assert [each["rule"] for each in repo.report()["skipped"]] == ["file-name", "missing-field"]


def test_a_memory_bank_is_held_to_the_conventions(repo):
    repo.write({"memory-bank/brief.md": "A kiln.\n", "memory-bank/README.md": "Ours.\n"} | ours('required = ["owner"]'))
    assert repo.findings() == ["missing-field memory-bank/brief.md:1"]


@pytest.mark.parametrize(
    ("text", "lines"),
    [
        (note("a", "```sh\nnpm install\n```", "Why npm install"), [3, 8]),
        (note("a", "Run npm\ninstall.").replace("\n", "\r\n"), [7]),
        (note("a", "## On npm\nInstall it.\n\n```\nwhich npm\ninstall x\n```", keys="tool: npm\ninstall: no"), []),
    ],
)
def test_a_phrase_counts_anywhere_but_across_blocks(repo, text, lines):
    assert repo.write(tree(a=text) | ours(NO_NPM)).findings() == [f"forbidden-text {A}:{line}" for line in lines]


def test_a_phrase_is_shown_and_makes_no_binary_patch(repo):
    repo.commit(tree(a=note("a", "Run npm install, as in [[B]]."), b=note("b")) | ours(NO_NPM))
    assert "| Run npm install, as in" in repo.run("--select", "forbidden-text").text
    assert b"+Run npm install, as in [[b]]." in repo.fix()


@pytest.mark.parametrize("form", ["text", "json", "sarif", "markdown"])
def test_a_secret_beside_a_phrase_or_as_a_value_stays_masked(repo, form):
    body = f"TODO {github_token()} TODO\n\npassword: {password()}-todo-7Q"
    repo.write(tree(a=note("a", body, keys=f"type: [{github_token('other')}]")))
    repo.write(ours('values = { type = ["decision"] }\nforbidden = { TODO = "" }'))
    shown = repo.run("--ignore", "privacy", "--format", form).text.lower()
    assert "reword or remove it" in shown
    assert not any(secret[4:].lower() in shown for secret in (github_token(), github_token("other"), password()))
    assert repo.findings("--select", "forbidden-text") == [f"forbidden-text {A}:7"] * 2


def test_a_name_is_added_only_where_it_is_required(repo):
    repo.commit(tree(a="Five tries.\n") | ours('required = ["owner"]'))
    assert repo.fix() == b""
    assert repo.write(ours('required = ["name", "owner"]')).findings() == [f"missing-field {A}:1"] * 2
    repo.fix()
    assert repo.read(A) == "---\nname: a\n---\n\nFive tries.\n"


def test_a_fix_that_would_write_a_phrase_is_withheld(repo):
    unlisted = {".memory/c.md": note("c", description="Why npm install fails")}
    repo.commit(tree(a=note("a", description="Then: npm install"), b=note("b")) | unlisted | ours(NO_NPM))
    assert b"it would write `npm install`, which the team forbids" in repo.fix()
    assert repo.read(INDEX) == index_of("a", "b")
    assert 'description: "Then: npm install"' in repo.read(A)


def test_an_operation_says_that_it_breaks_a_convention(repo):
    repo.commit(tree(**{"adr-1": note("a")}) | ours('file-names = ["adr-*.md"]'))
    for name, warns in (("adr-2", False), ("other", True)):
        assert ("`file-name` gives 1 more warning" in repo.run("--propose", "--rename", "adr-1", name).text) == warns


def test_the_hook_blocks_only_what_a_commit_adds(repo):
    def hook(files):
        return repo.stage(files).run("--pre-commit", "--quiet", env={"GIT_INDEX_FILE": ".git/index"})

    strict = ours(ALL.replace('"owner"', '"owner", "description"'), '[severity]\nconventions = "error"')
    repo.commit(BREACH)
    assert hook(strict) == hook({A: BREACH[A] + "More.\n"}) == (0, b"", "")
    for text, new in (
        (BREACH[A] + "Then npm install.\n", "8:6: error[forbidden-text]"),
        (BREACH[A].replace("description:", "about:"), "1:1: error[missing-field] This note has no `description`"),
        (BREACH[A].replace("project", "other"), "4:7: error[missing-field]"),
    ):
        done = hook({A: text})
        assert (done.status, done.text.count("\n")) == (1, 1)
        assert done.text.startswith(f"{A}:{new}")


def test_a_rename_out_of_the_patterns_is_new(repo):
    repo.commit(tree(**{"adr-1": note("a")}) | ours('file-names = ["adr-*.md"]'))
    repo.stage({".memory/adr-1.md": None} | tree(a=note("a")))
    assert repo.findings("--staged", "--since", "HEAD") == [f"file-name {A}:1"]


def test_a_review_shows_a_convention_that_is_dropped(repo):
    repo.commit(BREACH | ours(ALL)).write(ours('required = ["owner"]'))
    shown = repo.run("--summary", "--since", "HEAD").text
    assert all(each in shown for each in ("conventions.forbidden", "npm install", "conventions.values.type"))


def test_the_agent_is_told_the_reason(repo):
    repo.commit(tree(a=note("a")) | ours(NO_NPM)).write(BREACH)
    event = {"hook_event_name": "PostToolUse", "cwd": str(repo.root), "tool_input": {"file_path": str(repo.root / A)}}
    done = run_memlint(repo.root, "--agent-hook", stdin=json.dumps(event).encode())
    assert done.status == 2
    assert "The team forbids `npm install`. Use pnpm." in done.error


@pytest.mark.parametrize(
    ("config", "said"),
    [
        ("[convention]", "did you mean `conventions`?"),
        ("conventions = 1", "`conventions` must be a table"),
        ('required = ["a"]', "`required` belongs in the `[conventions]` table"),
        ('[[tree]]\npath = ".memory"\nrequired = ["a"]', "`[tree.conventions]`"),
        ('[conventions]\nignore = ["secret"]', "`ignore` belongs above the `conventions` table"),
        ("[conventions]\nfile-names = ['{adr,run}-*.md']", "has no braces or regular expressions"),
        ("[conventions]\nfile-names = ['^adr-.+']", "has no braces or regular expressions"),
        ("[conventions]\nfile_names = []", "did you mean `file-names`?"),
        ('[conventions]\nrequired = "owner"', "`required` must be a list of strings"),
        ('[conventions]\nrequired = [""]', "`conventions.required` holds an empty string"),
        ('[conventions]\nvalues = ["a"]', "`conventions.values` must be a table of lists"),
        *((f"[conventions.values]\ntype = {bad}", "`conventions.values.type` must") for bad in ('"a"', "[]", "[[1]]")),
        ("[conventions]\nfile-names = ['a\\']", "`a\\` is not a pattern"),
        ('[conventions]\nforbidden = ["TODO"]', "must give each phrase a reason"),
        ('[conventions.forbidden]\nNode.js = "No."', "both in quotes"),
        ('[conventions.forbidden]\n" " = "No."', "`conventions.forbidden` holds an empty string"),
    ],
)
def test_a_bad_table_is_a_clear_error(repo, config, said):
    done = repo.write(BREACH | {CONFIG: config}).run()
    assert done.status == 2
    assert f"{CONFIG}: " in done.error
    assert said in done.error
