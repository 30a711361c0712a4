"""What has to hold for any bytes in the readers beside the note parser: of instruction files, manifests and events."""

import json
import os
from contextlib import suppress
from types import SimpleNamespace

from memlint.cli.agent_hook.events import read_event
from memlint.cli.agent_hook.places import writes_by_place
from memlint.detect.hit import Hit
from memlint.detect.plain_view import PlainView
from memlint.errors import MemlintError
from memlint.parse import symbols
from memlint.parse.document import Document
from memlint.parse.fields import InvalidYaml, read_fields, yaml_fields
from memlint.parse.imports import find_cited_paths, find_imports, find_memory_reads
from memlint.parse.links import with_slashes
from memlint.rules.freshness.citations import manifests, tasks
from memlint.source.log import Log

EVENT_KEYS = ("hook_event_name", "tool_name", "tool_input", "tool_response", "cwd", "workspace_roots", "file_path")
INPUT_KEYS = ("file_path", "command", "old_string", "new_string", "edits", "memory_name", "old_name", "mode")


def instruction_files(data):
    document = Document(data)
    for link in (*find_imports(document), *find_memory_reads(document), *find_cited_paths(document, ".memory")):
        assert 0 <= link.span.start <= link.target_span.start < link.target_span.end <= len(document.text)
        assert with_slashes(document[link.target_span]) == link.target
        assert link.tentative or link.span.start not in document.outline.verbatim_blocks


def plain_frontmatter(data):
    """The short way reads what YAML reads."""
    block = f"name: {Document(data).text}\n"
    try:
        quick = read_fields(block)
    except InvalidYaml:
        return
    for ours, theirs in zip(quick, yaml_fields(block), strict=True):
        assert ours[:4] == theirs[:4]
        assert ours.value is None or ours == theirs


def other_names(data):
    for key in ("aliases", "title"):
        names = Document(f"---\n{key}: ".encode() + data + b"\n---\n").other_names
        assert all(name and "\n" not in name for name in names)


def citations(data):
    note = SimpleNamespace(document=Document(data))
    text = note.document.text
    for span, name in (*tasks.cited_tasks(note), *symbols.cited_symbols(note.document)):
        assert 0 <= span.start < span.end <= len(text)
        assert name.split()[-1].rpartition("::")[2] in note.document[span]
    for manifest in ("package.json", "Makefile", "justfile"):
        assert manifests.defined_tasks(manifest, text) <= manifests.held_tasks(manifest, text)
    for word in sorted(symbols.words_in(text))[:20]:
        assert symbols.holds(text, word)
        symbols.declares("a.py", text, word)


def plain_view(data):
    """Each plain character leads back to itself, or to what it stands for."""
    text = Document(data).text
    view = PlainView(text)
    blank = Hit._make([None] * len(Hit._fields))
    hits = view.in_original([blank._replace(start=at, end=at + 1) for at in range(len(view.chars))], text)
    reached = 0
    for character, hit in zip(view.chars, hits, strict=True):
        assert reached <= hit.start < hit.end <= len(text)
        assert text[hit.start : hit.end] in (character, f"\\{character}") or character in " ñ"
        reached = hit.end


def log(data):
    """No file name passes for a commit or a change, even in a log that breaks off."""
    names = [name for name in data.split(b"\0") if name] or [b"a"]
    changes = b"".join(b":100644 100644 aa bb M\0" + name + b"\0" for name in names)
    listed = b"\x01c2 2026-01-02 c1\0\n" + changes + b"\x01c1 2026-01-01 \0"
    whole = Log(SimpleNamespace(attempt=lambda *_: (0, listed, b"")), 0)
    assert [commit.id for commit in whole.commits] == ["c2", "c1"]
    assert [len(events) for events in whole.by_commit] == [len(names), 0]
    assert all(whole.version(path, whole.commits[1]) == "aa" for path in whole.by_path)
    cut = Log(SimpleNamespace(attempt=lambda *_: (128, listed[: sum(data) % len(listed)], b"")), 0)
    assert set(cut.by_path) <= set(whole.by_path)


def hook_events(data):
    """Any event is read, or refused in words."""
    text = data.decode(errors="surrogateescape")
    values = [text, [text], {"old_string": text}, None, 1, "\ud800", "a" * 5000]
    patch = f"*** Begin Patch\n*** Update File: {text}\n*** End Patch"
    edit = {"tool_name": "Edit", "tool_input": {"file_path": "a.md", "old_string": "a", "new_string": "b"}}
    value, turn = values[len(data) % len(values)], sum(data)
    events = [
        {"tool_name": "apply_patch", "tool_input": patch},
        {"tool_name": "Delete", "tool_input": {"path": value}},
        edit | {EVENT_KEYS[turn % len(EVENT_KEYS)]: value},
        edit | {"tool_input": edit["tool_input"] | {INPUT_KEYS[turn % len(INPUT_KEYS)]: value}},
    ]
    with suppress(MemlintError):
        read_event(data)
    for event in (read_event(json.dumps(each).encode()) for each in events):
        for write in event.writes:
            assert os.path.isabs(write.path)
            assert isinstance(write.text_before(text), str | None)
        placed = writes_by_place(event.writes, event.folders[0], None)
        assert sum(map(len, placed.values())) <= len(event.writes)


TARGETS = (instruction_files, plain_frontmatter, other_names, citations, plain_view, log, hook_events)
