import json
import re

import pytest
from hypothesis import given, settings, strategies as st

from memlint.output.escaping import code_span, inert_prose, json_document, shortened

FRAGMENTS = ["`", "``", " ", "a", "(", ")", ".", "[", "]", "\\", "<b>", "*", "_", "@me", "http://a.b", "www.1", "##"]
texts = st.lists(st.sampled_from(FRAGMENTS), max_size=14).map("".join)


@pytest.mark.parametrize(
    "message",
    [
        "`[[old]]` matches no note. Did you mean `a b`, `c` or `d`?",
        "The index is 1.5 times its limit (`index-lines`): 25,000 units, 90% full.",
        "`a.md`'s entry is gone; re-verify it, and/or don't.",
    ],
)
def test_an_ordinary_message_is_unchanged(message):
    assert inert_prose(message) == message


def test_a_word_that_could_be_a_link_becomes_code():
    assert inert_prose("See www.example.com, or @me.") == "See `www.example.com`, or `@me`."


@settings(max_examples=300)
@given(texts)
def test_prose_holds_only_plain_words_and_code(markdown_reader, text):
    prose = inert_prose(f"Found `{text}` in {text}")
    tokens = markdown_reader.parseInline(prose)[0].children
    assert {token.type for token in tokens} <= {"text", "code_inline"}
    assert not any(re.search(r"@|://|www\.|#", token.content) for token in tokens if token.type == "text")
    assert "##[" not in prose


@pytest.mark.parametrize("text", ["a", "`a`", "a``b", " a", "a ", "<b>\\"])
def test_a_code_span_shows_its_text_exactly(markdown_reader, text):
    tokens = markdown_reader.parseInline(code_span(text))[0].children
    assert [(token.type, token.content) for token in tokens] == [("code_inline", text)]


def test_json_hides_a_log_command_without_changing_the_value():
    document = json_document(["##[error]é"])
    assert "##[" not in document
    assert json.loads(document) == ["##[error]é"]


def test_only_long_text_is_shortened():
    assert (shortened("abc", 3), shortened("abcd", 3)) == ("abc", "ab…")
