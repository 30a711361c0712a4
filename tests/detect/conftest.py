import pytest

from memlint.detect import scan


@pytest.fixture
def found():
    """The rule and text of each hit, after checking what must hold for any hit."""

    def rules_and_values(text):
        hits = scan(text)
        values = [(hit.rule, text[hit.start : hit.end]) for hit in hits]
        for line_end in ("\r\n", "\r"):
            other = text.replace("\n", line_end)
            assert [(hit.rule, other[hit.start : hit.end].replace(line_end, "\n")) for hit in scan(other)] == values
        fixed = text
        for hit in reversed(hits):
            replacement = {"home-path": "~", "hidden-text": ""}.get(hit.rule, "[REDACTED]")
            fixed = fixed[: hit.start] + replacement + fixed[hit.end :]
        assert scan(fixed) == []
        return values

    return rules_and_values
