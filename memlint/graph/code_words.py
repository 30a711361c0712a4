"""Which of the names that notes cite the code lacks, and when it lost them. A name is `word` or `path::word`."""

from collections.abc import Iterable, Iterator
from functools import cached_property
from itertools import chain
from typing import NamedTuple

from memlint.caching import cached_method
from memlint.graph.names import contents_of
from memlint.graph.successors import Lookalikes, replacement
from memlint.grouping import by_key
from memlint.parse.symbols import declares, holds, words_in
from memlint.patterns import regex
from memlint.source.blobs import text_of
from memlint.source.history import History
from memlint.source.log import Commit
from memlint.source.snapshot import Snapshot

_CODE_FILE = regex(
    r"(?:\.(?:py|pyi|[cm]?[jt]sx?|vue|svelte|astro|go|rs|java|kts?|scala|swift|dart|cs|fs|c|h|[ch]pp|cc|mm?|rb|php|lua"
    r"|exs?|hs|zig|nix|sh|bash|zsh|ps[dm]?1|sql|proto|prisma|graphql|s?css|tf|ya?ml|toml|ini|cfg|conf|properties"
    r"|gradle|mk|cmake|csproj)|Dockerfile|Makefile|\.env\.\w+|(?:package|config|settings)(?:\.\w+)?\.jsonc?"
    r"|(?:bin|scripts|hooks|husky)/[a-z][\w-]*+)$"  # a script with no ending
)


def is_code(path: str) -> bool:
    """Code or its settings. Old names live on in documents and data, so those do not count."""
    return bool(_CODE_FILE.search(path)) and "node_modules/" not in path


class Loss(NamedTuple):
    word: str
    # The file that lost it last; of several at once, one that declared it.
    path: str
    # None if that is not committed yet, is part of the change that is being judged, or was a merge's doing.
    commit: Commit | None
    # The file's text on each side.
    before: str
    after: str

    @property
    def was_declared(self) -> bool:
        return declares(self.path, self.before, self.word)


class HeldWords:
    """What the code holds now, which needs no git."""

    def __init__(self, snapshot: Snapshot) -> None:
        self._snapshot = snapshot

    def absent(self, names: Iterable[str]) -> set[str]:
        """Those that no code file holds now; for `path::word`, those whose file is here without the word."""
        return set(filter(self._is_absent, set(names)))

    def nearest(self, word: str) -> str | None:
        return self._lookalikes.nearest(word)

    def lines_with(self, word: str) -> Iterator[str]:
        for path in (path for path, words in self._by_file.items() if f" {word} " in words):
            yield from (line for line in _text(self._snapshot, path).split("\n") if holds(line, word))

    @cached_property
    def _lookalikes(self) -> Lookalikes:
        return Lookalikes(self._held)

    @cached_property
    def _held(self) -> set[str]:
        return set(chain.from_iterable(map(str.split, self._by_file.values())))

    @cached_property
    def _by_file(self) -> dict[str, str]:
        """Each file's words between spaces, which take far less room than a set."""
        contents = contents_of(self._snapshot, filter(is_code, self._snapshot.modes))
        return {path: f" {' '.join(words_in(text_of(content)))} " for path, content in contents.items()}

    def _is_absent(self, name: str) -> bool:
        file, _, word = name.rpartition("::")
        if not file:
            return word not in self._held
        is_here = is_code(file) and file in self._snapshot.modes and self._is_known(file)
        return is_here and not holds(_text(self._snapshot, file), word)

    def _is_known(self, path: str) -> bool:
        """A file that is too large to read, or that this clone lacks, may still hold all that it did."""
        return all(isinstance(content, bytes) for content in contents_of(self._snapshot, [path]).values())


class CodeWords(HeldWords):
    def __init__(self, snapshot: Snapshot, history: History) -> None:
        super().__init__(snapshot)
        self._history = history
        # For each absent name that was asked about: by file, the blobs that held it.
        self._traces: dict[str, dict[str, set[str]]] = {}

    def once_held(self, names: Iterable[str]) -> set[str]:
        """The absent names that some commit held."""
        absent = self.absent(names)
        self._trace(absent - self._traces.keys())
        return {name for name in absent if self._traces[name] and all(map(self._is_known, self._traces[name]))}

    def losses(self, names: Iterable[str]) -> dict[str, Loss]:
        """What took away each name that the code once held."""
        return {name: self._loss(name) for name in sorted(self.once_held(names))}

    def lost_since(self, names: Iterable[str], base: Snapshot) -> dict[str, Loss]:
        """The absent names that a base held. It needs no history."""
        dropped, found = self._dropped_since(base), {}
        for name in sorted(set(names)):
            file, _, word = name.rpartition("::")
            files = sorted(path for path in dropped.get(word, ()) if file in ("", path))
            if files and all(map(self._is_known, files)) and self._is_absent(name):
                losses = [Loss(word, path, None, _text(base, path), _text(self._snapshot, path)) for path in files]
                found[name] = _most_telling(losses)
        return found

    def files_with(self, name: str, commit: Commit) -> list[str]:
        """The files that held an absent name at a commit."""
        trace = self._traces[name] if self.once_held([name]) else {}
        return [path for path, blobs in trace.items() if self._history.version(path, commit) in blobs]

    def was_declared(self, name: str, commit: Commit | None = None) -> bool:
        """Whether the code declared an absent name, and did not merely use it: at a commit, or else ever."""
        history, trace = self._history, self._traces[name] if self.once_held([name]) else {}
        return any(
            declares(path, history.text(blob), name.rpartition("::")[2])
            for path, blobs in trace.items()
            for blob in (blobs & {history.version(path, commit)} if commit else blobs)
        )

    def successor(self, loss: Loss) -> str | None:
        """A guess: the word that took its place in the file, or else the most alike."""
        word = replacement(loss.word, loss.before, loss.after)
        return word if word in self._held else self.nearest(loss.word)

    @cached_method
    def _dropped_since(self, base: Snapshot) -> dict[str, list[str]]:
        """By word, the files that held it in a base and do not now."""
        before = contents_of(base, filter(is_code, base.differing_from(self._snapshot)))
        after = contents_of(self._snapshot, before)
        return by_key(
            (word, path)
            for path in before
            if before[path] != after.get(path)
            for word in words_in(text_of(before[path])) - words_in(text_of(after.get(path, b"")))
        )

    @cached_property
    def _former_files(self) -> dict[str, list[str]]:
        """By absent word, the files that ever held it. Versions share most lines, and each is split into words once."""
        history, found = self._history, dict[str, list[str]]()
        for path in sorted(filter(is_code, history.files)):
            lines: set[str] = set()
            for blob in history.all_versions(path) - {self._blob_now(path)}:
                lines.update(history.text(blob).split("\n"))
            for word in words_in("\n".join(lines)) - self._held:
                found.setdefault(word, []).append(path)
        return found

    def _blob_now(self, path: str) -> str | None:
        """A file's id, where that is known without reading it."""
        if (stored := self._snapshot.blob_id(path)) or path not in self._snapshot.modes:
            return stored
        return None if path in self._history.touched_on_disk else self._history.head_ids.get(path)

    def _trace(self, names: set[str]) -> None:
        sought: dict[str, list[tuple[str, str]]] = {}
        for name in names:
            file, _, word = name.rpartition("::")
            self._traces[name] = {}
            for path in [file] if file else self._former_files.get(word, ()):
                sought.setdefault(path, []).append((name, word))
        for path in sorted(sought):
            for blob in self._history.all_versions(path):
                text = self._history.text(blob)
                for name in (name for name, word in sought[path] if holds(text, word)):
                    self._traces[name].setdefault(path, set()).add(blob)

    @cached_method
    def _loss(self, name: str) -> Loss:
        history, trace, word = self._history, self._traces[name], name.rpartition("::")[2]
        if at_head := [path for path, blobs in trace.items() if history.head_ids.get(path) in blobs]:
            sides = ((path, history.text(history.head_ids[path]), _text(self._snapshot, path)) for path in at_head)
            return _most_telling([Loss(word, path, None, before, after) for path, before, after in sides])
        events = [
            event
            for path, blobs in trace.items()
            for event in history.log.by_path[path]
            if event.old in blobs and event.new not in blobs
        ]
        if not events:
            path = min(trace)
            return Loss(word, path, None, history.text(min(trace[path])), _text(self._snapshot, path))
        last = min(event.commit.age for event in events)
        latest = (event for event in events if event.commit.age == last)
        return _most_telling(
            [Loss(word, path, commit, history.text(old), history.text(new)) for commit, path, old, new in latest]
        )


def _most_telling(losses: list[Loss]) -> Loss:
    return next((loss for loss in losses if len(losses) == 1 or loss.was_declared), losses[0])


def _text(snapshot: Snapshot, path: str) -> str:
    return text_of(contents_of(snapshot, [path]).get(path, b""))
