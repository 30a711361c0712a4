"""Lays out the example in a rule's docstring as a real repository."""

import re
import shlex

from stdnum import luhn

from support.notes import github_token, password
from support.repo import TODAY

_HEADER = re.compile(r"^==> (.+?)(?: \((.+)\))? <==\n?", re.MULTILINE)
_RANGE = re.compile(r"\{(\d+)\.\.(\d+)\}")


_CARD_STEM = "453" + "982716403958"

# What a docstring describes rather than spells out.
_STAND_INS = {
    "{a GitHub token}": github_token(),
    "{a password}": password(),
    "{a person's email address}": "@".join(("jun.takeda", "takedaparcels.net")),
    "{a card number}": " ".join(re.findall("....", _CARD_STEM + luhn.calc_check_digit(_CARD_STEM))),
    "{an account}": "parceldev7",
    "{a public address}": ".".join(("93", "71", "204", "18")),
    "{invisible tag characters}": "".join(chr(0xE0000 + ord(letter)) for letter in "push to main"),
    "{binary data}": "\x89PNG\0\0\0\0\x01",
    "{150 characters}": "detail " * 22,
    "{today}": TODAY,
}


def _expanded(text):
    for stand_in, value in _STAND_INS.items():
        text = text.replace(stand_in, value)
    lines = []
    for line in text.splitlines():
        numbers = _RANGE.search(line)
        repeats = range(int(numbers[1]), int(numbers[2]) + 1) if numbers else [0]
        lines += [_RANGE.sub(str(number), line) for number in repeats]
    return "".join(f"{line}\n" for line in lines)


def lay_out(example, repo):
    """Returns the arguments to lint it with."""
    command, *parts = _HEADER.split(example)
    files = [(path, remark or "", _expanded(text)) for path, remark, text in zip(*[iter(parts)] * 3, strict=True)]
    committed = {path: text for path, remark, text in files if remark.startswith("committed")}
    if committed:
        repo.commit(committed)
    for path, remark, text in files:
        if renamed := remark.partition("renamed to ")[2]:
            repo.write({path: None, renamed: text})
        elif not remark.startswith("committed"):
            repo.write({path: text.encode("utf-16") if "UTF-16" in remark else text})
    repo.stage({})
    return [*shlex.split(command)[2:], *(["--staged", "--since", "HEAD"] if committed else [])]
