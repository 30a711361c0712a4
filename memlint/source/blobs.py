"""Reads git blobs through one `cat-file --batch`, each at most once."""

from collections.abc import Iterable
from contextlib import suppress
from functools import cached_property
from threading import Thread
from typing import IO

from memlint.source.git import Git, GitFailure
from memlint.source.snapshot import HEAD_BYTES, Budget, Content, Unreadable

NOT_FETCHED = Unreadable(
    "is not in this partial clone, and memlint does not fetch", "Check it out, or clone without `--filter`."
)
MISSING = Unreadable("is missing from git's store", "Check the repository with `git fsck`.")
# The endings of files that hold no text, so that nothing is lost where a clone lacks one.
MEDIA = (".png", ".jpg", ".jpeg", ".gif", ".webp", ".mp4", ".mov", ".mp3", ".zip")


class Blobs:
    def __init__(self, git: Git) -> None:
        self._git = git
        self._read: dict[str, Content] = {}

    @cached_property
    def _is_partial(self) -> bool:
        return self._git.is_partial_clone()

    def load(self, ids: Iterable[str], budget: Budget) -> dict[str, Content]:
        wanted = [blob for blob in dict.fromkeys(ids) if blob not in self._read]
        if not wanted:
            return self._read
        complaint = self._read_batch(wanted, budget)
        if complaint and self._is_partial:
            # Older gits stop at the first blob that they may not fetch.
            listed = self._git.text("cat-file", "--batch-check=%(objectname)", "--batch-all-objects", "--unordered")
            self._read.update(dict.fromkeys(set(wanted).difference(listed.split()), NOT_FETCHED))
            complaint = self._read_batch([blob for blob in wanted if blob not in self._read], budget)
        if complaint:
            raise GitFailure(f"git cat-file failed in {self._git.root}: {complaint}")
        return self._read

    def _read_batch(self, ids: list[str], budget: Budget) -> str:
        """Returns what went wrong, if it had to stop early."""
        with self._git.start("cat-file", "--batch", "--buffer") as process:
            assert process.stdin and process.stdout and process.stderr
            writer = Thread(target=_send, args=(process.stdin, ids), daemon=True)
            writer.start()
            try:
                for blob in ids:
                    header = process.stdout.readline().split()
                    if header[1:] == [b"missing"]:
                        self._read[blob] = NOT_FETCHED if self._is_partial else MISSING
                        continue
                    content = read_body(process.stdout, int(header[2]), budget) if header else None
                    if content is None:
                        return process.stderr.read().decode(errors="replace").strip() or "it stopped early"
                    self._read[blob] = content
            finally:
                process.kill()
                writer.join()
        return ""


def _send(pipe: IO[bytes], ids: list[str]) -> None:
    with suppress(OSError), pipe:
        pipe.write("".join(f"{blob}\n" for blob in ids).encode())


def read_body(stream: IO[bytes], size: int, budget: Budget) -> Content | None:
    if budget.admits(size):
        data = stream.read(size)
        return data if stream.read(1) else None
    head = stream.read(min(size, HEAD_BYTES))
    left = size + 1 - len(head)
    while left and (skipped := stream.read(min(left, 1 << 20))):
        left -= len(skipped)
    return None if left else budget.too_large(size, head)
