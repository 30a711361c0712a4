"""Writes an index line for a note in the form of a neighbouring line."""

import re

from memlint import paths
from memlint.model import Edit, Span
from memlint.parse.markdown import plain_text
from memlint.parse.mentions import BULLET
from memlint.parse.spans import spliced
from memlint.tree.index import Entry
from memlint.tree.note import Note
from memlint.tree.rewrite import escape_label, spelling, url_path
from memlint.tree.tree import Tree

_LONGEST_SUMMARY = 300
_AFTER_LINK = re.compile(r"([`*_]*)(?: ?\(\d+\))?(\s*(?:[—–:：→|]|-{1,2}>?)[*_]{0,2}\s*|\s+\(?)?(.*)", re.DOTALL)


def summary_of(note: Note) -> str:
    """The description, else the first heading, as one line that holds no link and nothing private."""
    document = note.document
    field = document.frontmatter.field("description")
    heading = None if document.description else next((each for each in document.outline.headings if each.text), None)
    span = heading.span if heading else field.value_span if field else None
    if span is None or any(span.overlaps(hit.start, hit.end) for hit in document.hits):
        return ""
    return as_summary(heading.text if heading else document.description)


def as_summary(text: str) -> str:
    text = re.sub(r"\[\[(?:[^\[\]|]*\|)?([^\[\]]*)\]\]", r"\1", text)
    text = re.sub(r"!?\[([^\[\]]*)\]\([^()]*\)", r"\1", text).replace("<!--", "&lt;!--")
    # These would make a second entry of the line.
    text = re.sub(r"(?i)(\bsee(?: also)?[\s:*_`(]{1,5}[^\s`]{1,200}?)\.md\b", r"\1", re.sub(r"\bmem:(?=\w)", "", text))
    text = text.replace("`", "") if text.count("`") % 2 else text
    if len(text) > _LONGEST_SUMMARY:
        text = text.replace("`", "")[:_LONGEST_SUMMARY].rsplit(" ", 1)[0] + "…"
    return text


def title_of(note: Note) -> str:
    document = note.document
    heading = next((each for each in document.outline.headings[:1] if each.level == 1), None)
    is_clean = not document.hits or all(
        hit.start > (heading.span.end if heading else document.frontmatter.end) for hit in document.hits
    )
    title = (plain_text(heading.text) if heading else document.name) if is_clean else ""
    return title if 0 < len(title) <= 80 else note.stem


def plain_line(note: Note, folder: str) -> str:
    """The form that Claude Code writes, for an index with no entry to copy."""
    title, summary = title_of(note), summary_of(note)
    link = f"[{escape_label(title)}]({url_path(paths.relative(note.path, folder))})"
    return f"- {link} — {summary}" if summary and summary != title else f"- {link}"


def add_after(tree: Tree, model: Entry, note: Note) -> Edit:
    """A line for `note` below `model`."""
    index_note, holder = model.index_note, model.holder
    link = _link_like(tree, model, note)
    summary = summary_of(note)
    if holder.kind == "row":
        line = _row_like(model, link, summary)
    elif holder.kind == "pipe-row":
        keywords = summary or note.stem.replace("-", " ").replace("_", " ")
        line = (
            _row_like(model, link, summary)
            if len(index_note.document.layout.cells(holder)) > 1
            else f"|{re.sub('[|:]', '', keywords)}: {link}"
        )
    else:
        line = _line_like(model, link, summary)
    # Lines of a paragraph each stand alone only with a blank line between, if the model has one.
    is_spaced = (
        holder.kind == "line" and index_note.document.text[max(0, holder.span.start - 2) : holder.span.start] == "\n\n"
    )
    return Edit(index_note.path, Span(holder.end, holder.end), ("\n\n" if is_spaced else "\n") + line)


def _link_like(tree: Tree, model: Entry, note: Note) -> str:
    link, document = model.reference.link, model.index_note.document
    via = model.reference.via if model.reference.resolves else None
    target = spelling(tree, model.index_note, link, note.path, via)
    is_bare_word = link.kind in ("file", "stem") and re.fullmatch(r"\w[\w./-]*", target or "")
    if target and (link.kind in ("wiki", "mem") or is_bare_word):
        return {"wiki": f"[[{target}]]", "mem": f"mem:{target}"}.get(link.kind, target)
    destination = url_path(paths.relative(note.path, model.index_note.folder))
    if link.kind != "markdown":
        return f"[{escape_label(title_of(note))}]({destination})"
    if document[link.target_span].startswith("./") and not destination.startswith("."):
        destination = f"./{destination}"
    return f"[{_label_like(document[link.label_span], link.target, note, model.index_note.folder)}]({destination})"


def _label_like(label: str, target: str, note: Note, folder: str) -> str:
    """A label that repeats the file's name in some form goes on doing so."""
    bare = label.strip("`*")
    old, new = target.removeprefix("./"), paths.relative(note.path, folder)
    for form in (str, paths.without_md, paths.name_of, paths.stem_of):
        if bare == form(old):
            return label.replace(bare, escape_label(form(new)))
    return label.replace(bare, escape_label(title_of(note))) if bare else escape_label(title_of(note))


def _line_like(model: Entry, link: str, summary: str) -> str:
    document, holder, span = model.index_note.document, model.holder, model.reference.link.span
    before, after = (
        document[Span(holder.span.start, span.start)],
        _AFTER_LINK.match(document.text, span.end, holder.span.end),
    )
    bullet = BULLET.match(before)
    marker = re.sub(r"\d+", lambda number: str(int(number[0]) + 1), bullet[0] if bullet else "", count=1)
    if not after or not document.layout.opens(holder, span.start):
        return (
            f"{marker}{summary}: {link}"
            if summary and len(summary) <= 60
            else f"{marker}{link}" + (f" — {summary}" if summary else "")
        )
    opener = before[len(before.rstrip("`*_")) :] if after[1] or "*" in (after[2] or "") else ""
    closer, separator = after[1], after[2] or " — "
    if link.startswith("[") and "`" in opener:
        opener, closer = opener.replace("`", ""), closer.replace("`", "")
    if not summary or (f"[{summary}]" in link and not after[3].strip()):
        return f"{marker}{opener}{link}{opener[::-1]}"
    return f"{marker}{opener}{link}{closer}{separator}{summary}" + (")" if separator.endswith("(") else "")


def _row_like(model: Entry, link: str, summary: str) -> str:
    document, holder, span = model.index_note.document, model.holder, model.reference.link.span
    cells = document.layout.cells(holder)
    own = next(cell for cell in cells if cell.end >= span.end)
    others = [cell for cell in cells if cell != own]
    widest = max(others, key=lambda cell: len(document[cell].strip()), default=None)
    wrapper = re.fullmatch(r"\s*([`*]*)", document[Span(own.start, span.start)])
    mark = wrapper[1].replace("`", "" if link.startswith("[") else "`") if wrapper else ""
    texts = {cell: document[cell].strip() if document[cell].strip() == "Active" else "" for cell in others}
    texts |= {own: f"{mark}{link}{mark[::-1]}"} | ({widest: summary.replace("|", "\\|")} if widest else {})
    pad = " " if document[own].startswith(" ") or document[own].endswith(" ") else ""
    return spliced(
        document.text, holder.span, [(cell, f"{pad}{text}{pad}" if text else pad) for cell, text in texts.items()]
    )
