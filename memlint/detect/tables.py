"""Find the values in a Markdown table that stand under a keyword, or beside one."""

from collections.abc import Iterator

from memlint.detect.hit import Hit
from memlint.detect.keywords import FEATURES, Keyword, Kind
from memlint.detect.literals import Evidence, password_hit
from memlint.detect.search import Text
from memlint.detect.values import value_at
from memlint.patterns import compiled

Cell = tuple[int, int]

_DELIMITER_ROW = r"[ \t>]*+\|? *+:?-++:? *+\|[-:| ]*+(?:\n|$)"


def find_in_tables(text: Text, keywords: list[Keyword]) -> list[Hit]:
    hits = (_hit_in(text.chars, cell, kind) for cell, kind in _labelled_cells(text, keywords))
    return [hit for hit in hits if hit]


def _labelled_cells(text: Text, keywords: list[Keyword]) -> Iterator[tuple[Cell, Kind]]:
    kinds = {
        keyword.end: keyword.kind
        for keyword in keywords
        if keyword.kind != "login" and not text.before(keyword.start, 8).lower().endswith(FEATURES)
    }
    for start, end in text.lines_at([keyword.start for keyword in keywords]):
        row = _cells(text.chars, start, end)
        labels = {column: kinds[at] for column, cell in enumerate(row) if (at := _name_end(text.chars, cell)) in kinds}
        if not labels:
            continue
        if delimiter := compiled(_DELIMITER_ROW).match(text.chars, end + 1):
            for body_row in _rows(text, delimiter.end()):
                yield from ((cell, labels[column]) for column, cell in enumerate(body_row) if column in labels)
        else:
            yield from ((row[column + 1], kind) for column, kind in labels.items() if column + 1 < len(row))


def _rows(text: Text, position: int) -> Iterator[list[Cell]]:
    while position < len(text.chars) and not compiled(_DELIMITER_ROW).match(text.chars, position):
        start, end = text.line_at(position)
        if not (row := _cells(text.chars, start, end)):
            return
        yield row
        position = end + 1


def _cells(chars: str, start: int, end: int) -> list[Cell]:
    """The span of each cell's content, or nothing when the line is not a row."""
    line = chars[start:end]
    if "|" not in line:
        return []
    cells = []
    for cell in line.replace("\\|", "__").split("|"):
        left = start + len(cell) - len(cell.lstrip())
        cells.append((left, left + len(cell.strip())))
        start += len(cell) + 1
    return cells


def _name_end(chars: str, cell: Cell) -> int:
    """Where the name in a cell ends, before any markup or remark in brackets."""
    start, end = cell
    return start + len(chars[start:end].partition(" (")[0].rstrip("*_`: "))


def _hit_in(chars: str, cell: Cell, kind: Kind) -> Hit | None:
    start, end = cell
    value = value_at(chars, start, end)
    if value is None:
        return None
    rest = chars[value.end : end].strip("`*\"' ")
    return password_hit(chars, kind, value, Evidence.LIKELY if not rest or rest.startswith("(") else Evidence.WEAK)
