"""What the model, the user and the disk get when the real agents run the documented hooks."""

import json
import shutil
import subprocess
import sys
import tomllib

import pytest
from hosts.agents import ClaudeCode, ClaudePlugin, Codex, GeminiCli

from support import PROJECT, note, tree

A, B, NEW = ".memory/a.md", ".memory/b.md", ".memory/new.md"
ANSWER, REPORT = "The kiln reaches 1,280 degrees.", "The glaze is in the third drawer."
AFTER_WRITE, AFTER_TURN = "memlint found problems", "memlint found errors"


@pytest.fixture
def project(repo):
    return repo.commit(tree(a=note("a", "See [[b]]."), b=note("b")))


@pytest.fixture(scope="session")
def marketplace(tmp_path_factory):
    """The files that a clone would have."""
    root = tmp_path_factory.mktemp("marketplace")
    for name in subprocess.check_output(["git", "ls-files", "-z"], cwd=PROJECT, text=True).split("\0")[:-1]:
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        shutil.copy(PROJECT / name, root / name, follow_symlinks=False)
    return root


@pytest.fixture(scope="session")
def wheels(tmp_path_factory):
    folder = tmp_path_factory.mktemp("wheels")
    package = tomllib.loads((PROJECT / "pyproject.toml").read_text())
    needs = [*package["build-system"]["requires"], *package["project"]["dependencies"]]
    subprocess.run([sys.executable, "-m", "pip", "wheel", "--quiet", "--wheel-dir", folder, *needs], check=True)
    return folder


@pytest.fixture(params=[ClaudeCode, ClaudePlugin, Codex, GeminiCli])
def agent(request, project, tmp_path):
    agent = request.param(project, tmp_path / "home")
    agent.set_up(*map(request.getfixturevalue, ("marketplace", "wheels") if request.param is ClaudePlugin else ()))
    return agent


def test_a_bad_write_reaches_the_model_and_later_work_survives(agent):
    files = {NEW: note("new", "See [[nowhere]]."), "later.txt": "Still written.\n"}
    session = agent.run(*agent.write(files), ANSWER, ANSWER)
    assert AFTER_WRITE in session.seen[1]
    assert "dangling-wikilink" in session.seen[1]
    assert "[unindexed-note]" in session.seen[1]
    assert {name: agent.repo.read(name) for name in files} == files


def test_the_final_answer_survives_being_sent_back(agent):
    session = agent.run(*agent.shell(f"rm {B}"), "A first answer.", ANSWER)
    _, at_first_answer, when_sent_back = session.seen
    assert AFTER_TURN not in at_first_answer
    assert all(words in when_sent_back for words in (AFTER_TURN, "dangling-wikilink", "final answer again"))
    assert session.output.strip().endswith(ANSWER)


def test_a_read_brings_the_stale_lines(agent):
    tools = {"tools/weigh.py": "print('grams')\n", "tools/fire.py": "print('cone 6')\n"}
    agent.repo.commit(tools | {A: note("a", "Run `tools/weigh.py`."), B: note("b", "Run `tools/fire.py`.")})
    agent.repo.commit(dict.fromkeys(tools) | {"lib/scale.py": tools["tools/weigh.py"]})
    session = agent.run(*agent.read(A), *agent.shell(f"cat {B}"), ANSWER)
    assert ["It is `lib/scale.py` now" in request for request in session.seen] == [False, True, True]
    assert ["`tools/fire.py` was deleted" in request for request in session.seen] == [False, False, True]


def test_a_moved_file_sends_the_agent_back(agent):
    agent.repo.commit({"tools/weigh.py": "print('grams')\n", A: note("a", "Run `tools/weigh.py`.")})
    move = "mv tools/weigh.py tools/scale.py"
    agent.approve(move)
    session = agent.run(*agent.shell(move), "A first answer.", ANSWER)
    assert ["Write `tools/scale.py`" in request for request in session.seen] == [False, False, True]
    assert session.output.strip().endswith(ANSWER)

    # The host's own transcript shows the next turn that this was said.
    [transcript] = [path for path in agent.home.rglob("*.jsonl") if b"[removed-path]" in path.read_bytes()]
    for event, status in (({}, 2), ({"transcript_path": str(transcript)}, 0)):
        data = json.dumps(event | {"hook_event_name": "Stop"}).encode()
        assert agent.repo.run("--agent-hook", stdin=data).status == status


def test_a_subagents_report_reaches_its_parent(agent):
    """The dead link is someone else's."""
    agent.repo.write({B: None})
    session = agent.run(*agent.delegate(), ANSWER, ANSWER, subagent=agent.report(REPORT))
    assert len(session.seen_by_subagent) == 1
    assert REPORT in session.seen[-1]
    assert session.output.strip().endswith(ANSWER)


def test_codex_exec_skips_unapproved_hooks(project, tmp_path):
    codex = Codex(project, tmp_path / "home")
    codex.set_up(approve=False)
    session = codex.run(*codex.write({NEW: note("new", "See [[nowhere]].")}), ANSWER)
    assert (project.root / NEW).exists()
    assert ["dangling-wikilink" in request for request in session.seen] == [False, False]
