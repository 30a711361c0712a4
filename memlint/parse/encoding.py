"""Turns a file's bytes into text with LF line ends, and maps edits of that text back to bytes."""

import codecs
import re
from bisect import bisect_left
from collections.abc import Sequence
from typing import NamedTuple

from memlint.model import Span

# UTF-32 LE first, since its mark starts with that of UTF-16 LE.
_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32-le"),
    (codecs.BOM_UTF32_BE, "utf-32-be"),
    (codecs.BOM_UTF16_LE, "utf-16-le"),
    (codecs.BOM_UTF16_BE, "utf-16-be"),
)
_SNIFFED_BYTES = 8192


class Encoding(NamedTuple):
    codec: str = "utf-8"
    mark: bytes = b""
    # What to call it in a message; empty for UTF-8.
    label: str = ""

    @property
    def is_wide(self) -> bool:
        return self.codec.startswith(("utf-16", "utf-32"))

    @property
    def _errors(self) -> str:
        return "surrogatepass" if self.is_wide else "surrogateescape"

    def decode(self, data: bytes) -> str:
        return data[len(self.mark) :].decode(self.codec, self._errors)

    def encode(self, text: str) -> bytes:
        return text.encode(self.codec, self._errors)


class Decoded(NamedTuple):
    text: str
    encoding: Encoding


class ByteEdit(NamedTuple):
    start: int
    end: int
    data: bytes


def decode(data: bytes) -> Decoded | None:
    """None for a binary file."""
    encoding = _wide_encoding(data)
    try:
        text, encoding = (encoding.decode(data), encoding) if encoding else _decode_narrow(data)
    except UnicodeDecodeError:
        return None
    if "\0" in text:
        return None
    if "\r" in text:
        text = text.replace("\r\n", "\n").replace("\r", "\n")
    return Decoded(text, encoding)


def looks_binary(head: bytes) -> bool:
    """Judges a file that is too large to read by its first bytes."""
    return b"\0" in head and _wide_encoding(head) is None


def _wide_encoding(data: bytes) -> Encoding | None:
    for mark, codec in _MARKS:
        if data.startswith(mark):
            return Encoding(codec, mark, codec[:6].upper())
    head = data[:_SNIFFED_BYTES]
    if b"\0" not in head or b"\0\0\0" in head:
        return None
    # Without a mark, UTF-16 shows as zeros in every other byte of ASCII characters.
    even, odd = head[::2].count(0), head[1::2].count(0)
    if max(even, odd) * 8 < len(head) or min(even, odd) * 8 > max(even, odd):
        return None
    return Encoding("utf-16-le" if odd > even else "utf-16-be", b"", "UTF-16")


def _decode_narrow(data: bytes) -> tuple[str, Encoding]:
    marked = 0
    while data.startswith(codecs.BOM_UTF8, marked):
        marked += len(codecs.BOM_UTF8)
    mark = data[:marked]
    try:
        return data[marked:].decode(), Encoding("utf-8", mark)
    except UnicodeDecodeError:
        valid = data.decode(errors="ignore")
        invalid_bytes = len(data) - len(valid.encode())
        multibyte_characters = len(valid) - len(valid.encode("ascii", "ignore"))
        if mark or multibyte_characters >= invalid_bytes:
            encoding = Encoding("utf-8", mark, "UTF-8 with invalid bytes")
        else:
            encoding = Encoding("cp1252", b"", "Windows-1252")
        return encoding.decode(data), encoding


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
        ByteEdit(byte_offset(span.start), byte_offset(span.end), encoding.encode(text.replace("\n", line_end)))
        for span, text in edits
    ]
