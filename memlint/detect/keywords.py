"""Find the words that introduce a password or a key."""

from functools import cache, lru_cache
from typing import Literal, NamedTuple

from memlint.detect.search import DIGITS, LOWER, UPPER, Text, words
from memlint.patterns import compiled

Kind = Literal[
    "password",
    "ambiguous",  # often means something else, as `pass` and `pwd` do
    "pin",
    "secret",  # a generated key or a chosen password
    "key",  # a generated key
    "login",  # a user name and a password
]


class Keyword(NamedTuple):
    start: int
    end: int
    name: str  # the whole identifier, such as `DB_PASSWORD`
    kind: Kind


# A keyword ends its word, and one that ends a clause introduces nothing.
_END = rb"(?![a-z,.;)])"
# The common short words are ruled out early: when prose goes on after them, or no long value or table cell follows.
_NOT_IN_PROSE = rb"(?! (?!is|was|for|es|de)[a-z]++[ .,\n])"
_ON_THE_NEXT_LINE = rb"""["', \\]{0,4}+\n[ \t]{0,40}+(?:- |"?value"?: )?["']?[\w+/=.~:-]{16}"""
_BEFORE_A_KEY = rb"(?=[^\n|]{0,90}?(?:\||(?<![\w-])[\w+/=.~:-]{16})|%b)" % _ON_THE_NEXT_LINE
# Grouped by a letter that they share: a pattern that opens with one literal letter runs as fast as a single `find`.
_STEMS = (
    rb"p(?:ass(?:word|wd|phrase|code|wort|e)|(?:ass|wd?|in(?:code)?|(?<=mdp))%b)%b" % (_NOT_IN_PROSE, _END),
    rb"k(?:ennwort|(?:ey|(?<=tok)en)%b(?:(?<=secret.key)|(?<=secretkey)|%b))" % (_END, _BEFORE_A_KEY),
    rb"c(?:(?<=sec)ret|red(?:s|entials)|lave|ontrase.a)%b" % _END,
    rb"gin(?<=login)%b" % _END,
    rb"ha(?<=senha)%b" % _END,
)
_OTHER_SCRIPTS: dict[Kind, str] = {
    "password": "密码|密碼|口令|パスワード|パスフレーズ|비밀번호|패스워드|비번|암호|пароль|паролем",
    "pin": "暗証番号|пин-код",
    "key": "密钥|秘钥|金鑰|令牌|トークン|api ?キー|토큰|api ?키|токен|ключ",
}
_IDENTIFIER = DIGITS + LOWER + UPPER + "_-ñÑ"
_REACH = 40
# After these, a keyword names a feature of a product, as in "Reset password".
FEATURES = ("reset ", "forgot ", "change ")

_PASSWORD_ENDINGS = ("password", "passwd", "passphrase", "passcode", "passwort", "kennwort", "storepass", "keypass")
_PASSWORD_WORDS = words("senha contraseña contrasena passe mdp dbpass")
_SHORT_FORMS = words("pass pwd pw clave")
_ACCOUNTS = words("db pg admin root user smtp mail ftp ssh sudo mysql redis wifi auth login")
_STAGES = words("prod production staging dev test admin live base code")
_SECRET_KEYS = words("""
    api access account private auth app master admin service role signing encryption license subscription consumer
""")
# Keys and tokens that are published, or that only page, lock or name something.
_HARMLESS = words("""
    public pub publishable anon site page next prev continuation cursor sync resume csrf xsrf idempotency cache sort
    partition primary gpg request change update lock import export fencing cancellation verification design
""")


def find_keywords(text: Text) -> list[Keyword]:
    """The keywords of a text, by position."""
    chars = text.chars
    found = {}
    for stem in _STEMS:
        for position in text.matches(stem):
            before = chars[max(0, position - _REACH) : position]
            after = chars[position : position + _REACH]
            lead = before.rstrip(_IDENTIFIER)
            start = position - len(before) + len(lead)
            if lead.endswith("\\") and start < position:
                start += 1  # the letter of an escape such as `\n`
            name = chars[start : position + len(after) - len(after.lstrip(_IDENTIFIER))].rstrip("_-")
            # "API key" is one name in two words.
            phrase = f"{lead[:-1].rpartition(' ')[2]}_key" if name.lower() == "key" and lead.endswith(" ") else name
            if kind := _kind_of(phrase):
                found[start] = Keyword(start, start + len(name), name, kind)
    if not chars.isascii() and _has_other_scripts(chars):
        for kind, pattern in _OTHER_SCRIPTS.items():
            for word in compiled(_in_usual_cases(pattern)).finditer(chars):
                found[word.start()] = Keyword(*word.span(), word[0], kind)
    return [found[start] for start in sorted(found)]


@lru_cache(maxsize=4096)
def _kind_of(name: str) -> Kind | None:
    """What an identifier holds, going by its last word: `password_file` holds no password."""
    if name.lower() == "1password":
        return None
    parts = [part.lower() for part in compiled(r"[A-ZÑ]+(?![a-z])|[A-Z]?[a-zñ]+").findall(name)]
    if len(parts) > 1 and parts[-1] in _STAGES:
        parts.pop()
    previous, last = ["", "", *parts][-2:]
    is_variable = name.isupper() and bool(previous)
    if (previous + last).endswith(_PASSWORD_ENDINGS) or last in _PASSWORD_WORDS:
        return "password"
    if last in _SHORT_FORMS:
        return "password" if is_variable or previous in _ACCOUNTS else "ambiguous"
    if last in ("pin", "pincode"):
        return "pin"
    if (previous + last).endswith(("secret", "secretkey")):
        return "secret"
    if last in ("login", "creds", "credentials"):
        return "login"
    is_key = last.endswith("key") and (is_variable or (last.removesuffix("key") or previous) in _SECRET_KEYS)
    # `clientToken` is how several cloud APIs spell an idempotency key.
    if (is_key or last.endswith("token")) and _HARMLESS.isdisjoint(parts) and not name.endswith("lientToken"):
        return "key"
    return None


@cache
def _in_usual_cases(pattern: str) -> str:
    """Spelled out, since a pattern that ignores case cannot skip ahead to its first letters."""
    cases = (str.lower, str.upper, str.capitalize, lambda word: word[:3].upper() + word[3:])
    return "|".join(dict.fromkeys(case(word) for word in pattern.split("|") for case in cases))


def _has_other_scripts(chars: str) -> bool:
    """Whether any Cyrillic or CJK is present, judged by the first bytes of UTF-8."""
    encoded = chars.encode("utf-8", "replace")
    return any(lead in encoded for lead in b"\xd0\xe3\xe4\xe5\xe7\xe9\xeb\xec\xed")
