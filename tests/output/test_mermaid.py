from support import note, tree


def test_typed_edges_dead_links_and_orphans_are_marked(repo):
    files = {"_MANIFEST.md": "## Hub Map\n\n[[van]]\n", "van.md": "---\nsupersedes: [[cart]], [[mule]]\n---\nNew.\n"}
    drawn = repo.commit(files | {"cart.md": "Old.", "fleet/bike.md": "Alone."}).run("--graph").text
    assert [line.strip() for line in drawn.splitlines()[2:10]] == [
        't0n0["_MANIFEST"]:::index',
        't0n1["cart"]',
        't0n2["fleet/bike (orphan)"]:::orphan',
        't0n3["van"]',
        't0n4["mule (dead)"]:::dead',
        "t0n0 -.-> t0n3",
        "t0n3 -->|supersedes| t0n1",
        "t0n3 -.-x|supersedes| t0n4",
    ]


def test_a_label_cannot_become_syntax_or_html(repo):
    drawn = repo.commit(tree(a=note("a", '[[x" --> y<img src=z>%%]]'))).run("--graph").text
    assert '["x#34; --#62; y#60;img src#61;z#62;#37;#37; (dead)"]' in drawn


def test_a_large_tree_is_drawn_by_folder_and_a_path_zooms_in(repo):
    notes = {f".serena/memories/f{at % 5}/n{at}.md": f"[[n{at + 1}]] {at}\n" for at in range(200)}
    whole = repo.commit(notes).run("--graph").text
    assert len(whole.splitlines()) < 30
    assert '["f0/ (40 notes, 1 orphan)"]' in whole
    assert '["1 dead link"]' in whole
    assert repo.run("--graph", ".serena/memories/f1/n1.md").text.count("-->") == 2


def test_a_large_flat_tree_is_drawn_by_the_first_word_of_each_name(repo):
    stems = [f"{word}-{number}" for word in ("api", "web") for number in range(45)]
    repo.commit(tree(**{stem: note(stem) for stem in stems}) | {".memory/web-lost.md": note("lost")})
    drawn = repo.run("--graph").text
    assert '["api… (45 notes)"]\n' in drawn
    assert '["indexes (1 note)"]:::index' in drawn
    assert '["web… (46 notes, 1 orphan)"]:::orphan' in drawn
