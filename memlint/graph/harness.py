"""Reads the agent's private copy of a tree."""

from memlint import paths
from memlint.graph.facts import Harness
from memlint.graph.markers import marked_lines
from memlint.graph.tree import Tree


def read_harness(private: Tree, shown: str) -> Harness:
    marked = set()
    for path, entries in private.index.entries.items():
        document = private.files[path].document
        passages = {document.layout.passage_at(span.start) for span in marked_lines(document)}
        for entry in entries:
            if entry.passage in passages:
                passages.remove(entry.passage)
                marked.add(paths.nfc(paths.below(entry.reference.path, private.root)))
    notes = {paths.nfc(note.inner_path): note for note in private.live if note.path not in private.index.entries}
    saved = {name: private.snapshot.modified_at(note.source) for name, note in notes.items()}
    return Harness({name: note.document for name, note in notes.items()}, frozenset(marked), shown, saved)
