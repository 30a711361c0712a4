"""Which notes are private, and which text is sensitive."""

from functools import cached_property

from memlint import detect, paths
from memlint.caching import cached_method
from memlint.detect.hit import SENSITIVE_RULES
from memlint.graph.entries import is_first_in_line
from memlint.graph.markers import Marker, marked_lines, private_marker
from memlint.graph.note import Note, Role
from memlint.graph.tree import Tree
from memlint.model import WHOLE_FILE, Span
from memlint.parse.document import Document
from memlint.parse.spans import SpanSet


class Privacy:
    def __init__(self, tree: Tree) -> None:
        self._tree = tree

    @cached_method
    def hits(self, note: Note) -> list[detect.Hit]:
        """The note's hits, less those that `allow` accepts."""
        return self.hits_in(note.document)

    def hits_in(self, document: Document) -> list[detect.Hit]:
        hits = self._screened(document.text, document.hits)
        if document.is_binary:
            # An image or a PDF is full of addresses and numbers that nobody wrote down.
            return [hit for hit in hits if hit.rule in SENSITIVE_RULES]
        if (view := document.byte_view) and (buried := self.sensitive_in(view.text)):
            placed = (detect.Hit(rule, *view.in_wide_text(start, end), label) for rule, start, end, label in buried)
            return sorted([*hits, *placed], key=lambda hit: hit.start)
        return hits

    def sensitive_in(self, text: str) -> list[detect.Hit]:
        return [hit for hit in self._screened(text, detect.scan(text)) if hit.rule in SENSITIVE_RULES]

    def _screened(self, text: str, hits: list[detect.Hit]) -> list[detect.Hit]:
        if terms := self._tree.facts.denied_terms:
            hits = sorted([*hits, *detect.find_denied_terms(text, terms)], key=lambda hit: hit.start)
        if not self._tree.settings.allow:
            return hits
        return [hit for hit in hits if not self._is_allowed(hit, text[hit.start : hit.end])]

    def _is_allowed(self, hit: detect.Hit, value: str) -> bool:
        spellings = [value]
        if hit.rule == "home-path":
            spellings += [f"{value}/", value[slice(*detect.home_account(value))]]
        return any(map(self._tree.settings.allows, spellings))

    def may_name(self, path: str) -> bool:
        """Whether a command that holds this path would be printed whole."""
        return not self.sensitive_in(path)

    @cached_property
    def name_hits(self) -> dict[str, list[detect.Hit]]:
        """Sensitive text in file names. One scan of all of them clears most trees."""
        names = self._tree.files
        if not self.sensitive_in("\n\n".join(names)):
            return {}
        found = {path: self.sensitive_in(path) for path in names}
        return {path: hits for path, hits in found.items() if hits}

    @cached_property
    def private_lines(self) -> dict[str, list[Span]]:
        """The markers in each published index."""
        tree = self._tree
        if tree.facts.why_unpublished:
            return {}
        marked = {note: marked_lines(note.document) for note in tree.live}
        return {note.path: spans for note, spans in marked.items() if spans and tree.index.may_be_index(note)}

    def is_on_private_line(self, note: Note, offset: int) -> bool:
        return self._tree.index.may_be_index(note) and offset in self._private_passages.get(note.path, ())

    @cached_property
    def _private_passages(self) -> dict[str, SpanSet]:
        return {
            path: SpanSet(self._tree.files[path].document.layout.passage_at(span.start).span for span in spans)
            for path, spans in self.private_lines.items()
        }

    def marker_of(self, note: Note) -> Marker | None:
        """What makes a note private. None too where the tree is not published, or its config accepts such notes."""
        tree = self._tree
        is_accepted = tree.facts.why_unpublished or "private-note" not in tree.settings.despite_flags
        if is_accepted or note.role in (Role.EXCLUDED, Role.ALIAS):
            return None
        if tree.facts.is_local_memory:
            marker = Marker("is in `agent-memory-local`, which is meant to stay on one machine", WHOLE_FILE)
            return None if note.path in tree.snapshot.untracked else marker
        own = private_marker(note.document) if paths.is_markdown(note.path) else None
        if own and (not own.is_hint or self.is_public_copy):
            return own
        if tree.facts.harness and paths.nfc(note.inner_path) in tree.facts.harness.marked_private:
            return Marker("is marked harness-only in the agent's private index", WHOLE_FILE)
        return self._marked_by_index.get(note.path) or own

    @property
    def is_public_copy(self) -> bool:
        """Whether the tree's own convention is to leave out all that is personal."""
        return self._tree.profile.is_public_copy or ".memory" in self._tree.root.split("/")

    @cached_property
    def _marked_by_index(self) -> dict[str, Marker]:
        if not self.private_lines:
            return {}
        return {
            entry.reference.path: Marker(f"is marked harness-only in {entry.index_note.inner_path}", WHOLE_FILE)
            for entry in self._tree.index.all_entries()
            if is_first_in_line(self._tree, entry)
            and entry.reference.resolves
            and self.is_on_private_line(entry.index_note, entry.reference.link.span.start)
        }


def is_private(tree: Tree, note: Note) -> bool:
    return tree.derived(Privacy).marker_of(note) is not None
