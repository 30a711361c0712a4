"""Reads a patch back, sharing no code with the writer."""

import re
import zlib
from base64 import b85decode

_BINARY_BLOCK = re.compile(rb"^GIT binary patch\n(delta|literal) (\d+)\n((?:.+\n)+)\n", re.MULTILINE)
_HUNK_HEADER = re.compile(rb"@@ -(\d+),(\d+) \+(\d+),(\d+) @@\n")


def binary_blocks(patch):
    """The kind and the decoded payload of each."""
    for kind, size, rows in _BINARY_BLOCK.findall(patch):
        lengths = {row: row[0] - 64 if row[:1].isupper() else row[0] - 70 for row in rows.splitlines()}
        payload = zlib.decompress(b"".join(b85decode(row[1:])[: lengths[row]] for row in rows.splitlines()))
        assert len(payload) == int(size)
        yield kind.decode(), payload


def apply_delta(old, delta):
    stream = iter(delta)
    old_size, new_size = _size(stream), _size(stream)
    new = b""
    for code in stream:
        assert code, "git reserves this instruction"
        if code & 0x80:
            offset = sum(next(stream) << 8 * at for at in range(4) if code >> at & 1)
            length = sum(next(stream) << 8 * at for at in range(3) if code >> 4 + at & 1) or 0x10000
            new += old[offset : offset + length]
        else:
            new += bytes(next(stream) for _ in range(code))
    assert (len(old), len(new)) == (old_size, new_size)
    return new


def _size(stream):
    size = 0
    for at, byte in enumerate(stream):
        size |= (byte & 0x7F) << 7 * at
        if byte < 0x80:
            break
    return size


def apply_hunks(old, section):
    """Allows no offset and no fuzz, where git would."""
    before, after, at = _lines(old), [], 0
    rows = _lines(section)[::-1]
    while rows and not rows[-1].startswith(b"@@"):
        rows.pop()
    while rows:
        old_start, old_count, new_start, new_count = map(int, _HUNK_HEADER.fullmatch(rows.pop()).groups())
        old_start, new_start = old_start - bool(old_count), new_start - bool(new_count)
        assert at <= old_start, "hunks overlap"
        after, at = after + before[at:old_start], old_start
        assert len(after) == new_start
        while rows and not rows[-1].startswith(b"@@"):
            mark, line = rows[-1][:1], rows.pop()[1:]
            if rows and rows[-1].startswith(b"\\"):
                line = line[:-1]
                rows.pop()
            if mark != b"+":
                assert before[at] == line
                at += 1
            if mark != b"-":
                after.append(line)
        assert (at, len(after)) == (old_start + old_count, new_start + new_count)
    return b"".join(after + before[at:])


def _lines(data):
    return re.findall(rb"[^\n]*\n|[^\n]+", data)
