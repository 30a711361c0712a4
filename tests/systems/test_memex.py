import pytest

MANIFEST = "## Hub Map\n\n| Domain | Hub |\n|---|---|\n| Shop | [[shop/_CLOSETS]] |\n"
LOG = "memory/decisions.md"


def workspace(repo, files, closet=""):
    return repo.commit({"_MANIFEST.md": MANIFEST, "shop/_CLOSETS.md": f"# Closets\n{closet}"} | files)


def log(*facts):
    return "".join(f"**2026-01-{day:02}** - {fact}\n" for day, fact in enumerate(facts, 1))


@pytest.mark.parametrize(
    ("facts", "overridden"),
    [
        (["Open on Sundays.", "Hire a mechanic.", "We no longer open on Sundays."], 1),
        (["Hire a mechanic.", "Run a loyalty card.", "The loyalty card is dropped."], 2),
        (["Run a loyalty card.", "Dropped the loyalty card because nobody used it."], 1),
        (["Hire a mechanic.", "Sell online.", "This reverses the decision of 2026-01-02."], 2),
        (["Host the site on Pagely.", "Netbox replaces Pagely."], 1),
        (["Buy tyres from Rollwell.", "Buy tubes from Rollwell too."], None),
        (["Buy tyres from Rollwell.", "Buy tubes from Rollwell.", "Use Treadline instead of Rollwell."], None),
        (["Rent two parking spaces.", "Indent with tabs instead of spaces."], None),
        (["Launch the sale in March.", "Sales dropped in March."], None),
        (["Use Treadline instead of Rollwell.", "Order tubes from Treadline instead of Rollwell."], None),
        (["Sell online.", "Sell in the shop.; replaces Sell online. (was 2025-12-01)"], None),
    ],
)
def test_only_an_explicit_override_of_one_entry_counts(repo, facts, overridden):
    expected = [f"unmarked-supersession {LOG}:{overridden}"] if overridden else []
    assert workspace(repo, {LOG: log(*facts)}).findings() == expected


@pytest.mark.parametrize(("lines", "severities"), [(94, []), (95, ["warning"]), (100, ["warning"]), (101, ["error"])])
def test_the_cap_on_decisions(repo, lines, severities):
    findings = workspace(repo, {LOG: "Preamble\n" * lines}).report()["findings"]
    assert [finding["severity"] for finding in findings] == severities


def test_compression_waits_for_sixty_lines(repo):
    entries = log("Tyre prices rise.", "Tyre prices are posted.", "Tyre prices include fitting.")
    assert workspace(repo, {LOG: "x\n" * 56 + entries}).findings(info=True) == []
    assert workspace(repo, {LOG: "x\n" * 57 + entries}).findings(info=True) == [f"compressible-decisions {LOG}:58"]


def test_overflow_closets_and_archived_rows_list_notes(repo):
    files = {"shop/_CLOSETS-archive.md": "## [[till]]\n", "shop/till.md": "Till.", "shop/old/safe.md": "Safe."}
    files["_MANIFEST.md"] = f"## Tier 3\n\n| File |\n|---|\n| [[shop-CLOSETS-archive]] |\n| [[SAFE]] |\n\n{MANIFEST}"
    assert workspace(repo, files).findings() == []


def test_only_markdown_outside_dot_and_build_folders_is_read(repo):
    files = {"node_modules/x/a.md": "[[no]]", ".github/a.md": "[[no]]", "shop/data.csv": b"\0", "notes.md": "[[data]]"}
    report = workspace(repo, files).report()
    assert (report["findings"], report["skipped"], report["trees"][0]["notes"]) == ([], [], 3)


def test_notes_that_cite_the_same_links_are_similar(repo):
    cited = {f"memory/{name}.md": f"About {name}." for name in ("north", "east", "south", "west", "up", "down")}
    notes = {
        "shop/lease.md": "[[north]] [[east]] [[south]] [[west]] [[up]]",
        "shop/rota.md": "[[north]] [[east]] [[south]] [[west]] [[down]]",
    }
    workspace(repo, cited | notes, closet="## [[lease]]\n## [[rota]]\n")
    assert repo.findings(info=True) == ["similar-note shop/lease.md:1"]


def test_a_closet_means_the_namesake_in_its_own_folder(repo):
    workspace(repo, {"shop/notes.md": "Till.", "scratch/notes.md": "Ideas.", "top.md": "[[notes]]"}, "## [[notes]]\n")
    assert repo.findings() == ["ambiguous-link top.md:1"]
