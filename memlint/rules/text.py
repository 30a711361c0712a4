"""A rule's docstring, read once for `--explain`, SARIF help and the rule reference.

A docstring is a summary line, then paragraphs, then the sections `Fix:` (optional), `Bad:` and `Good:`.
An example is indented, and holds files under `==> path <==` lines.
"""

import re
from functools import cache
from textwrap import dedent, indent
from typing import NamedTuple

from memlint.patterns import regex

_SECTION = regex(r"^(Fix|Bad|Good):[ \n]", re.MULTILINE)


class RuleText(NamedTuple):
    summary: str
    why: str
    fix: str
    bad: str
    good: str

    def markdown(self) -> str:
        parts = [self.summary, self.why, self.fix and f"**Fix:** {self.fix}"]
        parts += [f"Bad:\n\n````text\n{self.bad}\n````", f"Good:\n\n````text\n{self.good}\n````"]
        return "\n\n".join(filter(None, parts))

    def plain(self) -> str:
        parts = [self.summary, self.why, self.fix and f"Fix: {self.fix}"]
        parts += [f"{title}:\n\n{indent(text, '    ')}" for title, text in (("Bad", self.bad), ("Good", self.good))]
        return "\n\n".join(filter(None, parts))


@cache
def read_rule_text(docstring: str) -> RuleText:
    first, _, others = docstring.partition("\n")
    opening, *rest = _SECTION.split(f"{first}\n{dedent(others)}")
    sections = {title: dedent(text).strip() for title, text in zip(rest[::2], rest[1::2], strict=True)}
    summary, _, why = opening.partition("\n\n")
    return RuleText(summary.strip(), why.strip(), *(sections.get(title, "") for title in ("Fix", "Bad", "Good")))
