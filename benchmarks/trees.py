"""Repositories to measure on: a generated one, a tenfold copy of any tree, and the worst cases."""

import json
import random
import shutil
import subprocess
from datetime import date, timedelta
from pathlib import Path

TREE = ".serena/memories"


def commit_all(repo: Path) -> Path:
    identity = ["-c", "user.name=benchmark", "-c", "user.email=benchmark@example.com", "-c", "gc.auto=0"]
    for arguments in (
        ["init", "-q"],
        ["add", "-Af"],
        ["commit", "-qm", "Add", "--no-verify", "--allow-empty"],
        ["repack", "-adq"],
    ):
        subprocess.run(["git", *identity, *arguments], cwd=repo, check=True)
    return repo


def write(repo: Path, files: dict[str, str]) -> Path:
    for name, text in files.items():
        (repo / name).parent.mkdir(parents=True, exist_ok=True)
        (repo / name).write_text(text, encoding="utf-8")
    return commit_all(repo)


class Prose:
    def __init__(self) -> None:
        self.random = random.Random(1)
        self._words = [
            "".join(self.random.choices("etaoinshrdlucmfwyp", k=self.random.randint(2, 9))) for _ in range(5000)
        ]
        self._weights = [1 / rank for rank in range(1, 5001)]

    def words(self, count: int) -> str:
        return " ".join(self.random.choices(self._words, self._weights, k=count))

    def stem(self, number: int) -> str:
        return "-".join([*self.random.sample(self._words, 3), str(number)])


def generated(repo: Path, notes: int = 1000, tree: str = TREE) -> Path:
    """Notes of about 3 KB in topic folders with sub-indexes. One link in eight is dead."""
    prose = Prose()
    names = [f"topic{number % 40}/{prose.stem(number)}.md" for number in range(notes)]
    files = {
        "src/main.py": "print()\n",
        f"{tree}/memory-index.md": "".join(f"- [t](topic{n}-index.md)\n" for n in range(40)),
    }
    for number, name in enumerate(names):
        targets = [
            prose.random.choice(names) if prose.random.random() > 1 / 8 else f"{prose.stem(0)}.md" for _ in range(3)
        ]
        sections = [
            f"## {prose.words(2)}\n\n{prose.words(70)}\n\n- `{prose.words(2)}`\n- {prose.words(12)}\n" for _ in range(5)
        ]
        related = "".join(f"- [{prose.words(2)}](../{target})\n" for target in targets)
        files[f"{tree}/{name}"] = "\n".join(
            [f"# {prose.words(4)}\n", *sections, f"```sh\n{prose.words(8)}\n```\n", "## Related\n", related]
        )
        index = f"{tree}/topic{number % 40}-index.md"
        files[index] = files.get(index, "| Keywords | File |\n|---|---|\n") + f"| {prose.words(5)} | [n]({name}) |\n"
    return write(repo, files)


def with_staged_line(source: Path, path: str, repo: Path, line: str = "One more line.") -> Path:
    """A copy in which one more line of `path` is about to be committed."""
    shutil.copytree(source, repo, symlinks=True)
    with (repo / path).open("a", encoding="utf-8") as file:
        file.write(f"\n{line}\n")
    # Adding everything also brings the index up to date with the copied files.
    subprocess.run(["git", "add", "-Af"], cwd=repo, check=True)
    return repo


def tenfold(source: Path, tree: str, index: str | None, repo: Path) -> Path:
    """One tree that holds ten copies of `tree`, so every note also has nine duplicates and namesakes."""
    shutil.copytree(source, repo, symlinks=True, ignore=shutil.ignore_patterns(".git"))
    for copy in range(1, 10):
        shutil.copytree(
            source / tree, repo / tree / f"copy{copy}", symlinks=True, ignore=shutil.ignore_patterns(".git")
        )
        if index:
            with (repo / index).open("a", encoding="utf-8") as file:
                file.write(f"- [Copy {copy}](copy{copy}/{Path(index).name})\n")
    return commit_all(repo)


def dead_links(repo: Path, notes: int) -> Path:
    """Every note has a dead link of its own that nearly names another note."""
    prose = Prose()
    stems = [f"deploy-{prose.stem(number)}" for number in range(notes)]
    return write(
        repo, {f"{TREE}/{stem}.md": f"{prose.words(30)} [[{stems[at - 1]}x]]\n" for at, stem in enumerate(stems)}
    )


def equal_descriptions(repo: Path, notes: int) -> Path:
    """Every note has the same description and the same body, and none is in the index."""
    prose = Prose()
    text = f"---\ndescription: {prose.words(9)}\n---\n\n{prose.words(60)}\n"
    return write(repo, {".memory/MEMORY.md": "# Index\n"} | {f".memory/{prose.stem(n)}.md": text for n in range(notes)})


def with_history(repo: Path, commits: list[dict[str, str | None]]) -> Path:
    """Each commit maps paths to their new text, or to None to delete them."""
    stream = []
    for number, files in enumerate(commits):
        stream.append(
            f"commit refs/heads/main\ncommitter b <b@example.com> {1_700_000_000 + 900 * number} +0000\ndata 0\n"
        )
        for path, text in files.items():
            stream.append(f"D {path}\n" if text is None else f"M 100644 inline {path}\ndata {len(text)}\n{text}\n")
    repo.mkdir(parents=True)
    subprocess.run(["git", "init", "-q", "--initial-branch=main"], cwd=repo, check=True)
    subprocess.run(["git", "fast-import", "--quiet"], cwd=repo, input="".join(stream).encode(), check=True)
    subprocess.run(["git", "reset", "-q", "--hard"], cwd=repo, check=True)
    return repo


def many_trees(repo: Path, commits: int) -> Path:
    """300 packages. Each has a tree with a dead link, and with a citation of a file that a late commit deletes."""
    packages = [f"packages/p{number}" for number in range(300)]
    files = {
        ".memory/MEMORY.md": "- [Setup](setup.md)\n",
        ".memory/setup.md": "Run `src/setup.py`, then see [usage](usage.md).\n",
        "src/setup.py": "print()\n",
    }
    first = {f"{package}/{path}": text for package in packages for path, text in files.items()}
    edits = [{f"{packages[number % 300]}/src/main.py": f"x = {number}\n"} for number in range(commits - 301)]
    return with_history(repo, [first, *edits, *({f"{package}/src/setup.py": None} for package in packages)])


def old_dates(repo: Path, commits: int) -> Path:
    """200 notes with a relative date, each from a commit of its own, among edits to the code."""
    prose, every = Prose(), commits // 200
    return with_history(
        repo,
        [
            {f"src/m{number % 50}.py": f"x = {number}\n"}
            if number % every
            else {f".memory/n{number}.md": f"The build broke yesterday.\n\n{prose.words(30)}\n"}
            for number in range(commits)
        ],
    )


def _cited_files(count: int) -> dict[str, str | None]:
    """Source files that share ten names, and notes that cite each of them and the folder of them all."""
    sources = [f"src/part{number // 10}/unit{number % 10}.py" for number in range(count)]
    files: dict[str, str | None] = {path: f"def unit{at}():\n    return {at}\n" for at, path in enumerate(sources)}
    for at in range(0, count, 100):
        files[f"{TREE}/part{at}.md"] = "".join(f"- See `{path}`, in `src/`.\n" for path in sources[at : at + 100])
    return files


def moving_files(repo: Path, count: int) -> Path:
    """A staged change moves every cited file."""
    with_history(repo, [_cited_files(count)])
    subprocess.run(["git", "mv", "src", "lib"], cwd=repo, check=True)
    return repo


def moved_files(repo: Path, count: int) -> Path:
    """The last commit moved every cited file."""
    files = _cited_files(count)
    sources = [path for path in files if path.startswith("src/")]
    return with_history(repo, [files, dict.fromkeys(sources) | {f"lib{path[3:]}": files[path] for path in sources}])


def journals(repo: Path, megabytes: int) -> Path:
    """Daily notes of about 26 KB, which share a stock phrase. One more line of the last is staged."""
    prose, first = Prose(), date(2023, 1, 1)
    files = {"MEMORY.md": "# Memory\n\nThe days are in `memory/`.\n"}
    for day in (first + timedelta(days) for days in range(megabytes * 1000 // 26)):
        entries = (
            f"## {prose.words(2)}\n\nWhat I did, and what is left to do: {prose.words(190)}\n" for _ in range(20)
        )
        files[path := f"memory/{day}.md"] = "\n".join([f"# {day}\n", *entries])
    return with_staged_line(write(repo.with_name(f"{repo.name}-committed"), files), path, repo)


def agent_event(repo: Path, links: int) -> Path:
    """`event.json` tells of a write to a note that had this many dead links before."""
    write(repo, {".memory/MEMORY.md": "- [Setup](setup.md)\n", ".memory/setup.md": "See [[usage]].\n"})
    event = {
        "tool_input": {"file_path": ".memory/setup.md"},
        "tool_response": {"originalFile": "".join(f"[[gone-{number}]]\n" for number in range(links))},
    }
    (repo / "event.json").write_text(json.dumps(event), encoding="utf-8")
    return repo
