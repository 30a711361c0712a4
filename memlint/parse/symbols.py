"""Symbols: those that a note names, and whether a text of code holds or declares one."""

import re
from collections.abc import Iterator

from memlint.model import Span
from memlint.parse.document import Document
from memlint.patterns import regex

_NAMED = regex(
    r"`(?:(?P<file>[\w./-]+\.\w+)::|\$)?(?P<owner>(?:[A-Za-z_]\w*+(?:::|\.)){0,4})"
    r"(?P<name>[A-Za-z_]\w*+)(?:(?P<call>\([^`()\n]{0,80}\))|(?<=[A-Z0-9])=[^`\s]{1,80})?`"
)
# A plain word in backticks may be anything.
COMPOUND = regex(r"[a-z0-9][A-Z]|[^\W_]_[^\W_]")
_WORD = regex(r"\w+")
_AS_SPACES = bytes(byte if byte > 127 or chr(byte).isalnum() or chr(byte) == "_" else 32 for byte in range(256))

_REMARK = regex(r'(?ms)""".*?"""|^[ \t]*+/\*.*?(?:\*/|\Z)|(?<!\S)(?://|#+ )[^\n]*')
_DECLARATION = regex(
    r"\b(?:def|class|function|func|fn|fun|struct|enum|trait|interface|type|const|define) +"
    r"(?:\([^()]{0,80}\) *|self\.|val +)?(\w+)"
    r"|^(?:export +)?(?:var|let|val) +(\w+)"  # at the top level
    r"|^(?!(?:if|else|while|for|switch|match)\b)"  # a function of C
    r"[A-Za-z_][\w:<>]*+(?:[ *&]++\w++){0,4}?[ *&]++(\w++)\([^;()]*+\) *+\{"
    r"|^\s*+(?:export +)?([A-Z][A-Z0-9_]++) *+(?::[^=]{0,80})?=(?!=)"
    r"|(?:env\.|(?:environ|[gG]etenv|environ\.get|env::var)[(\[][\"'])([A-Z][A-Z0-9_]+)"
    r"|^\s*+(\w++) *+\(\) *+\{"
    r"|(?:public|private|protected|internal) [\w<>\[\], ]{1,80} (\w+)\("
    r"|^\s*+(?:self\.|this\.|@)(\w++) *+(?::[^=]{0,80})?=(?!=)"
)
_OPENS_A_TYPE = regex(
    r"\s*+(?:[\w()]++ ){0,4}?(?:(?:class|struct|enum|interface|record|message)\b(?! *[=:.(])|type \w[^(]*\{|const \()"
    r"|\s*+(?:\w++ ){0,2}?(?:object|model|trait) [A-Z]\w*+[^=(]*\{"
)
# What opens a block without being its heading: a brace, a C++ access label, or the end of a heading of many lines.
_NO_HEADING = regex(r"\s*+(?:\{|(?:public|private|protected):|\).*+)?\s*+$")
_TYPE_ARGUMENTS = regex(r"<[^()=]{0,200}>|\[[^\[\]]{0,200}\]|@\w++(?:\([^()]{0,200}\))?|\b(?:pub|private)\(\w+\)")
_BRACKETED = regex(r"(?<=\()[^()]*+(?=\))")
_MEMBER = regex(r"\s*+(?:[\w.?]++[ \t*&]++){0,6}[#$]?(\w++)[?!]?\s*+(?:[=({]|:(?!:)|$)")
# Fields that are declared in passing: as the parameters of a record or a constructor, or by Ruby's `attr_reader`.
_FIELD_LIST = regex(r"\b(?:record|data class) \w++ *+\(([^()]*+)")
_MARKED_FIELD = regex(r"[(,] *+(?:(?:public|private|protected|readonly|val|var) ++)++(?:[\w?]++ \$)?(\w++)")
_ATTRIBUTES = regex(r"\s*+attr_(?:accessor|reader|writer)\b")
_LONGEST_LINE = 500


def cited_symbols(document: Document) -> Iterator[tuple[Span, str]]:
    """Each as `word` or `path::word`. `Owner.member` and `Owner::member` name the member, `NAME=value` the name."""
    for match in _NAMED.finditer(document.text):
        file, owner, name = match["file"], match["owner"], match["name"]
        is_variant = owner.endswith("::") or (owner[:1].isupper() and name[0].isupper())
        span = Span(match.start() + 1, match.end("name"))
        is_symbol = file or match["call"] or is_variant or COMPOUND.search(name)
        if is_symbol and span.start not in document.outline.verbatim_blocks:
            yield span, f"{file.removeprefix('./')}::{name}" if file else name


def words_in(text: str) -> set[str]:
    """Code repeats itself, so the pattern reads only the distinct runs that a much quicker split leaves."""
    runs = set(text.encode(errors="replace").translate(_AS_SPACES).split())
    return set(_WORD.findall(b" ".join(runs).decode()))


def holds(text: str, word: str) -> bool:
    # With the word first, the search is as quick as one for plain text.
    return word in text and bool(re.search(rf"{re.escape(word)}(?!\w)(?<!\w.{{{len(word)}}})", text))


def declares(path: str, text: str, word: str) -> bool:
    """As a function, type, constant or environment variable, or as a member of a class, struct or enum."""
    lines = _REMARK.sub("", text).split("\n")
    for at, line in enumerate(lines):
        if word not in line or len(line) > _LONGEST_LINE:
            continue
        if any(word in groups for groups in _DECLARATION.findall(line)):
            return True
        if word in _fields_in_passing(path, line):
            return True
        if _OPENS_A_TYPE.match(line) and word in _members(path, line.partition("{")[2].rpartition("}")[0]):
            return True
        if word in _members(path, line) and _OPENS_A_TYPE.match(_heading(lines, at)):
            return True
    return False


def _fields_in_passing(path: str, line: str) -> list[str]:
    if _ATTRIBUTES.match(line):
        return _WORD.findall(line)
    listed = _FIELD_LIST.search(_TYPE_ARGUMENTS.sub(" ", line))
    return _members(path, listed[1]) if listed else _MARKED_FIELD.findall(line)


def _members(path: str, line: str) -> list[str]:
    """The names that a line declares, if it stands in the body of a type."""
    parts = re.split("[,;]", _BRACKETED.sub("", _TYPE_ARGUMENTS.sub(" ", line)))
    # These write the name before its type.
    pattern = r"\s*+(\w+)" if path.endswith((".go", ".prisma")) else _MEMBER.pattern
    return [match[1] for part in parts if (match := re.match(pattern, part))]


def _heading(lines: list[str], at: int) -> str:
    """The line that opens the block around a line, going by indentation."""

    def depth(line: str) -> int:
        return len(line) - len(line.lstrip())

    own, above = depth(lines[at]), (lines[each] for each in reversed(range(at)))
    return next((line for line in above if depth(line) < own and not _NO_HEADING.match(line)), "")
