"""`--summary` with `--since`: the notes and the rules for the agent that a change touches."""

import json
import re

import pyromark
import pytest

from support import github_token, index_of, note, tree

A, B, INDEX = ".memory/a.md", ".memory/b.md", ".memory/MEMORY.md"
FORMATS = ("text", "markdown", "json")
RULE = "Never ship a crate without its label."
FACTS = "Crates leave from the north dock.\n\nThe scale by the door reads two kilos high."


def review(repo, form="text", *arguments):
    run = repo.run("--summary", "--since", "HEAD", "--format", form, *arguments)
    assert run.status == 0, run.error
    return run.text


def rules(repo):
    found = json.loads(review(repo, "json"))["change"]["agent_rules"]
    return [(each["before"]["text"], each["after"] and each["after"]["text"]) for each in found]


def edited(repo, before, after):
    return repo.commit(tree(a=note("a", before))).stage({A: note("a", after)})


@pytest.mark.parametrize("form", FORMATS)
def test_it_names_the_note_and_quotes_its_rules(repo, form):
    edited(repo, f"{RULE}\n\n{FACTS}\n\n- Do not stack five.", f"{RULE.replace('Never', 'Always')}\n\n{FACTS}")
    page = re.split("<details>|== .memory", review(repo, form))[0]
    assert re.search(r"(?si)edited.{1,20}\.memory/a\.md.*Never ship a.*Always ship a.*Do not stack five", page)


@pytest.mark.parametrize(
    ("rule", "look_alike"),
    [
        ("You MUST weigh it.", "Add mustard."),
        ("Weigh it _always_.", "The always-on scale is in `never` mode."),
        ("If it rains, don’t load.", "The vans don't load in rain."),
        ("Do **not** load it.", "`x` and `y` do not load."),
        ("Avoid the ramp.", "Drivers avoid the ramp."),
        ("Smoking is not allowed.", "```\nlet x: never\n```"),
        ("[Never stack](https://example.com/x)", "See [this](https://example.com/never)."),
        ("禁止堆叠。", "可以堆叠。"),
        ("Nunca apiles cajas.", "<!-- never mind -->"),
    ],
)
def test_what_is_a_rule(repo, rule, look_alike):
    assert rules(edited(repo, f"{FACTS}\n\n{rule}\n\n{look_alike}", FACTS)) == [(rule, None)]


@pytest.mark.parametrize(
    ("before", "after"),
    [
        (f"{RULE}\n\n{FACTS}", f"{FACTS}\n\n1. **{RULE}**"),
        (f"It is dry. {RULE}", "It is wet. Never ship\na crate without\nits label."),
        (f"> {RULE}", "> Never ship a crate\n> without its label."),
        ("Never ship to Oslo in May.", "Never ship to\nOslo in May."),
        ("Never stack five\nAlways weigh twice", "Always weigh twice\nNever stack five"),
        ("**Dock:** north\n**Rule:** never stack", "**Dock:** south\n**Rule:** never stack"),
        ("禁止堆叠箱子。", "禁止堆叠\n箱子。"),
    ],
)
def test_a_rule_that_moves_or_is_wrapped_anew_is_kept(repo, before, after):
    assert rules(edited(repo, before, after)) == []


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("Never ship to\nOslo in May.", "Never ship to\nOslo in June."),
        ("Never stack five", "Never stack five\nunless they are empty"),
        ("It must be < 5 kg.", "It must be > 5 kg."),
        ("Always pass `-d`.", "Always pass `-D`."),
        (RULE, "Labels are optional."),
        (RULE, f"~~{RULE}~~"),
    ],
)
def test_a_reworded_rule_is_quoted_before_and_after(repo, before, after):
    assert rules(edited(repo, before, after)) == [(before.replace("\n", " "), after.replace("\n", " "))]


def test_a_rule_that_moves_to_another_note_is_kept(repo):
    repo.commit(tree(a=note("a", f"{FACTS}\n\n{RULE}"))).stage({A: note("a", FACTS), B: note("b", f"- {RULE}")})
    assert rules(repo) == []


def test_a_renamed_note_keeps_its_rules_and_those_that_link_to_it(repo):
    text, entry = note("a", f"{RULE}\n\n{FACTS}"), "- [{0}]({1}.md): never ship it bare\n"
    repo.commit({A: text, B: "Always read [[a]].\n", INDEX: entry.format("a", "a")})
    repo.stage({A: None, ".memory/x/c.md": text, B: "Always read [[c]].\n", INDEX: entry.format("c", "x/c")})
    assert rules(repo) == []


@pytest.mark.parametrize("place", [".memory/archive/a.md", "elsewhere.txt"])
def test_a_rule_goes_with_its_note_and_its_entry(repo, place):
    text = note("a", RULE, description="Always label crates")
    repo.commit({A: text, INDEX: index_of("a") + "- Must be dry\n"}).stage({A: None, place: text, INDEX: "# Memory\n"})
    assert rules(repo) == [("Must be dry", None), ("Always label crates", None), (RULE, None)]


def test_a_rule_that_is_commented_out_is_dropped(repo):
    assert rules(edited(repo, RULE, f"<!-- {RULE} -->")) == [(RULE, None)]


@pytest.mark.parametrize("label", ["## Never", "**Don't:**", "You must not:"])
def test_an_item_under_a_rule_is_one(repo, label):
    text = f"{label}\n\n- stack five\n- smoke\n\n## Docks\n\n- north\n"
    assert rules(edited(repo, f"{text}- south", text.replace("- smoke\n", ""))) == [(f"{label} … smoke", None)]


def test_a_note_saved_another_way_keeps_its_rules(repo):
    text = note("a", RULE)
    assert rules(repo.commit(tree(a=text)).stage({A: text.replace("\n", "\r\n").encode("utf-16")})) == []


def test_the_difference_in_a_long_rule_is_shown(repo):
    long = f"Never stack {'very ' * 200}"
    assert re.search(r"was: …[very ]+old.*\n.*now: …[very ]+new", review(edited(repo, f"{long}old.", f"{long}new.")))


@pytest.mark.parametrize("form", FORMATS)
def test_secrets_that_only_the_base_had_are_masked(repo, form):
    token, password = github_token("base"), f"Zq{github_token('word')[-10:]}7!"
    before = f"Never paste {token}.\n\nSSH password: `{password}`\n\nAlways type {password}\n\nNever say {token[9:25]}."
    page = review(edited(repo, before, FACTS), form)
    assert all(f"{words} ********" in page for words in ("Never paste", "Always type", "Never say"))
    assert not any(secret in page for secret in (token[9:19], password))


@pytest.mark.parametrize("form", FORMATS)
def test_quoted_rules_are_inert_and_the_trees_fold(repo, form, markdown_reader):
    rule = "::error::Never ` </details> <img src=x> | \\| [e](f) @octocat ##[error] \x1b[31m\u202e"
    page = review(edited(repo, rule, f"{rule} `` now"), form)
    assert all(line.isprintable() and not line.lstrip().startswith("::") for line in page.split("\n"))
    assert ("octocat" in page, "##[" in page) == (True, False)
    if form == "markdown":
        for html in (markdown_reader.render(page), pyromark.html(page, options=pyromark.Options.ENABLE_TABLES)):
            change, folded, _ = re.split("</?details>", re.sub(r"<code>[^<]*</code>", "", html))
            assert not re.search("<img|<a |@", change)
            assert "<td>Rule reworded</td>" in change
            assert re.search(r"(?s)<summary>The whole tree</summary>.*<table>.*Session start.*</table>", folded)


def test_a_long_change_is_whole_and_its_tail_folds(repo):
    notes = {f"n{number}": note(f"n{number}", f"Never use dock {number}.") for number in range(30)}
    repo.commit(tree(**notes)).stage({f".memory/{name}.md": None for name in notes})
    shown, folded = review(repo, "markdown").split("<details>")[:2]
    assert (shown.count("Never use"), folded.count("Never use"), folded.count("| Removed |")) == (20, 10, 10)
    assert review(repo).count("Never use") == 30


def test_trees_that_the_change_did_not_touch_stay_out_of_its_way(repo):
    roots = [f".claude/agent-memory/{name}" for name in "pqr"]
    repo.commit({f"{root}/MEMORY.md": "A fact.\n" for root in roots}).stage({f"{roots[2]}/MEMORY.md": "Another.\n"})
    assert re.findall(r"== (\S+) \(", review(repo)) == roots[2:]
    assert "2 trees that the change did not touch" in review(repo)
    assert re.findall(r"== (\S+) \(", review(repo, "text", "--verbose")) == [roots[2], *roots[:2]]
    assert roots[0] not in review(repo, "markdown").partition("<details>")[0]


def test_a_confirmation_is_named(repo):
    repo.commit(tree(a=note("a"), b=note("b"))).write({B: note("b", FACTS)}).fix(operation=("--confirm", "a"))
    assert json.loads(review(repo, "json"))["change"]["confirmed"] == [A]
    assert f"Confirmed | {A}" in review(repo)
