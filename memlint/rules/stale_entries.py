"""The two signs that an index line is older than its note."""

import re
from datetime import date

from memlint.model import Edit, Fix, Problem, Span
from memlint.tree.entry_removal import fellows, is_listing
from memlint.tree.entry_text import as_summary, summary_of
from memlint.tree.index import Entry
from memlint.tree.note import Note
from memlint.tree.tree import Tree


def repeats_old_description(tree: Tree, entry: Entry, note: Note) -> Problem | None:
    befores = [before[1].document for base in tree.facts.bases if (before := base.before(note.path))]
    if not befores or any(old is note.document for old in befores):
        return None
    old, new = befores[0].description, note.document.description
    if not old or not new or any(each.description == new for each in befores) or fellows(tree, entry)[0] != entry:
        return None
    document, link = entry.index_note.document, entry.reference.link
    line = document[entry.holder.span]
    summary = summary_of(note).replace("|", "\\|" if entry.holder.kind == "row" else "|")
    repeats = re.finditer(rf"(?<!\w)(?:{re.escape(old)}|{re.escape(as_summary(old))})(?!\w)", line)
    spans = (Span(entry.holder.span.start + each.start(), entry.holder.span.start + each.end()) for each in repeats)
    span = next((span for span in spans if not span.overlaps(*link.span)), None)
    if span is None or any(text and text in line and text not in old for text in (new, summary)):
        return None
    fix = Fix(
        "Use the new description",
        "the line repeats the old one word for word",
        True,
        (Edit(entry.index_note.path, span, summary),),
    )
    what = f"This line still has the old description of `{note.inner_path}`."
    parties = (entry.index_note.path, note.path)
    return Problem(
        entry.index_note.path,
        span,
        "description",
        what,
        "Update it to match the note.",
        fix if summary else None,
        parties=parties,
    )


def _last_changes(tree: Tree) -> dict[str, date]:
    if tree.facts.history:
        return {path: commit.day for path, commit in tree.facts.history.last_changes(tree.root).items()}
    times = {path: tree.snapshot.modified_at(path) for path in tree.files}
    return {path: date.fromtimestamp(time) for path, time in times.items() if time}


def is_older_than_note(tree: Tree, entry: Entry, note: Note) -> Problem | None:
    index_note, history, changed = entry.index_note, tree.facts.history, tree.derived(_last_changes)
    document, link, summary = index_note.document, entry.reference.link, summary_of(note)
    line = document[document.lines.around(link.span.start)]
    if note.path not in changed or not is_listing(tree, entry) or (note.document.description and summary in line):
        return None
    commit = history.blame(index_note.path).get(line.strip()) if history else None
    written = commit.day if commit else None if history else changed.get(index_note.path)
    if written is None or written >= changed[note.path]:
        return None
    old = re.compile(r"[`*]*\s*(?:[—–:]|-)\s+(.+)").fullmatch(document.text, link.span.end, entry.holder.span.end)
    fix = None
    if old and note.document.description and summary and len(fellows(tree, entry)) == 1:
        edit = Edit(index_note.path, Span(*old.span(1)), summary)
        fix = Fix("Use the note's description", "only the dates show that the line is old", False, (edit,))
    what = f"`{note.inner_path}` changed on {changed[note.path]}, after this line was written on {written}."
    return Problem(
        index_note.path,
        link.span,
        "date",
        what,
        "Read the note, and rewrite the line from it.",
        fix,
        parties=(index_note.path, note.path),
    )
