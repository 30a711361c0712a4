"""One file's section of a git patch, as text hunks or as a forward-only binary delta."""

import re
import zlib
from base64 import b85encode
from collections.abc import Iterator, Sequence
from string import ascii_lowercase, ascii_uppercase
from typing import NamedTuple

from memlint.propose.pieces import Piece
from memlint.source.blobs import blob_id

CONTEXT_LINES = 3
_ROW_LENGTHS = ascii_uppercase + ascii_lowercase
_NO_FINAL_NEWLINE = b"\n\\ No newline at end of file\n"
_NEEDS_QUOTES = re.compile(rb'[\x00-\x20"\\\x7f]|##\[')
_ESCAPED = re.compile(rb'[\x00-\x1f"\\\x7f-\xff#]')


class Section(NamedTuple):
    # None for a file that is created, or deleted.
    old_path: str | None
    new_path: str | None
    mode: str
    old: bytes
    new: bytes
    pieces: Sequence[Piece]


class Hunk(NamedTuple):
    old_start: int
    new_start: int
    # Each line with its mark: b" ", b"-" or b"+".
    lines: list[tuple[bytes, bytes]]


def _quoted(prefix: str, path: str) -> bytes:
    name = (prefix + path).encode(errors="surrogateescape")
    if not _NEEDS_QUOTES.search(name) and path.isprintable():
        return name
    return b'"' + _ESCAPED.sub(lambda match: b"\\%03o" % match[0][0], name) + b'"'


def _header(section: Section) -> bytes:
    old_path, new_path = section.old_path or section.new_path or "", section.new_path or section.old_path or ""
    header = b"diff --git %s %s\n" % (_quoted("a/", old_path), _quoted("b/", new_path))
    if section.old_path is None:
        return header + b"new file mode %s\n" % section.mode.encode()
    if section.new_path is None:
        return header + b"deleted file mode %s\n" % section.mode.encode()
    if old_path != new_path:
        return header + b"rename from %s\nrename to %s\n" % (_quoted("", old_path), _quoted("", new_path))
    return header


def split_lines(data: bytes) -> list[bytes]:
    """Splits at LF alone, as git does."""
    *lines, last = data.split(b"\n")
    return [line + b"\n" for line in lines] + ([last] if last else [])


def hunks(old: bytes, new: bytes, context: int = CONTEXT_LINES) -> list[Hunk]:
    from rapidfuzz.distance import Indel

    before, after = split_lines(old), split_lines(new)
    numbers: dict[bytes, int] = {}
    sides = ([numbers.setdefault(line, len(numbers)) for line in lines] for lines in (before, after))
    kept = [(block.a, block.b, block.size) for block in Indel.editops(*sides).as_matching_blocks() if block.size]
    found: list[Hunk] = []
    old_at = new_at = 0
    shown_to = -1
    for old_next, new_next, size in [*kept, (len(before), len(after), 0)]:
        if old_next > old_at or new_next > new_at:
            start = max(0, old_at - context)
            if start > shown_to:
                found.append(Hunk(start, new_at - (old_at - start), []))
            lines = found[-1].lines
            lines += [(b" ", line) for line in before[max(start, shown_to) : old_at]]
            lines += [(b"-", line) for line in before[old_at:old_next]]
            lines += [(b"+", line) for line in after[new_at:new_next]]
            shown_to = old_next + min(context, size)
            lines += [(b" ", line) for line in before[old_next:shown_to]]
        old_at, new_at = old_next + size, new_next + size
    return found


def text_section(section: Section) -> bytes:
    if section.old == section.new:
        return _header(section)
    old_name = _quoted("a/", section.old_path) if section.old_path else b"/dev/null"
    new_name = _quoted("b/", section.new_path) if section.new_path else b"/dev/null"
    parts = [_header(section), b"--- %s\n+++ %s\n" % (old_name, new_name)]
    for old_start, new_start, lines in hunks(section.old, section.new):
        old_count, new_count = (sum(mark != other for mark, _ in lines) for other in (b"+", b"-"))
        parts.append(b"@@ -%s +%s @@\n" % (_range(old_start, old_count), _range(new_start, new_count)))
        parts += [mark + line + (b"" if line.endswith(b"\n") else _NO_FINAL_NEWLINE) for mark, line in lines]
    return b"".join(parts)


def _range(start: int, count: int) -> bytes:
    """Lines count from 1, and an empty range names the line before it."""
    return b"%d,%d" % (start + bool(count), count)


def binary_section(section: Section, null_id: str) -> bytes:
    """It has no reverse block, and holds only offsets and inserted bytes, so nothing removed or kept is in it."""
    old_id = blob_id(section.old, like=null_id) if section.old_path else null_id
    new_id = blob_id(section.new, like=null_id) if section.new_path else null_id
    kind, payload = "literal", section.new
    if section.old and section.new:
        kind = "delta"
        payload = b"".join([_size(len(section.old)), _size(len(section.new)), *_operations(section.pieces)])
    heading = f"index {old_id}..{new_id}\nGIT binary patch\n{kind} {len(payload)}\n"
    return b"".join([_header(section), heading.encode(), *_rows(zlib.compress(payload, 9)), b"\n"])


def _rows(packed: bytes) -> Iterator[bytes]:
    """The lines of a binary patch. Each opens with its length, as a letter from A to z."""
    for at in range(0, len(packed), len(_ROW_LENGTHS)):
        row = packed[at : at + len(_ROW_LENGTHS)]
        yield _ROW_LENGTHS[len(row) - 1].encode() + b85encode(row, pad=True) + b"\n"


def _size(number: int) -> bytes:
    encoded = bytearray()
    while number > 0x7F:
        encoded.append(number & 0x7F | 0x80)
        number >>= 7
    return bytes([*encoded, number])


def _operations(pieces: Sequence[Piece]) -> Iterator[bytes]:
    for piece in pieces:
        if isinstance(piece, range):
            for start in piece[::0xFFFF]:
                # Copy, with four bytes of offset and two of length.
                yield b"\xbf" + start.to_bytes(4, "little") + min(0xFFFF, piece.stop - start).to_bytes(2, "little")
        else:
            for start in range(0, len(piece), 0x7F):
                chunk = piece[start : start + 0x7F]
                yield bytes([len(chunk)]) + chunk
