"""The patch's promises, on generated trees. MEMLINT_EXAMPLES=2000 makes a longer run."""

import os
import re
import tempfile

from hypothesis import given, settings, strategies as st

from memlint.parse.encoding import decode

from support import Repo, index_of
from support.generated import GeneratedTree

examples = settings(max_examples=int(os.environ.get("MEMLINT_EXAMPLES", 25)))
chances = st.randoms(use_true_random=True)

DEAD_LINK_RULES = ("dangling-wikilink", "dangling-link", "dangling-mem-ref", "dead-index-entry")


def texts_in(repo, root):
    files = (path for path in (repo.root / root).rglob("*") if path.is_file())
    return {str(path.relative_to(repo.root)): decode(path.read_bytes()).text for path in files}


def findings_in(repo):
    found = repo.report()["findings"]
    return [(each["rule"], each["path"], each["line"], each["column"]) for each in found if each["rule"] != "encoding"]


def count_in(repo, rules):
    return sum(rule in rules for rule, *_ in findings_in(repo))


def words_in(texts):
    return {word for text in texts for word in re.findall(r"w\d+q[xyz]?\b", text)}


@examples
@given(chances)
def test_findings_do_not_depend_on_how_files_were_saved(chance):
    tree = GeneratedTree(chance)
    with tempfile.TemporaryDirectory() as folder:
        repo = Repo(folder)
        assert findings_in(repo.write(tree.texts)) == findings_in(repo.write(tree.saved()))


@examples
@given(chances)
def test_patches_apply_converge_and_keep_each_encoding(chance):
    tree = GeneratedTree(chance)
    saved = tree.saved()
    with tempfile.TemporaryDirectory() as folder:
        repo = Repo(folder).stage(saved)
        repo.fix(*chance.choice(((), ("--staged",))), operation=chance.choice(((), ("--unsafe-fixes",))))
        for path, old in saved.items():
            if (repo.root / path).exists() and (new := (repo.root / path).read_bytes()):
                assert decode(new).encoding.mark == decode(old).encoding.mark
                assert b"\r" in old or b"\r" not in new


@examples
@given(chances)
def test_an_operation_breaks_no_link_and_loses_no_text(chance):
    tree = GeneratedTree(chance)
    flag, subject, *rest = operation = tree.operation()
    # A sub-index is one by its name, so renaming it unlists its notes.
    keeps_entries = flag == "--rename" and not subject.endswith("-index.md")
    guarded = (*DEAD_LINK_RULES, "unindexed-note") if keeps_entries else DEAD_LINK_RULES
    with tempfile.TemporaryDirectory() as folder:
        repo = Repo(folder).stage(tree.saved())
        before, faults, contents = texts_in(repo, tree.root), count_in(repo, guarded), repo.contents()
        done = repo.run("--propose", *operation)
        assert repo.contents() == contents
        if done.status:
            assert (done.status, done.output) == (2, b"")
            assert re.search(
                "would break|UTF-8 first|cannot name|no dead link|is private|exists already|name `.*` already",
                done.error,
            ), done.error
            return
        repo.git("apply", data=done.output)
        assert count_in(repo, guarded) <= faults
        after = texts_in(repo, tree.root)
    assert subject not in after
    # An index loses the note's entry, and a definition's label goes with its link.
    kept = [text for path, text in before.items() if not re.search("(MEMORY|-index).md$", path) or flag == "--rename"]
    kept = [text for text in kept if flag != "--delete" or text is not before[subject]]
    labels = re.findall(r"\[w\d+q\]", "".join(kept)) if "--unlink" in rest else []
    assert words_in(kept) - words_in(labels) <= words_in(after.values())
    plain_lines = {line for text in kept for line in text.split("\n") if re.fullmatch(r"[^\[:]*w\d+q[^\[:]*", line)}
    assert plain_lines - set(before.get(tree.path("MEMORY"), "").split("\n")) <= {
        line for text in after.values() for line in text.split("\n")
    }


# Each row has texts that a careless comparison takes for one.
ALIKE_BLOCKS = (
    ("Wind it\nslowly.", "Wind it slowly.", "Wind  it slowly.", "Wind it  \nslowly."),
    ("- [c.md](c.md:4)", "- [c.md](c.md:9)", "- [c.md](c.md)", '- [c.md](c.md "Gears")', "- [[c]]", "- ![[c]]"),
    ("See also: [[c]], [[lost]]", "Related: [[c]]", "[[missing]]", "[[c#Top]] [[b]]"),
    ("- Set:\n  ```\n  x:\n    y\n  ```", "- Set:\n  ```\n  x:\n  y\n  ```"),
    ("> ```\n> if x:\n>   y\n> ```", "> ```\n> if x:\n> y\n> ```"),
    ("- Oil\n  - pins\n  - cogs", "- Oil\n  - pins\n    - cogs", "* Oil\n  * pins\n  * cogs"),
    ("<details>\n\nBrass.\n\n</details>", "<details>\n\nSteel.\n\n</details>", "<div>\n\nBrass.\n\n</div>"),
    ("| a | b |\n|---|---|\n| 1 | 2 |", "|a|b|\n|-|-|\n|1|2|"),
    ("## Care", "Care\n----", "### Care"),
)
ALIKE_KEYS = (
    ("owner: bench", "owner: shop", "Owner: bench", "owner: bench # for now"),
    ("tags: [x, y]", "tags:\n- x\n- y", "tags:\n  - x"),
    ("metadata:\n  type: project", "metadata:\n  type: project\n  since: 1998"),
    ("why: |\n  It stuck.\n\n  Twice.", "why: " + "it stuck and " * 60 + "stopped", "# why: unknown"),
)


@examples
@given(chances)
def test_what_a_merge_does_not_list_is_in_the_survivor_verbatim(chance):
    def drawn():
        keys, blocks = (
            [chance.choice(row) for row in rows if chance.random() < 0.8] for rows in (ALIKE_KEYS, ALIKE_BLOCKS)
        )
        return [*keys, *blocks], "\n".join(["---", "type: project", *keys, "---\n"]) + "\n\n".join(blocks) + "\n"

    (parts, duplicate), (own_parts, survivor) = drawn(), drawn()
    files = {"MEMORY": index_of("a", "b", "c"), "a": duplicate, "b": survivor, "c": "# Top\n"}
    with tempfile.TemporaryDirectory() as folder:
        repo = Repo(folder).write({f".memory/{stem}.md": text for stem, text in files.items()})
        patch = repo.run("--propose", "--merge", "a", "b").output
        repo.git("apply", data=patch)
        merged, listed = repo.read(".memory/b.md"), patch.decode().partition("diff --git")[0]
    assert [part for part in own_parts if f"\n{part}\n" not in merged] == []
    unlisted = [part for part in parts if "`{}`".format(part.replace("\n", " ")) not in listed]
    assert [part for part in unlisted if f"\n{part}\n" not in merged] == []


@examples
@given(chances)
def test_a_sequence_is_its_operations_one_by_one(chance):
    tree = GeneratedTree(chance)
    saved, steps = tree.saved(), tree.operations()
    with tempfile.TemporaryDirectory() as one, tempfile.TemporaryDirectory() as other:
        at_once, in_turn = Repo(one).stage(saved), Repo(other).stage(saved)
        done = at_once.run("--propose", *(word for step in steps for word in step))
        for number, step in enumerate(steps, 1):
            alone = in_turn.run("--propose", *step)
            if alone.status:
                assert (done.status, done.output) == (2, b"") and f"step {number}, " in done.error
                return
            in_turn.git("apply", data=alone.output)
            in_turn.stage({})
        assert done.status == 0, done.error
        at_once.git("apply", data=done.output)
        assert texts_in(at_once, tree.root) == texts_in(in_turn, tree.root)


@examples
@given(chances)
def test_any_choice_of_fixes_applies_and_holds_only_those(chance):
    tree = GeneratedTree(chance)
    with tempfile.TemporaryDirectory() as folder:
        repo = Repo(folder).stage(tree.saved())
        reported = {each["fingerprint"][:8] for each in repo.report()["findings"]}
        offered = sorted(ids_in(repo.run("--propose", "--unsafe-fixes").output) & reported)
        if not offered:
            return
        flag, chosen = chance.choice(("--only", "--skip")), set(chance.sample(offered, chance.randint(1, len(offered))))
        operation = ["--unsafe-fixes", flag, ",".join(chosen)]
        if (done := repo.run("--propose", *operation)).status:
            assert "has no fix here" in done.error
            return
        taken = ids_in(repo.fix(operation=operation))
        assert taken <= chosen if flag == "--only" else not taken & chosen


def ids_in(patch):
    return set(re.findall(r"^#   - ([0-9a-f]{8}) ", patch.decode(errors="replace"), re.MULTILINE))
