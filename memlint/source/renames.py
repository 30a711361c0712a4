"""Finds the renames that git cannot show, such as those to a file that it does not track yet."""

import re
from collections import Counter
from collections.abc import Collection, Mapping
from typing import NamedTuple

from memlint import paths
from memlint.parse.document import Document
from memlint.source.snapshot import Snapshot

# A line that more notes share than this is boilerplate, and pairing them all would be quadratic.
_MOST_FILES_PER_LINE = 20


_CERTAIN_PERCENT = 90


class Rename(NamedTuple):
    target: str
    # How much of the content is the same.
    percent: int
    # Whether another new file is as likely a successor.
    has_rival: bool = False

    def then(self, later: "Rename | None") -> "Rename | None":
        return later and Rename(later.target, min(self.percent, later.percent), self.has_rival or later.has_rival)

    @property
    def is_close(self) -> bool:
        return not self.has_rival and self.percent >= _CERTAIN_PERCENT

    def is_certain(self, snapshot: Snapshot) -> bool:
        if not self.is_close:
            return False
        return self.percent == 100 or len(snapshot.by_name.get(paths.nfc(paths.name_of(self.target)), ())) == 1


def bare_name(path: str) -> str:
    """A file name without its extension, case or separators."""
    return re.sub(r"(?<=.)\.[^.]*$|[-_]", "", paths.name_of(path)).lower()


def likely_renames(gone: Mapping[str, Document], added: Mapping[str, Document]) -> dict[str, Rename]:
    """Old path to new, where each is the other's one best match and they share half their text, as git asks."""
    new_lines = {path: _lines(document) for path, document in added.items()}
    new_sizes = {path: sum(map(len, lines)) for path, lines in new_lines.items()}
    files_with: dict[str, list[str]] = {}
    for path, lines in new_lines.items():
        for line in lines:
            files_with.setdefault(line, []).append(path)
    scores: dict[tuple[str, str], float] = {}
    for old, document in gone.items():
        lines = _lines(document)
        shared: Counter[str] = Counter()
        for line in lines:
            if len(files_with.get(line, ())) <= _MOST_FILES_PER_LINE:
                shared.update(dict.fromkeys(files_with.get(line, ()), len(line)))
        size = sum(map(len, lines))
        for new, length in shared.items():
            if (score := length / max(size, new_sizes[new])) >= 0.5:
                # Of equal matches, an untouched copy is the likelier.
                scores[old, new] = score + (document.text == added[new].text)
    sources = _sole_best({(new, old): score for (old, new), score in scores.items()})
    return {
        old: Rename(new, 100 if scores[old, new] > 1 else min(99, int(100 * scores[old, new])))
        for old, new in _sole_best(scores).items()
        if sources.get(new) == old
    }


def moved_with_folder(renames: Mapping[str, str], gone: Collection[str], added: Collection[str]) -> dict[str, str]:
    """Notes that went where their neighbours did, under the same name, however much their text changed on the way."""
    moves = Counter((paths.folder_of(old), paths.folder_of(new)) for old, new in renames.items())
    new_folders, taken = _sole_best(moves), set(renames.values())
    found = {}
    for old in sorted(gone):
        if old not in renames and (folder := new_folders.get(paths.folder_of(old))) is not None:
            new = paths.join(folder, paths.name_of(old))
            if new in added and new not in taken:
                found[old] = new
                taken.add(new)
    return found


def _lines(document: Document) -> set[str]:
    """Of the frontmatter only the description counts, since the other keys are much the same in every note."""
    return {*document.body.split("\n"), document.description} - {""}


def _sole_best(scores: Mapping[tuple[str, str], float]) -> dict[str, str]:
    ranked: dict[str, list[tuple[float, str]]] = {}
    for (path, other), score in sorted(scores.items(), key=lambda item: -item[1]):
        ranked.setdefault(path, []).append((score, other))
    return {path: rivals[0][1] for path, rivals in ranked.items() if len(rivals) == 1 or rivals[0][0] > rivals[1][0]}
