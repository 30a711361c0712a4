"""A file in its tree."""

from enum import Enum, auto

from memlint import paths
from memlint.model import Span
from memlint.parse.document import Document
from memlint.parse.stance import Stance
from memlint.source.snapshot import Unreadable
from memlint.systems.known_names import is_archived


class Role(Enum):
    LIVE = auto()
    # These three get only the privacy rules.
    ARCHIVED = auto()
    INVISIBLE = auto()  # to the agent, through `ignored_memory_patterns`; so it is no link target either
    ATTACHMENT = auto()  # not Markdown
    # These two are link targets and nothing else.
    EXCLUDED = auto()
    ALIAS = auto()  # a symlink to another note of the tree
    # Outside the tree. Only its references into the tree are judged.
    INSTRUCTION = auto()


class Note:
    __slots__ = ("document", "folder", "inner_path", "path", "role", "shared", "source", "stem", "unreadable")

    def __init__(
        self, path: str, root: str, role: Role, document: Document, unreadable: Unreadable | None = None
    ) -> None:
        # Behind a symlink: the listed file that has its bytes, and its real path if that is outside the snapshot.
        self.path, self.source, self.shared = path, path, ""
        self.inner_path = paths.below(self.path, root) if paths.is_within(self.path, root) else paths.name_of(self.path)
        self.folder = paths.folder_of(self.path)
        self.stem = paths.nfc(paths.stem_of(self.path))
        self.role, self.document, self.unreadable = role, document, unreadable

    def stance(self, span: Span) -> Stance:
        return self.document.stance(span, paths.without_md(self.inner_path))

    def place(self, offset: int) -> str:
        return f"{self.path}:{self.document.lines.number(offset)}"

    @property
    def file_name(self) -> str:
        return paths.name_of(self.path)

    @property
    def is_archived(self) -> bool:
        return is_archived(self.inner_path)
