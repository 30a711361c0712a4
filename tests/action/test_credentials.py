"""Fetching the base of a private repository, from a server on the loopback interface."""

import pytest

from support.checkout import authorization
from support.git_server import serve_git


@pytest.fixture
def server(github, monkeypatch):
    """The workspace is as under `persist-credentials: false`."""
    github.author.commit()
    github.check_out(token=None)
    with serve_git(github.folder, "job-token", "kept-token") as server:
        github.clone.git("remote", "set-url", "origin", f"{server.url}/remote.git")
        github.variables["GITHUB_SERVER_URL"] = server.url
        monkeypatch.setenv("no_proxy", "127.0.0.1")
        yield server


def push(github):
    return github.run("push", github.push_event(github.first), until="base")


def test_the_token_fetches_the_base_and_is_left_nowhere(github, server):
    config = (github.clone.path / ".git/config").read_text()
    job = push(github)
    assert job.outputs["base"] == github.first
    assert (github.clone.path / ".git/config").read_text() == config
    assert "job-token" not in job.log
    assert authorization("job-token").split()[1] not in job.log


def test_credentials_that_the_checkout_kept_are_used_alone(github, server):
    github.workspace = github.folder / "with defaults"
    github.check_out(url=f"{server.url}/remote.git")
    server.authorizations.clear()
    assert push(github).outputs["base"] == github.first
    assert {tuple(given) for given in server.authorizations} == {(authorization("kept-token"),)}


def test_a_remote_outside_this_github_gets_no_token(github, server):
    github.variables["GITHUB_SERVER_URL"] = f"{server.url}/elsewhere"
    job = push(github)
    assert server.authorizations == [[]]
    assert job.outputs["base"] == ""
    assert "old findings count too" in job.commands("warning")[0]


def test_the_token_fetches_the_files_that_a_partial_clone_lacks(github, server):
    before = github.author.git("rev-parse", "HEAD")
    github.author.commit({".memory/deploy.md": "# Deploy\n\nPush the tag.\n"})
    github.check_out(depth=0, path="partial", token=None, options=["--filter=blob:none"])
    github.clone.git("remote", "set-url", "origin", f"{server.url}/remote.git")
    run = {"event_name": "push", "event": github.push_event(before), "working_directory": "partial"}
    refused = github.run(**run, token="expired")
    assert (refused.failed_step, "partial clone" in refused.commands("error")[0]) == ("base", True)
    assert github.run(**run).failed_step is None
