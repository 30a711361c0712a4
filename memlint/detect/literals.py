"""Judge whether the value beside a keyword is a literal password or key."""

from enum import IntEnum

from memlint.detect.hit import Hit
from memlint.detect.keywords import Kind
from memlint.detect.placeholders import is_filler, is_generated, is_wordy
from memlint.detect.search import words
from memlint.detect.values import Value, whole_span
from memlint.patterns import compiled


class Evidence(IntEnum):
    """How strongly the surrounding text says that a password stands here."""

    WEAK = 1  # it merely follows the keyword, so the value must look like nothing else
    LIKELY = 2  # an assignment or a sentence: anything but plain words and names
    CERTAIN = 3  # a string literal, a flag or a URL: plain words count too


_STOCK = words("""
    admin administrator root toor guest user username login test tests testing demo dev development local localhost
    default sample nodejs python nixos admin123 root123 test123 test1234
    postgres postgresql mysql mariadb mongo mongodb redis rabbitmq oracle tiger elastic grafana neo4j minio
    minioadmin minio123 airflow keycloak vagrant ubuntu raspberry alpine android docker wordpress cisco anonymous
    foo bar baz foobar spam eggs blah qwerty letmein abc123 abcd1234 password1 password123 passw0rd p@ssw0rd p@ssword
    p@ss p!ssw0rd p!ssword pass123 pass1234 secret123 s3cret s3cr3t x-oauth-basic opensesame sesame geheim
    1234 12345 123456 1234567 12345678 123456789 1234567890
""")
# What a tutorial types: a word that says so, the word "password", and at most a count from one.
_MADE_UP = (
    r"(?:test|demo|sample|fake|mock|my|some|wrong)[-_]?(?:pass(?:word|wd)?|pwd?|secret)[-_]?(?:123(?:4(?:56?)?)?|1)?"
)
# A value made of words is a description or a name as soon as one of them is here.
_DESCRIBING = words("""
    password passwords passwd passphrase passcode pass pwd pw passwort kennwort senha contraseña clave passe пароль
    secret secrets token key apikey credential credentials auth pin my the some any this that here value name
    string str text int integer number bool boolean bytes char varchar object array list dict type field input
    true false yes no not none null nil undefined empty blank unset unknown missing required optional hidden masked
    hash hashed encrypted encoded plain plaintext clear random generated generate auto prompt ask stdin file path env
    environment var variable vault keychain keyring config same see set new old current wrong invalid incorrect valid
    expired change changed reset todo tbd omitted removed enabled disabled protected stored provided ignored used
    is are was be to of in on or and for from with if as via when option options flag argument parameter
""")
_TECHNICAL = (
    r"(?:argon2(?:id|i|d)?|zxcvbn|keytar|keyring|[bs]crypt|yescrypt|pbkdf2?|sha|md|aes|rsa|hmac|ed|hs|rs|es|base|utf|oauth|pkcs|rot|scram|"
    r"ntlm|ldap|tls|ssl|ipv|wpa|rfc|iso|cve|cwe|u?int|float|varchar|chacha|blake|ripemd|crc|ec2|auth0|x509)"
    r"(?:[-_ ]?[0-9]{1,5}[a-z]?)?(?:[-_/+][a-z0-9_/+-]*|\(.*|crypt|url|js)?|1password.*|[0-9]fa"
)
_PLACEHOLDER = (
    r"^required\||redacted|placeholder|example|your|change.?(?:me|it|this)|replace|dummy|xxx|\*\*\*|\.\.\.|…|•|●|___"
    r"|^[<\[{(](?:.*[>\]})]|['a-z_-]+)$|^<|\$[{(]|\{\{|\{\w*\}|<\w+>|^%\(?\w+[%)]|^%s"
    r"|^[a-z]+(?:[_-][a-z0-9]+)*[_-]password$"
)
_CODE = (
    r"[$@:&*!?#%-]{1,2}(?:[A-Za-z_][a-z_]*|[A-Z_]+|[a-z]+(?:[A-Z][a-z]+)+)[0-9]?(?:[-.:/=\[].*)?"  # variable or flag
    r"|\$[A-Z][A-Z0-9_]*|[A-Z][A-Z0-9]*(?:_[A-Z0-9]+)+"  # environment variable
    r"|(?:[A-Z]{2,6}-|#)[0-9]{1,5}|\w*[a-z]V[0-9](?<=[a-z]{3}V.)"  # ticket, or versioned name
    r"""|@[A-Za-z.]+\((?:["')].*)?|[a-z]+ .* \| [a-z]+(?: .*)?"""  # decorator, or shell pipeline
    r"|\$[0-9a-z-]{1,14}\$.*\$.*"  # password hash
    r"|(?:~|\.{1,2})?/[\w.-]+/.*|[~.]+/.*|[A-Za-z]:\\.*|[\w+]+://.*|arn:.*"  # path or address
    r"|.*\.(?:md|txt|json|ya?ml|toml|env|pem|key|age|gpg|py|[jt]sx?|go|rs|java|rb|php|sh|html|conf|cfg|ini)(?::\d+)?"
    r"|[~^<>=v]*[0-9]+(?:[-.:/~–][0-9x]+)+\+?|[<>=≥≤]*[0-9]{1,3}(?:[-+][a-z]*|[a-z]{0,5})"  # version, date or count
    r"|.*(?:\[\^|\\[sSdw][+*{]|\.[*+]\??\)|\][+*{]).*"  # regular expression
    # The parts of one that follow the keyword in a grep or sed expression.
    r"|(?:\)?\(?\.[*+?]|\\[|KsSwWdDbB1-9](?![A-Za-z0-9]{3})|\(\?|//|\[\[:).*|.*(?:\.\*[$/]?|\{[0-9]+,[0-9]*\}.*)"
    r"|[\w.+-]+@(?:[\w-]+\.)+[a-z]{2,}|[a-z@][\w/-]*(?:@|[=>~]=)[~^]?[0-9]+\.[0-9].*"  # email address or package
)
_EXPRESSION = r"[&*]?([A-Za-z_$][\w$]*+)(?:[(\[<{]|(?:\??\.|::|->)[A-Za-z_]{2})"
_QUALIFIED_CALL = r"[a-z_][a-z0-9_]*+(?:\.[A-Za-z_]\w*+)++\(.*"
# Publishable keys, public keys, addresses, and JWTs, which the format table has already judged.
_NOT_KEYS = ("pk_", "pk.", "pk-", "phc_", "sb_publishable_", "ssh-", "age1", "eyJ")
_ONE_WORD = r"(?=.*[0-9])(?=.*[^\W\d_]{2})(?!.*%[0-9A-F]{2})[\w!#$%^&*@+?-]{8,64}"
_REFERENCE = (
    r"(?i)(?:issues?|pr|pull|mr|bug|ticket|gh|pkcs|[a-z]+(?:-[a-z]+)+)[#!][0-9]+"
    r"|[\w-]+[@#]v?[0-9]{1,2}|[\w-]+@[0-9a-f]{7,}|[@#$][\w-]+"
)
_ROUND_NUMBERS = words("1024 2048 4096 8192 16384 32768 65535 65536")
_LABELS = {"pin": "PIN", "key": "literal key", "secret": "literal key"}


def password_hit(chars: str, kind: Kind, value: Value | None, evidence: Evidence) -> Hit | None:
    """A hit, if this is the sort of literal that its keyword announces."""
    if value is None:
        return None
    stated = evidence > Evidence.WEAK
    match kind:
        case "pin":
            is_literal = stated and _is_pin(value.text)
        case "key":
            is_literal = is_key(value.text)
        case "secret":
            is_literal = stated and (is_key(value.text) or is_password(value.text, Evidence.WEAK))
        case "ambiguous":
            is_literal = stated and is_password(value.text, Evidence.WEAK)
        case _:
            is_literal = is_password(value.text, evidence)
    return Hit("password", *whole_span(chars, value), _LABELS.get(kind, "password")) if is_literal else None


def unlabelled_password(chars: str, value: Value | None, is_stated: bool) -> Hit | None:
    """A hit for a value that no keyword stands right beside, so that its shape must do the proving."""
    if value is None or not is_password(value.text, Evidence.WEAK) or not compiled(_ONE_WORD).fullmatch(value.text):
        return None
    # Outside quotes, a last `!` may be the sentence's, and `#12` or `@2` a reference.
    text = value.text if value.quote else compiled(r"(?:!+|#[0-9]+)$").sub("", value.text)
    has_symbol = compiled(r"!|[#$%^&*@].").search(text) and not compiled(_REFERENCE).fullmatch(text)
    is_typical = compiled(r"[A-Za-z]{4,}(?!36[05]$)[0-9]{3,}!?").fullmatch(value.text) or (
        text.isalnum() and _is_scrambled(text)
    )
    if has_symbol or (is_stated and is_typical):
        return Hit("password", *whole_span(chars, value), "password")
    return None


def is_password(value: str, evidence: Evidence) -> bool:
    """Whether a value given as a password is one, and not a stand-in, a name or a description."""
    lower = value.lower()
    if len(value) < 4 or lower in _STOCK or len(set(lower)) < 3 or compiled(_MADE_UP).fullmatch(lower):
        return False
    if value.isdecimal():
        return evidence > Evidence.WEAK and (len(value) > 8 or _is_pin(value))
    if _is_plain_words(value):
        return evidence == Evidence.CERTAIN and _may_be_passphrase(value) and not _is_stand_in(value)
    if evidence < Evidence.CERTAIN and (len(value) < 6 or " " in value or _is_compound_name(value)):
        return False
    if evidence == Evidence.WEAK and not _is_typical_password(value):
        return False
    is_phrase = " " in value and not _DESCRIBING.isdisjoint(lower.split())
    return any(map(str.isalnum, value)) and not (is_phrase or _is_cjk(value) or _is_stand_in(value))


def is_key(value: str) -> bool:
    """Whether a value given as a key or token is a generated one."""
    if len(value) < 16 or value.startswith(_NOT_KEYS) or not compiled(r"[A-Za-z0-9_+/=.~:|-]+").fullmatch(value):
        return False
    # With `0x`, 40 digits are an account's address and 64 its private key.
    if compiled(r"[0-9a-f-]{24,}|0x[0-9a-f]{64}").fullmatch(value.lower()):
        return is_generated(value) and not value.isdecimal()
    if value.startswith("0x") and len(value) == 42:
        return False
    is_base64 = compiled(r"[A-Za-z0-9+/]{32,}=*").fullmatch(value)
    return is_generated(value) and _is_scrambled(value) and bool(is_base64 or not _is_stand_in(value))


def _is_pin(value: str) -> bool:
    is_count = value in _ROUND_NUMBERS or value.endswith("000") or (len(value) == 4 and value.startswith("20"))
    return value.isdecimal() and 4 <= len(value) <= 8 and value not in _STOCK and len(set(value)) > 1 and not is_count


def _is_stand_in(value: str) -> bool:
    """Whether this is a placeholder, code or a technical term."""
    lower = value.lower()
    expression = compiled(_EXPRESSION).match(value)
    return bool(
        compiled(_PLACEHOLDER).search(lower)
        or (expression and _is_plain_words(expression[1]) and not compiled(r"\w+\.\w*[0-9]{2}\W?").fullmatch(value))
        or (len(value) >= 16 and is_filler(value))
        or compiled(_QUALIFIED_CALL).fullmatch(value)
        or compiled(_CODE).fullmatch(value)
        or compiled(_TECHNICAL).fullmatch(lower)
    )


def _is_cjk(value: str) -> bool:
    """A quoted value in these scripts is a translated label, since password fields do not take them."""
    return max(value) >= "\u2e80"


def _is_plain_words(value: str) -> bool:
    """Letters in ordinary capitalisation, perhaps joined or punctuated, with no digit."""
    if not compiled(r"(?:[^\W\d]|[ ,.'’/:()-])++[!?]?").fullmatch(value):
        return False
    return not (len(value) >= 10 and value.isascii() and value.isalpha() and _is_scrambled(value))


def _may_be_passphrase(value: str) -> bool:
    """Whether plain words could be the password itself. Capitals mark a stand-in or a label."""
    parts = set(compiled("[a-z]+").findall(value))
    if not (value.isascii() and value.islower()) or not _DESCRIBING.isdisjoint(parts) or parts <= _STOCK:
        return False
    return not compiled(r"pass|pwd|secret|(?:ed|able|ible|ive|tion|tory|less)$|^\W|\W$").search(value)


def _is_compound_name(value: str) -> bool:
    """An identifier, path or option that happens to hold a small number, such as `step-2-login` or `min=8`."""
    return (
        compiled(r"[A-Za-z0-9]++(?:[-_/.=:+,|]++[A-Za-z0-9]++)++").fullmatch(value) is not None
        and (is_wordy(value) or ("/" in value and value.islower()))
        and not compiled(r"[A-Za-z]++(?:[-_.][A-Za-z]++)*+[-_.]?[0-9]{2,}").fullmatch(value)
    )


def _is_scrambled(value: str) -> bool:
    """Whether letter case and digits alternate more often than they do in names."""
    stretches = compiled(r"[A-Z]?[a-z]+|[A-Z]+|[0-9]+").findall(value)
    length = sum(map(len, stretches))
    if value.islower() or value.isupper():
        return len(stretches) >= 4 and length < 5 * len(stretches)
    in_words = sum(len(stretch) for stretch in stretches if _is_pronounceable(stretch))
    return len(stretches) >= 3 and in_words < 0.4 * length


def _is_pronounceable(stretch: str) -> bool:
    """Three or more letters in ordinary case, with a vowel and no pile of consonants."""
    return (
        len(stretch) >= 3
        and stretch[1:].islower()
        and not set("aeiou").isdisjoint(stretch.lower())
        and not compiled(r"[^aeiouy]{4}|[jqxz]").search(stretch.lower())
    )


def _is_typical_password(value: str) -> bool:
    """Three kinds of character, or a word with a number stuck on."""
    kinds = (str.islower, str.isupper, str.isdigit, "!@#$%^&*+?".__contains__)
    mixed = len(value) >= 8 and sum(any(map(kind, value)) for kind in kinds) >= 3
    return mixed or compiled(r"[a-z]{4,}[0-9]{3,}[a-z]?").fullmatch(value) is not None
