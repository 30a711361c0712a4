"""A summary for a job's page or a pull request comment."""

from memlint.output.escaping import code_span, inert_prose, table
from memlint.output.summary.sections import ESTIMATE, NO_CLAIM, Line, Piece, sections
from memlint.overview.figures import Summary

_MOST_LISTED = 20


def render(summary: Summary) -> str:
    blocks = ["## Memory summary"]
    for title, rows in sections(summary, _MOST_LISTED):
        head, *body = ((label, "<br>".join(map(_line, lines))) for label, lines in rows)
        blocks += [f"### {_line(title)}", table(head, body)]
    return "\n\n".join([*blocks, f"{NO_CLAIM} {ESTIMATE}" if summary.trees else "There is no memory tree."]) + "\n"


def _line(line: Line) -> str:
    return "".join(each if isinstance(each, str) else _piece(each) for each in line).strip()


def _piece(piece: Piece) -> str:
    if piece.role:
        return inert_prose(piece.text) if piece.role == "message" else code_span(piece.text)
    return f"**{piece.text.strip()}**" if piece.colour in ("strong", "error") else piece.text
