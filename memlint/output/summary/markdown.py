"""A summary for a job's page or a pull request comment."""

from itertools import groupby

from memlint.output.escaping import code_span, inert_prose, table
from memlint.output.summary.sections import ESTIMATE, NO_CLAIM, Line, Piece, Row, Section, change_section, tree_sections
from memlint.overview.figures import Summary

_MOST_LISTED = 20


def render(summary: Summary) -> str:
    blocks = ["## Memory summary"]
    trees = list(map(_section, tree_sections(summary, _MOST_LISTED)))
    if summary.change:
        title, rows = change_section(summary.change)
        first, rest = _first_of_each_label(rows)
        blocks.append(_section(Section(title, first)))
        blocks += _folded("The rest of the change", [_table([("Change", [["What"]]), *rest])] if rest else [])
        trees = _folded("The whole tree" if len(summary.trees) == 1 else f"All {len(summary.trees):,} trees", trees)
    closing = f"{NO_CLAIM} {ESTIMATE}" if summary.trees else "There is no memory tree."
    return "\n\n".join([*blocks, *trees, closing]) + "\n"


def _first_of_each_label(rows: list[Row]) -> tuple[list[Row], list[Row]]:
    """The rows to show, and what is left of long lists in rows so short that a page can be cut between them."""
    first: list[Row] = []
    rest: list[Row] = []
    for label, group in groupby(rows, key=lambda row: row[0]):
        same = list(group)
        (_, lines), *others = same
        if others:
            first += same[:_MOST_LISTED]
            left = same[_MOST_LISTED:]
        else:
            first.append((label, lines[:_MOST_LISTED]))
            left = [(label, [line]) for line in lines[_MOST_LISTED:]]
        if left:
            first.append((label, [[f"and {len(left):,} more, folded below"]]))
            rest += left
    return first, rest


def _folded(title: str, blocks: list[str]) -> list[str]:
    return [f"<details>\n<summary>{title}</summary>", *blocks, "</details>"] if blocks else []


def _section(section: Section) -> str:
    return f"### {_line(section.title)}\n\n{_table(section.rows)}"


def _table(rows: list[Row]) -> str:
    head, *body = ((label, "<br>".join(map(_line, lines))) for label, lines in rows)
    return table(head, body)


def _line(line: Line) -> str:
    return "".join(each if isinstance(each, str) else _piece(each) for each in line).strip()


def _piece(piece: Piece) -> str:
    if piece.role:
        return inert_prose(piece.text) if piece.role == "message" else code_span(piece.text)
    return f"**{piece.text.strip()}**" if piece.colour in ("strong", "error") else piece.text
