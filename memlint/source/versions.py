"""Earlier versions of files, read one at a time from a git process that stays open."""

import subprocess
import weakref
from contextlib import suppress

from memlint.parse.encoding import decode
from memlint.settings.limits import Limits
from memlint.source.blobs import read_body
from memlint.source.git import Git
from memlint.source.snapshot import Budget


class Versions:
    def __init__(self, git: Git, limits: Limits) -> None:
        self._git, self._budget = git, Budget(limits._replace(max_total_bytes=0))
        self._process: subprocess.Popen[bytes] | None = None
        self._present: set[str] | None = None
        # The blobs that were asked for and that this clone lacks.
        self.missing: set[str] = set()

    def text(self, blob: str) -> str:
        """Empty for no file, and for one that is binary, too large or not in this clone."""
        data = self._read(blob) if blob else b""
        if data is None:
            self.missing.add(blob)
        return text_of(data)

    def _read(self, blob: str) -> bytes | None:
        if self._present is not None and blob not in self._present:
            return None
        if self._process is None:
            self._process = self._git.start("cat-file", "--batch")
            weakref.finalize(self, _close, self._process)
        assert self._process.stdin and self._process.stdout
        with suppress(OSError):
            self._process.stdin.write(f"{blob}\n".encode())
            self._process.stdin.flush()
        header = self._process.stdout.readline().split()
        if len(header) == 3 and (body := read_body(self._process.stdout, int(header[2]), self._budget)) is not None:
            return body if isinstance(body, bytes) else b""
        # Older gits stop at the first blob that they may not fetch, so none that is absent is asked for again.
        _close(self._process)
        self._process = None
        if self._present is None:
            listing = ("cat-file", "--batch-check=%(objectname)", "--batch-all-objects", "--unordered")
            self._present = set(self._git.attempt(*listing)[1].decode().split())
        return None


def text_of(content: object) -> str:
    decoded = decode(content) if isinstance(content, bytes) else None
    return decoded.text if decoded else ""


def _close(process: "subprocess.Popen[bytes]") -> None:
    with suppress(OSError), process:
        process.kill()
