import sys

import pytest
from hypothesis import given, settings, strategies as st

from memlint.model import Span
from memlint.parse.document import Document
from memlint.parse.fields import InvalidYaml, read_fields, yaml_fields
from memlint.parse.frontmatter import read_frontmatter
from memlint.parse.spans import spliced


@pytest.mark.parametrize(
    ("text", "faults"),
    [
        ("---\nname: a\ndescription: b c\ntype: t\n---\nBody", []),
        ("\n \n--- \nName:\ta\nDESCRIPTION: 'b c'\nmetadata:\n\ttype: t\n...\nBody", []),
        ('---\n# 🙂\nname: "a"\ndescription: >\n  b\n  c\ntype: t\npeople: [[x]], [[y]]\n---\nBody', []),
        ("---\nname: a\ndescription: b\n  c\nmetadata:\n  type: t\nx: y: z\n---\nBody", ["invalid"]),
        ("---\nname:a\ndescription:b c\ntype:t\n---\nBody", ["invalid"]),
        (f"---\nname: a\ndescription: b c\ntype: t\nx: {'[' * 99}{']' * 99}\n---\nBody", ["invalid"]),
        ("---\nname: a\ndescription: b c\ntype: t\nname: z\n---\nBody", ["repeated name"]),
        ("---\nname: a\ndescription: b c\ntype: t\nBody", ["unclosed"]),
        ("---\nname: a\ndescription: b c\ntype: t\n\nProse: it goes on\nand on.\n\n---\nBody", ["unclosed"]),
        ("---\nname: a\ndescription: b c\ntype: t\n---\n---\nname: z\n---\nBody", ["doubled"]),
    ],
)
def test_keys_are_read_however_they_were_written(text, faults):
    document = Document(text.encode())
    assert (document.name, document.description, document.frontmatter.value("type")) == ("a", "b c", "t")
    assert [fault.kind for fault in document.frontmatter.faults] == faults
    assert document.body.endswith("Body")
    assert document.body == text[document.frontmatter.end :]


@pytest.mark.parametrize(
    "text", ["", "---", "---\n\nProse.\n\n---\n", "# Title\n---\nname: a\n---\n", "---\n- a\n---\n"]
)
def test_a_rule_is_not_frontmatter(text):
    assert not read_frontmatter(text)


@pytest.mark.parametrize(("written", "value"), [("no", "no"), ("2026-01-01", "2026-01-01"), ("~", ""), ("*x", "")])
def test_values_stay_text(written, value):
    assert read_frontmatter(f"---\nx: &x y\nkey: {written}\n---\n").value("key") == value


@pytest.mark.parametrize(
    ("written", "repaired"),
    [
        ("Rule: twice", '"Rule: twice"'),
        ("Fix #12 first", '"Fix #12 first"'),
        ("Rule: fix #12 first", '"Rule: fix #12 first"'),
        ("`code` first", '"`code` first"'),
        ("[WIP] title", '"[WIP] title"'),
        ('"Quoted" isn\'t all', "'\"Quoted\" isn''t all'"),
        ("In C:\\tmp: files", "'In C:\\tmp: files'"),
    ],
)
def test_a_repair_quotes_the_whole_value(written, repaired):
    text = f"---\nname: 語\ndescription: {written}\n---\n"
    block = read_frontmatter(text)
    after = spliced(text, Span(0, len(text)), block.faults[0].repairs)
    assert after == text.replace(written, repaired)
    assert block.value("description") == read_frontmatter(after).value("description") == written


def test_a_broken_list_is_not_turned_into_text():
    assert [fault.repairs for fault in read_frontmatter("---\ntags: [a, b\n---\n").faults] == [()]


PIECES = st.sampled_from([*"ab1 :#\"'-[{&*!|>%@`\\é—\t", "null", ": ", " #", "[[x]]"])
LIST_LEADS = ["tags:\n  - ", "tags:\n  - a: b\n    c: ", "Metadata:\n  - ", "  - ", "  - a: ", "    a: "]
LINES = st.tuples(
    st.sampled_from(["name: ", "people: ", "metadata:\n  type: ", "  tier: ", "a-b: ", "-a: ", *LIST_LEADS]),
    st.sampled_from(["{}", "a{}", "a{}b", "a\n  b{}", "a\n  {}", "a\n  {} b", '"{}"']),
    st.lists(PIECES, max_size=3).map("".join),
)


def test_a_wrapped_value_needs_no_yaml(monkeypatch):
    monkeypatch.setitem(sys.modules, "yaml", None)
    assert [field.value for field in read_fields("description: flag\n  > env\n  *or* file\n")] == [
        "flag > env *or* file"
    ]


def test_plain_lists_need_no_yaml(monkeypatch):
    block = 'tags:\n  - a b\n  - "c"\nsources:\n  - path: d\n    name: e\nname: f\n'
    expected = yaml_fields(block, 4)
    monkeypatch.setitem(sys.modules, "yaml", None)
    assert read_fields(block, 4) == expected
    assert [(field.key, field.value) for field in expected] == [("tags", None), ("sources", None), ("name", "f")]


@settings(max_examples=2000)
@given(st.lists(LINES, max_size=3))
def test_plain_blocks_read_as_yaml_reads_them(lines):
    def read(reader):
        try:
            return [field._replace(value_span=field.value and field.value_span) for field in reader(block)]
        except InvalidYaml:
            return None

    block = "".join(f"{key}{form.format(value)}\n" for key, form, value in lines)
    assert read(read_fields) == read(yaml_fields)
