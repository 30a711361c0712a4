"""What a note says, apart from where it points and when it was checked."""

from collections.abc import Callable

from memlint.parse.frontmatter import body_start
from memlint.patterns import regex

# A rename rewrites `name:`, which is what wikilinks point at.
_BOOKKEEPING = regex(r"(?im)^(?:name|[ \t]*+reviewed)[ \t]*+:.*\n|^(?:---++|\.\.\.)[ \t]*+$\n?")
_REVIEW = regex(r"(?im)\A---\nreviewed:.*\n---\n|^[ \t]*+reviewed:.*\n")
_LINK_TARGET = regex(r"(?<=\[\[)[^\[\]|\n]++|(?<=\]\()[^)\n]{1,1000}+|(?<=\]: )\S++|(?<=mem:)[\w./-]++")
_LIKE_A_PATH = regex(
    r"((?<![\w.@~/\\-])(?=[\d./\\-]*+[\w@~])(?:[\w.@~-]*+[/\\])++[\w.@-]*+"  # a path, but no date or fraction
    r"|(?<![\w.-])[\w.-]{1,255}\.[a-z]{1,4}\b(?![.(]\w|\())"  # a file's name
)
# `read/write` and `os.kill` look like paths too. A slash before a file's name, or at the end, leaves no doubt.
_PLAINLY_A_PATH = regex(r"[/\\](?:[^/\\]*\.[A-Za-z]\w*)?\.?$")


def says_the_same(before: str, after: str, is_known_name: Callable[[str], bool]) -> bool:
    """Whether two versions of a note differ only in links, paths, `reviewed:` and spacing.

    `is_known_name` tells whether some file or folder of the repository ever had a name.
    """

    def is_path(word: str) -> bool:
        names = (name.rstrip(".") for name in word.replace("\\", "/").split("/"))
        return bool(_PLAINLY_A_PATH.search(word)) or all(map(is_known_name, filter(None, names)))

    (old_words, old_paths), (new_words, new_paths) = _words_and_paths(before), _words_and_paths(after)
    pairs = zip(old_paths, new_paths, strict=False)
    return old_words == new_words and all(old == new or is_path(old) or is_path(new) for old, new in pairs)


def _words_and_paths(text: str) -> tuple[list[str], list[str]]:
    start = body_start(text)
    pieces = _LIKE_A_PATH.split(_LINK_TARGET.sub("*", _BOOKKEEPING.sub("", text[:start]) + text[start:]))
    return "/".join(pieces[::2]).split(), pieces[1::2]


def review_length(text: str) -> int:
    """How many characters record a review: its line, or a frontmatter that holds nothing else."""
    end = body_start(text)
    match = "reviewed:" in text[:end] and _REVIEW.search(text, 0, end)
    return len(match[0]) if match else 0
