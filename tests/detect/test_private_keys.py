import base64
import random
import textwrap

import pytest

from memlint.detect import scan

LINES = textwrap.wrap(base64.b64encode(random.Random(1).randbytes(160)).decode(), 64)


def armour(word, kind="RSA PRIVATE KEY"):
    return f"-----{word} {kind}-----"


@pytest.mark.parametrize("kind", ["PRIVATE KEY", "EC PRIVATE KEY", "OPENSSH PRIVATE KEY", "PGP PRIVATE KEY BLOCK"])
@pytest.mark.parametrize("gap", ["\n", "\\n", "\\r\\n", "\n    ", "\n> ", " ", '\\n" +\n  "', "\n# "])
def test_the_whole_block_is_one_hit(kind, gap, found):
    block = gap.join([armour("BEGIN", kind), *LINES, armour("END", kind)])
    assert found(f"Key:\n{block}\nKeep it safe.") == [("secret", block)]


def test_headers_of_an_encrypted_key_are_part_of_it(found):
    block = "\n".join(
        [armour("BEGIN"), "Proc-Type: 4,ENCRYPTED", "DEK-Info: AES-128-CBC,9F", "", *LINES, armour("END")]
    )
    assert found(block) == [("secret", block)]


@pytest.mark.parametrize("count", [1, 2, len(LINES)])
def test_without_an_end_the_hit_stops_with_the_base64(count, found):
    block = "\n".join([armour("BEGIN"), *LINES[:count]])
    assert found(f"{block}\n\nThe rest was lost.") == [("secret", block)]


@pytest.mark.parametrize("inside", ["", "...", "MIIEow...", "<your key>", "paste the key here", "X" * 64])
def test_a_block_with_no_key_material_passes(inside):
    assert scan(f"{armour('BEGIN')}\n{inside}\n{armour('END')}") == []


@pytest.mark.parametrize("kind", ["PUBLIC KEY", "CERTIFICATE"])
def test_public_blocks_pass(kind):
    assert scan("\n".join([armour("BEGIN", kind), *LINES, armour("END", kind)])) == []
