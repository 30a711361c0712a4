"""`--harness`, and the trees that the privacy rules leave out."""

import json
import os
import re
import subprocess
from datetime import datetime

import pytest

from support import Repo, github_token, note, run_memlint, tree, write_files
from support.platforms import needs_posix

DRIFT = ["mirror-drift .memory/a.md"]
PERSONAL = note("a", f"Works from /Users/mokafor/app. {github_token()}", keys="type: user")


def rules(report):
    return sorted({each["rule"] for each in report["findings"] if each["severity"] != "info"})


def skipped(report):
    return {each["rule"]: each["reason"] for each in report["skipped"]}


def drift(repo, env, harness="auto"):
    return [each.rpartition(":")[0] for each in repo.findings("--harness", harness, env=env)]


def differing_copy(repo, folder):
    repo.write(tree(str(folder), a=note("a", "Changed since.")))
    return folder


def slug(root):
    return re.sub("[^A-Za-z0-9]", "-", str(root))


@pytest.fixture
def project(tmp_path):
    return Repo(tmp_path / "my_app.v2").commit(tree(a=note("a")))


@pytest.fixture
def env(tmp_path):
    return {"HOME": str(tmp_path), "CLAUDE_CONFIG_DIR": ""}


def test_a_named_folder(project, tmp_path, env):
    differing_copy(project, tmp_path / "copy")
    assert drift(project, env, "../copy") == drift(project, env, "~/copy") == DRIFT


def test_a_missing_folder_exits_2_even_with_no_tree(repo):
    done = repo.run("--harness", "nowhere")
    assert (done.status, "nowhere" in done.error) == (2, True)


def test_auto_finds_the_slug_from_any_worktree(project, tmp_path, env):
    differing_copy(project, tmp_path / ".claude/projects" / slug(project.root) / "memory")
    project.git("worktree", "add", "--quiet", "../linked")
    assert drift(project, env) == drift(Repo(tmp_path / "linked"), env) == DRIFT


def test_auto_finds_a_long_slug_by_its_start(tmp_path, env):
    project = Repo(tmp_path / ("deep" * 50)).commit(tree(a=note("a")))
    differing_copy(project, tmp_path / ".claude/projects" / f"{slug(project.root)[:200]}-1x2y" / "memory")
    assert drift(project, env) == DRIFT


@pytest.mark.parametrize(
    ("variables", "folder"),
    [
        ({"CLAUDE_MEMORY_DIR": "{home}/kept"}, "kept"),
        ({"CLAUDE_CONFIG_DIR": "{home}/config"}, "config/projects/{slug}/memory"),
        ({"CLAUDE_CONFIG_DIR": "{home}/config", "CLAUDE_CODE_PROJECT_DIR_NAME": "app"}, "config/projects/app/memory"),
        ({"CLAUDE_CODE_PROJECT_DIR_NAME": "app"}, ".claude/projects/{slug}/memory"),
    ],
)
def test_auto_honours_the_environment(project, tmp_path, env, variables, folder):
    differing_copy(project, tmp_path / folder.format(slug=slug(project.root)))
    assert drift(project, env | {name: value.format(home=tmp_path) for name, value in variables.items()}) == DRIFT


@pytest.mark.parametrize("first", range(3))
def test_auto_honours_the_nearest_settings(project, tmp_path, env, first):
    differing_copy(project, tmp_path / "kept")
    files = [".claude/settings.local.json", ".claude/settings.json", "../.claude/settings.json"]
    project.write(dict.fromkeys(files[:first], "{ not json"))
    project.write(dict.fromkeys(files[first:], json.dumps({"autoMemoryDirectory": "~/other"})))
    project.write({files[first]: json.dumps({"autoMemoryDirectory": "~/kept"})})
    assert drift(project, env) == DRIFT


def test_auto_without_a_folder_is_skipped(project, env):
    report = project.report("--harness", "auto", env=env)
    assert rules(report) == []
    assert "no private folder" in skipped(report)["mirror-drift"]


@pytest.mark.parametrize("root", [".serena/memories", ".claude/agent-memory/reviewer"])
def test_another_agent_s_tree_is_no_mirror(repo, tmp_path, root):
    report = repo.commit(tree(root, a=note("a"))).report("--harness", differing_copy(repo, tmp_path / "copy"))
    assert rules(report) == []
    assert ".memory/" in skipped(report)["mirror-drift"]


def test_only_the_root_tree_is_compared(project, tmp_path, env):
    project.commit(tree("pkg/.memory", c=note("c")))
    assert drift(project, env, differing_copy(project, tmp_path / "copy")) == DRIFT


@pytest.mark.parametrize(
    ("root", "reason"), [("../elsewhere", "outside the repository"), ("ignored/.memory", "git ignores")]
)
@pytest.mark.parametrize("inner", ["", "/a.md"])
def test_an_unpublished_tree_gets_only_the_rules_that_apply_everywhere(repo, root, reason, inner):
    report = repo.commit({".gitignore": "ignored/\n"}).write(tree(root, a=PERSONAL)).report(root + inner)
    assert rules(report) == ["secret"]
    assert reason in skipped(report)["home-path"]


def test_an_ignored_tree_that_is_tracked_is_published(repo):
    repo.commit(tree(a=PERSONAL)).commit({".gitignore": ".memory/\n"})
    assert rules(repo.report()) == ["home-path", "private-note", "secret"]


@pytest.mark.parametrize("root", [".claude/projects/-work-app/memory", ".claude/agent-memory/reviewer"])
@pytest.mark.parametrize("in_git", [False, True])
def test_the_private_folder_from_inside(tmp_path, env, root, in_git):
    Repo(tmp_path if in_git else tmp_path / "other").write(tree(str(tmp_path / root), a=PERSONAL))
    report = json.loads(run_memlint(tmp_path / root, "--format=json", env=env).output)
    assert rules(report) == ["secret"]
    assert "private folder" in skipped(report)["private-note"]


def test_local_memory_is_private_until_git_tracks_it(repo):
    repo.write(tree(".claude/agent-memory-local/reviewer", a=note("a")))
    assert rules(repo.report()) == []
    assert rules(repo.stage({}).report()) == ["private-note"]


def drift_message(repo, *arguments, **options):
    findings = repo.report("--harness", *arguments, **options)["findings"]
    return " ".join(each["message"] for each in findings if each["rule"] == "mirror-drift")


def save_time(path, day):
    moment = datetime.fromisoformat(f"{day}T12:00Z").timestamp()
    os.utime(path, (moment, moment))


@pytest.mark.parametrize(
    ("stated", "is_edited", "saved", "verdict"),
    [
        (("2026-03-01T09:00:00Z", "2026-03-01T10:00:00Z"), False, "2026-01-01", "private copy is newer, by `modified`"),
        (("2026-03-02", "2026-03-01"), False, "2026-09-01", "published copy is newer, by `modified`"),
        (("2026-03-01", "2026-03-01"), False, "2026-07-01", "private copy is newer, by commit time and file time"),
        (("soon", "2026-09-01"), False, "2026-05-01", "published copy is newer, by commit time and file time"),
        (("", ""), True, "2026-07-01", "published copy is newer, by file time"),
        (("", ""), True, "2026-08-01", "Nothing shows which is newer"),
    ],
)
def test_which_copy_is_newer(repo, stated, is_edited, saved, verdict):
    ours, theirs = (note("a", f"Side {side}.", keys=f"modified: {stated[side]}") for side in (0, 1))
    repo.commit(tree(a=ours), day="2026-06-01").write(tree("../copy", a=theirs))
    repo.write({".memory/a.md": ours + "More.\n" * is_edited})
    save_time(repo.root / ".memory/a.md", "2026-08-01")
    save_time(repo.root / "../copy/a.md", saved)
    message = drift_message(repo, "../copy")
    assert "`.memory/a.md`" in message and "`../copy/a.md`" in message and verdict in message
    patch = repo.run("--harness", "../copy", "--propose", "--unsafe-fixes").text
    assert ("is newer than the private copy" in patch) == verdict.startswith("published")


@needs_posix("a shell that expands `~` and `*`")
def test_it_names_the_private_folder_and_its_findings_without_the_account(tmp_path):
    home = tmp_path / "m.okafor"
    repo, env = Repo(home / "app").commit(tree(a=note("a"), b=note("b"))), {"HOME": str(home), "CLAUDE_CONFIG_DIR": ""}
    folder = home / ".claude/projects" / slug(repo.root) / "memory"
    repo.write(tree(str(folder), a=note("a", "Changed."), c=note("c")))
    assert "of its own" not in repo.run("--harness", "auto", env=env).error

    repo.write({str(folder / "c.md"): note("c", "[x](gone.md)")})
    done = repo.run("--harness", "auto", "--verbose", env=env)
    assert "okafor" not in done.text + done.error
    assert set(re.findall(r"`~/\.claude/projects/\S+-\*-app/memory/(\w)\.md`", done.text)) == set("abc")
    word = re.search(r"of its own \(1 error\); `memlint (.+)` shows", done.error)[1]
    shell = subprocess.run(["sh", "-c", f"printf %s {word}"], env=os.environ | env, capture_output=True, text=True)
    assert rules(repo.report(shell.stdout, env=env)) == ["dangling-link"]


def test_a_published_note_whose_private_copy_is_marked(repo, tmp_path):
    private = write_files(tmp_path / "private", {"a.md": note("a", keys="visibility: private")})
    (found,) = repo.commit(tree(a=note("a"))).report("--harness", private)["findings"]
    assert (found["rule"], found["path"]) == ("mirror-drift", ".memory/a.md")
    assert "is marked private" in found["message"]
