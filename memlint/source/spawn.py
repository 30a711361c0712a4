"""The cheapest way to ask git something. Importing `subprocess` costs half as much as starting Python."""

import os

GIT = ("git", "-c", "core.fsmonitor=false")
# No fetch from a partial clone's remote, no index refresh, and messages that can be matched.
QUIET_GIT = {
    "GIT_NO_LAZY_FETCH": "1",
    "GIT_ALLOW_PROTOCOL": "none",
    "GIT_OPTIONAL_LOCKS": "0",
    "GIT_TERMINAL_PROMPT": "0",
    "GIT_LITERAL_PATHSPECS": "1",
    "LC_ALL": "C",
}


def git_output(*arguments: str) -> bytes | None:
    """What git prints in the current folder. None, with no reason given, if it fails."""
    command, environment = [*GIT, *arguments], {**os.environ, **QUIET_GIT}
    try:
        if hasattr(os, "posix_spawnp"):
            return _spawned(command, environment)
        import subprocess

        done = subprocess.run(command, env=environment, capture_output=True)
    except OSError:
        return None
    return None if done.returncode else done.stdout


def _spawned(command: list[str], environment: dict[str, str]) -> bytes | None:
    reader, writer = os.pipe()
    streams = [(os.POSIX_SPAWN_DUP2, writer, 1), (os.POSIX_SPAWN_OPEN, 2, os.devnull, os.O_WRONLY, 0)]
    with open(reader, "rb", buffering=0) as pipe:
        try:
            process = os.posix_spawnp(command[0], command, environment, file_actions=streams)
        finally:
            os.close(writer)
        output = pipe.readall()
    return None if os.waitpid(process, 0)[1] else output
