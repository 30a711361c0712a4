"""The notes that a half-typed link could name."""

import re
from collections.abc import Iterator

from lsprotocol import types

from memlint.fixes.rewrite import spelling
from memlint.graph import Note, Role, Tree
from memlint.lsp.view import View
from memlint.model import Span
from memlint.parse.links import Kind, Link
from memlint.patterns import regex
from memlint.systems.instructions import is_instruction_file
from memlint.wording import printable

TRIGGERS = ("[", ":", "(", "/")
_LONGEST_TARGET = 300
# What opens each kind of link, with the target as typed so far.
_OPENINGS: dict[Kind, re.Pattern[str]] = {
    "wiki": regex(r"\[\[([^\[\]|#]*+)\Z"),
    "mem": regex(r"(?<![\w:/-])mem:(?://)?+([\w./-]*+)\Z"),
    "markdown": regex(r"\]\(<?+([^()\s#:>]*+)\Z"),
}


def complete(view: View, path: str, position: types.Position) -> list[types.CompletionItem]:
    items: dict[str, types.CompletionItem] = {}
    for tree, note in _trees_with(view, path):
        if (link := _open_link(tree, note, view.offset(note, position))) is None:
            continue
        typed = view.range(note, link.target_span)
        for target in tree.resolver.targets:
            if target is note or target.role is Role.ALIAS:
                continue
            text = spelling(tree, note, link, target.path, "stem" if tree.profile.wikilinks == "stem" else "name")
            if text and text == printable(text) and not view.is_secret(f"{text}\n{target.path}"):
                items[text] = types.CompletionItem(
                    text,
                    kind=types.CompletionItemKind.File,
                    detail=printable(target.inner_path),
                    sort_text=f"{target.is_archived:d}{text}",
                    text_edit=types.TextEdit(typed, text),
                )
    return list(items.values())


def _trees_with(view: View, path: str) -> Iterator[tuple[Tree, Note]]:
    """An instruction file may be about to get its first link into a tree."""
    analysis = view.analysis
    own = [(tree, tree.files[path]) for tree in analysis.trees if path in tree.files]
    yield from own
    if not own and (is_instruction_file(path) or view.note(path)):
        document = analysis.documents[analysis.project.snapshot.read(path) or b""]
        for tree in analysis.trees:
            yield tree, Note(path, tree.root, Role.INSTRUCTION, document)


def _open_link(tree: Tree, note: Note, offset: int) -> Link | None:
    start = max(note.document.lines.around(offset).start, offset - _LONGEST_TARGET)
    for kind, pattern in _OPENINGS.items():
        # An instruction file names a note only by its path, or with `mem:` where the tree is read that way.
        fits_anywhere = kind == "markdown" or (kind == "mem" and tree.profile.judges_mem_references)
        match = pattern.search(note.document.text, start, offset)
        if match and (fits_anywhere or note.role is not Role.INSTRUCTION):
            typed = Span(*match.span(1))
            return Link(kind, Span(*match.span()), match[1], typed, typed)
    return None
