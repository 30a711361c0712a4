"""Which word of a command is its task, and what may still answer to a task that was removed."""

import json

import pytest

from support import note, tree


def package(scripts, **more):
    return json.dumps({"scripts": scripts} | more)


BEFORE = {
    "web/package.json": package({"lint": "true", "ship": "true", "tsc": "tsc -b"}),
    "Makefile": "lint:\nship:\n",
    "justfile": "lint:\n  true\nsend to:\n  true\nship:\n  true\n",
}
AFTER = {
    "web/package.json": package({"lint": "true"}),
    "Makefile": "lint:\n",
    "justfile": "lint:\n  true\nsend to:\n  true\n",
}
RUNS_IT = """
npm --prefix web run ship
npm run -w web --silent ship -- --fast
npm run tsc
pnpm --filter web ship
pnpm -r --filter="./web/**" run ship
pnpm -w ship
env CI=1 pnpm --store-dir /tmp/store ship
npm --registry https://npm.example run ship
sudo make ship
pnpm -F <package> ship
CI=1 NODE_OPTIONS="-a -b" pnpm -C web ship
yarn workspace web ship
yarn workspaces foreach -A run ship
bun --cwd web run ship
bun run --filter '*' ship
make -C web -j 4 ship
make -j$(nproc) TO="the quay" lint ship
make shipを使う
npx pnpm ship
npx -y pnpm@9.1 --filter web ship
corepack yarn workspace web ship
CI=1 timeout 60 cross-env TO=quay npm run ship
dotenv -e .env -- pnpm ship
docker compose exec -T web pnpm ship
nix develop -c just ship
pnpm exec make ship
pnpm recursive run ship
npm run "ship"
make -f mk/lint.mk ship
just quay::ship
just --set to quay ship
just -f justfile to=quay lint ship
""".strip().split("\n")
DOES_NOT = """
npm run -w ship lint
npm ship
pnpm --filter ship lint
pnpm --filter web exec ship
pnpm lint ship
pnpm tsc
yarn workspace ship lint
make -sC ship
make lint TO=ship
make lint > ship
make lint # ship
make ship-$(ARCH)
just send ship
npx ship
echo pnpm ship
cmake ship
apt-get install make ship
npm install -g pnpm ship
npm run make ship
make -f Makefile.docker ship
""".strip().split("\n")


def reported_lines(repo, text, after):
    repo.commit(tree(a=note("a", text)) | BEFORE).stage(AFTER | after)
    found = repo.findings("--staged", "--since", "HEAD")
    assert repo.commit({}).findings() == found
    lines = repo.read(".memory/a.md").split("\n")
    return [lines[int(each.rpartition(":")[2]) - 1].strip("`") for each in found]


@pytest.mark.parametrize("form", ["`{}`\n\n", "```sh\n{}\n```\n"])
def test_the_task_among_a_commands_words(repo, form):
    assert reported_lines(repo, "".join(map(form.format, RUNS_IT + DOES_NOT)), {}) == RUNS_IT


def test_a_command_goes_on_after_a_backslash(repo):
    assert reported_lines(repo, "```sh\npnpm --filter web \\\n  ship\n```", {}) == ["pnpm --filter web \\"]
    assert "`pnpm --filter web ship` runs" in repo.report()["findings"][0]["message"]


def test_prose_in_a_fence_names_no_targets(repo):
    assert reported_lines(repo, "```\nmake sure we ship\nmake lint    ship nothing without it\n```", {}) == []


@pytest.mark.parametrize("name", ["ship", "@harbour/ship", "@ship/cli", "ship-cli"])
def test_a_dependency_answers_where_the_tool_runs_binaries(repo, name):
    text = "`pnpm ship`\n`yarn run ship`\n`bun ship`\n`npm run ship`\n`pnpm run ship`"
    after = {"package.json": package({}, devDependencies={name: "1"})}
    assert reported_lines(repo, text, after) == ["npm run ship", "pnpm run ship"]


def is_reported(repo, command, before, after):
    repo.commit(tree(a=note("a", f"`{command}`")) | before).stage(after)
    return bool(repo.findings("--staged", "--since", "HEAD"))


NPM_LOCK = json.dumps({"packages": {"node_modules/harbour": {"bin": {"moor": "a.js", "ship": "b.js"}}}}, indent=2)
YARN_LOCK = '"harbour@npm:1":\n  bin:\n    moor: a.js\n    ship: b.js\n  dependencies:\n    sail: 1\n'


@pytest.mark.parametrize(
    "evidence",
    [
        {"package-lock.json": NPM_LOCK},
        {"bun.lock": '{"packages": {"harbour": ["harbour@1", "", { "bin": { "ship": "b.js" } }], "sail": []}}'},
        {"yarn.lock": YARN_LOCK},
        {"yarn.lock": YARN_LOCK.replace("\n", "\r\n")},
        {"cli/package.json": package({}, name="@harbour/ship", bin="b.js")},
        {"web/package.json": package({"go": "cross-env TO=quay ship sail"})},
    ],
)
@pytest.mark.parametrize("task", ["ship", "sail"])
def test_a_binary_need_not_be_named_like_its_package(repo, evidence, task):
    after = {"package.json": package({}, devDependencies={"harbour": "1"})} | evidence
    assert is_reported(repo, f"yarn {task}", {"package.json": package({task: "node a.js"})}, after) == (task == "sail")


@pytest.mark.parametrize("task", ["ship", "sail"])
def test_an_installed_binary_answers(repo, task):
    before = {".gitignore": "node_modules\n", "web/package.json": package({task: "node a.js"})}
    repo.commit(tree(a=note("a", f"`pnpm -C web {task}`")) | before)
    repo.write({"web/package.json": package({}), "web/node_modules/.bin/ship": "#!/bin/sh\n"})
    assert bool(repo.findings()) == (task == "sail")


@pytest.mark.parametrize(
    ("task", "dependency", "expected"),
    [("tsc", "typescript", False), ("ng", "@angular/cli", False), ("tsc", "react", True), ("dev", "dotenv", True)],
)
def test_an_abbreviation_of_a_dependency_may_be_its_binary(repo, task, dependency, expected):
    after = {"package.json": package({}, devDependencies={dependency: "1"})}
    assert is_reported(repo, f"pnpm {task}", {"package.json": package({task: "node a.js"})}, after) == expected


@pytest.mark.parametrize(
    ("script", "expected"),
    [("CI=1 ship -v", False), ("pnpm -r exec ship", False), ("dotenv -- ship", False), ("turbo run ship", True)],
)
def test_a_script_that_ran_its_namesake_shows_a_binary(repo, script, expected):
    before, after = {"package.json": package({"ship": script})}, {"package.json": package({})}
    assert is_reported(repo, "pnpm ship", before, after) == expected


@pytest.mark.parametrize(
    ("command", "expected"), [("pnpm setup", False), ("pnpm run setup", True), ("bun setup", True)]
)
def test_a_tools_own_command_answers(repo, command, expected):
    before, after = {"package.json": package({"setup": "true"})}, {"package.json": package({})}
    assert is_reported(repo, command, before, after) == expected


@pytest.mark.parametrize(("justfile", "expected"), [("mod ship\n", False), ("mod shipping\n", True)])
def test_a_just_module_answers(repo, justfile, expected):
    assert is_reported(repo, "just ship", {"justfile": "ship:\n  true\n"}, {"justfile": justfile}) == expected


@pytest.mark.parametrize(("source", "expected"), [("ship.c", False), ("src/ship.c", True)])
def test_makes_built_in_rule_answers(repo, source, expected):
    assert is_reported(repo, "make ship", {"Makefile": "ship:\n"}, {"Makefile": "lint:\n", source: "\n"}) == expected


@pytest.mark.parametrize(
    ("makefile", "may_answer"),
    [
        ("sh%:", True),
        ("%.o: %.c", False),
        (".DEFAULT:", True),
        ("JOBS = pack\nJOBS += ship\n$(JOBS):", True),
        ("$(shell ls jobs):", True),
        ("JOBS := $(notdir $(wildcard jobs/*))\n$(JOBS):", True),
        ("$(foreach job,$(JOBS),$(eval $(job): lint))", True),
        ("APP = van\n$(APP) $(OUT)/app:\n$(info note: x)", False),
        ("include $(KIT)/rules.mk", True),
        ("include jobs.inc", True),
        ("include mk/*.mk\n-include .env", False),
    ],
)
def test_a_make_rule_that_may_answer(repo, makefile, may_answer):
    after = {"Makefile": f"{makefile}\n", "mk/lint.mk": "lint:\n"}
    assert reported_lines(repo, "`make ship`", after) == ([] if may_answer else ["make ship"])
