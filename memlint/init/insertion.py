"""Adds a snippet to a YAML file, a JSON file or a shell script, and keeps what was written there."""

import json
import re
from collections.abc import Iterator
from textwrap import indent
from typing import Any

import yaml

from memlint.model import Span
from memlint.parse.spans import spliced

Insertion = tuple[Span, str]

_OTHER_INTERPRETER = re.compile(r"#!(?!.*\b(?:ba|da|k|z)?sh\b)")
# Comments, blank lines, and the line by which an older husky starts the script again.
_PREAMBLE = re.compile(r"(?:(?:[ \t]*|#.*|\. .*husky\.sh.*)\n)*")


class CannotExtend(Exception):
    """Its text follows the file's name, and quotes nothing from the file."""


class _Loader(yaml.SafeLoader):
    """Reads any tag, such as GitLab's `!reference`."""


_Loader.add_multi_constructor("!", lambda _, tag, node: (tag, yaml.serialize(node)))


class _IndentingDumper(yaml.SafeDumper):
    def increase_indent(self, flow: bool = False, indentless: bool = False) -> None:
        super().increase_indent(flow, False)


def into_script(text: str, snippet: str) -> list[Insertion]:
    """Before the first command, since the script may end in `exec`, or take its status from its last line."""
    if _OTHER_INTERPRETER.match(text):
        raise CannotExtend("is not a shell script")
    preamble = _PREAMBLE.match(text + "\n")
    return [_own_lines(text, min(preamble.end() if preamble else 0, len(text)), snippet)]


def _own_lines(text: str, at: int, lines: str) -> Insertion:
    return Span(at, at), "\n" * (text[at - 1 : at] not in ("", "\n")) + lines


def data_of(text: str, is_json: bool = False) -> Any:
    """Of YAML, the last document: GitLab allows a header before it."""
    try:
        return json.loads(text) if is_json else [None, *yaml.load_all(text, _Loader)][-1]
    except (ValueError, yaml.YAMLError, RecursionError):
        raise CannotExtend("is not plain JSON" if is_json else "is not valid YAML") from None


def into_data(text: str, snippet: str, is_json: bool) -> list[Insertion]:
    """Mappings gain the snippet's keys and lists its items. The result is parsed, and must hold exactly that."""
    old, wanted = data_of(text, is_json) if text.strip() else None, data_of(snippet)
    try:
        expected = _merged(old, wanted)
        if old is None:
            edits = [_own_lines(text, len(text), snippet)]
        else:
            edits = _Layout(text, is_json).insertions(old, wanted)
        if data_of(spliced(text, Span(0, len(text)), edits), is_json) == expected:
            return edits
    except (CannotExtend, yaml.YAMLError, RecursionError):
        pass
    raise CannotExtend("has a form that memlint cannot add to without changing the rest")


def _merged(old: Any, wanted: Any) -> Any:
    if isinstance(old, dict) and isinstance(wanted, dict):
        return old | {key: _merged(old.get(key), value) for key, value in wanted.items()}
    if isinstance(old, list) and isinstance(wanted, list):
        return old + [item for item in wanted if item not in old]
    if old not in (None, wanted):
        raise CannotExtend
    return wanted


class _Layout:
    """Where a file's collections end, and how it indents them. JSON is read as the flow style of YAML."""

    def __init__(self, text: str, is_json: bool) -> None:
        self._text, self._is_json = text, is_json
        readable = text.replace("\t", " ") if is_json else text
        self._root = list(yaml.compose_all(readable, _Loader))[-1]
        self._token_ends: list[int] = [
            token.end_mark.index
            for token in yaml.scan(readable, _Loader)
            if token.end_mark.index > token.start_mark.index and not isinstance(token, yaml.FlowEntryToken)
        ]
        step = re.search(r"(?m)^[ \t]+(?=[^\s#])", text)
        self._step = step[0] if step else "  "
        self._dumper = yaml.SafeDumper if re.search(r"(?m)^( *)\w.*:\n\1- ", text) else _IndentingDumper

    def insertions(self, old: Any, wanted: Any) -> list[Insertion]:
        """Where a collection ends with its parent, its own lines come first."""
        at_span: dict[Span, str] = {}
        for span, lines in self._into(self._root, old, wanted):
            at_span[span] = at_span.get(span, "") + lines
        return sorted(at_span.items())

    def _into(self, node: yaml.Node, old: Any, wanted: Any) -> Iterator[Insertion]:
        missing: Any = [item for item in wanted if item not in old] if isinstance(wanted, list) else None
        if isinstance(wanted, dict):
            missing = {name: value for name, value in wanted.items() if name not in old}
            for key, child in node.value:
                if key.value not in list(wanted):
                    continue
                if not old[key.value] and not self._is_flow(node):
                    # `repos:` or `repos: []` becomes a block.
                    yield Span(self._text.index(":", key.end_mark.index) + 1, child.end_mark.index), ""
                    yield self._block(child, wanted[key.value], key.start_mark.column + len(self._step), 2)
                elif old[key.value] is not None:
                    yield from self._into(child, old[key.value], wanted[key.value])
        if missing and self._is_flow(node):
            yield self._flow(node, missing)
        elif missing and isinstance(missing, dict):
            yield self._block(node, missing, node.value[0][0].start_mark.column, len(self._step))
        elif missing:
            dash = re.compile(r"(?m)^( *)(- *)").search(self._text, self._line_start(node.start_mark.index))
            yield self._block(node, missing, *(map(len, dash.groups()) if dash else (0, 2)))

    @staticmethod
    def _is_flow(node: yaml.Node) -> bool:
        return isinstance(node, yaml.CollectionNode) and bool(node.flow_style)

    def _line_start(self, at: int) -> int:
        return self._text.rfind("\n", 0, at) + 1

    def _margin(self, at: int) -> str:
        line = self._text[self._line_start(at) : at + 1]
        return line[: len(line) - len(line.lstrip())]

    def _last_end(self, limit: int) -> int:
        return max(end for end in self._token_ends if end <= limit)

    def _block(self, node: yaml.Node, data: Any, column: int, step: int) -> Insertion:
        """After the node's last line, and so before the comments that head what follows."""
        at = (self._text + "\n").index("\n", self._last_end(node.end_mark.index) - 1)
        lines = yaml.dump(data, Dumper=self._dumper, indent=step, sort_keys=False, width=1000)
        gap = "\n" * (node is self._root and "\n\n" in self._text)
        return Span(at, at), gap + "\n" + indent(lines.rstrip(), " " * column)

    def _flow(self, node: yaml.Node, data: Any) -> Insertion:
        start, close = node.start_mark.index, node.end_mark.index - 1
        at = self._last_end(close)
        if not self._is_json:
            written = yaml.safe_dump(data, default_flow_style=True, sort_keys=False, width=1000).strip()
            return Span(at, at), ", " * bool(node.value) + written[1:-1]
        if node.value and "\n" not in self._text[start:close]:
            return Span(at, at), ", " + json.dumps(data)[1:-1]
        lines = json.dumps(data, indent=self._step)[1:-1].replace("\n", "\n" + self._margin(start))
        return (Span(at, at), "," + lines.rstrip()) if node.value else (Span(at, close), lines)
