"""The shape that the `mirror` system asks of every note."""

import re
from functools import partial

from memlint.fixes.names import free_name, set_name
from memlint.graph import Note, Tree, is_private
from memlint.model import WHOLE_FILE, Fix, Problem
from memlint.patterns import regex
from memlint.rules.registry import CONVENTIONS, Results
from memlint.systems.known_names import SHARED_NOTE_TYPES
from memlint.wording import listing

_FILE_STEM = regex(rf"({'|'.join(SHARED_NOTE_TYPES)})_[^\W_](?:[\w.-]*[^\W_])?")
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
    return tree.index.required


def _is_memory(tree: Tree, note: Note) -> bool:
    """Whether a note should have the shape. An index has none, and a private note has a finding of its own."""
    return not tree.index.looks_like_index(note) and not is_private(tree, note)


@CONVENTIONS.note_rule("warning", "place", among=_required, where=_is_memory)
def missing_field(tree: Tree, note: Note) -> Results:
    """A note has no `name` or `description`, or its `type` is not feedback, project or reference.

    Links use the name, the index uses the description, and the type says how to weigh the note. On in `mirror`.

    Fix: Adds a missing `name:`, from the file name.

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
    document = note.document
    kind, field = document.frontmatter.value("type"), document.frontmatter.field("type")
    missing = [
        key
        for key, value in (("name", document.name), ("description", document.description), ("type", kind))
        if not value
    ]
    if missing:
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


@CONVENTIONS.note_rule("warning", "place", among=_required, where=_is_memory)
def file_name(tree: Tree, note: Note) -> Results:
    """A note's file is not named `<type>_<slug>.md`.

    The prefix is the note's `type`, and the slug is in lower case. On in `mirror`.

    Bad:
        ==> .memory/Queue Notes.md <==
        Five tries.

    Good:
        ==> .memory/project_queue.md <==
        Five tries.
    """
    kind, match = note.document.frontmatter.value("type").lower(), _FILE_STEM.fullmatch(note.stem)
    if not match or note.stem != note.stem.lower() or (kind in SHARED_NOTE_TYPES and match[1] != kind):
        wanted = f"{kind if kind in SHARED_NOTE_TYPES else 'project'}_{_slug(note)}.md"
        step = f"Rename it to `{wanted}`; `memlint --propose --rename` keeps the links working."
        yield Problem(note.path, WHOLE_FILE, "", "This file is not named `<type>_<slug>.md`.", step)


@CONVENTIONS.note_rule("info", "place", among=_required, where=_is_memory)
def extra_field(tree: Tree, note: Note) -> Results:
    """The frontmatter has a key other than `name`, `description` and `type`.

    `modified` and the lifecycle keys pass. On in `mirror`.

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
    for field in note.document.frontmatter.fields:
        has_own_rule = field.key == "originsessionid" and "session-id" in tree.settings.enabled
        if field.parent in ("", "metadata") and field.key not in _EXPECTED_KEYS and not has_own_rule:
            key = note.document[field.key_span]
            yield Problem(
                note.path,
                field.key_span,
                field.key,
                f"`{key}` is not one of a note's keys.",
                "Remove it.",
                cause=field.key,
            )
