"""Signs that a password or an address belongs to a test or a program. With one, the finding is only a warning."""

from memlint.detect import Hit
from memlint.detect.search import words
from memlint.graph import Note
from memlint.patterns import compiled

_LINE_REACH = 200
_HEADING_REACH = 4000
# Words, then a count from one: what people type when the password is not meant to protect anything.
_THROWAWAY = r"[A-Za-z]+[\W_]?123(?:4(?:56?)?)?\W?"
_USER_SETTING = r"""(?i)user(?:name)?=["']?(\w+)"""
_TESTING = r"(?<![a-z])(?:test|seed|fixture|mock|e2e|example|(?:demo|local|localhost)(?![a-z]))"
_DEPLOYED = r"(?<![a-z])(?:prod|production|live|staging)(?![a-z])"
_NOBODYS = (
    r"(?<![a-z])(?:(?:test|demo|qa|e2e|seed|seeded|fixture|dummy|fake|mock|synthetic|service|bot)[ _-]"
    r"(?:account|user|login|credential|mailbox|address|e-?mail)|e?mail[_-]from|from[ _-](?:address|e-?mail))"
)
# Anyone may have a mailbox at these, so one is a person's whatever it is used for.
_PROVIDERS = words("""
    gmail googlemail outlook hotmail live msn yahoo ymail icloud me mac aol proton protonmail pm fastmail hey zoho gmx
    web mail yandex qq foxmail 163 126 naver daum hanmail kakao
""")


def doubt(note: Note, hit: Hit) -> str:
    """Why the hit may be harmless, as the end of a sentence. Else empty."""
    value = note.document.text[hit.start : hit.end]
    if hit.rule == "password" and _is_also_a_name(note, hit) and not compiled(_DEPLOYED).search(_setting(note, hit)):
        return "unless it only opens a throwaway service"
    if hit.rule == "password" and compiled(_THROWAWAY).fullmatch(value):
        setting = _setting(note, hit)
        if compiled(_TESTING).search(setting) and not compiled(_DEPLOYED).search(setting):
            return "unless it only opens a test account"
    elif hit.rule == "email-address":
        mailbox, _, domain = value.lower().partition("@")
        is_named = domain.partition(".")[0] in _PROVIDERS or "." in mailbox
        if not is_named and compiled(_NOBODYS).search(_setting(note, hit)):
            return "unless only a test or a program uses it"
    return ""


def _is_also_a_name(note: Note, hit: Hit) -> bool:
    """Whether it is a plain word that its line also gives as the user's name, as a scratch database is set up."""
    text, line = note.document.text, note.document.lines.around(hit.start)
    value, near = (
        text[hit.start : hit.end],
        (max(line.start, hit.start - _LINE_REACH), min(line.end, hit.end + _LINE_REACH)),
    )
    names = (match[1] for match in compiled(_USER_SETTING).finditer(text, *near))
    return value.isalpha() and value.islower() and value in names


def _setting(note: Note, hit: Hit) -> str:
    """What a reader takes the hit to be about: its file's name, its heading and its line."""
    text, line = note.document.text, note.document.lines.around(hit.start)
    above = "\n" + text[max(0, line.start - _HEADING_REACH) : line.start]
    _, found, section = above.rpartition("\n#")
    heading = section.partition("\n")[0] if found else ""
    near = text[max(line.start, hit.start - _LINE_REACH) : min(line.end, hit.end + _LINE_REACH)]
    return f"{note.stem}\n{heading}\n{near}".lower()
