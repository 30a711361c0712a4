"""Each kind of lead, beside what looks like it and is none."""

import pytest

from support.notes import note, tree

OVEN = {"src/oven.py": "PROOF_MINUTES = 40\n\n\ndef warm_stone(heat):\n    return heat + 1\n"}


def noted(repo, text, files=OVEN):
    return repo.commit(tree(a=note("a", text), b=note("b")) | files)


def test_a_lost_name_comes_with_its_commit_and_successor(repo):
    noted(repo, "Call `warm_stone` first.").change({"src/oven.py": OVEN["src/oven.py"].replace("warm", "heat")}, "Tidy")
    commit = repo.git("rev-parse", "HEAD").stdout.decode()[:7]
    expected = f"`warm_stone` (perhaps now `heat_stone`) left `src/oven.py` in commit {commit} (2026-06-02, `Tidy`)."
    assert repo.leads(kind="gone-name") == [f"7 gone-name: {expected}"]
    assert repo.findings() == []


@pytest.mark.parametrize(
    ("text", "leads"),
    [
        ("Call `warm_stones()`.", ["7 unknown-name: no code has `warm_stones` (nearest `warm_stone`)."]),
        ("Call `warm_stone()`.", []),
        ("We will add `cool_stone()`.", []),
        ("It runs on GitHub.", []),
        ("See `src/bake/oven.py`.", ["7 unknown-path: no file is at `src/bake/oven.py` (but see `src/oven.py`)."]),
        ("Mind the src/dist split.", []),
    ],
)
def test_a_thing_that_never_was(repo, text, leads):
    assert noted(repo, text).leads() == leads


def test_a_folder_that_is_gone_is_one_lead(repo):
    files = {"jobs/mix.py": "a = 1\n", "jobs/fold.py": "b = 2\n"}
    noted(repo, "Run `jobs/mix.py`.\nThen `jobs/fold.py`.\n\n`jobs/mix.py` was removed.", OVEN | files)
    (lead,) = repo.change(dict.fromkeys(files)).leads(kind="gone-path")
    assert lead.startswith("7,8 gone-path: `jobs` went in commit ")


@pytest.mark.parametrize(
    ("subject", "is_lead"),
    [("Shorten the second rise", True), ("Shorten a rise", False), ("build(deps): second rise to 2.0", False)],
)
def test_a_later_commit_on_the_same_subject(repo, subject, is_lead):
    noted(repo, "The second rise takes an hour.").change({"src/more.py": "a = 1\n"}, subject)
    assert [subject in lead for lead in repo.leads()] == [True] * is_lead


def test_a_commit_before_the_line_is_no_lead(repo):
    noted(repo, "Flour first.").change({"src/more.py": "a = 1\n"}, "Shorten the second rise")
    assert repo.change(tree(a=note("a", "The second rise takes an hour."), b=note("b"))).leads() == []


@pytest.mark.parametrize("subject", ["Score the loaves (#12)", "Merge pull request #12 from bakery/score"])
def test_an_open_pull_request_that_has_merged(repo, subject):
    noted(repo, "Waiting on PR #12.\n\nPR #1 is open.\n\nPR #12 came from a fork.").change({}, subject)
    (lead,) = repo.leads(kind="merged")
    assert lead.startswith("7 merged: `#12` has merged since") and subject in lead


def test_open_work_stands_beside_a_newer_note(repo):
    noted(repo, "TODO: calibrate the brass steam injector valve on rotary deck ovens.\n\n**Status:** half done")
    done = "The brass steam injector valve on rotary deck ovens is calibrated."
    repo.change({".memory/b.md": note("b", done)})
    assert repo.leads() == [
        "7 open-work: has said `TODO` since 2026-06-01, 1 commit ago.",
        f"7 newer-note: `b.md:7` is newer, and says `{done}`.",
        "9 status: has said `Status` since 2026-06-01, 1 commit ago.",
    ]


@pytest.mark.parametrize(
    ("text", "path", "content", "now"),
    [
        ("It needs Flask 2.", "pyproject.toml", 'dependencies = ["flask>={}.1"]', "flask 3.1"),
        ("Built on Next.js v2.1", "package.json", '{{"dependencies": {{"next": "^{}.1.0"}}}}', "next 3.1.0"),
        ("| tokio | 2.1 |", "Cargo.toml", 'tokio = {{ version = "{}.1" }}', "tokio 3.1"),
        ("It needs Flask 2.1+.", "requirements.txt", "flask=={}.1", None),
        ("It needs Flask 3.", "requirements.txt", "flask=={}.1", None),
        ("`MAX_TRAYS` is 2.", "src/rack.ts", "export const MAX_TRAYS: number = {};\n", "MAX_TRAYS = 3"),
        ("`MAX_TRAYS` is set to 2.", "src/rack.py", "MAX_TRAYS = {}\n", "MAX_TRAYS = 3"),
        ("`MAX_TRAYS = 3`", "src/rack.py", "MAX_TRAYS = {}\n", None),
    ],
)
def test_another_value(repo, text, path, content, now):
    leads = noted(repo, text, {path: content.format(2)}).change({path: content.format(3)}).leads(kind="other-value")
    assert [lead.partition(", and")[0] for lead in leads] == [f"7 other-value: `{path}` has `{now}`"] * bool(now)


def test_a_count_of_things_that_have_grown(repo):
    noted(repo, "There are 4 recipes.\n\nWait 4 minutes.").change({"recipes/rye.py": "a = 1\n"})
    (lead,) = repo.leads()
    assert lead.startswith("7 count: counted `4 recipes`") and lead.endswith("changed `recipes/rye.py`.")


def test_a_note_that_is_overtaken_as_a_whole_comes_first(repo):
    files = {f"jobs/{name}.py": name for name in ("mix", "fold", "rest")}
    repo.commit(tree(a=note("a"), z=note("z", "\n".join(f"Run `{path}`." for path in files))) | files | OVEN)
    assert repo.change(dict.fromkeys(files)).leads(note="z")[0].startswith("1 overtaken: ")
    assert [each["path"][8:] for each in repo.report("--audit")["notes"]] == ["z.md", "MEMORY.md", "a.md"]


def test_only_what_the_repository_contradicts_may_pass_the_share_of_lines(repo):
    names = [f"step_{number}" for number in range(50)]
    calls = "\n".join(f"Call `{name}`." for name in names)
    repo.commit(tree(a=note("a", calls), b=note("b", "- [ ] Bake\n" * 200)) | {"src/steps.py": " = ".join(names)})

    def marked(stem):
        return sum(len(lead.split()[0].split(",")) for lead in repo.leads(note=stem))

    assert 30 < marked("b") < 40
    repo.change({"src/steps.py": ""})
    assert (marked("a"), marked("b")) == (50, 0)


@pytest.mark.parametrize(
    ("text", "code", "kind"),
    [
        ("Call `warm_stone` first.", "PROOF_MINUTES = 40\n", "gone-name"),
        ("`PROOF_MINUTES` is 40.", OVEN["src/oven.py"].replace("40", "50"), "other-value"),
        ("PR #12, on the warm stone, is still open.", "", "merged"),
    ],
)
def test_one_cause_on_a_line_is_one_lead(repo, text, code, kind):
    noted(repo, text).change({"src/oven.py": code}, "Proof minutes, and no warm stone (#12)")
    assert [lead.partition(":")[0] for lead in repo.leads()] == [f"7 {kind}"]


def test_another_commit_on_the_same_line_is_another_lead(repo):
    noted(repo, "Call `warm_stone` before the second rise.").change({"src/oven.py": ""})
    repo.change({"src/more.py": "a = 1\n"}, "Shorten the second rise")
    assert [lead.partition(":")[0] for lead in repo.leads()] == ["7 gone-name", "7 later-commit"]
