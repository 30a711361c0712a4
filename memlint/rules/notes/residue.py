"""Tags that a tool call or a prompt's frame left in a note."""

import re
from collections import Counter
from collections.abc import Iterator

from memlint.fixes.rewrite import whole_lines
from memlint.graph.note import Note
from memlint.graph.tree import Tree
from memlint.model import Edit, Fix, Problem, Span
from memlint.parse.document import Document
from memlint.patterns import regex
from memlint.rules.registry import NOTES, Results

# Those of a call count when they are out of balance or carry a `name`; `<content>` alone may be a placeholder.
_CALL_TAG = regex(
    r"<(/?)((?:antml:)?(?:invoke|parameter|function_calls|function_results)"
    r"|content|file_text|tool_call|tool_use|write_to_file|new_str(?:ing)?)"
    r'( name="[^"\n]{0,80}")?>'
)
_FRAME_TAG = regex(
    r"<[|｜][\w▁]{2,30}[|｜]>|^[ \t]*+</?system(?:[-_](?:reminder|prompt))?>|</system(?:[-_](?:reminder|prompt))?>",
    re.MULTILINE,
)
_CUE = regex(r'<(?:[/|｜]|system|[\w:]++ name=")')
# A stance costs as much as a short note. A note with more bare tags than this is a transcript, and has no examples.
_MOST_EXAMPLES = 500


@NOTES.note_rule("warning", "note", where=lambda tree, note: _CUE.search(note.document.text))
def tool_residue(tree: Tree, note: Note) -> Results:
    """A tag from a tool call or from a prompt's frame was saved with the note.

    It is a sign that the write went wrong, and a model may take it for part of its own conversation. A tag in code, in
    quotes or in a comment is an example, and passes.

    Fix: Unsafe: removes a closing tag that is alone on its line.

    Bad:
        ==> .memory/queue.md <==
        Five tries.
        </content>

    Good:
        ==> .memory/queue.md <==
        Five tries.
    """
    document, previous = note.document, None
    for span in sorted(_stray_tags(document)):
        tag, fix = document[span].strip(), None
        line = document.lines.around(span.start)
        is_first_on_line, previous = line != previous, line
        if tag.startswith("</") and is_first_on_line and document[line].strip() == tag:
            edit = Edit(note.path, whole_lines(document, span), "")
            fix = Fix(f"Remove `{tag}`", "the tag closes nothing, and is alone on its line", False, (edit,))
        step = "Remove it, and check that the note is whole. If it is an example, put it in backticks."
        yield Problem(note.path, span, tag, f"`{tag}` is left from a tool call or a prompt.", step, fix)


def _stray_tags(document: Document) -> Iterator[Span]:
    # The names of the elements that are open. A pair is reported once, or is the note's own markup.
    opened: Counter[str] = Counter()
    for match in _outside_examples(document, _CALL_TAG):
        is_closing, name, attribute = match.groups()
        if attribute or (is_closing and not opened[name]):
            yield Span(*match.span())
        opened[name] = max(0, opened[name] + (-1 if is_closing else 1))
    is_open = False
    for match in _outside_examples(document, _FRAME_TAG):
        if not (is_open and match[0].strip().startswith("</")):
            yield Span(*match.span())
        is_open = match[0].strip().startswith("<s")


def _outside_examples(document: Document, pattern: re.Pattern[str]) -> Iterator[re.Match[str]]:
    text, read = document.text, 0
    for match in pattern.finditer(text):
        start = match.start() + match[0].index("<")
        if start in document.outline.verbatim or text.endswith("\\", 0, start):
            continue
        stance, read = document.stance(Span(start, match.end())), read + 1
        if read > _MOST_EXAMPLES or not (stance.says("example") or stance.says("gone")):
            yield match
