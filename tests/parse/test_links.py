import pytest

from memlint.parse.document import Document


def links_in(text):
    return [link for link in Document(text.encode()).links if not link.tentative]


@pytest.mark.parametrize(
    ("text", "kind", "target", "anchor", "label"),
    [
        ("[[a]]", "wiki", "a", "", "a"),
        ("![[ a b.md #Top | shown ]]", "wiki", "a b.md", "Top", "shown"),
        ("|k|\n|-|\n|[[a\\|b]]|", "wiki", "a", "", "b"),
        ("[[#Here]]", "wiki", "", "Here", "Here"),
        ("[[two\nlines]]", "wiki", "two lines", "", "two\nlines"),
        ("語🙂[[語]]", "wiki", "語", "", "語"),
        ("[[設計、方針]]", "wiki", "設計、方針", "", "設計、方針"),
        ("[[раз, два 2]]", "wiki", "раз, два 2", "", "раз, два 2"),
        *((f"[[a]]({remark})", "wiki", "a", "", "a") for remark in ("old", "v1.2", "n/a", "#12", "see b.md", "e.g.")),
        ("[[1]](a.md)", "markdown", "a.md", "", "[1]"),
        ("[x](a%20b.md#c%20d)", "markdown", "a b.md", "c d", "x"),
        ("[x](<a b.md> 'title')", "markdown", "a b.md", "", "x"),
        ("[x](a.md 'odd ](title')", "markdown", "a.md", "", "x"),
        ("[`](`](a.md)", "markdown", "a.md", "", "`](`"),
        ("[x](a\\_b&amp;c.md?raw=1)", "markdown", "a_b&c.md", "", "x"),
        ("[x](src/app.py:12-14)", "markdown", "src/app.py", "", "x"),
        ("![](i.png)", "markdown", "i.png", "", ""),
        ("[x][r]\n\n[r]:\n  a.md", "definition", "a.md", "", "r"),
        ("`mem:a/b`.", "mem", "a/b", "", "a/b"),
        ("[[mem:a]]", "mem", "a", "", "a"),
        ("[x](mem:a)", "mem", "a", "", "a"),
        ("---\npeople: [[a]], `[[b]]`\n---\n", "wiki", "a", "", "a"),
    ],
)
def test_links(text, kind, target, anchor, label):
    (link,) = links_in(text)
    assert (link.kind, link.target, link.anchor, text[slice(*link.label_span)]) == (kind, target, anchor, label)


@pytest.mark.parametrize(
    "text",
    [
        *("[[:digit:]]", "[[ -f x ]]", "[[ $a == b ]]", "[[ a -eq b ]]", "[[...slug]]", "[[1, 2]]", "[['a']]", "[[]]"),
        *("[[<name>]]", "x[[i]]", "[[1]]", "\\[[a]]", "[[a\n\nb]]", "`[[a]]`", "``a ` [[b]]``", "    [[a]]"),
        *("~~~\n[[a]] mem:a\n~~~", "<!-- [[a]] [b](c.md) mem:a -->", "- x\n\n  ```\n  [a](b.md)\n  ```"),
        *("[x](https://example.com/a.md)", "[x](mailto:a@example.com)", "[x](www.example.com)", "[x]()", "[x](url)"),
        *("[x]({path})", "items[i](x)", "[[1]](https://example.com)", "[user]: agreed", "[^1]: a.md"),
        *("jdbc:h2:mem:x", "mem:<name>", "mem:memory_name", "https://example.com/?q=mem:x", "mem: 4GB"),
    ],
)
def test_look_alikes(text):
    assert links_in(text) == []


def test_a_definition_knows_its_uses():
    text = "[a][R], [r][] and ![r]\n\n[r]: a.md\n"
    assert [text[slice(*use)] for use in links_in(text)[0].uses] == ["[a][R]", "[r][]", "![r]"]


@pytest.mark.parametrize(
    ("anchor", "exists"),
    [
        *[(anchor, True) for anchor in ("why--how", "Why & how", "why--how-1", "釉薬", "custom", "L12", "^block")],
        *[(anchor, False) for anchor in ("why", "why--how-2", "in-code")],
    ],
)
def test_anchors(anchor, exists):
    text = "# Why & *how*\n\n## Why & how\n\n釉薬\n---\n\n<a id='custom'></a>\n\n```\n# in code\n```\n"
    assert Document(text.encode()).anchors.has(anchor) == exists
