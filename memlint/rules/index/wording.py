"""Index entries that say too much."""

from memlint import paths
from memlint.graph import Entry, Tree, is_first_in_line, is_main_link_of_line
from memlint.model import Problem, Span
from memlint.patterns import regex
from memlint.rules.registry import INDEX, Focus, Results
from memlint.settings.limits import exceeds

_DAY = r"\d{4}-\d\d(?:-\d\d)?"
_TIMELINE = regex(
    rf"(?<![\w.])(?:v\d+(?:\.\d+)+|\d+\.\d+\.\d+(?![.\d])|{_DAY}\s?(?:[–—~→]|\.\.|->|-|to)\s?(?:{_DAY}|\d\d-\d\d))"
)


def _entry_lines(tree: Tree) -> list[Entry]:
    return [
        entry
        for entry in tree.index.all_entries()
        if is_first_in_line(tree, entry) and (entry.reference.link.kind != "stem" or is_main_link_of_line(entry))
    ]


@INDEX.tree_rule("info", "listing", on_by_default=False)
def index_entry_too_long(tree: Tree, focus: Focus) -> Results:
    """An index entry is over 150 characters.

    An index is for looking things up; the detail belongs in the note. On in `serena-indexed`.

    Bad:
        ==> .memory/MEMORY.md <==
        - [Queue](queue.md) — {150 characters}
        ==> .memory/queue.md <==
        Five tries.

    Good:
        ==> .memory/MEMORY.md <==
        - [Queue](queue.md) — retry limits
        ==> .memory/queue.md <==
        Five tries.
    """
    limit = tree.limits.index_entry_characters
    for entry in _entry_lines(tree):
        span, path = entry.passage.span, entry.index_note.path
        if exceeds(span.end - span.start, limit):
            what = f"This entry is {span.end - span.start} characters long, over {limit}."
            yield Problem(
                path,
                span,
                entry.reference.link.target,
                what,
                "Move the detail into the note.",
                cause=path,
                place=(entry.reference.path, ""),
            )


@INDEX.tree_rule("info", "listing", on_by_default=False)
def index_entry_timeline(tree: Tree, focus: Focus) -> Results:
    """An index entry holds a version number or a date range.

    An entry should say what holds now; git keeps the history. On in `mirror`.

    Bad:
        ==> .memory/MEMORY.md <==
        - [Queue](queue.md) — five tries since v2.4.1
        ==> .memory/queue.md <==
        Five tries.

    Good:
        ==> .memory/MEMORY.md <==
        - [Queue](queue.md) — five tries
        ==> .memory/queue.md <==
        Five tries.
    """
    for entry in _entry_lines(tree):
        link = entry.reference.link
        found = _TIMELINE.finditer(entry.index_note.document.text, *entry.passage.span)
        if match := next((each for each in found if each[0] not in paths.nfc(link.target)), None):
            what = f"This entry dates itself with `{match[0]}`."
            yield Problem(entry.index_note.path, Span(*match.span()), link.target, what, "Say only what holds now.")
