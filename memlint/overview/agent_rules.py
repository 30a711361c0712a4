"""The rules for the agent, such as a "never" or a "must", that a change drops or rewords."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import NamedTuple

from memlint import paths
from memlint.engine.analysis import Analysis
from memlint.engine.masking import MASK
from memlint.graph import Note, Role, Tree
from memlint.graph.neighbours import Neighbours
from memlint.model import Span
from memlint.overview.counting import shown
from memlint.overview.figures import Quote, RuleChange
from memlint.overview.sentences import is_rule, sentences, unwrapped
from memlint.patterns import regex

_NAME = regex(r"(\[|`|mem:)?([\w./-]++)")
_EMPHASIS = regex(r"\*\*|(?<![\w*])[*_]{1,2}(?=\w)|(?<=[\w.!])[*_]{1,2}(?![\w*])|`")
# A line that opens with a capital may be a sentence of its own, after one with no full stop.
_POSSIBLE_END = regex(r"\n(?=[ \t>*_]*+[^a-z])")
# How alike two wordings of one rule are, in percent, in one note and in two.
_ALIKE, _ALIKE_ELSEWHERE = 60, 75
_TRIED = 3
_COMPARED_CHARACTERS = 300


class Version(NamedTuple):
    tree: Tree
    note: Note


# A note before and after.
Edit = tuple[Version | None, Version | None]


class _Said(NamedTuple):
    """A sentence of one version of a note."""

    version: Version
    spans: tuple[Span, ...]
    # What is left of it without wrapping, emphasis and the new names of notes.
    key: str
    # The edit's number, and the keys of the sentences on either side.
    place: tuple[int, str, str]

    @property
    def text(self) -> str:
        return " ".join(self.version.note.document[span] for span in self.spans)


def rule_changes(analysis: Analysis, edits: Sequence[Edit]) -> list[RuleChange]:
    """The reworded ones, then those dropped from a note that stays, then those that go with their note."""
    old_stems = {new.note.stem: old.note.stem for old, new in edits if old and new and old.note.stem != new.note.stem}
    lost: list[_Said] = []
    gained: list[_Said] = []
    for number, (old, new) in enumerate(edits):
        if not (new and new.note.unreadable):
            before, after = (_said(side, number, old_stems) for side in (old, new))
            lost += _without(before, after)
            gained += _without(after, before)
    lost, gained = _unmoved(lost, gained, old_stems), _unmoved(gained, lost, old_stems)
    rules = [each for each in lost if len(each.spans) > 1 or is_rule(each.text)]
    if not rules:
        return []
    pairs = sorted(_paired(rules, gained), key=lambda pair: (not pair[1], not _is_read(edits[pair[0].place[0]][1])))
    return [RuleChange(_quote(analysis, old), _quote(analysis, new) if new else None) for old, new in pairs]


def _is_read(version: Version | None) -> bool:
    """Excluding a note hides it from memlint, and not from the agent."""
    if not version:
        return False
    return version.note.role is Role.LIVE or (version.note.role is Role.EXCLUDED and not version.note.is_archived)


def _said(version: Version | None, number: int, old_stems: Mapping[str, str]) -> list[_Said]:
    if not (version and _is_read(version)):
        return []
    document = version.note.document
    found = [(label, span) if label and not is_rule(document[span]) else (span,) for span, label in sentences(document)]
    keys = ["", *("".join(_key(document[span], old_stems) for span in spans) for spans in found), ""]
    return [_Said(version, spans, keys[at + 1], (number, keys[at], keys[at + 2])) for at, spans in enumerate(found)]


def _key(text: str, old_stems: Mapping[str, str]) -> str:
    def lasting(opening: str, word: str) -> str:
        name = word.rstrip(".")
        stem = paths.without_md(paths.name_of(name))
        is_note = name.endswith(".md") or (opening and stem in old_stems)
        return opening + (old_stems.get(stem, stem) + word[len(name) :] if is_note else word)

    text = _NAME.sub(lambda name: lasting(name[1] or "", name[2]), unwrapped(text))
    return _EMPHASIS.sub("", text).replace(" ", "").lstrip("#").rstrip(".:;,")


def _without(said: Iterable[_Said], others: Iterable[_Said]) -> Iterator[_Said]:
    counts = Counter(each.key for each in others)
    for each in said:
        counts[each.key] -= 1
        if counts[each.key] < 0:
            yield each


def _unmoved(said: list[_Said], others: list[_Said], old_stems: Mapping[str, str]) -> list[_Said]:
    """Those that the other side of the change has neither whole nor line by line."""

    def lines(each: _Said) -> set[str]:
        return {_key(line, old_stems) for line in _POSSIBLE_END.split(each.text)} if "\n" in each.text else {each.key}

    known = {key for each in others for key in (each.key, *lines(each))}
    return [each for each in said if each.key not in known and not lines(each) <= known]


def _paired(rules: list[_Said], gained: list[_Said]) -> Iterator[tuple[_Said, _Said | None]]:
    """Each rule with the new sentence that is most like it, or else that stands just where it stood."""
    # By the edit's number, and under None for all notes.
    wordings: dict[int | None, dict[str, int]] = {}
    for at, each in enumerate(gained):
        for scope in (each.place[0], None):
            wordings.setdefault(scope, {})[_wording(each)] = at
    neighbours = {scope: Neighbours(found) for scope, found in wordings.items()}
    in_place = {each.place: at for at, each in enumerate(gained)}
    offers: list[tuple[float, bool, int, int]] = []
    for number, rule in enumerate(rules):
        for scope, cutoff in ((rule.place[0], _ALIKE), (None, _ALIKE_ELSEWHERE)):
            if scope in wordings:
                closest = neighbours[scope].closest(_wording(rule), cutoff, _TRIED)
                offers += ((-score, scope is None, number, wordings[scope][wording]) for wording, score in closest)
        if rule.place in in_place:
            offers.append((0, False, number, in_place[rule.place]))
    chosen: dict[int, _Said] = {}
    taken = set()
    for *_, number, at in sorted(offers):
        if number not in chosen and at not in taken:
            chosen[number] = gained[at]
            taken.add(at)
    return ((rule, chosen.get(number)) for number, rule in enumerate(rules))


def _wording(said: _Said) -> str:
    return unwrapped(said.text).replace("*", "").casefold()[:_COMPARED_CHARACTERS]


def _quote(analysis: Analysis, said: _Said) -> Quote:
    note = said.version.note
    text = " … ".join(_masked(analysis, said.version, span) for span in said.spans)
    return Quote(shown(analysis, note.path), note.document.lines.number(said.spans[-1].start), text)


def _masked(analysis: Analysis, version: Version, span: Span) -> str:
    """Up to its first secret, since what follows may be the rest of it."""
    secret = next(analysis.masker.spans(*version).overlapping(*span), None)
    text = unwrapped(version.note.document[Span(span.start, max(span.start, secret.start)) if secret else span])
    # As one quotation, it is also searched for pieces of secrets, and for those that only joining its lines shows.
    quoted = "`{}`".format(text.replace("`", "'"))
    if (safe := analysis.masker.text(quoted)) != quoted:
        return text[: max(0, safe.find(MASK) - 1)] + MASK
    return f"{text} {MASK}".lstrip() if secret else text
