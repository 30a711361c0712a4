"""Find the value that an assignment, a flag or a sentence gives to a keyword."""

from memlint.detect.hit import Hit
from memlint.detect.keywords import FEATURES, Keyword
from memlint.detect.literals import Evidence, password_hit, unlabelled_password
from memlint.detect.search import Text
from memlint.detect.values import Value, value_at
from memlint.patterns import compiled

_CLOSERS = r"""[*_`"'\]\\]{0,4}+"""
_ANNOTATION = r"(?:: ?(?:str|[Ss]tring)(?= ?=))?"
# "(staging)" or "for the admin account".
_QUALIFIER = (
    r"(?: ?[(（][^()（）\n]{1,40}[)）]"
    r"| (?:for|of|on|to|de|del|do|da|du|des|pour|para|für|от|для|к)(?: [^\s:=]{0,40}[^\s:=.,;]){1,4}?"
    r"| (?:padrão|tempor\w{2,4}|provis\w{3,5}|inicial|ac?tual|admin|root|par défaut|por defecto|currently|now)"
    r"| [а-яё]{3,20})??"
)
# A setting in two fields, as in `name: DB_PASSWORD` above `value: …`.
_VALUE_FIELD = r"""(?:(?:,|(?<=["']) | ?\n)\s{0,40}+["']?[Vv]alue)??"""
_VERB = (
    r"(?:is|was|remains|has been)(?: (?:now|still|just|always|currently))?(?: (?:set|changed|reset) to)?"
    r"|(?:set|changed|reset|updated|rotated) to|es|era|é|ist|lautet|war|est|était|это|теперь"
)
_PARTICLE = r"就?是|[设改]?置?(?:为|為|成)|(?:は|が|を)、?|은|는|이|가|을|를"
_LINK = (
    rf"{_ANNOTATION}{_CLOSERS}{_VALUE_FIELD}{_QUALIFIER}{_CLOSERS}"
    r"(?:(?P<assigns>[ \t]{0,40}+(?::=|=>|=(?![=~])|:(?!:)|：|＝)|>(?=[^\s<>]{1,128}+</))"
    rf"|(?P<states> (?:{_VERB})(?: ?:|(?= ))| ?(?:{_PARTICLE})(?::|：)?)|(?P<hints> (?:to|-|–|—|→|->)(?= )))"
    r"(?:[*_]{1,2}(?= ))?[ \t]{0,40}+"
)
_USER = r"[`*]{0,2}[\w.@+-]{1,64}[`*]{0,2}(?: ?/ ?|:(?!/))"
# From a flag to its value: in an array of strings, in a YAML list, or in a shell.
_TO_NEXT_ARGUMENT = r"""(?:["'],\s{0,80}+(?=["'])|["']? ?\n {0,40}+- |[ \t]{1,40}+(?:\\ ?\n[ \t]{0,40}+)?)(?!["']?--)"""
_NEXT_WORD = r"""[^ \n]{0,40}+ [(\[]?"""
_MOST_WORDS = 7
# What follows these is another subject, or an illustration.
_DIGRESSION = (
    r"(?i)[.;!?|][*_]{0,2} |\b(?:e\.g|like|such|examples?|regex\w*|patterns?|polic\w+|rules?|hash\w*|salt|reject\w*|"
    r"accept\w*|valid\w*|invalid|match\w*|weak|strong|contain\w*|see)\b"
)
_CLAUSE = r"(?i) (?:for|on|of|at|in|we|i|that|which|used|set) [^:=,()]*(?: is| was|:| =) $"
_USER_LABELS = ("user", "username", "login", "email", "id", "账号", "用户名", "아이디")


def find_in_statements(text: Text, keywords: list[Keyword]) -> list[Hit]:
    hits = []
    covered = 0
    for keyword in keywords:
        if keyword.start < covered:
            continue
        value, evidence = _stated_value(text, keyword)
        if hit := password_hit(text.chars, keyword.kind, value, evidence) or _nearby(text, keyword):
            hits.append(hit)
            covered = hit.end
    return hits


def _nearby(text: Text, keyword: Keyword) -> Hit | None:
    """A value shaped like nothing but a password, a few words on in the keyword's sentence."""
    if keyword.kind != "password" and keyword.name.lower() not in ("pw", "pwd"):
        return None
    chars, position = text.chars, keyword.end
    if not compiled("[0-9]").search(chars, position, position + 160):
        return None
    for _ in range(_MOST_WORDS):
        if not (word := compiled(_NEXT_WORD).match(chars, position)):
            break
        position = word.end()
        gap = chars[keyword.end : position]
        if compiled(_DIGRESSION).search(gap):
            break
        value = value_at(chars, position)
        is_stated = compiled(_CLAUSE).match(gap) or (gap == " " and keyword.name.lower() == "pw")
        if hit := unlabelled_password(chars, value, bool(is_stated)):
            return hit
    return None


def _stated_value(text: Text, keyword: Keyword) -> tuple[Value | None, Evidence]:
    chars = text.chars
    link = compiled(_LINK).match(chars, keyword.end)
    if not link:
        return _adjacent_value(chars, keyword)
    before = text.before(keyword.start, 48).lower()
    if _means_something_else(keyword, before, link[0]):
        return None, Evidence.WEAK
    if keyword.kind == "login" or ("/" in before[-2:] and before.rstrip(" /").endswith(_USER_LABELS)):
        if user := compiled(_USER).match(chars, link.end()):
            return value_at(chars, user.end()), Evidence.LIKELY
        if keyword.kind == "login":
            return None, Evidence.WEAK
    value = value_at(chars, link.end())
    quote = value.quote if value else ""
    if link["hints"]:
        return value, Evidence.LIKELY if quote else Evidence.WEAK
    # "`password`: `text`" documents a field.
    documents = quote == "`" and before.endswith("`") and link[0].startswith("`")
    is_setting = link[0] == "=" and (keyword.name.isupper() or keyword.name.startswith("--"))
    return value, Evidence.CERTAIN if is_setting or (quote and not documents) else Evidence.LIKELY


def _means_something_else(keyword: Keyword, before: str, link: str) -> bool:
    if before.endswith("::") or (before.endswith(":") and link == ":"):
        return True  # one part of a qualified name, such as an ARN
    if "=" in link:
        return False
    if keyword.name == "pin":
        return ":" not in link  # a pinned version, or a pin on a board
    if keyword.name.lower() == "pass" and not any(label in before for label in ("user", "login", "@")):
        return keyword.name == "PASS" or before.rstrip()[-1:].isalnum()  # a test's result, or "second pass"
    return ":" in link and before.endswith(FEATURES)


def _adjacent_value(chars: str, keyword: Keyword) -> tuple[Value | None, Evidence]:
    """The value of a flag, or one that simply follows its keyword, as in "log in with password …"."""
    # One dash may be a bullet, so it will do only where the value's shape is the proof.
    is_flag = keyword.name.startswith("-" if keyword.kind == "key" else "--")
    if is_flag and (gap := compiled(_TO_NEXT_ARGUMENT).match(chars, keyword.end)):
        return value_at(chars, gap.end()), Evidence.LIKELY
    other_script = not keyword.name.isascii() and "ñ" not in keyword.name
    if not (is_flag or keyword.kind == "password" or (keyword.kind == "pin" and not keyword.name.islower())):
        return None, Evidence.WEAK
    position = keyword.end + 2 * chars.startswith("** ", keyword.end)
    spaced = chars.startswith(" ", position)
    value = value_at(chars, position + spaced) if spaced or other_script else None
    likely = is_flag or other_script or keyword.kind == "pin" or (value and value.quote)
    return value, Evidence.LIKELY if likely else Evidence.WEAK
