"""The values of a frontmatter key, whether it has one or a list of them."""

from contextlib import suppress
from typing import Any

from memlint.model import Span
from memlint.parse.document import Document
from memlint.parse.fields import MAX_DEPTH, Field


def full_key(field: Field) -> str:
    """Dotted if it is nested, though a key under `metadata:` counts as the note's own."""
    return f"{field.parent}.{field.key}".removeprefix(".").removeprefix("metadata.")


def values_of(document: Document, key: str) -> list[tuple[str, Span]]:
    """Each value that is not empty, with its place. A mapping is one value, `{…}`."""
    fields, found = document.frontmatter.fields, []
    for field in (each for each in fields if full_key(each) == key):
        if any(full_key(each).startswith(f"{key}.") for each in fields):
            found.append(("{…}", field.key_span))
        elif (written := document[field.value_span]).startswith(("*", "[[")):
            # An alias is never expanded, and Memex's edge lists are not YAML.
            found.append((written, field.value_span))
        elif field.value and not (field.plain and field.value.startswith("[")):
            found.append((field.value, field.value_span))
        else:
            found += _items(document, field)
    return [(" ".join(value.split()), span) for value, span in found if value.strip()]


def _items(document: Document, field: Field) -> list[tuple[str, Span]]:
    """Reads no further than the list, so that it does not matter whether the rest is valid."""
    import yaml

    start = field.value_span.start
    # A list with no indent is placed after its first dash.
    start -= document.text[start - 1] == "-"
    shift = document.lines.around(start).start
    source = " " * (start - shift) + document.text[start : document.frontmatter.inner.end].replace("\t", " ")
    source = "".join(each if each.isprintable() or each == "\n" else " " for each in source)
    found, depth = [], 0
    event: Any
    with suppress(yaml.YAMLError):
        for event in yaml.parse(source, Loader=yaml.SafeLoader):
            depth += isinstance(event, yaml.CollectionStartEvent) - isinstance(event, yaml.CollectionEndEvent)
            if isinstance(event, (yaml.StreamStartEvent, yaml.DocumentStartEvent)):
                continue
            if not 0 < depth <= MAX_DEPTH or (depth == 1 and isinstance(event, yaml.MappingStartEvent)):
                break
            value = getattr(event, "value", "")
            if value and (event.style or value not in ("~", "null")):
                found.append((value, Span(event.start_mark.index + shift, event.end_mark.index + shift)))
    return found
