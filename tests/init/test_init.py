import json
import re
import subprocess
import sys
import tomllib

import pytest
import yaml
from pre_commit.clientlib import load_config

from support import PROJECT, Repo, github_token, note, password, run_memlint, tree
from support.origin import COMMIT, GITHUB, from_git, install_record

CONFIG, WORKFLOW, GITLAB = ".pre-commit-config.yaml", ".github/workflows/memlint.yml", ".gitlab-ci.yml"
CLAUDE = ".claude/settings.json"
NOTES = tree(a=note("a"), b=note("b"))
CI = {".github/CODEOWNERS": "", GITLAB: "build:\n  script: [make]\n"}
OURS = {"repo": GITHUB, "rev": COMMIT, "hooks": [{"id": "memlint"}]}
SAVED_AS = {
    "clean": str.encode,
    "CRLF and BOM": lambda text: text.replace("\n", "\r\n").encode("utf-8-sig"),
    "no final newline": lambda text: text.rstrip("\n").encode(),
    "UTF-16": lambda text: text.encode("utf-16"),
}


@pytest.fixture(autouse=True)
def installed(monkeypatch, tmp_path):
    install_record(monkeypatch, tmp_path, from_git())
    return lambda record: install_record(monkeypatch, tmp_path / "other", record)


def init(repo, *arguments, **options):
    before = repo.contents()
    done = repo.run("--propose", "--init", *arguments, **options)
    assert done.status == 0, done.error
    assert repo.contents() == before
    if done.output:
        repo.git("apply", *{"--index" for each in arguments if each == "--staged"}, data=done.output)
    again = repo.run("--propose", "--init")
    assert (again.status, again.output) == (0, b"")
    return done


def patched(done):
    return set(re.findall(r"(?m)^diff --git a/(\S+)", done.text))


def manual(page, holding):
    blocks = re.findall(r"(?s)```\w+\n(.*?)```", (PROJECT / "docs" / page).read_text(encoding="utf-8"))
    block = next(block for block in blocks if holding in block)
    return yaml.safe_load(re.sub(r"(?<=rev: )main|(?<=memlint@)main", COMMIT, block))


def assert_passes_schema(repo, path):
    schema = "vendor.gitlab-ci" if path == GITLAB else "vendor.github-workflows"
    command = [sys.executable, "-m", "check_jsonschema", "--builtin-schema", schema, path]
    subprocess.run([*command, *["--data-transform=gitlab-ci"] * (path == GITLAB)], cwd=repo.root, check=True)


def assert_only_adds(old, new):
    rest = iter(new)
    assert all(byte in rest for byte in old)
    if b"\r" in old:
        assert new.count(b"\n") == new.count(b"\r\n")


def test_it_writes_what_the_manual_gives(repo):
    agents = {"CLAUDE.md": "", ".codex/config.toml": "", "GEMINI.md": "", ".cursor/rules/a.mdc": ""}
    done = init(repo.commit(NOTES | CI | agents))
    expected = {
        CONFIG: manual("hook.md", "repos:"),
        WORKFLOW: manual("ci.md", "merge_group"),
        GITLAB: yaml.safe_load(CI[GITLAB]) | manual("ci.md", "codequality"),
        CLAUDE: manual("agents.md", "Write|Edit"),
        ".codex/hooks.json": manual("agents.md", "apply_patch"),
        ".gemini/settings.json": manual("agents.md", "AfterTool"),
        ".cursor/hooks.json": manual("agents.md", "postToolUse"),
    }
    assert {path: yaml.safe_load(repo.read(path)) for path in patched(done)} == expected
    assert "binary" not in done.text
    assert all(step in done.error for step in ("`pre-commit install`", "`/hooks`", f'"git+{GITHUB}@{COMMIT}"'))
    load_config(str(repo.root / CONFIG))
    assert_passes_schema(repo, WORKFLOW)
    assert_passes_schema(repo, GITLAB)


def test_lefthook_gets_what_the_manual_gives(repo):
    assert patched(init(repo.commit({"lefthook.yml": "# Nothing yet\n"}))) == {"lefthook.yml"}
    assert yaml.safe_load(repo.read("lefthook.yml")) == manual("hook.md", "commands:")


def test_the_local_hook_is_the_published_one(repo, installed):
    installed(None)
    init(repo)
    [hook] = yaml.safe_load(repo.read(CONFIG))["repos"][0]["hooks"]
    [published] = yaml.safe_load((PROJECT / ".pre-commit-hooks.yaml").read_text())
    del published["description"], published["minimum_pre_commit_version"]
    assert hook == published | {"language": "system"}


@pytest.mark.parametrize("saved", SAVED_AS.values(), ids=SAVED_AS)
@pytest.mark.parametrize(
    "old",
    [
        "# Ours é\nrepos:\n  - repo: meta  # keep\n    hooks:\n      - {id: identity}\n",
        "repos:\n-   repo: meta\n    hooks:\n    -   id: identity\n\n# CI\nci:\n    autofix_prs: false\n",
        "---\n  repos:\n     - repo: meta\n       hooks: [{id: identity}]\n...\n",
        "repos:\n- repo: meta\n  hooks:\n  - id: identity\n    files: |\n      (?x)a\n      # b\n\nfail_fast: true\n",
        "x: &h [{id: identity}]\nrepos:\n- repo: meta\n  hooks: *h\n# - id: memlint\n",
        "repos: [{repo: meta, hooks: [{id: identity}]}]\nexclude: .memlint.toml\n",
        "{repos: [\n  {repo: meta, hooks: []},\n]}\n",
        "default_install_hook_types: [commit-msg]\nrepos: []  # none yet\n",
        "repos:\ndefault_install_hook_types:\n- pre-commit\n",
        "repos: []\n",
        "# Nothing yet\n",
        "",
    ],
)
def test_an_existing_config(repo, old, saved):
    init(repo.commit({CONFIG: saved(old)}))
    new, data = (repo.root / CONFIG).read_bytes(), yaml.safe_load(old) or {}
    types = [*dict.fromkeys([*data.get("default_install_hook_types", []), "pre-commit", "pre-merge-commit"])]
    assert yaml.safe_load(new) == data | {
        "repos": [*(data.get("repos") or []), OURS],
        "default_install_hook_types": types,
    }
    assert_only_adds(saved(old.replace("repos: []", "repos:")), new)


def test_an_entry_follows_its_neighbours_and_precedes_the_next_comment(repo):
    head = "default_install_hook_types: [pre-commit, pre-merge-commit]\nrepos:\n-   repo: meta\n    hooks: []\n"
    init(repo.commit({CONFIG: head + "# Speed\nfail_fast: true\n"}))
    entry = f"-   repo: {GITHUB}\n    rev: {COMMIT}\n    hooks:\n    -   id: memlint\n"
    assert repo.read(CONFIG) == head + entry + "# Speed\nfail_fast: true\n"


@pytest.mark.parametrize("saved", SAVED_AS.values(), ids=SAVED_AS)
@pytest.mark.parametrize("indent", [None, 2, 4, "\t"])
@pytest.mark.parametrize(
    "old",
    [
        {"model": "é 😀", "enabledPlugins": {"memlint@memlint": False}},
        {"hooks": {"Stop": [{"hooks": [{"type": "command", "command": "make"}]}], "PostToolUse": []}, "z": 1e3},
        {"a": 1, "hooks": {}},
    ],
)
def test_existing_settings(repo, old, indent, saved):
    written = saved(json.dumps(old, indent=indent) + "\n")
    init(repo.commit({CLAUDE: written}))
    new, hooks = (repo.root / CLAUDE).read_bytes(), old.get("hooks", {})
    added = {event: hooks.get(event, []) + ours for event, ours in manual("agents.md", "Write|Edit")["hooks"].items()}
    assert json.loads(new) == old | {"hooks": hooks | added}
    assert_only_adds(written, new)
    if indent and saved is str.encode:
        assert new.decode() == json.dumps(json.loads(new), indent=indent) + "\n"


@pytest.mark.parametrize("old", ["", "\n", "{}", "{\n}\n"])
def test_empty_settings(repo, old):
    init(repo.commit({CLAUDE: old}))
    assert json.loads(repo.read(CLAUDE)) == manual("agents.md", "Write|Edit")


@pytest.mark.parametrize(
    "files",
    [
        {CLAUDE: '{"enabledPlugins": {"memlint@memlint": true}}'},
        {CLAUDE: '{"hooks": {"Stop": [{"hooks": [{"command": "uv run memlint --agent-hook"}]}]}} // ours'},
        {".codex/config.toml": '[[hooks.Stop.hooks]]\ncommand = "memlint --agent-hook"\n'},
        {".github/workflows/ci.yaml": "jobs: {a: {steps: [{uses: acme/memlint@main}]}}\n"},
        {GITLAB: "include: .gitlab/notes.yml\n", ".gitlab/notes.yml": "notes: {script: [memlint]}\n"},
        {GITLAB: "include: [{local: /ci/*.yml}]\n", "ci/notes.yml": "notes: {script: [memlint]}\n"},
        {CLAUDE: json.dumps({"hooks": {"Stop": [{"command": "memlint", "args": ["--agent-hook"]}]}}, indent=2)},
        {"Jenkinsfile": "sh 'memlint'\n"},
        {"AGENTS.md": "Be brief.\n"},
    ],
)
def test_nothing_to_add(repo, files):
    done = init(repo.commit(NOTES | {CONFIG: "repos: [{repo: x, rev: y, hooks: [{id: memlint}]}]\n"} | files))
    assert (done.output, done.error) == (b"", "memlint: nothing to propose.\n")


@pytest.mark.parametrize(
    ("path", "old", "reason"),
    [
        (CLAUDE, '{\n  // ours\n  "a": 1\n}\n', "is not plain JSON"),
        (CLAUDE, '{"a": 1,}', "is not plain JSON"),
        (CLAUDE, '{"hooks": []}', "has a form"),
        (CLAUDE, '{"hooks": null}', "has a form"),
        (CLAUDE, "null", "has a form"),
        (CLAUDE, b"\xff\0\0\1\0", "is not text"),
        (".cursor/hooks.json", '{"version": 2}', "has a form"),
        (CONFIG, "repos: [\n", "is not valid YAML"),
        (CONFIG, "- repo: meta\n", "has a form"),
        (CONFIG, "shared: &all\n- repo: meta\nrepos: *all\n", "has a form"),
        ("lefthook.toml", "[pre-commit]\n", "is TOML"),
        (".husky/pre-commit", "#!/usr/bin/env node\n", "is not a shell script"),
        (WORKFLOW, "name: other\n", "holds another workflow"),
    ],
)
def test_a_file_that_is_left_alone(repo, path, old, reason):
    done = init(repo.commit(NOTES | {path: old}))
    assert path not in patched(done)
    assert re.search(rf"left {path} alone, since it {reason}.*\n(  \| .*\n)*  \| .*memlint", done.error)


@pytest.mark.parametrize("files", [{CLAUDE: "{}"}, {".claude/settings.local.json": "{}"}])
def test_ignored_settings(repo, files):
    done = init(repo.commit(files | {".gitignore": ".claude/\n"}))
    assert patched(done) == {CONFIG} and "is ignored by git" in done.error


@pytest.mark.parametrize(("link", "target"), [(CLAUDE, "../shared/settings.json"), (".claude", "shared")])
def test_symlinked_settings(repo, link, target):
    (repo.root / link).parent.mkdir(exist_ok=True)
    (repo.root / link).symlink_to(target)
    done = init(repo.commit({"shared/settings.json": "{}"}))
    assert patched(done) == {CONFIG} and "is a symlink" in done.error


@pytest.mark.parametrize("notes", [NOTES, {}])
@pytest.mark.parametrize("indent", [None, 2])
@pytest.mark.parametrize("env", [{"GH": github_token()}, {"DB_PASSWORD": password()}, {"ACME_API_KEY": password() * 2}])
def test_a_secret_beside_the_addition(repo, notes, indent, env):
    done = init(repo.commit(notes | {CLAUDE: json.dumps({"env": env}, indent=indent)}))
    assert next(iter(env.values()))[4:12] not in done.text + done.error
    assert json.loads(repo.read(CLAUDE)).keys() == {"env", "hooks"}


@pytest.mark.parametrize(
    ("old", "own"),
    [
        ("stages: [.pre, lint, ship]\n", {"stage": "lint"}),
        ("stages:\n- build\n- test\ndefault:\n  before_script: [npm ci]\n", {"before_script": []}),
        (".a:\n  script: [make]\n\nb:\n  script:\n    - !reference [.a, script]\n", {}),
    ],
)
def test_a_gitlab_job_fits_the_pipeline(repo, old, own):
    init(repo.commit({GITLAB: old}))
    assert repo.read(GITLAB).startswith(old)
    assert yaml.safe_load(repo.read(GITLAB)[len(old) :]) == {"memlint": manual("ci.md", "codequality")["memlint"] | own}
    assert_passes_schema(repo, GITLAB)


def test_a_github_remote_and_its_default_branch(tmp_path):
    repo = Repo(tmp_path / "repo", "--initial-branch=trunk").commit(NOTES)
    repo.git("remote", "add", "origin", "git@github.com:acme/app.git")
    init(repo)
    assert 'branches: ["trunk"]' in repo.read(WORKFLOW)


@pytest.mark.parametrize(
    ("url", "pinned", "uses"),
    [
        ("https://me:{}@github.com/acme/memlint.git", "https://github.com/acme/memlint.git", True),
        ("https://{}@github.com/acme/memlint/", "https://github.com/acme/memlint", True),
        ("ssh://git:{}@github.com/acme/memlint.git", "ssh://git@github.com/acme/memlint.git", True),
        ("ssh://{}@git.acme.dev:2222/memlint", "ssh://git.acme.dev:2222/memlint", False),
        ("https://git.acme.dev/acme/memlint?key={0}#{0}", "https://git.acme.dev/acme/memlint", False),
    ],
)
def test_the_pin_has_no_credential(repo, installed, url, pinned, uses):
    installed(from_git(url.format(password())))
    done = init(repo.commit(CI))
    assert password() not in done.text + done.error
    assert yaml.safe_load(repo.read(CONFIG))["repos"] == [OURS | {"repo": pinned}]
    assert (f"uses: acme/memlint@{COMMIT}" if uses else f'"git+{pinned}@{COMMIT}"') in repo.read(WORKFLOW)
    assert_passes_schema(repo, WORKFLOW)


@pytest.mark.parametrize(
    "record",
    [
        None,
        "{",
        {"url": "file:///src/memlint", "dir_info": {"editable": True}},
        {"url": "https://acme.dev/memlint.whl", "archive_info": {}},
        from_git("file:///src/memlint"),
        from_git(f"https://acme.dev/{github_token()}/memlint"),
        from_git("https://acme.dev/$(id)"),
        from_git() | {"subdirectory": "tools"},
    ],
)
def test_no_public_source(repo, installed, record):
    installed(record)
    done = init(repo.commit(NOTES | CI))
    assert patched(done) == {CONFIG} and "repo: local" in repo.read(CONFIG)
    assert f"left out the CI job in `{WORKFLOW}` and `{GITLAB}`" in done.error


def test_hooks_outside_the_repository(repo, tmp_path):
    repo.commit(NOTES).git("config", "core.hooksPath", tmp_path / "hooks")
    assert "`core.hooksPath` is set" in init(repo).error


@pytest.mark.parametrize("folder", [".githooks", ".github/hooks"])
def test_a_fresh_clone_of_a_team_with_its_own_hooks(repo, folder):
    done = init(repo.commit(NOTES | {f"{folder}/pre-commit": "#!/bin/sh\nmake lint\n", "a/b/hooks/pre-commit": ""}))
    assert patched(done) - {WORKFLOW} == {f"{folder}/pre-commit", f"{folder}/pre-merge-commit"}
    assert repo.read(f"{folder}/pre-commit") == "#!/bin/sh\nmemlint --pre-commit || exit\nmake lint\n"
    assert f"install the hooks of {folder}/" in done.error


def test_an_older_husky_keeps_its_opening(repo):
    opening = '#!/usr/bin/env sh\n. "$(dirname -- "$0")/_/husky.sh"\n\n'
    init(repo.commit({".husky/pre-commit": opening + "npm test\n"}))
    assert repo.read(".husky/pre-commit") == opening + "memlint --pre-commit || exit\nnpm test\n"


def test_from_a_subfolder_with_no_tree(repo):
    done = init(repo.commit({"src/a.py": ""}), cwd="src")
    assert patched(done) == {CONFIG}
    assert "no memory tree" in done.error and "git -C .. apply < fix.patch" in done.error


def test_with_other_operations_and_from_the_index(repo):
    init(repo.stage(NOTES | {CLAUDE: "{}"}), "--rename", "b", "c", "--init", "--staged")
    assert "name: c" in repo.read(".memory/c.md") and repo.read(CLAUDE).count('"Stop"') == 1


def test_refusals(repo, tmp_path):
    (tmp_path / "plain").mkdir()
    for done, cause in [
        (run_memlint(tmp_path / "plain", "--propose", "--init"), "needs a git repository"),
        (repo.run("--propose", "--init", tmp_path / "plain"), "a PATH leads outside"),
        (repo.run("--init"), "needs --propose"),
    ]:
        assert (done.status, done.output) == (2, b"") and cause in done.error


@pytest.mark.parametrize(
    ("path", "old", "written"),
    [
        (CONFIG, "exclude: ^tools/memlint/\nrepos: []\n", CONFIG),
        (CLAUDE, '{"permissions": {"allow": ["Bash(memlint --agent-hook)"]}}\n', CLAUDE),
        (".github/workflows/ci.yml", "env:\n  SKIP: mypy,memlint\n", WORKFLOW),
        (GITLAB, "lint:\n  script: SKIP=memlint pre-commit run -a\n", GITLAB),
    ],
)
def test_a_mention_is_no_set_up(repo, path, old, written):
    assert written in patched(init(repo.commit({path: old})))


def test_a_gitlab_job_fits_what_the_pipeline_includes(repo):
    included = {"ci/a.yml": "include: [ci/b.yml, .gitlab-ci.yml]\n", "ci/b.yml": "stages: [lint]\nbefore_script: [x]\n"}
    init(repo.commit({GITLAB: "include:\n  - template: Other.yml\n  - local: /ci/a.yml\n"} | included))
    job = yaml.safe_load(repo.read(GITLAB))["memlint"]
    assert (job["stage"], job["before_script"]) == ("lint", [])


def test_it_names_a_pipeline_for_which_it_has_no_job(repo):
    assert "left out a job in `Jenkinsfile`" in init(repo.commit({"Jenkinsfile": "sh 'make'\n"})).error


@pytest.mark.parametrize(
    ("package", "is_rival"),
    [
        ({"husky": {"hooks": {"commit-msg": "x", "pre-commit": "lint-staged"}}}, True),
        ({"simple-git-hooks": {"pre-commit": "lint-staged"}}, True),
        ({"scripts": {"pre-commit": "lint-staged"}}, False),
    ],
)
def test_a_hook_that_npm_installs_over_ours(repo, package, is_rival):
    done = init(repo.commit({"package.json": json.dumps(package, indent=2)}))
    assert ("the hook of package.json" in done.error) == is_rival


@pytest.mark.parametrize(("path", "holding"), [("prek.toml", "repos:"), ("lefthook.toml", "commands:")])
def test_the_lines_for_a_toml_file_are_toml(repo, path, holding):
    lines = re.findall(r"(?m)^  \| ?(.*)", init(repo.commit({path: "# Ours\n"})).error)
    assert tomllib.loads("\n".join(lines)) == manual("hook.md", holding)
