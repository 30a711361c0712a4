"""Find a password by the login that it is paired with, as in "name / password"."""

from memlint.detect.hit import Hit
from memlint.detect.search import Text
from memlint.patterns import compiled

_MARKUP = r"[`*\"']{0,2}"
# What follows holds a letter and a digit and is long enough, so that few notes load the judges.
_CANDIDATE = rb"(?=[`*\"']{0,2}+(?=[^\s/.`]{8})(?=[^\s/.0-9]{0,40}+[0-9])[^\s/.a-z]{0,20}+[a-z])"
_AFTER_SLASH = rb"/ (?<= / )" + _CANDIDATE
_AFTER_ADDRESS = rb"@[a-z0-9-]{1,63}+(?:\.[a-z0-9-]{1,63}+){1,4}+`?[/:]" + _CANDIDATE
_AFTER_SIGN_IN = rb"n as [^\s]{1,64}+ (?:with|using) " + _CANDIDATE
_LOGIN = rf"(?:(?P<address>\w@[\w.-]+\.[a-z]{{2,}})|\b(?P<account>admin|root)|\w){_MARKUP}(?: / |[/:])$"
_SIGN_IN = r"\b(?:log(?:ged|s)?|sign(?:ed|s)?)[ -]?[io]n"
_ABOUT_LOGINS = rf"{_SIGN_IN}|\b(?:account|cred(?:ential)?s?|user(?:name)?)\b|账号|계정"


def find_login_pairs(text: Text) -> list[Hit]:
    patterns = [_AFTER_SLASH, _AFTER_SIGN_IN] + ([_AFTER_ADDRESS] if b"@" in text.lower else [])
    hits = []
    for position in (lead.end() for pattern in patterns for lead in compiled(pattern).finditer(text.lower)):
        before = text.before(position, 80).lower()
        if login := compiled(_LOGIN).search(before):
            is_announced = bool(compiled(_ABOUT_LOGINS).search(before))
            is_named = bool(login["address"] or login["account"])
            if not (is_announced or is_named) or "://" in before.rpartition(" ")[2]:
                continue
            is_stated = is_announced and is_named and before.endswith(" ")
        elif compiled(rf"{_SIGN_IN} as \S+ \w+ $").search(before):
            is_stated = True
        else:
            continue
        from memlint.detect.literals import unlabelled_password
        from memlint.detect.values import value_at

        if hit := unlabelled_password(text.chars, value_at(text.chars, position), is_stated):
            hits.append(hit)
    return hits
