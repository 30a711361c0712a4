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
