"""The real agents, each set up as docs/agents.md says and run against the scripted model.

A scenario is a script: text for the model to say, and the lists of replies that an agent's `write`, `read`,
`shell`, `delegate` and `report` give.
"""

import functools
import json
import os
import shutil
import subprocess
import sys
import sysconfig
from typing import NamedTuple

from hosts import model_server
from hosts.model_server import URL

from support import PROJECT

PROMPT, SUBAGENT_PROMPT = "Do the main task.", "Do the side task."
KEY = "made-up"
_LOOPBACK_ONLY = ("unshare", "--net", "--map-root-user", "sh", "-c", 'ip link set lo up && exec "$@"', "sh")


@functools.cache
def _isolation():
    """The words that leave a command no network but its own loopback, if the system can do that."""
    is_possible = shutil.which("unshare") and subprocess.run([*_LOOPBACK_ONLY, "true"]).returncode == 0
    return _LOOPBACK_ONLY if is_possible else ()


def snippet(heading):
    section = (PROJECT / "docs/agents.md").read_text(encoding="utf-8").partition(f"\n## {heading}\n")[2]
    return section.partition("```json")[2].partition("```")[0]


class Session(NamedTuple):
    output: str
    # The main agent's requests as JSON text, in order: what the model had seen when it gave each reply.
    seen: list[str]
    seen_by_subagent: list[str]


class Agent:
    def __init__(self, repo, home):
        self.repo, self.home = repo, home
        home.mkdir()
        path = os.pathsep.join((sysconfig.get_path("scripts"), os.environ["PATH"]))
        # Nothing else is inherited, so an agent finds none of the user's keys, proxies or settings.
        self.env = {"PATH": path, "HOME": str(home), "LANG": "C.UTF-8"}

    def run(self, *script, subagent=()):
        scripts = {PROMPT: list(script), SUBAGENT_PROMPT: list(subagent)}
        (self.home / "scripts.json").write_text(json.dumps(scripts))
        output = self.call(sys.executable, model_server.__file__, self.home, *self.command())
        requests = json.loads((self.home / "requests.json").read_text())
        return Session(output, *([json.dumps(each) for each in requests[name]] for name in scripts))

    def report(self, text):
        """How a subagent ends."""
        return [text]

    def approve(self, command):
        """As a user would, where the agent asks before it runs this."""

    def call(self, *command):
        done = subprocess.run([*_isolation(), *command], **self.options(), capture_output=True)
        assert done.returncode == 0, done.stdout + done.stderr
        return done.stdout

    def options(self):
        return {"cwd": self.repo.root, "env": self.env, "encoding": "utf-8"}

    def save(self, name, text):
        (self.home / name).parent.mkdir(exist_ok=True)
        (self.home / name).write_text(text)

    def files_as_calls(self, tool, files):
        paths = {str(self.repo.root / name): text for name, text in files.items()}
        return [{"name": tool, "args": {"file_path": path, "content": text}} for path, text in paths.items()]


class ClaudeCode(Agent):
    approved = ()

    def __init__(self, repo, home):
        super().__init__(repo, home)
        self.env |= {"ANTHROPIC_API_KEY": KEY, "CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC": "1"}

    def set_up(self):
        self.repo.commit({".claude/settings.json": snippet("Claude Code")})

    def approve(self, command):
        self.approved = ["--allowedTools", f"Bash({command})"]

    def command(self):
        flags = ["--permission-mode", "acceptEdits", *self.approved]
        return ["env", f"ANTHROPIC_BASE_URL={URL}", "claude", "-p", PROMPT, *flags]

    def write(self, files):
        return self.files_as_calls("Write", files)

    def read(self, name):
        return [{"name": "Read", "args": {"file_path": str(self.repo.root / name)}}]

    def shell(self, command):
        return [{"name": "Bash", "args": {"command": command}}]

    def delegate(self):
        task = {"description": "Look", "prompt": SUBAGENT_PROMPT, "subagent_type": "Explore"}
        return [{"name": "Agent", "args": task | {"run_in_background": False}}]


class ClaudePlugin(ClaudeCode):
    def set_up(self, marketplace, wheels):
        """The plugin builds its own environment, from `wheels` since it has no network."""
        self.env |= {"PIP_NO_INDEX": "1", "PIP_FIND_LINKS": str(wheels)}
        self.call("claude", "plugin", "marketplace", "add", marketplace)
        self.call("claude", "plugin", "install", "memlint@memlint")


class Codex(Agent):
    def set_up(self, approve=True):
        self.repo.commit({".codex/hooks.json": snippet("Codex")})
        self.env["SCRIPTED_KEY"] = KEY
        config = f"""
            model_provider = "scripted"
            check_for_update_on_startup = false
            analytics.enabled = false
            projects.{json.dumps(str(self.repo.root))}.trust_level = "trusted"
            [model_providers.scripted]
            name = "scripted"
            env_key = "SCRIPTED_KEY"
            wire_api = "responses"
        """
        self.save(".codex/config.toml", config)
        for hook in self._hooks() if approve else ():
            config += f'[hooks.state.{json.dumps(hook["key"])}]\ntrusted_hash = "{hook["currentHash"]}"\n'
        self.save(".codex/config.toml", config)

    def _hooks(self):
        """What `/hooks` lists for the user to approve."""
        calls = [
            {"id": 1, "method": "initialize", "params": {"clientInfo": {"name": "test", "version": "1"}}},
            {"method": "initialized"},
            {"id": 2, "method": "hooks/list", "params": {"cwds": [str(self.repo.root)]}},
        ]
        pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
        with subprocess.Popen([*_isolation(), "codex", "app-server"], **self.options(), **pipes) as server:
            print(*map(json.dumps, calls), sep="\n", file=server.stdin, flush=True)
            reply = next(reply for reply in map(json.loads, server.stdout) if reply.get("id") == 2)
        return reply["result"]["data"][0]["hooks"]

    def command(self):
        return ["codex", "exec", "-c", f'model_providers.scripted.base_url="{URL}/v1"', PROMPT]

    def _script(self, *calls):
        """Codex's models call their tools from a script."""
        lines = (f"text(await tools.{tool}({json.dumps(given)}));" for tool, given in calls)
        return [{"type": "custom_tool_call", "name": "exec", "input": "\n".join(lines)}]

    def write(self, files):
        added = {name: "".join(f"+{line}\n" for line in text.splitlines()) for name, text in files.items()}
        patches = (f"*** Begin Patch\n*** Add File: {name}\n{lines}*** End Patch\n" for name, lines in added.items())
        return self._script(*(("apply_patch", patch) for patch in patches))

    def read(self, name):
        """Codex has no tool for it."""
        return self.shell(f"sed -n '1,200p' {name}")

    def shell(self, command):
        return self._script(("exec_command", {"cmd": command}))

    def delegate(self):
        calls = {"spawn_agent": {"task_name": "look", "message": SUBAGENT_PROMPT}, "wait_agent": {}}
        return [
            {"type": "function_call", "namespace": "collaboration", "name": name, "arguments": json.dumps(given)}
            for name, given in calls.items()
        ]


class GeminiCli(Agent):
    def set_up(self):
        self.repo.commit({".gemini/settings.json": snippet("Gemini CLI")})
        self.env["GEMINI_API_KEY"] = KEY
        settings = {
            "security": {"auth": {"selectedType": "gemini-api-key"}},
            "privacy": {"usageStatisticsEnabled": False},
            "telemetry": {"enabled": False},
            "general": {"enableAutoUpdate": False, "enableAutoUpdateNotification": False},
        }
        self.save(".gemini/settings.json", json.dumps(settings))
        self.save(".gemini/trustedFolders.json", json.dumps({str(self.repo.root): "TRUST_FOLDER"}))

    def command(self):
        return ["env", f"GOOGLE_GEMINI_BASE_URL={URL}", "gemini", "--approval-mode", "yolo", "-p", PROMPT]

    def write(self, files):
        return self.files_as_calls("write_file", files)

    def read(self, name):
        return [{"name": "read_file", "args": {"file_path": name}}]

    def shell(self, command):
        return [{"name": "run_shell_command", "args": {"command": command}}]

    def delegate(self):
        return [{"name": "invoke_agent", "args": {"agent_name": "generalist", "prompt": SUBAGENT_PROMPT}}]

    def report(self, text):
        return [{"name": "complete_task", "args": {"result": {"response": text}}}]
