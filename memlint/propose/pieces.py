"""A file's new content as pieces of the old one plus inserted bytes, so a patch need never spell out what it kept."""

from collections.abc import Sequence

from memlint.parse.encoding import ByteEdit

# A range of the original bytes, or new ones.
Piece = range | bytes


def edited(pieces: Sequence[Piece], edits: Sequence[ByteEdit]) -> tuple[Piece, ...]:
    """`edits` are sorted, do not overlap, and count bytes of the current content."""
    result: list[Piece] = []
    remaining = list(reversed(pieces))
    position = 0

    def advance(to: int, keep: bool) -> None:
        nonlocal position
        while position < to:
            piece = remaining.pop()
            taken = piece[: to - position]
            if len(taken) < len(piece):
                remaining.append(piece[len(taken) :])
            position += len(taken)
            if keep:
                result.append(taken)

    for edit in edits:
        advance(edit.start, keep=True)
        advance(edit.end, keep=False)
        result.append(edit.data)
    return tuple(piece for piece in (*result, *reversed(remaining)) if len(piece))


def assembled(pieces: Sequence[Piece], original: bytes) -> bytes:
    return b"".join(original[piece.start : piece.stop] if isinstance(piece, range) else piece for piece in pieces)


def original_offset(pieces: Sequence[Piece], offset: int) -> int:
    reached = 0
    for piece in pieces:
        if offset < len(piece):
            return piece[offset] if isinstance(piece, range) else reached
        offset -= len(piece)
        reached = piece.stop if isinstance(piece, range) else reached
    return reached
