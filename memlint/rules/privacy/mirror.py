"""Compares a published tree with the agent's private copy of it."""

from collections.abc import Iterator
from functools import partial
from typing import TYPE_CHECKING

from memlint import paths
from memlint.fixes.retire import entry_removals
from memlint.graph import Note, Privacy, Role, Tree, is_private
from memlint.graph.facts import Harness
from memlint.graph.index import ROOT_NAMES
from memlint.graph.markers import private_marker
from memlint.model import WHOLE_FILE, Edit, Fix, NewFile, Problem, Skipped, Span, Withheld
from memlint.parse.document import Document
from memlint.rules.registry import PRIVACY, Focus, Results

if TYPE_CHECKING:
    from memlint.rules.privacy.newer_copy import Newer

# The keys that the harness writes, and the one that `--confirm` does.
_BOOKKEEPING = frozenset(("modified", "originsessionid", "node_type", "metadata", "reviewed"))


@PRIVACY.tree_rule("error", "tree", published_only=True, is_situational=True, needs_harness=True)
def mirror_drift(tree: Tree, focus: Focus) -> Results:
    """A note differs between `.memory/` and the agent's private copy, or is missing from one of them.

    It runs with `--harness`. Private notes, the indexes, `reviewed`, and keys that the harness writes (`modified`,
    `originSessionId`, `node_type`) do not count. The newer copy is told by `modified`, else by commit or file time.

    Fix: Unsafe: takes the private copy, unless it holds a privacy finding; removes a note that the private folder
    lacks.

    Bad:
        $ memlint --harness ../private
        ==> .memory/queue.md <==
        Five tries.
        ==> ../private/queue.md <==
        Three tries.

    Good:
        $ memlint --harness ../private
        ==> .memory/queue.md <==
        Three tries.
        ==> ../private/queue.md <==
        Three tries.
    """
    if tree.facts.harness:
        yield from _drifts(tree, tree.facts.harness)
    elif tree.facts.harness_absence:
        yield Skipped("mirror-drift", tree.facts.harness_absence)
    elif tree.profile.expects_harness or "mirror-drift" in tree.settings.named:
        yield Skipped("mirror-drift", "it needs `--harness DIR` or `--harness auto`")


def _drifts(tree: Tree, harness: Harness) -> Iterator[Problem]:
    public = {paths.nfc(note.inner_path): note for note in tree.files.values()}
    for name, copy in harness.notes.items():
        path, note = paths.join(tree.root, name), public.get(name)
        theirs = f"`{harness.shown}/{name}`"
        is_marked = name in harness.marked_private or private_marker(copy) or tree.settings.excludes(path)
        if note and is_private(tree, note):
            continue
        if is_marked:
            if note and note.role is Role.LIVE:
                what = f"`{note.path}` is published, but the agent's copy, {theirs}, is marked private."
                yield Problem(note.path, WHOLE_FILE, "private", what, "Remove the published copy, or the marker.")
        elif note is None:
            what = f"The agent's private folder has {theirs}, and there is no `{path}`."
            step = "Copy it here, or mark its line `(harness only)` in the private index."
            yield Problem(path, WHOLE_FILE, "missing", what, step, partial(_copy, tree, path, copy))
        elif note.role is Role.LIVE and not tree.index.is_index(note) and _substance(note.document) != _substance(copy):
            from memlint.rules.privacy.newer_copy import newer_copy

            what = f"`{note.path}` differs from the agent's private copy, {theirs}."
            newer = newer_copy(tree, note, copy, harness.saved[name])
            fix = partial(_copy, tree, note.path, copy, newer)
            yield Problem(note.path, WHOLE_FILE, "differs", what, _direction(newer), fix)
    for note in tree.live:
        is_index = tree.index.is_index(note) or note.inner_path.lower() in (*ROOT_NAMES, "readme.md")
        if paths.nfc(note.inner_path) not in harness.notes and not is_private(tree, note) and not is_index:
            what = f"`{note.path}` has no private copy at `{harness.shown}/{note.inner_path}`."
            yield Problem(
                note.path, WHOLE_FILE, "extra", what, "Copy it there, or remove it here.", partial(_remove, tree, note)
            )


def _direction(newer: "Newer | None") -> str:
    if newer is None:
        return "Nothing shows which is newer: compare them, and copy the right one over the other."
    side, way = ("private", "here") if newer.is_private else ("published", "there")
    return f"The {side} copy is newer, by {newer.evidence}: copy it {way}."


def _substance(document: Document) -> tuple[list[tuple[str, str]], str]:
    fields, keys = document.frontmatter.fields, []
    ends = [field.key_span.start for field in fields[1:]] + [document.frontmatter.inner.end]
    for field, end in zip(fields, ends, strict=False):
        if field.key not in _BOOKKEEPING:
            # A list has no value of its own, so its text stands in.
            value = document[Span(field.key_span.end, end)] if field.value is None else field.value
            keys.append((field.key, " ".join(value.split())))
    return sorted(keys), document.body.strip()


def _copy(tree: Tree, path: str, copy: Document, newer: "Newer | None" = None) -> Fix | Withheld:
    from memlint.fixes.room import with_index_line

    if tree.derived(Privacy).hits_in(copy):
        return Withheld("the private copy holds a privacy finding")
    fix = Fix(
        "Copy it from the private folder", "the agent writes there first, so that copy is usually the newer", False
    )
    if note := tree.files.get(path):
        if newer and not newer.is_private:
            fix = fix._replace(cautions=(f"{path} is newer than the private copy that replaces it",))
        return fix._replace(edits=(Edit(path, Span(0, len(note.document.text)), copy.text),))
    fix, root = fix._replace(new_files=(NewFile(path, copy.text),)), tree.index.root
    if root is None or any(entry.reference.path == path for entry in tree.index.all_entries()):
        return fix
    return with_index_line(tree, fix, Note(path, tree.root, Role.LIVE, copy), root)


def _remove(tree: Tree, note: Note) -> Fix:
    evidence = "the private folder lacks it, but a teammate may have written it"
    return Fix("Remove this note", evidence, False, tuple(entry_removals(tree, note)), removals=(note.path,))
