"""Names that mean the same in every memory system: note types, well-known files, archives and copies."""

from memlint import paths
from memlint.patterns import regex
from memlint.systems.instructions import STEMS

# The values of `type:`, which also open file names.
SHARED_NOTE_TYPES = ("feedback", "project", "reference")
NOTE_TYPES = ("user", *SHARED_NOTE_TYPES)
TYPE_PREFIX = regex(rf"^(?:{'|'.join(NOTE_TYPES)})[-_](?=.)")

# Many folders have a file of such a name, so the name alone does not say which is meant.
FOLDER_PAGES = ("readme.md", "index.md")
COMMON_STEMS = (*map(paths.stem_of, FOLDER_PAGES), "claude", "agents")
# Prose names these without meaning a note of the tree.
AGENT_FILES = frozenset(f"{stem}.md" for stem in (*STEMS, "SKILL", "MEMORY"))

# The folder that `--archive` moves a note to, and all that count as one.
ARCHIVE = "archived"
ARCHIVE_FOLDERS = frozenset(("archive", ARCHIVE))
_BACKUP_FOLDER = regex(r"(?i)(?:[._]?archive[ds]?|(?:.*[-_.])?(?:backups?|bak))(?:[-_. ]?\d.*)?")
_STRAY_COPY = regex(
    r"(?i)sync-conflict|conflicted copy| copy(?: \d+)?$| \(\d+\)$|^copy of |\.(?:bak|backup|orig|old)(?:[-_.]?\d.*)?$"
)


def is_archived(inner_path: str) -> bool:
    """Whether a file is in an archive folder of its tree."""
    return not ARCHIVE_FOLDERS.isdisjoint(inner_path.lower().split("/")[:-1])


def is_in_backup(root: str) -> bool:
    """Whether a whole tree lies below a folder of backups."""
    return any(_BACKUP_FOLDER.fullmatch(folder) for folder in root.split("/")[:-1])


def is_stray_copy(path: str) -> bool:
    """Whether a file is named as sync tools, file managers and people name a copy."""
    return bool(_STRAY_COPY.search(paths.stem_of(path)))
