"""Index lines that are older than their notes."""

import re
from datetime import date

from memlint.fixes.entry_text import as_summary, summary_of
from memlint.graph import Entry, Note, Tree, is_first_in_line, is_listing
from memlint.graph.entries import line_of
from memlint.model import Edit, Fix, Problem, Skipped, Span
from memlint.rules.registry import INDEX, Focus, Results


@INDEX.tree_rule("warning", "change", on_by_default=False, on_with_base=True, is_situational=True)
def stale_index_entry(tree: Tree, focus: Focus) -> Results:
    """An index line is older than the note that it sums up.

    With `--since` and in the hook it runs in every profile, and finds a line that still repeats the description that
    the change replaced. When selected, and in `groundwork`, it also finds a note that was committed on a later day than
    its line, unless that commit only repointed links and paths or confirmed the note.

    Fix: Puts in the new description. Unsafe when only the dates show that the line is old.

    Bad:
        ==> .memory/MEMORY.md (committed) <==
        - [Queue](queue.md) — Jobs get five tries
        ==> .memory/queue.md (committed) <==
        ---
        description: Jobs get five tries
        ---
        Then they are parked.
        ==> .memory/queue.md <==
        ---
        description: Jobs get three tries
        ---
        Then they are parked.

    Good:
        ==> .memory/MEMORY.md <==
        - [Queue](queue.md) — Jobs get three tries
        ==> .memory/queue.md <==
        ---
        description: Jobs get three tries
        ---
        Then they are parked.
    """
    by_date = "stale-index-entry" in tree.settings.asked_for
    if by_date and tree.facts.history and (gap := tree.facts.history_gap or tree.facts.history.limit_gap):
        by_date = not tree.facts.history_gap
        yield Skipped("stale-index-entry", gap)
    if not by_date and not any(_is_redescribed(tree, note) for note in tree.files.values()):
        return
    for entry in tree.index.all_entries():
        note = tree.files.get(entry.reference.path) if entry.reference.resolves else None
        if note is None or tree.index.is_index(note):
            continue
        problem = _repeats_old_description(tree, entry, note) or (by_date and _is_older_than_note(tree, entry, note))
        if problem:
            yield problem._replace(parties=(entry.index_note.path, note.path))


def _is_redescribed(tree: Tree, note: Note) -> bool:
    """Whether the change gives the note another description than any base had."""
    document, befores = note.document, tree.change.earlier(note)
    return bool(befores) and all(old is not document and old.description != document.description for old in befores)


def _repeats_old_description(tree: Tree, entry: Entry, note: Note) -> Problem | None:
    if not _is_redescribed(tree, note) or not is_first_in_line(tree, entry):
        return None
    old, new = tree.change.earlier(note)[0].description, note.document.description
    if not old or not new:
        return None
    document, link = entry.index_note.document, entry.reference.link
    line = document[entry.passage.span]
    summary = summary_of(note).replace("|", "\\|" if entry.passage.kind == "row" else "|")
    repeats = re.finditer(rf"(?<!\w)(?:{re.escape(old)}|{re.escape(as_summary(old))})(?!\w)", line)
    spans = (Span(entry.passage.span.start + each.start(), entry.passage.span.start + each.end()) for each in repeats)
    span = next((span for span in spans if not span.overlaps(*link.span)), None)
    if span is None or any(text and text in line and text not in old for text in (new, summary)):
        return None
    evidence, edit = "the line repeats the old one word for word", Edit(entry.index_note.path, span, summary)
    fix = Fix("Use the new description", evidence, True, (edit,)) if summary else None
    what = f"This line still has the old description of `{note.inner_path}`."
    return Problem(entry.index_note.path, span, "description", what, "Update it to match the note.", fix)


def _last_changes(tree: Tree) -> dict[str, date]:
    if tree.facts.history:
        return {path: commit.day for path in tree.files if (commit := tree.facts.history.last_real_change(path))}
    times = {path: tree.snapshot.modified_at(path) for path in tree.files}
    return {path: date.fromtimestamp(time) for path, time in times.items() if time}


def _is_older_than_note(tree: Tree, entry: Entry, note: Note) -> Problem | None:
    index_note, history, changed = entry.index_note, tree.facts.history, tree.derived(_last_changes)
    document, link, summary = index_note.document, entry.reference.link, summary_of(note)
    line = document[document.lines.around(link.span.start)]
    if note.path not in changed or not is_listing(tree, entry) or (note.document.description and summary in line):
        return None
    commit = history.written(index_note.path, line) if history else None
    written = commit.day if commit else None if history else changed.get(index_note.path)
    if written is None or written >= changed[note.path]:
        return None
    old = re.compile(r"[`*]*\s*(?:[—–:]|-)\s+(.+)").fullmatch(document.text, link.span.end, entry.passage.span.end)
    fix = None
    if old and note.document.description and summary and len(line_of(tree, entry).entries) == 1:
        edit = Edit(index_note.path, Span(*old.span(1)), summary)
        fix = Fix(
            "Use the note's description",
            "the note changed after this line did, though the line may still be right",
            False,
            (edit,),
        )
    what = f"`{note.inner_path}` changed on {changed[note.path]}, after this line was written on {written}."
    return Problem(index_note.path, link.span, "date", what, "Read the note, and rewrite the line from it.", fix)
