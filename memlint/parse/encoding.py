"""Turns a file's bytes into text with LF line ends, and maps edits of that text back to bytes."""

import re
from bisect import bisect_left
from codecs import BOM_UTF16_BE, BOM_UTF16_LE
from collections.abc import Sequence
from typing import NamedTuple

from memlint.model import Span

_MARK = "\ufeff"


class Encoding(NamedTuple):
    codec: str = "utf-8"
    # Any byte-order mark.
    mark: bytes = b""
    # Whether some bytes are not UTF-8. Each stands in the text as a lone surrogate.
    has_stray_bytes: bool = False

    @property
    def is_wide(self) -> bool:
        return self.codec != "utf-8"

    @property
    def label(self) -> str:
        """What to call it in a message; empty for UTF-8."""
        return self.codec[:6].upper() if self.is_wide else "not UTF-8" if self.has_stray_bytes else ""

    def decode(self, data: bytes) -> str:
        return data[len(self.mark) :].decode(self.codec, "surrogateescape")

    def encode(self, text: str) -> bytes:
        return text.encode(self.codec, "surrogateescape")

    def encode_new(self, text: str) -> bytes:
        """Bytes for text that a fix adds. Raises UnicodeEncodeError rather than mix two encodings in one file."""
        return text.encode("ascii", "surrogateescape") if self.has_stray_bytes else text.encode(self.codec)


class Decoded(NamedTuple):
    text: str
    encoding: Encoding


class ByteEdit(NamedTuple):
    start: int
    end: int
    data: bytes


def decode(data: bytes) -> Decoded | None:
    """A file's text, and how it was saved. None for a binary file."""
    codec = _codec_of(data)
    try:
        marked, has_strays = data.decode(codec), False
    except UnicodeDecodeError:
        # Only UTF-8 can write a stray byte back.
        if codec != "utf-8":
            return None
        marked, has_strays = data.decode(codec, "surrogateescape"), True
    if "\0" in marked:
        return None
    text = marked.lstrip(_MARK)
    mark = _MARK.encode(codec) * (len(marked) - len(text))
    return Decoded(with_lf(text), Encoding(codec, mark, has_strays))


def _codec_of(data: bytes) -> str:
    if b"\0" not in data[:4] and not data.startswith((BOM_UTF16_LE, BOM_UTF16_BE)):
        return "utf-8"
    from json import detect_encoding

    name = detect_encoding(data)
    # These codecs would drop the mark, whose length an edit needs.
    order = "le" if data[:1] == b"\xff" else "be"
    return {"utf-8-sig": "utf-8", "utf-16": f"utf-16-{order}", "utf-32": f"utf-32-{order}"}.get(name, name)


def with_lf(text: str) -> str:
    return text.replace("\r\n", "\n").replace("\r", "\n") if "\r" in text else text


def has_stray_bytes(text: str) -> bool:
    """Each stands as a lone surrogate, which is all that UTF-8 cannot encode."""
    try:
        text.encode()
    except UnicodeEncodeError:
        return True
    return False


def looks_binary(head: bytes) -> bool:
    """Judges a file that is too large to read by its first bytes."""
    return b"\0" in head and _codec_of(head) == "utf-8"


def line_end_of(data: bytes, encoding: Encoding) -> str:
    """The line end that the file uses most."""
    text = encoding.decode(data)
    pairs = text.count("\r\n")
    counts = {"\n": text.count("\n") - pairs, "\r\n": pairs, "\r": text.count("\r") - pairs}
    return max(counts, key=counts.__getitem__)


def to_byte_edits(data: bytes, encoding: Encoding, edits: Sequence[tuple[Span, str]]) -> list[ByteEdit]:
    """`edits` are sorted and do not overlap. Raises UnicodeEncodeError if the encoding lacks a character."""
    original = encoding.decode(data)
    line_end = line_end_of(data, encoding)
    pairs = [match.start() - seen for seen, match in enumerate(re.finditer("\r\n", original))]
    character, byte = 0, len(encoding.mark)

    def byte_offset(offset: int) -> int:
        nonlocal character, byte
        target = offset + bisect_left(pairs, offset)
        byte += len(encoding.encode(original[character:target]))
        character = target
        return byte

    return [
        ByteEdit(byte_offset(span.start), byte_offset(span.end), encoding.encode_new(text.replace("\n", line_end)))
        for span, text in edits
    ]
