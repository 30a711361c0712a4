"""The keys of a frontmatter block: by YAML's events when it is valid, line by line when it is not."""

import re
from contextlib import suppress
from typing import Any, NamedTuple

from memlint.model import Span
from memlint.patterns import regex

MAX_DEPTH = 32
# Memex writes these as `people: [[a]], [[b]]`, which is not YAML.
EDGE_KEYS = frozenset(("people", "projects", "supersedes", "superseded-by", "blocks", "blocked-by"))
KEY_LINE = regex(r"""^([ \t]*+)(["']?)(\w[\w. -]{0,60}?)\2[ \t]*+:(?:[ \t]++|$)""", re.MULTILINE)

_EDGE_LIST = regex(rf"^([ \t]*+(?:(?:{'|'.join(EDGE_KEYS)}):|-)[ \t]++)(\[\[.*)", re.MULTILINE | re.IGNORECASE)
_NOT_FOR_YAML = regex("[\x00-\x09\x0b-\x1f\x7f-\x9f\u2028\u2029\ufeff\ufffe\uffff\ud800-\udfff]")
_UNSPACED_KEY = regex(r"^()()(name|description|type):(?=\S)", re.MULTILINE | re.IGNORECASE)
_PLAIN_TEXT = r"(?:[^\n:#]|:(?=\S)|(?<=\S)#)*+(?<! )\n"
_PLAIN_KEY, _PLAIN_VALUE = "[a-zA-Z][a-zA-Z_-]{0,59}: ", rf'(?:"[^"\\\n]+"\n|(?!null\n)\w{_PLAIN_TEXT})'
# On a wrapped line, only a comment, a key's colon and a list's dash can be more than text.
_WRAPPED = rf'(?:(?<!"\n)  [^\s#:-]{_PLAIN_TEXT})*+'
_PLAIN_BLOCK = regex(rf"(?:{_PLAIN_KEY}{_PLAIN_VALUE}{_WRAPPED}|metadata: ?\n(?:  {_PLAIN_KEY}{_PLAIN_VALUE})++)*+")
_PLAIN_ITEM = rf"  - (?:{_PLAIN_KEY}{_PLAIN_VALUE}(?:    {_PLAIN_KEY}{_PLAIN_VALUE})*+|{_PLAIN_VALUE})"
_PLAIN_LIST = regex(rf"^(?!(?i:metadata):)([a-zA-Z_-]++):\n(?:{_PLAIN_ITEM})++", re.MULTILINE)
_QUOTED = regex(r"""(?:"((?:[^"\\]|\\.)*+)"|'((?:[^']|'')*+)')\s*+(?:#.*)?""")


class Field(NamedTuple):
    # Lower case. `parent` is "" at the top level.
    key: str
    parent: str
    # None for a list or a mapping.
    value: str | None
    key_span: Span
    value_span: Span
    plain: bool


class InvalidYaml(Exception):
    def __init__(self, reason: str, offset: int) -> None:
        self.reason, self.offset = reason, offset


class _Level:
    def __init__(self, is_mapping: bool, name: str | None) -> None:
        self.is_mapping = is_mapping
        # None inside a list, where keys are not the note's own.
        self.name = name
        self.key: tuple[str, Span] | None = None


def read_fields(block: str, shift: int = 0) -> list[Field]:
    """Raises InvalidYaml. Most blocks are too plain to be invalid, and loading YAML is a tenth of the hook's time."""
    without_lists = _PLAIN_LIST.sub(r'\1: "list"\n', block) if ":\n  - " in block else block
    if not _PLAIN_BLOCK.fullmatch(without_lists) or not block.replace("\n", "").isprintable():
        return yaml_fields(block, shift)
    # Keys inside a list are not the note's own.
    fields = (field for field in recovered_fields(block, shift) if field.parent in ("", "metadata"))
    return [field if field.value else _as_collection(field) for field in fields]


def _as_collection(field: Field) -> Field:
    """YAML places a list at its first dash."""
    at = field.value_span.start + (0 if field.key == "metadata" else len("\n  "))
    return field._replace(value=None, value_span=Span(at, at), plain=False)


def yaml_fields(block: str, shift: int = 0) -> list[Field]:
    """Reads events rather than values, so `no` and dates stay text and no alias is expanded."""
    import yaml

    block = _NOT_FOR_YAML.sub(" ", block)
    if "[[" in block:
        block = _EDGE_LIST.sub(lambda match: match[1] + "x" * len(match[2]), block)
    fields: list[Field] = []
    levels: list[_Level] = []
    try:
        event: Any
        for event in yaml.parse(block, Loader=getattr(yaml, "CSafeLoader", yaml.SafeLoader)):
            if isinstance(event, yaml.CollectionEndEvent):
                levels.pop()
            elif isinstance(event, yaml.NodeEvent):
                span = Span(event.start_mark.index + shift, event.end_mark.index + shift)  # type: ignore[union-attr]
                is_mapping = isinstance(event, yaml.MappingStartEvent)
                if not levels and not is_mapping:
                    raise InvalidYaml("it is not a set of `key: value` lines", span.start)
                name = _read_node(event, span, levels[-1], fields) if levels else ""
                if isinstance(event, yaml.CollectionStartEvent):
                    levels.append(_Level(is_mapping, name if is_mapping else None))
                if len(levels) > MAX_DEPTH:
                    raise InvalidYaml(f"it nests more than {MAX_DEPTH} levels deep", span.start)
    except yaml.YAMLError as error:
        mark = getattr(error, "problem_mark", None)
        raise InvalidYaml(
            getattr(error, "problem", None) or "it cannot be read", shift + (mark.index if mark else 0)
        ) from None
    return fields


def _read_node(event: Any, span: Span, level: _Level, fields: list[Field]) -> str | None:
    """Records a key or its value, and returns the dotted name of a value."""
    value = getattr(event, "value", None)
    if not level.is_mapping or level.name is None:
        return None
    if level.key is None:
        level.key = (value or "").lower(), span
        return None
    (key, key_span), level.key = level.key, None
    plain = value is not None and not event.style
    fields.append(Field(key, level.name, "" if plain and value in ("~", "null") else value, key_span, span, plain))
    return f"{level.name}.{key}" if level.name else key


def recovered_fields(block: str, shift: int) -> list[Field]:
    """What a person would read in a block that YAML rejects."""
    keys = sorted([*KEY_LINE.finditer(block), *_UNSPACED_KEY.finditer(block)], key=lambda match: match.start())
    fields: list[Field] = []
    parents: list[tuple[int, str]] = []
    taken_to = 0
    for match in keys:
        if match.start() < taken_to:
            continue
        indent, key = len(match[1]), match[3].lower()
        while parents and parents[-1][0] >= indent:
            parents.pop()
        parent = ".".join(name for _, name in parents)
        end = _line_end(block, match.end())
        raw = block[match.end() : end].rstrip()
        if raw and not raw.startswith("#"):
            end = _continuation_end(block, end, indent)
            raw = block[match.end() : end].rstrip()
        elif len(parents) < MAX_DEPTH:
            parents.append((indent, key))
        taken_to = end
        key_span = Span(match.start(3) + shift, match.end(3) + shift)
        value_span = Span(match.end() + shift, match.end() + len(raw) + shift)
        value, plain = _scalar(raw)
        fields.append(Field(key, parent, value, key_span, value_span, plain))
    return fields


def quoted(text: str) -> str:
    """`text` as a quoted YAML scalar, changed as little as possible."""
    if '"' in text or "\\" in text:
        return "'" + text.replace("'", "''") + "'"
    return f'"{text}"'


def as_scalar(text: str) -> str:
    """`text` as a YAML value, quoted only if it has to be."""
    return text if re.fullmatch(r"\w(?:[\w .,/()-]*[\w.)])?", text) else quoted(text)


def _line_end(block: str, offset: int) -> int:
    end = block.find("\n", offset)
    return len(block) if end < 0 else end


def _continuation_end(block: str, end: int, indent: int) -> int:
    while end < len(block):
        next_end = _line_end(block, end + 1)
        line = block[end + 1 : next_end]
        if len(line) - len(line.lstrip()) <= indent or not line.strip():
            break
        end = next_end
    return end


def _scalar(raw: str) -> tuple[str, bool]:
    header, _, rest = raw.partition("\n")
    if header.strip() in ("|", ">", "|-", ">-", "|+", ">+"):
        return " ".join(rest.split()), False
    folded = " ".join(line.strip() for line in raw.split("\n"))
    if not (match := _QUOTED.fullmatch(folded)):
        return (" " + folded).partition(" #")[0].strip(), True
    if match[1] is None:
        return match[2].replace("''", "'"), False
    if "\\" in match[1]:
        import json

        with suppress(ValueError):
            return json.loads(f'"{match[1]}"'), False
    return match[1], False
