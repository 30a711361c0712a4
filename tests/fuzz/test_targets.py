"""A short seeded run of the fuzz targets, and the inputs that once broke them."""

import re

import pytest
from fuzz import reader_targets, targets
from fuzz.tree_target import prepared, whole_tree
from hypothesis import example, given, settings, strategies as st

from memlint.cli.agent_hook.tools import Write
from memlint.graph.coverage import fits

texts = st.lists(st.sampled_from(targets.FRAGMENTS), max_size=40).map("".join)
in_frontmatter = st.tuples(texts, texts).map(lambda parts: "---\nname: {}\n---\n{}".format(*parts))
encodings = st.sampled_from(("utf-8", "utf-8", "utf-8-sig", "utf-16", "cp1252"))
files = st.builds(str.encode, texts | in_frontmatter, encodings, st.just("ignore")) | st.binary()
lines = st.lists(st.sampled_from((b"a\n", b"b\n", b"c\r\n", b"\n", b"\\", b"@@")), max_size=30).map(b"".join)


@settings(max_examples=300)
@given(files)
@example(b"[[mem:p]]")
@example(b"[]([[a]])")
def test_parsers(data):
    targets.parsers(data)


@given(files)
@example(b"\x01\x00\xd8\xde")
def test_edits(data):
    targets.edits(data)


@given(lines, lines)
def test_hunks(old, new):
    targets.hunks(old + b"\xff" + new)


@pytest.mark.parametrize("size", [0xFFFF, 0x10000, 0x30001])
def test_a_delta_copies_more_than_one_instruction_can(size):
    targets.edits(b"a" * size)


@pytest.mark.parametrize("target", reader_targets.TARGETS)
@given(data=files)
@example(data=b"f")
@example(data=b"a.txt")
@example(data=b"a\n*** Move to: \0/b")
def test_readers(target, data):
    target(data)


@settings(max_examples=10)
@given(data=files)
def test_whole_tree(tmp_path_factory, data):
    whole_tree(prepared(tmp_path_factory.mktemp("tree")), data)


WILDCARDS = {"*": "[^/]*", "**": ".*", "NNN": r"\d+"}


@settings(max_examples=500)
@given(st.lists(st.tuples(st.sampled_from(list(WILDCARDS)), st.text("a1/", max_size=1)), max_size=4), st.text("a1/"))
def test_a_glob_fits_what_its_regex_would(pairs, stem):
    parts = ["/", *(part for pair in pairs for part in pair)]
    source = "".join(WILDCARDS.get(part, part) for part in parts) + ("" if parts[-1] == "/" else r"(\.md)?$")
    assert fits(parts, f"/{stem}.md") == bool(re.search(source, f"/{stem}.md"))


@pytest.mark.parametrize(("count", "before"), [(500, "." * 500), (501, None)], ids=["undone", "too many"])
def test_a_call_with_very_many_edits_is_not_undone(count, before):
    edits = tuple((".", f"<{at}>") for at in range(count))
    assert Write("/a.md", edits=edits).text_before("".join(new for _, new in edits)) == before
