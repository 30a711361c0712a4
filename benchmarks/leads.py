"""How many real repairs the audit's leads fall on, what share of all lines they mark, and what they cost.

    python benchmarks/leads.py benchmarks/repairs.tsv FOLDER

The table has the columns `repository`, `commit`, `note`, `line` and `kind`. FOLDER has a repository for each commit,
named OWNER+NAME+COMMIT7, with that commit's code and its parent's notes. A hit is a lead on the repair's first line.
"""

import argparse
import csv
import json
import os
import statistics
import subprocess
import sys
from collections import Counter, defaultdict
from pathlib import Path


def memlint(repository, *flags):
    """Its JSON on the day of the last commit, and the seconds of CPU that it took."""

    def output(*command):
        return subprocess.run(command, cwd=repository, check=True, stdout=subprocess.PIPE, encoding="utf-8").stdout

    today, before = output("git", "log", "-1", "--format=%cs").strip(), os.times()
    document = output(sys.executable, "-m", "memlint", *flags, "--format", "json", "--today", today)
    after = os.times()
    seconds = after.children_user + after.children_system - before.children_user - before.children_system
    return json.loads(document), seconds


def lines_with_text(file):
    return sum(bool(line.strip()) for line in file.read_bytes().split(b"\n"))


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("repairs", type=Path)
    parser.add_argument("folder", type=Path)
    options = parser.parse_args()
    by_layout = defaultdict(list)
    with options.repairs.open(encoding="utf-8", newline="") as table:
        for row in csv.DictReader(table, delimiter="\t", quoting=csv.QUOTE_NONE):
            by_layout[f"{row['repository'].replace('/', '+')}+{row['commit'][:7]}"].append(row)

    all_lines, marked, shares, hits, repairs, found = 0, Counter(), Counter(), Counter(), Counter(), Counter()
    times, linted = [], 0
    for layout, rows in by_layout.items():
        findings = memlint(options.folder / layout, "--fail-on", "never")[0]["findings"]
        reported = {(each["path"], str(each["line"])) for each in findings if each["severity"] != "info"}
        linted += sum((row["note"], row["line"]) in reported for row in rows)
        worksheet, seconds = memlint(options.folder / layout, "--audit")
        notes, kinds = worksheet["notes"], defaultdict(set)
        times.append(seconds)
        for note in notes:
            for lead in note["leads"]:
                for line in lead["lines"]:
                    kinds[note["path"], line] |= {lead["kind"], "any"}
        lines = sum(lines_with_text(options.folder / layout / note["path"]) for note in notes)
        own = Counter(kind for each in kinds.values() for kind in each)
        all_lines += lines
        marked += own
        shares.update({kind: count / lines / len(by_layout) for kind, count in own.items()})
        for row in rows:
            on_line = kinds.get((row["note"], int(row["line"])), ())
            hits.update(on_line)
            # The repair of a whole note is given as line 1, which is easier to hit.
            groups = (row["kind"], "all", "all on line 1" if row["line"] == "1" else "all past line 1")
            repairs.update(groups)
            found.update(groups if on_line else ())

    print(f"{repairs['all']} repairs in {len(by_layout)} layouts, with {all_lines:,} lines that are not blank")
    print(f"A lint has an error or a warning on {linted} of them")
    print(f"CPU of an audit: median {statistics.median(times):.1f} s, most {max(times):.1f} s\n")
    print(f"{'Lead':<28}{'Repairs hit':>14}{'Of all lines':>14}{'Mean by layout':>16}")
    for kind, count in marked.most_common():
        recall = f"{hits[kind]} {hits[kind] / repairs['all']:6.1%}"
        print(f"{kind:<28}{recall:>14}{count / all_lines:>14.1%}{shares[kind]:>16.1%}")
    print(f"\n{'Repair':<28}{'Hit':>14}")
    for kind, count in repairs.most_common():
        print(f"{kind:<28}{f'{found[kind]} of {count}':>14}")


if __name__ == "__main__":
    main()
