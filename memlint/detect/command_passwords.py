"""Find passwords given to commands and to SQL statements."""

from memlint.detect.hit import Hit
from memlint.detect.search import Text
from memlint.patterns import compiled

_FLAG = rb"-(?<=[ \"']-)(?:[a-z]{0,3}p|[uakwn]|-user[ =]|storepass|keypass)"
_REACH = 240  # how far before its flag a command's name may stand
# `-p` is a port or a path to most commands, so each flag counts only for those named here.
_FLAGS = (
    (r"mysql|mariadb", r"-p(?=\S)"),
    (r"sshpass", r"(?<=sshpass )-p ?"),
    (r"redis-cli|valkey-cli", r"-a "),
    (r"mongo(?:sh |dump |restore |export |import | -)|cqlsh ", r"-p "),
    (r"(?:docker|podman|registry|az|oc|cf) login", r"-p "),
    (r"curl ", r"""(?:-u ?|--user[ =])["']?[^\s:"']{1,64}:"""),
    (r"\bunzip |(?<![\w.])zip (?:-|$)", r"-[a-z]{0,3}P ?"),
    (r"(?<![\w.])(?:7z[arz]?|rar|unrar)(?:\.exe)? [a-z] ", r"-h?p(?=\S)"),
    (r"\bopenssl ", r"-[kK] |-pass(?:in|out|word)? [\"']?pass:"),
    (r"\b(?:sqlcmd|bcp|ipmitool|mosquitto_[ps]ub) ", r"-P ?"),
    (r"\bldap(?:search|add|modify|delete|whoami|passwd) |\bsecurity add-", r"-w "),
    (r"\bssh-keygen ", r"-[NP] "),
    (r"\b(?:keytool|jarsigner) ", r"-(?:store|key)pass "),
    (r"\b(?:plink|pscp|psftp|putty)(?:\.exe)? ", r"-pw "),
    (r"\b(?:smb|rpc)client ", r"-U ?[^\s%\"']{1,64}%"),
    (r"\blftp ", r"-u [^\s,\"']{1,64},"),
)
_ANY_COMMAND = "|".join(names for names, _ in _FLAGS)
# What stands for a space where a command is an array of strings.
_BETWEEN_STRINGS = r"""["'],\s{0,80}+(?:"args": ?\[\s{0,80}+)?["']"""
_SQL_CUE = rb"fied (?<=identified )(?=by '|with )"
_SQL = r"(?i)identified (?:with \w{1,40} )?by (?=')"


def find_command_passwords(text: Text) -> list[Hit]:
    positions = [position for flag in text.matches(_FLAG) if (position := _value_position(text.chars, flag))]
    for word in text.matches(_SQL_CUE):
        if lead := compiled(_SQL).match(text.chars, word - len("identi")):
            positions.append(lead.end())
    if not positions:
        return []
    from memlint.detect.literals import Evidence, is_key, is_password
    from memlint.detect.values import value_at, whole_span

    hits: list[Hit] = []
    for position in sorted(positions):
        value = None if hits and position < hits[-1].end else value_at(text.chars, position)
        if value and (is_password(value.text, Evidence.CERTAIN) or is_key(value.text)):
            hits.append(Hit("password", *whole_span(text.chars, value), "password in a command"))
    return hits


def _value_position(chars: str, flag: int) -> int | None:
    """Where the password starts, if this flag gives one to the command that it belongs to."""
    command = chars[max(0, flag - _REACH) : flag].replace("\\ \n", "").replace("\\\n", "")
    rest, skipped = chars[flag : flag + _REACH], 0
    if chars[flag - 1] != " ":
        command = compiled(_BETWEEN_STRINGS).sub(" ", command)
        if gap := compiled(rf"[\w-]++({_BETWEEN_STRINGS})").match(rest):
            rest, skipped = f"{rest[: gap.start(1)]} {rest[gap.end() :]}", len(gap[1]) - 1
    for separator in "\n|;&`":
        command = command.rpartition(separator)[2]
    # To `find`, a folder named mysql is followed by `-print` or `-path`.
    if not compiled(_ANY_COMMAND).search(command) or "find " in command:
        return None
    for names, pattern in _FLAGS:
        if (lead := compiled(pattern).match(command + rest, len(command))) and compiled(names).search(command):
            position = flag + len(lead[0]) + skipped * (" " in lead[0])
            # A whole string is read from its quote.
            return position - bool(skipped and lead[0].endswith(" "))
    return None
