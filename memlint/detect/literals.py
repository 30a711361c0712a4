"""Judge whether the value beside a keyword is a literal password or key."""

from enum import IntEnum

from memlint.detect.placeholders import is_filler, is_generated, is_wordy
from memlint.detect.search import regex, words


class Evidence(IntEnum):
    """How strongly the surrounding text says that a password stands here."""

    WEAK = 1  # it merely follows the keyword, so the value must look like nothing else
    LIKELY = 2  # an assignment or a sentence: anything but plain words and names
    CERTAIN = 3  # a string literal, a flag or a URL: plain words count too


_STOCK = words("""
    admin administrator root toor guest user username login test tests testing demo dev development local localhost
    default postgres postgresql mysql mariadb mongo mongodb redis rabbitmq oracle tiger elastic grafana neo4j minio
    minioadmin minio123 airflow keycloak vagrant ubuntu raspberry alpine android docker wordpress cisco anonymous
    foo bar baz foobar spam eggs blah qwerty letmein abc123 abcd1234 password1 password123 passw0rd p@ssw0rd p@ssword
    p@ss p%40ss p%40ssw0rd p%40ssword pass123 pass1234 secret123 s3cret s3cr3t x-oauth-basic opensesame sesame geheim
    1234 12345 123456 1234567 12345678 123456789 1234567890
""")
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
    r"(?:argon2(?:id|i|d)?|[bs]crypt|yescrypt|pbkdf2?|sha|md|aes|rsa|hmac|ed|hs|rs|es|base|utf|oauth|pkcs|rot|scram|"
    r"ntlm|ldap|tls|ssl|ipv|wpa|rfc|iso|cve|cwe|u?int|float|varchar|chacha|blake|ripemd|crc|ec|auth|x|v)"
    r"(?:[-_ ]?[0-9]{1,5}[a-z]?)?(?:[-_/+].*|crypt|url)?|1password.*|[0-9]fa"
)
_PLACEHOLDER = (
    r"redacted|placeholder|example|your|change.?(?:me|it|this)|replace|dummy|xxx|\*\*\*|\.\.\.|…|•|●|___"
    r"|^[<\[{(].*[>\]})]$|^<|\$[{(]|\{\{|\{\w*\}|<\w+>|^%\(?\w+[%)]|^%s"
)
_CODE = (
    r"[$@:&*!?#%-]{1,2}(?:[A-Za-z_][a-z_]*|[A-Z_]+|[a-z]+(?:[A-Z][a-z]+)+)[0-9]?(?:[-.:/\[].*)?"  # variable or flag
    r"|\$[A-Z][A-Z0-9_]*|[A-Z][A-Z0-9]*(?:_[A-Z0-9]+)+"  # environment variable
    r"|\$[0-9a-z-]{1,14}\$.*\$.*"  # password hash
    r"|(?:~|\.{1,2})?/[\w.-]+/.*|[~.]+/.*|[A-Za-z]:\\.*|[\w+]+://.*|arn:.*"  # path or address
    r"|.*\.(?:md|txt|json|ya?ml|toml|env|pem|key|age|gpg|py|[jt]sx?|go|rs|java|rb|php|sh|html|conf|cfg|ini)(?::\d+)?"
    r"|[~^<>=v]*[0-9]+(?:[-.:/~–][0-9x]+)+\+?|[<>=≥≤]*[0-9]{1,3}[-+]?(?:[a-z]{1,10})?"  # version, date or count
    r"|.*(?:\[\^|\\[sSdw][+*{]|\.[*+]\??\)|\][+*{]).*"  # regular expression
    r"|[\w.+-]+@(?:[\w-]+\.)+[a-z]{2,}|[a-z@][\w/-]*(?:@|[=>~]=)[~^]?[0-9]+\.[0-9].*"  # email address or package
)
_EXPRESSION = r"([A-Za-z_$][\w$]*+)(?:[(\[<{]|(?:\??\.|::|->)[A-Za-z_]{2})"
_PUBLISHABLE = ("pk_", "pk.", "pk-", "phc_", "sb_publishable_", "ssh-", "age1", "0x")


def is_password(value: str, evidence: Evidence) -> bool:
    """Whether a value given as a password is one, and not a stand-in, a name or a description."""
    lower = value.lower()
    if len(value) < 4 or lower in _STOCK or len(set(lower)) < 3:
        return False
    if value.isdecimal():
        return len(value) >= 6 and evidence > Evidence.WEAK
    if evidence < Evidence.CERTAIN and (len(value) < 6 or value.isalpha()) and len(value) < 12:
        return False
    if _is_stand_in(value) or regex(_TECHNICAL).fullmatch(lower):
        return False
    if _is_plain_words(value):
        parts = regex(r"[A-Z]+(?![a-z])|[^\W\d_][^\W\d_A-Z]*").findall(value)
        return evidence == Evidence.CERTAIN and _may_be_passphrase(value, {part.lower() for part in parts})
    if " " in value:
        return evidence == Evidence.CERTAIN and _DESCRIBING.isdisjoint(lower.split())
    if evidence == Evidence.WEAK:
        return len(value) >= 8 and _kinds_of_character(value) >= 3 and not _is_compound_name(value)
    return any(map(str.isalnum, value)) and (evidence == Evidence.CERTAIN or not _is_compound_name(value))


def is_key(value: str) -> bool:
    """Whether a value given as a key or token is a generated one."""
    return (
        len(value) >= 16
        and regex(r"[A-Za-z0-9_+/=.~:|-]+").fullmatch(value) is not None
        and not value.startswith(_PUBLISHABLE)
        and is_generated(value)
        and _is_scrambled(value)
        and not _is_stand_in(value)
    )


def is_pin(value: str) -> bool:
    return value.isdecimal() and 4 <= len(value) <= 8 and value not in _STOCK and len(set(value)) > 1


def _is_stand_in(value: str) -> bool:
    expression = regex(_EXPRESSION).match(value)
    return bool(
        regex(_PLACEHOLDER).search(value.lower())
        or regex(_CODE).fullmatch(value)
        or (expression and _is_plain_words(expression[1]) and not regex(r"\w+\.\w*[0-9]{2}\W?").fullmatch(value))
        or (len(value) >= 16 and is_filler(value))
    )


def _is_plain_words(value: str) -> bool:
    """Letters in ordinary capitalisation, perhaps joined or punctuated, with no digit."""
    return regex(r"(?:[^\W\d]|[ ,.'’/:()-])++[!?]?").fullmatch(value) is not None and not (
        regex(r"[a-z][A-Z]{1,2}[a-z]?[A-Z]").search(value) and _is_scrambled(value)
    )


def _may_be_passphrase(value: str, parts: set[str]) -> bool:
    # Capitals mark a stand-in or a label, and other scripts a translation.
    return value.isascii() and value.islower() and _DESCRIBING.isdisjoint(parts) and not parts <= _STOCK


def _is_compound_name(value: str) -> bool:
    """An identifier, path or option that happens to hold a small number, such as `step-2-login` or `min=8`."""
    return (
        regex(r"[A-Za-z0-9]++(?:[-_/.=:+,|]++[A-Za-z0-9]++)++").fullmatch(value) is not None
        and is_wordy(value)
        and not regex(r"[A-Za-z]++(?:[-_][A-Za-z]++)*+[-_.]?[0-9]{2,}").fullmatch(value)
    )


def _is_scrambled(value: str) -> bool:
    """Whether letter case and digits alternate more often than they do in names."""
    stretches = regex(r"[A-Z]?[a-z]+|[A-Z]+|[0-9]+").findall(value)
    return len(stretches) >= 4 and sum(map(len, stretches)) / len(stretches) < (3.2 if value.isalpha() else 4.5)


def _kinds_of_character(value: str) -> int:
    kinds = (str.islower, str.isupper, str.isdigit, "!@#$%^&*+?".__contains__)
    return sum(any(map(kind, value)) for kind in kinds)
