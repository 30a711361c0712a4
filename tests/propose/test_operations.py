import pytest

from support import github_token, index_of, note, tree

TARGET = note("b", "## Heat\n\nSixty.")
# Each link to `b`: as written, after a rename to `s/c`, after archiving, repointed to `d`, and unlinked.
LINKS = [
    ("[[b]]", "[[c]]", "[[b]]", "[[d]]", "b"),
    ("[[b.md]]", "[[c]]", "[[b.md]]", "[[d]]", "b"),
    ("![[b#Heat]]", "![[c#Heat]]", "![[b#Heat]]", "![[d#Heat]]", "b"),
    ("[[b#Heat|wax]]", "[[c#Heat|wax]]", "[[b#Heat|wax]]", "[[d#Heat|wax]]", "wax"),
    (
        "|k|\n|-|\n|[[b\\|w]]|",
        "|k|\n|-|\n|[[c\\|w]]|",
        "|k|\n|-|\n|[[b\\|w]]|",
        "|k|\n|-|\n|[[d\\|w]]|",
        "|k|\n|-|\n|w|",
    ),
    ("[*w*](b.md#heat)", "[*w*](s/c.md#heat)", "[*w*](archived/b.md#heat)", "[*w*](d.md#heat)", "*w*"),
    ('[w](./b.md "t")', '[w](./s/c.md "t")', '[w](./archived/b.md "t")', '[w](./d.md "t")', "w"),
    ("[w](<b.md:3>)", "[w](<s/c.md:3>)", "[w](<archived/b.md:3>)", "[w](<d.md:3>)", "w"),
    ("[b.md](b.md)", "[c.md](s/c.md)", "[b.md](archived/b.md)", "[d.md](d.md)", "b"),
    ("[w](b)", "[w](s/c.md)", "[w](archived/b.md)", "[w](d.md)", "w"),
    ("[w](/M/b.md)", "[w](/M/s/c.md)", "[w](/M/archived/b.md)", "[w](/M/d.md)", "w"),
    ("`mem:b`", "`mem:s/c`", "`mem:archived/b`", "`mem:d`", "`b`"),
    ("`[[b]]` <!-- [w](b.md) -->\n\n```\n[[b]] mem:b\n```\n\n    [w](b.md)",) * 5,
    (*(f"[w][r], [r][] and [r]\n\n[r]: {path}.md" for path in ("b", "s/c", "archived/b", "d")), "w, r and r\n"),
]
OPERATIONS = [
    (1, ("--rename", "b", ".memory/s/c.md"), index_of("a", "b", "d").replace("(b.md)", "(s/c.md)")),
    (2, ("--archive", "b"), index_of("a", "d")),
    (3, ("--delete", "b", "--repoint", "d"), index_of("a", "d")),
    (3, ("--merge", "b", "d"), index_of("a", "d")),
    (4, ("--delete", "b", "--unlink"), index_of("a", "d")),
]


@pytest.mark.parametrize(("column", "operation", "index"), OPERATIONS, ids=lambda value: str(value)[:30])
def test_every_link_syntax_follows(repo, column, operation, index):
    def linking(column):
        return note("a", "\n\n".join(row[column] for row in LINKS).replace("/M/", "/.memory/"))

    repo.stage(tree(a=linking(0), b=TARGET, d=note("d", "## Heat\n\nSixty."))).fix(operation=operation)
    assert repo.read(".memory/a.md") == linking(column)
    assert repo.read(".memory/MEMORY.md") == index
    assert not (repo.root / ".memory/b.md").exists()


def test_an_operation_fixes_nothing_else(patched):
    files = {"MEMORY.md": index_of("a", "b", "gone"), "a.md": note("a", "[[B]]"), "b.md": "Text.\n"}
    assert patched(files, "--archive", "b") == {
        "MEMORY.md": index_of("a", "gone"),
        "b.md": None,
        "archived/b.md": "Text.\n",
    }


def test_a_moved_note_keeps_its_own_links(repo, patched):
    body = "[a]({0}a.md) [me]({1}.md#x) [top](#x) ![i]({0}i.png) [code]({0}../app.py) [out]({0}../../x) [u](https://example.com)"
    repo.write({"app.py": ""})
    files = {"MEMORY.md": "- a\n- b\n", "a.md": "A.\n", "i.png": b"\0", "b.md": body.format("", "b")}
    expected = {"MEMORY.md": "- a\n- c\n", "b.md": None, "s/c.md": body.format("../", "c")}
    assert patched(files, "--rename", "b", ".memory/s/c.md") == expected


@pytest.mark.parametrize(
    ("old", "name", "new", "new_name"),
    [
        ("b", "b", "c", "c"),
        ("b", "'b'", "c", "'c'"),
        ("b", "b", "no", '"no"'),
        ("b", "b", "B", "B"),
        ("b", "Its own title", "c", "Its own title"),
        ("old_way", "old-way", "new_way", "new-way"),
        ("project_old", "old", "project_new", "new"),
    ],
)
def test_a_name_follows_the_file_only_if_it_did(patched, old, name, new, new_name):
    def text(name):
        return f"---\nname: {name} # kept\n---\nSee [[{name.strip(chr(39) + chr(34))}]].\n"

    after = patched({"MEMORY.md": index_of(old), f"{old}.md": text(name)}, "--rename", old, new)
    assert after[f"{new}.md"] == text(new_name)


@pytest.mark.parametrize("entry", ["- `{}.md` — x", "- **{}**: x", "- [[{}]]", "- mem:{}", "|a|\n|-|\n|{}|", "{}.md"])
def test_a_rename_rewrites_any_entry_and_a_delete_removes_it(patched, entry):
    files = {"MEMORY.md": f"- a\n\n{entry.format('b')}\n", "a.md": "A.\n", "b.md": "B.\n"}
    assert patched(files, "--delete", "b")["MEMORY.md"] == "- a\n\n" + "|a|\n|-|\n" * ("|" in entry)
    assert patched(files, "--rename", "b", "c")["MEMORY.md"] == f"- a\n\n{entry.format('c')}\n"


def test_a_bare_entry_becomes_a_link_when_the_new_name_needs_one(patched):
    after = patched({"MEMORY.md": "- For heat, see b.md\n", "b.md": "B.\n"}, "--rename", "b", "new name")
    assert after["MEMORY.md"] == "- For heat, see [new name.md](new%20name.md)\n"


def test_a_word_that_happens_to_be_a_stem_does_not_block_a_delete(patched):
    files = {"MEMORY.md": "- a\n- b\n- b is a letter\n", "a.md": "A.\n", "b.md": "B.\n"}
    assert patched(files, "--delete", "b") == {"MEMORY.md": "- a\n- b is a letter\n", "b.md": None}


def test_a_rename_does_not_make_another_link_ambiguous(patched):
    files = {"MEMORY.md": index_of("a", "x/b", "y/c"), "a.md": "[[b]]\n", "x/b.md": "B.\n", "y/c.md": "C.\n"}
    assert patched(files, "--rename", "c", "b")["a.md"] == "[[x/b]]\n"


def test_links_from_another_tree_follow(repo):
    repo.stage(tree(b=TARGET) | tree("app/.memory", a="[b](../../.memory/b.md)\n")).fix(
        operation=("--rename", "b", "c")
    )
    assert repo.read("app/.memory/a.md") == "[b](../../.memory/c.md)\n"


@pytest.mark.parametrize("typed", [".memory/s/file.md", "./.memory/s/file", "s/file.md", "file", "file.md", "its-name"])
def test_a_note_is_a_path_or_a_name(patched, typed):
    files = {"MEMORY.md": index_of("s/file"), "s/file.md": note("its-name"), "archived/file.md": note("its-name")}
    assert patched(files, "--delete", typed).keys() == {"MEMORY.md", "s/file.md"}


@pytest.mark.parametrize(
    ("duplicate", "survivor", "merged"),
    [
        ("One\ntwo.\n\nNew.\n", "One two.\n", "One two.\n\nNew.\n"),
        ("New.\r\n", "Old.", "Old.\n\nNew."),
        ("New.\n", "Old.\r\n", "Old.\r\n\r\nNew.\r\n"),
        ("New.\n", "", "New.\n"),
        ("## A\n\n- x\n- y\n", "## B\n\n- x\n", "## B\n\n- x\n\n## A\n\n- x\n- y\n"),
        ("## A\n\n- x\n", "## A\n\n- w\n\n## B\n\n- x\n", "## A\n\n- w\n- x\n\n## B\n\n- x\n"),
        ("# A\n\nX.\n\n# B\n\nX.\n", "# A\n\nX.\n", "# A\n\nX.\n\n# B\n\nX.\n"),
        ("X.\n", "## A\n\nX.\n", "X.\n\n## A\n\nX.\n"),
        ("X.\n", "# T\n\n## A\n", "# T\n\nX.\n\n## A\n"),
        ("# U\n\nX.\n\nY.\n", "# T\n\nX.\n\n## A\n", "# T\n\nX.\n\n## A\n\n# U\n\nY.\n"),
        ("- x\n- y\n  - z\n", "- w\n- x\n", "- w\n- x\n- y\n  - z\n"),
        ("```\na  b\n```\n", "```\na b\n```\n", "```\na b\n```\n\n```\na  b\n```\n"),
        ("    [[code]]\n", "- x\n", "- x\n\n<!-- -->\n\n    [[code]]\n"),
        ("## A\n\nNew.\n", "## A\n\nOld.\n\n## B\n\nEnd.\n", "## A\n\nOld.\n\nNew.\n\n## B\n\nEnd.\n"),
        ("## A\n\n### S\n\nNew.\n", "## A\n\n## B\n\n### S\n", "## A\n\n### S\n\nNew.\n\n## B\n\n### S\n"),
        ("## C\n\nFar.\n\n## B\n\nNear.\n", "## B\n", "## B\n\nNear.\n\n## C\n\nFar.\n"),
        (
            "[i](../MEMORY.md) [me](a.md) [r]\n\n[r]: ../b.md\n",
            "X.\n",
            "X.\n\n[i](MEMORY.md) [me](b.md) [r]\n\n[r]: b.md\n",
        ),
        (
            "---\nsee: '[[MEMORY]]'\n---\nX.\n",
            "---\nname: b\n---\nX.\n",
            "---\nname: b\n---\nX.\n\nRelated: [[MEMORY]]\n",
        ),
        *(
            (f"{duplicate}\n", f"{survivor}\n", f"{survivor}{gap}{duplicate}\n")
            for duplicate, survivor, gap in (
                ("- x\n  ```\n  a:\n    b\n  ```", "- x\n  ```\n  a:\n  b\n  ```", "\n"),
                ("- x\n  - y\n    - z", "- x\n  - y\n  - z", "\n"),
                ("Type `a  b`.", "Type `a b`.", "\n\n"),
                ("[[x]]", "[[y]]", "\n\n"),
                ("[MEMORY.md](/.memory/MEMORY.md:3)", "[MEMORY.md](/.memory/MEMORY.md:1)", "\n\n"),
                ("<details>\n\nX.\n\n</details>", "<details>\n\nY.\n\n</details>", "\n\n"),
            )
        ),
        ("@\n[[x]]\n", "@\n[[y]]\n", "@\n[[y]]\n\n@\n[[x]]\n"),
    ],
)
def test_a_merge_adds_what_the_survivor_lacks(patched, duplicate, survivor, merged):
    comment = "<!-- memlint: ignore dangling-wikilink -->"
    duplicate, survivor, merged = (text.replace("@", comment) for text in (duplicate, survivor, merged))
    files = {"MEMORY.md": index_of("s/a", "b"), "s/a.md": duplicate, "b.md": survivor}
    assert patched(files, "--merge", "a", "b") == {"MEMORY.md": index_of("b"), "s/a.md": None, "b.md": merged}


def test_a_merge_does_not_publish_a_private_note(repo):
    repo.commit({".memory/a.md": "---\nprivate: true\n---\nX.\n", ".memory/b.md": "Y.\n"})
    done = repo.run("--propose", "--merge", "a", "b")
    assert (done.status, done.output) == (2, b"")
    assert "is private" in done.error
    assert repo.run("--propose", "--merge", "b", "a").status == 0


@pytest.mark.parametrize("operation", ["a b", "b a"])
def test_a_merge_that_cannot_be_encoded_names_the_note_to_convert(repo, operation):
    repo.commit({".memory/a.md": "Café.\n".encode("cp1252"), ".memory/b.md": "Thé.\n"})
    done = repo.run("--propose", "--merge", *operation.split())
    assert (done.status, "a.md" in done.error, "b.md" in done.error) == (2, True, False)


def test_an_unlisted_survivor_takes_over_the_entry(patched):
    files = {"MEMORY.md": "- [Wax](a.md)\n", "a.md": "X.\n", "b.md": "X.\n"}
    assert patched(files, "--merge", "a", "b") == {"MEMORY.md": "- [Wax](b.md)\n", "a.md": None}


def test_groundwork_archives_the_duplicate(patched):
    files = {"MEMORY.md": index_of("a", "b"), "a.md": "X.\n", "b.md": "Y.\n"}
    after = patched(files, "--merge", "a", "b", arguments=("--profile", "groundwork"))
    assert after == {"MEMORY.md": index_of("b"), "a.md": None, "archived/a.md": "X.\n", "b.md": "Y.\n\nX.\n"}


def test_the_opening_comment_lists_what_to_check(repo):
    repo.stage(tree(a=note("a", "[[b#Heat]]"), b=note("b", "## Heat", "Melting wax"), d=note("d")))
    assert (
        "`#Heat`, but .memory/d.md has no such heading" in repo.run("--propose", "--delete", "b", "--repoint", "d").text
    )
    assert "a.md:7 now links to its own note" in repo.run("--propose", "--merge", "b", "a").text
    assert "the duplicate had `description: Melting wax`" in repo.run("--propose", "--merge", "b", "d").text


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("--archive glaez", "did you mean `glaze`"),
        ("--archive twin", "`.memory/x/twin.md` or `.memory/y/twin.md`"),
        ("--archive docs/guide.md", "not in a memory tree"),
        ("--archive ../a.md", "not in a memory tree"),
        ("--archive .memory/MEMORY", "is the index"),
        ("--archive glaze", "archived/glaze.md exists already"),
        ("--archive a", "archived/a.md exists already"),
        ("--archive archived/glaze", "archived already"),
        ("--archive only", "`.memory/a.md:8`, since .memory/s would be gone"),
        ("--rename a glaze", "exists already"),
        ("--rename a GLAZE", "exists already"),
        ("--rename a a", "exists already"),
        ("--rename a .memory/archived/a.md", "exists already"),
        ("--rename a .memory/glaze.md/a.md", "exists already"),
        ("--rename a docs/a.md", "outside the tree"),
        ("--rename a .memory/../new.md", "outside the tree"),
        ("--rename a /new.md", "outside the tree"),
        ("--rename a .memory/.git/a.md", "outside the tree"),
        ("--rename a .memory/x/..", "not a file name"),
        (f"--rename a {'x' * 300}", "not a file name"),
        ("--rename a taken", "has the name `taken`"),
        ("--rename glaze c#", "`.memory/a.md:7`, since its syntax cannot"),
        ("--merge glaze only --profile throughline", "has no `name:`"),
        ("--merge a a", "the same note"),
        ("--merge a .memory/MEMORY", "cannot take the text"),
        ("--merge a other", "different trees"),
        ("--merge open a", "unclosed fence"),
        ("--merge a open", "unclosed fence"),
        ("--merge leaky a", "repeat a secret"),
        ("--delete glaze", ".memory/a.md:7"),
        ("--delete glaze --repoint glaze", "the note being deleted"),
        ("--delete glaze --repoint nothing", "no note is called"),
        ("--delete a --profile groundwork", "--archive"),
    ],
    ids=lambda value: value[:40],
)
def test_refusals(repo, arguments, message):
    notes = {"a": note("a", "[[glaze]]\n[s](s/)"), "glaze": note("glaze"), "archived/glaze": "Old.\n", "s/only": "S.\n"}
    notes |= {"x/twin": "X.\n", "y/twin": note("taken"), "open": "```\ncode\n", "leaky": github_token()}
    ignored = {".gitignore": "/.memory/archived/a.md\n", ".memory/archived/a.md": "Local.\n"}
    repo.write(tree(**notes) | tree("app/.memory", other="O.\n") | ignored | {"docs/guide.md": "G.\n"})
    done = repo.run("--propose", "--output", "fix.patch", *arguments.split())
    assert (done.status, done.output, (repo.root / "fix.patch").exists()) == (2, b"", False)
    assert message in done.error


@pytest.mark.parametrize("folder", ["glazes", "fresh"])
def test_a_rename_to_a_folder_moves_the_note_into_it(patched, folder):
    files = {"MEMORY.md": index_of("a", "glazes/b"), "a.md": "X.\n", "glazes/b.md": "Y.\n"}
    after = patched(files, "--rename", "a", f"{folder}/")
    assert (after["a.md"], after[f"{folder}/a.md"]) == (None, "X.\n")


def test_a_rename_to_a_folders_name_says_how_to_move_into_it(repo):
    repo.stage({".serena/memories/a.md": "X.\n", ".serena/memories/glazes/b.md": "Y.\n"})
    assert "write `glazes/`" in repo.run("--propose", "--rename", "a", "glazes").text


@pytest.mark.parametrize(
    ("links", "carried"),
    [
        ("[[d]] [[b]] [[c]]", "\n\n[[d]]"),
        ("Related: [[c]], [[d]], [[a]], [[e]].", "\n\nRelated: [[d]], [[e]]."),
        ("- [[b]]\n- [c](c.md)\n- [[d]]", "\n\n- [[d]]"),
        ("[[b]] [[c]]", ""),
        ("Unlike [[c]].", "\n\nUnlike [[c]]."),
        ("[[c|why it cracks]] [[b]]", "\n\n[[c|why it cracks]]"),
        ("## Later\n\n[[c]]", "\n\n## Later\n\n[[c]]"),
    ],
)
def test_a_merge_carries_only_the_links_that_the_survivor_lacks(repo, links, carried):
    others = {stem: note(stem) for stem in "cde"}
    repo.stage(tree(a=note("a", links), b=note("b", "[[c]]"), **others)).fix(operation=["--merge", "a", "b"])
    assert repo.read(".memory/b.md") == note("b", f"[[c]]{carried}")


def test_a_merge_points_out_a_link_to_itself_and_a_second_title(repo):
    repo.stage(tree(a=note("a", "# Wax\n\nHotter than [[b]]."), b=note("b", "# Resin\n\nCold.")))
    patch = repo.run("--propose", "--merge", "a", "b").text
    assert ("b.md now links to itself" in patch, "both notes' titles" in patch) == (True, True)
