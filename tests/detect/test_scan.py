import subprocess
import sys
from itertools import pairwise

from hypothesis import given, settings, strategies as st

from memlint.detect import find_denied_terms, find_ip_addresses, scan

TOKEN = "gh" + "p_" + "aZ3kd9Lq0Pwm" + "X7vB2nR8tY5u" + "C1eH6jG4sKfD"
FRAGMENTS = [
    *("password", "token", "密码", "Bearer ", "://", "/home/", "mysql -p", "mira", "kiln.dev", "Kiln2291", TOKEN),
    *("+44 20 7946 0958", "81.2.69.160", "-----BEGIN PRIVATE" + " KEY-----", "\r\n", "|---|", "**"),
    *" \n\r:=@|\"'`\\«»(\u200b\u202e\ud800é\u0301İ",
]
texts = st.lists(st.sampled_from(FRAGMENTS), max_size=14).map("".join)
examples = settings(max_examples=400)


@examples
@given(texts)
def test_hits_are_sorted_disjoint_and_inside_the_text(text):
    for hits in (scan(text), find_ip_addresses(text), find_denied_terms(text, ["mira", "é"])):
        assert all(0 <= hit.start < hit.end <= len(text) for hit in hits)
        assert all(first.start <= second.start for first, second in pairwise(hits))
        values = [hit for hit in hits if hit.rule != "hidden-text"]
        assert all(first.end <= second.start for first, second in pairwise(values))


@examples
@given(texts, texts)
def test_a_token_is_covered_whatever_surrounds_it(before, after):
    start = len(before) + 1
    assert any(hit.start <= start and start + len(TOKEN) <= hit.end for hit in scan(f"{before} {TOKEN} {after}"))


def test_a_token_in_a_url_is_one_cause(found):
    assert found(f"https://mira:{TOKEN}@kiln.dev/r.git") == [("secret", TOKEN)]


def test_a_clean_note_loads_no_heavy_module():
    code = "import sys, memlint.detect as d; d.scan('Run 17672256001 on 2026-03-04 10:15'); print(*sys.modules)"
    loaded = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True).stdout.split()
    assert {"phonenumbers", "stdnum", "memlint.detect.formats"}.isdisjoint(loaded)
