"""New `name:` values. They all come from here, so that none is one that a note has or another fix gives."""

from itertools import count

from memlint import paths
from memlint.model import Edit, Span
from memlint.parse.fields import as_scalar, quoted
from memlint.parse.markdown import plain_text
from memlint.tree.entry_text import summary_of
from memlint.tree.note import Note
from memlint.tree.tree import Tree

_READS_AS_OTHER_TYPE = frozenset(("true", "false", "yes", "no", "on", "off", "null"))


class Names:
    def __init__(self, tree: Tree) -> None:
        self._tree = tree
        self._given: dict[str, str] = {}
        self._taken = set(tree.resolver.by_name)
        self._numbers: dict[str, count[int]] = {}

    def for_note(self, note: Note, preferred: str = "") -> str:
        """The preferred name or its stem when one is free, else its stem or old name with a number."""
        if note.path not in self._given:
            is_free = preferred and preferred not in self._taken and not self._shadows_a_file(preferred, note)
            name = preferred if is_free else note.stem
            numbers = self._numbers.setdefault(note.document.name or note.stem, count(2))
            while name in self._taken or self._shadows_a_file(name, note):
                name = f"{note.document.name or note.stem}-{next(numbers)}"
            self._taken.add(name)
            self._given[note.path] = name
        return self._given[note.path]

    def _shadows_a_file(self, name: str, note: Note) -> bool:
        others = [path for path in self._tree.resolver.by_stem.get(name, ()) if path != note.path]
        return bool(others) and (name != note.stem or self._tree.profile.wikilinks != "name")


def set_name(note: Note, name: str, full_block: bool = False) -> Edit:
    """`full_block` gives a note with no frontmatter throughline's whole shape rather than a name alone."""
    document, frontmatter = note.document, note.document.frontmatter
    value = quoted(name) if name.lower() in _READS_AS_OTHER_TYPE or name[:1].isdigit() else as_scalar(name)
    if field := frontmatter.top("name"):
        written = document[field.value_span]
        if written[:1] in ("'", '"') and written[0] not in name and "\\" not in name:
            value = f"{written[0]}{name}{written[0]}"
        needs_space = document.text[field.value_span.start - 1] == ":"
        return Edit(note.path, field.value_span, " " * needs_space + value + "\n" * written.endswith("\n"))
    if frontmatter:
        return Edit(note.path, Span(frontmatter.inner.start, frontmatter.inner.start), f"name: {value}\n")
    lines = [f"name: {value}"]
    if full_block:
        description = plain_text(summary_of(note)) or paths.stem_of(note.path)
        lines += [f"description: {as_scalar(description)}", "metadata:", "  node_type: memory", "  type: project"]
    return Edit(note.path, Span(0, 0), "---\n" + "\n".join(lines) + "\n---\n\n")
