"""Carries into one note, verbatim, every block and link of another that it lacks under the same heading.

Whatever is not carried over is either in the survivor verbatim, or listed in a caution.
"""

from bisect import bisect_left
from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

from memlint import paths
from memlint.errors import MemlintError
from memlint.graph import Note, Tree, folded
from memlint.model import Edit, Span
from memlint.parse.document import Document
from memlint.parse.encoding import has_stray_bytes
from memlint.parse.markdown import as_rendered
from memlint.parse.spans import spliced
from memlint.patterns import regex
from memlint.propose.blocks import Block, blocks_of
from memlint.propose.relink import Relinked

# A top-level key of the frontmatter with all of its value, or a comment.
_ENTRY = regex(r"\S.*+(?:\n++[ \t-].*+)*+")

# The last rank of a `Place`: headings nest six deep.
_LAST = 8

# The headings that a block stands under, each with its level.
Trail = tuple[tuple[int, str], ...]


# Between the links of a block that holds nothing else.
_LIST_OPENING = regex(r"(?i)\s*+(?:[-*+]\s++)?(?:[*_]*+(?:related|see also|see|links)[*_]*+:?[*_]*+\s++)?")
_LIST_GAP = regex(r"[\s,;·|.]*+")
# A file, and what a link adds to its name: a heading, a line or a title.
Target = tuple[str, str]


class Lead(NamedTuple):
    """A link, and where it will lead after the merge."""

    span: Span
    target: Target
    # Whether it has words of its own.
    is_labelled: bool


class Place(NamedTuple):
    offset: int
    # At one offset, a section's own text comes first, and then new sections from the deepest.
    rank: int = 0


def carried_over(tree: Tree, duplicate: Note, survivor: Note) -> tuple[list[Edit], tuple[str, ...]]:
    """Edits of the survivor, and cautions."""
    for note in (duplicate, survivor):
        if note.unreadable or _ends_open(note.document):
            raise MemlintError(
                f"--merge: {note.path} is unreadable, or has an unclosed fence or comment; mend it first"
            )
    # Titles are left out of trails, since two notes rarely share one. Several in a note are its sections.
    titles = max(sum(each.level == 1 for each in note.document.outline.headings) for note in (duplicate, survivor))
    receiver = _Receiver(survivor, _links(tree, survivor, duplicate, survivor), top_level=1 if titles > 1 else 2)
    rebased = _rebased_links(tree, duplicate, survivor)
    additions = _additions(duplicate.document, _links(tree, duplicate, duplicate, survivor), rebased, receiver)
    if links := _frontmatter_links(tree, duplicate, survivor):
        additions.setdefault(Place(receiver.end, _LAST), []).append(f"\n\nRelated: {', '.join(links)}")
    texts: dict[int, str] = {}
    for place, parts in sorted(additions.items()):
        texts[place.offset] = texts.get(place.offset, "") + "".join(parts)
    if receiver.start < receiver.end and receiver.start in texts:
        texts[receiver.start] = texts[receiver.start].lstrip("\n") + "\n\n"
    elif 0 in texts:
        texts[0] = texts[0].lstrip("\n") + ("" if survivor.document.text else "\n")
    if any(map(has_stray_bytes, texts.values())) and not survivor.document.encoding.has_stray_bytes:
        raise MemlintError(
            f"--merge: {duplicate.path} is not UTF-8, so its text cannot be moved. Save it as UTF-8 first."
        )
    edits = [Edit(survivor.path, Span(offset, offset), text) for offset, text in texts.items()]
    return edits, (*_cautions(duplicate.document, survivor.document), *receiver.cautions)


class _Receiver:
    """What the survivor holds, and where its sections end."""

    def __init__(self, note: Note, links: list[Lead], top_level: int) -> None:
        document = note.document
        blocks = blocks_of(document)
        self.top_level, self.itself = top_level, (note.path, "")
        self.has_title = any(block.level == 1 for block in blocks)
        self.cautions: list[str] = []
        self._linked: set[tuple[Trail, Target]] = set()
        self.end = blocks[-1].span.end if blocks else len(document.text.rstrip("\n"))
        self.start = blocks[0].span.start if blocks else self.end
        self.kind_ending_at = {block.span.end: block.kind for block in blocks}
        self._held: dict[tuple[Trail, str], set[str]] = {}
        # Without and with their subsections.
        self._text_ends: dict[Trail, int] = {(): self.start}
        self._section_ends: dict[Trail, int] = {(): self.end}
        trail: Trail = ()
        for block in blocks:
            trail = _entered(trail, block, document[block.span], top_level)
            self._held.setdefault(_identity(trail, block, document[block.span]), set()).add(document[block.span])
            self._linked.update((trail, link.target) for link in _within(links, block.span))
            self._text_ends[trail] = block.span.end
            self._section_ends |= {trail[:depth]: block.span.end for depth in range(1, len(trail) + 1)}

    def spellings_of(self, trail: Trail, block: Block, text: str) -> set[str]:
        """The survivor's blocks that read the same."""
        return self._held.get(_identity(trail, block, text), set())

    def has_no_use_for(self, trail: Trail, link: Lead) -> bool:
        return not link.is_labelled and (link.target == self.itself or (trail, link.target) in self._linked)

    def place_for(self, trail: Trail, has_own_title: bool) -> Place:
        """The end of that section's text; for a new section, the end of the nearest one above it."""
        if trail in self._text_ends and (trail or not has_own_title):
            return Place(self._text_ends[trail])
        depth = next(depth for depth in range(len(trail), -1, -1) if trail[:depth] in self._section_ends)
        return Place(self._section_ends[trail[:depth]], _LAST - 1 - depth)


def _additions(
    document: Document, links: list[Lead], rebased: list[tuple[Span, str]], receiver: _Receiver
) -> dict[Place, list[str]]:
    additions: dict[Place, list[str]] = {}
    last_carried: dict[Place, Block] = {}
    trail: Trail = ()
    previous, has_own_title = None, False
    for block in blocks_of(document):
        text = _carried(document, block.span, rebased)
        trail = _entered(trail, block, text, receiver.top_level)
        own = kept = _within(links, block.span)
        if _is_only_links(document, block, own):
            kept = [link for link in own if not receiver.has_no_use_for(trail, link)]
        held = receiver.spellings_of(trail, block, text)
        if held and text not in held:
            receiver.cautions.append(f"the survivor keeps its own layout of `{text}`")
        elif not held and kept != own:
            receiver.cautions.append(f"links that the survivor has, or that lead to it, are left out of `{text}`")
        if not held and (kept or not own):
            if kept != own:
                text = _with_only(document, block, own, kept, rebased)
            if any(link.target == receiver.itself for link in kept):
                receiver.cautions.append(f"{receiver.itself[0]} now links to itself, in text that it took over")
            if block.level == 1 < receiver.top_level and receiver.has_title:
                receiver.cautions.append(f"{receiver.itself[0]} now has both notes' titles; remove one, or demote it")
            # A second title goes at the end, where it does not take over the survivor's sections.
            has_own_title = has_own_title or block.level == 1
            place = receiver.place_for(trail, has_own_title)
            before = last_carried.get(place)
            if before and before is previous:
                gap = document.text[before.span.end : block.span.start]
            else:
                gap = _gap(before.kind if before else receiver.kind_ending_at.get(place.offset, ""), block, text)
            additions.setdefault(place, []).append(gap + text)
            last_carried[place] = block
        previous = block
    return additions


def _links(tree: Tree, note: Note, duplicate: Note, survivor: Note) -> list[Lead]:
    found = []
    for link, _, path, *_ in tree.references(note):
        if link.kind in ("wiki", "markdown", "mem"):
            file = survivor.path if path == duplicate.path else path or link.target
            rest = note.document.text[link.target_span.end : link.span.end].strip("])>`")
            label = folded(note.document[link.label_span].strip("`"))
            found.append(Lead(link.span, (file, rest), label not in map(folded, (link.target, paths.name_of(path)))))
    return sorted(found)


def _within(links: list[Lead], span: Span) -> list[Lead]:
    first, last = (bisect_left(links, offset, key=lambda link: link.span.start) for offset in span)
    return links[first:last]


def _is_only_links(document: Document, block: Block, links: list[Lead]) -> bool:
    if not links or block.kind not in ("Paragraph", "Item"):
        return False
    ends = [*(link.span.start for link in links[1:]), block.span.end]
    gaps = zip((link.span.end for link in links), ends, strict=True)
    return bool(_LIST_OPENING.fullmatch(document.text, block.span.start, links[0].span.start)) and all(
        start <= end and _LIST_GAP.fullmatch(document.text, start, end) for start, end in gaps
    )


def _with_only(
    document: Document, block: Block, links: list[Lead], kept: list[Lead], rebased: list[tuple[Span, str]]
) -> str:
    """A list of links with some left out. Each that stays keeps the separator after it."""
    following = {link: after.span.start for link, after in pairwise(links)}
    opening, closing = Span(block.span.start, links[0].span.start), Span(links[-1].span.end, block.span.end)
    middle = [Span(link.span.start, following[link]) for link in kept[:-1]]
    return "".join(_carried(document, part, rebased) for part in (opening, *middle, kept[-1].span, closing))


def _carried(document: Document, span: Span, rebased: list[tuple[Span, str]]) -> str:
    first, last = (bisect_left(rebased, (Span(offset, offset), "")) for offset in span)
    return spliced(document.text, span, rebased[first:last])


def _gap(kind_before: str, block: Block, text: str) -> str:
    if kind_before != "Item":
        return "\n\n"
    if block.kind == "Item":
        return "\n"
    # Without something to end the list, indented code would turn into prose of its last item.
    return "\n\n<!-- -->\n\n" if block.kind == "CodeBlock" and text[0] in " \t" else "\n\n"


def _entered(trail: Trail, block: Block, text: str, top_level: int) -> Trail:
    if not block.level:
        return trail
    above = tuple(heading for heading in trail if heading[0] < block.level)
    return (*above, (block.level, as_rendered(text))) if block.level >= top_level else ()


def _identity(trail: Trail, block: Block, text: str) -> tuple[Trail, str]:
    """A step under another heading is another step, but a link definition serves the whole note."""
    return () if block.kind == "Between" else trail, as_rendered(text)


def _ends_open(document: Document) -> bool:
    """Whether the note's last block would swallow what is put after it."""
    probe = f"{document.text}\n\n# End"
    headings = Document(probe.encode(errors="replace")).outline.headings
    return not headings or headings[-1].span.end < len(probe)


def _rebased_links(tree: Tree, duplicate: Note, survivor: Note) -> list[tuple[Span, str]]:
    links = Relinked()
    for reference in tree.references(duplicate):
        target = survivor.path if reference.path == duplicate.path else reference.path
        links.follow(tree, duplicate, survivor, reference, target)
    if links.stuck:
        raise MemlintError(f"--merge {links.breakage}")
    return sorted((edit.span, edit.text) for edit in links.edits)


def _frontmatter_links(tree: Tree, duplicate: Note, survivor: Note) -> list[str]:
    body_start, references = duplicate.document.frontmatter.end, tree.references(duplicate)
    known = {duplicate.path, survivor.path, *(each.path for each in tree.references(survivor))}
    known |= {each.path for each in references if each.link.span.start >= body_start}
    only_there = [each.link for each in references if each.path not in known and each.resolves]
    return list(dict.fromkeys(duplicate.document[link.span] for link in only_there))


def _cautions(duplicate: Document, survivor: Document) -> Iterator[str]:
    kept = set(_ENTRY.findall(survivor[survivor.frontmatter.inner]))
    for entry in _ENTRY.findall(duplicate[duplicate.frontmatter.inner]):
        if entry not in kept:
            yield f"the survivor keeps its own frontmatter; the duplicate had `{entry}`"
    defined = {each.label.casefold(): survivor[each.span] for each in survivor.outline.definitions}
    for span, label, _ in duplicate.outline.definitions:
        if defined.get(label.casefold(), duplicate[span]) != duplicate[span]:
            yield f"both notes define the link `[{label}]`, and only the first definition counts"
