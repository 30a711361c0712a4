"""The Claude Code plugin's hooks, run as the host runs them."""

import json
import os
import re
import shutil
import subprocess

import pytest

from memlint import __version__

from support import PROJECT, note, tree

HOOKS = json.loads((PROJECT / "hooks/hooks.json").read_text())["hooks"]
SILENT = (0, "", "")


class Plugin:
    def __init__(self, root, data, repo):
        self.root, self.data, self.repo = root, data, repo

    def fire(self, name, **env):
        event = {"hook_event_name": name, "tool_name": "Write", "tool_input": {"file_path": ".memory/a.md"}}
        env = os.environ | {"CLAUDE_PLUGIN_ROOT": str(self.root), "CLAUDE_PLUGIN_DATA": str(self.data)} | env
        options = {"cwd": self.repo.root, "env": env, "capture_output": True, "text": True}
        done = subprocess.run(["sh", "-c", HOOKS[name][0]["hooks"][0]["command"]], input=json.dumps(event), **options)
        return done.returncode, done.stdout, done.stderr

    def from_skill(self, arguments, **env):
        """The host fills in its variables in a skill's text, and does not export them."""
        line = re.search(r".*hooks/run.*", (self.root / "skills/consolidate/SKILL.md").read_text())[0]
        line = line.replace("${CLAUDE_PLUGIN_ROOT}", str(self.root)).replace("${CLAUDE_PLUGIN_DATA}", str(self.data))
        options = {"cwd": self.repo.root, "env": os.environ | env, "capture_output": True, "text": True}
        done = subprocess.run(["sh", "-c", f"{line} {arguments}"], **options)
        return done.returncode, done.stdout, done.stderr


@pytest.fixture
def plugin(published, repo, tmp_path):
    root = shutil.copytree(published.root, tmp_path / "the plugin", ignore=shutil.ignore_patterns(".git"))
    # The project's own modules must not be taken for memlint's or Python's.
    decoys = dict.fromkeys(("memlint.py", "pip.py", "venv.py"), "raise SystemExit(9)")
    repo.commit(tree(a=note("a")) | decoys).write({".memory/a.md": note("a", "[[gone]]")})
    return Plugin(root, tmp_path / "its data", repo)


def test_it_installs_itself_once_and_again_when_it_changes(plugin):
    assert plugin.fire("SessionStart") == SILENT
    for name in ("PostToolUse", "Stop"):
        status, _, error = plugin.fire(name)
        assert (status, "[[gone]]" in error) == (2, True)
    [log] = plugin.data.glob("*/log")
    log.write_text("untouched")
    assert (plugin.fire("SessionStart"), log.read_text()) == (SILENT, "untouched")

    (plugin.root / "memlint/__main__.py").write_text("print('updated')")
    assert plugin.fire("Stop") == (0, "updated\n", "")
    assert (plugin.fire("SessionStart"), log.exists()) == (SILENT, True)
    os.utime(log.parent, (0, 0))
    assert (plugin.fire("SessionStart"), log.exists()) == (SILENT, False)


def test_a_failed_set_up_is_said_once_and_a_later_session_tries_again(plugin):
    offline = {"PIP_NO_INDEX": "1", "PIP_FIND_LINKS": "", "PIP_CONFIG_FILE": os.devnull}
    status, output, _ = plugin.fire("SessionStart", **offline)
    [log] = plugin.data.glob("*/log")
    assert (status, json.loads(output)["systemMessage"].endswith(str(log))) == (0, True)
    assert "hatchling" in log.read_text()
    assert plugin.fire("PostToolUse") == plugin.fire("Stop") == SILENT
    assert plugin.fire("SessionStart") == SILENT
    assert plugin.fire("Stop")[0] == 2


def test_the_skill_reaches_the_plugins_memlint_or_fails_aloud(plugin):
    status, _, error = plugin.from_skill("--quiet", PIP_NO_INDEX="1", PIP_FIND_LINKS="", PIP_CONFIG_FILE=os.devnull)
    assert (status, "not installed" in error) == (2, True)
    status, output, _ = plugin.from_skill("--quiet")
    assert (status, "[[gone]]" in output) == (1, True)


def test_without_python(plugin, tmp_path):
    tools = tmp_path / "tools"
    tools.mkdir()
    for name in ("sh", "mkdir", "find", "cksum", "sort", "cat", "rm", "sed", "touch"):
        (tools / name).symlink_to(shutil.which(name))
    status, output, _ = plugin.fire("Stop", PATH=str(tools))
    assert (status, "Python 3.11" in json.loads(output)["systemMessage"]) == (0, True)
    assert plugin.fire("SessionStart", PATH=str(tools)) == SILENT


def test_without_a_data_folder(plugin):
    assert plugin.fire("Stop", CLAUDE_PLUGIN_DATA="")[0] == 1


def test_which_tools_it_follows():
    followed = ["Write", "Edit", "mcp__serena__write_memory", "mcp__plugin_serena_serena__rename_memory"]
    followed.append("mcp__serena__read_memory")
    always, *filtered = HOOKS["PostToolUse"]
    assert [tool for tool in (*followed, "TodoWrite", "Read", "Bash") if re.search(always["matcher"], tool)] == followed
    assert [each["hooks"][0]["if"].partition("(")[0] for each in filtered] == [each["matcher"] for each in filtered]


def test_the_plugin_has_the_version_of_the_package():
    """Users get an update only when this number changes."""
    assert json.loads((PROJECT / ".claude-plugin/plugin.json").read_text())["version"] == __version__
