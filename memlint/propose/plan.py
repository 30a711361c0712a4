"""What a patch holds: the draft, why each file changed, and what was left for a person."""

from typing import NamedTuple

from memlint.engine.check import RawFinding
from memlint.model import Fix
from memlint.propose.draft import Draft

# The reason for a leftover whose fix was on offer.
DECLINED = "Skipped by you."


class Step(NamedTuple):
    fix: Fix
    # The rule or operation that asked for it; empty for the link edits that follow a move.
    origin: str
    # The original path of each file that it touches.
    files: tuple[str, ...]
    # The note that the finding was on.
    about: str = ""
    fix_id: str = ""

    @property
    def is_operation(self) -> bool:
        return self.origin.startswith("-")


class Leftover(NamedTuple):
    found: RawFinding
    # Why its fix is not in the patch; empty when it has none.
    reason: str = ""
    needs_unsafe: bool = False


class Plan(NamedTuple):
    draft: Draft
    steps: list[Step]
    leftovers: list[Leftover]


def step_for(draft: Draft, fix: Fix, origin: str, about: str = "", fix_id: str = "") -> Step:
    edited = {edit.path for edit in fix.edits}
    real = (draft.notes[path].source if path in edited else path for path in fix.paths)
    shared = (
        f"{path} is a symlink, so this edits {draft.notes[path].source}, which other trees may share"
        for path in sorted(edited)
        if draft.notes[path].source != path
    )
    files = tuple(dict.fromkeys(map(draft.original_path, real)))
    return Step(fix._replace(cautions=(*fix.cautions, *shared)), origin, files, about, fix_id)
