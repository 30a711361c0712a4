"""The anchors that a note offers, and how link syntaxes spell them."""

import unicodedata
from collections import Counter

from memlint.parse.markdown import Outline, plain_text
from memlint.paths import nfc
from memlint.patterns import regex

_HTML_ID = regex(r"""\b(?:id|name)\s?=\s?["']?([^\s"'<>]{1,200})|\{#([\w:.-]{1,200})\}""")
# The top of the page, a line number, and an Obsidian block id.
_NEEDS_NO_HEADING = regex(r"top|L\d+(?:C\d+)?(?:-L?\d+(?:C\d+)?)?|\^.*|:~:.*")


def slug(heading: str) -> str:
    """As GitHub makes it."""
    kept = (c for c in nfc(heading).strip().lower() if c in " -_" or unicodedata.category(c)[0] in "LNM")
    return "".join(kept).replace(" ", "-")


class Anchors:
    def __init__(self, text: str, outline: Outline) -> None:
        # Each heading's slug, and its text as written.
        self.headings: dict[str, str] = {}
        self._known = {_key(match[1] or match[2]) for match in _HTML_ID.finditer(text)}
        seen: Counter[str] = Counter()
        for heading in outline.headings:
            base = slug(plain_text(heading.text))
            unique = f"{base}-{seen[base]}" if seen[base] else base
            seen[base] += 1
            self.headings[unique] = heading.text
            self._known.update((_key(unique), _key(heading.text)))

    def covers(self, other: "Anchors") -> bool:
        return self._known >= other._known

    def has(self, anchor: str) -> bool:
        # Obsidian writes a nested heading as `Outer#Inner`.
        last = anchor.rpartition("#")[2] or anchor
        spellings = (anchor, last, anchor.removeprefix("user-content-"))
        return bool(_NEEDS_NO_HEADING.fullmatch(anchor)) or any(_key(each) in self._known for each in spellings)


def _key(anchor: str) -> str:
    """Renderers differ in how many hyphens they leave for punctuation and emoji."""
    return "-".join(filter(None, slug(anchor.replace("\ufe0f", "")).split("-")))
