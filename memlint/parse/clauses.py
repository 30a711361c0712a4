"""Where sentences, clauses and phrases end."""

from typing import NamedTuple

from memlint.patterns import regex

# Stands for each character of code, a link or a file's name, whose words say nothing about their neighbours.
BLANK = "□"
# Stands for the thing in question, where both its sides are read at once.
THING = "■"
# Code that is only a date still says when, unless it is given as a value.
_CODED_DATE = (
    r"(?<!= )(?<!ersion )(?<!ersion: )(`(?=[^`]{0,14}20\d\d)(?:[\d ,./:+TZ年月日-]|[A-Z][a-z]{2,8}(?=,? \d)){6,30}+`)"
)
_NAMES = regex(
    rf"{_CODED_DATE}|`[^`\n]*+`|\[\[[^\[\]\n]*+\]\]|\[[^\[\]\n]*+\]\([^()\n]*+\)|\bmem:\S++"
    r"|(?<![\w.-])(?!e\.g\b|[\d/]++(?![\w-]))(?:[\w.-]++/[\w./-]*\w|[\w-]++\.[A-Za-z]\w*+)"
)
# Each branch opens with one literal character, which lets a search skip ahead to the next of them.
_SENTENCE_END = regex(
    "|".join(
        (
            *(rf"\{mark}(?<!e\.g.)(?=[\s*]|$)" for mark in ".!?;"),
            *"。；！？",
            r"\n(?=\s*+(?:[-*+#>|]|\d++\.)|[ \t]*\n)",
            r"#(?<![^\n]#).*\n",
        )
    )
)
_LEADS_A_CLAUSE = r"(?<!\()\b(?:after|before|when|whenever|once|if|unless|until|because|while|but|so|then)\b"
# Such a word ends the clause before it, and the next comma ends its own. A comma alone may be a list's.
_CLAUSE_END = regex(rf"(?i){_LEADS_A_CLAUSE}(?:[^,{BLANK}]{{0,80}}+,)?|, (?:and|or) (?=\w)")
_PHRASE_END = regex(r",(?:\s|$)|\s(?:since|due|as|in favou?r|[-–—])\s")


class Around(NamedTuple):
    """The text on either side of something."""

    before: str
    after: str

    def sentence(self) -> "Around":
        return Around(_SENTENCE_END.split(self.before)[-1], _SENTENCE_END.split(self.after, 1)[0])

    def clause(self) -> "Around":
        """Of a sentence."""
        return Around(_CLAUSE_END.split(self.before)[-1], _CLAUSE_END.split(self.after, 1)[0])

    def phrase(self) -> "Around":
        before, after = self.sentence().clause()
        return Around(_PHRASE_END.split(before)[-1], _PHRASE_END.split(after, 1)[0])


def without_names(text: str) -> str:
    """The same length of text, with its code, links and file names blanked."""
    return _NAMES.sub(lambda name: name[1] or BLANK * len(name[0]), text)
