"""Find the lines with enough digits for a phone number or an identifier, and hand them to those detectors."""

from memlint.detect.hit import Hit
from memlint.detect.search import DIGITS, Text, regex, shape_table

_DIGITS_AND_GAPS = shape_table({"0": DIGITS, "-": " .-()/?"})
# Nine digits in groups, or seven in a row. Dates, with or without an hour, are by far the commonest such groups.
_LONG_NUMBER = rb"0(?:000000|(?<!00)(?:000-00-00(?!0)(?:-00(?![-0]0))?()|(?:-{0,3}0){8}))"


def find_personal_numbers(text: Text) -> list[Hit]:
    shape = text.ascii.translate(_DIGITS_AND_GAPS)
    starts = [number.start() for number in regex(_LONG_NUMBER).finditer(shape) if not number.lastindex]
    if not starts:
        return []
    from memlint.detect.personal_ids import find_personal_ids
    from memlint.detect.phones import find_phone_numbers

    hits: list[Hit] = []
    for start, end in text.lines_at(starts):
        hits += find_personal_ids(text, start, end)
        hits += find_phone_numbers(text, start, end)
    return hits
