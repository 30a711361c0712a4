"""New `name:` values. A fix claims the one that it gives, so that a patch gives none twice."""

from collections.abc import Callable
from itertools import chain, count

from memlint import paths
from memlint.fixes.entry_text import summary_of
from memlint.graph import Note, Tree, folded
from memlint.model import Edit, Span
from memlint.parse.fields import as_scalar, quoted
from memlint.parse.markdown import plain_text
from memlint.systems.known_names import TYPE_PREFIX

_READS_AS_OTHER_TYPE = frozenset(("true", "false", "yes", "no", "on", "off", "null"))
# The ways in which a `name:` follows a file name.
_NAME_FORMS: tuple[Callable[[str], str], ...] = (
    str,
    str.lower,
    lambda stem: stem.replace("_", "-"),
    lambda stem: stem.replace("-", "_"),
    lambda stem: TYPE_PREFIX.sub("", stem),
    folded,
)


def free_name(tree: Tree, note: Note, preferred: str = "") -> str:
    """The preferred name or its stem when one is free, else its stem or old name with a number."""

    def is_free(name: str) -> bool:
        others = [path for path in tree.resolver.by_stem.get(name, ()) if path != note.path]
        shadows_a_file = bool(others) and (name != note.stem or tree.profile.wikilinks != "name")
        return bool(name) and name not in tree.resolver.by_name and not shadows_a_file

    numbered = (f"{note.document.name or note.stem}-{number}" for number in count(2))
    return next(filter(is_free, chain((preferred, note.stem), numbered)))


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


def followed_name(tree: Tree, note: Note, target: str) -> str | None:
    """The note's new `name:` once it is at `target`, if the old one followed the old file name."""
    old, stem = note.document.name, paths.nfc(paths.stem_of(target))
    name = next((form(stem) for form in _NAME_FORMS if old == form(note.stem)), None)
    return name if name != old and tree.snapshot.link_target(note.path) is None else None


def notes_named(tree: Tree, name: str) -> list[str]:
    return [path for path in tree.resolver.by_name.get(name, ()) if not tree.files[path].is_archived]
