"""The shares from which a file is an index, and listing is the habit. Each is tried on both sides."""

import pytest

from support import index_of, note


def notes(count):
    return {f".memory/n{at}.md": note(f"n{at}") for at in range(count)}


def levels(repo):
    return {(each["rule"], each["severity"]) for each in repo.report("--select", "index")["findings"]}


@pytest.mark.parametrize(("listed", "severity"), [(5, "warning"), (7, "warning"), (8, "error")])
def test_listing_is_the_habit_from_two_thirds_of_the_other_notes(repo, listed, severity):
    repo.commit(notes(13) | {".memory/MEMORY.md": index_of(*(f"n{at}" for at in range(listed)))})
    assert levels(repo) == {("unindexed-note", severity)}


@pytest.mark.parametrize(("listed", "expected"), [(5, ("partial-index", "info")), (6, ("unindexed-note", "warning"))])
def test_prose_acts_as_an_index_from_half_of_the_notes(repo, listed, expected):
    links = " and ".join(f"[this](n{at}.md)" for at in range(listed))
    repo.commit(notes(12) | {".memory/MEMORY.md": f"# Depot\n\nThe van is old, as {links} explain.\n"})
    assert levels(repo) == {expected}
