"""The names of one kind, such as tasks, that a repository holds now and that it has lost."""

from collections.abc import Iterable, Iterator
from functools import cached_property

from memlint.caching import cached_method
from memlint.graph.facts import Vocabulary
from memlint.settings.limits import Limits
from memlint.source.blobs import text_of
from memlint.source.history import History
from memlint.source.log import Commit
from memlint.source.snapshot import SUBMODULE, SYMLINK, Budget, Content, Snapshot


class Names:
    def __init__(self, kind: Vocabulary, snapshot: Snapshot, history: History) -> None:
        self._kind, self._snapshot, self._history = kind, snapshot, history

    @cached_property
    def held(self) -> set[str]:
        sources = texts_of(self._snapshot, filter(self._kind.is_source, self._snapshot.modes))
        return {name for path, text in sources for name in self._kind.held(path, text)}

    @cached_property
    def ever_lost(self) -> set[str]:
        return {name for versions in self._losses.values() for names in versions.values() for name in names}

    @cached_method
    def lost_since(self, base: Snapshot) -> set[str]:
        """The names that a base defined, and that no file holds now."""
        changed = texts_of(base, filter(self._kind.is_source, base.differing_from(self._snapshot)))
        names = {name for path, text in changed for name in self._kind.defined(path, text)}
        return names and names - self.held

    @cached_method
    def lost_after(self, commit: Commit) -> set[str]:
        """The names that a commit defined, and that no file holds now."""
        version = self._history.version
        lost = (versions.get(version(path, commit), ()) for path, versions in self._losses.items())
        return set().union(*lost)

    @cached_property
    def _losses(self) -> dict[str, dict[str, set[str]]]:
        """By file and by blob, the lost names that each earlier version defined."""
        found: dict[str, dict[str, set[str]]] = {}
        for path in filter(self._kind.is_source, self._history.files):
            for blob in self._history.all_versions(path) - {self._snapshot.blob_id(path)}:
                names = self._kind.defined(path, self._history.text(blob))
                if lost := names and names - self.held:
                    found.setdefault(path, {})[blob] = lost
        return found


def texts_of(snapshot: Snapshot, files: Iterable[str]) -> Iterator[tuple[str, str]]:
    return ((path, text_of(content)) for path, content in contents_of(snapshot, files).items())


def contents_of(snapshot: Snapshot, files: Iterable[str]) -> dict[str, Content]:
    """Of those that the snapshot has as plain files."""
    plain = [path for path in files if snapshot.modes.get(path) not in (None, SYMLINK, SUBMODULE)]
    return snapshot.load(plain, Budget(Limits(max_total_bytes=0))) if plain else {}
