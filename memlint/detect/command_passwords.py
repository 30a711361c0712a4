"""Find passwords given to commands and to SQL statements."""

from memlint.detect.hit import Hit
from memlint.detect.literals import Evidence, is_key, is_password
from memlint.detect.search import Text, regex
from memlint.detect.values import value_at, whole

_ARGUMENTS = r"(?:[^\n|;&`]|\\ ?\n){0,200}?"
_LOGIN = r"""(?P<quote>["']?)[^\s:"']{1,64}:"""
# A string to search for, and the pattern that leads from it to the value. `-p` is a port to most other commands.
_COMMANDS = (
    (b"mysql", rf"mysql\w{{0,6}}(?= ){_ARGUMENTS} -p(?=\S)"),
    (b"mariadb", rf"mariadb(?:-\w{{1,6}})?(?= ){_ARGUMENTS} -p(?=\S)"),
    (b"sshpass", r"sshpass -p ?"),
    (b"redis-cli", rf"redis-cli{_ARGUMENTS} -a "),
    (b"mongo", rf"mongo(?:sh|dump|restore)?(?= -){_ARGUMENTS} -p "),
    (b" login ", rf" login(?= ){_ARGUMENTS} -p "),
    (b"curl ", rf"curl(?= ){_ARGUMENTS} (?:-u ?|--user[ =]){_LOGIN}"),
    (b"identified ", r"(?i)identified (?:with \w{1,40} )?by (?=')"),
)


def find_command_passwords(text: Text) -> list[Hit]:
    hits = []
    covered = 0
    leads = (
        lead
        for needle, pattern in _COMMANDS
        for position in text.positions(needle)
        if (lead := regex(pattern).match(text.chars, position))
    )
    for position in sorted({lead.end() for lead in leads}):
        value = value_at(text.chars, position) if position >= covered else None
        if value and (is_password(value.text, Evidence.CERTAIN) or is_key(value.text)):
            hits.append(Hit("password", *whole(text.chars, value), "password in a command"))
            covered = hits[-1].end
    return hits
