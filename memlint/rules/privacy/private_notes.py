"""Notes and index lines that are marked private."""

from collections import Counter
from functools import partial

from memlint import doubts
from memlint.fixes.retire import entry_removals, links_left
from memlint.fixes.rewrite import unlink, whole_lines
from memlint.graph import Note, Privacy, Tree
from memlint.model import Edit, Fix, Growth, Problem, Span
from memlint.rules.registry import PRIVACY, Focus, Results, scanned

_IF_LOCAL = "Untrack it with `git rm --cached`, and add the folder to .gitignore."
_IF_SHARED = "Move it to the agent's private memory; if it is shared on purpose, ignore `private-note` in the config."


@PRIVACY.note_rule("error", "place", among=scanned, published_only=True, judges_whole_note=True)
def private_note(tree: Tree, note: Note) -> Results:
    """A note that is marked private is in a published tree.

    `type: user`, `visibility: private`, `private: true` and a harness-only marker all mark a note, and so does being a
    tracked file of `.claude/agent-memory-local/`. With `--since`, it is new again whenever the note gains text.
    Outside `.memory/` and `mirror`, `type: user` alone is a warning, since teams share such notes on purpose.

    Fix: Removes the note and its index entry. Unsafe, unless `--harness` shows that the private folder has the same
    bytes.

    Bad:
        ==> .memory/tone.md <==
        ---
        type: user
        ---
        Prefers short answers.

    Good:
        ==> .memory/tone.md <==
        ---
        type: project
        ---
        Release notes are short.
    """
    if not (marker := tree.derived(Privacy).marker_of(note)):
        return
    what, words = f"This note {marker.reason}, but it is in a published tree.", Counter(note.document.text.split())
    step = "Move it to the agent's private memory; if it may be shared, remove the marker."
    problem = Problem(
        note.path, marker.span, "", what, step, partial(_removal, tree, note), growth=Growth(words, words)
    )
    if tree.facts.is_local_memory:
        yield problem._replace(advice=_IF_LOCAL, cause=tree.root)
    elif marker.is_hint and not tree.derived(Privacy).is_public_copy:
        yield problem._replace(advice=_IF_SHARED, doubts=[doubts.SHARED_ON_PURPOSE])
    else:
        yield problem


def _removal(tree: Tree, note: Note) -> Fix:
    harness = tree.facts.harness
    copy = harness.notes.get(note.inner_path) if harness else None
    is_kept = copy is not None and copy.data == note.document.data
    edits = [] if tree.facts.is_local_memory else entry_removals(tree, note)
    links = [] if tree.facts.is_local_memory else links_left(tree, note.path, edits)
    edits += [edit for source, reference in links for edit in unlink(source, reference)]
    evidence = "it must not be published, but save its text first, since no other copy is known"
    if is_kept:
        evidence = "the private folder has an identical copy"
    title = "Remove this private note" + (", and turn links to it into text" if links else "")
    return Fix(title, evidence, is_kept and not links, tuple(edits), removals=(note.path,))


@PRIVACY.tree_rule("error", "listing", published_only=True)
def private_index_line(tree: Tree, focus: Focus) -> Results:
    """A published index has a line that is marked `(harness only)`.

    The line was copied from the agent's private index, and its summary gives the private note away.

    Fix: Removes the line.

    Bad:
        ==> .memory/MEMORY.md <==
        - [Queue](queue.md) — retry limits
        - [Hours](hours.md) — away on Fridays (harness only)
        ==> .memory/queue.md <==
        Five tries.

    Good:
        ==> .memory/MEMORY.md <==
        - [Queue](queue.md) — retry limits
        ==> .memory/queue.md <==
        Five tries.
    """
    for path, markers in tree.derived(Privacy).private_lines.items():
        document = tree.files[path].document
        for passage, marker in {document.layout.passage_at(span.start): span for span in markers}.items():
            edit = Edit(path, whole_lines(document, Span(passage.span.start, passage.end)), "")
            fix = Fix(
                "Remove the harness-only line", "it is marked as private, and this index is published", True, (edit,)
            )
            what = "This line is marked harness-only, but the index is published."
            yield Problem(
                path,
                marker,
                " ".join(document[passage.span].split()),
                what,
                "Remove the line; it belongs in the private index.",
                fix,
            )
