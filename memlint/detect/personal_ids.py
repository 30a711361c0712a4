"""Find card numbers, IBANs and national identifiers. A pattern proposes, and python-stdnum decides."""

from importlib import import_module
from typing import NamedTuple

from memlint.detect.hit import Hit
from memlint.detect.search import Text, words
from memlint.patterns import compiled


class Scheme(NamedTuple):
    label: str
    validator: str  # a module of python-stdnum
    lengths: tuple[int, ...]  # without separators
    form: str  # recognisable as it stands
    keywords: str = ""  # any other form needs one, since one number in ten passes a checksum by chance


_ISSUER = r"(?:4[0-9]{3}|5[1-5][0-9]{2}|2[2-7][0-9]{2}|6(?:011|[245][0-9]{2})|35[2-8][0-9]|3[47][0-9]{2})"
_BIRTH_DAY = r"[0-9]{2}[01][0-9][0-3][0-9]"
_CARD = Scheme(
    "payment card number",
    "luhn",
    (15, 16, 19),
    r"[0-9]{4}([ -])(?:[0-9]{4}\1[0-9]{4}\1[0-9]{4}|[0-9]{6}\1[0-9]{5})",
    r"\b(?:cards?|cc|pan|pay|paid)\b|card.?n|visa|mastercard|amex|credit|debit|tarjeta|cartão|karte|carte|карт|卡|カード|카드",
)
_IBAN = Scheme("IBAN", "iban", (), "")
SCHEMES = (
    _CARD,
    Scheme(
        "US Social Security number", "us.ssn", (9,), r"(?!123-45)[0-9]{3}-[0-9]{2}-[0-9]{4}", r"\bssn|social security"
    ),
    Scheme("Brazilian CPF", "br.cpf", (11,), r"[0-9]{3}\.[0-9]{3}\.[0-9]{3}-[0-9]{2}", "cpf"),
    Scheme("Spanish DNI", "es.dni", (9,), r"[0-9]{8}-?[G-Z]", r"\b(?:dni|nif)|identidad"),
    Scheme("Spanish NIE", "es.nie", (9,), r"[XYZ]-?[0-9]{7}-?[A-Z]", r"\bni[ef]\b"),
    Scheme("Chinese resident ID", "cn.ric", (18,), rf"[1-8][0-9]{{5}}(?:19|20){_BIRTH_DAY}[0-9]{{3}}[0-9X]", "身份证"),
    Scheme("Korean resident registration number", "kr.rrn", (13,), rf"{_BIRTH_DAY}-[1-8][0-9]{{6}}", r"주민|\brrn"),
    Scheme("Japanese My Number", "jp.in_", (12,), "", "マイナンバー|個人番号"),
    Scheme("French social security number", "fr.nir", (15,), "", r"\bnir\b|sécu(?:rité sociale|\b)|insee"),
    Scheme("German tax ID", "de.idnr", (11,), "", r"steuer-?id|idnr"),
    Scheme("Russian personal tax number", "ru.inn", (12,), "", r"\bинн\b"),
    Scheme("Canadian Social Insurance Number", "ca.sin", (9,), "", r"\bsin\W*$|social insurance"),
    Scheme("NHS number", "gb.nhs", (10,), "", r"\bnhs"),
    Scheme("Aadhaar number", "in_.aadhaar", (12,), "", r"aadhaa?r"),
    Scheme("Dutch citizen service number", "nl.bsn", (9,), "", r"\bbsn|burgerservice"),
    Scheme("Polish PESEL", "pl.pesel", (11,), "", "pesel"),
    Scheme("Swedish personal identity number", "se.personnummer", (10, 12), "", "personnummer"),
)
# Numbers that payment providers, banks and registries print as examples.
_PUBLISHED = words("""
    4012888888881881 4000056655665556 5105105105105100 5200828282828210 2223003122003222 2223000048400011
    378282246310005 371449635398431 378734493671000 6011000990139424 6011981111111113 3530111333300000
    3566002020360505 5425233430109903 4917610000000000 4532015112830366 4539148803436467 4032035728288280
    DE89370400440532013000 GB82WEST12345698765432 GB29NWBK60161331926819 GB33BUKB20201555555555 NL91ABNA0417164300
    FR1420041010050500013M02606 FR7630006000011234567890189 ES9121000418450200051332 IT60X0542811101000000123456
    BE68539007547034 BE71096123456769 CH9300762011623852957 AT611904300234573201 DE75512108001245126199
    PT50000201231234567890154 NO9386011117947 PL61109010140000071219812874 IE29AIBK93115212345678
    123456789 987654321 12345678909 11144477735 52998224725 12345678Z X1234567L 11010519491231002X 046454286
""")
# A whole run of digit groups: part of a longer run, such as a hex dump or a row of figures, is not a number.
_NUMBER = (
    r"(?=[0-9XYZ])(?<![0-9A-Za-z+])(?<![0-9A-Za-z][-./])(?<![0-9][0-9A-F] )(?<![0-9][A-F]{2} )"
    r"(?:[XYZ]-?)?[0-9]++(?:[ .-][0-9]++(?![/:])){0,7}+(?:-?[A-Zx])?(?![0-9A-Za-z]|[-./][0-9]|-[A-Za-z]| [0-9A-F]{4}\b)"
)
_IBAN_FORM = (
    r"(?<![0-9A-Za-z])[A-Z]{2}[0-9]{2}(?:[A-Z0-9]{11,30}|(?: [A-Z0-9]{4}){2,7}(?: [A-Z0-9]{1,3})?)(?![0-9A-Za-z])"
)
_TIMESTAMP = r"(?:19|20)[0-9]{2}[-.]?[01][0-9][-.]?[0-3][0-9](?:Z|[ T].*)"
_KEYWORD_REACH = 40


def find_personal_ids(text: Text, start: int, end: int) -> list[Hit]:
    """The identifiers on one line."""
    hits = []
    for candidate in compiled(_IBAN_FORM).finditer(text.chars, start, end):
        # The pattern may have taken in a short word that follows.
        for number in (candidate[0], candidate[0].rpartition(" ")[0]):
            if _is_valid(_IBAN, _compact(number)):
                hits.append(Hit("personal-id", candidate.start(), candidate.start() + len(number), _IBAN.label))
                break
    for candidate in compiled(_NUMBER).finditer(text.chars, start, end):
        if len(candidate[0]) >= 9 and (scheme := _scheme_of(text, candidate.start(), candidate[0])):
            hits.append(Hit("personal-id", *candidate.span(), scheme.label))
    return hits


def _scheme_of(text: Text, position: int, number: str) -> Scheme | None:
    if compiled(_TIMESTAMP).fullmatch(number):
        return None
    compact = _compact(number)
    before = text.before(position, _KEYWORD_REACH).lower()
    for scheme in SCHEMES:
        if len(compact) not in scheme.lengths or (scheme is _CARD and not compiled(_ISSUER).match(compact)):
            continue
        has_form = scheme.form and compiled(scheme.form).fullmatch(number.upper())
        if (has_form or compiled(scheme.keywords).search(before)) and _is_valid(scheme, compact):
            return scheme
    return None


def _compact(number: str) -> str:
    return "".join(filter(str.isalnum, number)).upper()


def _is_valid(scheme: Scheme, compact: str) -> bool:
    return not _is_test_number(compact) and bool(import_module(f"stdnum.{scheme.validator}").is_valid(compact))


def _is_test_number(compact: str) -> bool:
    # Test cards are mostly one or two digits repeated; an account number may well be padded with zeros.
    padded = compact[:1].isdigit() and len(compact) in (15, 16) and compiled(r"([0-9]{2})\1{2}").search(compact[:12])
    return compact in _PUBLISHED or len(set(compact)) < 4 or bool(padded)
