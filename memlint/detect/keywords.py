"""Find the words that introduce a password or a key."""

from enum import Enum
from functools import lru_cache
from typing import NamedTuple

from memlint.detect.search import Text, regex


class Kind(Enum):
    PASSWORD = 1
    AMBIGUOUS = 2  # often means something else, as `pass` and `pwd` do
    PIN = 3
    SECRET = 4  # a generated key or a chosen password
    KEY = 5  # a generated key
    LOGIN = 6  # a user name and a password


class Keyword(NamedTuple):
    start: int
    end: int
    name: str  # the whole identifier, such as `DB_PASSWORD`
    kind: Kind


_STEMS = (
    b"pass",
    b"pw",
    b"secret",
    b"token",
    b"key",
    b"pin",
    b"login",
    b"cred",
    b"senha",
    b"contrase",
    b"clave",
    b"kennwort",
    b"mdp",
)
# Matched against the end of an identifier, in snake case. The first that fits wins.
_ENDINGS = (
    (
        r"(?:^|_)(?:public|pub|publishable|anon|site|page|next|csrf|xsrf|idempotency|cache|sort)_?(?:api_)?(?:key|token)",
        None,
    ),
    (r"pass_?(?:word|wd|phrase|code|wort)|kennwort|(?:^|_)(?:senha|contrase[nñ]a|passe|mdp)", Kind.PASSWORD),
    (
        r"(?:^|_)(?:db|pg|admin|root|user|smtp|mail|ftp|ssh|sudo|mysql|redis|wifi|auth|login|store|key)_?(?:pass|pwd?)",
        Kind.PASSWORD,
    ),
    (r"(?:^|_)(?:pass|pwd?|clave)", Kind.AMBIGUOUS),
    (r"(?:^|_)pin(?:_?code)?", Kind.PIN),
    (r"secret(?:_?key)?(?:_base)?", Kind.SECRET),
    (
        r"token|(?:api|access|account|private|auth|app|master|admin|service|role|signing|encryption|license|subscription)_?key",
        Kind.KEY,
    ),
    (r"^(?:login|creds|credentials)", Kind.LOGIN),
)
_STAGE = r"(?:_?[0-9]|_(?:prod|production|staging|dev|test|admin|live))?$"
_OTHER_SCRIPTS = {
    "密码": Kind.PASSWORD,
    "密碼": Kind.PASSWORD,
    "口令": Kind.PASSWORD,
    "パスワード": Kind.PASSWORD,
    "パスフレーズ": Kind.PASSWORD,
    "비밀번호": Kind.PASSWORD,
    "패스워드": Kind.PASSWORD,
    "비번": Kind.PASSWORD,
    "암호": Kind.PASSWORD,
    "пароль": Kind.PASSWORD,
    "паролем": Kind.PASSWORD,
    "暗証番号": Kind.PIN,
    "пин-код": Kind.PIN,
    "密钥": Kind.KEY,
    "秘钥": Kind.KEY,
    "金鑰": Kind.KEY,
    "令牌": Kind.KEY,
    "トークン": Kind.KEY,
    "apiキー": Kind.KEY,
    "토큰": Kind.KEY,
    "api 키": Kind.KEY,
    "токен": Kind.KEY,
    "ключ": Kind.KEY,
}
_IDENTIFIER = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789_-ñÑ"
_REACH = 40


def find_keywords(text: Text) -> list[Keyword]:
    """The keywords of a text, by position."""
    chars = text.chars
    found = {}
    for stem in _STEMS:
        for position in text.positions(stem):
            before = chars[max(0, position - _REACH) : position]
            after = chars[position : position + _REACH]
            start = position - len(before) + len(before.rstrip(_IDENTIFIER))
            name = chars[start : position + len(after) - len(after.lstrip(_IDENTIFIER))].rstrip("_-")
            if kind := _kind_of(name) or _kind_of_phrase(name, before):
                found[start] = Keyword(start, start + len(name), name, kind)
    if not chars.isascii() and _has_other_scripts(chars):
        for word in regex("(?i)" + "|".join(_OTHER_SCRIPTS)).finditer(chars):
            found[word.start()] = Keyword(*word.span(), word[0], _OTHER_SCRIPTS.get(word[0].lower(), Kind.KEY))
    return [found[start] for start in sorted(found)]


@lru_cache(maxsize=4096)
def _kind_of(name: str) -> Kind | None:
    snake = regex(r"(?<=[a-z])(?=[A-Z])|-").sub("_", name).lower().lstrip("_")
    for ending, kind in _ENDINGS:
        if regex(f"(?:{ending}){_STAGE}").search(snake):
            if kind is Kind.AMBIGUOUS and name.isupper() and "_" in name:
                return Kind.PASSWORD
            # Lower-case `pin` is a version or a socket.
            return None if kind is Kind.PIN and name == "pin" else kind
    return Kind.KEY if name.endswith("_KEY") and not regex("PUB|ANON|SITE|CACHE|GPG").search(name) else None


def _kind_of_phrase(name: str, before: str) -> Kind | None:
    """For "API key" and its like, written as two words."""
    if name.lower() != "key" or not before.endswith(" "):
        return None
    return _kind_of(f"{before[:-1].rpartition(' ')[2].lstrip('*_`(')}_key")


def _has_other_scripts(chars: str) -> bool:
    """Whether any Cyrillic or CJK is present, judged by the first bytes of UTF-8."""
    encoded = chars.encode("utf-8", "replace")
    return any(lead in encoded for lead in b"\xd0\xe3\xe4\xe5\xe7\xe9\xeb\xec\xed")
