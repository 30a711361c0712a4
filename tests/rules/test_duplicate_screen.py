"""The hook's quick look at whether an edited note could be like another."""

import random
from datetime import date

from hypothesis import given, settings, strategies as st

from memlint.engine.analysis import analyse
from memlint.project.request import Request
from memlint.rules.duplicates import likeness

from support import Repo, note, tree


def words(chance, count):
    return ["".join(chance.choices("abcdefghiklmoprstuvwé", k=chance.randint(2, 9))) for _ in range(count)]


def test_a_line_in_a_journal_splits_no_other_journal_into_words(repo, monkeypatch):
    chance, split, real = random.Random(1), [], likeness.words_of
    days = {
        f"day{at}": "".join(f"What I did, and what is left: {' '.join(words(chance, 50))}\n" for _ in range(8))
        for at in range(30)
    }
    repo.commit(tree(**days)).stage({".memory/day7.md": days["day7"] + "One more line.\n"})
    monkeypatch.setattr(likeness, "words_of", lambda body: split.append(body) or real(body))
    assert repo.run("--pre-commit", env={"GIT_INDEX_FILE": ".git/index"}) == (0, b"", "")
    assert len(split) == 1


@settings(max_examples=25)
@given(seed=st.integers(), size=st.integers(30, 3000), around=st.integers(0, 9000), edited=st.sampled_from("ab"))
def test_the_hook_finds_each_pair_that_a_full_run_does(tmp_path_factory, seed, size, around, edited):
    chance = random.Random(seed)
    inner, outer = words(chance, size), words(chance, around)
    at = chance.randint(0, around)
    outer[at:at] = [word.upper() if chance.random() > 1 / 50 else "other" for word in inner]
    texts = {"a": note("a", " ".join(inner)), "b": note("b", ",\n".join(outer))}
    repo = Repo(tmp_path_factory.mktemp("pair")).commit(tree(**texts | {edited: note(edited)})).stage(tree(**texts))
    (analysis,) = analyse(Request(str(repo.root), date(2026, 6, 15), source="staged", since="HEAD"))
    narrowed, full = (
        [each.rule.id for each in found if each.rule.may_pair] for found in (analysis.new, analysis.everything.found)
    )
    assert narrowed == full
