"""CPU time of memlint beside a baseline, child processes included, with the ratio and its target.

The trees come from the corpus. Without it, generated ones of about their size stand in. Linux or macOS.
"""

import argparse
import compileall
import functools
import os
import shlex
import shutil
import statistics
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import NamedTuple

import trees

PROJECT = Path(__file__).resolve().parents[1]
# Without that variable, the warm-up round also compiles a memlint that is installed elsewhere.
ENVIRONMENT = {
    name: value for name, value in os.environ.items() if not name.startswith(("GIT_", "PYTHONDONTWRITEBYTECODE"))
} | {"PATH": f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"}
# Each corpus tree's folder of notes, and how many notes its stand-in has.
CORPUS = {"ai-agents": (".serena/memories", 1000), "dotclaude": (".memory", 40)}


class Command(NamedTuple):
    """`repository` is a corpus tree, alone or with a variant after a colon, or a maker of `trees` with a size."""

    line: str
    repository: str
    # A file of the repository, for standard input.
    reads: str = os.devnull
    # Words that its standard error must hold.
    says: str = ""
    # Whether the hook must stop this commit.
    blocks: bool = False


class Case(NamedTuple):
    name: str
    command: Command
    baseline: Command
    target: float = 0
    # Takes minutes, so it runs only with --slow.
    slow: bool = False


PYTHON = Command("python -c pass", "dotclaude")
RUMDL = Command("rumdl check --no-cache .serena/memories", "ai-agents")
FULL = Command("memlint", "ai-agents")
HOOK = "memlint --pre-commit"
CASES = [
    Case("hook, one note of ai-agents", Command(HOOK, "ai-agents:note"), RUMDL, 0.6),
    Case("hook, blocking a dead link in ai-agents", Command(HOOK, "ai-agents:dead-link", blocks=True), RUMDL, 1),
    # These two must be no slower than the last release, which a second --memlint shows.
    Case("hook, one note of dotclaude", Command(HOOK, "dotclaude:note"), PYTHON),
    Case("hook, idle", Command(HOOK, "ai-agents:source"), PYTHON),
    Case("full run", FULL, RUMDL, 1.8),
    Case("full run as JSON", Command("memlint --format json", "ai-agents"), RUMDL),
    Case("patch", Command("memlint --propose", "ai-agents"), FULL, 4),
    Case("history of ai-agents", Command("memlint", "clone"), RUMDL, 8),
    Case("audit of ai-agents", Command("memlint --audit", "clone"), Command("memlint", "clone"), 3),
    Case("history, 300 trees", Command("memlint", "many_trees:3000"), PYTHON, slow=True),
    Case("history, 200 dates", Command("memlint --propose --unsafe-fixes", "old_dates:20000"), PYTHON, slow=True),
    Case("ten times the tree", Command("memlint", "ai-agents:tenfold"), FULL, 12, slow=True),
    *(
        Case(f"{name}, 2,000 to 500", Command(line, f"{maker}:2000"), Command(line, f"{maker}:500"), 4.8, True)
        for name, line, maker in (
            ("cited files moving", HOOK, "moving_files"),
            ("cited files moved", "memlint", "moved_files"),
        )
    ),
    Case("one line of 26 MB of journals", Command(HOOK, "journals:26"), Command("memlint", "journals:26"), slow=True),
    Case(
        "agent event, a million dead links",
        Command("memlint --agent-hook", "agent_event:1000000", "event.json", "was not checked"),
        PYTHON,
        slow=True,
    ),
    *(
        Case(
            f"{maker}, 8,000 to 2,000, {flags}",
            Command(line, f"{maker}:8000"),
            Command(line, f"{maker}:2000"),
            4.8,
            True,
        )
        for maker in ("dead_links", "equal_descriptions")
        for flags in ("--format json", "--propose")
        for line in [f"memlint {flags}"]
    ),
]


class Bench:
    def __init__(self, scratch: Path, corpus: Path, clone: Path | None) -> None:
        self.scratch, self.corpus, self.clone = scratch, corpus, clone
        self.repository = functools.cache(self._lay_out)

    def _lay_out(self, name: str) -> Path:
        if name == "clone":
            return self.clone
        repo = self.scratch / name.replace(":", "-")
        base, _, variant = name.partition(":")
        if base not in CORPUS:
            return getattr(trees, base)(repo, int(variant))
        tree, size = CORPUS[base]
        if not variant:
            if not self.corpus.is_dir():
                print(f"{self.corpus} is absent: {size:,} generated notes stand in for {base}.\n")
                return trees.generated(repo, size, tree)
            subprocess.run(
                [sys.executable, self.corpus / "checkout", self.scratch, base], check=True, capture_output=True
            )
            return repo
        if variant == "tenfold":
            return trees.tenfold(self.repository(base), tree, f"{tree}/memory-index.md", repo)
        edited = ordinary_note(self.repository(base), tree) if variant != "source" else "benchmark.py"
        line = "See [the checklist](hotfix-checklist.md)." if variant == "dead-link" else "One more line."
        return trees.with_staged_line(self.repository(base), edited, repo, line)

    def cost(self, command: Command, memlint: str) -> tuple[float, float]:
        """Milliseconds of CPU, children included, and peak megabytes."""
        program, *arguments = shlex.split(command.line)
        program, *leading = {"memlint": shlex.split(memlint), "python": [sys.executable]}.get(program, [program])
        if not (found := shutil.which(program, path=ENVIRONMENT["PATH"])):
            sys.exit(f"{program}: not found")
        is_hook = "--pre-commit" in arguments
        repo = self.repository(command.repository)
        with tempfile.TemporaryFile() as errors, (repo / command.reads).open("rb") as given:
            process = subprocess.Popen(
                [os.path.abspath(found), *leading, *arguments],
                cwd=repo,
                env=ENVIRONMENT | ({"GIT_INDEX_FILE": ".git/index"} if is_hook else {}),
                stdin=given,
                stdout=subprocess.DEVNULL,
                stderr=errors,
            )
            _, status, usage = os.wait4(process.pid, 0)
            process.returncode = os.waitstatus_to_exitcode(status)
            errors.seek(0)
            said = errors.read().decode(errors="replace")
        # A run that fails early would pass for a fast one.
        has_failed = "Traceback (most recent call last)" in said or command.says not in said
        if has_failed or process.returncode not in ((int(command.blocks),) if is_hook else (0, 1)):
            sys.exit(f"{shlex.join(process.args)} exited with {process.returncode} in {command.repository}\n{said}")
        return (usage.ru_utime + usage.ru_stime) * 1000, usage.ru_maxrss / (
            2**20 if sys.platform == "darwin" else 2**10
        )


def ordinary_note(repo: Path, tree: str) -> str:
    """The one of median size, indexes aside."""
    notes = [path for path in (repo / tree).rglob("*.md") if "index" not in path.stem and path.stem != "MEMORY"]
    return str(sorted(notes, key=lambda path: (path.stat().st_size, path))[len(notes) // 2].relative_to(repo))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    add = parser.add_argument
    add("--memlint", metavar="CMD", action="append", help="the command to measure; repeat it to compare versions")
    add("-k", metavar="TEXT", default="", help="only cases whose name holds this")
    add("--runs", type=int, default=7)
    add("--slow", action="store_true", help="also show that large trees and the worst cases grow linearly")
    add("--corpus", metavar="DIR", type=Path, default=PROJECT.parent / "shared" / "corpus")
    add("--clone", metavar="DIR", type=Path, help="a full clone of rjmurillo/ai-agents, for the run with history")
    options = parser.parse_args()
    versions = options.memlint or ["memlint"]
    cases = [case for case in CASES if options.k in case.name and (options.slow or not case.slow)]
    cases = [case for case in cases if options.clone or case.command.repository != "clone"]
    if not cases:
        parser.error(f"no case matches `{options.k}`; some need --slow or --clone")
    compileall.compile_dir(PROJECT / "memlint", quiet=1)

    def job(command: Command, version: str) -> tuple[Command, str]:
        """Versions share a baseline that is not memlint."""
        return command, version if command.line.startswith("memlint") else ""

    rows = [(case, version) for case in cases for version in versions]
    costs = {job(command, version): [] for case, version in rows for command in (case.baseline, case.command)}
    with tempfile.TemporaryDirectory() as folder:
        bench = Bench(Path(folder).resolve(), options.corpus, options.clone)
        # Taking turns spreads a noisy machine's slow spells over all of them. The first round only warms caches.
        for _ in range(options.runs + 1):
            for each, measured in costs.items():
                measured.append(bench.cost(*each))
    cpu = {each: statistics.median(time for time, _ in measured[1:]) for each, measured in costs.items()}
    print("| Case | memlint | CPU, ms | Peak MB | Baseline | CPU, ms | Ratio | Target |")
    print("|---|---|--:|--:|---|--:|--:|---|")
    for case, version in rows:
        own, baseline = cpu[job(case.command, version)], cpu[job(case.baseline, version)]
        peak = max(megabytes for _, megabytes in costs[job(case.command, version)][1:])
        target = f"{case.target:g}×, {'met' if own / baseline <= case.target else 'missed'}" if case.target else ""
        print(
            f"| {case.name} | {version} | {own:,.0f} | {peak:.0f} "
            f"| {case.baseline.line.split()[0]} | {baseline:,.0f} | {own / baseline:.2f}× | {target} |"
        )


if __name__ == "__main__":
    main()
