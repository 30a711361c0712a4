import pytest

from memlint.detect import find_denied_terms


@pytest.mark.parametrize(
    ("text", "terms", "expected"),
    [
        ("KILN and kiln_notes, not kilns or unkiln", ["Kiln"], ["KILN", "kiln"]),
        ("Project\r\n  Otter ships", ["project otter", "otter"], ["Project\r\n  Otter"]),
        ("Cafe\u0301 or CAFÉ, not cafe", ["café"], ["Cafe\u0301", "CAFÉ"]),
        ("Café or Cafe\u0301", ["cafe"], []),
        ("ß İ Straße", ["STRASSE"], ["Straße"]),
        ("关于水獭计划的笔记，用kiln做", ["水獭", "kiln"], ["水獭", "kiln"]),
        ("수달은 있고 수다", ["수달", "수다"], ["수달", "수다"]),
        ("a.b (c++) axb", ["a.b", "c++"], ["a.b", "c++"]),
        ("[REDACTED] was redacted", ["redacted"], ["redacted"]),
        ("anything", ["", "  "], []),
    ],
)
def test_terms(text, terms, expected):
    hits = find_denied_terms(text, terms)
    assert [(hit.rule, text[hit.start : hit.end]) for hit in hits] == [("denied-term", value) for value in expected]
