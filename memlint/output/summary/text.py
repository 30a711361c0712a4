"""A summary for a terminal."""

from memlint.output.summary.sections import EMPTY, ESTIMATE, FULL, NO_CLAIM, Line, Piece, change_section, tree_sections
from memlint.output.text import Style
from memlint.overview.figures import Summary
from memlint.wording import printable

ASCII_BARS = str.maketrans({FULL: "#", EMPTY: "."})
_MOST_LISTED = 6
_LABEL_WIDTH = 16


def render(summary: Summary, style: Style) -> str:
    blocks = []
    sections = [change_section(summary.change)] if summary.change else []
    sections += tree_sections(summary, None if style.verbose else _MOST_LISTED, hides_untouched=not style.verbose)
    for title, rows in sections:
        # A line that starts with `::` is a workflow command, so none starts with a name.
        lines = [style.paint("strong", f"== {_line(title, style)}")]
        for label, (first, *rest) in rows:
            lines.append(f"{style.paint('gutter', f'{label:>{_LABEL_WIDTH}} |')} {_line(first, style)}")
            lines += [f"{' ' * _LABEL_WIDTH} {style.paint('gutter', '|')} {_line(line, style)}" for line in rest]
        blocks.append("\n".join(lines))
    return "\n\n".join([*blocks, f"{NO_CLAIM}\n{style.paint('faint', ESTIMATE)}"]) + "\n" if blocks else ""


def _line(line: Line, style: Style) -> str:
    pieces = (Piece(each) if isinstance(each, str) else each for each in line)
    return "".join(style.paint(colour, printable(text)) if colour else printable(text) for text, _, colour in pieces)
