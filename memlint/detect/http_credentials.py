"""Find credentials in URLs and in `Authorization` headers."""

from memlint.detect.hit import URL_PASSWORD, Hit
from memlint.detect.search import Text
from memlint.patterns import compiled

# The password runs to the last `@` of the authority, since people do not always escape one.
_USER_INFO = (
    r"""://(?P<user>[^\s:/"'`]{0,100}+):(?![0-9]{1,5}[?#,|)\]])"""
    r"""(?P<password>[^\s/"`]+)@(?P<host>[\w\[$<{][\w.-]*)"""
)
# Nor a slash or a quote. What comes before the slash must not be a port, and the host not a version or a digest.
_LOOSE_USER_INFO = (
    r"""://(?P<user>[\w.+%-]{0,100}+)(?<!/[A-Za-z]):(?!(?:[0-9]{1,5}|(?i:port))[/?#,|)\]"])"""
    r"""(?P<password>(?:(?!://)[^\s"`]|"(?=\w)){1,128})(?<!/)@(?!sha256:|v?[0-9]+\.[0-9]+(?!\.?[0-9]+\.))(?P<host>\w[\w.-]*)"""
)
_HEADER = (
    r"""(?i:authorization[\]"'`*\\]{0,3} ?[:=|][ *"'`\\]{0,6}(?:(?P<scheme>[a-z-]{3,12}) {1,3})?|bearer {1,3}`?)"""
    r"(?P<credential>[A-Za-z0-9_~+/-]++(?:[.:|][A-Za-z0-9_~+/-]++)*+={0,2})"
)
_HEADER_NAME = rb"zation(?<=authorization)(?<!(?<!\\)[a-z]authorization)[^a-z ]"
_ILLUSTRATIVE_HOSTS = ("localhost", "127.0.0.1", "example", "host")
_JUDGED = 128


def find_http_credentials(text: Text) -> list[Hit]:
    hits = []
    if b"@" in text.ascii:
        for position in text.matches(b"://"):
            if span := _url_password(text.chars, position):
                hits.append(Hit("secret", *span, URL_PASSWORD))
    examined = 0
    names = [position - len("authori") for position in text.matches(_HEADER_NAME)]
    for position in sorted(names + text.matches(b"bearer ")):
        if position >= examined and (header := compiled(_HEADER).match(text.chars, position)):
            examined = header.end()
            if _is_real_credential(header["scheme"] or "", header["credential"][:_JUDGED]):
                hits.append(Hit("secret", *header.span("credential"), "Authorization header credential"))
    return hits


def _url_password(chars: str, position: int) -> tuple[int, int] | None:
    url = compiled(_USER_INFO).match(chars, position)
    has_host = url and ("." in url["host"] or chars.startswith(":", url.end()))
    if not has_host and (loose := compiled(_LOOSE_USER_INFO).match(chars, position)):
        from memlint.detect.literals import Evidence, is_password

        if (not url or "." in loose["host"]) and is_password(loose["password"].replace("/", ""), Evidence.WEAK):
            url = loose
    if url and _is_real_login(url["user"], url["password"][:_JUDGED].replace("/", ""), url["host"]):
        return url.span("password")
    return None


def _is_real_login(user: str, password: str, host: str = "") -> bool:
    from memlint.detect.literals import Evidence, is_password

    # In an illustration a plain word stands for a password. Anywhere else it is one.
    illustrative = user in ("user", "username") or any(part in host for part in _ILLUSTRATIVE_HOSTS)
    unescaped = compiled("%[0-9A-Fa-f]{2}").sub("!", password)
    return password != user and is_password(unescaped, Evidence.LIKELY if illustrative else Evidence.CERTAIN)


def _is_real_credential(scheme: str, credential: str) -> bool:
    import binascii

    from memlint.detect.literals import is_key

    if scheme.lower() != "basic":
        return is_key(credential)
    try:
        user, _, password = binascii.a2b_base64(credential + "==").decode().partition(":")
    except ValueError:
        return is_key(credential)
    # Some APIs take their key as the user name, with no password.
    return _is_real_login(user, password) if password else is_key(user)
