"""The one table of words that give a text its stance. CONTRIBUTING.md says what a new one must show."""

import re
from typing import Literal, NamedTuple

from memlint.parse.clauses import BLANK, THING
from memlint.patterns import regex

# "intended" and "absent" are loose forms of "planned" and "gone": enough to hold back a reminder, never a finding.
# "open" is work that is not done, and "progress" a statement of how far work has come. The audit asks these of a line.
# "order" is a rule for the agent. The review of a change asks it of a sentence.
Kind = Literal["past", "gone", "planned", "intended", "absent", "example", "test", "open", "progress", "order"]
# Where a cue may stand, nearest first:
#   around          its sentence, with a mark in its place
#   before, after   the thing's own clause, up to it and from it on
#   rest            its sentence, from it on
#   clause          the whole clause, with the words inside its code and names
#   lead            its paragraph, up to it
#   line            its line
#   opening         the first words of its paragraph or item, and of each item that this is nested in
#   label           what introduces its line, list or block, such as `Files changed:` or `**Accounts**`
#   heading, status each heading above it, and a `Status:` line under that heading
#   name            the note's path in its tree, without `.md`
#   last            the clause again, for a cue that any other overrules
Place = Literal[
    "around",
    "before",
    "after",
    "rest",
    "clause",
    "lead",
    "line",
    "opening",
    "label",
    "heading",
    "status",
    "name",
    "last",
]


class Cue(NamedTuple):
    places: tuple[Place, ...]
    # Its group 1, or else all of it, is the words that a message quotes.
    pattern: re.Pattern[str]
    # It says the opposite, and overrules the cues that stand no nearer.
    denies: bool = False
    # Nothing overrules it.
    is_firm: bool = False


def _cue(pattern: str, *places: Place, denies: bool = False, is_firm: bool = False) -> Cue:
    return Cue(places, regex(pattern, re.IGNORECASE), denies, is_firm)


def _word(words: str) -> str:
    """Unlike `\\b`, this finds a word in `local_setup` and `TEST_USER`."""
    return rf"(?<![a-z])({words})(?![a-z])"


_YEAR, _MONTH, _DAY = r"20\d\d", r"(?:0?[1-9]|1[0-2])", r"(?:0?[1-9]|[12]\d|3[01])"
_MONTH_NAME = (
    r"(?:Jan(?:uary)?|Feb(?:ruary)?|Mar(?:ch)?|Apr(?:il)?|May|June?|July?|Aug(?:ust)?|Sep(?:t|tember)?"
    r"|Oct(?:ober)?|Nov(?:ember)?|Dec(?:ember)?)(?![a-z])\.?"
)
_NTH = rf"{_DAY}(?:st|nd|rd|th|er|[.º])?"
# Beside any word at all, only a year of our time is one: "4 blocks 2048 bytes long" is no date.
_NEAR_YEAR, _ANY_MONTH = r"20[123]\d", r"[^\W\d_]{3,12}\.?"
_NUMERAL = r"[\d〇一二三四五六七八九十]"
DATE = rf"""(?x)(?<!\d)(
    {_YEAR} (?: [-–_/.]\ ?{_MONTH}[-–_/.]\ ?{_DAY} | (?:0[1-9]|1[0-2])[0-3]\d | [-/](?:0[1-9]|1[0-2]) | -W[0-5]\d )
  | {_NUMERAL}{{1,4}}\ ?(?: [年년]\ ?{_NUMERAL}{{1,2}}\ ?[月월] | [月월]\ ?{_NUMERAL}{{1,3}}\ ?[日일号] )
  | {_DAY}(?:[-/]|\.\ ?){_DAY}(?:[-/]|\.\ ?){_YEAR} | (?:0[1-9]|1[0-2])/{_YEAR} | {_DAY}/{_DAY}/\d\d
  | (?<![\w.-])[0-3]\d[-.][0-3]\d[-.]2\d(?![-.]\d)
  | {_NTH}[ -](?:de\ |of\ )?{_ANY_MONTH},?[ -](?:de\ )?{_NEAR_YEAR} | {_NEAR_YEAR}\.\ {_ANY_MONTH}\ {_DAY}\.
  | ^\W*+{_ANY_MONTH}\ (?:de\ )?{_NEAR_YEAR}$  # as a title
  | \b{_MONTH_NAME},?\ (?:{_NTH},?\ )?{_YEAR} | {_YEAR}[ -]{_MONTH_NAME}[ -]{_DAY} | {_DAY}-{_MONTH_NAME}-\d\d
  | (?-i: \b{_MONTH_NAME},?\ {_NTH}\b | {_NTH}\ {_MONTH_NAME} )  # with no year, "may" is a verb
)(?!\d)"""

# What may stand between a word and the thing that it governs: punctuation, other names, and words of no weight.
_UP_TO_IT = r"(?:[^\w→>]|_|\b(?:the|old|and|or)\b)*+$"
_THINGS = "file|folder|directory|script|task|target|function|class|note|tag|path|command|feature"
_PASSIVE = r"(?:(?<=was )|(?<=were )|(?<=been ))"
# The thing may also have an aside, or a noun before a verb in the past: "the `x` helper was removed".
_FROM_IT = (
    rf"^[`*_{BLANK}]*+(?: \([^()]*+\)|, which [^,]*+,| \w++(?= (?:was|were|ha(?:s|ve) been) ))?"
    r"(?:[\W_]|\b(?:and|or|which|that|it|is|are|was|were|has|have|had|been|got|now|since|later|both|all|also|already"
    rf"|{_THINGS})\b)*+"
)
# After a verb: it has no object, so it is said of the thing, and not done by it.
_NO_OBJECT = rf"(?=\s*$|\s*[^\w\s{BLANK}]|\s+(?:in|into|on|by|to|from|with|as|at|and|for|long|last|\d+|\w+ly)\b)"
_REMOVED = "removed|deleted|renamed|moved|retired|replaced|dropped|superseded"
_NOT_PRESENT = r"(?<!\bis )(?<!\bare )(?<!\bbe )(?<!\bgets )"
_HABIT = r"\b(?:(?:on|at|after|before|during) (?:every|each)|(?:every|each) time|when(?:ever)?|automatically)\b"
_IS_UNDONE = rf"(?:\breplaces(?: the)?\W*?{THING}|{THING}\W*+(?:is|are|gets) (?=(?:\w+ )?(?:{_REMOVED})\b))"
_NEGATION = r"(?:\b(?:no|not|nothing|never)|n['’]t)"
# "It used to build" is of the past, and "it is used to build" is not.
_USED_TO = rf"{_NOT_PRESENT}(?<!\bnow )(?<![-–—:(] )(?<!\()used to"
_DID = (
    r"(added|created|updated|modified|changed|edited|fixed|implemented|wrote|rewrote|built|refactored|simplified"
    r"|extracted|discovered|verified|reviewed|ran)\b(?! (?:by|in|with|from|at|on|via)\b)"
    # Before the subject of a verb in the present, it is an adjective: "Fixed weights are in `x`".
    r"(?!(?: (?!that|which|the|an? )[\w-]++){1,4}? (?:is|are|lives?|go|goes)\b)"
)
_RECORD = r"logs?|changelog|journal|history|audits?|reviews?|plans?|retros?|retrospectives?|post-?mortems?|completed?"
# A title names its kind last, or first before a colon or an "of": a "review checklist" is no review.
_ENDS_A_TITLE = r"(?=[\W\d_]*$|\s*[:(—–#]|\s-|[\s_-](?:(?:of|for|summary|notes|results|report)(?![a-z])|v?\d))"
# A title that says how, when or whether a thing is done gives orders: "Definition of done", "Before a review".
_NO_ORDER = r"(?:^|[/:—–])(?:(?!(?<![a-z])(?:how|when|before|until|once|if|not|never|definitions?)[ _-])[^/:—–])*?"
_CHANGE_LIST = (
    r"(?:new|changed|modified|created|updated|affected) files"
    r"|(?:files?|docs|tests) (?:changed|modified|created|updated|added|touched|affected|to (?:create|modify|change))"
    r"|(?:key|main|recent) (?:changes|fixes)|changes made|what (?:changed|was \w+|we (?:did|\w+ed))|accomplishments"
)
_MAKE = r"add|create|write|implement|build|introduce|generate|extract|split|save|put"
_TO_COME = (
    r"todo|tbd|planned|planning|plans? to|propos(?:e|ed|al)|future|upcoming|roadmap|backlog|next steps?|follow-ups?"
)
_ELSEWHERE = (
    r"\b(upstream|(?:other|another|separate|sibling|external|their) (?:repo|project)\w*"
    r"|(?:on|in|inside) the (?:server|host|container|image)|git-?ignored|untracked)\b"
)
_UNDONE = r"open|next|remaining|blocked|planned|scheduled|waiting"
_SETTING: tuple[Place, ...] = ("clause", "label", "heading", "name")
_SET_UP = r"local|locally|seed(?:s|ed)?|fixtures?|mock|dummy|fake|e2e|demo|dev(?:elop(?:ment|er))?[ _-]?set[ -]?up"
_BINDING = (
    r"never|always|must(?:n['’]t)?|shall|should(?: not|n['’]t)|forbidden|prohibited|mandatory|not (?:allowed|permitted)"
    r"|under no circumstances|nunca|siempre|sempre|jamais|toujours"
)
_DO_NOT = r"do[*_]{0,2} [*_]{0,2}not|don['’]?t|avoid|不要"

CUES: dict[Kind, tuple[Cue, ...]] = {
    "past": (
        _cue(DATE, "line", "opening", "label", "heading", "name", is_firm=True),
        _cue(rf"(?:^|\()[\W\d_]*+(?:(?:I|we|also) )?{_DID}", "before"),
        _cue(rf"\b((?:was|were) (?:in|at|under)|(?:promot|extract|port|migrat|fork)ed from){_UP_TO_IT}", "before"),
        _cue(r"^\W*+(was|were|had)\b", "after"),
        # A standing order holds, whatever its note is called.
        _cue(r"\b(?:always|never|must)\b", "before", denies=True),
        _cue(r"\b(?-i:DONE|COMPLETED?|FIXED)\b|\[x\]|✅|^\W*evidence\b", "line"),
        _cue(rf"\b({_CHANGE_LIST}|session \d+|root cause|shipped)\b", "label", "heading"),
        _cue(rf"{_NO_ORDER}\b({_RECORD}|evidence|done|applied){_ENDS_A_TITLE}|^\W*completed\b", "heading"),
        _cue(
            rf"{_NO_ORDER}\b{_NOT_PRESENT}(removed|deleted|retired|dropped)"
            rf"(?: (?:in|on) v?\d| (?:{_THINGS})s)?{_ENDS_A_TITLE}",
            "label",
            "heading",
        ),
        _cue(r"(?:^|/)(?:feedback|reference|user)[-_][^/]*$", "name", denies=True),
        _cue(rf"(?:^|/)({_RECORD}|sessions)/", "name"),
        _cue(
            rf"{_NO_ORDER}{_word(_RECORD + '|status|analysis|findings|investigation|hand-?offs?')}{_ENDS_A_TITLE}",
            "name",
        ),
        _cue(_word(r"(?:session|pr|phase|sprint|milestone)[-_]?\d+|session[-_](?:summary|notes)"), "name"),
    ),
    "gone": (
        # What is done to it again and again has not done away with it.
        _cue(
            rf"(?:^\W*+{_HABIT}[^,]*+, (?:(?!which|that)\S++ ){{0,3}}{BLANK}?|\b(?:always|automatically) ){_IS_UNDONE}"
            rf"|{_IS_UNDONE}(?:(?!which|that)[^,(—–])*?{_HABIT}",
            "around",
            denies=True,
        ),
        _cue(rf"{_NEGATION} (?:\w+ ){{0,2}}(?:{_REMOVED}|replaces|supersedes)\W*$", "before", denies=True),
        # A passive is said of what comes before it, unless a colon opens the list of what it means.
        _cue(
            rf"\b((?!{_PASSIVE})(?:{_REMOVED})(?: the \w+(?= ))?|(?:{_REMOVED})(?=[*_]*+:)"
            rf"|replaces|supersedes|former(?:ly)?(?: in)?|previously(?: in)?|(?:moved|renamed) from"
            rf"|there (?:is|are) no|no longer(?: \w+)?|{_USED_TO}(?: \w+)?(?: in| at)?){_UP_TO_IT}",
            "before",
        ),
        _cue(
            rf"{_FROM_IT}((?:{_REMOVED}|gone|obsolete){_NO_OBJECT}|{_PASSIVE}(?:\w+ly )?(?:{_REMOVED})"
            rf"|no longer (?:exists?|\w+ed|in)|{_USED_TO}|(?:does not|doesn['’]t) exist)\b",
            "after",
        ),
        _cue(r"(?<![^\s*(])(~~)(?![\s~])(?:[^~]|~(?!~))*$", "lead", is_firm=True),
    ),
    "planned": (
        _cue(rf"\b((?:will|(?:plans?|going|needs?|yet) to|todo:?) (?:add|create|write)|planned){_UP_TO_IT}", "before"),
        # A remark right after the thing, or in brackets at the end of its sentence.
        _cue(
            rf"(?:{_FROM_IT}|\()(not (?:yet )?(?:committed|tracked|written|created)|git-?ignored|planned"
            r"|(?:to|will) be (?:written|created|added)|if (?:it exists|present))(?: yet| later)?\W*$",
            "rest",
        ),
    ),
    "intended": (
        _cue(
            rf"(?:\b(?:will|would|should|could|might|going to)|['’]ll) (?:\w+ )?(?:be|live|go|need|{_MAKE})\b", "before"
        ),
        # What is made, and not what it is made with.
        _cue(
            rf"\b((?:{_MAKE})s?|mkdir|touch)(?: (?!with|by|via|using|run|from|see|is|are)[\w-]+){{0,6}}{_UP_TO_IT}",
            "before",
        ),
        _cue(rf"{_FROM_IT}(will|would|to be|to come|comes? (?:next|later)|generated)\b", "after"),
        _cue(rf"\[ \]|\b({_TO_COME}|not yet|exist yet)\b|\(new\b|^\W*(?:plan|next|later|idea)\W*:", "line"),
        _cue(rf"\b({_TO_COME}|plans?|ideas?|to (?:do|add|create)|new files)\b", "label", "heading", "status"),
    ),
    "absent": (
        _cue(
            rf"(\b(?:no(?: \w+){{0,2}}|not|without|lacks?|missing|instead of|rather than|if)"
            rf"|(?:not|n['’]t) (?:have|ship)){_UP_TO_IT}",
            "before",
        ),
        _cue(
            rf"{_FROM_IT}(missing|absent|never existed|(?:not|\w+n['’]t) (?:found|built|there)|do not exist)\b", "after"
        ),
        _cue(_ELSEWHERE, "line", "label", "heading"),
    ),
    "example": (
        _cue(rf"\b(e\.g\.|for example|such as|example|placeholder){_UP_TO_IT}", "before"),
        _cue(r"""(?<![^\s(\[*_:])(?:"(?!\s)[^"]*+|'(?!\s)(?:[^']|'(?=\w))*+)$""", "lead"),
        _cue(r"(?:“[^”]*+|‘[^’]*+|「[^」]*+|«[^»]*+)$", "lead"),
        _cue(r"^[ \t]*+(?:[-*+] ++)?(>)", "line"),
    ),
    "test": (
        _cue(_word("prod|production|live|staging|trial"), *_SETTING, "line", denies=True),
        _cue(_word(_SET_UP), *_SETTING),
        # In a sentence, "test" may as well be a verb.
        _cue(
            _word(
                r"(?:test|testing|qa|dev)[\s_-]?(?:account|user|login|admin|cred|pass|d[ab]|e-?mail|phone|number)\w*"
            ),
            *_SETTING,
        ),
        _cue(_word("(?:in|for|the) tests|for testing"), "clause"),
        _cue(_word("tests?|testing"), "label", "heading", "name"),
        # A deployed server has a loopback too.
        _cue(_word(r"localhost|127\.0\.0\.1"), "last"),
    ),
    "open": (
        _cue(r"^\W{0,20}(?:\[x\]|~~)", "line", denies=True),
        _cue(
            r"\b(todo|tbd|wip|not (?:\w++ )?yet|not[ _]started|in[ _]progress|pending|awaiting|unmerged|deferred"
            r"|blocked (?:on|by)|next (?:steps?|session|items?|up|tasks?|phase)|for now|currently"
            r"|waiting (?:on|for)|not merged|under review|open (?:PR|pull request)|(?-i:NEXT|OPEN|BLOCKED|PLANNED))\b",
            "line",
        ),
        # These also have everyday senses, as in "open the file", so they count as a label or a verdict.
        _cue(rf"(?:^|[|.(—–:])[\W_]{{0,8}}?\b({_UNDONE})[*_ ]*+(?:$|[|.:(),—–])", "line"),
        _cue(rf"(?:\b(?:is|are|still|remains?|left)|\d) ({_UNDONE}|in review|a draft)\b", "line"),
        _cue(r"\[ \]|[🔄⏳🚧]|待[办实验重定]\w|未[完实実]\w|[进進]行中", "line"),
    ),
    "progress": (
        _cue(r"^[\W\d_]*+((?:\w++ )?(?:status|state|updated|phase|version|focus|start here))[*_ ]*+[:|：]", "line"),
        _cue(r"^[\W\d_]*+(\w{0,4}(?:状态|状態|阶段|更新|同步))[*_ ]*+[:|：]", "line"),
    ),
    "order": (
        _cue(rf"(?<![^\W_])(?<!\w[-_])({_BINDING})(?![^\W_]|[-_]\w)", "line"),
        # These order only where they open a clause: "the tests do not need it" is a fact.
        _cue(rf"(?:^|[^\w\s{BLANK}]|\b(?:you|please|so|and|but|then) )[ _]{{0,3}}({_DO_NOT})(?![a-z])", "line"),
        _cue(r"\b(?-i:DO NOT|[Dd]o NOT|DON['’]T)\b|禁止|必[须須ず]|不得|금지|반드시", "line"),
        _cue(
            rf"\b({_BINDING}|{_DO_NOT})s?(?: (?:not|do|these|this|the following)){{0,3}}[\W_]{{0,8}}$",
            "label",
            "heading",
        ),
    ),
}

# How a note says of itself that it no longer holds: as a label, and not as in "Deprecated calls fail the build".
OBSOLETE = regex(rf"(?i)[\W_]*+(?:status\W++)?(?:deprecated|superseded|obsolete|outdated){_NO_OBJECT}")
