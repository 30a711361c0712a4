"""Find card numbers, IBANs and national identifiers. A pattern proposes, and python-stdnum decides."""

from importlib import import_module
from typing import NamedTuple

from memlint.detect.hit import Hit
from memlint.detect.search import Text, regex, words


class Scheme(NamedTuple):
    label: str
    validator: str  # a module of python-stdnum
    form: str  # recognisable as it stands
    loose_form: str = ""  # counts only after a keyword, since one such number in ten passes a checksum
    keywords: str = ""


_CARD = r"(?:4[0-9]{3}|5[1-5][0-9]{2}|2[2-7][0-9]{2}|6(?:011|[245][0-9]{2})|35[2-8][0-9])"
_AMEX = r"3[47][0-9]{2}"
_BIRTH_DAY = r"[0-9]{2}[01][0-9][0-3][0-9]"
SCHEMES = (
    Scheme("IBAN", "iban", r"[A-Z]{2}[0-9]{2}(?:[A-Z0-9]{11,30}|(?: [A-Z0-9]{4}){2,7}(?: [A-Z0-9]{1,3})?)"),
    Scheme(
        "payment card number",
        "luhn",
        rf"{_CARD}(?P<gap>[ -])[0-9]{{4}}(?P=gap)[0-9]{{4}}(?P=gap)[0-9]{{4}}|{_AMEX}[ -][0-9]{{6}}[ -][0-9]{{5}}",
        rf"{_CARD}[0-9]{{12}}(?:[0-9]{{3}})?|{_AMEX}[0-9]{{11}}",
        r"card|visa|amex|\bcc|\bpan\b|credit|debit|\bpa(?:y|id)|tarjeta|cartão|karte|carte|карт|卡|カード|카드",
    ),
    Scheme(
        "US Social Security number",
        "us.ssn",
        r"[0-9]{3}-[0-9]{2}-[0-9]{4}",
        r"[0-9]{3} ?[0-9]{2} ?[0-9]{4}",
        r"\bssn|social security",
    ),
    Scheme("Brazilian CPF", "br.cpf", r"[0-9]{3}\.[0-9]{3}\.[0-9]{3}-[0-9]{2}", r"[0-9]{9}-?[0-9]{2}", "cpf"),
    Scheme("Spanish DNI", "es.dni", "", r"[0-9]{8}[ -]?[A-Z]", r"\b(?:dni|nif)|identidad"),
    Scheme("Spanish NIE", "es.nie", "", r"[XYZ]-?[0-9]{7}-?[A-Z]", r"\bni[ef]|identidad"),
    Scheme("Chinese resident ID", "cn.ric", rf"[1-8][0-9]{{5}}(?:19|20){_BIRTH_DAY}[0-9]{{3}}[0-9Xx]"),
    Scheme(
        "Korean resident registration number", "kr.rrn", rf"{_BIRTH_DAY}-[1-8][0-9]{{6}}", r"[0-9]{13}", r"주민|\brrn"
    ),
    Scheme("Japanese My Number", "jp.in_", "", r"[0-9]{4}(?:[ -]?[0-9]{4}){2}", "マイナンバー|個人番号|my ?number"),
    Scheme("French social security number", "fr.nir", "", r"[12](?: ?[0-9]){14}", r"\bnir\b|sécu|insee"),
    Scheme("German tax ID", "de.idnr", "", r"[0-9]{2}(?: ?[0-9]{3}){3}", r"steuer|idnr"),
    Scheme("Russian personal tax number", "ru.inn", "", r"[0-9]{12}", r"инн|\binn\b"),
    Scheme(
        "Canadian Social Insurance Number",
        "ca.sin",
        "",
        r"[0-9]{3}(?:[ -]?[0-9]{3}){2}",
        r"\bsin\b(?! [a-z]{3})|social insurance",
    ),
    Scheme("NHS number", "gb.nhs", "", r"[0-9]{3}[ -]?[0-9]{3}[ -]?[0-9]{4}", r"\bnhs"),
    Scheme("Aadhaar number", "in_.aadhaar", "", r"[2-9][0-9]{3}(?:[ -]?[0-9]{4}){2}", r"aadhaa?r"),
    Scheme("Dutch citizen service number", "nl.bsn", "", r"[0-9]{9}", r"\bbsn|burgerservice"),
    Scheme("Polish PESEL", "pl.pesel", "", r"[0-9]{11}", "pesel"),
    Scheme("Swedish personal identity number", "se.personnummer", "", r"(?:19|20)?[0-9]{6}-?[0-9]{4}", "personnummer"),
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
_START = r"(?<![0-9A-Za-z+])(?<![0-9A-Za-z][-./])(?<![0-9] )"
_END = r"(?![0-9A-Za-z]|[-./][0-9]|-[A-Za-z])"
_KEYWORD_REACH = 48


def find_personal_ids(text: Text, start: int, end: int) -> list[Hit]:
    hits = []
    line = text.chars[start:end].lower()
    for scheme in SCHEMES:
        for form, needs_keyword in ((scheme.form, False), (scheme.loose_form, True)):
            if not form or (needs_keyword and not regex(scheme.keywords).search(line)):
                continue
            for number in regex(f"{_START}(?:{form}){_END}").finditer(text.chars, start, end):
                if needs_keyword and not regex(scheme.keywords).search(
                    text.before(number.start(), _KEYWORD_REACH).lower()
                ):
                    continue
                if length := _valid_length(scheme, number[0]):
                    hits.append(Hit("personal-id", number.start(), number.start() + length, scheme.label))
    return hits


def _valid_length(scheme: Scheme, number: str) -> int:
    """How much of a candidate is a real number. An IBAN's pattern may take in a short word after it."""
    for attempt in (number, number.rpartition(" ")[0]) if scheme.validator == "iban" else (number,):
        compact = "".join(filter(str.isalnum, attempt)).upper()
        if not _is_test_number(compact) and import_module(f"stdnum.{scheme.validator}").is_valid(compact):
            return len(attempt)
    return 0


def _is_test_number(compact: str) -> bool:
    # Test cards are mostly one or two digits repeated; an account number may well be padded with zeros.
    padded = compact[:1].isdigit() and len(compact) >= 15 and regex(r"([0-9]{2})\1{2}").search(compact[:12])
    return compact in _PUBLISHED or len(set(compact)) < 4 or bool(padded)
