"""Wikilinks by the end of a path, and double brackets that are no link."""

import pytest

from support import index_of, note

A, TYRES = ".memory/a.md", ".memory/fleet/van/tyres.md"


def linking(link, *stems):
    notes = {f".memory/{stem}.md": note(f"note-{at}") for at, stem in enumerate(stems)}
    return notes | {A: note("a", link), ".memory/MEMORY.md": index_of("a", *stems)}


@pytest.mark.parametrize(
    ("link", "other", "rules"),
    [
        ("[[van/tyres]] [[van/tyres.md|x]]", "bus/tyres", []),
        ("[[van/tyres]]", "archived/van/tyres", []),
        ("[[van/tyres]]", "hire/van/tyres", ["ambiguous-link"]),
        ("[[an/tyres]]", "b", ["dangling-wikilink"]),
        ("[[fleet/tyres]]", "b", ["dangling-wikilink"]),
    ],
)
def test_the_end_of_a_path(repo, link, other, rules):
    assert repo.write(linking(link, "fleet/van/tyres", other)).findings() == [f"{rule} {A}:7" for rule in rules]


@pytest.mark.parametrize(
    ("operation", "target"),
    [
        (("--rename", ".memory/fleet", ".memory/depot"), "van/tyres"),
        (("--rename", TYRES, ".memory/fleet/van/wheels.md"), "fleet/van/wheels"),
        (("--rename", "b", ".memory/hire/van/tyres.md"), "fleet/van/tyres"),
        (("--merge", TYRES, "b"), "b"),
        (("--delete", TYRES, "--repoint", "b"), "b"),
    ],
)
def test_operations_keep_it_leading_to_its_note(repo, operation, target):
    repo.commit(linking("[[van/tyres|x]]", "fleet/van/tyres", "b")).fix(operation=operation)
    assert repo.read(A) == note("a", f"[[{target}|x]]")


def test_it_is_repointed_after_a_committed_rename(repo):
    repo.commit(linking("[[van/tyres]]", "fleet/van/tyres"))
    repo.commit({TYRES: None, ".memory/fleet/wheels.md": repo.read(TYRES)}).fix()
    assert repo.read(A) == note("a", "[[fleet/wheels]]")


@pytest.mark.parametrize("tag", ["reply_to_current", " reply_to: 4711 ", "audio_as_voice", "tts", "tts:speed=2"])
def test_a_reply_tag_is_no_link_in_openclaw_alone(repo, tag):
    repo.write({"MEMORY.md": f"- [[{tag}]] Hello.\n", "memory/2026-06-02.md": f"[[{tag}]] Hi.\n[[reply_today]]\n"})
    repo.write(linking(f"[[{tag}]]"))
    assert repo.findings() == [f"dangling-wikilink {A}:7", "dangling-wikilink memory/2026-06-02.md:2"]
