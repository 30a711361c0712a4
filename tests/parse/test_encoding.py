import codecs

import pytest

from memlint.model import Span
from memlint.parse.encoding import ByteEdit, decode, to_byte_edits

TEXT = "Déjà vu\nagain\n"


@pytest.mark.parametrize(
    ("data", "label"),
    [
        (TEXT.encode(), ""),
        (codecs.BOM_UTF8 * 2 + TEXT.replace("\n", "\r\n").encode(), ""),
        (TEXT.replace("\n", "\r").encode(), ""),
        *((TEXT.encode(codec), codec[:6].upper()) for codec in ("utf-16", "utf-16-le", "utf-16-be", "utf-32")),
    ],
)
def test_text_is_the_same_however_it_was_saved(data, label):
    text, encoding = decode(data)
    assert (text, encoding.label) == (TEXT, label)


@pytest.mark.parametrize("data", [b"\x89PNG\r\n\x1a\n\0\0\0\r", b"text with one\0zero", codecs.BOM_UTF16_LE + b"a"])
def test_binary_files(data):
    assert decode(data) is None


def test_one_stray_byte_does_not_garble_utf8():
    assert decode("語語".encode() + b"\xff").text == "語語\udcff"


def test_edits_count_bytes_and_take_the_line_end_of_the_file():
    data = codecs.BOM_UTF8 + "é\r\nb\r\n".encode()
    assert to_byte_edits(data, decode(data).encoding, [(Span(2, 4), "c\n")]) == [ByteEdit(7, 10, b"c\r\n")]


@pytest.mark.parametrize(("data", "added"), [(TEXT.encode("cp1252"), "é"), (TEXT.encode(), "\udce9")])
def test_an_edit_never_mixes_two_encodings(data, added):
    with pytest.raises(UnicodeEncodeError):
        to_byte_edits(data, decode(data).encoding, [(Span(0, 0), added)])
