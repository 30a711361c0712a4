"""Find phone numbers. A pattern proposes, and phonenumbers decides."""

from functools import lru_cache

from memlint.detect.hit import Hit
from memlint.detect.search import Text
from memlint.patterns import compiled

_GAP = "[ .\u00a0\u2011\u2013-]"
_CANDIDATE = (
    r"(?=[+(0-9])(?<![0-9A-Za-z+#$€£])(?<![0-9A-Za-z][-./_])"
    rf"(?:\(?\+|\()?[0-9]{{1,15}}+(?:(?:{_GAP}?\(|\){_GAP}?|{_GAP}|/(?=[0-9]{{5}}))[0-9]{{1,12}}+){{0,7}}"
    r"(?![0-9A-Za-z%]|[-.:,/_][0-9])"
)
# National forms that are recognisable with no keyword, and where they are dialled.
_NATIONAL_FORMS = (
    (r"(?:1[ -])?(?:\([2-9][0-9]{2}\) ?[0-9]{3}[ .-]|[2-9][0-9]{2}([.-])[0-9]{3}\1)[0-9]{4}", "US"),
    (r"010-[0-9]{4}-[0-9]{4}", "KR"),
    (r"0[789]0-[0-9]{4}-[0-9]{4}", "JP"),
    (r"1[3-9][0-9]-[0-9]{4}-[0-9]{4}", "CN"),
    (r"\([1-9]{2}\) ?9?[0-9]{4}-[0-9]{4}", "BR"),
    (r"8 ?\([0-9]{3}\) ?[0-9]{3}-[0-9]{2}-[0-9]{2}", "RU"),
)
_KEYWORD = (
    r"(?:(?<![a-z])(?:(?:tele|cell)?phone|tel|fax|whatsapp|(?:call|text|reach) \w+ (?:at|on)|tel[eé]fono|telefone?"
    r"|téléphone|tél|celular|(?:mobile|cell|m[oó]vil|handy|portable)(?=[:*]| ?num))(?:[ _]?(?:number|nummer|no))?"
    r"|телефона?|тел|电话|電話|手机|手機|携帯|전화|휴대폰|핸드폰|연락처)(?:号码?|番号|번호)?"
    r"(?: is| es| é| ist| est|是|为|は|는|은)?[\W_]{0,8}$"
)
# These also go with API calls and screen sizes, which do not start with a trunk prefix.
_WEAK_KEYWORD = r"\b(?:call|mobile|cell|sms)(?: is)?\W{1,4}$"
_REGIONS = ("US", "GB", "DE", "FR", "ES", "PT", "BR", "MX", "CN", "JP", "KR", "RU", "IN", "AU")
_NOT_DIALLED = (
    r"(?:19|20)[0-9]{2}([-./]?)[01][0-9]\1[0-3][0-9].*|[0-3]?[0-9]([-./])[0-3]?[0-9]\2(?:19|20)[0-9]{2}.*"  # date
    r"|\+?[0-9]+\.[0-9]+|[0-9]{1,3}(?:\.[0-9]{1,3}){3}"  # decimal or IP address
    r"|.*1234567.*|.*9876543210|98765.43210|.*13800138000"  # filler, and China's usual example
    r"|(?:(?:128|256|512|1024|2048|4096|[0-9]{1,2}00)(?:[ .-]|$)){3}"  # a series of sizes
)
_FEWEST_DIGITS = 9


def find_phone_numbers(text: Text, start: int, end: int) -> list[Hit]:
    hits = []
    while candidate := compiled(_CANDIDATE).search(text.chars, start, end):
        start = candidate.end()
        if hit := _number_at(text, candidate.start(), candidate[0]):
            hits.append(hit)
            start = hit.end
        elif rest := compiled(r"[ (](?=.*[-.)])").search(candidate[0], 1):
            start = candidate.start() + rest.end()  # it may have begun with a number that merely comes before
    return hits


def _number_at(text: Text, position: int, number: str) -> Hit | None:
    if number.startswith("(") and not compiled(r"\(\+?[0-9]+\)").match(number):
        position, number = position + 1, number[1:]  # the bracket is the sentence's
    if len(number) >= _FEWEST_DIGITS and (regions := _regions(text, position, number)):
        # The pattern may have taken in a number that merely follows, as in "+44 20 7946 0958 (9 to 5)".
        for attempt in (number, number.rpartition(" ")[0]):
            if _is_valid(attempt, regions):
                return Hit("phone-number", position, position + len(attempt), "phone number")
    return None


def _regions(text: Text, position: int, number: str) -> tuple[str, ...]:
    """Where this could be a phone number, going by its form and the words before it."""
    if number.lstrip("(").startswith("+"):
        return ("ZZ",)
    before = text.before(position, 40).lower()
    if compiled(_KEYWORD).search(before) or (number.startswith("0") and compiled(_WEAK_KEYWORD).search(before)):
        return _REGIONS
    if number.isdecimal():
        return ()
    return tuple(region for form, region in _NATIONAL_FORMS if compiled(form + "(?: .*)?").fullmatch(number))


@lru_cache(maxsize=1024)
def _is_valid(number: str, regions: tuple[str, ...]) -> bool:
    if sum(map(str.isdigit, number)) < _FEWEST_DIGITS or compiled(_NOT_DIALLED).fullmatch(number):
        return False
    import phonenumbers

    for region in regions:
        try:
            if phonenumbers.is_valid_number(phonenumbers.parse(number, region)):
                return True
        except phonenumbers.NumberParseException:
            continue
    return False
