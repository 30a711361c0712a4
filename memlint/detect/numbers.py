"""Find the lines with enough digits for a phone number or an identifier, and hand them to those detectors."""

from memlint.detect.hit import Hit
from memlint.detect.search import DIGITS, Text, shape_table
from memlint.patterns import compiled

# `?` is what any non-ASCII space or dash has become.
_DIGITS_AND_GAPS = shape_table({"0": DIGITS, "-": " .-()/?"})
# Seven digits in a row, or nine in groups, which is one more than a date has.
_LONG_NUMBER = rb"00(?:00000|(?:-{0,3}+0){7})"


def find_personal_numbers(text: Text) -> list[Hit]:
    shape = text.ascii.translate(_DIGITS_AND_GAPS)
    starts = [number.start() for number in compiled(_LONG_NUMBER).finditer(shape)]
    if not starts:
        return []
    from memlint.detect.personal_ids import find_personal_ids
    from memlint.detect.phones import find_phone_numbers

    hits: list[Hit] = []
    for start, end in text.lines_at(starts):
        hits += find_personal_ids(text, start, end)
        hits += find_phone_numbers(text, start, end)
    return hits
