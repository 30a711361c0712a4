"""Notes that say the same thing."""

from collections.abc import Iterable, Mapping, Sequence

from memlint import doubts
from memlint.graph import Note, Tree
from memlint.graph.privacy import is_private
from memlint.model import WHOLE_FILE, Problem, Related
from memlint.parse.dates import dates_in
from memlint.parse.document import Document
from memlint.rules.duplicates import likeness
from memlint.rules.duplicates.keepers import keepers
from memlint.rules.duplicates.likeness import Likeness
from memlint.rules.duplicates.negation import contradicts, may_end_contradiction
from memlint.rules.registry import DUPLICATES, Focus, Results, in_focus
from memlint.wording import saved_as, shell_word

_MERGE = "Merge them: `{}`."
_MERGE_MANY = "Merge them: `memlint --propose --select duplicate-note` prints one command for all."
_MOST_IN_ADVICE = 8
_EVIDENCE = {
    "description": "Its description is {percent:.0f}% like that of `{other}`.",
    "body": "{percent:.0f}% of its text is also in `{other}`.",
    "holds": "It holds {percent:.0f}% of the text of `{other}`.",
    "stem": "Its file name is nearly that of `{other}`.",
    "links": "It links to much the same notes as `{other}`.",
}
_PRIVATE_STEP = "`{}` is private, so do not merge them: take what they share out of one."


def _pairs(tree: Tree, focus: Focus) -> list[tuple[Likeness, Note]]:
    """Each note's best pair, with the note to merge into. It is worked out once for both rules."""
    return tree.derived(_search, None if focus is None else frozenset(focus))


def _search(tree: Tree, focus: Focus) -> list[tuple[Likeness, Note]]:
    notes = [
        note
        for note in in_focus(tree.live, focus)
        if not tree.index.looks_like_index(note) and note is not tree.index.root
    ]
    bodies = likeness.Bodies()
    ranked = bodies.richest_first(notes)
    found = [*likeness.alike_descriptions(tree, ranked), *likeness.contained_bodies(tree, ranked, bodies)]
    if tree.profile.compares_stems_and_links:
        required = set(tree.index.required)
        in_domains = [note for note in ranked if note in required]
        found += [*likeness.alike_stems(tree, in_domains), *likeness.shared_links(tree, in_domains)]
    best: dict[str, Likeness] = {}
    for pair in sorted(found, key=lambda pair: (not _is_duplicate(tree, pair), -pair.percent)):
        if pair.poorer.path not in best and not contradicts(pair.poorer.document, pair.richer.document):
            best[pair.poorer.path] = pair
    kept = keepers(tree, best.values(), bodies)
    return [(pair, kept[pair.richer]) for pair in best.values()]


def may_pair(tree: Tree, earlier: Mapping[str, Document]) -> bool:
    return likeness.may_pair(tree, earlier) or any(
        may_end_contradiction(old, tree.files[path].document) for path, old in earlier.items()
    )


def _is_duplicate(tree: Tree, pair: Likeness) -> bool:
    if pair.kind == "body":
        return pair.percent >= tree.limits.containment_percent
    return pair.kind == "description" and pair.percent > tree.limits.duplicate_percent


def _problem(tree: Tree, pair: Likeness, keeper: Note, step: str) -> Problem:
    is_turned = keeper is pair.poorer
    poorer, other = (pair.richer, keeper) if is_turned else (pair.poorer, pair.richer)
    field = poorer.document.frontmatter.field("description") if pair.kind == "description" else None
    evidence = _EVIDENCE["holds" if is_turned and pair.kind == "body" else pair.kind]
    what = evidence.format(percent=int(pair.percent), other=other.inner_path)
    if keeper is not other:
        what += f" That note repeats `{keeper.inner_path}`."

    private = next((note for note in (poorer, other, keeper) if is_private(tree, note)), None)
    advice = (
        _PRIVATE_STEP.format(private.inner_path) if private else step.format(_command([(poorer.path, keeper.path)]))
    )
    own_days, other_days = dates_in(poorer.inner_path), dates_in(other.inner_path)
    return Problem(
        poorer.path,
        field.value_span if field else WHOLE_FILE,
        "",
        what,
        advice,
        doubts=[doubts.OTHER_DAYS] if own_days and other_days and own_days != other_days else [],
        related=(Related(keeper.path, 0, "the note to keep"),),
        parties=(poorer.path, other.path),
        operation=("--merge", poorer.path, keeper.path) if _is_duplicate(tree, pair) and not private else (),
    )


def _command(merges: Iterable[Sequence[str]]) -> str:
    return " ".join(
        [
            "memlint --propose",
            *(f"--merge {' '.join(map(shell_word, notes))}" for notes in merges),
            saved_as("merge.patch"),
        ]
    )


@DUPLICATES.tree_rule("warning", "tree", may_pair=may_pair, judges_whole_note=True)
def duplicate_note(tree: Tree, focus: Focus) -> Results:
    """Two notes say the same thing.

    Their descriptions are over 90% alike, or 90% of one body (of 25 words or more) is inside the other. Sooner or later
    one is updated and the other is not. It is reported on the shorter note; of two near equals, on the deprecated,
    newer or less linked one. No merge is advised if either is private. Indexes are left out, and so are series that
    differ only in numbers, and notes of which one negates a sentence of the other, by a word ("not", "never", "nicht")
    or by a prefix ("unsafe"). Two notes named for different days are info.

    Bad:
        ==> .memory/installs.md <==
        ---
        description: Install packages with pnpm in this repository
        ---
        The lockfile is pnpm's, and CI rejects any other.
        ==> .memory/pnpm.md <==
        ---
        description: Install packages with pnpm in the repository
        ---
        Never npm.

    Good:
        ==> .memory/installs.md <==
        ---
        description: Install packages with pnpm in this repository
        ---
        The lockfile is pnpm's, and CI rejects any other. Never npm.
    """
    by_keeper: dict[Note, list[Problem]] = {}
    for pair, keeper in _pairs(tree, focus):
        if _is_duplicate(tree, pair):
            by_keeper.setdefault(keeper, []).append(_problem(tree, pair, keeper, _MERGE))
    for keeper, problems in by_keeper.items():
        merges = [each.operation[1:] for each in problems if each.operation]
        advice = _MERGE.format(_command(merges)) if len(merges) <= _MOST_IN_ADVICE else _MERGE_MANY
        yield from (each._replace(advice=advice, cause=keeper.path) if each.operation else each for each in problems)


@DUPLICATES.tree_rule("info", "tree", may_pair=may_pair, judges_whole_note=True)
def similar_note(tree: Tree, focus: Focus) -> Results:
    """Two notes are 80 to 90% alike.

    They may be one topic written twice. In `memex` it also finds file stems within two edits of each other, and notes
    that share four of their five most cited links.

    Bad:
        ==> .memory/api-tests.md <==
        ---
        description: Run the API tests before each push
        ---
        They take a minute on a laptop.
        ==> .memory/web-tests.md <==
        ---
        description: Run the web tests before a push
        ---
        They need a browser.

    Good:
        ==> .memory/tests.md <==
        ---
        description: Run the API and web tests before each push
        ---
        The first take a minute, and the second need a browser.
    """
    for pair, keeper in _pairs(tree, focus):
        if not _is_duplicate(tree, pair):
            yield _problem(tree, pair, keeper, "Read both. If they are one topic: `{}`.")
