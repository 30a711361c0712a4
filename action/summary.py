"""Fits the review table into a step summary."""

# GitHub discards a summary over 1 MiB. The rest is room for the closing remarks.
MAX_BYTES = 1024 * 1024 - 2048
_HEADER_ROWS = 2


def fitted(markdown: str, limit: int = MAX_BYTES) -> str:
    """Drops rows from the end, where the least severe are, and says how many."""
    data = markdown.encode()
    if len(data) <= limit:
        return markdown
    kept = data[: data.rfind(b"\n", 0, limit) + 1].decode()
    left_out = _findings_in(markdown) - _findings_in(kept)
    return (
        f"{kept}\n**Cut to fit GitHub's 1 MiB limit. Findings left out, the least severe: {left_out:,}.**"
        " The file at the action's `markdown-file` output has them all.\n"
    )


def _findings_in(markdown: str) -> int:
    return max(markdown.count("\n| ") - _HEADER_ROWS, 0)
