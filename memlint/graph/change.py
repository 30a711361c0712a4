"""What a rule may ask about the change that is being judged."""

from collections.abc import Callable, Collection, Mapping, Sequence
from enum import IntEnum

from memlint.graph.note import Note
from memlint.parse.document import Document
from memlint.parse.links import Link
from memlint.source.renames import Rename
from memlint.source.snapshot import Snapshot


class Listed(IntEnum):
    """How an index lists a note."""

    NO = 0
    BY_PATTERN = 1
    BY_NAME = 2


class Change:
    """These answers are for a run with no base. `engine/bases.py` has those for `--since` and the hooks."""

    has_base = False

    @property
    def renames(self) -> Mapping[str, str]:
        """Old path to new."""
        return {}

    @property
    def removed(self) -> Collection[str]:
        """The files and folders that the change itself takes away."""
        return ()

    @property
    def snapshots(self) -> Sequence[Snapshot]:
        """The repository as each base had it."""
        return ()

    def rename_of(self, old_path: str) -> Rename | None:
        return None

    def may_alter(self, is_wanted: Callable[[str], bool]) -> bool:
        """Whether the change may have edited or removed such a file."""
        return False

    def had(self, path: str) -> bool:
        """Whether a base had this file or folder."""
        return False

    def earlier(self, note: Note) -> list[Document]:
        """The note's content in each base that has it, following a rename."""
        return []

    def led_to(self, note: Note, link: Link) -> str | None:
        """Where a link led before, if it resolved in every base that has it."""
        return None

    def listing(self, note: Note) -> Listed | None:
        """How the note was listed before, in the base that did least for it. None for a new note."""
        return None

    def was_in_notebook_tree(self, note: Note) -> bool:
        """Whether a base had the note beside a notebook that did not list it, and did not have to."""
        return False

    def is_certain(self, old_path: str) -> bool:
        """Whether one of `renames` is the only reading of what happened to that file."""
        return False
