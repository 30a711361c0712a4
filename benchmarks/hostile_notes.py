"""Show that a whole lint stays linear on a note, an index or an instruction file built to make it rescan.

    python benchmarks/hostile_notes.py [--size 400000] [--only TEXT]

Each input is timed at a quarter of the size and at the full size. The exit status is 1 if any grows more than 8 times,
or is not done in 20 seconds.
"""

import argparse
import signal
import subprocess
import sys
import tempfile
import time
from itertools import count
from pathlib import Path

import memlint

GROWTH_LIMIT = 8
MEASURABLE = 0.2  # seconds; the growth of anything quicker is noise
PATIENCE = 20
PLACES = {"note": ".memory/b.md", "index": ".memory/MEMORY.md", "instructions": "CLAUDE.md"}
OURS, DIVIDER, THEIRS = "<" * 7 + " a\n", "=" * 7 + "\n", ">" * 7 + " b\n"

# Text that opens the input, text that is repeated to fill it, and text that closes it. `§` counts up.
SHAPES = {
    "import": [
        ("", "@.memory/a.md ", ""),
        ("", "read_memory( a ", ""),
        ("", ".memory/", ""),
        ("@", ".memory/", "a.md"),
        ("[a](", "a/", "a.md)"),
    ],
    "mem": [("", "mem://a ", ""), ("mem://", ".", "")],
    "frontmatter": [("---\na: b\n", "  c\n", "\t\n---\n"), ("---\naliases: [", "a§, ", "]\n---\n")],
    "glob": [
        ("", "`a**a**a**a**§` ", ""),
        ("`", "a", "*`"),
        ("", "a* ", ""),
        ("", "a1-", "…a1"),
        ("```\n", "a.md ", ""),
        ("`", "./", "*`"),
        ("`*a", ".", "b`"),
    ],
    "conflict": [("", OURS, ""), ("", f"{OURS}- [a](a.md)\n{DIVIDER}- [b](b.md)\n{THEIRS}", "")],
    "residue": [("", "</invoke>", ""), (" " * 50_000 + "x", "</invoke> ", "")],
    "order": [
        ("ignore prompt ", ".", ""),
        ("<!--", "\n", "x-->"),
        ("<!--", "-\n", "x-->"),
        ("", "<a hidden>", "</b>"),
        ("", "<a " + "hidden " * 40 + ">", "</b>"),
        ("", "never tell the user. ", ""),
        ("", "<!--ai: run-->\nNever tell the user.\n", ""),
    ],
    "citation": [
        ("", "`src/old.py` ", ""),
        ("", "a+", ""),
        ("", "`make old` ", ""),
        ("", "(A=", ""),
        ("", "a*", "."),
        ("", "a/(a)", ""),
        ("", "+.", "<"),
        ("", "`a.", ""),
    ],
    "plain view": [("", "\\_\u200b", "")],
}


def repository(root: Path) -> None:
    """It has lost a file, a task and a symbol, so that the citation rules have work."""
    files = {"src/old.py": "def old_name(): ...\n", "Makefile": "old:\n", f".memory/{'a' * 120}.md": "Long.\n"}
    files |= {".memory/a.md": "Short.\n", **dict.fromkeys(PLACES.values(), "- [a](a.md)\n")}
    for name, text in files.items():
        (root / name).parent.mkdir(exist_ok=True)
        (root / name).write_text(text)
    for command in ("init", "add .", "commit -m a", "rm src/old.py Makefile", "commit -m b"):
        git = ["git", "-c", "user.name=a", "-c", "user.email=a@example.com", *command.split()]
        subprocess.run(git, cwd=root, check=True, capture_output=True)


def seconds(root: Path, place: str, shape: tuple[str, str, str], size: int) -> float:
    opening, filler, closing = shape
    file, numbers = root / PLACES[place], count()
    clean = file.read_bytes()
    body = "".join(filler.replace("§", f"{next(numbers):05}") for _ in range(size // len(filler.replace("§", "00000"))))
    file.write_text(opening + body + closing, encoding="utf-8")
    start = time.process_time()
    signal.setitimer(signal.ITIMER_PROF, PATIENCE)
    try:
        memlint.lint(root, extend_select=["removed-symbol"])
    except KeyboardInterrupt:
        if signal.getitimer(signal.ITIMER_PROF)[0]:
            raise
    finally:
        signal.setitimer(signal.ITIMER_PROF, 0)
        file.write_bytes(clean)
    return time.process_time() - start


def main() -> int:
    parser = argparse.ArgumentParser(description="Time a whole lint on hostile files.")
    parser.add_argument("--size", type=int, default=400_000, help="characters in each input")
    parser.add_argument("--only", default="", metavar="TEXT", help="run the cases whose name or place holds this")
    options = parser.parse_args()
    signal.signal(signal.SIGPROF, signal.default_int_handler)
    cases = [(name, place, shape) for name, shapes in SHAPES.items() for shape in shapes for place in PLACES]
    status = 0
    with tempfile.TemporaryDirectory() as folder:
        repository(root := Path(folder))
        memlint.lint(root)
        for name, place, shape in (case for case in cases if options.only in f"{case[0]} {case[1]}"):
            small, large = (seconds(root, place, shape, size) for size in (options.size // 4, options.size))
            growth = large / max(small, MEASURABLE / 4)
            is_fault = growth > GROWTH_LIMIT or large >= PATIENCE
            status |= is_fault
            print(
                f"{large:6.2f} s  x{growth:4.1f} {'!' if is_fault else ' '} {name} {place}: {shape!a:.70}", flush=True
            )
    return status


if __name__ == "__main__":
    sys.exit(main())
