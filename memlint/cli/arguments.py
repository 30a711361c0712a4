"""The flags, and which of them go together."""

import argparse
import os
import sys
from collections.abc import Collection
from functools import partial
from itertools import takewhile
from typing import Any, NamedTuple, NoReturn

from memlint import __version__
from memlint.cli.streams import say, write_text
from memlint.errors import MemlintError
from memlint.output import FORMATS, SUMMARY_FORMATS
from memlint.settings.config import FAIL_ON, unknown
from memlint.settings.profiles import PROFILES
from memlint.source.native import with_home
from memlint.wording import saved_as


class Operation(NamedTuple):
    flag: str
    words: tuple[str, ...]
    # What `--delete` does with links to its note.
    unlinks: bool = False
    repoint: str | None = None


class _InOrder(argparse.Action):
    """Gathers the operations, and what modifies them, in the order given."""

    def __call__(self, parser: object, options: argparse.Namespace, words: Any, flag: str | None = None) -> None:
        options.operations = [*options.operations, Operation(flag or "", tuple(words))]


_MODIFIERS = ("--unlink", "--repoint")
_NOT_FOR_EDITORS = ("staged", "since", "pre-commit", "agent-hook", "propose", "audit", "graph", "format", "output")
_EPILOG = """\
examples:
  memlint                          lint every memory tree of this repository
  memlint --since origin/main      only what this branch broke
  memlint --summary                how healthy each tree is, and what it costs a session
  memlint --audit                  the lines to check, since a clean run does not make a note true
  {propose:31}  write fixes to review, then: git apply fix.patch

exit status: 0 nothing at or above --fail-on, 1 findings, 2 memlint could not do its job"""


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        raise MemlintError(f"{message}; see `memlint --help`")

    def _print_message(self, message: str, file: object = None) -> None:
        write_text(sys.stdout, message)


def build_parser() -> argparse.ArgumentParser:
    parser = _Parser(
        prog="memlint",
        usage="memlint [PATH ...] [options]",
        description="Lints the Markdown memory that coding agents keep. It never edits a file.",
        epilog=_EPILOG.format(propose=f"memlint --propose {saved_as('fix.patch')}"),
        # Asking the terminal for its width would load three compression libraries on every run.
        formatter_class=partial(argparse.RawDescriptionHelpFormatter, width=100),
        allow_abbrev=False,
    )
    parser.add_argument(
        "paths", nargs="*", metavar="PATH", help="a tree, a folder above trees, or a note (default: the repository)"
    )

    add = parser.add_argument_group("what to lint").add_argument
    add("--staged", action="store_true", help="read files and config from git's index")
    add("--since", metavar="REF", help="report only what the merge base of REF and HEAD does not have")
    add("--pre-commit", action="store_true", help="choose --staged and --since from a git hook's environment")
    add("--agent-hook", action="store_true", help="run as a hook of Claude Code, Codex, Gemini CLI or Cursor")
    add("--lsp", action="store_true", help="run as a language server, on standard input and output")
    add("--harness", metavar="DIR|auto", help="compare .memory/ with the agent's private copy")

    add = parser.add_argument_group("rules").add_argument
    add("--select", metavar="RULES", action="append", help="run only these comma-separated rules or families")
    add("--extend-select", metavar="RULES", action="append", default=[], help="run these as well")
    add("--ignore", metavar="RULES", action="append", default=[], help="do not run these")
    add("--profile", metavar="NAME", help=", ".join(PROFILES))
    add("--config", metavar="FILE", type=with_home, help="instead of .memlint.toml or pyproject.toml")
    add("--today", metavar="YYYY-MM-DD", help="the date that expiry and age are judged on")
    add("--explain", metavar="RULE", help="say what a rule finds, and why")
    add("--list-rules", action="store_true", help="list every rule")

    add = parser.add_argument_group("output").add_argument
    add("--format", metavar="FORMAT", help=f"{', '.join(FORMATS)} (default: text)")
    add("--output", metavar="FILE", type=with_home, help="write there instead of standard output")
    add("--report", metavar="FORMAT=FILE", action="append", default=[], help="also write this format; repeatable")
    add("--fail-on", metavar="LEVEL", help=f"{', '.join(FAIL_ON)} (default: error)")
    add("--summary", action="store_true", help="the state of each tree, or what a change did to it")
    add("--audit", action="store_true", help="list each note with the lines to check for truth, and the evidence")
    add("--graph", action="store_true", help="draw the link graph, as Mermaid")
    add("--color", metavar="WHEN", default="auto", help="auto, always, never")
    add("--verbose", "-v", action="store_true", help="show every finding in full, info too")
    add("--quiet", "-q", action="store_true", help="one line for each error, warning, or info of a named rule")
    add("--version", action="version", version=f"memlint {__version__}")

    add = parser.add_argument_group("patches").add_argument
    add("--propose", action="store_true", help="write a git patch instead of a report")
    add("--unsafe-fixes", action="store_true", help="include fixes that guess, or that drop text")
    add("--only", metavar="IDS", action="append", help="take only these comma-separated fixes")
    add("--skip", metavar="IDS", action="append", help="take every fix but these")
    add("--interactive", action="store_true", help="ask about each fix")

    group = parser.add_argument_group("operations for --propose, in any number and order (NOTE is a path or a name)")
    add = partial(group.add_argument, action=_InOrder, dest="operations", default=[])
    add("--init", nargs=0, help="set up the commit hook, and the CI job and agent hooks that fit")
    add("--rename", nargs=2, metavar=("OLD", "NEW"), help="move a note or a folder, and every link to it")
    add("--merge", nargs=2, metavar=("DUPLICATE", "SURVIVOR"), help="fold one note into another")
    add("--relink", nargs=2, metavar=("TARGET", "NOTE"), help="send every dead link to TARGET to NOTE")
    add("--confirm", nargs=1, metavar="NOTE", help="record that a note was checked today")
    add("--archive", nargs=1, metavar="NOTE", help="move a note to archived/")
    add("--delete", nargs=1, metavar="NOTE", help="delete a note and its index entry")
    add("--unlink", nargs=0, help="after --delete: turn links to it into text")
    add("--repoint", nargs=1, metavar="NOTE", help="after --delete: send links to it to NOTE")
    return parser


def parse_arguments(arguments: list[str]) -> argparse.Namespace:
    parser = build_parser()
    # Intermixed parsing allows a PATH on either side of a flag, but mishandles `--`.
    options, extra = (parser.parse_known_args if "--" in arguments else parser.parse_known_intermixed_args)(arguments)
    if extra:
        from memlint.cli.slips import flag_hint

        word = extra[0].partition("=")[0]
        raise MemlintError(f"unknown option `{word}`; {flag_hint(word)}")
    _choice("--format", options.format, FORMATS)
    _choice("--fail-on", options.fail_on, FAIL_ON)
    _choice("--color", options.color, ("auto", "always", "never"))
    options.paths = [path for typed in options.paths for path in _expanded(typed)]
    options.report = [_report(text) for text in options.report]
    options.operations = _with_modifiers(options.operations)
    _check_combination(options)
    return options


def _expanded(typed: str) -> list[str]:
    """Windows leaves `*` to the program, and allows it in no name."""
    path = with_home(typed)
    if os.name != "nt" or "*" not in path:
        return [path]
    import glob

    return sorted(glob.glob("*".join(map(glob.escape, path.split("*"))))) or [path]


def _choice(flag: str, word: str | None, choices: Collection[str]) -> None:
    if word is not None and word not in choices:
        raise MemlintError(f"{flag}: {unknown('value', word, choices)}")


def _report(text: str) -> tuple[str, str]:
    name, _, file = text.partition("=")
    if not file:
        raise MemlintError(f"--report: write FORMAT=FILE, as in `--report sarif=memlint.sarif`, not `{text}`")
    _choice("--report", name, (*FORMATS, "summary"))
    return name, with_home(file)


def _with_modifiers(given: list[Operation]) -> list[Operation]:
    """Gives each `--unlink` and `--repoint` to the run of deletions just before it, or else to the first after it."""
    steps: list[Operation] = []
    first_delete = next((at for at, each in enumerate(given) if each.flag == "--delete"), len(given))
    early = [each for each in given[:first_delete] if each.flag in _MODIFIERS]
    rest = [each for each in given[: first_delete + 1] if each not in early] + early + given[first_delete + 1 :]
    for each in rest:
        if each.flag not in _MODIFIERS:
            steps.append(each)
            continue
        plain = list(takewhile(lambda step: step == Operation("--delete", step.words), reversed(steps)))
        if not plain:
            is_second = bool(steps) and steps[-1].flag == "--delete"
            raise MemlintError(
                "--unlink and --repoint cannot be used together" if is_second else f"{each.flag} goes with --delete"
            )
        how = each.flag == "--unlink", next(iter(each.words), None)
        steps[-len(plain) :] = [Operation("--delete", step.words, *how) for step in reversed(plain)]
    return steps


def _check_combination(options: argparse.Namespace) -> None:
    def given(*names: str) -> list[str]:
        return [f"--{name}" for name in names if getattr(options, name.replace("-", "_")) not in (None, False)]

    exclusive = (
        ("only", "skip", "interactive"),
        ("propose", "summary", "audit", "graph", "agent-hook"),
        ("verbose", "quiet"),
        ("pre-commit", "agent-hook"),
        ("staged", "agent-hook"),
        *(("lsp", other) for other in _NOT_FOR_EDITORS),
    )
    if options.lsp and (options.paths or options.report):
        raise MemlintError("--lsp takes no PATH and no --report: the editor says what to lint, and gets the findings")
    for names in exclusive:
        if len(flags := given(*names)) > 1:
            raise MemlintError(f"{flags[0]} and {flags[1]} cannot be used together")
    if (flags := given("summary", "audit")) and options.format not in (None, *SUMMARY_FORMATS):
        raise MemlintError(f"{flags[0]} has no {options.format} form; use --format text, markdown or json")
    operations, choices = [each.flag for each in options.operations], given("only", "skip", "interactive")
    if (flags := [*operations, *choices, *given("unsafe-fixes")]) and not options.propose:
        raise MemlintError(f"{flags[0]} needs --propose, since memlint only writes patches")
    if operations and choices:
        raise MemlintError(f"{choices[0]} chooses among fixes, and a patch with {operations[0]} has none")
    for name in ("since", "config", "harness", "output", "profile"):
        if getattr(options, name) == "":
            raise MemlintError(f"--{name} was given an empty value; is a variable unset?")
    if options.format not in (None, "text") and not options.quiet:
        for flag in given("propose", "graph", "explain", "list-rules"):
            instead = f"; for a report as well, use `--report {options.format}=FILE`" * bool(given("propose", "graph"))
            say(f"--format has no effect on {flag}{instead}")
