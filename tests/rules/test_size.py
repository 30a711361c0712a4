import pytest

INDEX = ".memory/MEMORY.md"


def facts(count):
    return "".join(f"- Fact {number}\n" for number in range(count))


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (facts(180), None),
        (facts(181), "index-over-budget {}:1"),
        (facts(200) + "\n\n", "index-over-budget {}:1"),
        (facts(201), "index-too-large {}:201"),
        ("---\ntitle: x\n---\n\n<!--\n" + "a\n" * 50 + "-->\n" + facts(200), "index-over-budget {}:1"),
        ("<!-- a -->\n" + facts(201), "index-too-large {}:202"),
        ("a" * 25_000 + "\n", "index-over-budget {}:1"),
        ("a\n" + "a" * 24_999 + "\n", "index-too-large {}:2"),
        ("語" * 20_000, "index-over-budget {}:1"),
        ("😀" * 12_501, "index-too-large {}:1"),
        (("a" * 249 + "\r\n") * 100, "index-over-budget {}:1"),
    ],
    ids=range(11),
)
def test_what_claude_code_loads(repo, text, expected):
    assert repo.commit({INDEX: text}).findings() == ([expected.format(INDEX)] if expected else [])


def test_other_indexes_are_measured_raw_and_in_bytes(repo):
    repo.commit({".memory/index.md": "<!-- a -->\n" + "語" * 8_600})
    assert repo.findings() == ["index-too-large .memory/index.md:2"]


def test_the_message_names_the_notes_that_fall_off(repo):
    repo.commit({INDEX: "- [a](a.md)\n" + facts(199) + "- [b](b.md)\n", ".memory/a.md": "A.", ".memory/b.md": "B."})
    assert "including `b.md`." in repo.report()["findings"][0]["message"]


def test_a_limit_of_zero_turns_its_check_off(repo):
    assert repo.commit({INDEX: facts(300), ".memlint.toml": "[limits]\nindex-lines = 0\n"}).findings() == []
