"""Private repositories behind `git http-backend`, on the loopback interface."""

import os
import subprocess
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, HTTPServer
from threading import Thread

from support.checkout import authorization


class PrivateGit(BaseHTTPRequestHandler):
    def do_GET(self):
        given = [each.replace("Basic ", "basic ") for each in self.headers.get_all("Authorization", [])]
        self.server.authorizations.append(given)
        body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        # Like GitHub, it refuses a second header.
        if given not in ([authorization(token)] for token in self.server.tokens):
            self.send_error(403)
            return
        path, _, query = self.path.partition("?")
        request = {
            "GIT_PROJECT_ROOT": str(self.server.folder),
            "GIT_HTTP_EXPORT_ALL": "1",
            "GIT_PROTOCOL": self.headers.get("Git-Protocol", ""),
            "REQUEST_METHOD": self.command,
            "PATH_INFO": path,
            "QUERY_STRING": query,
            "CONTENT_TYPE": self.headers.get("Content-Type", ""),
        }
        answer = subprocess.check_output(["git", "http-backend"], input=body, env=os.environ | request)
        self.wfile.write(b"HTTP/1.0 200 OK\r\n" + answer)

    do_POST = do_GET


@contextmanager
def serve_git(folder, *tokens):
    """The server has a `url`, and the `authorizations` that each request came with."""
    with HTTPServer(("127.0.0.1", 0), PrivateGit) as server:
        server.folder, server.tokens, server.authorizations = folder, tokens, []
        server.url = f"http://127.0.0.1:{server.server_port}"
        Thread(target=server.serve_forever, args=(0.01,)).start()
        try:
            yield server
        finally:
            server.shutdown()
