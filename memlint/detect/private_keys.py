"""Find private key blocks."""

from memlint.detect.hit import Hit
from memlint.detect.placeholders import is_wordy
from memlint.detect.search import Text
from memlint.patterns import compiled

_KIND = r"[A-Z0-9 ]{0,24}PRIVATE KEY(?: BLOCK)?"
_BEGIN = rf"-{{4,5}} ?BEGIN {_KIND} ?-{{4,5}}"
# What stands between the lines of a key that is indented, quoted, commented, escaped or concatenated in code.
_GAP = r"""(?:[\s>"'`,#*]|\\{1,2}[nr]|\\(?=\s)|\+(?=\s)|//(?=\s)|<br ?/?>)*+"""
_HEADER = r"(?:Proc-Type|DEK-Info|Version|Comment|Charset|Hash):[^\n\\]{0,200}+"
_BASE64 = r"(?:[A-Za-z0-9+/=]++|\\/)++"
_MATERIAL = rf"(?:{_GAP}{_HEADER}){{0,6}}+{_GAP}(?P<first>{_BASE64})"
_THROUGH_END = rf"(?:{_GAP}(?:{_BASE64}|\.\.\.|…))*+{_GAP}-{{4,5}} ?END {_KIND} ?-{{4,5}}"
_NEXT_LINE = rf"{_GAP}({_BASE64})"
_FULL_LINE = 32  # shorter than any tool wraps at, longer than words and abridged examples


def find_private_keys(text: Text) -> list[Hit]:
    hits: list[Hit] = []
    if b"PRIVATE KEY" in text.ascii:
        for begin in compiled(_BEGIN).finditer(text.chars):
            if end := _block_end(text.chars, begin.end()):
                hits.append(Hit("secret", begin.start(), end, "private key"))
    return hits


def _block_end(chars: str, position: int) -> int | None:
    material = compiled(_MATERIAL).match(chars, position)
    if not material or not _is_key_line(material["first"]) or "EXAMPLE" in material["first"]:
        return None
    end = material.end()
    if closed := compiled(_THROUGH_END).match(chars, end):
        return closed.end()
    while line := compiled(_NEXT_LINE).match(chars, end):
        if not _is_key_line(line[1]):
            # The last line is short, so it must be told from the prose that may follow.
            return line.end() if line[1].endswith("=") or not is_wordy(line[1]) else end
        end = line.end()
    return end


def _is_key_line(line: str) -> bool:
    return len(line) >= _FULL_LINE and len(set(line)) > 8 and not is_wordy(line)
