"""Values that must not be published."""

import re
from collections.abc import Callable
from functools import partial

from memlint import detect, doubts, paths
from memlint.detect.hit import REDACTED
from memlint.graph import Note, Privacy, Tree
from memlint.model import WHOLE_FILE, Edit, Fix, Problem, Related, Skipped, Span
from memlint.parse.document import Document
from memlint.parse.encoding import has_stray_bytes
from memlint.patterns import regex
from memlint.rules.privacy.harmless import value_doubts
from memlint.rules.registry import PRIVACY, Focus, Results, in_focus, scanned
from memlint.wording import listing

_QUOTE_REACH = 2000
# Of one password's other places: how many a finding points at, and how many its fix redacts.
_MOST_RELATED = 20
_MOST_REDACTED = 1000
# Of macOS or Windows. A Linux home may be a server's or a container's.
_DESKTOP_HOME = regex(r"(?:/System/Volumes/Data|/[a-z])?/Users/|[A-Za-z]:[\\/]")
_AFTER_FLAG = regex(r"(?<!\S)--?[A-Za-z][\w-]*+\s++$")
_SESSION_ID = regex(r"originSessionId[\"']?[ \t]*:[ \t]*[\"']?([\w-]+)", re.IGNORECASE)

Repair = Callable[[Note, detect.Hit], Fix | None]


def _reported(tree: Tree, note: Note, rule: str, what: str, step: str, repair: Repair | None = None) -> Results:
    """`what` has `{}` for the kind of thing found. The value is the subject, so that a replaced one is new."""
    privacy = tree.derived(Privacy)
    for hit in privacy.hits(note):
        if hit.rule == rule:
            span, said = Span(hit.start, hit.end), what.format(_a(hit.label))
            value = note.document[span]
            reasons = list(value_doubts(tree, note, hit))
            fix = partial(repair or partial(_redaction, False), note, hit)
            problem = Problem(note.path, span, value, said, step, fix, doubts=reasons, cause=value)
            is_spread = rule == "password" and not tree.snapshot.is_base
            yield _with_recurrences(tree, note, hit, problem) if is_spread else problem
    for hit in privacy.name_hits.get(note.path, ()):
        if hit.rule == rule:
            in_name = f"The name of this file holds {_a(hit.label)}."
            yield Problem(note.path, WHOLE_FILE, note.path[hit.start : hit.end], in_name, f"Rename the file. {step}")


def _with_recurrences(tree: Tree, note: Note, hit: detect.Hit, problem: Problem) -> Problem:
    """Names the other places of the value, and redacts it there too: once the keyword has gone, nothing finds them."""
    from memlint.rules.privacy.recurrences import Recurrences

    places = tree.derived(Recurrences).of(problem.subject)
    others = [each for each in places[: _MOST_RELATED + 1] if each != (note, problem.span)][:_MOST_RELATED]
    if not others:
        return problem

    def advice() -> str:
        lines = [each.place(span.start) for each, span in others[:3]]
        rest = len(places) - 1 - len(lines)
        where = listing(list(dict.fromkeys(lines))) + (f", and in {rest:,} more" if rest > 0 else "")
        return f"{problem.next_step()} The same value is at {where}."

    def fix() -> Fix:
        own = _redaction(False, note, hit)
        if len(places) > _MOST_REDACTED:
            return own
        edits = [_redacted(each, span) for each, span in places if not (each.shared or each.unreadable)]
        edits = list(dict.fromkeys([*edits, *own.edits]))
        return own._replace(title=f"{own.title} in {len(edits):,} places", edits=tuple(edits)) if edits[1:] else own

    related = tuple(Related(each.path, span.start, "the same value") for each, span in others)
    return problem._replace(advice=advice, fix=fix, related=related)


def _a(label: str) -> str:
    return f"{'an' if label[0].lower() in 'aeio' or label.startswith(('SS', 'HT', 'RS', 'npm')) else 'a'} {label}"


def _redacted(note: Note, span: Span) -> Edit:
    text, (start, end) = note.document.text, span
    # An unquoted YAML value that starts with `[` is a list.
    fields = note.document.frontmatter.fields
    opens_value = any(each.plain and each.value_span.start == start and each.value_span.end > end for each in fields)
    would_be_link = text[end : end + 1] in ("(", ":") and text[start - 1 : start] != ":"
    return Edit(note.path, span, REDACTED.strip("[]") if opens_value or would_be_link else REDACTED)


def _has_binary_data(document: Document) -> bool:
    """Whether more than a stray NUL makes it binary."""
    return document.is_binary and has_stray_bytes(document.encoding.decode(document.data))


def _redaction(safe: bool, note: Note, hit: detect.Hit) -> Fix:
    document = note.document
    evidence = f"it has the format of {_a(hit.label)}" if safe else f"it looks like {_a(hit.label)}"
    cautions = ("redacting does not revoke: rotate what was here",) if hit.rule in ("secret", "password") else ()
    edits = (_redacted(note, Span(hit.start, hit.end)),)
    is_mixed = safe and (document.derived(_has_binary_data) or (document.byte_view and hit not in document.hits))
    fix = Fix(f"Redact the {hit.label}", evidence, safe, edits, cautions=cautions)
    return doubts.doubted(fix, [doubts.MAY_DAMAGE] if is_mixed else [])


@PRIVACY.note_rule("error", "note", among=scanned)
def secret(tree: Tree, note: Note) -> Results:
    """A token, private key, JWT, webhook or credential in a URL.

    Found by its own format, anywhere in the tree: prose, code, comments, frontmatter, file names, archived notes and
    other text files. Placeholders and vendors' published examples pass. A secret that was ever committed must be
    rotated, since git keeps it. A password in a URL to a loopback or dotless host is only a warning, unless the note
    speaks of production or staging there.

    Fix: Replaces it with `[REDACTED]`.

    Bad:
        ==> .memory/ci.md <==
        The bot logs in with {a GitHub token}.

    Good:
        ==> .memory/ci.md <==
        The bot logs in with the token in $BOT_TOKEN.
    """
    step = "Remove it and rotate it; say where it is kept instead."
    return _reported(tree, note, "secret", "This is {}.", step, partial(_redaction, True))


@PRIVACY.note_rule("error", "note", among=scanned)
def password(tree: Tree, note: Note) -> Results:
    """A literal password or key in an assignment, a table, a command or a sentence.

    Placeholders, variables, type names, counts and stock defaults pass. In a test or a local set-up it is only a
    warning, as is one that the same line gives as the user's name. Unless the value is an ordinary word, the
    finding names the other places in the tree where it stands.

    Fix: Unsafe: replaces it with `[REDACTED]`, in those places too.

    Bad:
        ==> .memory/staging.md <==
        The admin password is {a password} on staging.

    Good:
        ==> .memory/staging.md <==
        The admin password is in the team vault.
    """
    step = "Remove it and change it; say where it is kept instead."
    return _reported(tree, note, "password", "This looks like {}.", step)


@PRIVACY.note_rule("error", "note", published_only=True, among=scanned)
def email_address(tree: Tree, note: Note) -> Results:
    """A person's email address.

    Example domains, `noreply`, role addresses and `git@` pass. List addresses that may be published under `allow`.
    A commit author's own, a test account's and one that is called an example are only warnings.

    Fix: Unsafe: replaces it with `[REDACTED]`.

    Bad:
        ==> .memory/billing.md <==
        Invoices go to {a person's email address}.

    Good:
        ==> .memory/billing.md <==
        Invoices go to the finance team.
    """
    step = "Name the role instead, or add the address to `allow` in the config."
    return _reported(tree, note, "email-address", "This is a person's email address.", step)


@PRIVACY.note_rule("error", "note", published_only=True, among=scanned)
def phone_number(tree: Tree, note: Note) -> Results:
    """A valid phone number.

    Dates, versions and ids pass. Ranges kept for fiction do not, since they cannot be told apart everywhere.
    In a test or a local set-up it is only a warning.

    Fix: Unsafe: replaces it with `[REDACTED]`.

    Bad:
        ==> .memory/on-call.md <==
        At night, call +44 20 7946 0321.

    Good:
        ==> .memory/on-call.md <==
        At night, page the on-call rota.
    """
    step = "Remove it, or add it to `allow` in the config."
    return _reported(tree, note, "phone-number", "This is a phone number.", step)


@PRIVACY.note_rule("error", "note", published_only=True, among=scanned)
def personal_id(tree: Tree, note: Note) -> Results:
    """A card number, IBAN or national id that passes its checksum.

    Published test numbers pass.

    Fix: Unsafe: replaces it with `[REDACTED]`.

    Bad:
        ==> .memory/billing.md <==
        The hosting bill goes on card {a card number}.

    Good:
        ==> .memory/billing.md <==
        The hosting bill goes on the company card.
    """
    step = "Remove it; if it is a test number, add it to `allow` in the config."
    return _reported(tree, note, "personal-id", "This looks like {}.", step)


@PRIVACY.note_rule("warning", "note", published_only=True, among=scanned)
def home_path(tree: Tree, note: Note) -> Results:
    """A path into someone's home folder.

    It gives away an account name, and is wrong on every other machine. Generic accounts such as `runner` pass.
    Outside `.memory/` and `mirror` it is info, and its fix is unsafe.

    Fix: Writes `~` for a macOS or Windows home that starts an unquoted word of prose or a code span. Unsafe: `~` for a
    Linux home, which may be a server's or a container's; in a command or a code block, replaces the account name.

    Bad:
        ==> .memory/tools.md <==
        The linter is in `/Users/{an account}/bin`.

    Good:
        ==> .memory/tools.md <==
        The linter is in `~/bin`.
    """
    step = "Write `~`, or a path from the repository root."
    return _reported(tree, note, "home-path", "This path names someone's home folder.", step, _shorten_home)


def _shorten_home(note: Note, hit: detect.Hit) -> Fix:
    span = Span(hit.start, hit.end)
    value = note.document[span]
    if re.match(r"/(?!mnt/)|[A-Za-z]:[\\/]", value) and _stands_alone(note, span):
        fix = Fix(
            "Write `~` for the home folder", "for its owner, that is the same path", True, (Edit(note.path, span, "~"),)
        )
        fix = doubts.doubted(fix, [] if _DESKTOP_HOME.match(value) else [doubts.SERVERS_HOME])
        return doubts.doubted(fix, [doubts.SLUG_BESIDE] if _has_slug_beside(note, span) else [])
    start, end = detect.home_account(value)
    edit = Edit(note.path, Span(hit.start + start, hit.start + end), "user")
    return Fix(
        "Replace the account name with `user`",
        "`~` may not work here, so this only hides the name, and the path will no longer work as written",
        False,
        (edit,),
    )


def _has_slug_beside(note: Note, span: Span) -> bool:
    document = note.document
    line = document.lines.around(span.start)
    near = Span(max(line.start, span.start - _QUOTE_REACH), min(line.end, span.end + _QUOTE_REACH))
    return re.sub(r"\W", "-", document[span]) in document[near]


def _stands_alone(note: Note, span: Span) -> bool:
    """Whether a path starts a code span or an unquoted word of prose, and so is no program's argument or setting."""
    document, text = note.document, note.document.text
    if not paths.is_markdown(note.path) or span.start in document.outline.verbatim_blocks:
        return False
    if span.start < document.frontmatter.end:
        field = document.frontmatter.field("description")
        if not field or field.value_span == span or document.frontmatter.key_at(text, span.start) != "description":
            return False
    if code := document.outline.verbatim.at(span.start):
        return span.start - code.start <= 3 and set(text[code.start : span.start]) == {"`"}
    before = text[max(document.lines.around(span.start).start, span.start - _QUOTE_REACH) : span.start]
    is_quoted = before.count('"') % 2 or len(re.findall(r"(?<![A-Za-z])'|'(?![A-Za-z])", before)) % 2
    return (not before or before[-1].isspace()) and not is_quoted and not _AFTER_FLAG.search(before)


@PRIVACY.tree_rule("error", "note", published_only=True, is_situational=True)
def denied_term(tree: Tree, focus: Focus) -> Results:
    """A term from `denied-terms-file`.

    For names that must never be published, such as clients and code names. The file has one term a line, and is kept
    outside the repository. Terms match as whole words in any letter case, and are masked in every output.

    Fix: Unsafe: replaces it with `[REDACTED]`.

    Bad:
        ==> .memlint.toml <==
        denied-terms-file = "../denied.txt"
        ==> ../denied.txt <==
        Blue Heron
        ==> .memory/roadmap.md <==
        The export is for Blue Heron.

    Good:
        ==> .memlint.toml <==
        denied-terms-file = "../denied.txt"
        ==> ../denied.txt <==
        Blue Heron
        ==> .memory/roadmap.md <==
        The export is for a client.
    """
    if tree.facts.denied_terms is None and tree.settings.denied_terms_file:
        yield Skipped("denied-term", f"`{tree.settings.denied_terms_file}` does not exist on this machine")
    if not tree.facts.denied_terms:
        return
    for note in in_focus(tree.scanned, focus):
        yield from _reported(tree, note, "denied-term", "This is a denied term.", "Reword it.")


@PRIVACY.note_rule("error", "note", among=scanned)
def hidden_text(tree: Tree, note: Note) -> Results:
    """Characters that an agent reads and a reviewer cannot see.

    Unicode tag characters can carry whole instructions, bidi overrides reorder what is shown, and zero-width characters
    inside a word defeat a search. Emoji, flags and scripts that need joiners pass.

    Fix: Strips them.

    Bad:
        ==> .memory/style.md <==
        Keep commits small.{invisible tag characters}

    Good:
        ==> .memory/style.md <==
        Keep commits small.
    """
    what = "There are invisible characters here, which an agent reads and a reviewer does not."
    return _reported(tree, note, "hidden-text", what, "Remove them, and find out where they came from.", _strip)


def _strip(note: Note, hit: detect.Hit) -> Fix:
    return Fix(
        "Strip the invisible characters",
        "the visible text stays the same",
        True,
        (Edit(note.path, Span(hit.start, hit.end), ""),),
    )


@PRIVACY.note_rule("info", "note", on_by_default=False, published_only=True, among=scanned)
def ip_address(tree: Tree, note: Note) -> Results:
    """A public IP address.

    It may locate a server or a person. Private, loopback and documentation ranges and well-known resolvers pass.

    Bad:
        ==> .memory/hosts.md <==
        Staging is at {a public address}.

    Good:
        ==> .memory/hosts.md <==
        Staging is at the address in the inventory.
    """
    for hit in detect.find_ip_addresses(note.document.text):
        value = note.document.text[hit.start : hit.end]
        if not tree.settings.allows(value):
            step = "Name the host instead, or add the address to `allow` in the config."
            yield Problem(note.path, Span(hit.start, hit.end), value, "This is a public IP address.", step, cause=value)


@PRIVACY.note_rule("info", "note", on_by_default=False, published_only=True, among=scanned)
def session_id(tree: Tree, note: Note) -> Results:
    """An `originSessionId` key.

    It ties a published note to a private session transcript. On in `mirror`.

    Bad:
        ==> .memory/queue.md <==
        ---
        originSessionId: 5f0c-77aa
        ---
        Five tries.

    Good:
        ==> .memory/queue.md <==
        Five tries.
    """
    for match in _SESSION_ID.finditer(note.document.text, 0, note.document.frontmatter.end):
        if not tree.settings.allows(match[1]):
            yield Problem(
                note.path, Span(*match.span()), match[1], "This key names a private session.", "Remove it.", cause="key"
            )
