"""A text as its reader takes it: with ordinary spaces, and without Markdown escapes or invisible characters."""

from bisect import bisect_right

from memlint.detect.hit import Hit
from memlint.patterns import compiled

Run = tuple[int, int]

_SPACES = "\u00a0\u1680\u2000-\u200a\u202f\u205f\u3000"
_STRAY_BYTES = "\ud800-\udfff"
_INVISIBLE = (
    "\u00ad\u034f\u115f\u1160\u180e\u200b-\u200f\u202a-\u202e\u2060-\u2064\u2066-\u2069\u3164\ufe00-\ufe0f\ufeff\uffa0"
    "\U000e0000-\U000e01ef"
)
_STRAY_LETTER = "ñ"  # any Latin letter would do; this one also mends a Latin-1 `contraseña`
_EMOJI_PARTS = "\ufe0e\ufe0f\u200d"
_ASCII = bytes(range(128))
# A doubled backslash and a Windows home folder are stepped over. Escaped quotes and `\|` mean something to detectors.
_ESCAPE = r"\\(?:\\|[Uu]sers\\[^\\\n]{1,42}\\|(?P<escaped>(?=[-!#$%&()*+.:<=>?@\[\]^_{}~])))"


class PlainView:
    """The plain text, and the way back from its offsets to those of the original."""

    __slots__ = ("_gaps", "chars", "invisible_runs", "joins_words")

    def __init__(self, original: str) -> None:
        chars = original
        invisible: list[int] = []
        for character in _unusual_characters(original):
            if character.isspace():
                chars = chars.replace(character, " ")
            elif "\ud800" <= character <= "\udfff":
                chars = chars.replace(character, _STRAY_LETTER)
            else:
                invisible += _offsets(original, character)
        self.invisible_runs = _runs(sorted(invisible))
        dropped = [
            offset
            for start, end in self.invisible_runs
            if chars[start] not in _EMOJI_PARTS or chars[start - 1 : start].isascii()
            for offset in range(start, end)
        ]
        # Whether what was dropped may have been all that parted two words.
        self.joins_words = bool(dropped)
        if "\\" in chars:
            dropped += [escape.start() for escape in compiled(_ESCAPE).finditer(chars) if escape.lastgroup]
            dropped.sort()
        if dropped:
            bounds = zip([-1, *dropped], [*dropped, len(chars)], strict=True)
            chars = "".join(chars[start + 1 : end] for start, end in bounds)
        self.chars = chars
        # For each dropped character, the plain offset of what follows it.
        self._gaps = [offset - count for count, offset in enumerate(dropped)]

    def in_original(self, hits: list[Hit], original: str) -> list[Hit]:
        """The same hits, each with what was dropped inside it and the escape of its first character."""
        if not self._gaps:
            return hits
        moved = []
        for hit in hits:
            start, last = (offset + bisect_right(self._gaps, offset) for offset in (hit.start, hit.end - 1))
            is_escaped = start - hit.start > bisect_right(self._gaps, hit.start - 1) and original[start - 1] == "\\"
            moved.append(hit._replace(start=start - is_escaped, end=last + 1))
        return moved


def _unusual_characters(text: str) -> set[str]:
    if text.isascii():
        return set()
    # Deleting bytes is many times faster than a pattern, and leaves little of most notes.
    rest = text.encode("utf-8", "surrogatepass").translate(None, _ASCII).decode("utf-8", "surrogatepass")
    return set(compiled(f"[{_SPACES}{_STRAY_BYTES}{_INVISIBLE}]").findall(rest))


def _offsets(text: str, character: str) -> list[int]:
    found = []
    offset = text.find(character)
    while offset >= 0:
        found.append(offset)
        offset = text.find(character, offset + 1)
    return found


def _runs(offsets: list[int]) -> list[Run]:
    runs: list[Run] = []
    for offset in offsets:
        start = runs.pop()[0] if runs and runs[-1][1] == offset else offset
        runs.append((start, offset + 1))
    return runs
