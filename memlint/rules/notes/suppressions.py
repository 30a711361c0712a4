"""Suppression comments that silence nothing."""

from collections.abc import Collection, Iterator

from memlint.fixes.rewrite import whole_lines
from memlint.graph import Note, Tree
from memlint.model import Edit, Fix, Problem, Span
from memlint.parse.document import Document
from memlint.parse.suppressions import DIRECTIVES, Suppression
from memlint.rules.registry import FAMILIES, NOTES, RULES, Rule, Usage
from memlint.wording import close_match


@NOTES.audit_rule("warning", is_situational=True)
def unused_suppression(tree: Tree, usage: Usage) -> Iterator[Problem]:
    """A suppression comment names no known rule, or silences nothing.

    Left in place, it hides the next real finding there. A rule that did not run is not judged.

    Fix: Removes the comment, or the one rule in it. Where that rule reports the note as a whole, writes `ignore-file`
    instead, which is unsafe for a privacy rule.

    Bad:
        ==> .memory/queue.md <==
        Five tries. <!-- memlint: ignore dangling-wikilink -->

    Good:
        ==> .memory/queue.md <==
        Five tries, as in [[the-old-system]]. <!-- memlint: ignore dangling-wikilink -->
    """
    for note in tree.live:
        for comment in note.document.suppressions:
            yield from _unused_parts(note, comment, usage)


def _unused_parts(note: Note, comment: Suppression, usage: Usage) -> Iterator[Problem]:
    if comment.directive not in DIRECTIVES or not comment.rules:
        step = "Write `<!-- memlint: ignore RULE -->` or `<!-- memlint: ignore-file RULE -->`."
        fix = _removal(note, comment, None) if comment.directive in DIRECTIVES else None
        yield Problem(note.path, comment.span, "", "This comment silences nothing.", step, fix)
        return
    names = (*RULES, *FAMILIES)
    for at, (name, span) in enumerate(comment.rules):
        if name not in names:
            what = f"`{name}` is not a rule."
            match = close_match(name, names)
            step = f"Did you mean `{match}`? If not, remove it." if match else "See `--list-rules`, or remove it."
        elif (note.path, comment.span, name) in usage.used:
            continue
        elif rule := _about_whole_note(note, name, usage):
            what = f"`{rule.id}` is about the whole note, and `ignore` silences only one line."
            step = f"Write `<!-- memlint: ignore-file {rule.id} -->`."
            yield Problem(note.path, span, name, what, step, _widening(note, comment, at, rule))
            continue
        elif _was_judged(name, usage.ran):
            what, step = f"`{name}` found nothing to silence here.", "Remove it."
        else:
            continue
        yield Problem(note.path, span, name, what, step, _removal(note, comment, at))


def _about_whole_note(note: Note, name: str, usage: Usage) -> Rule | None:
    """The rule of this id or family that reports the note as a whole."""
    named = (rule for rule in RULES.values() if name in (rule.id, rule.family) and rule.id in usage.ran)
    return next((rule for rule in named if (note.path, rule.id) in usage.whole), None)


def _widening(note: Note, comment: Suppression, at: int, rule: Rule) -> Fix:
    """The comment's other rules keep their one line."""
    document, start = note.document, comment.span.start
    if len(comment.rules) == 1:
        directive_end = start + document[comment.span].lower().index("ignore") + len("ignore")
        edits = (Edit(note.path, Span(directive_end, comment.rules[0][1].end), f"-file {rule.id}"),)
    else:
        gap = "\n" + document.text[document.lines.around(start).start : start] if comment.alone else " "
        name = _with_separator([span for _, span in comment.rules], at)
        own = f"<!-- memlint: ignore-file {rule.id} -->{gap}{document.text[start : name.start]}"
        edits = (Edit(note.path, Span(start, name.end), own),)
    evidence = "only that silences a finding about the whole note"
    if rule.guards_privacy:
        evidence += ", but it turns a privacy rule off for all of it"
    return Fix(f"Write `ignore-file {rule.id}`", evidence, not rule.guards_privacy, edits)


def _was_judged(name: str, ran: Collection[str]) -> bool:
    if name in RULES:
        return name in ran and not RULES[name].is_situational
    family = [rule for rule in RULES.values() if rule.family == name]
    return any(rule.id in ran for rule in family) and all(rule.id in ran for rule in family if rule.on_by_default)


def _removal(note: Note, comment: Suppression, at: int | None) -> Fix:
    """Removes the comment's rule number `at`, or the whole comment if it has no other."""
    if at is not None and len(comment.rules) > 1:
        span = _with_separator([span for _, span in comment.rules], at)
    elif comment.alone:
        span = whole_lines(note.document, comment.span)
    else:
        span = _with_spacing(note.document, comment.span)
    return Fix("Remove the unused suppression", "it silences nothing", True, (Edit(note.path, span, ""),))


def _with_separator(names: list[Span], at: int) -> Span:
    if at + 1 < len(names):
        return Span(names[at].start, names[at + 1].start)
    return Span(names[at - 1].end, names[at].end)


def _with_spacing(document: Document, comment: Span) -> Span:
    """A comment within a line, and the spaces that it would leave over."""
    line_start = document.lines.around(comment.start).start
    before, after = document.text[line_start : comment.start], document.text[comment.end : comment.end + 1]
    if not before.strip():
        return Span(comment.start, comment.end + (after == " "))
    if after in ("", " ", "\n"):
        return Span(line_start + len(before.rstrip()), comment.end)
    return comment
