"""CPU time of memlint beside other linters, in one run: speed.py [REPOSITORY].

With no REPOSITORY, a tree is generated. A given one is copied first and never changed. rumdl, lychee and memory-lint
are measured when they are on PATH. Linux or macOS.
"""

import argparse
import compileall
import json
import os
import shutil
import statistics
import subprocess
import sys
import tempfile
from pathlib import Path
from types import SimpleNamespace
from typing import NamedTuple

import trees

import memlint

MEMLINT = str(Path(sys.executable).with_name("memlint"))
HOOK = {"GIT_INDEX_FILE": ".git/index"}


class Command(NamedTuple):
    label: str
    arguments: list[str]
    folder: Path
    # The label of the command that this one is a multiple of, and the most that it should be.
    baseline: str = ""
    target: float = 0
    environment: dict[str, str] | None = None


def cost(command: Command) -> tuple[float, float]:
    """Seconds of CPU, children included, and peak megabytes."""
    quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
    process = subprocess.Popen(
        command.arguments, cwd=command.folder, env=os.environ | (command.environment or {}), **quiet
    )
    _, status, usage = os.wait4(process.pid, 0)
    process.returncode = os.waitstatus_to_exitcode(status)
    if command.arguments[0] == MEMLINT and process.returncode not in (0, 1):
        sys.exit(f"{command.label}: memlint exited with {process.returncode}")
    return usage.ru_utime + usage.ru_stime, usage.ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10)


def with_staged_change(source: Path, copy: Path, path: str) -> Path:
    shutil.copytree(source, copy, symlinks=True)
    with (copy / path).open("a", encoding="utf-8") as file:
        file.write("\nOne more line.\n")
    subprocess.run(["git", "add", "-Af"], cwd=copy, check=True)
    return copy


def peers(repo: Path, tree: str, scratch: Path) -> list[Command]:
    profile = {"include": ["**/*.md"], "checks": {"links": True}}
    settings = {"version": 1, "corpus_root": str(repo / tree), "profiles": {"notes": profile}}
    (scratch / "memory-lint.yaml").write_text(json.dumps(settings))
    commands = {
        "rumdl": ["rumdl", "check", "--no-cache", tree],
        "rumdl, link rules": ["rumdl", "check", "--no-cache", "--enable", "MD051,MD057", tree],
        "lychee --offline": ["lychee", "--offline", "--no-progress", "--hidden", tree],
        "memory-lint": ["memory-lint", "--config", str(scratch / "memory-lint.yaml")],
    }
    return [
        Command(label, arguments, repo, "rumdl") for label, arguments in commands.items() if shutil.which(arguments[0])
    ]


def commands_for(repo: Path, scratch: Path, worst_cases: bool) -> list[Command]:
    # In another process, since a child's peak memory starts from its parent's.
    report = subprocess.run([MEMLINT, "--format", "json"], cwd=repo, capture_output=True).stdout
    tree = SimpleNamespace(**max(json.loads(report)["trees"], key=lambda each: each["notes"]))
    print(f"{tree.notes:,} notes in {tree.root}\n")
    notes = sorted((repo / tree.root).rglob("*.md"))
    source_change = with_staged_change(repo, scratch / "source", "benchmark.py")
    note_change = with_staged_change(repo, scratch / "note", str(notes[len(notes) // 2].relative_to(repo)))
    commands = [
        Command("python -c pass", [sys.executable, "-c", "pass"], repo),
        *peers(repo, tree.root, scratch),
        Command("memlint", [MEMLINT], repo, "rumdl", 1),
        Command("memlint --format json", [MEMLINT, "--format", "json"], repo, "rumdl"),
        Command("hook, no note changed", [MEMLINT, "--pre-commit"], source_change, "python -c pass", 4, HOOK),
        Command("hook, one note changed", [MEMLINT, "--pre-commit"], note_change, "memlint", 1.3, HOOK),
        Command("memlint --propose", [MEMLINT, "--propose"], repo, "memlint", 4),
        Command(
            "ten times the tree", [MEMLINT], trees.tenfold(repo, tree.root, tree.index, scratch / "ten"), "memlint", 12
        ),
    ]
    for make in (trees.dead_links, trees.equal_descriptions) if worst_cases else ():
        name = make.__name__.replace("_", " ")
        small, large = (make(scratch / f"{name}{size}", size) for size in (2000, 8000))
        for label, flags in ((name, ["--format", "json"]), (f"{name}, --propose", ["--propose"])):
            commands.append(Command(f"2,000 {label}", [MEMLINT, *flags], small))
            commands.append(Command(f"8,000 {label}", [MEMLINT, *flags], large, f"2,000 {label}", 4.8))
    return commands


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("repository", nargs="?", type=Path)
    parser.add_argument("--runs", type=int, default=7)
    parser.add_argument("--worst-cases", action="store_true", help="also show that the worst cases grow linearly")
    options = parser.parse_args()
    compileall.compile_dir(Path(memlint.__file__).parent, quiet=1)
    with tempfile.TemporaryDirectory() as folder:
        scratch = Path(folder).resolve()
        repo = scratch / "repo"
        if options.repository:
            shutil.copytree(options.repository, repo, symlinks=True)
            subprocess.run(["git", "update-index", "-q", "--refresh"], cwd=repo)
        else:
            trees.generated(repo)
        commands = commands_for(repo, scratch, options.worst_cases)
        # Taking turns spreads a noisy machine's slow spells over all of them. The first round only warms caches.
        rounds = [[cost(command) for command in commands] for _ in range(options.runs + 1)][1:]
    seconds = {each.label: statistics.median(row[at][0] for row in rounds) for at, each in enumerate(commands)}
    print("| Command | CPU, ms | Peak MB | Ratio | Target |\n|---|--:|--:|---|---|")
    for at, (label, _, _, baseline, target, _) in enumerate(commands):
        ratio = (
            f"{seconds[label] / seconds[baseline]:.2f}× {baseline}" if baseline in seconds and baseline != label else ""
        )
        peak = max(row[at][1] for row in rounds)
        print(f"| {label} | {seconds[label] * 1000:,.0f} | {peak:.0f} | {ratio} | {f'{target:g}×' if target else ''} |")


if __name__ == "__main__":
    main()
