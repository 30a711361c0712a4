"""The shape of a note: what a team's `[conventions]` ask for, or else what the `mirror` system does."""

import re
from contextlib import suppress
from functools import partial

from memlint import paths
from memlint.detect.hit import sensitive_spans
from memlint.fixes.names import free_name, set_name
from memlint.graph import Note, Privacy, Tree, is_private
from memlint.model import WHOLE_FILE, Fix, Problem, Skipped, Span
from memlint.parse.document import Document
from memlint.parse.spans import SpanSet
from memlint.patterns import regex
from memlint.rules.registry import CONVENTIONS, Focus, Results, in_focus
from memlint.settings.conventions import Value
from memlint.systems.known_names import SHARED_NOTE_TYPES
from memlint.wording import listing

_SLUG = regex(r"[^\W_](?:[\w.-]*[^\W_])?")
_BOOLEANS = {True: ("true", "yes", "on"), False: ("false", "no", "off")}
_MOST_CHOICES = 12
_SECTIONS = {
    name: regex(
        rf"^[ \t>-]*+(?:#{{1,6}}[ \t]+[*_]*{name}\b|[*_]{{2}}{name}\b|{name}[:：])|\*\*{name}(?:[:：]\*\*|\*\*[:：])",
        re.IGNORECASE | re.MULTILINE,
    )
    for name in ("Why", "How to apply")
}
_EXPECTED_KEYS = frozenset(
    ("name", "description", "type", "metadata", "modified", "tier", "expires", "expires_when", "salience", "reviewed")
)


def _required(tree: Tree) -> list[Note]:
    """A memory bank has no entries only because all of it loads, so a team's own rules still hold there."""
    is_bank = tree.profile.loads_every_note and tree.settings.conventions.rules
    return tree.index.listable if is_bank else tree.index.required


def _is_memory(tree: Tree, note: Note) -> bool:
    """Whether a note should have the shape. An index has none, and a private note has a finding of its own."""
    return not tree.index.looks_like_index(note) and not is_private(tree, note)


def _notes_in(tree: Tree, focus: Focus) -> list[Note]:
    return [note for note in in_focus(_required(tree), focus) if _is_memory(tree, note)]


def _unless_applicable(rule: str, tree: Tree) -> Results:
    """A team must not take it for a pass that its table applies to no note."""
    profile = tree.profile
    if rule in tree.settings.conventions.rules and not (profile.requires_entries or profile.loads_every_note):
        yield Skipped(rule, f"only notes that need an index entry are checked, and in `{profile.name}` none does")


@CONVENTIONS.tree_rule("warning", "place")
def missing_field(tree: Tree, focus: Focus) -> Results:
    """A note lacks a required key, or a key has a value that is not allowed.

    `required` and `values` under `[conventions]` say which, and turn this on. With neither, as in `mirror`, a note
    needs a `name` for links, a `description` for the index, and a `type` of feedback, project or reference.

    Fix: Adds a missing `name:` that is required, from the file name.

    Bad:
        ==> .memory/project_queue.md <==
        ---
        description: Retry limits of the job queue
        type: project
        ---
        Five tries.

    Good:
        ==> .memory/project_queue.md <==
        ---
        name: queue
        description: Retry limits of the job queue
        type: project
        ---
        Five tries.
    """
    yield from _unless_applicable("missing-field", tree)
    ours = tree.settings.conventions
    check = _built_in_fields if ours.required is None and ours.values is None else _team_fields
    for note in _notes_in(tree, focus):
        yield from check(tree, note)


def _team_fields(tree: Tree, note: Note) -> Results:
    from memlint.parse.field_values import values_of

    ours, document = tree.settings.conventions, note.document
    for key in ours.required or ():
        if not values_of(document, key):
            choices = listing(ours.choices(key), _MOST_CHOICES, "or")
            step = f"Give it a value in the frontmatter{f': {choices}' * bool(choices)}."
            can_add = key == "name" and not (document.frontmatter.displaced or choices)
            fix = partial(_add_name, tree, note) if can_add else None
            what = f"This note has no `{key}`, which the team requires."
            yield Problem(note.path, WHOLE_FILE, f"missing {key}", what, step, fix, cause=f"missing {key}")
    for key, allowed in (ours.values or {}).items():
        for value, span in values_of(document, key):
            if not any(_is_value(value, each) for each in allowed):
                what = f"The team does not allow `{value}` as `{key}`."
                step = f"Write {listing(ours.choices(key), _MOST_CHOICES, 'or')}."
                subject = f"{key}: {_folded(value)}"
                yield Problem(note.path, span, subject, what, step, cause=subject)


def _folded(text: str) -> str:
    return paths.nfc(" ".join(text.split())).casefold()


def _is_value(written: str, value: Value) -> bool:
    if isinstance(value, bool):
        return written.lower() in _BOOLEANS[value]
    if isinstance(value, str):
        return _folded(written) == _folded(value)
    with suppress(ValueError):
        return float(written) == value
    return False


def _built_in_fields(tree: Tree, note: Note) -> Results:
    document = note.document
    kind, field = document.frontmatter.value("type"), document.frontmatter.field("type")
    values = {"name": document.name, "description": document.description, "type": kind}
    if missing := [key for key, value in values.items() if not value]:
        what = f"This note has no {listing(missing, joiner='or')}."
        step = f"Add {'it' if len(missing) == 1 else 'them'} to the frontmatter."
        fix = None if document.name or document.frontmatter.displaced else partial(_add_name, tree, note)
        yield Problem(note.path, WHOLE_FILE, "missing", what, step, fix)
    if kind and field and kind.lower() not in SHARED_NOTE_TYPES:
        yield Problem(
            note.path,
            field.value_span,
            "type",
            f"`{kind}` is not a type of note.",
            f"Write {listing(SHARED_NOTE_TYPES, joiner='or')}.",
        )


def _slug(note: Note) -> str:
    """Its stem in kebab case, without the type."""
    return re.sub(r"[\W_]+", "-", re.sub(rf"^(?:{'|'.join(SHARED_NOTE_TYPES)})[-_]", "", note.stem.lower())).strip("-")


def _add_name(tree: Tree, note: Note) -> Fix:
    name = free_name(tree, note, _slug(note))
    return Fix(
        f"Add `name: {name}`", "that name is made from the file name", True, (set_name(note, name),), claims=(name,)
    )


@CONVENTIONS.note_rule("warning", "place", among=_required, where=_is_memory)
def note_shape(tree: Tree, note: Note) -> Results:
    """A note lacks its Why or its How to apply.

    Without them it records what happened, and not what to do next time. A bold label or a heading will do. A note of
    `type: reference` needs neither. On in `mirror`.

    Bad:
        ==> .memory/project_queue.md <==
        Jobs get five tries.

    Good:
        ==> .memory/project_queue.md <==
        Jobs get five tries.

        **Why:** The mail relay drops one call in ten.

        **How to apply:** Make every job safe to run twice.
    """
    document = note.document
    if document.frontmatter.value("type").lower() == "reference" or not document.body.strip():
        return
    if missing := [name for name, pattern in _SECTIONS.items() if not pattern.search(document.body)]:
        labels = listing([f"**{name}:**" for name in missing])
        yield Problem(note.path, WHOLE_FILE, "", f"This note has no {' and no '.join(missing)}.", f"Add {labels}.")


@CONVENTIONS.tree_rule("warning", "place")
def file_name(tree: Tree, focus: Focus) -> Results:
    """A note's file is not named as the team names them.

    `file-names` under `[conventions]` gives the patterns, and turns this on. Without it, as in `mirror`, the name is
    `<type>_<slug>.md`: the note's `type`, and a slug in lower case.

    Bad:
        ==> .memory/Queue Notes.md <==
        Five tries.

    Good:
        ==> .memory/project_queue.md <==
        Five tries.
    """
    yield from _unless_applicable("file-name", tree)
    ours = tree.settings.conventions
    for note in _notes_in(tree, focus):
        if ours.file_names is None:
            yield from _built_in_name(tree, note)
        elif not ours.accepts_name(tree.root, note.inner_path):
            what = f"This file's name does not fit the team's patterns: {listing(ours.file_names, _MOST_CHOICES)}."
            step = "Rename it; `memlint --propose --rename` keeps the links working."
            yield Problem(note.path, WHOLE_FILE, "", what, step, cause="file-names")


def _built_in_name(tree: Tree, note: Note) -> Results:
    types = [each.lower() for each in tree.settings.conventions.choices("type")] or list(SHARED_NOTE_TYPES)
    kind = note.document.frontmatter.value("type").lower()
    prefixes = [f"{each}_" for each in ([kind] if kind in types else types)]
    fits = any(note.stem.startswith(each) and _SLUG.fullmatch(note.stem, len(each)) for each in prefixes)
    if not fits or note.stem != note.stem.lower():
        wanted = f"{'project_' if 'project_' in prefixes else prefixes[0]}{_slug(note)}.md"
        step = f"Rename it to `{wanted}`; `memlint --propose --rename` keeps the links working."
        yield Problem(note.path, WHOLE_FILE, "", "This file is not named `<type>_<slug>.md`.", step)


@CONVENTIONS.note_rule("info", "place", among=_required, where=_is_memory)
def extra_field(tree: Tree, note: Note) -> Results:
    """The frontmatter has a key other than `name`, `description` and `type`.

    `modified`, the lifecycle keys and those in `[conventions]` pass. On in `mirror`.

    Bad:
        ==> .memory/project_queue.md <==
        ---
        type: project
        mood: hopeful
        ---
        Five tries.

    Good:
        ==> .memory/project_queue.md <==
        ---
        type: project
        ---
        Five tries.
    """
    expected = _EXPECTED_KEYS | {key.partition(".")[0] for key in tree.settings.conventions.frontmatter_keys}
    for field in note.document.frontmatter.fields:
        has_own_rule = field.key == "originsessionid" and "session-id" in tree.settings.enabled
        if field.parent in ("", "metadata") and field.key not in expected and not has_own_rule:
            key = note.document[field.key_span]
            yield Problem(
                note.path,
                field.key_span,
                field.key,
                f"`{key}` is not one of a note's keys.",
                "Remove it.",
                cause=field.key,
            )


@CONVENTIONS.tree_rule("warning", "note")
def forbidden_text(tree: Tree, focus: Focus) -> Results:
    """A note or an index holds a phrase that the team forbids.

    `forbidden` under `[conventions]` gives each phrase and the reason to show, and turns this on. Whole words match, in
    any case, in prose, code and frontmatter. A phrase is no secret; for those there is `denied-term`.

    Bad:
        ==> .memlint.toml <==
        [conventions]
        forbidden = { "npm install" = "Use pnpm." }
        ==> .memory/setup.md <==
        Run `npm install` first.

    Good:
        ==> .memlint.toml <==
        [conventions]
        forbidden = { "npm install" = "Use pnpm." }
        ==> .memory/setup.md <==
        Run `pnpm install` first.
    """
    if not (reasons := tree.settings.conventions.forbidden):
        if "forbidden-text" in tree.settings.named:
            yield Skipped("forbidden-text", "the config has no `forbidden` under `[conventions]`")
        return
    from memlint.detect.phrases import find_phrases

    for note in in_focus(tree.live, focus):
        document = note.document
        if not (found := find_phrases(document.text, reasons)):
            continue
        # To name a phrase inside a secret would give away a part of it.
        secrets = sensitive_spans(tree.derived(Privacy).hits(note))
        exempt = SpanSet([*secrets, *(comment.span for comment in document.suppressions)])
        for start, end, phrase in found:
            if not any(exempt.overlapping(start, end)) and not _joins_blocks(document, Span(start, end)):
                what, step = f"The team forbids `{phrase}`.", reasons[phrase] or "Reword or remove it."
                yield Problem(note.path, Span(start, end), _folded(phrase), what, step, cause=phrase)


def _joins_blocks(document: Document, span: Span) -> bool:
    """Whether a line end in a match is more than wrapping: it ends a heading, a line of code or a key's value."""
    return "\n" in document[span] and (
        span.start in document.outline.verbatim_blocks
        or any(span.overlaps(*heading.span) for heading in document.outline.headings)
        or any(span.overlaps(*field.key_span) for field in document.frontmatter.fields)
    )
