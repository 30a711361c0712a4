"""Fits the state of the memory and the review table into a step summary."""

# GitHub discards a summary over 1 MiB. The rest is room for the closing remarks.
MAX_BYTES = 1024 * 1024 - 2048
# Half of the room is kept for the findings.
_OPENING_BYTES = MAX_BYTES // 2


def page(opening: str, review: str) -> str:
    opening, rest = _split(opening, _OPENING_BYTES)
    # A fold that is left open would hide the findings.
    lines = opening.split("\n")
    opening += "\n</details>\n" * (lines.count("<details>") - lines.count("</details>"))
    opening += "\n**Cut short.** `memlint --summary` shows the rest.\n\n" if rest else "\n"
    review, rest = _split(review, MAX_BYTES - len(opening.encode()))
    if not rest:
        return opening + review
    left_out = sum(line.startswith("| ") for line in rest.split("\n"))
    return (
        f"{opening}{review}\n**Cut to fit GitHub's 1 MiB limit. Rows left out, the least severe: {left_out:,}.**"
        " The file at the action's `markdown-file` output has them all.\n"
    )


def _split(markdown: str, limit: int) -> tuple[str, str]:
    """The whole lines that fit, and the rest."""
    data = markdown.encode()
    end = len(data) if len(data) <= limit else data.rfind(b"\n", 0, limit) + 1
    return data[:end].decode(), data[end:].decode()
