import json
import re

import pytest

from support import Repo, note, run_memlint, tree

A = ".memory/a.md"
PATH, COMMAND = [f"removed-path {A}:7"], [f"removed-command {A}:7"]
STAGED = ("--staged", "--since", "HEAD")
SYMBOLS = ("--extend-select", "removed-symbol")
SCRIPT = "".join(f"echo step {number}\n" for number in range(30))
PACK, NO_PACK = {"tools/pack.sh": SCRIPT, "tools/keep": "k\n"}, {"tools/pack.sh": None}
RUN = "Run `tools/pack.sh`."


def citing(text):
    return tree(a=note("a", text))


def levels(repo, *arguments):
    return [each["severity"] for each in repo.report(*arguments)["findings"] if each["rule"].startswith("removed-")]


def scripts(*names):
    return json.dumps({"scripts": dict.fromkeys(names, "true")})


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (RUN, ["warning"]),
        ("Run **tools/pack.sh** once a parcel is deleted.", ["warning"]),
        ("The van was replaced. Run `tools/pack.sh`.", ["warning"]),
        ("`tools/pack.sh` and `tools/x.sh` have been deleted.", []),
        ("We no longer use `tools/pack.sh`.", []),
        ("~~Run `tools/pack.sh`~~", []),
        (f"~~~\n{'crate ' * 50}\n~~~\n{RUN}", ["warning"]),
        ("`tools/pack.sh` used to build crates.", []),
        ("`tools/pack.sh` is used to build crates.", ["warning"]),
        ("- `tools/pack.sh`: used to build crates", ["warning"]),
        ("See `vendor/tools/pack.sh` and `tools/never.sh`.", []),
        (f"**Files updated:**\n- `tools/pack.sh`: quoting\n\n{RUN}", ["info", "warning"]),
        (f"## Main changes\n\n### Packing\n\n{RUN}\n\n## Making changes\n\n{RUN}", ["info", "warning"]),
        ("Run `/tools/pack.sh`.", ["info"]),
        ("Run `./tools/pack.sh`.", ["warning"]),
        ("- Rewrote the quoting in `tools/pack.sh`", ["info"]),
        ("- Built by `tools/pack.sh`", ["warning"]),
        ("Crates are created with `tools/pack.sh`.", ["warning"]),
        (f"## What we shipped\n\n{RUN}\n\n## Recent fixes\n\n{RUN}", ["info", "info"]),
        ("See https://example.com/tools/pack.sh, `**/tools/pack.sh` and `/opt/tools/pack.sh`.", []),
        ("On 2026-01-04 we ran `tools/pack.sh`.", ["info"]),
        ("## Audit\n\n### Scripts\n\n`tools/pack.sh`\n\n## Usage\n\n`tools/pack.sh`", ["info", "warning"]),
    ],
)
def test_the_words_around_a_path(repo, text, expected):
    assert levels(repo.commit(citing(text) | PACK).commit(NO_PACK)) == expected


def test_a_note_named_for_a_pull_request_is_a_record(repo):
    notes = tree(pr41_crates=note("pr41_crates", RUN), expr2=note("expr2", RUN))
    assert sorted(levels(repo.commit(notes | PACK).commit(NO_PACK))) == ["info", "warning"]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("See `vans/route.py`.", ["info"]),
        ("See route.py for that.", ["info"]),
        ("Everything is in `vans/`.", ["info"]),
        ("NOTICE.txt has the terms.", ["info"]),
        ("```text\n├── route.py\n└── vans/main.py\n```", ["info", "info"]),
        ("See `main.py`, `boats/route.py` and `ans/route.py`.", []),
        ("The vans call `/vans/route.py`.", []),
        ("We deleted route.py.", []),
        ("See [route.py](https://example.com/r).", []),
    ],
)
def test_the_end_of_a_path_is_info_unless_something_still_ends_so(repo, text, expected):
    lost = {"fleet/vans/route.py": SCRIPT, "fleet/vans/main.py": "v\n", "NOTICE.txt": "n\n"}
    repo.commit(citing(text) | lost | {"fleet/boats/main.py": "b\n"}).stage(dict.fromkeys(lost))
    assert levels(repo, *STAGED) == levels(repo.commit({})) == expected


def test_the_end_of_a_path_needs_proof_too(repo):
    repo.commit(PACK).commit(NO_PACK).commit(citing("Run `pack.sh`."))
    assert levels(repo) == []


@pytest.mark.parametrize(("target", "expected"), [("tools/wrap.sh", "wrap.sh"), ("bin/wrap.sh", "bin/wrap.sh")])
def test_the_end_of_a_path_has_only_an_unsafe_fix(repo, target, expected):
    repo.commit(citing("Run `pack.sh`.") | PACK).commit(NO_PACK | {target: SCRIPT})
    assert repo.fix() == b""
    repo.fix(operation=["--unsafe-fixes"])
    assert repo.read(A) == note("a", f"Run `{expected}`.")


@pytest.mark.parametrize(("project", "old", "new"), [("", "./pack", "./wrap"), ("web/", "../pack", "../wrap")])
def test_a_path_with_dots_is_fixed_from_the_same_folder(repo, project, old, new):
    repo.commit({project + path: text for path, text in citing(f"Run `{old}`.").items()} | {"pack": SCRIPT})
    repo.commit({"pack": None, "wrap": SCRIPT}).fix()
    assert repo.read(project + A) == note("a", f"Run `{new}`.")


def test_a_folder_that_joined_its_parent_is_named_in_full(repo):
    files = {f"{name}.py": f"{name} = 1\n" for name in "ab"}
    repo.commit(citing("See `vans/`.") | {f"fleet/vans/{name}": text for name, text in files.items()})
    repo.commit(
        {f"fleet/vans/{name}": None for name in files} | {f"fleet/{name}": text for name, text in files.items()}
    )
    assert "Write `fleet`" in str(repo.report()["findings"])


def test_a_removal_counts_on_the_disk_in_the_index_and_in_history(repo):
    assert repo.commit(citing(RUN) | PACK).write(NO_PACK).findings() == PATH
    assert repo.stage({}).findings("--staged") == PATH
    assert repo.commit({}).findings() == PATH
    assert repo.findings(*STAGED) == []


@pytest.mark.parametrize(("ignored", "expected"), [("/made/stubs\n", ["info"]), ("/made/other\n", ["warning"])])
def test_a_folder_whose_files_are_all_ignored_now_may_be_built(repo, ignored, expected):
    repo.commit(citing("Import from `made/`.") | {"made/stubs/a.py": "a = 1\n"})
    assert levels(repo.commit({"made/stubs/a.py": None, ".gitignore": ignored})) == expected


@pytest.mark.parametrize("folder", ["(shop)", "[id]", "[[...rest]]", "(shop)/[id]"])
def test_a_route_folder_is_part_of_a_path(repo, folder):
    path = f"web/{folder}/view.tsx"
    repo.commit(citing(f"See `{path}`.") | {path: SCRIPT, "web/keep": "k\n"}).stage({path: None})
    assert repo.findings(*STAGED) == repo.commit({}).findings() == PATH


def test_a_placeholder_in_brackets_still_cites_its_folder(repo):
    repo.commit(citing("See `web/[name]/view.tsx`.") | {"web/cart/view.tsx": SCRIPT})
    assert repo.commit({"web/cart/view.tsx": None}).findings() == PATH


def test_a_change_may_cite_what_it_removes(repo):
    assert repo.commit(citing("Hello.") | PACK).stage(citing(RUN) | NO_PACK).findings(*STAGED) == []


def test_a_line_keeps_its_age_when_it_moves_and_is_doubted_when_reworded(repo):
    repo.commit(tree(b=note("b", RUN)) | PACK).commit(NO_PACK).commit({".memory/b.md": None} | citing(RUN))
    assert levels(repo) == ["warning"]
    assert levels(repo.commit(citing("Always run `tools/pack.sh`."))) == ["info"]


@pytest.mark.parametrize(("name", "expected"), [("fleet/vans", ["info"]), ("vans-north", ["info"]), ("boats", [])])
def test_a_line_that_comes_back_under_a_kindred_name_is_doubted(repo, name, expected):
    repo.commit(citing("Hello.") | {".memory/vans.md": note("vans", RUN)} | PACK).commit(NO_PACK)
    repo.commit({".memory/vans.md": None}).commit({f".memory/{name}.md": note("vans", RUN)})
    assert levels(repo) == expected


def test_a_removal_on_another_branch_is_later_than_the_line(repo):
    repo.commit(PACK, day="2026-01-01").git("checkout", "-qb", "side")
    repo.commit(NO_PACK, day="2026-02-01").git("checkout", "-q", "main")
    repo.commit(citing(RUN), day="2026-03-01").git("merge", "-q", "--no-edit", "side")
    assert repo.findings() == PATH


def test_a_chain_of_renames_is_followed(repo):
    repo.commit(citing(RUN) | PACK).commit(NO_PACK | {"bin/wrap.sh": SCRIPT + "exit\n"})
    repo.commit({"bin/wrap.sh": None, "ops/wrap.sh": SCRIPT + "exit\n"}).fix()
    assert repo.read(A) == note("a", "Run `ops/wrap.sh`.")


@pytest.mark.parametrize(
    "added",
    [
        {"copy/pack.sh": SCRIPT, "tools/pack.py": "print()\n"},
        {"one/pack.sh": SCRIPT, "two/pack.sh": SCRIPT},
        {"bin/pack.sh": SCRIPT[:280]},
    ],
)
def test_a_doubtful_successor_is_no_safe_fix(repo, added):
    repo.commit(citing(RUN) | PACK).stage(NO_PACK | added)
    assert (repo.findings(*STAGED), repo.fix(*STAGED)) == (PATH, b"")
    assert (repo.commit({}).findings(), repo.fix()) == (PATH, b"")


@pytest.mark.parametrize(("second", "expected"), [("lib/ui/b.py", "lib/ui/"), ("elsewhere/b.py", "src/ui/")])
def test_a_folder_is_renamed_only_if_its_files_go_to_one_place(repo, second, expected):
    files = {f"src/ui/{name}.py": f"{name} = 1\n" for name in "abc"}
    moved = {"lib/ui/a.py": "a = 1\n", second: "b = 1\n", "lib/ui/c.py": "c = 1\n"}
    assert repo.commit(citing("See `src/ui/`.") | files).commit(dict.fromkeys(files) | moved).findings() == PATH
    repo.fix()
    assert repo.read(A) == note("a", f"See `{expected}`.")


@pytest.mark.parametrize(
    ("text", "file", "before", "after", "expected"),
    [
        ("`pnpm ship`", "package.json", scripts("ship"), scripts("send"), COMMAND),
        ("`cd web && npm run ship:all`", "web/package.json", scripts("ship:all"), None, COMMAND),
        ("`yarn install`", "package.json", scripts("install"), scripts(), []),
        ("`npm run ship`", "package.json", scripts("ship"), "{broken", []),
        ("`make ship`", "Makefile", "ship pack: x\n", "pack: x\nship := 1\n", COMMAND),
        ("`make ship`", "Makefile", "ship:\n", "%:\n\ttrue\n", []),
        ("We; make ship models.", "Makefile", "ship:\n", "pack:\n", []),
        ("`just ship`", "justfile", "@ship to='x':\n  true\n", "send:\n  true\n", COMMAND),
        ("`just ship`", "justfile", "ship:\n  true\n", "alias ship := send\nsend:\n  true\n", []),
    ],
)
def test_tasks(repo, text, file, before, after, expected):
    repo.commit(citing(text) | {file: before}).stage({file: after})
    assert repo.findings("--pre-commit", env={"GIT_INDEX_FILE": ".git/index"}) == expected
    assert repo.commit({}).findings() == expected


@pytest.mark.parametrize(
    ("text", "other", "expected"),
    [
        ("`drain_queue()`", "", ["info"]),
        ("`QUEUE_URL`", "", ["info"]),
        ("`drain_queue`", "def drain_queue(): ...\n", []),
        ("`jobs.py::drain_queue`", "def drain_queue(): ...\n", ["info"]),
        ("`never_declared`", "", []),
    ],
)
def test_symbols(repo, text, other, expected):
    repo.commit(citing(text) | {"jobs.py": 'def drain_queue(): never_declared(os.environ["QUEUE_URL"])\n'})
    repo.stage({"jobs.py": "pass\n", "other.py": other})
    assert levels(repo, *STAGED, *SYMBOLS) == expected
    assert (levels(repo.commit({}), *SYMBOLS), levels(repo)) == (expected, [])


def test_the_hook_suggests_a_command_that_works_after_the_commit(repo):
    repo.commit(citing(RUN) | PACK).stage(NO_PACK | {"bin/pack.sh": SCRIPT})
    said = repo.run("--pre-commit", env={"GIT_INDEX_FILE": ".git/index"}).text
    repo.commit({}).fix(*re.search(r"`memlint (.*) --propose", said)[1].split())
    assert repo.read(A) == note("a", "Run `bin/pack.sh`.")


@pytest.mark.parametrize("option", ["--depth=2", "--filter=blob:none", "--filter=tree:0"])
def test_a_clone_without_all_history_says_so_and_fetches_nothing(repo, tmp_path, option):
    repo.commit(citing("Hello.")).commit(citing(RUN) | PACK).commit(NO_PACK)
    repo.git("config", "uploadpack.allowFilter", "true")
    repo.git("clone", "-q", option, repo.root.as_uri(), tmp_path / "clone")
    clone = Repo(tmp_path / "clone")
    before = clone.contents()
    assert "removed-path" in [each["rule"] for each in clone.report()["skipped"]]
    assert clone.findings() == ([] if "tree" in option else PATH)
    assert clone.contents() == before


def test_the_limit_on_commits_is_reported(repo):
    repo.commit(citing(RUN) | PACK).commit(NO_PACK).commit({".memlint.toml": "[limits]\nhistory-commits = 1\n"})
    assert "history-commits" in str(repo.report()["skipped"])


@pytest.mark.parametrize("cwd", [".", ".."])
def test_a_private_folder_is_judged_against_its_repository(repo, tmp_path, cwd):
    repo.commit(PACK).commit(NO_PACK)
    folder = tmp_path / ".claude/projects" / re.sub("[^A-Za-z0-9]", "-", str(repo.root)) / "memory"
    folder.mkdir(parents=True)
    (folder / "a.md").write_text(note("a", f"{RUN} See `tools/never.sh`."))
    found = repo.findings(folder, "--select", "removed-path", cwd=cwd)
    assert [each.rpartition("/")[2] for each in found] == ["a.md:7"]


@pytest.mark.parametrize("edited", [f"{RUN} Then tag.", f"First: {RUN}", "Use `tools/pack.sh`."])
def test_an_edit_that_is_not_committed_keeps_the_lines_age(repo, edited):
    repo.commit(citing(RUN) | PACK).commit(NO_PACK).write(citing(edited))
    assert levels(repo) == ["warning"]


def test_the_log_is_read_whatever_encoding_the_user_chose_for_it(repo):
    repo.commit(citing(RUN) | PACK).commit(NO_PACK).git("config", "i18n.logOutputEncoding", "UTF-16")
    assert levels(repo) == ["warning"]


def test_a_word_after_dot_slash_may_be_of_any_folder(repo):
    repo.commit(citing("Mount it with `-v ./crates:/data`.") | {"crates/a.txt": "a\n"}).commit({"crates/a.txt": None})
    assert levels(repo) == ["info"]


def test_a_path_that_is_now_ignored_is_not_called_deleted(repo):
    repo.commit(citing(RUN) | PACK).commit(NO_PACK | {".gitignore": "pack.sh\n"})
    (found,) = repo.report("--select", "removed-path")["findings"]
    assert found["severity"] == "info" and "git ignores that path now" in found["message"]


def test_judging_a_change_reads_no_log(repo, tmp_path):
    repo.commit(citing(RUN) | PACK).stage(NO_PACK)
    done = run_memlint(repo.root, *STAGED, env={"GIT_TRACE": str(tmp_path / "trace")})
    assert "removed-path" in done.text
    assert re.findall(r"built-in: git (ls-files|log)", (tmp_path / "trace").read_text()) == ["ls-files"]
