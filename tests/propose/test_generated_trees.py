"""The patch's promises, on generated trees. MEMLINT_EXAMPLES=2000 makes a longer run."""

import os
import re
import tempfile

from hypothesis import given, settings, strategies as st

from memlint.parse.encoding import decode

from support import Repo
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
                "would break|cannot hold|cannot name|no dead link|is private|exists already|name `.*` already",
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
