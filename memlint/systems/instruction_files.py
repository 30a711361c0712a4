"""The instruction files of a snapshot, through any symlinks."""

from memlint import paths
from memlint.settings.effective import path_matcher
from memlint.source.snapshot import SUBMODULE, SYMLINK, Snapshot
from memlint.systems.instructions import ENDINGS, is_instruction_file, may_hold_instructions


def instruction_files(snapshot: Snapshot, patterns: tuple[str, ...]) -> dict[str, list[str]]:
    """Each file, with the paths by which an agent opens it. A symlink stands for its target, if that is listed."""
    is_configured = path_matcher(patterns) if patterns else lambda path: False
    modes, untracked = snapshot.modes, snapshot.untracked
    pending = [
        (path, path)
        for path, mode in modes.items()
        if (path.endswith(ENDINGS) and is_instruction_file(path))
        or (patterns and is_configured(path))
        # The listing does not tell which untracked files are symlinks.
        or ((mode == SYMLINK or path in untracked) and may_hold_instructions(path))
    ]
    found: dict[str, list[str]] = {}
    expanded = set()
    for opened_as, listed in pending:
        may_be_link = modes[listed] == SYMLINK or listed in untracked
        real = snapshot.real_path(listed) if may_be_link and snapshot.link_target(listed) is not None else listed
        if real is not None and real not in modes and real in snapshot.folders:
            if listed not in expanded and may_hold_instructions(opened_as):
                expanded.add(listed)
                # Growing the list that is being walked visits the folder's files in turn.
                pending += [(f"{opened_as}/{paths.below(file, real)}", file) for file in snapshot.under(real)]
        elif modes[listed] != SUBMODULE and (is_instruction_file(opened_as) or is_configured(opened_as)):
            is_followed = real is not None and modes.get(real, SUBMODULE) != SUBMODULE
            found.setdefault(real if real and is_followed else listed, []).append(opened_as)
        elif real not in modes and not paths.name_of(opened_as).lstrip(".").count("."):
            # By its name, a folder of them that is out of reach.
            found.setdefault(listed, []).append(opened_as)
    return dict(sorted(found.items()))


def is_read_as_instructions(snapshot: Snapshot, path: str) -> bool:
    return is_instruction_file(path) or path in snapshot.derived(instruction_files, ())
