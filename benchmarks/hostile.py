"""Show that every format and detector stays linear on input built to make it backtrack or rescan.

    python benchmarks/hostile.py [--size 1000000] [--only TEXT] [--show 10]

Each input is timed at a quarter of the size and at the full size. Linear work grows about 4 times and quadratic work
16 times. The exit status is 1 if any input grows more than 8 times.
"""

import argparse
import random
import string
import sys
import time
from collections.abc import Callable, Iterator
from typing import NamedTuple

from memlint.detect import find_denied_terms, find_ip_addresses, scan
from memlint.detect.formats import FORMATS

GROWTH_LIMIT = 8
MEASURABLE = 0.05  # seconds; the growth of anything quicker is noise
NOISE = "".join(random.Random(0).choices(string.ascii_letters + string.digits, k=4096))
BEGIN = "-----BEGIN PRIVATE" + " KEY-----"

# Text that opens the input, and text that is repeated to fill it.
SCANNED = {
    "token": [("", "a"), ("", "aB3-"), ("", "eyJ-"), ("", "eyJaB3dE6gH9.eyJ"), ("eyJaB3dE6gH9.", "eyJ-"), ("", NOISE)],
    "private key": [
        *(("", BEGIN + filler) for filler in ("", "\n", f"\n{NOISE[:64]}\n", "\nComment:")),
        *((f"{BEGIN}\n{NOISE[:64]}\n", filler) for filler in ("> ", "\\n", "a ", NOISE[:64] + "\n", "-")),
    ],
    "URL": [("@", "://"), ("@", "://a:"), ("://a:", "@"), ("://a:", "b:"), ("", "://a:bC3dE@h "), ("@", "://a:b/")],
    "header": [("", "Authorization:"), ("", "Bearer "), ("Bearer ", "aB3."), ("", "Authorization: Basic aB3d ")],
    "password": [
        *(("", unit) for unit in ("password", "password=", "password: '", 'password="', "password=“", "pw-", "密码")),
        *(("", unit) for unit in ("password for a ", "token=aB3", "password=a(", "login: a/", "пароль ", "PIN ")),
        *(("password", filler) for filler in (" ", "*", "=aB3", ": Ab")),
    ],
    "nearby password": [("", "password a 1 "), ("", "pw `aB3"), ("password: ", 'a"B3'), ("", "password='a'b")],
    "login": [("", "admin / aB3dE6gH "), ("", "a@b.cd:aB3dE6gH"), ("", "log in as a with aB3dE6gH ")],
    "key pair": [("", f"AKIA{NOISE[:16].upper()},{NOISE[:40]} ")],
    "plain view": [("", "\\_"), ("", "\\"), ("", "a\u00a0"), ("", "\udce9"), ("", "\\Users\\")],
    "table": [("", "|password"), ("|password|\n|-|\n", "|aB3dE6|\n"), ("", "|password|\n|-|\n"), ("|pw|\n", "|-")],
    "command": [("", "mysql -p"), ("", "curl -u a"), ("", " -a"), ("", "identified by '")],
    "email": [("", "a@"), ("a@", "a."), ("", "a.b@c.d"), ("", "ssh -a b ab@cd.com "), ("", "ab@cd.com ")],
    "number": [
        *(("", unit) for unit in ("1", "11 ", "11-", "+11", "(11) ", "4111 ", "DE11 1111 ", "tel 111111111 ")),
        *(("", unit) for unit in ("+44 20 7946 0958, ", "card 4539123412341234, ", "536-90-4399\n")),
    ],
    "home path": [("", "/home/"), ("", "-Users-"), ("/home/", "a."), ("", "C:\\Users\\"), ("", " /home/mira")],
    "hidden text": [("", "\u200b"), ("", "a\u200b"), ("", "א\u202b"), ("", "\U0001f3f4\U000e0067"), ("", "\u202e\n")],
}


class Case(NamedTuple):
    name: str
    detector: Callable[[str], object]
    opening: str
    filler: str


def cases() -> Iterator[Case]:
    for entry in (entry for entries in FORMATS.values() for entry in entries):
        prefix = entry.prefixes.split()[0]
        # Many starts inside one run, each of which fails; then one start with a body that never ends.
        yield Case(entry.label, scan, "", f"{prefix}aB3{'x' * 17}-")
        yield Case(entry.label, scan, prefix, NOISE)
    for name, inputs in SCANNED.items():
        yield from (Case(name, scan, opening, filler) for opening, filler in inputs)
    for filler in ("1.", "2001:", "81.2.69.160 ", "1"):
        yield Case("IP address", find_ip_addresses, "", filler)
    for opening, filler in (("", "a"), ("", "a "), ("b a", " "), ("b", "é"), ("", "aaa ")):
        yield Case("denied term", lambda text: find_denied_terms(text, ["a b", "aaa", "e"]), opening, filler)


def seconds(case: Case, size: int) -> float:
    text = (case.opening + case.filler * (size // len(case.filler) + 1))[:size]
    start = time.process_time()
    case.detector(text)
    return time.process_time() - start


def measure(case: Case, size: int) -> tuple[float, float]:
    """The time at the full size, and how much it grew from a quarter. A high growth is measured again."""
    seconds(case, 1000)  # compiles the patterns
    for _ in range(3):
        small, large = seconds(case, size // 4), seconds(case, size)
        growth = large / max(small, MEASURABLE / 4)
        if growth <= GROWTH_LIMIT:
            break
    return large, growth


def main() -> int:
    parser = argparse.ArgumentParser(description="Time the detectors on hostile input.")
    parser.add_argument("--size", type=int, default=1_000_000, help="characters in each input")
    parser.add_argument("--only", default="", metavar="TEXT", help="run the cases whose name holds this")
    parser.add_argument("--show", type=int, default=10, help="how many of the worst cases to print")
    options = parser.parse_args()

    results = [(*measure(case, options.size), case) for case in cases() if options.only in case.name]
    if not results:
        parser.error("no case has such a name")
    for title, column in (("Slowest", 0), ("Fastest growing", 1)):
        print(f"{title}:")
        for large, growth, case in sorted(results, key=lambda result: -result[column])[: options.show]:
            print(f"  {large:6.2f} s  x{growth:4.1f}  {case.name}: {case.opening[:20]!a} + {case.filler[:30]!a}")
    median = sorted(result[0] for result in results)[len(results) // 2]
    print(f"{len(results)} inputs of {options.size:,} characters; median {median:.2f} s")
    return int(any(growth > GROWTH_LIMIT for _, growth, _ in results))


if __name__ == "__main__":
    sys.exit(main())
