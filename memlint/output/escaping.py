"""Makes untrusted text inert in Markdown and JSON."""

import json
import re
from collections.abc import Iterable, Sequence

from memlint.wording import printable

# A message's quoted text with the punctuation around it, or else one word.
_PIECE = re.compile(r"(?P<before>\(?)`(?P<quoted>.+?)`(?P<after>(?:'s)?[.,;:!?)]*)(?!\S)|\S+")
# Markup, or what a forge turns into a link, a mention or an emoji. Backslashes would not stop those three.
_ACTIVE = re.compile(r"[\\`*_~<>\[\]{}&|@#$]|:[^\s.,;:!?)]|\.[^\s\d.,;:!?)\"']|(?i:www\.|\bgh-\d)")
_BACKTICKS = re.compile("`+")
_BACKSLASHES_BEFORE_PIPE = re.compile(r"(?<!\\)\\+(?=\|)")


def shortened(text: str, most: int) -> str:
    return text if len(text) <= most else f"{text[: most - 1]}…"


def code_span(text: str) -> str:
    """Markdown that shows `text` literally, whatever it holds."""
    text = printable(text)
    if not text.strip():
        return text
    fence = "`" * (max(map(len, _BACKTICKS.findall(text)), default=0) + 1)
    padding = " " if text[0] in "` " or text[-1] in "` " else ""
    return f"{fence}{padding}{text}{padding}{fence}"


def inert_prose(message: str) -> str:
    """A message as inline Markdown that holds only plain words and code spans.

    A backtick in quoted text can end the quotation early, so the words outside quotations are distrusted too.
    """
    return _PIECE.sub(_inert_piece, printable(message))


def _inert_piece(piece: re.Match[str]) -> str:
    if piece["quoted"]:
        return f"{piece['before']}{code_span(piece['quoted'])}{piece['after']}"
    if not _ACTIVE.search(piece[0]):
        return piece[0]
    word = piece[0].rstrip(".,;:!?")
    return code_span(word) + piece[0][len(word) :]


def table(head: Sequence[str], body: Iterable[Sequence[str]]) -> str:
    """A Markdown table that no cell can break out of."""
    return "\n".join(f"| {' | '.join(map(_in_table, row))} |" for row in (head, ["---"] * len(head), *body))


def _in_table(cell: str) -> str:
    # Renderers disagree on whether `\\|` ends a cell, so a backslash before a pipe becomes a look-alike.
    return _BACKSLASHES_BEFORE_PIPE.sub(lambda run: "\uff3c" * len(run[0]), cell).replace("|", "\\|")


def inert_json(text: str) -> str:
    """The same JSON, safe to print in a CI log, where `##[` starts a command anywhere in a line."""
    return text.replace("##[", "##\\u005b")


def json_document(value: object) -> str:
    return inert_json(json.dumps(value, indent=2)) + "\n"
