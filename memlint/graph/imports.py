"""The files of a tree that an agent is given through `@path` imports."""

from collections.abc import Iterator

from memlint.graph.note import Note, Role
from memlint.graph.resolve import Reference, Status
from memlint.graph.tree import Tree
from memlint.parse.imports import find_imports, is_expanded
from memlint.systems.instructions import has_relative_imports

# Claude Code follows imports no deeper.
_HOPS = 4
# An agent reads a skill or a command only when it is called.
_ON_DEMAND = ("/.claude/skills/", "/.claude/commands/", "/.agents/skills/")


def importers(tree: Tree, at_start: bool = False) -> dict[Note, Note]:
    """Each file of the tree that is brought in, directly or through another, with the file that asks for it."""
    found: dict[Note, Note] = {}
    # A README is for people: no agent expands it.
    asking = [note for note in tree.instructions if note.stem != "README"]
    asking = [note for note in asking if not (at_start and any(each in f"/{note.path}" for each in _ON_DEMAND))]
    for _ in range(_HOPS):
        known = len(found)
        for importer in asking:
            for note in _imported(tree, importer):
                found.setdefault(note, importer)
        asking = list(found)[known:]
    return found


def is_misdirected(note: Note, reference: Reference) -> bool:
    """Whether an import loads nothing, since its agent does not look for the file where a reader would find it."""
    is_strict = note.role is not Role.INSTRUCTION or has_relative_imports(note.path)
    return is_strict and reference.status is Status.INEXACT and is_expanded(note.document, reference.link)


def _imported(tree: Tree, note: Note) -> Iterator[Note]:
    if note.role is Role.INSTRUCTION:
        references = tree.references(note)
    else:
        references = [tree.resolve(note, link) for link in find_imports(note.document)]
    for each in references:
        loads = each.resolves and is_expanded(note.document, each.link) and not is_misdirected(note, each)
        if loads and (target := tree.files.get(each.path)):
            yield tree.files.get(target.source, target) if target.role is Role.ALIAS else target
