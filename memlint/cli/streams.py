"""Standard output, standard error and output files, whatever state they are in."""

import errno
import os
import sys
from contextlib import suppress
from typing import TextIO

from memlint.errors import MemlintError
from memlint.wording import printable


def say(message: str) -> None:
    """A line or more on standard error."""
    first, *rest = (printable(line) for line in message.split("\n"))
    write_text(sys.stderr, "".join([f"memlint: {first}\n", *(f"  | {line}\n" for line in rest)]))


def write_text(stream: TextIO | None, text: str) -> None:
    """Text for a person, in a terminal's own encoding as far as that goes, and else in UTF-8."""
    if stream is not None:
        _write(stream, text.encode(stream.encoding if stream.isatty() else "utf-8", "replace"))


def deliver(content: bytes | str, file: str | None) -> None:
    """Exact bytes, or text in UTF-8, to a file or to standard output."""
    data = content.encode(errors="replace") if isinstance(content, str) else content
    if file is None or file == "-":
        _write(sys.stdout, data)
        return
    try:
        with open(file, "wb") as stream:
            stream.write(data)
    except OSError as error:
        raise MemlintError(f"cannot write {file}: {error.strerror}") from None


def _write(stream: TextIO | None, data: bytes) -> None:
    if stream is None or not data:
        return
    try:
        stream.flush()
        rest = memoryview(data)
        while rest:
            rest = rest[stream.buffer.write(rest) or 0 :]
        stream.buffer.flush()
    except OSError as error:
        # Python flushes once more as it exits, and must not fail then.
        with suppress(OSError, ValueError):
            os.dup2(os.open(os.devnull, os.O_WRONLY), stream.fileno())
        is_closed_pipe = isinstance(error, BrokenPipeError) or (os.name == "nt" and error.errno == errno.EINVAL)
        if not is_closed_pipe and stream is not sys.stderr:
            raise MemlintError(f"cannot write to standard output: {error.strerror}") from None


def wants_colour(choice: str, file: str | None) -> bool:
    if choice != "auto":
        return choice == "always"
    is_terminal = file in (None, "-") and sys.stdout is not None and sys.stdout.isatty()
    return is_terminal and not os.environ.get("NO_COLOR") and os.environ.get("TERM") != "dumb"


def show(content: str, file: str | None) -> None:
    """Text for a person, to a file or to standard output."""
    if file:
        deliver(content, file)
    else:
        write_text(sys.stdout, content)
