"""What to tell someone who typed what another tool would take."""

from collections.abc import Sequence

from memlint.cli.arguments import build_parser
from memlint.output import FORMATS
from memlint.settings.config import LAYER_KEYS
from memlint.wording import close_match

_ABOUT_EDITING = ("fix", "write", "apply", "dry-run", "diff")
_TAKE_ONE_NOTE = ("--confirm", "--archive", "--delete")
_TAKE_LISTS = ("--select", "--extend-select", "--ignore", "--only", "--skip")


def flag_hint(typed: str) -> str:
    """For a word that is no flag."""
    word = typed.lstrip("-")
    if word in _ABOUT_EDITING:
        return "memlint never edits; `--propose` writes its fixes as a patch"
    if word in FORMATS:
        return f"write `--format {word}`"
    flags = [flag[2:] for flag in build_parser()._option_string_actions if flag.startswith("--")]
    if word in LAYER_KEYS and word not in flags:
        return f"`{word}` is a key of the config, `.memlint.toml`"
    return f"did you mean `--{flag}`?" if (flag := close_match(word, flags)) else "see `memlint --help`"


def path_hint(path: str, arguments: Sequence[str]) -> str:
    """For a PATH that does not exist, if it may not have been meant as one."""
    before = arguments[: arguments.index(path)] if path in arguments else ()
    is_word = path.replace("-", "").isalnum()
    if is_word and any(each in _TAKE_LISTS for each in [*before[-2:-1], *(w.split("=")[0] for w in before[-1:])]):
        return "To give a flag several values, separate them with commas"
    if (flag := "".join(before[-2:-1])) in _TAKE_ONE_NOTE:
        return f"For another note, repeat the flag: `{flag} {path}`"
    if "--propose" in arguments and path.endswith((".patch", ".diff")):
        return f"To save the patch, write `--output {path}`"
    return f"There are no subcommands; {flag_hint(path)}" if is_word else ""
