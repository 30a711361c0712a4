"""What a note says, apart from where it points and when it was checked."""

from memlint.parse.frontmatter import body_start
from memlint.patterns import regex

# A rename rewrites `name:`, which is what wikilinks point at.
_BOOKKEEPING = regex(r"(?im)^(?:name|[ \t]*+reviewed)[ \t]*+:.*\n|^(?:---++|\.\.\.)[ \t]*+$\n?")
_REVIEW = regex(r"(?im)\A---\nreviewed:.*\n---\n|^[ \t]*+reviewed:.*\n")
_POINTER = regex(
    r"(?<=\[\[)[^\[\]|\n]++"  # a wikilink's target
    r"|(?<=\]\()[^)\n]{1,1000}+|(?<=\]: )\S++|(?<=mem:)[\w./-]++"  # that of any other link
    r"|(?<![\w.@~/\\-])(?=[\d./\\-]*+[\w@~])(?:[\w.@~-]*+[/\\])++[\w.@-]*+"  # a path, but no date or fraction
    r"|(?<![\w.-])[\w.-]{1,255}\.[a-z]{1,4}\b(?![.(]\w|\()"  # a file's name
)


def substance(text: str) -> list[str]:
    """The same for two versions of a note that differ only in links, paths, `reviewed:` and spacing."""
    start = body_start(text)
    return _POINTER.sub("/", _BOOKKEEPING.sub("", text[:start]) + text[start:]).split()


def review_length(text: str) -> int:
    """How many characters record a review: its line, or a frontmatter that holds nothing else."""
    end = body_start(text)
    match = "reviewed:" in text[:end] and _REVIEW.search(text, 0, end)
    return len(match[0]) if match else 0
