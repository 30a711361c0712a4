"""Findings that are kept across edits are exactly those of a fresh run."""

import os
import tempfile
from collections import Counter
from datetime import date

from hypothesis import given, settings, strategies as st

from memlint.lsp.session import Session
from memlint.project.request import Request, read_flags
from memlint.rules import FAMILIES

from support import Repo, github_token, password
from support.generated import GeneratedTree

DAY = date(2026, 6, 15)
ESSAY = " ".join(f"word{letter}" for letter in "abcdefghijklmnopqrstuvwxyzABCDEFG")
LINES = (
    *("More words.", ESSAY, ESSAY, "## Details", "## Detail", "[[gone]] [x](#nowhere)", "```", github_token()),
    *(f"password: {password()}", f"[[{password()}]]", "See `src/tool.py` yesterday.", "x " * 200, "<<<<<<< ours"),
    *("- [x](alpha.md) (harness only)", "[x](alpha.md#detail) [[beta_notes]]", "[x](ROOT/gone.md) mem:gone"),
    *["[x](absent.md) (if it exists)"] * 3,
    *(f"<!-- memlint: ignore-file {family} -->" for family in FAMILIES),
)  # fmt: skip
SWAPS = (("name: ", "name: x"), ("type: project", "type: user"), ("about ", "about the same thing as the other "))


def edited(chance, text, root):
    lines = text.split("\n")
    at, addition = chance.randrange(len(lines)), chance.choice(LINES).replace("ROOT", root)
    return chance.choice(
        (
            *[f"{text}\n{addition}\n"] * 4,
            "\n".join([*lines[:at], addition, *lines[at:]]),
            *["\n".join(lines[:at] + lines[at + 1 :])] * 2,
            text.replace(*chance.choice(SWAPS)),
            *[text.replace(" (if it exists)", "")] * 4 * ("(if it exists)" in text),
        )
    )


def shown(revision):
    return Counter(
        (each.path, each.span, each.finding.rule, each.finding.severity, each.finding.message, each.finding.related)
        for each in revision.findings
    )


@settings(max_examples=int(os.environ.get("MEMLINT_EXAMPLES", 25)))
@given(st.randoms(use_true_random=True))
def test_kept_findings_are_those_of_a_fresh_run(chance):
    generated = GeneratedTree(chance)
    files = generated.texts | {"src/tool.py": "x\n", "CLAUDE.md": f"Read [it]({generated.root}/alpha.md#details).\n"}
    files["lib/.memory/far.md"] = f"[x](../../{generated.root}/alpha.md#details)\n"
    files[".memlint.toml"] = "limits.note-bytes = 600\n" + files.get(".memlint.toml", "")
    notes = sorted(path for path in files if path.endswith(".md"))
    for path in chance.choices(notes, k=6):
        files[path] = edited(chance, files[path], generated.root)
    with tempfile.TemporaryDirectory() as folder:
        root = os.path.realpath(folder)
        Repo(root).commit(files).commit({"src/tool.py": None}, day="2026-06-02")
        request = Request(root, DAY, flags=read_flags(None, None, chance.choice(((), FAMILIES)), ()))
        session, buffers = Session(request), {}
        for path in chance.choices([*notes, generated.path("gone")], k=12):
            file = os.path.join(root, path)
            if file in buffers and chance.random() < 0.3:
                del buffers[file]
            else:
                text = buffers[file].decode() if file in buffers else files.get(path, "")
                buffers[file] = edited(chance, text, generated.root).encode()
            afresh = Session(request)
            for each in (session, afresh):
                each.update(buffers, DAY)
            kept, fresh = shown(session.revision), shown(afresh.revision)
            assert (list(kept - fresh), list(fresh - kept)) == ([], [])
