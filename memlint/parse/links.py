"""Every link in a note, of every syntax, with the spans that a fix would rewrite."""

import re
from collections.abc import Iterator
from operator import attrgetter
from typing import Literal, NamedTuple

from memlint.model import Span
from memlint.parse import cjk
from memlint.parse.frontmatter import Frontmatter
from memlint.parse.markdown import Outline, may_hold_definitions
from memlint.parse.spans import SpanSet, from_fields
from memlint.paths import without_md
from memlint.patterns import regex

# "file" and "stem" are names that stand bare in an index; see mentions.py. For the last two, see imports.py.
Kind = Literal["wiki", "markdown", "definition", "mem", "file", "stem", "import", "citation"]

_WIKILINK = regex(r"\[\[([^\[\]]{1,1000})\]\]")
_WIKI_TARGET = regex(r"\s*+([^|#]*+)(?:#([^|]*+))?(?:\|(.*))?", re.DOTALL)
_NOT_A_WIKILINK = regex(
    r"""\^?:\w+:$           # a POSIX class
      | \s*+\.\.\.          # a route parameter
      | \s*+[!-]\S{0,2}\s | \s*+"?\$ | (?=.*\s$).*?\s(?:[=!]=?|=~|-[a-z]{2}|&&|\|\|)\s.   # a shell test
      | \s*+["'].*["']\s*+$ | (?=[^,]*+,)[\W\d_]++(?<=[\d\s.])$   # a nested list
      | \s*+[<{…]           # a placeholder
      | \s*+mem:            # a Serena reference in brackets
      | [^\n]*+\n[^\n]*+\n""",
    re.VERBOSE | re.DOTALL,
)
_BREAKS_A_WIKILINK = regex(r"[\[\]|#`\ud800-\udfff]|\\$|<!--")
# Most links are this simple, and need none of the decoding and second thoughts below.
_PLAIN_LINK = regex(r"\[([^\[\]:]*+)\]\(((?:\.\.?/)*+(?:(?!path/|www\.)[\w-]++/)*+(?!www\.)[\w-]++\.md)\)")
_DESTINATION = regex(r"[\s>]*+(?:<((?:[^>\\\n]|\\.)*+)>|(\S*))")
_REAL_DESTINATION = regex(
    r"""\]\(<?(?: \.{0,2}/ | \#[^\W\d] | \w++://
              | [^\s()]{1,1000}?(?:\.[A-Za-z]\w{1,9}+|/)(?:[#?:)>]|\s++["'(]) )""",
    re.VERBOSE,
)
_TITLED_TAIL = regex(r"""\]\(\s*+(?:<[^>]*+>|[^\s()]*+)\s++(?:"[^"]*+"|'[^']*+')\)\Z""")
_LONGEST_TAIL = 1000
_LINE_SUFFIX = regex(r":L?\d+(?:[:-]L?\d+)?$")
_URL = regex(
    r"[a-zA-Z][\w+.-]*+:|//|\\\\|www\.|[\w.-]+\.(?:com|org|net|io|dev|ai)(?:/|$)|[\w.+-]+@[\w-]+\.[a-z]+$(?<!\.md)"
)
_PLACEHOLDER = regex(r"[{}$*<>|^…]|\[\[|\.\.\.|^(?:url|link|href|path|todo|tbd)$|\bpath/to/", re.IGNORECASE)
_ESCAPE = regex(r"\\([!-/:-@\[-`{-~])")
_SPACED_LINK = regex(r"\]\((?![<\s])([^()\n]{1,255}?\.[mM][dD])(?:#[^()\n]{0,255})?\)")
_MEM = regex(r"mem:(?<![A-Za-z0-9_:/-]mem:)(?=\w)([A-Za-z0-9_/-]*+)((?:(?!mem:)[\w./-])*+)")
_MEM_URL = regex(r"(?<![A-Za-z0-9_:/-])mem://((?:(?!mem:)[\w./-])++)")
_BACKSLASHES = regex(r"\\{1,2}+(?! )")
_MEM_PLACEHOLDER = regex(
    r"(?:(?:topic|folder|foo)/)?(?:(?:my|some|the|your)[-_])?(?:(?:memory|topic)[-_]?)?"
    r"(?:name|memory|topic|path|slug|foo|bar|example|xxx+)|\d+[a-z]{0,3}",
    re.IGNORECASE,
)


class Link(NamedTuple):
    kind: Kind
    span: Span
    # Decoded, without anchor or alias. Empty for a link within the note.
    target: str
    target_span: Span
    # The text that a reader sees.
    label_span: Span
    anchor: str = ""
    anchor_span: Span = Span(0, 0)
    # It may not be meant as a link, so it counts only if it resolves.
    tentative: bool = False
    # The frontmatter key that holds it; for a citation, the folder that its path starts from.
    key: str = ""
    # Where a definition is used.
    uses: tuple[Span, ...] = ()
    # Serena's own checker ends a name at a dot or a non-ASCII letter; this is the name read on past it.
    longer_target: str = ""
    # Written as `mem://name`, bare or as a Markdown link's destination.
    is_url: bool = False

    @property
    def is_path(self) -> bool:
        return self.kind in ("markdown", "definition", "import")

    @property
    def is_bare(self) -> bool:
        return self.kind in ("file", "stem")


def first_link_cue(text: str) -> int | None:
    """Where the first sign of any link stands. None spares the Markdown parse."""
    found = [text.find("mem:")]
    # A search for one character is many times faster than for two.
    if (bracket := text.find("[")) >= 0:
        found += [0] if may_hold_definitions(text, 0) else [text.find("](", bracket), text.find("[[", bracket)]
    return min((at for at in found if at >= 0), default=None)


def fits_wikilink(target: str) -> bool:
    """Whether `[[target]]` would be read as a link to just that."""
    is_plain = target == " ".join(target.split()) and not _BREAKS_A_WIKILINK.search(target)
    return is_plain and not _NOT_A_WIKILINK.match(target)


def with_slashes(written: str) -> str:
    """A cited path as git spells it."""
    return _BACKSLASHES.sub("/", written).replace("\\ ", " ") if "\\" in written else written


def with_separators_of(text: str, cited: Span, path: str) -> str:
    """`path`, with the backslashes that the writer of a citation uses."""
    start = cited.start - text.endswith(".\\", 0, cited.start)
    end = cited.end + text.startswith("\\`", cited.end)
    if separator := _BACKSLASHES.search(text, start, end):
        path = path.replace("/", separator[0])
    return path.replace(" ", "\\ ") if "\\ " in text[start:end] else path


def find_links(text: str, frontmatter: Frontmatter, outline: Outline, first_cue: int) -> list[Link]:
    links = list(_inline_links(text, outline))
    if text.count("](", first_cue) > len(outline.inline_links):
        links += _spaced_links(text, frontmatter.end, outline)
    links += _definitions(text, outline)
    if text.find("[[", first_cue) >= 0:
        links += _wikilinks(text, frontmatter, outline)
    if text.find("mem:", first_cue) >= 0:
        targets = SpanSet(link.target_span for link in links if not link.tentative)
        links += (link for link in _mem_references(text, frontmatter, outline) if link.span.start not in targets)
        links += _mem_urls(text, outline) if "mem://" in text else ()
    links.sort(key=attrgetter("span"))
    return links


def _inline_links(text: str, outline: Outline) -> Iterator[Link]:
    for span, is_image in outline.inline_links:
        if plain := _PLAIN_LINK.fullmatch(text, *span):
            yield Link("markdown", span, plain[2], from_fields(Span, plain.span(2)), from_fields(Span, plain.span(1)))
            continue
        label = Span(span.start + 1 + is_image, _label_end(text, span))
        destination = _DESTINATION.match(text, label.end + 2, span.end - 1)
        if label.end < label.start or not destination:
            continue
        is_wikilink = text[label.start] == "[" and text[label.end - 1] == "]" and not _has_destination(text, label.end)
        # `cite:` and `link:` are the typed references of serena-indexed trees.
        if is_wikilink or text.startswith(("cite:", "link:"), label.start):
            continue
        if link := _path_link("markdown", text, span, Span(*destination.span(destination.lastindex or 0)), label):
            yield link


def _label_end(text: str, link: Span) -> int:
    """The last `](` of the link, unless that one is in its title."""
    has_title = text[link.end - 2] in "\"'"
    tail = _TITLED_TAIL.search(text, max(link.start, link.end - _LONGEST_TAIL), link.end) if has_title else None
    return tail.start() if tail else text.rfind("](", *link)


def _has_destination(text: str, label_end: int) -> bool:
    """Tells `[[1]](notes.md)`, a link with a bracketed label, from `[[note]](remark)`."""
    return text.startswith("](", label_end) and _REAL_DESTINATION.match(text, label_end) is not None


def _path_link(kind: Kind, text: str, span: Span, written: Span, label: Span) -> Link | None:
    path, hashed, anchor = text[written.start : written.end].partition("#")
    anchor_span = Span(written.start + len(path) + len(hashed), written.end)
    path = path.partition("?")[0]
    if ":" in path and "." in path:
        path = _LINE_SUFFIX.sub("", path)
    if _URL.match(path) or not (path or anchor):
        return None
    target = _decoded(path)
    # `items[i](x)` is code that lacks its backticks.
    is_call = span.start > 0 and text[span.start - 1].isalnum() and "." not in target and "/" not in target
    tentative = bool(target) and (is_call or bool(_PLACEHOLDER.search(target)))
    target_span = Span(written.start, written.start + len(path))
    return Link(kind, span, target, target_span, label, _decoded(anchor), anchor_span, tentative)


def _decoded(written: str) -> str:
    if "\\" in written:
        written = _ESCAPE.sub(r"\1", written)
    if "&" in written and ";" in written:
        from html import unescape

        written = unescape(written)
    if "%" in written:
        from urllib.parse import unquote

        written = unquote(written, errors="surrogateescape")
    return written


def _spaced_links(text: str, start: int, outline: Outline) -> Iterator[Link]:
    """`[a](my note.md)` is no link in CommonMark, but an agent writes it and follows it."""
    for match in _SPACED_LINK.finditer(text, start):
        opening = text.rfind("[", max(start, match.start() - 1000), match.start())
        label = Span(opening + 1, match.start())
        if opening < 0 or " " not in match[1] or '"' in match[1] or match.start() in outline.verbatim:
            continue
        if "]" in text[slice(*label)] or "\n" in text[slice(*label)]:
            continue
        written = Span(match.start(1), match.end() - 1)
        if link := _path_link("markdown", text, Span(opening, match.end()), written, label):
            yield link._replace(tentative=True)


def _definitions(text: str, outline: Outline) -> Iterator[Link]:
    for span, label, uses in outline.definitions:
        label_end = text.find("]:", *span)
        destination = _DESTINATION.match(text, label_end + 2, span.end)
        if label.startswith("^") or label_end < 0 or not destination:
            continue
        written = Span(*destination.span(destination.lastindex or 0))
        if link := _path_link("definition", text, span, written, Span(span.start + 1, label_end)):
            # `[user]: agreed` is a remark that happens to parse as a definition.
            is_remark = not re.search(r"/|\.[A-Za-z]\w*$", link.target)
            yield link._replace(uses=uses, tentative=link.tentative or is_remark)


def _wikilinks(text: str, frontmatter: Frontmatter, outline: Outline) -> Iterator[Link]:
    for match in _WIKILINK.finditer(text):
        start, end = match.span()
        if text[start - 1 : start] == "\\" or start in outline.verbatim or end - 1 in outline.verbatim:
            continue
        is_plain_name = match[1].replace("-", "_").isidentifier()
        if (not is_plain_name and _NOT_A_WIKILINK.match(match[1])) or _has_destination(text, end - 1):
            continue
        key = frontmatter.key_at(text, start) if start < frontmatter.end else ""
        if key is not None and (link := _wikilink(text, match, key)):
            yield link


def _wikilink(text: str, match: re.Match[str], key: str) -> Link | None:
    parts = _WIKI_TARGET.match(text, *match.span(1))
    if not parts:
        return None
    target, anchor = _trimmed(parts[1]), _trimmed(parts[2] or "")
    if not target and not anchor:
        return None
    target_span = Span(parts.start(1), parts.start(1) + len(target))
    anchor_span = Span(parts.start(2), parts.start(2) + len(anchor)) if anchor else Span(0, 0)
    if alias := (parts[3] or "").strip():
        label_start = parts.end(3) - len(parts[3].lstrip())
        label = Span(label_start, label_start + len(alias))
    else:
        label = Span(target_span.start, target_span.start + len(without_md(target))) if target else anchor_span
    before = text[match.start() - 1 : match.start()]
    # `x[[i]]`, `[[1]]` and `[[ a, b ]]` are subscripts, citations and lists.
    is_subscript = before.isascii() and before.isalnum()
    tentative = is_subscript or target.isdigit() or ("," in target and match[1] != match[1].strip())
    if "-" not in target and text.endswith((".toml ", ".toml` "), 0, match.start()):
        tentative = True  # an array of tables in that file
    span = Span(match.start() - (before == "!"), match.end())
    return Link("wiki", span, " ".join(target.split()), target_span, label, anchor.strip(), anchor_span, tentative, key)


def _trimmed(part: str) -> str:
    """In a table the pipe is escaped, which leaves a backslash on the part before it."""
    return part.rstrip().removesuffix("\\").rstrip()


def _mem_references(text: str, frontmatter: Frontmatter, outline: Outline) -> Iterator[Link]:
    urls = SpanSet(match.span() for match in re.finditer(r"://\S++", text))
    for match in _MEM.finditer(text):
        if match.start() in outline.verbatim_blocks or match.start() in urls:
            continue
        longer = _mem_name(match[1] + match[2])
        target = match[1] or longer
        target_span = Span(match.start(1), match.start(1) + len(target))
        is_pattern = text[match.end() : match.end() + 1] in ("<", "{", "$", "…") or match[2].startswith("...")
        is_pattern = is_pattern or (target[-1:] in "/-_" and text.startswith("*", match.end()))
        yield Link(
            "mem",
            Span(match.start(), target_span.end),
            target,
            target_span,
            target_span,
            tentative=is_pattern or match.start() < frontmatter.end or is_placeholder_name(target),
            longer_target=longer if longer != target else "",
        )


def _mem_name(word: str) -> str:
    """As far as it may go: only an extension is sure to end it before the word ends."""
    name = cjk.without_prose(word := word.rstrip("."))
    return name.removesuffix(".md") if name.endswith(".md") else word


def is_placeholder_name(name: str) -> bool:
    return bool(_MEM_PLACEHOLDER.fullmatch(name))


def _mem_urls(text: str, outline: Outline) -> Iterator[Link]:
    inline = SpanSet(link.span for link in outline.inline_links)
    for match in _MEM_URL.finditer(text):
        word = match[1].rstrip(".-")
        if word and match.start() not in outline.verbatim_blocks:
            whole = inline.at(match.start()) if text.endswith("](", 0, match.start()) else None
            written = word if whole or match.start() in outline.verbatim else cjk.without_prose(word)
            name, start = without_md(written), match.start(1)
            target, span = Span(start, start + len(name)), whole or Span(match.start(), start + len(written))
            label = Span(whole.start + 1, match.start() - 2) if whole else target
            longer = word if name == written != word else ""
            yield Link("mem", span, name, target, label, longer_target=longer, is_url=True)
