"""Globs, templates, folders and directory maps in an index. They count as listing a note, and are never dead."""

import re
from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING

from memlint import paths
from memlint.graph.note import Note
from memlint.parse import cjk
from memlint.parse.spans import SpanSet
from memlint.patterns import compiled, regex

if TYPE_CHECKING:
    from memlint.graph.tree import Tree

# A run of what a path, a glob or a template is written with.
_WORD = regex(r"(?:[\w./*@+-]++|\{[^{}\n]{1,60}\}|<[\w -]{1,40}>)++")
# What a line with a pattern has, and a line of plain entries lacks.
_PATTERN_CUE = regex(
    r"[*{</YNX](?:(?<=\*)(?<!\*\*)(?!\*[^/])|(?<=[{<])|(?<=/)(?![A-Za-z0-9_.])|(?<=Y)YYY|(?<=N)NN|(?<=X)XX)"
)
_WILDCARD = regex(r"(\*\*/?|\*|\{[^{}]*\}|<[^<>]*>|YYYY|(?<=-)(?:MM|DD)|N{3,}|X{3,})")
# `step1-*` … `step9-*` stands for the whole series.
_RANGE = regex(r"(?<![\w-])([A-Za-z][A-Za-z_-]{0,40}+)\d[\w.*-]{0,80}?`? ?(?:…|\.\.\.?|–|~| to | through ) ?`?\1\d")
_RANGE_CUE = regex(r"[…–~.oh] ?`?[A-Za-z][A-Za-z_-]{0,40}+\d")
_MOST_WILDCARDS = 4
_MOST_PATTERNS = 300


def mapped_notes(tree: "Tree", index_note: Note) -> Iterator[str]:
    """The notes whose file names stand in its code blocks."""
    document = index_note.document
    for block in document.outline.code_blocks:
        for word in _WORD.findall(document.text, *block):
            read_to = 0
            for start, end in cjk.readings(word):
                name = word[start:end].removeprefix("./")
                if start >= read_to and paths.is_markdown(name) and (found := tree.resolver.notes_ending_with(name)):
                    read_to = end
                    yield from found


def covered_groups(tree: "Tree", index_note: Note, notes: Sequence[Note]) -> Iterator[list[Note]]:
    """For each of its globs, templates and folders, those of `notes` that it covers."""
    for written in list(dict.fromkeys(_patterns(tree, index_note)))[:_MOST_PATTERNS]:
        parts = _WILDCARD.split(written)
        if len(parts) > 2 * _MOST_WILDCARDS + 1 or not re.search(r"\w", paths.without_md("".join(parts[::2]))):
            continue
        parts[0] = f"/{parts[0]}"
        longest = max(parts[::2], key=len)
        # A pattern with no folder in it means the index's own.
        within = "" if "/" in written.rstrip("/") else index_note.folder
        near = (note for note in notes if longest in f"/{note.path}" and paths.is_within(note.path, within))
        yield [note for note in near if fits(parts, f"/{note.path}")]


def fits(parts: list[str], path: str) -> bool:
    """Whether a path fits a pattern, given as text and wildcards in turn. Unlike a regex, it never backtracks."""
    ends: Sequence[int] = range(len(path))
    for at, part in enumerate(parts):
        if at % 2:
            ends = list(_wildcard_ends(part, path, ends))
        else:
            ends = [end + len(part) for end in ends if path.startswith(part, end)]
    return bool(ends) if parts[-1].endswith("/") else len(path) in ends or len(paths.without_md(path)) in ends


def _patterns(tree: "Tree", index_note: Note) -> Iterator[str]:
    document = index_note.document
    if _RANGE_CUE.search(document.text):
        yield from (f"{prefix}NNN*" for prefix in _RANGE.findall(document.text))
    comments = SpanSet(document.outline.comments)
    lines = dict.fromkeys(
        document.lines.around(cue.start()) for cue in _PATTERN_CUE.finditer(document.text, document.frontmatter.end)
    )
    for match in (match for line in lines for match in _WORD.finditer(document.text, *line)):
        if len(match[0]) > 1 and match.start() not in comments:
            # Outside code, stars at the ends are emphasis.
            word = match[0] if match.start() in document.outline.verbatim else match[0].strip("*")
            for start, end in cjk.readings(word):
                name = re.sub(r"^(?:\.*/)+", "", word[start:end]).rstrip(".")
                is_whole = not (start and cjk.is_cjk(word[start]))
                if is_whole and (name.endswith("/") or _WILDCARD.search(name)):
                    yield name
    yield from (
        f"{each.path}/" for each in tree.references(index_note) if each.resolves and each.path in tree.snapshot.folders
    )


def _wildcard_ends(written: str, path: str, starts: Sequence[int]) -> Iterator[int]:
    is_number = written[0] in "YMDN"
    run, reached = compiled(".*" if "**" in written else r"\d*" if is_number else "[^/]*"), -1
    for start in starts:
        if start > reached and (match := run.match(path, start)):
            reached = match.end()
            yield from range(start + is_number, reached + 1)
