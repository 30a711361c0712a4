"""Find credentials in URLs and in `Authorization` headers."""

import binascii

from memlint.detect.hit import Hit
from memlint.detect.literals import Evidence, is_password
from memlint.detect.placeholders import is_generated
from memlint.detect.search import Text, regex

# The password runs to the last `@` of the authority, since people do not always escape one.
_USER_INFO = r"""://(?P<user>[^\s:/"'`]{0,100}+):(?P<password>[^\s/"`]+)@(?P<host>[\w\[$<{][\w.-]*)"""
_HEADER = (
    r"""(?i:authorization[\]"'`*\\]{0,3} ?[:=,|][ *"'`\\]{0,6}(?:(?P<scheme>[a-z-]{3,12}) {1,3})?|bearer {1,3}`?)"""
    r"(?P<credential>[A-Za-z0-9_~+/-]++(?:[.:|][A-Za-z0-9_~+/-]++)*+={0,2})"
)
_SHORTEST_TOKEN = 16


def find_http_credentials(text: Text) -> list[Hit]:
    hits = []
    if b"@" in text.ascii:
        for position in text.positions(b"://"):
            url = regex(_USER_INFO).match(text.chars, position)
            if url and _is_real_login(url["user"], url["password"]):
                hits.append(Hit("secret", *url.span("password"), "password in a URL"))
    examined = 0
    for position in sorted(text.positions(b"authorization") + text.positions(b"bearer ")):
        if position >= examined and (header := regex(_HEADER).match(text.chars, position)):
            examined = header.end()
            if _is_real_credential(header["scheme"] or "", header["credential"]):
                hits.append(Hit("secret", *header.span("credential"), "Authorization header credential"))
    return hits


def _is_real_login(user: str, password: str) -> bool:
    return password != user and is_password(password, Evidence.CERTAIN)


def _is_real_credential(scheme: str, credential: str) -> bool:
    if scheme.lower() != "basic":
        return len(credential) >= _SHORTEST_TOKEN and is_generated(credential) and not credential.startswith("eyJ")
    try:
        login = binascii.a2b_base64(credential + "==").decode()
    except ValueError:
        return len(credential) >= _SHORTEST_TOKEN and is_generated(credential)
    user, colon, password = login.partition(":")
    return bool(colon) and login.isprintable() and _is_real_login(user if password else "", password or user)
