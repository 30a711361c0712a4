"""Serves the repositories in a folder, and runs act against them. Start it in a network namespace of its own.

Arguments: that folder, then act's.
"""

import fcntl
import socket
import struct
import subprocess
import sys

from support.git_server import serve_git

SIOCSIFFLAGS, IFF_UP = 0x8914, 1
TOKEN = "job-token"

with socket.socket() as any_socket:
    fcntl.ioctl(any_socket, SIOCSIFFLAGS, struct.pack("16sH22x", b"lo", IFF_UP))

with serve_git(sys.argv[1], TOKEN) as server:
    addresses = [f"--env=GITHUB_{name}_URL={server.url}" for name in ("SERVER", "API", "GRAPHQL")]
    sys.exit(subprocess.call(["act", *sys.argv[2:], *addresses, f"--secret=GITHUB_TOKEN={TOKEN}"]))
