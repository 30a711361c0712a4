"""Lines that a patch adds to an index, and entries that it takes out."""

import pytest

from support import index_of, note

LISTED = {"kiln.md": note("kiln"), "clay.md": note("clay")}
GLAZE = {"glaze.md": note("glaze", description="Thin coats")}
WAX = {"wax.md": note("wax", description="Resist")}


@pytest.mark.parametrize(
    ("form", "line"),
    [
        ("- [Title]({}.md) — x", "- [glaze](glaze.md) — Thin coats"),
        ("+ [{0}.md](./{0}.md): x", "+ [glaze.md](./glaze.md): Thin coats"),
        ("1. [`{0}`]({0}.md) - x", "1. [`glaze`](glaze.md) - Thin coats"),
        ("* `{}.md`: x", "* `glaze.md`: Thin coats"),
        ("- {}.md (x)", "- glaze.md (Thin coats)"),
        ("- **{}** — x", "- **glaze** — Thin coats"),
        ("- **{}:** x", "- **glaze:** Thin coats"),
        ("- **[Title]({}.md)**: x", "- **[glaze](glaze.md)**: Thin coats"),
        ("- **[Title]({}.md) matters** a lot", "- [glaze](glaze.md) Thin coats"),
        ("- [[{}|Title]] → x", "- [[glaze]] → Thin coats"),
        ("- `mem:{}` — x", "- `mem:glaze` — Thin coats"),
        ("- Topic: [Title]({}.md)", "- Thin coats: [glaze](glaze.md)"),
        ("- [Title]({}.md) —\n  wrapped", "- [glaze](glaze.md) — Thin coats"),
        ("- [Title]({}.md) <!-- remark -->", "- [glaze](glaze.md) — Thin coats"),
        ("> - [Title]({}.md) — x", "> - [glaze](glaze.md) — Thin coats"),
        ("{}.md", "glaze.md — Thin coats"),
        (".memory/{}.md", ".memory/glaze.md — Thin coats"),
        ("|hot fire: [{0}]({0}.md) (90)", "|Thin coats: [glaze](glaze.md)"),
    ],
)
def test_a_new_line_copies_its_neighbours(patched, form, line):
    index = f"# Index\n\n{form.format('kiln')}\n{form.format('clay')}\n"
    assert patched({"MEMORY.md": index, **LISTED, **GLAZE}) == {"MEMORY.md": f"{index}{line}\n"}


@pytest.mark.parametrize(
    ("index", "added"),
    [
        ("8. kiln: x\n9. clay: x@\n", "\n10. glaze: Thin coats\n11. wax: Resist"),
        ("- kiln: x\n\n- clay: x@\n", "\n\n- glaze: Thin coats\n\n- wax: Resist"),
        ("- kiln: x\n- clay: x@", "\n- glaze: Thin coats\n- wax: Resist"),
        ("- kiln: x\r\n- clay: x@\r\n\r\nEnd.\r\n", "\r\n- glaze: Thin coats\r\n- wax: Resist"),
        ("- Ware\n  - kiln: x\n  - clay: x\n    - more@\n- Other\n", "\n  - glaze: Thin coats\n  - wax: Resist"),
        ("N | A\n-|-\nkiln | x\nclay | x@\n", "\nglaze | Thin coats\nwax | Resist"),
        (
            "| Note | About | Day |\n|-|-|-|\n| `kiln` | x | Monday |\n| `clay` | x | Friday |@\n",
            "\n| `glaze` | Thin coats | |\n| `wax` | Resist | |",
        ),
        ("|#|A|B|\n|-|-|-|\n|1|kiln|hot|\n|2|clay||@\n", "\n||glaze|Thin coats|\n||wax|Resist|"),
        (
            "- [K][k]\n- [C][c]@\n\n[k]: kiln.md\n[c]: clay.md\n",
            "\n- [glaze](glaze.md) — Thin coats\n- [wax](wax.md) — Resist",
        ),
    ],
)
def test_new_lines_keep_the_layout(patched, index, added):
    files = {"MEMORY.md": index.replace("@", ""), **LISTED, **GLAZE, **WAX}
    assert patched(files) == {"MEMORY.md": index.replace("@", added)}


@pytest.mark.parametrize(
    ("index", "expected"),
    [
        ("", "@\n"),
        ("\n", "@\n\n"),
        ("# Index\n", "# Index\n\n@\n"),
        ("# Index ", "# Index \n\n@"),
        ("# Index\n\n## Projects\n\n## Feedback\n", "# Index\n\n## Projects\n\n@\n\n## Feedback\n"),
    ],
)
def test_an_empty_index_gets_a_list(patched, index, expected):
    lines = "- [glaze](glaze.md) — Thin coats\n- [wax](wax.md) — Resist"
    assert patched({"MEMORY.md": index, **GLAZE, **WAX}, "--unsafe-fixes") == {
        "MEMORY.md": expected.replace("@", lines)
    }


@pytest.mark.parametrize(
    ("name", "text", "line"),
    [
        ("x.md", "# Slip [casting]\n\nPour.\n", "- [Slip \\[casting\\]](x.md)"),
        ("x.md", "# Slip\n\nPour.\n", "- [Slip](x.md)"),
        ("x.md", "Pour.\n", "- [x](x.md)"),
        ("a (b) #1.md", "Pour.\n", "- [a (b) #1](a%20%28b%29%20%231.md)"),
        ("釉薬.md", "Pour.\n", "- [釉薬](釉薬.md)"),
        ("x.md", note("x", description="As [[kiln|ovens]], see clay.md"), "- [x](x.md) — As ovens, see clay"),
        ("x.md", note("x", description=">\n  Two\n  lines"), "- [x](x.md) — Two lines"),
        ("x.md", note("x", description="Ask dmitri@" + "kestrel-labs.io"), "- [x](x.md)"),
    ],
)
def test_what_a_new_line_says(patched, name, text, line):
    index = "- [Kiln](kiln.md)\n- [Clay](clay.md)\n"
    assert patched({"MEMORY.md": index, **LISTED, name: text}) == {"MEMORY.md": f"{index}{line}\n"}


def test_a_new_line_goes_beside_its_like(patched):
    index = "## Feedback\n- kiln: x\n@\n## Project\n- clay: x\n"
    notes = {"kiln.md": note("kiln", keys="type: feedback"), "wax.md": note("wax", None, "Resist", "type: feedback")}
    after = patched({"MEMORY.md": index.replace("@", ""), **LISTED, **notes})
    assert after == {"MEMORY.md": index.replace("@", "- wax: Resist\n")}


SUB_INDEXED = {"MEMORY.md": index_of("kiln", "ware/index"), "kiln.md": note("kiln"), "ware/clay.md": note("clay")}


def test_a_note_joins_the_sub_index_of_its_folder(patched):
    files = SUB_INDEXED | {"ware/index.md": "- [Clay](clay.md): x\n", "ware/wax.md": WAX["wax.md"]}
    assert patched(files) == {"ware/index.md": "- [Clay](clay.md): x\n- [wax](wax.md): Resist\n"}


def test_a_guess_at_the_sub_index_is_unsafe(patched):
    files = SUB_INDEXED | {"ware/index.md": "- [Clay](clay.md): x\n", "new/clay-wax.md": WAX["wax.md"]}
    assert patched(files) == {}
    assert patched(files, "--unsafe-fixes") == {
        "ware/index.md": "- [Clay](clay.md): x\n- [wax](../new/clay-wax.md): Resist\n"
    }


def test_a_missing_index_is_created_without_private_notes(patched):
    files = {**GLAZE, **WAX, "me.md": note("me", keys="type: user")}
    expected = "# Memory index\n\n- [glaze](glaze.md) — Thin coats\n- [wax](wax.md) — Resist\n"
    assert patched(files) == {"MEMORY.md": expected}


def test_new_lines_stop_at_the_size_limit(repo, patched):
    repo.write({".memlint.toml": "[limits]\nindex-lines = 3\n"})
    index = "- kiln: x\n- clay: x\n"
    assert patched({"MEMORY.md": index, **LISTED, **GLAZE, **WAX}) == {}
    assert patched({}, "--unsafe-fixes") == {"MEMORY.md": f"{index}- glaze: Thin coats\n"}
    assert ".memory/wax.md:1 [unindexed-note]" in (error := repo.run("--propose").error) and "no room" in error


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("- [G](gone.md) — x\n  wrapped\n", ""),
        ("- `gone.md` — like [[kiln]]\n", ""),
        ("- [G](gone.md), [H](lost.md)\n", ""),
        ("- Old: [G](gone.md)\n", ""),
        ("- [G](gone.md), [W](wax.md)\n", "- [W](wax.md)\n"),
        ("- [W](wax.md) | [G](gone.md) | [H](lost.md)\n", "- [W](wax.md)\n"),
        ("- [G](gone.md) and [W](wax.md)\n", "- [G](gone.md) and [W](wax.md)\n"),
        ("- [G](gone.md) — x\n  - [W](wax.md)\n", "- G — x\n  - [W](wax.md)\n"),
        ("- Once we had [a guide](gone.md) too\n", "- Once we had a guide too\n"),
        ("- For more, see gone.md\n", "- For more, see gone.md\n"),
        ("- [G][g]\n\n[g]: gone.md\n", "\n"),
        ("\n|k: [W](wax.md) (1), [G](gone.md) (22)\n", "\n|k: [W](wax.md) (1)\n"),
        ("\n|a|b|\n|-|-|\n|[G](gone.md)|x|\n|wax|[H](lost.md)|\n", "\n|a|b|\n|-|-|\n|wax|H|\n"),
    ],
)
def test_a_dead_entry_goes_alone(repo, patched, before, after):
    index = "- [K](kiln.md)\n- [C](clay.md)\n"
    patched({"MEMORY.md": index + before, **LISTED, **(WAX if "wax" in before else {})})
    assert repo.read(".memory/MEMORY.md") == index + after


def test_removing_the_last_lines_adds_no_final_newline(patched):
    index = "- [K](kiln.md)\r\n- [C](clay.md)"
    assert patched({"MEMORY.md": f"{index}\r\n- [G](gone.md)\r\n- [H](lost.md)", **LISTED}) == {"MEMORY.md": index}


def sections(*titles):
    return "".join(f"\n## {title}\n\n" + "".join(f"- {title}{at}: x\n" for at in range(4)) for title in titles)


@pytest.mark.parametrize(("index", "moved"), [("MEMORY.md", "MEMORY-c.md"), ("index.md", "c-index.md")])
def test_an_oversize_index_sheds_its_last_section(repo, patched, index, moved):
    repo.write({".memlint.toml": "[limits]\nindex-lines = 21\nindex-budget-percent = 100\n"})
    files = {f"{title}{at}.md": note(f"{title}{at}") for title in "abc" for at in range(4)}
    files[index] = "# Index\n" + sections("a", "b", "c")
    assert patched(files) == {}
    assert patched(files, "--unsafe-fixes") == {
        index: f"# Index\n{sections('a', 'b')}\n## c\n\n- [c]({moved})\n",
        moved: sections("c").removeprefix("\n#"),
    }


def test_an_index_without_sections_is_not_split(repo, patched):
    repo.write({".memlint.toml": "[limits]\nindex-lines = 3\n"})
    assert patched({"MEMORY.md": index_of("kiln", "clay"), **LISTED}, "--unsafe-fixes") == {}
    assert "add headings" in repo.run("--propose", "--unsafe-fixes").error
