"""What a rule may ask about the change that is being judged."""

from collections.abc import Collection, Mapping

from memlint.graph.note import Note
from memlint.parse.document import Document
from memlint.parse.links import Link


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

    def had(self, path: str) -> bool:
        """Whether a base had this file or folder."""
        return False

    def earlier(self, note: Note) -> list[Document]:
        """The note's content in each base that has it, following a rename."""
        return []

    def led_to(self, note: Note, link: Link) -> str | None:
        """Where a link led before, if it resolved in every base that has it."""
        return None

    def was_listed(self, note: Note) -> bool:
        return False
