"""Find the secret half of a key pair, which has no mark of its own, by the id that stands near it."""

from memlint.detect.formats import SECRET_HALVES
from memlint.detect.hit import Hit
from memlint.detect.literals import is_key
from memlint.detect.placeholders import is_generated
from memlint.patterns import compiled

_REACH = 200
_RUN = r"(?:\\[nrt])?([A-Za-z0-9+/]+)"


def find_secret_halves(chars: str, tokens: list[Hit]) -> list[Hit]:
    hits = []
    for token in tokens:
        if token.label not in SECRET_HALVES:
            continue
        label, length = SECRET_HALVES[token.label]
        first, last = max(0, token.start - _REACH), token.end + _REACH
        for start, end in ((first, token.start), (token.end + 1, last)):
            for run in compiled(_RUN).finditer(chars, start, end):
                is_cut = run.start() == first > 0 or run.end() == last
                if len(run[1]) == length and not is_cut and _is_random(run[1]):
                    hits.append(Hit("secret", *run.span(1), label))
    return hits


def _is_random(value: str) -> bool:
    """A commit id is as long, but in one case; a path may be too, but is made of words."""
    if value.islower() or value.isupper():
        return False
    return is_key(value) if value.count("/") > 2 else is_generated(value)
