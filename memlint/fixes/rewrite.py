"""Edits that point a link somewhere else, or turn it back into text. Each touches only the link's own bytes."""

import re

from memlint import paths
from memlint.graph import Note, Reference, Status, Tree, Via, folded
from memlint.model import Edit, Span
from memlint.parse.document import Document
from memlint.parse.links import Link, fits_wikilink, with_separators_of
from memlint.patterns import regex
from memlint.systems.instructions import has_relative_imports

_NEEDS_ESCAPE = regex(r"""[\s()<>#?%\\|`"&:\[\]{}$*^\x00-\x1f\x7f\ud800-\udfff]""")
_BREAK_QUOTES = {'"': '"\\', "'": "'"}
_FITS_MEM = regex(r"\w[\w./-]*(?<!\.)")
# A name that is still read as one when it stands bare in an index.
BARE_NAME = regex(r"(?:\.\./)*\.?\w[\w./-]*")


def url_path(path: str) -> str:
    """A path as a Markdown destination. Other scripts stay readable."""
    escaped = _NEEDS_ESCAPE.sub(
        lambda match: "".join(f"%{byte:02X}" for byte in match[0].encode(errors="surrogateescape")), path
    )
    return f"./{escaped}" if re.match(r"~|www\.|[\w.-]+\.(?:com|org|net|io|dev|ai)(?:/|$)", escaped) else escaped


def spelling(tree: Tree, note: Note, link: Link, target: str, via: Via | None = None) -> str | None:
    """How a link of this syntax, in this note, names `target`; None if it cannot."""
    if link.kind == "citation":
        return with_separators_of(note.document.text, link.span, paths.relative(target, link.key))
    if link.is_path:
        return _path_spelling(note, link, target)
    target_note = tree.files.get(target)
    for option in _options(tree, note, link, target_note, via) if target_note else [paths.stem_of(target)]:
        if option and _fits(note, link, option):
            reference = tree.resolve(note, link._replace(target=option, longer_target=""))
            if reference.status is Status.FOUND and reference.path == target:
                return option
    return None


def in_syntax_of(link: Link, name: str) -> str:
    return {"wiki": f"[[{name}]]", "mem": f"mem://{name}" if link.is_url else f"mem:{name}"}.get(link.kind, name)


def _fits(note: Note, link: Link, target: str) -> bool:
    if link.kind == "mem":
        return bool(_FITS_MEM.fullmatch(target))
    if link.kind != "wiki":
        return True
    # In frontmatter, the link may stand in a quoted value.
    quote = note.document.text[link.span.start - 1 : link.span.start] if link.key else ""
    return fits_wikilink(target) and not any(mark in target for mark in _BREAK_QUOTES.get(quote, ""))


def _path_spelling(note: Note, link: Link, target: str) -> str:
    written = note.document[link.target_span]
    is_from_top = written.startswith("/") and not (link.kind == "import" and has_relative_imports(note.path))
    path = f"/{target}" if is_from_top else paths.relative(target, note.folder)
    if written.startswith("./") and not path.startswith(".."):
        path = f"./{path}"
    path += "/" if written.endswith("/") and not path.endswith("/") else ""
    if link.kind == "import":
        return path.replace(" ", "\\ ")
    is_bracketed = note.document.text[link.target_span.start - 1] == "<"
    return url_path(path).replace("%20", " ") if is_bracketed else url_path(path)


def _options(tree: Tree, note: Note, link: Link, target: Note, via: Via | None) -> list[str]:
    name, inner = target.document.name, paths.nfc(paths.without_md(target.inner_path))
    if link.kind == "mem":
        return [inner]
    if link.kind == "file":
        from_root = [target.path] if tree.root and paths.is_within(link.target, tree.root) else []
        return [*from_root, paths.relative(target.path, note.folder), target.inner_path]
    if via is None:
        via = "path" if "/" in link.target else "name" if _wants_name(tree, link, target) else "stem"
    if via == "name":
        return [name, target.stem, inner]
    return [target.stem, inner, name] if via == "stem" else [inner, target.stem, name]


def _wants_name(tree: Tree, link: Link, target: Note) -> bool:
    """Whether to write the note's `name:`, rather than its file name: as the link says, else as the tree's links do."""
    if target.document.name in ("", target.stem) or target.stem == paths.stem_of(link.target):
        return False
    written, name, stem = map(folded, (link.target, target.document.name, target.stem))
    if name != stem and written in (name, stem):
        return name == written
    if " " not in target.document.name and (lead := tree.derived(_lead_of_names)):
        return lead > 0
    if name == written:
        return True
    from rapidfuzz.fuzz import ratio

    if name == stem:
        written, name, stem = link.target, target.document.name, target.stem
    return ratio(written, name) > max(50, ratio(written, stem))


def _lead_of_names(tree: Tree) -> int:
    """How many more wikilinks use a `name:` than a file name, where the two differ."""
    return sum(
        {"name": 1, "stem": -1}.get(each.via, 0)
        for note in tree.live
        for each in tree.references(note)
        if each.link.kind == "wiki" and each.status is Status.FOUND
        if (target := tree.files.get(each.path)) and target.document.name not in ("", target.stem)
    )


def repoint(tree: Tree, note: Note, link: Link, target: str, via: Via | None = None) -> list[Edit] | None:
    text = spelling(tree, note, link, target, via)
    if text is None:
        return None
    if link.is_bare and not BARE_NAME.fullmatch(text) and note.document.text[link.span.start - 1] != "`":
        text = f"[{escape_label(text)}]({url_path(paths.relative(target, note.folder))})"
    edits = [Edit(note.path, link.target_span, text)]
    # A label that is the old file's name would now mislead.
    old_name, new_name = paths.name_of(link.target), paths.name_of(target)
    label = note.document[link.label_span]
    if link.kind == "markdown" and label.strip("`") == old_name != new_name and paths.is_markdown(old_name):
        edits.append(Edit(note.path, link.label_span, label.replace(old_name, escape_label(new_name))))
    return edits


def escape_label(text: str) -> str:
    return re.sub(r"[\[\]\\|`<]", r"\\\g<0>", text)


def carried_anchor(tree: Tree, note: Note, link: Link, target: str) -> tuple[str, ...]:
    """A caution, if the new target lacks the heading that the link names."""
    target_note = tree.files.get(target)
    if not link.anchor or not target_note or target_note.document.anchors.has(link.anchor):
        return ()
    return (f"{note.path} links to `#{link.anchor}`, but {target} has no such heading",)


def unlink(note: Note, reference: Reference) -> list[Edit]:
    """Leaves the text that a reader saw."""
    link, document = reference.link, note.document
    if link.kind == "import" and document[document.lines.around(link.span.start)].strip(" \t-*") == document[link.span]:
        return [Edit(note.path, whole_lines(document, link.span), "")]
    if link.kind != "definition":
        return _all_but(note, link.span, link.label_span)
    uses = [edit for use in link.uses for edit in as_label(note, use)]
    return [*uses, Edit(note.path, whole_lines(note.document, link.span), "")]


def as_label(note: Note, use: Span) -> list[Edit]:
    """Turns `[label][id]`, `[label][]` or `[label]` into its label."""
    text = note.document.text
    start, end = text.index("[", use.start) + 1, text.rfind("][", *use)
    return _all_but(note, use, Span(start, end if end >= start else use.end - 1))


def _all_but(note: Note, span: Span, kept: Span) -> list[Edit]:
    """Two edits rather than one, so that the label, which may hold a link or a secret, is not repeated."""
    around = (Span(span.start, kept.start), Span(kept.end, span.end))
    return [Edit(note.path, part, "") for part in around if part.start < part.end]


def whole_lines(document: Document, span: Span) -> Span:
    """What to remove to take out the lines of `span`. A file without a final line end stays without one."""
    start, end = document.lines.around(span.start).start, document.lines.around(max(span.start, span.end - 1)).end
    if end < len(document.text):
        return Span(start, end + 1)
    return Span(max(0, start - 1), end)
