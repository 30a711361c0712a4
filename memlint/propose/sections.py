"""Turns each changed file into a section of the patch: text where that is harmless, else binary with a preview."""

import re
from bisect import bisect_left
from collections.abc import Collection, Iterator
from functools import cached_property

from memlint.detect.hit import sensitive_spans
from memlint.detect.literals import is_key
from memlint.engine.analysis import Analysis
from memlint.engine.masking import hits_without_tree, with_lines_cut
from memlint.graph import Privacy
from memlint.parse.document import Document
from memlint.propose.draft import Draft
from memlint.propose.gitpatch import Section, binary_section, hunks, text_section
from memlint.propose.pieces import Piece, assembled
from memlint.source.blobs import blob_id
from memlint.source.snapshot import SYMLINK

_MOST_PREVIEWED_LINES = 40
# Bytes that would act on a terminal or a CI log if the patch were printed there.
_ACTIVE = re.compile(rb"[\x00-\x08\x0b\x0e-\x1f\x7f]|\xc2[\x80-\x9f]|##\[|^ +::|\r *::", re.MULTILINE)
_LONG_WORD = re.compile(r"\w[\w+/-]{15,}+", re.ASCII)
_COMMIT_ID = re.compile(r"[0-9a-f]{40}")


def sections_of(draft: Draft) -> list[Section]:
    snapshot = draft.original

    def mode(path: str) -> str:
        return snapshot.modes[path] if snapshot.link_target(path) is None else SYMLINK

    changed = [
        Section(origin, path, mode(origin) if origin else new_mode, original, data, pieces)
        for path, (origin, original, pieces, data, new_mode) in draft.changed.items()
        if origin != path or data != original
    ]
    removed = [Section(path, None, mode(path), data, b"", ()) for path, data in draft.removed.items()]
    # A removal comes before the note that takes its name.
    return sorted(removed + changed, key=lambda section: section.new_path or section.old_path or "")


class SectionWriter:
    def __init__(self, analysis: Analysis) -> None:
        self._analysis, self._masker, self._project = analysis, analysis.masker, analysis.project

    def write(self, section: Section) -> tuple[list[str], bytes]:
        """Comment lines for a reader who cannot read the body, and the body."""
        if section.old == section.new:
            return [], text_section(section)
        old, new = (self._analysis.documents[data] for data in (section.old, section.new))
        keys = self._possible_keys(section, old)
        if keys or self._sensitive(old) or self._sensitive(new) or self._masker.continues_redaction(new.text):
            reason = "This section is binary so that the patch holds no secret."
        elif old.encoding.is_wide or old.is_binary or _ACTIVE.search(text := text_section(section)):
            reason = "This section is binary, since the file has bytes that are not plain text."
        else:
            return [], text
        changes = list(self.changed_lines(section.old, section.new, hidden=keys)) if section.new_path else []
        preview = [f"  {reason} Its changes:", *changes] if changes else [f"  {reason}"]
        return preview, binary_section(self._as_git_reads(section), self._null_id)

    @cached_property
    def _null_id(self) -> str:
        git = self._project.workspace.git
        return "0" * (64 if git and git.hash_name() == "sha256" else 40)

    def _sensitive(self, document: Document) -> list[tuple[int, int]]:
        trees = self._analysis.trees
        hits = (hit for tree in trees for hit in tree.derived(Privacy).hits_in(document))
        return sensitive_spans(hits if trees else hits_without_tree(document.text)) + self._masker.known_in(document)

    def _possible_keys(self, section: Section, old: Document) -> set[str]:
        """The generated values that a hunk would show of a settings file, where a key may go by any name."""
        if section.old_path is None or any(tree.file(section.old_path) for tree in self._analysis.trees):
            return set()
        shown = set(_LONG_WORD.findall(text_section(section).decode(errors="replace")))
        return {word for word in shown if word in old.text and is_key(word) and not _COMMIT_ID.fullmatch(word)}

    def changed_lines(self, *contents: bytes, hidden: Collection[str] = ()) -> Iterator[str]:
        """The masked lines that differ between an old content and a new one."""
        old, new = (self._analysis.documents[data] for data in contents)
        before, after = (self._masked(each, hidden).encode(errors="replace") for each in (old, new))
        changed = [mark + line for hunk in hunks(before, after, context=0) for mark, line in hunk.lines]
        yield from (f"    {line.decode().rstrip()}" for line in changed[:_MOST_PREVIEWED_LINES])
        if len(changed) > _MOST_PREVIEWED_LINES:
            yield f"    and {len(changed) - _MOST_PREVIEWED_LINES:,} more lines"

    def _masked(self, document: Document, hidden: Collection[str]) -> str:
        words = [match.span() for word in hidden for match in re.finditer(re.escape(word), document.text)]
        return with_lines_cut(document.text, self._sensitive(document) + words)

    def _as_git_reads(self, section: Section) -> Section:
        """Under `autocrlf` or `eol`, `git apply` turns the file to LF before it checks and patches it."""
        git, path = self._project.workspace.git, section.old_path
        if git is None or path is None or b"\r\n" not in section.old or self._project.request.source == "staged":
            return section
        cleaned = section.old.replace(b"\r\n", b"\n")
        read_as = git.run("hash-object", "--stdin", f"--path={path}", data=section.old).decode().strip()
        if read_as != blob_id(cleaned, like=read_as):
            return section
        returns = [match.start() for match in re.finditer(b"\r\n", section.old)]
        pieces = [_without_returns(piece, returns) for piece in section.pieces]
        return section._replace(old=cleaned, new=assembled(pieces, cleaned), pieces=pieces)


def _without_returns(piece: Piece, returns: list[int]) -> Piece:
    if isinstance(piece, bytes):
        return piece.replace(b"\r\n", b"\n")
    return range(piece.start - bisect_left(returns, piece.start), piece.stop - bisect_left(returns, piece.stop))
