"""Find literal passwords and keys by the keyword that introduces them."""

from memlint.detect.command_passwords import find_command_passwords
from memlint.detect.hit import Hit
from memlint.detect.keywords import Keyword, Kind, find_keywords
from memlint.detect.literals import Evidence, is_key, is_password, is_pin
from memlint.detect.search import Text, regex
from memlint.detect.values import Value, cells, value_at, whole

_CLOSERS = r"""(?:[*_`"'\]]|\\"){0,4}+"""
# "(staging)", "for the admin account", or an annotation as in `password: str = "…"`.
_QUALIFIER = (
    r"(?: ?[(（][^()（）\n]{1,40}[)）]|: ?(?:str|[Ss]tring)(?= ?=)"
    r"| (?:for|of|on|to|de|del|do|da|du|des|pour|para|für|от|для|к)(?: [^\s:=]{1,40}+){1,4}?"
    r"| [а-яё]{3,20})??"
)
_VERB = (
    r"(?:(?:is|was|remains|has been)(?: (?:now|still|just|always|currently))?(?: (?:set|changed|reset) to)?"
    r"|(?:set|changed|reset|updated|rotated) to|to|es|era|é|ist|lautet|war|est|était|это|теперь)"
)
_LINK = (
    rf"{_CLOSERS}{_QUALIFIER}{_CLOSERS}(?:(?P<assigns>[ \t]{{0,40}}+(?::=|=>|=(?![=~])|:(?!:)|[：＝]))"
    rf"|(?P<states> {_VERB}(?: ?:|(?= ))| (?:[-–—→]|->)(?= )| ?(?:就?是|[设改]?置?[为為成]|[はがを]、?|[은는이가을를])[:：]?))"
    r"(?:[*_]{1,2}(?= ))?[ \t]{0,40}+"
)
_ADJACENT = rf"{_CLOSERS} ?"
_SECOND_OF_PAIR = r"[`*]{0,2}[\w.@+-]{1,64}[`*]{0,2}(?: ?/ ?|:)"
_FIRST_OF_PAIR = r"(?i)(?:user(?:name)?|login|e-?mail|id|账号|用户名|아이디) ?/ ?$"
_TABLE_RULE = r"[ \t>]*+\|? *+:?-++:? *+\|[-:| ]*+\n"
_LABELS = {Kind.PIN: "PIN", Kind.KEY: "literal key", Kind.SECRET: "literal key"}


def find_passwords(text: Text) -> list[Hit]:
    hits = find_command_passwords(text)
    keywords = find_keywords(text)
    covered = 0
    for keyword in keywords:
        if keyword.start >= covered and (hit := _after_keyword(text, keyword)):
            hits.append(hit)
            covered = hit.end
    if keywords and b"|" in text.ascii:
        hits += _in_tables(text, keywords)
    return hits


def _after_keyword(text: Text, keyword: Keyword) -> Hit | None:
    chars = text.chars
    link = regex(_LINK).match(chars, keyword.end)
    if not link:
        if keyword.kind not in (Kind.PASSWORD, Kind.PIN):
            return None
        gap = regex(_ADJACENT).match(chars, keyword.end)
        value = value_at(chars, gap.end()) if gap and (gap[0].endswith(" ") or not keyword.name.isascii()) else None
        return _judge(
            text,
            keyword,
            value,
            Evidence.LIKELY if value and value.quote and not keyword.name.isascii() else Evidence.WEAK,
        )
    position = link.end()
    before = text.before(keyword.start, 40)
    if keyword.kind is Kind.LOGIN or ("/" in before and regex(_FIRST_OF_PAIR).search(before)):
        if user := regex(_SECOND_OF_PAIR).match(chars, position):
            return _judge(text, keyword, value_at(chars, user.end()), Evidence.LIKELY)
        if keyword.kind is Kind.LOGIN:
            return None
    value = value_at(chars, position)
    if value is None:
        return None
    in_code = before.endswith("`") and chars.startswith("`", keyword.end)
    is_variable = link[0] == "=" and keyword.name.isupper()
    if link["assigns"] and (is_variable or (value.quote and not (in_code and value.quote == "`"))):
        return _judge(text, keyword, value, Evidence.CERTAIN)
    if link[0].strip() in ("to", "-", "–", "—", "→", "->") and not value.quote:
        return _judge(text, keyword, value, Evidence.WEAK)
    return _judge(text, keyword, value, Evidence.LIKELY)


def _in_tables(text: Text, keywords: list[Keyword]) -> list[Hit]:
    """Values under a keyword that heads a column, or beside one that opens a row."""
    hits: list[Hit | None] = []
    ending_at = {keyword.end: keyword for keyword in keywords if keyword.kind is not Kind.LOGIN}
    for start, end in text.lines_at([keyword.start for keyword in keywords]):
        if text.ascii.find(b"|", start, end) < 0:
            continue
        row = cells(text.chars, start, end)
        named = {
            column: keyword
            for column, cell in enumerate(row)
            if (keyword := ending_at.get(_name_end(text.chars, *cell)))
        }
        if not named:
            continue
        if rule := regex(_TABLE_RULE).match(text.chars, end + 1):
            hits += _in_columns(text, rule.end(), named)
        else:
            hits += (_in_cell(text, row[column + 1], named[column]) for column in named if column + 1 < len(row))
    return [hit for hit in hits if hit]


def _name_end(chars: str, start: int, end: int) -> int:
    """Where the name in a cell ends, before any markup or remark in brackets."""
    return start + len(chars[start:end].partition(" (")[0].rstrip("*_`: "))


def _in_columns(text: Text, position: int, named: dict[int, Keyword]) -> list[Hit | None]:
    hits: list[Hit | None] = []
    while position < len(text.chars):
        start, end = text.line_at(position)
        if text.ascii.find(b"|", start, end) < 0 or regex(_TABLE_RULE).match(text.chars, start):
            break
        row = cells(text.chars, start, end)
        hits += (_in_cell(text, cell, named[column]) for column, cell in enumerate(row) if column in named)
        position = end + 1
    return hits


def _in_cell(text: Text, cell: tuple[int, int], keyword: Keyword) -> Hit | None:
    start, end = cell
    value = value_at(text.chars, start) if start < end else None
    if value is None or value.end > end:
        return None
    rest = text.chars[value.end : end].strip("`*\"' ")
    return _judge(text, keyword, value, Evidence.LIKELY if not rest or rest.startswith("(") else Evidence.WEAK)


def _judge(text: Text, keyword: Keyword, value: Value | None, evidence: Evidence) -> Hit | None:
    if value is None:
        return None
    match keyword.kind:
        case Kind.PIN:
            literal = is_pin(value.text)
        case Kind.KEY:
            literal = is_key(value.text)
        case Kind.SECRET:
            literal = is_key(value.text) or (evidence > Evidence.WEAK and is_password(value.text, Evidence.WEAK))
        case Kind.AMBIGUOUS:
            literal = evidence > Evidence.WEAK and is_password(value.text, Evidence.WEAK)
        case _:
            literal = is_password(value.text, evidence)
    return Hit("password", *whole(text.chars, value), _LABELS.get(keyword.kind, "password")) if literal else None
