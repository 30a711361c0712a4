"""Whole runs of the action."""

import json
import re
import shutil
import sys
from pathlib import Path

import pytest
from markdown_it import MarkdownIt

from support import github_token

OLD_FAULT = {".memory/deploy.md": "# Deploy\n\nTag the commit, as in [[long-gone]].\n"}
NEW_FAULT = {".memory/build.md": "# Build\n\nRun make, then follow [[nowhere]].\n"}
WARNING = {".memory/build.md": "# Build\n\nRun make, then follow [the steps](deploy.md#nothing-like-it).\n"}


def counts(job):
    return tuple(int(job.outputs[name]) for name in ("errors", "warnings", "existing"))


def results(job):
    return json.loads(Path(job.outputs["sarif-file"]).read_bytes())["runs"][0]["results"]


def test_a_pull_request_from_installing_to_failing(github):
    """The real install step needs a package index."""
    trap = "raise SystemExit('a file of the checkout was run')\n"
    github.author.commit(OLD_FAULT | {f"{name}.py": trap for name in ("memlint", "venv", "pip", "runner", "json")})
    event = github.open_pull_request(NEW_FAULT)
    github.check_out("refs/pull/1/merge")
    github.variables |= {"PIP_TARGET": str(github.workspace / "target"), "PYTHONPATH": str(github.workspace)}
    job = github.run("pull_request", event, install=True)
    assert job.failed_step == "verdict", job.log
    assert job.context["steps.install.outputs.python"] != sys.executable
    assert counts(job) == (1, 0, 1)
    annotation, verdict = job.commands()
    assert annotation.startswith("::error file=.memory/build.md,line=3,")
    assert "1 finding fails" in verdict
    assert "[[nowhere]]" in job.summary
    assert "long-gone" not in job.summary
    assert [result["baselineState"] for result in results(job)] == ["new", "unchanged"]
    root = str(github.workspace.resolve())
    assert job.uploads == [{"sarif_file": job.outputs["sarif-file"], "checkout_path": root, "category": "memlint"}]
    assert github.clone.git("status", "--porcelain", "--ignored") == ""


def test_a_pull_request_is_not_blamed_for_what_main_broke_meanwhile(github):
    event = github.open_pull_request({"README.md": "Hello.\n"}, meanwhile=OLD_FAULT)
    github.check_out("refs/pull/1/merge")
    job = github.run("pull_request", event)
    assert (job.failed_step, counts(job), job.commands()) == (None, (0, 0, 1), [])


@pytest.mark.parametrize("options", [(), ("--filter=blob:none",)], ids=["shallow", "partial"])
def test_a_push_that_deletes_a_link_target_fails(github, options):
    github.author.commit({".memory/deploy.md": None, ".memory/MEMORY.md": "- [Build](build.md): how\n"}, count=3)
    github.check_out(options=options)
    job = github.run("push", github.push_event(github.first))
    assert (job.failed_step, counts(job)) == ("verdict", (1, 0, 0)), job.log
    assert job.summary.startswith("## Memory summary\n\n### What changed since")
    assert "| Removed | `.memory/deploy.md` |" in job.summary
    assert "| `.memory/build.md:3` | **error** `dangling-wikilink`" in job.summary


@pytest.mark.parametrize("depth", [1, 0], ids=["shallow", "whole"])
@pytest.mark.parametrize("commits", [1, 3])
def test_what_a_pull_request_removes_is_reported_at_any_depth(github, depth, commits):
    cited = "# Deploy\n\nRun `make ship`, which calls `tools/pack.sh`.\n\nIt needs `drain_queue`.\n"
    code = {"Makefile": "ship:\n\ttrue\n", "tools/pack.sh": "tar c .\n", "jobs.py": "def drain_queue(): ...\n"}
    github.author.commit(code | {".memory/deploy.md": cited, ".memlint.toml": 'extend-select = ["removed-symbol"]\n'})
    removal = {"Makefile": "all:\n\ttrue\n", "tools/pack.sh": None, "jobs.py": "def flush(): ...\n"}
    event = github.open_pull_request(removal, commits=commits)
    github.check_out("refs/pull/1/merge", depth=depth)
    job = github.run("pull_request", event)
    found = {result["ruleId"]: result["baselineState"] for result in results(job)}
    assert found == dict.fromkeys(["removed-command", "removed-path", "removed-symbol"], "new")
    assert len(job.commands("warning")) == 2
    assert "0 found, 1 removed" in job.summary
    assert "removed-" not in job.summary.partition("did not run")[2]


def test_a_clean_run_passes_and_still_uploads(github):
    github.check_out()
    job = github.run()
    assert (job.failed_step, counts(job), job.commands()) == (None, (0, 0, 0), [])
    assert (results(job), len(job.uploads), job.outputs["patch-file"]) == ([], 1, "")
    assert "No findings" in job.summary


def test_a_repository_without_memory_passes(github):
    github.author.git("rm", "--quiet", "-r", ".memory")
    github.author.commit()
    github.check_out()
    job = github.run()
    assert (job.failed_step, results(job)) == (None, [])


def test_a_download_without_git_history_is_linted_whole(github):
    github.author.commit(OLD_FAULT)
    github.check_out()
    shutil.rmtree(github.workspace / ".git")
    job = github.run("push", github.push_event(github.first))
    assert (job.failed_step, counts(job), len(job.commands("warning"))) == ("verdict", (1, 0, 0), 1)


def test_paths_with_spaces_and_shell_syntax(github):
    fault = "# A\n\nSee [[nowhere]].\n"
    names = ["my notes", "-dash $(touch pwned) 'é'"]
    github.author.commit(OLD_FAULT | {f"{name}/a note.md": fault for name in names} | {"my config.toml": ""})
    github.check_out(path="sub folder")
    job = github.run(paths="\n".join(names) + "\n", config="my config.toml", working_directory="sub folder")
    assert counts(job) == (2, 0, 0), job.log
    assert "::error file=my notes/a note.md,line=3," in job.log
    assert job.uploads[0]["checkout_path"] == str(github.clone.path.resolve())
    assert github.clone.git("status", "--porcelain") == ""


@pytest.mark.parametrize(
    ("files", "fail_on", "fails"),
    [
        (WARNING, "", False),
        (WARNING, "warning", True),
        (NEW_FAULT, "never", False),
        (WARNING | {".memlint.toml": 'fail-on = "info"\n'}, "", True),
        (WARNING | {".memlint.toml": 'fail-on = "info"\n'}, "error", False),
    ],
)
def test_fail_on_comes_from_the_input_or_else_the_config(github, files, fail_on, fails):
    github.author.commit(files)
    github.check_out()
    job = github.run(fail_on=fail_on)
    assert sum(counts(job)) == 1
    assert job.failed_step == ("verdict" if fails else None)


def test_a_refused_upload_is_a_notice(github):
    github.check_out()
    job = github.run(upload="failure")
    (command,) = job.commands()
    assert job.failed_step is None
    assert command.startswith("::notice")
    assert "security-events: write" in job.summary


def test_the_upload_can_be_turned_off(github):
    github.check_out()
    job = github.run(upload_sarif="false")
    assert (job.failed_step, job.uploads, job.commands()) == (None, [], [])


@pytest.mark.parametrize("name", ["paths", "config", "fail_on", "upload_sarif"])
def test_a_bad_input_fails_without_an_upload_that_would_close_alerts(github, name):
    github.check_out()
    job = github.run(**{name: "mistyped"})
    (command,) = job.commands("error")
    assert (job.failed_step, job.uploads) == ("lint", [])
    assert "mistyped" in command


def test_the_patch_applies_and_no_output_holds_a_secret(github):
    token = github_token()
    github.author.commit({".memory/deploy.md": f"# Deploy\n\nPush with {token} today.\n"})
    github.check_out()
    job = github.run()
    files = [Path(job.outputs[f"{name}-file"]).read_text(encoding="utf-8") for name in ("sarif", "json", "patch")]
    assert job.failed_step == "verdict"
    assert not any(token[4:] in text for text in (job.log, job.summary, *files))
    github.clone.git("apply", job.outputs["patch-file"])
    assert "[REDACTED]" in (github.workspace / ".memory/deploy.md").read_text()


@pytest.mark.skipif(sys.platform == "win32", reason="Windows allows no such name")
def test_a_file_name_cannot_issue_a_command(github):
    github.author.commit({".memory/a\n::add-mask::b ##[group]c.md": "# A\n\nSee [[##[group]d]] and [e](<::f::>).\n"})
    github.check_out()
    job = github.run()
    assert job.failed_step == "verdict"
    assert all(
        re.match("::(error|warning) (file|title)=", command) and "##[" not in command for command in job.commands()
    )


def test_an_oversize_review_is_cut_and_hides_no_finding(github):
    rules = "".join(f"- Never use dock {number} {'文字' * 150}\n" for number in range(1200))
    before = github.author.commit({".memory/docks.md": rules})
    github.author.commit({".memory/docks.md": "See [[nowhere]].\n"})
    github.check_out()
    job = github.run("push", github.push_event(before))
    assert len(job.summary.encode()) <= 1024 * 1024
    shown, _, after = re.split("</?details>", MarkdownIt().enable("table").render(job.summary))
    assert "Never use dock 0" in shown
    assert all(words in after for words in ("Cut short", "[[nowhere]]"))


def test_an_oversize_summary_is_cut_with_a_count(github):
    lines = "".join(f"See [[gone-NOTE-{number}]] {'文字' * 70}\n\n" for number in range(300))
    folder = "/".join(["長" * 80] * 3)
    github.author.commit({f"notes/{folder}/{number}.md": lines.replace("NOTE", str(number)) for number in range(4)})
    github.author.commit({".memlint.toml": 'select = ["dangling-wikilink"]\n'})
    github.check_out()
    job = github.run(paths="notes")
    left_out = int(re.search(r"least severe: ([\d,]+)", job.summary)[1].replace(",", ""))
    assert 1_000_000 < len(job.summary.encode()) <= 1024 * 1024
    assert job.summary.count("**error** `") + left_out == int(job.outputs["errors"]) == 1200
    assert Path(job.outputs["markdown-file"]).read_text(encoding="utf-8").count("**error**") == 1200
