"""The one reader of git's blobs. It never fetches those that a partial clone lacks."""

import subprocess
from collections.abc import Iterable
from contextlib import ExitStack, suppress
from functools import cached_property
from typing import IO

from memlint.parse.encoding import decode
from memlint.source.git import Git, GitFailure
from memlint.source.snapshot import HEAD_BYTES, Budget, Content, Unreadable

NOT_FETCHED = Unreadable(
    "is not in this partial clone, and memlint does not fetch", "Check it out, or clone without `--filter`."
)
MISSING = Unreadable("is missing from git's store", "Check the repository with `git fsck`.")
# The endings of files that hold no text, so that nothing is lost where a clone lacks one.
MEDIA = (".png", ".jpg", ".jpeg", ".gif", ".webp", ".mp4", ".mov", ".mp3", ".zip")
# This many ids fit in the smallest pipe, so asking never waits for an answer to be read.
_ASKED_AT_ONCE = 60


class Blobs:
    def __init__(self, git: Git) -> None:
        self.git = git
        self._kept: dict[str, Content] = {}
        self._process: subprocess.Popen[bytes] | None = None
        self._stop = ExitStack()
        self._ends_with_reader = False
        # All that a partial clone has, listed once it is found to lack something.
        self._present: set[str] | None = None

    def load(self, ids: Iterable[str], budget: Budget) -> dict[str, Content]:
        """For the files of a snapshot, which are read together and kept."""
        if wanted := [blob for blob in dict.fromkeys(ids) if blob not in self._kept]:
            with self._stop:
                self._kept.update(self._read(wanted, budget))
        return self._kept

    def read(self, blob: str, budget: Budget) -> Content:
        """For earlier versions, which are too many to keep. Git stays running for the next."""
        if not self._ends_with_reader:
            import weakref

            weakref.finalize(self, self._stop.close)
            self._ends_with_reader = True
        try:
            return self._kept[blob] if blob in self._kept else self._read([blob], budget)[blob]
        except GitFailure:
            return MISSING

    @cached_property
    def _is_partial(self) -> bool:
        return self.git.is_partial_clone()

    def _read(self, ids: list[str], budget: Budget) -> dict[str, Content]:
        found: dict[str, Content] = {}
        asked = [blob for blob in ids if self._present is None or blob in self._present]
        for at, blob in enumerate(asked):
            if at % _ASKED_AT_ONCE == 0:
                answers, complaints = self._ask(asked[at : at + _ASKED_AT_ONCE])
            header = answers.readline().split()
            content = _read_body(answers, int(header[2]), budget) if len(header) == 3 else None
            if content is None and self._present is None and self._is_partial:
                # Older gits stop at the first blob that they may not fetch.
                self._stop.close()
                listing = ("--batch-check=%(objectname)", "--batch-all-objects", "--unordered")
                self._present = set(self.git.text("cat-file", *listing).split())
                return found | self._read([each for each in ids if each not in found], budget)
            if content is None and header[1:] != [b"missing"]:
                with self._stop:
                    complaint = complaints.read().decode(errors="replace").strip() or "it stopped early"
                raise GitFailure(f"git cat-file failed in {self.git.root}: {complaint}")
            found[blob] = MISSING if content is None else content
        return dict.fromkeys(ids, NOT_FETCHED) | found

    def _ask(self, ids: list[str]) -> tuple[IO[bytes], IO[bytes]]:
        """Returns git's output and its error output."""
        if self._process is None or self._process.returncode is not None:
            self._process = self.git.start("cat-file", "--batch")
            self._stop.callback(_end, self._process)
        assert self._process.stdin and self._process.stdout and self._process.stderr
        with suppress(OSError):
            self._process.stdin.write("".join(f"{blob}\n" for blob in ids).encode())
            self._process.stdin.flush()
        return self._process.stdout, self._process.stderr


def blob_id(data: bytes, like: str) -> str:
    """The id that git would give to this content, in the repository that made the id `like`."""
    import hashlib

    return hashlib.new("sha1" if len(like) == 40 else "sha256", b"blob %d\0" % len(data) + data).hexdigest()


def text_of(content: Content) -> str:
    """Empty for a file that is binary or cannot be read."""
    decoded = decode(content) if isinstance(content, bytes) else None
    return decoded.text if decoded else ""


def _end(process: "subprocess.Popen[bytes]") -> None:
    with suppress(OSError), process:
        process.kill()


def _read_body(stream: IO[bytes], size: int, budget: Budget) -> Content | None:
    """None if the stream ends early."""
    if budget.admits(size):
        data = stream.read(size)
        return data if stream.read(1) else None
    head = stream.read(min(size, HEAD_BYTES))
    left = size + 1 - len(head)
    while left and (skipped := stream.read(min(left, 1 << 20))):
        left -= len(skipped)
    return None if left else budget.too_large(size, head)
