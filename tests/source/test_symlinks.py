import os

import pytest

from support import index_of, note, tree
from support.platforms import needs_posix

DANGLING = note("b", "[[gone]]")
SOURCES = pytest.mark.parametrize("flags", [(), ("--staged",)], ids=["disk", "staged"])


def link(repo, links):
    for path, target in links.items():
        (repo.root / path).parent.mkdir(parents=True, exist_ok=True)
        (repo.root / path).symlink_to(target)
    return repo.stage({})


@pytest.fixture
def listing_b(repo):
    return repo.write({".memory/MEMORY.md": index_of("b"), "docs/b.md": DANGLING, "../shared/b.md": DANGLING})


@SOURCES
@pytest.mark.parametrize(
    ("links", "found"),
    [
        ({".memory/b.md": "../docs/b.md"}, "dangling-wikilink .memory/b.md:7"),
        ({".memory/b.md": "../hop/b.md", "hop": "docs"}, "dangling-wikilink .memory/b.md:7"),
        ({".memory/b.md": "nowhere.md"}, "unreadable-note .memory/b.md:1"),
        ({".memory/b.md": "b.md"}, "unreadable-note .memory/b.md:1"),
        ({".memory/b.md": "../one", "one": "two", "two": "one"}, "unreadable-note .memory/b.md:1"),
        ({".memory/b.md": "../../shared/b.md"}, "unreadable-note .memory/b.md:1"),
        ({".memory/b.md": "../out/b.md", "out": "../shared"}, "unreadable-note .memory/b.md:1"),
        ({".memory/b.md": "../.git/config"}, "unreadable-note .memory/b.md:1"),
        ({".memory/b.md": "../docs/b.md", ".memory/up": "..", ".memory/same": "."}, "dangling-wikilink .memory/b.md:7"),
    ],
)
def test_a_linked_note(listing_b, flags, links, found):
    assert link(listing_b, links).findings(*flags) == [found]


def test_only_a_named_tree_leads_to_shared_notes(listing_b, tmp_path):
    link(listing_b, {".memory/b.md": tmp_path / "shared/b.md"})
    assert listing_b.findings() == listing_b.findings(".") == ["unreadable-note .memory/b.md:1"]
    assert listing_b.findings(".memory") == listing_b.findings(".memory/b.md") == ["dangling-wikilink .memory/b.md:7"]


@SOURCES
@pytest.mark.parametrize(
    ("links", "root", "profile"),
    [
        ({".memory": "notes"}, "notes", "dotmemory"),
        ({"memory": "notes"}, "notes", "claude"),
        ({".serena": "tools/serena"}, "tools/serena/memories", "serena"),
        ({".claude/agent-memory": "../agents"}, "agents/reviewer", "claude"),
    ],
)
def test_a_linked_tree_is_linted_where_it_really_is(repo, flags, links, root, profile):
    report = link(repo.write(tree(root, b=DANGLING)), links).report(*flags)
    assert [(each["root"], each["profile"]) for each in report["trees"]] == [(root, profile)]
    assert [each["path"] for each in report["findings"]] == [f"{root}/b.md"]


def test_a_tree_that_leads_out_is_followed_only_when_named(repo):
    link(repo.write(tree("../shared", b=DANGLING)), {".memory": "../shared"})
    assert "symlink out of the repository" in repo.run().error
    assert repo.findings(".memory") == repo.findings(".memory/b.md") == ["dangling-wikilink .memory/b.md:7"]


@pytest.mark.parametrize("target", [".memory", "nowhere"])
def test_a_tree_that_leads_nowhere_is_mentioned(repo, target):
    done = link(repo, {".memory": target}).run()
    assert (done.status, "symlink to nothing" in done.error) == (0, True)


def test_a_tracked_folder_replaced_by_a_link_is_not_followed(repo):
    repo.commit({".serena/memories/x/b.md": "Text.\n"}).write({"../shared/b.md": "`mem:outside`\n"})
    (repo.root / ".serena/memories/x").rename(repo.root / "moved")
    (repo.root / ".serena/memories/x").symlink_to("../../../shared")
    assert {each.split()[0] for each in repo.findings()} == {"unreadable-note"}


@pytest.mark.parametrize(
    ("written", "found"), [("../docs/b.md", ["dangling-wikilink .memory/b.md:7"]), (note("b"), [])]
)
def test_a_file_where_git_has_a_link(listing_b, written, found):
    """The first is how git checks a link out where it cannot make one."""
    link(listing_b, {".memory/b.md": "../docs/b.md"}).write({".memory/b.md": None}).write({".memory/b.md": written})
    assert listing_b.findings() == found


@needs_posix("a FIFO")
def test_a_pipe_is_never_opened(repo):
    repo.commit(tree(b=note("b"))).write({".memory/b.md": None})
    os.mkfifo(repo.root / ".memory/b.md")
    assert repo.findings() == ["unreadable-note .memory/b.md:1"]
