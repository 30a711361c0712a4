"""Every reason to doubt a problem or a fix, and the one policy that weighs them. docs/doubts.md lists them."""

from collections.abc import Iterable
from typing import NamedTuple

from memlint.model import SEVERITIES, Doubt, Effect, Fix, Severity

INFO, INFO_BY_DEFAULT, WARNING, UNSAFE_FIX = Effect

RECORDS_PAST = Doubt("a citation", INFO, "{} marks a record of the past")
REWORDED = Doubt("a citation", INFO, "the line was reworded after the removal")
NOW_IGNORED = Doubt("a citation", INFO, "git ignores that path now, so a build may make it")
OTHER_FOLDER = Doubt("a citation", INFO, "the words may mean something in another folder")
UNCERTAIN_RENAME = Doubt("a citation", UNSAFE_FIX, "git does not show for certain that it took the old one's place")
NOT_PLAIN = Doubt("a citation", UNSAFE_FIX, "the new path may not fit the pattern or the drawing that it stands in")

KEPT_OUT_OF_GIT = Doubt("a dead link", INFO_BY_DEFAULT, "Lovable keeps most of its notes out of git")
SAID_ABSENT = Doubt("a dead link", WARNING, "{} says not to count on the target")
DATED_REPORT = Doubt("a dead link", WARNING, "a dated report may quote a link that is dead")
AMONG_OTHER_ITEMS = Doubt("a dead link", WARNING, "most items of its list are no entries")
LINKS_AHEAD = Doubt("a dead link", WARNING, "this agent may link to a note before it writes it")
MAY_BE_NO_LINK = Doubt("a dead link", UNSAFE_FIX, "the brackets may be part of what the sentence says")
RESEMBLANCE = Doubt("a dead link", UNSAFE_FIX, "the match is not certain")
MAY_MEAN = Doubt("a dead link", UNSAFE_FIX, "it may mean {}")
AUTHOR_MAY_HAVE_IT = Doubt("a dead link", UNSAFE_FIX, "git ignores that file, so its author may have it")
SAYS_MORE = Doubt("a dead link", UNSAFE_FIX, "the line may hold a rule or a fact of its own")

NO_HABIT = Doubt("an unlisted note", WARNING, "the index leaves out many notes, perhaps on purpose")
LINKED_FROM_NOTE = Doubt("an unlisted note", WARNING, "`{}` leads to it")
LISTED_LATER = Doubt("an unlisted note", WARNING, "Lovable often lists a note one commit later")
OBSOLETE = Doubt("an unlisted note", WARNING, "it calls itself obsolete, and may be left out on purpose")
STRAY_COPY = Doubt("an unlisted note", UNSAFE_FIX, "it is named like a stray copy, which may be better deleted")
GUESSED_PLACE = Doubt("an unlisted note", UNSAFE_FIX, "the line's place is a guess")
OVER_BUDGET = Doubt("an unlisted note", UNSAFE_FIX, "the index is over its budget, so not every note can be listed")

OTHER_DAYS = Doubt("a duplicate", INFO_BY_DEFAULT, "each is the record of another day")

NOT_SHORT_TIER = Doubt("an expired note", UNSAFE_FIX, "without `tier: short` the date may be that of what it describes")

NOT_LOADED = Doubt("a size", INFO_BY_DEFAULT, "no session loads it unasked")
ADVISORY_BUDGET = Doubt("a size", INFO_BY_DEFAULT, "this system's budget is only advice")
LOADED_WHOLE = Doubt("a size", WARNING, "nothing is cut off")
NOTEBOOK = Doubt("a size", WARNING, "no agent is known to cut a notebook in this folder")

MOSTLY_HARMLESS = Doubt("private text", INFO_BY_DEFAULT, "outside `.memory/` such a path is seldom worth mending")
TEST_SET_UP = Doubt("private text", WARNING, "{} marks a test or a local set-up")
LOCAL_HOST = Doubt("private text", WARNING, "the host is a local one")
EXAMPLE = Doubt("a wikilink, an address", WARNING, "{} may mark an example")
SAME_AS_USER = Doubt("private text", WARNING, "it is the user's name too, as in a scratch service")
AUTHORS_ADDRESS = Doubt("private text", WARNING, "git's history shows it already, as a commit author's")
SHARED_ON_PURPOSE = Doubt("private text", WARNING, "outside `.memory/` teams share `type: user` notes on purpose")
SERVERS_HOME = Doubt("private text", UNSAFE_FIX, "the folder may be a server's or a container's")
SLUG_BESIDE = Doubt("private text", UNSAFE_FIX, "the same path as a slug on this line would no longer match")
MAY_DAMAGE = Doubt("private text", UNSAFE_FIX, "the file is binary or mixes encodings, and an edit may damage it")

_CEILINGS: dict[Effect, Severity] = {INFO: "info", INFO_BY_DEFAULT: "info", WARNING: "warning", UNSAFE_FIX: "error"}


class Level(NamedTuple):
    severity: Severity
    # A sentence on why it is no higher. Empty if no doubt lowered it.
    reason: str = ""


def level(default: Severity, configured: Severity | None, doubts: Iterable[Doubt], guards_privacy: bool) -> Level:
    """The lowest that any doubt allows. `[severity]` overrides all but the strongest kind."""
    found = Level(configured or default)
    for _, effect, reason in doubts:
        if effect is INFO and guards_privacy:
            effect = WARNING
        ceiling = _CEILINGS[effect]
        if (effect is INFO or not configured) and SEVERITIES.index(ceiling) > SEVERITIES.index(found.severity):
            found = Level(ceiling, f"Only {'info' if ceiling == 'info' else 'a warning'}, since {reason}.")
    return found


def doubted(fix: Fix, doubts: Iterable[Doubt]) -> Fix:
    """A fix is safe only while nothing gives reason to doubt it."""
    doubt = next(iter(doubts), None) if fix.safe else None
    return fix._replace(safe=False, evidence=f"{fix.evidence}, but {doubt.reason}") if doubt else fix
