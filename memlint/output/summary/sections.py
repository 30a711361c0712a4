"""What a summary says, as labelled rows that text and Markdown each set out in their own way."""

from collections.abc import Iterable, Iterator, Sequence, Sized
from itertools import takewhile
from typing import NamedTuple

from memlint.model import SEVERITIES
from memlint.output.escaping import shortened
from memlint.overview.figures import (
    BYTES_PER_TOKEN,
    ChangeMade,
    Gauge,
    Load,
    Ranked,
    RuleChange,
    RuleCount,
    Summary,
    TreeState,
)
from memlint.wording import counted

ESTIMATE = f"Tokens are estimated as one for every {BYTES_PER_TOKEN} bytes of UTF-8."
NO_CLAIM = "A clean run is no claim that the notes are true. To check them, start with `memlint --audit`."
FULL, EMPTY = "█", "░"
_BAR_WIDTH = 20
_NEARLY_FULL_PERCENT = 90
_FEW = 3
_LONGEST_QUOTE = 400
_LOADED = {"notes": "every note", "names": "the notes' names, without their text"}


class Piece(NamedTuple):
    text: str
    # "name" or "message" for untrusted text, "bar" for a bar, or "" for our own words.
    role: str = ""
    colour: str = ""


# A plain string is our own wording.
Line = Sequence[str | Piece]
Row = tuple[str, list[Line]]


class Section(NamedTuple):
    title: Line
    rows: list[Row]


def change_section(change: ChangeMade) -> Section:
    """With every list whole."""
    return _section(["What changed since ", _name(change.since)], _change(change))


def tree_sections(summary: Summary, most: int | None, hides_untouched: bool = False) -> list[Section]:
    """The trees that a change touched come first. `most` is the length at which a list is cut short."""
    trees, touched = summary.trees, set(summary.change.trees if summary.change else ())
    listed = sorted(trees, key=lambda tree: tree.root not in touched)
    if hides_untouched and summary.change and len(trees) > 1:
        listed = [tree for tree in listed if tree.root in touched]
    found = [_section([_name(tree.root), f" ({tree.profile} profile)"], _tree(tree, most)) for tree in listed]
    if len(trees) > 1:
        found.append(_section([f"All {len(trees):,} trees"], _totals(trees, len(trees) - len(listed))))
    return found


def _section(title: Line, rows: Iterable[Row]) -> Section:
    return Section(title, [row for row in rows if row[1]])


def _name(text: str) -> Piece:
    return Piece(text, "name")


def _first(lines: list[Line], most: int | None) -> list[Line]:
    return lines if most is None or len(lines) <= most + 1 else [*lines[:most], [f"and {len(lines) - most:,} more"]]


def _names(names: Sequence[str], before: str = "") -> list[str | Piece]:
    return [piece for at, name in enumerate(names) for piece in (", " if at else before, _name(name))]


def _change(change: ChangeMade) -> Iterator[Row]:
    kinds: dict[str, Sized]
    kinds = {"added": change.added, "removed": change.removed, "renamed": change.renamed, "edited": change.edited}
    yield "Notes", [[", ".join(f"{len(each):,} {kind}" for kind, each in kinds.items() if each) or "none changed"]]
    yield "Added", [[_name(path)] for path in change.added]
    yield "Removed", [[_name(path)] for path in change.removed]
    yield "Renamed", [[_name(old), " to ", _name(new)] for old, new in change.renamed]
    yield "Edited", [[_name(path)] for path in change.edited]
    yield "Confirmed", [[_name(path)] for path in change.confirmed]
    yield "Mostly erased", [[_name(path), f" keeps {kept}% of its words"] for path, kept in change.mostly_erased]
    yield from map(_rule, change.agent_rules)
    indexes: list[Line] = [
        [_name(path), f" has {counted(lines, 'line')} ({lines - had:+,}), about {tokens:,} tokens ({tokens - cost:+,})"]
        for path, had, lines, cost, tokens in change.indexes
    ]
    yield "Index", indexes
    yield "New findings", _counts(change.new_findings) or [["none"]]
    yield "Fixed findings", _counts(change.fixed_findings)
    config: list[Line] = [
        [_name(key), *_names(added, " gains "), " and" * bool(added and removed), *_names(removed, " loses ")]
        for key, added, removed in change.config
    ]
    yield "Config", config
    suppressions: list[Line] = [
        [
            _name(f"{path}:{line}"),
            *(_names(rules, " ignores ") or [" names no known rule"]),
            " in the whole file" * whole,
        ]
        for path, line, rules, whole in change.suppressions
    ]
    yield "Suppressions", suppressions


def _rule(rule: RuleChange) -> Row:
    before, after = rule
    quotes = [before, after] if after else [before]
    places = [f"{each.path}:{each.line}" for each in quotes]
    where: Line = [_name(places[0]), " to "] if quotes[-1].path != before.path else []
    # A long rule is quoted from shortly before its first difference.
    pairs = zip(before.text, after.text if after else "", strict=False)
    shared = len(list(takewhile(lambda pair: pair[0] == pair[1], pairs)))
    start = max(0, shared - _LONGEST_QUOTE // 4) if max(len(each.text) for each in quotes) > _LONGEST_QUOTE else 0
    was, *now = (shortened("…" * bool(start) + each.text[start:], _LONGEST_QUOTE) for each in quotes)
    lines: list[Line] = [[*where, _name(places[-1])], ["was: ", Piece(was, "name", "error")]]
    lines += (["now: ", Piece(text, "name", "good")] for text in now)
    return "Rule reworded" if after else "Rule dropped", lines


def _tree(tree: TreeState, most: int | None) -> Iterator[Row]:
    archived = f" ({tree.archived:,} archived)" * bool(tree.archived)
    yield "Size", [[f"{counted(tree.notes, 'note')}{archived}, {_bytes(tree.bytes)}, about {tree.tokens:,} tokens"]]
    yield "Findings", _first(_counts(tree.findings), most and most * 2) or [["none"]]
    few = most and _FEW
    loads = [line for load in tree.loads if load.at_start for line in _load(tree, load, few)]
    if sum(load.at_start for load in tree.loads) > 1:
        loads.insert(0, [Piece(_cost(tree.start_lines, tree.start_tokens), colour="strong"), ":"])
    first, *rest = loads or [["nothing, since there is no index"]]
    yield "Session start", _first([["the agent loads ", *first], *rest], most and most * 2)
    yield "On demand", [line for load in tree.loads if not load.at_start for line in _load(tree, load, few)]
    found, removed, gap = tree.cited_paths
    cited = f"{found:,} found, {len(removed):,} removed"
    reasons: list[Line] = [[Piece(f"Removals may be missed: {gap}.", "message", "faint")]] if gap else []
    yield "Cited paths", [[cited], *_first([[_name(path), " is gone"] for path in removed], few), *reasons]
    yield "Largest", _ranking(tree, tree.largest, [_bytes(each.value) for each in tree.largest])
    yield "Oldest", _ranking(tree, tree.oldest, [counted(each.value, "day") for each in tree.oldest])
    yield "Most linked", _ranking(tree, tree.most_linked, [counted(each.value, "link") for each in tree.most_linked])


def _totals(trees: list[TreeState], hidden: int) -> Iterator[Row]:
    notes, tokens = sum(tree.notes for tree in trees), sum(tree.tokens for tree in trees)
    yield "Size", [[f"{counted(notes, 'note')}, {_bytes(sum(tree.bytes for tree in trees))}, about {tokens:,} tokens"]]
    counts = [each for tree in trees for each in tree.findings]
    errors, warnings, info = (sum(each.findings for each in counts if each.severity == level) for level in SEVERITIES)
    yield "Findings", [[f"{counted(errors, 'error')}, {counted(warnings, 'warning')}, {info:,} info"]]
    if hidden:
        yield "Not shown", [[f"{counted(hidden, 'tree')} that the change did not touch; --verbose shows all"]]


def _cost(lines: int, tokens: int) -> str:
    return f"{counted(lines, 'line')}, about {counted(tokens, 'token')}"


def _bytes(size: int) -> str:
    if size < 1000:
        return counted(size, "byte")
    return f"{size / 1e3:.1f} kB" if size < 999_950 else f"{size / 1e6:,.1f} MB"


def _inside(tree: TreeState, path: str) -> Piece:
    return _name(path.removeprefix(f"{tree.root}/"))


def _load(tree: TreeState, load: Load, most: int | None) -> Iterator[Line]:
    what = _LOADED.get(load.kind) or _inside(tree, load.path)
    source: Line = [", imported by ", _name(load.imported_by)] if load.imported_by else []
    yield [what, *source, f": {_cost(load.lines, load.tokens)}"]
    yield from map(_bar, load.limits)
    if cut := load.cut:
        lost = f", with the entries for {counted(len(cut.notes), 'note')}:" * bool(cut.notes)
        where = f"cut off from line {cut.from_line:,} to {cut.to_line:,}"
        yield [Piece(where, colour="error"), f": {counted(cut.lines, 'line')}{lost}"]
        yield from (["  ", *line] for line in _first([[_inside(tree, path)] for path in cut.notes], most))


def _bar(gauge: Gauge) -> Line:
    measure, used, limit = gauge
    # Only nothing looks empty, and only the limit looks full.
    filled = min(_BAR_WIDTH, max(used > 0, _BAR_WIDTH * used // limit))
    percent = -(-100 * used // limit) if used > limit else 100 * used // limit
    colour = "error" if used > limit else "warning" if percent >= _NEARLY_FULL_PERCENT else "good"
    bar = Piece(FULL * filled + EMPTY * (_BAR_WIDTH - filled), "bar", colour)
    return [bar, f" {percent:>3}%  {used:,} of {limit:,} {measure}"]


def _ranking(tree: TreeState, notes: list[Ranked], values: list[str]) -> list[Line]:
    return [[f"{value:>9}  ", _inside(tree, note.path)] for note, value in zip(notes, values, strict=True)]


def _counts(counts: list[RuleCount]) -> list[Line]:
    return [[f"{count:>9,}  ", Piece(f"{level:<7}", colour=level), "  ", _name(rule)] for rule, level, count in counts]
