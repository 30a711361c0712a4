"""Which commit wrote each line of a note, found by comparing its versions."""

from collections.abc import Callable, Mapping
from functools import cached_property, lru_cache

from memlint import paths
from memlint.caching import cached_method
from memlint.grouping import by_key, grouped
from memlint.source.log import Commit, Event, Log


class Authorship:
    def __init__(self, log: Log, text_of: Callable[[str], str], head_ids: Mapping[str, str]) -> None:
        self._log, self._head_ids = log, head_ids
        self._lines = lru_cache(2048)(lambda blob: frozenset(map(str.strip, text_of(blob).split("\n"))))

    def origin(self, path: str, line: str, older_than: int = -1) -> Event | None:
        """The change that wrote a line. One that a commit moved here from another note keeps its age."""
        found = None
        while event := next((e for e in self._added_to(path).get(line, ()) if e.commit.age > older_than), None):
            found, older_than = event, event.commit.age
            path = self._taken_from(event.commit, paths.folder_of(event.path).partition("/")[0]).get(line, "")
        return found

    def first_mention(self, event: Event, line: str, words: str) -> Commit:
        """The commit that wrote these words, if `event` only reworded, restored or copied their line."""
        while True:
            replaced = (each for each in self._lines(event.old) - self._lines(event.new) if words in each)
            line = min(replaced, default=line)
            earlier = self.origin(event.path, line, event.commit.age) or self._original(event, line)
            if earlier is None:
                return event.commit
            event = earlier

    def _original(self, event: Event, line: str) -> Event | None:
        """Where a new note got a line: from one whose name it keeps or extends, as after a split or a slow move."""
        if event.old:
            return None
        top, stem = event.path.partition("/")[0], paths.stem_of(event.path)
        stems = [stem, *(stem[:at] for at, character in enumerate(stem) if character in "-_")]
        kin = (path for each in stems for path in self._by_stem.get((top, each), ()))
        return next(filter(None, (self.origin(path, line, event.commit.age) for path in kin)), None)

    @cached_property
    def _by_stem(self) -> dict[tuple[str, str], list[str]]:
        return grouped(
            filter(paths.is_markdown, self._log.by_path), lambda path: (path.partition("/")[0], paths.stem_of(path))
        )

    def committed_lines(self, path: str) -> frozenset[str]:
        return self._lines(self._head_ids.get(path, ""))

    @cached_method
    def _added_to(self, path: str) -> dict[str, list[Event]]:
        events = self._log.by_path.get(path, [])
        first = events[-1].old if events else self._head_ids.get(path, "")
        events = [*events, Event(self._log.commits[-1], path, "", first)]
        return by_key(
            (line, each) for each in events if each.new for line in self._lines(each.new) - self._lines(each.old)
        )

    @cached_method
    def _taken_from(self, commit: Commit, top: str) -> dict[str, str]:
        """The lines that a commit took out of deleted Markdown files and of those under `top`, with whence."""
        return {
            line: each.path
            for each in self._log.by_commit[commit.age]
            if each.old and paths.is_markdown(each.path) and (not each.new or paths.is_within(each.path, top))
            for line in self._lines(each.old) - self._lines(each.new)
        }
