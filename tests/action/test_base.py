"""Which commit each event is compared with, from a clone of depth 1."""

import pytest

ZEROS = "0" * 40
GONE = "1234567890" * 4


def base(github, *event, **inputs):
    job = github.run(*event, until="base", **inputs)
    assert job.failed_step is None, job.log
    if commit := job.outputs["base"]:
        assert github.clone.git("merge-base", commit, "HEAD") == commit
    return commit


def test_a_merge_commit_is_compared_with_what_it_merged_into(github):
    github.author.commit(count=3)
    event = github.open_pull_request({}, commits=3)
    merged_into = event["pull_request"]["base"]["sha"]
    event["pull_request"]["base"]["sha"] = github.first
    github.check_out("refs/pull/1/merge")
    assert base(github, "pull_request", event) == merged_into
    assert github.clone.git("rev-list", "--count", "HEAD") == "3"


@pytest.mark.parametrize("name", ["pull_request", "pull_request_target"])
def test_a_head_checkout_is_compared_with_where_it_branched(github, name):
    fork = github.author.commit(count=2)
    event = github.open_pull_request({}, commits=4, later_commits=40)
    github.check_out("topic")
    github.variables["GITHUB_SHA"] = github.author.git("rev-parse", "HEAD" if name == "pull_request" else "main")
    assert base(github, name, event) == fork


def test_a_short_cut_to_an_older_common_commit_is_not_taken(github):
    author = github.author
    fork = author.commit()
    author.git("switch", "--quiet", "--create", "topic")
    head = author.commit()
    head = author.git("commit-tree", "-m", "b", "-p", head, "-p", github.first, "HEAD^{tree}")
    author.git("reset", "--quiet", "--hard", head)
    author.git("switch", "--quiet", "main")
    tip = author.git("commit-tree", "-m", "c", "-p", author.commit(count=5), "-p", github.first, "HEAD^{tree}")
    author.git("reset", "--quiet", "--hard", tip)
    github.check_out("topic")
    assert base(github, "pull_request", {"pull_request": {"base": {"sha": tip}, "head": {"sha": head}}}) == fork


def test_a_target_checkout_that_lacks_the_pull_request_is_pointed_out(github):
    event = github.open_pull_request({})
    github.check_out("main")
    job = github.run("pull_request_target", event, until="base")
    assert job.outputs["base"] == ""
    assert "not the pull request" in job.commands("warning")[0]


def test_a_merge_queue(github):
    github.author.commit(count=3)
    github.check_out()
    assert base(github, "merge_group", {"merge_group": {"base_sha": github.first}}) == github.first


@pytest.mark.parametrize("depth", [1, 0])
def test_a_push_of_several_commits(github, depth):
    before = github.author.commit(count=2)
    github.author.commit(count=5)
    github.check_out(depth=depth)
    assert base(github, "push", github.push_event(before)) == before


def test_history_that_the_job_fetched_is_kept(github):
    fork = github.author.commit(count=8)
    event = github.open_pull_request({})
    github.check_out("topic", depth=6)
    assert base(github, "pull_request", event) == fork
    assert int(github.clone.git("rev-list", "--count", "HEAD")) >= 6


def test_a_commit_that_the_job_made_does_not_stop_the_fetch(github):
    github.author.commit(count=2)
    github.check_out()
    github.clone.commit()
    assert base(github, "push", github.push_event(github.first)) == github.first


@pytest.mark.parametrize("before", [ZEROS, GONE])
def test_a_new_or_rewritten_branch_is_compared_with_the_default_branch(github, before):
    github.open_pull_request({}, commits=3, later_commits=3)
    github.check_out("topic")
    assert base(github, "push", github.push_event(before, "topic")) == github.first


@pytest.mark.parametrize("depth", [1, 0])
def test_a_force_push_is_compared_with_what_it_kept(github, depth):
    before = github.author.commit(count=3)
    github.author.git("push", "--quiet", "--mirror", str(github.remote.path))
    github.author.git("reset", "--quiet", "--hard", github.first)
    github.author.commit(count=3)
    github.check_out(depth=depth)
    assert base(github, "push", github.push_event(before)) == github.first
    assert depth or github.clone.git("rev-parse", "--is-shallow-repository") == "false"


@pytest.mark.parametrize(("before", "warnings"), [(ZEROS, 0), (GONE, 1)])
def test_the_default_branch_may_have_no_base(github, before, warnings):
    github.author.commit()
    github.check_out()
    job = github.run("push", github.push_event(before), until="base")
    assert (job.failed_step, job.outputs["base"], len(job.commands("warning"))) == (None, "", warnings)


def test_unrelated_histories_have_no_base(github):
    github.author.git("switch", "--quiet", "--orphan", "fresh")
    github.author.commit(count=3)
    github.check_out()
    assert base(github, "push", github.push_event(ZEROS, "fresh")) == ""


def test_other_events_and_none_have_no_base(github):
    github.author.commit()
    github.check_out()
    assert base(github, "workflow_dispatch") == ""
    assert base(github, "push", github.push_event(github.first), base="none") == ""


@pytest.mark.parametrize("ref", ["main", "origin/main", "refs/heads/main", "v1", "HEAD~3", "main~2"])
def test_the_input_names_a_base(github, ref):
    github.author.git("tag", "--annotate", "--message=v1", "v1")
    github.open_pull_request({}, commits=3, later_commits=2)
    github.check_out("topic")
    assert base(github, base=ref) == github.first


@pytest.mark.parametrize("ref", ["mian", "--upload-pack=false", "a\n::warning::b", "~1"])
def test_a_base_that_does_not_exist_fails(github, ref):
    github.check_out()
    job = github.run(base=ref)
    assert job.failed_step == "base"
    (command,) = job.commands()
    assert command.startswith("::error title=memlint::The input `base`")
