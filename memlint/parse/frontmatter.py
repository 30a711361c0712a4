"""Finds a note's frontmatter, reads it however it was written, and says what is wrong with it."""

import re
from bisect import bisect_left, bisect_right
from typing import NamedTuple

from memlint.model import Span
from memlint.parse.fields import KEY_LINE, Field, InvalidYaml, quoted, read_fields, recovered_fields, yaml_fields
from memlint.parse.spans import spliced
from memlint.patterns import regex

_OPENER = regex(r"(?:[ \t]*+\n)*+(-{3,}+)[ \t]*+\n")
_ESCAPED_OPENER = regex(r"---(?:\\r)?\\n[\w-]+:")
_CLOSER = regex(r"^(?:-{3,}+|\.\.\.)[ \t]*+$\n?", re.MULTILINE)
_FIRST_KEY = regex(r"(?:[ \t]*+(?:#.*)?\n)*+")
_OWN_KEY = regex(r"^(?:name|description|type):", re.MULTILINE | re.IGNORECASE)
_BLANK_LINE = regex(r"^[ \t]*+$", re.MULTILINE)
# `kiln # old` is a slug and a real comment; `issue #12` and `Issue # 12` are names.
_COMMENTED_SLUG = regex(r"[a-z0-9_./-]*+\s*+#++(?:\s|$)|[\w./-]++\s++#++\s++\D")
_MOST_VALUES_TRIED = 200
_LONGEST_PREAMBLE = 1000
_COMMENT = regex(r"<!--.*?-->", re.DOTALL)
_OWN_COMMENT = regex(r"<!--\s*+memlint\s*+:", re.IGNORECASE)
_SHOWS_A_SAMPLE = regex(r"```|~~~|<!--|<pre|[:：][*_]*+$|(?i:template|example|format|frontmatter|schema)")
_ANOTHER_RECORD = regex(r"\n---\n(?:name|description|type):")


class Fault(NamedTuple):
    kind: str
    span: Span
    what: str
    advice: str
    repairs: tuple[tuple[Span, str], ...] = ()


class Frontmatter:
    def __init__(self, inner: Span, end: int, fields: list[Field], faults: list[Fault]) -> None:
        self.inner, self.end, self.fields, self.faults = inner, end, fields, faults
        self._by_key = {(field.parent, field.key): field for field in reversed(fields)}
        self._backticks: list[int] | None = None
        # What it would be without the text that stands above it.
        self.displaced: Frontmatter | None = None

    def __bool__(self) -> bool:
        return self.end > 0

    def top(self, key: str) -> Field | None:
        return self._by_key.get(("", key))

    def field(self, key: str) -> Field | None:
        """A key at the top level or under `metadata:`."""
        return self._by_key.get(("", key)) or self._by_key.get(("metadata", key))

    def value(self, key: str) -> str:
        field = self.field(key)
        return " ".join((field.value or "").split()) if field else ""

    def key_at(self, text: str, offset: int) -> str | None:
        """The key whose value holds this offset of the note's text; None before the first, or between backticks."""
        at = bisect_right(self.fields, offset, key=lambda field: field.key_span.start) - 1
        if at < 0:
            return None
        if self._backticks is None:
            self._backticks = [match.start() for match in re.finditer("`", text[: self.end])]
        field = self.fields[at]
        opened = bisect_left(self._backticks, offset) - bisect_left(self._backticks, field.key_span.start)
        return None if opened % 2 else field.key


NO_FRONTMATTER = Frontmatter(Span(0, 0), 0, [], [])


def read_frontmatter(text: str) -> Frontmatter:
    opener = _OPENER.match(text)
    if not opener:
        return _escaped(text) if text.startswith("---\\") else _displaced(text)
    closer = _CLOSER.search(text, opener.end())
    inner = Span(opener.end(), closer.start() if closer else len(text))
    block = text[slice(*inner)]
    if not closer:
        return _unclosed(text, opener) if _starts_with_key(block) else NO_FRONTMATTER
    if block.strip() and not _starts_with_key(block) and not _OWN_KEY.search(block):
        return NO_FRONTMATTER  # a horizontal rule
    try:
        fields = read_fields(block, inner.start)
        faults = _repeated_keys(fields)
    except InvalidYaml as error:
        blank = _BLANK_LINE.search(block)
        if blank and not _is_all_keys(block[blank.end() :]):
            # The closer that was found is a rule further down in the body.
            return _unclosed(text, opener) if _starts_with_key(block) else NO_FRONTMATTER
        fields = recovered_fields(block, inner.start)
        faults = [_invalid(text, inner, fields, error)]
    for key in ("name", "description"):
        _keep_cut_value(key, text, fields, faults)
    return Frontmatter(inner, closer.end(), fields, faults + _doubled(text, closer.end()))


def body_start(text: str) -> int:
    """Where the frontmatter ends. That of most notes ends at the same place whether or not its YAML is valid."""
    opener = _OPENER.match(text)
    if not opener:
        return 0
    closer = _CLOSER.search(text, opener.end())
    if closer and _starts_with_key(block := text[opener.end() : closer.start()]) and _is_all_keys(block):
        return closer.end()
    return read_frontmatter(text).end


def _escaped(text: str) -> Frontmatter:
    """A tool call that was escaped twice leaves `\\n` where the line ends should be."""
    if not _ESCAPED_OPENER.match(text):
        return NO_FRONTMATTER
    what = "The frontmatter is written with a literal `\\n` for each line end, so no reader sees its keys."
    return Frontmatter(Span(0, 0), 0, [], [Fault("escaped", Span(0, 5), what, "Replace each `\\n` with a line end.")])


def _displaced(text: str) -> Frontmatter:
    """What is plainly frontmatter, under a comment or a few lines of text. No reader takes it for that."""
    start = text.find("\n---", 0, _LONGEST_PREAMBLE) + 1
    opener = _OPENER.match(text, start) if start else None
    closer = opener and _CLOSER.search(text, opener.end())
    if not opener or not closer or not KEY_LINE.match(block := text[opener.end() : closer.start()]):
        return NO_FRONTMATTER
    preamble = text[:start]
    prose = _COMMENT.sub("", preamble).strip()
    comments = _COMMENT.findall(preamble)
    is_ours = bool(comments) and not prose and all(map(_OWN_COMMENT.match, comments))
    keys = len({key for key in _OWN_KEY.findall(block) if key.islower()})
    if prose:
        # A sample of the format is introduced or fenced, and a list of records has more than one block.
        is_plain = keys > 1 and prose.count("\n") < 4 and not _SHOWS_A_SAMPLE.search(prose)
        is_plain = is_plain and not _ANOTHER_RECORD.search(text, closer.end())
    else:
        is_plain = is_ours or keys > 0
    if not is_plain or not _is_all_keys(block):
        return NO_FRONTMATTER
    moved = "\n" * (not closer[0].endswith("\n")) + preamble.strip() + "\n"
    kind = "comment" if comments and not prose else "text"
    fault = Fault(
        "displaced",
        Span(len(preamble) - len(preamble.lstrip()), len(preamble.rstrip())),
        f"Frontmatter must come first: below this {kind}, its keys are not read.",
        f"Move the {kind} below the frontmatter.",
        ((Span(0, start), ""), (Span(closer.end(), closer.end()), moved)) if is_ours else (),
    )
    found = Frontmatter(Span(0, 0), 0, [], [fault])
    found.displaced = read_frontmatter(text[start : closer.end()])
    return found


def _starts_with_key(block: str) -> bool:
    skipped = _FIRST_KEY.match(block)
    return bool(skipped and KEY_LINE.match(block, skipped.end()))


def _is_all_keys(block: str) -> bool:
    return all(not line.strip() or line[0] in " \t#-" or KEY_LINE.match(line) for line in block.split("\n"))


def _unclosed(text: str, opener: re.Match[str]) -> Frontmatter:
    end = opener.end()
    for line in text[end:].split("\n"):
        if not line.strip() or not (line[0] in " \t-" or KEY_LINE.match(line)):
            break
        end = min(end + len(line) + 1, len(text))
    if end == opener.end():
        return NO_FRONTMATTER
    fault = Fault(
        "unclosed", Span(*opener.span(1)), "The frontmatter is never closed.", "Add `---` after its last key."
    )
    return Frontmatter(Span(opener.end(), end), end, recovered_fields(text[opener.end() : end], opener.end()), [fault])


def _doubled(text: str, end: int) -> list[Fault]:
    opener = _OPENER.match(text, end)
    closer = opener and _CLOSER.search(text, opener.end())
    if not opener or not closer:
        return []
    block = text[opener.end() : closer.start()]
    if not KEY_LINE.match(block) or not _is_all_keys(block):
        return []
    what = "A second frontmatter block follows the first, and is read as text."
    return [Fault("doubled", Span(*opener.span(1)), what, "Move its keys into the first block.")]


def _repeated_keys(fields: list[Field]) -> list[Fault]:
    seen, faults = set(), []
    for field in fields:
        if (field.parent, field.key) in seen:
            what = f"The key `{field.key}` is repeated, and readers disagree on which one counts."
            faults.append(Fault(f"repeated {field.key}", field.key_span, what, "Keep one."))
        seen.add((field.parent, field.key))
    return faults


def _invalid(text: str, inner: Span, fields: list[Field], error: InvalidYaml) -> Fault:
    culprits = [field for field in fields[:_MOST_VALUES_TRIED] if _needs_quotes(text, field)]
    repairs = tuple((field.value_span, _requoted(text, field)) for field in culprits)
    if culprits and _is_valid(spliced(text, inner, repairs)):
        what = f"The frontmatter is not valid YAML: the value of `{culprits[0].key}` needs quotes."
        return Fault("invalid", culprits[0].value_span, what, "Put the whole value in quotes.", repairs)
    at = min(error.offset, inner.end - 1)
    span = culprits[0].value_span if culprits else Span(at, at + 1)
    return Fault("invalid", span, f"The frontmatter is not valid YAML: {error.reason}.", "Correct this line.")


def _needs_quotes(text: str, field: Field) -> bool:
    raw = text[slice(*field.value_span)]
    return bool(raw) and not _is_valid(f"{field.key}: {raw}\n")


def _requoted(text: str, field: Field) -> str:
    raw = text[slice(*field.value_span)]
    # A broken list stays broken: quotes would silently turn it into text.
    if raw.startswith("[") and not raw.startswith("[[") and field.key not in ("name", "description", "title"):
        return raw
    return quoted(raw if field.plain else field.value or "")


def _is_valid(block: str) -> bool:
    try:
        yaml_fields(block)
    except InvalidYaml:
        return False
    return True


def _keep_cut_value(key: str, text: str, fields: list[Field], faults: list[Fault]) -> None:
    """YAML ends an unquoted value at ` #`. The writer meant all of it, so all of it is kept."""
    at = next((at for at, field in enumerate(fields) if field.key == key and field.plain), None)
    if at is None or (key == "name" and fields[at].parent):
        return
    field = fields[at]
    line_end = text.find("\n", field.value_span.end)
    source = text[field.value_span.start : line_end]
    raw = source.strip()
    if "#" not in raw or not re.search(r"(?:^|\s)#", raw) or (key == "name" and _COMMENTED_SLUG.match(raw)):
        return
    start = field.value_span.start + len(source) - len(source.lstrip())
    span = Span(start, start + len(raw))
    fields[at] = field._replace(value=raw, value_span=span)
    if not any(fault.kind == "invalid" for fault in faults):
        what = f"YAML cuts this {key} at ` #` and drops the rest as a comment."
        kind = "cut name" if key == "name" else "cut"
        faults.append(Fault(kind, span, what, "Put the whole value in quotes.", ((span, quoted(raw)),)))
