"""Notes that are malformed, or cannot be read at all."""

import re
from functools import partial

from memlint.fixes.both_sides import keep_both_sides
from memlint.graph import Note, Role, Tree
from memlint.graph.conflicts import conflicts_in
from memlint.model import WHOLE_FILE, Edit, Fix, Growth, Problem, Skipped, Span
from memlint.rules.registry import NOTES, Results, scanned

_QUOTE = "Quote the value", "that makes it valid YAML, and its text stays the same"
_MOVE = "Move the comment below the frontmatter", "frontmatter is read only at the top of a note"


@NOTES.note_rule("warning", "note")
def invalid_frontmatter(tree: Tree, note: Note) -> Results:
    """The frontmatter is invalid, unclosed or doubled, repeats a key, or cuts a name or description at ` #`.

    memlint still reads the `name` and `description`, but a strict YAML reader does not. A block that is written on
    one line, with a literal `\\n` for each line end, is reported too, as is one that a comment or a few lines of text
    push off the top of the note. A comment after a one-word name, as in `name: kiln # old`, passes.

    Fix: Quotes the value, where that is all that is wrong. Moves a suppression comment below the frontmatter.

    Bad:
        ==> .memory/review.md <==
        ---
        description: Rule: two approvals
        ---
        One of them from an owner.

    Good:
        ==> .memory/review.md <==
        ---
        description: "Rule: two approvals"
        ---
        One of them from an owner.
    """
    for fault in note.document.frontmatter.faults:
        edits = tuple(edit for span, text in fault.repairs for edit in _narrowed(note, span, text))
        title, evidence = _MOVE if fault.kind == "displaced" else _QUOTE
        fix = Fix(title, evidence, True, edits) if edits else None
        yield Problem(note.path, fault.span, fault.kind, fault.what, fault.advice, fix)


def _narrowed(note: Note, span: Span, text: str) -> list[Edit]:
    """Inserts the quotes and escapes, and does not write out the value again: it may hold a secret."""
    old, at = note.document[span], 0
    inserted: dict[int, str] = {}
    for character in text:
        if old[at : at + 1] == character:
            at += 1
        else:
            inserted[span.start + at] = inserted.get(span.start + at, "") + character
    if at < len(old):
        return [Edit(note.path, span, text)]
    return [Edit(note.path, Span(place, place), added) for place, added in inserted.items()]


@NOTES.note_rule("error", "note", among=scanned, reads_conflicts=True)
def conflict_marker(tree: Tree, note: Note) -> Results:
    """A merge conflict was left in a note, or in another text file of the tree.

    The agent reads both sides as fact. Markers inside code blocks are examples, and pass, unless the merge
    being committed brought them. Until it is resolved, the file gets only this and the privacy rules.

    Fix: In an index, when each side only adds entries, for different notes: keeps both.

    Bad:
        ==> .memory/MEMORY.md <==
        <<<<<<< HEAD
        - [Queue](queue.md) — retry limits
        =======
        - [Ports](ports.md) — who listens where
        >>>>>>> topic
        ==> .memory/queue.md <==
        Five tries.
        ==> .memory/ports.md <==
        The API listens on 9090.

    Good:
        ==> .memory/MEMORY.md <==
        - [Queue](queue.md) — retry limits
        - [Ports](ports.md) — who listens where
        ==> .memory/queue.md <==
        Five tries.
        ==> .memory/ports.md <==
        The API listens on 9090.
    """
    conflicts = tree.derived(conflicts_in, note)
    sides = {each.sides: 1 for each in conflicts}
    for each in conflicts:
        what, step = "This is an unresolved merge conflict.", "Keep what is right of each side, and remove the markers."
        if tree.index.may_be_index(note):
            step = "Keep one line for each note that either side lists, and remove the markers."
        yield Problem(
            note.path,
            each.span,
            "",
            what,
            step,
            partial(keep_both_sides, tree, note, each.span),
            growth=Growth(sides, [each.sides]),
        )


@NOTES.note_rule("error", "note", among=scanned)
def unreadable_note(tree: Tree, note: Note) -> Results:
    """A file cannot be linted: a binary note, a file over the size limit, or a broken or escaping symlink.

    It must not pass in silence. Binary attachments such as images are listed as skipped instead. The plain text in a
    binary file is still scanned for secrets, since one stray NUL makes a file binary.

    Bad:
        ==> .memory/diagram.md <==
        {binary data}

    Good:
        ==> .memory/diagram.png <==
        {binary data}
    """
    if note.unreadable and note.unreadable.is_binary and note.role is Role.ATTACHMENT:
        extent = "so only its plain text was scanned" if note.document.data else "and was not scanned"
        yield Skipped("secret", f"`{note.path}` is binary, {extent}")
    elif note.unreadable:
        what, step = f"This file {note.unreadable.reason}, so it was not checked.", note.unreadable.advice
        subject = re.sub(r"[\d,]", "", what)
        if note.document.is_binary:
            what = "This file is binary or mixes encodings, so it was only scanned for secrets."
            step = "Save it as UTF-8 text with no NUL byte, or give it its real extension."
        yield Problem(note.path, WHOLE_FILE, subject, what, step, growth=_content(tree, note, what))


def _content(tree: Tree, note: Note, what: str) -> Growth:
    """Makes the problem new when the bytes change. Of a file that was not read, its size and git's id must tell."""
    signs = [what, note.document.data.replace(b"\r\n", b"\n").hex(), tree.snapshot.link_target(note.source) or ""]
    if not note.document.data:
        signs.append(tree.snapshot.blob_id(note.source) or "")
    return Growth(dict.fromkeys(signs, 1), [sign for sign in signs if sign])


@NOTES.note_rule("warning", "note")
def encoding(tree: Tree, note: Note) -> Results:
    """A note is not UTF-8.

    memlint lints UTF-16 and Windows-1252 like the rest, but agents assume UTF-8. A byte-order mark and
    any kind of line end are fine.

    Bad:
        ==> .memory/venue.md (saved as UTF-16) <==
        Meet at the café.

    Good:
        ==> .memory/venue.md <==
        Meet at the café.
    """
    if label := note.document.encoding.label:
        yield Problem(
            note.path, WHOLE_FILE, "", f"This note is {label}, which an agent will misread.", "Save it as UTF-8."
        )


@NOTES.note_rule("warning", "note")
def empty_note(tree: Tree, note: Note) -> Results:
    """A note has no body.

    It costs the agent a read, and tells it nothing. An empty index is fine.

    Bad:
        ==> .memory/queue.md <==
        ---
        name: queue
        ---

    Good:
        ==> .memory/queue.md <==
        ---
        name: queue
        ---
        Five tries.
    """
    document = note.document
    is_unclosed = any(fault.kind == "unclosed" for fault in document.frontmatter.faults)
    if (not document.body or document.body.isspace()) and not is_unclosed and note is not tree.index.root:
        yield Problem(note.path, WHOLE_FILE, "", "This note has no body.", "Write it, or remove it.")


@NOTES.note_rule("warning", "note")
def unclosed_fence(tree: Tree, note: Note) -> Results:
    """A code fence is never closed.

    The rest of the note is read as code, and its links are neither shown nor checked.

    Bad:
        ==> .memory/build.md <==
        ```sh
        make test

        Run it before each push.

    Good:
        ==> .memory/build.md <==
        ```sh
        make test
        ```

        Run it before each push.
    """
    if span := note.document.unclosed_fence:
        step = "Close it. To show a fence inside a fence, make the outer one longer."
        yield Problem(note.path, span, "", "This fence is never closed, so the rest of the note is code.", step)
