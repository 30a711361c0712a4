"""Fetching the base of a private repository, from a server on the loopback interface."""

import base64
import os
import subprocess
from http.server import BaseHTTPRequestHandler, HTTPServer
from threading import Thread

import pytest


def header(token):
    return "Basic " + base64.b64encode(f"x-access-token:{token}".encode()).decode()


class PrivateGit(BaseHTTPRequestHandler):
    def do_GET(self):
        given = self.headers.get_all("Authorization", [])
        self.server.authorizations.append(given)
        body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        if given not in ([header("job-token")], [header("kept-token")]):
            self.send_error(403)
            return
        path, _, query = self.path.partition("?")
        request = {
            "PATH": os.environ["PATH"],
            "GIT_PROJECT_ROOT": str(self.server.folder),
            "GIT_HTTP_EXPORT_ALL": "1",
            "GIT_PROTOCOL": self.headers.get("Git-Protocol", ""),
            "REQUEST_METHOD": self.command,
            "PATH_INFO": path,
            "QUERY_STRING": query,
            "CONTENT_TYPE": self.headers.get("Content-Type", ""),
        }
        answer = subprocess.check_output(["git", "http-backend"], input=body, env=request)
        self.wfile.write(b"HTTP/1.0 200 OK\r\n" + answer)

    do_POST = do_GET


@pytest.fixture
def server(github):
    github.author.commit()
    github.check_out()
    with HTTPServer(("127.0.0.1", 0), PrivateGit) as server:
        server.folder, server.authorizations = github.folder, []
        server.url = f"http://127.0.0.1:{server.server_port}"
        github.clone.git("remote", "set-url", "origin", f"{server.url}/remote.git")
        github.variables |= {"GITHUB_SERVER_URL": server.url, "no_proxy": "127.0.0.1"}
        Thread(target=server.serve_forever, args=(0.01,)).start()
        yield server
        server.shutdown()


def push(github):
    return github.run("push", github.push_event(github.first), until="base")


def test_the_token_fetches_the_base_and_is_left_nowhere(github, server):
    config = (github.clone.path / ".git/config").read_text()
    job = push(github)
    assert job.outputs["base"] == github.first
    assert (github.clone.path / ".git/config").read_text() == config
    assert "job-token" not in job.log
    assert header("job-token") not in job.log


def test_credentials_that_the_checkout_kept_are_used_alone(github, server):
    github.clone.git("config", f"http.{server.url}/.extraheader", f"AUTHORIZATION: {header('kept-token')}")
    assert push(github).outputs["base"] == github.first
    assert all(given == [header("kept-token")] for given in server.authorizations)


def test_a_remote_outside_this_github_gets_no_token(github, server):
    github.variables["GITHUB_SERVER_URL"] = f"{server.url}/elsewhere"
    job = push(github)
    assert server.authorizations == [[]]
    assert job.outputs["base"] == ""
    assert "old findings count too" in job.commands("warning")[0]


def test_the_token_fetches_the_files_that_a_partial_clone_lacks(github, server):
    before = github.author.git("rev-parse", "HEAD")
    github.author.commit({".memory/deploy.md": "# Deploy\n\nPush the tag.\n"})
    github.check_out(depth=0, path="partial", options=["--filter=blob:none"])
    github.clone.git("remote", "set-url", "origin", f"{server.url}/remote.git")
    run = {"event_name": "push", "event": github.push_event(before), "working_directory": "partial"}
    refused = github.run(**run, token="expired")
    assert (refused.failed_step, "partial clone" in refused.commands("error")[0]) == ("base", True)
    assert github.run(**run).failed_step is None
