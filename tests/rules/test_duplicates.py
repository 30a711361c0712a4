import random

import pytest

from support import note

SERENA = ".serena/memories"
LATIN = "abcdefghijklmnopqrstuvwxyz"


def prose(seed, count, letters=LATIN):
    pick = random.Random(seed)
    return ["".join(pick.choices(letters, k=5)) for _ in range(count)]


def found(repo, **notes):
    repo.commit({f"{SERENA}/{stem}.md": text for stem, text in notes.items()})
    return [finding.replace(f"{SERENA}/", "").partition(":")[0] for finding in repo.findings(info=True)]


@pytest.mark.parametrize("offset", range(5))
@pytest.mark.parametrize("letters", [LATIN, "абвгдежзиклмн", "日本語記憶索引連結"])
def test_a_body_inside_another_however_it_is_wrapped(repo, offset, letters):
    shared = prose(1, 30, letters)
    longer = " ".join([*prose(2, 40 + offset), *shared, *prose(3, 40)])
    assert found(repo, long=longer, short=",\n".join(shared).upper()) == ["duplicate-note short.md"]


def test_eighty_percent_is_only_similar(repo):
    words = prose(1, 100)
    assert found(repo, a=" ".join(words[:86] + prose(2, 50)), b=" ".join(words)) == ["similar-note b.md"]


def test_short_bodies_related_lists_indexes_and_series_are_left_out(repo):
    related = "\n## Related\n" + "\n".join(prose(1, 300))
    report = " ".join(f"{word} {{0}}" if at % 50 == 0 else word for at, word in enumerate(prose(4, 200)))
    notes = {"a": " ".join(prose(2, 24)) + related, "b": " ".join(prose(2, 24)) + related}
    notes |= {"x-index": " ".join(prose(3, 40)), "y-index": " ".join(prose(3, 40))}
    assert found(repo, **notes, may=report.format(5), june=report.format(6)) == []


def test_a_long_related_list_does_not_make_a_note_the_richer(repo):
    shared = " ".join(prose(1, 40))
    notes = {"a": f"{shared}\n## Related\n" + " ".join(prose(2, 99)), "b": f"{shared} " + " ".join(prose(3, 30))}
    assert found(repo, **notes) == ["duplicate-note a.md"]


def test_one_finding_for_each_poorer_note(repo):
    same = {stem: note(stem, stem * 3, "Always rebase before you push") for stem in ("a", "bb", "ccc")}
    assert found(repo, **same) == ["duplicate-note a.md", "duplicate-note bb.md"]


def test_alike_descriptions_are_found_among_hundreds(repo):
    notes = {f"n{at}": note(f"n{at}", description=" ".join(prose(at, 8))) for at in range(400)}
    notes["twin"] = note("twin", "Short.", " ".join(prose(7, 8))[:-2])
    assert found(repo, **notes) == ["duplicate-note twin.md"]


def test_an_old_pair_stays_old_when_the_poorer_note_becomes_the_richer(repo):
    found(
        repo,
        a=note("a", "One.", "Always rebase before you push"),
        b=note("b", "Two too.", "Always rebase before you push"),
    )
    repo.stage({f"{SERENA}/a.md": note("a", "One, at more length.", "Always rebase before you push")})
    assert repo.findings("--since", "HEAD") == []


TEXT = " ".join(prose(9, 60))


def advice(repo, *arguments):
    findings = repo.report("--select", "duplicates", *arguments)["findings"]
    return {each["path"].removeprefix(f"{SERENA}/"): str(each).replace(f"{SERENA}/", "") for each in findings}


@pytest.mark.parametrize(
    ("stem", "text"),
    [
        ("a", f"---\nstatus: deprecated\n---\n{TEXT}"),
        ("a", f"> **Superseded** by the other note.\n\n{TEXT}"),
    ],
)
def test_the_live_note_is_not_merged_into_a_deprecated_one(repo, stem, text):
    assert found(repo, live=TEXT, **{stem: text}) == [f"duplicate-note {stem}.md"]
    assert f"--merge {stem}.md live.md" in advice(repo)[f"{stem}.md"]


def test_equals_are_merged_into_the_most_linked(repo):
    notes = {"a": TEXT, "b": TEXT, "c": TEXT, "guide": "See [it](c.md)."}
    assert found(repo, **notes) == ["duplicate-note a.md", "duplicate-note b.md"]
    assert all(f"--merge {path} c.md" in said for path, said in advice(repo).items())


def test_of_near_equals_the_newer_is_the_duplicate(repo):
    found(repo, live=TEXT)
    repo.stage({f"{SERENA}/a.md": f"{TEXT} more"})
    assert list(advice(repo, "--since", "HEAD")) == ["a.md"]


def test_a_much_shorter_note_is_the_duplicate_though_older_and_more_linked(repo):
    found(repo, short=TEXT, guide="See [it](short.md).")
    repo.stage({f"{SERENA}/long.md": f"{TEXT} {' '.join(prose(8, 60))}"})
    assert "--merge short.md long.md" in advice(repo, "--since", "HEAD")["short.md"]


OPPOSITES = [
    *(("is allowed", f"{words} allowed") for words in ("is not", "isn't", "isn’t", "is no longer", "is never")),
    *(("is allowed", "is disallowed"), ("is safe", "is unsafe"), ("is enabled", "is disabled")),
    *(("can run", "cannot run"), ("always runs", "never runs"), ("runs with gas", "runs without gas")),
    *(("needs gas, not coal", "needs coal, not gas"), ("is **allowed**", "is **NOT** allowed")),
    *(("ist erlaubt", "ist nicht erlaubt"), ("est permis", "n'est pas permis"), ("se permite", "no se permite")),
    *(("разрешён", "не разрешён"), ("безопасен", "небезопасен"), ("允许", "不允许"), ("できます", "できません")),
]
CLAIM = "Loading the west dock after the evening shift {} on weekdays"
PLACES = {
    "description": lambda stem, claim: note(stem, None, claim),
    "body": lambda stem, claim: f"{TEXT}.\n\n- {claim}\n- {' '.join(prose(5, 150))}\n",
    "body under one description": lambda stem, claim: note(stem, f"{claim}.", "Hours of the west dock"),
}


@pytest.mark.parametrize("place", PLACES)
@pytest.mark.parametrize("words", OPPOSITES, ids=lambda words: ascii(words[1]))
def test_a_correction_is_no_duplicate(repo, place, words):
    texts = {stem: PLACES[place](stem, CLAIM.format(each)) for stem, each in zip("ab", words, strict=True)}
    assert found(repo, **texts) == []


@pytest.mark.parametrize("place", PLACES)
@pytest.mark.parametrize("words", [("is not allowed", "isn't allowed"), ("is allowed", "is now allowed")])
def test_notes_that_agree_are_duplicates(repo, place, words):
    texts = {stem: PLACES[place](stem, CLAIM.format(each)) for stem, each in zip("ab", words, strict=True)}
    assert [each.split()[0] for each in found(repo, **texts)] == ["duplicate-note"]


def test_a_negation_in_what_the_richer_note_adds_changes_nothing(repo):
    assert found(repo, a=f"{TEXT}.", b=f"{TEXT}. Do not lock the gate.") == ["duplicate-note a.md"]


def test_the_hook_sees_an_edit_that_ends_a_contradiction(repo):
    write = PLACES["body under one description"]
    found(repo, a=write("a", "It is open"), b=write("b", "It is not open"))
    repo.stage({f"{SERENA}/b.md": write("b", "It is open")})
    assert "duplicate-note" in repo.run("--pre-commit", env={"GIT_INDEX_FILE": ".git/index"}).text


@pytest.mark.parametrize("extra", ["", " more"])
def test_no_merge_is_advised_for_a_private_note(repo, extra):
    found(repo, a=TEXT, b=f"---\nprivate: true\n---\n{TEXT}{extra}")
    (said,) = advice(repo).values()
    assert "is private" in said
    assert "--merge" not in said
