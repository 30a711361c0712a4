from support import note, tree


def test_names_that_yaml_cuts_are_quoted_and_are_no_duplicates(repo):
    repo.commit(tree(a=note("Ticket #41 retries"), b=note("Ticket #52 backoff")))
    assert repo.findings() == [f"invalid-frontmatter .memory/{stem}.md:2" for stem in "ab"]
    repo.fix()
    assert 'name: "Ticket #41 retries"\n' in repo.read(".memory/a.md")
    assert repo.findings() == []


def test_a_comment_after_a_slug_is_no_part_of_the_name(repo):
    assert repo.commit(tree(a=note("kiln # old"), b=note("b", "See [[kiln]]."))).findings() == []
