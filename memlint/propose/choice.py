"""Which of the fixes on offer go into the patch, and the ids by which a person says so."""

from collections.abc import Collection, Iterable, Iterator, Sequence
from hashlib import sha256

from memlint.engine.analysis import Analysis
from memlint.engine.check import RawFinding
from memlint.engine.present import Presenter
from memlint.errors import MemlintError
from memlint.grouping import grouped
from memlint.model import Fix
from memlint.propose.draft import Draft
from memlint.rules import RULE_NAMES

ID_LENGTH = 8
_SHORTEST_ID = 4


class FixIds:
    """A fix's id is its finding's fingerprint, which it keeps while other fixes move the finding about."""

    def __init__(self, analysis: Analysis) -> None:
        found = analysis.everything.found
        presenter = Presenter(analysis.project.workspace, analysis.masker, found, with_replacements=False)
        self._known = {key: presenter.fingerprint(each) for each, key in _keyed(Draft(analysis), found)}
        self.reported = set(self._known.values())

    def of(self, draft: Draft, found: Sequence[RawFinding]) -> dict[int, str]:
        """The fix ids, keyed by each finding's `id()`. A finding that an earlier fix caused goes by rule and place."""
        return {
            id(each): self._known.get(key) or sha256(repr(key[:3]).encode()).hexdigest()
            for each, key in _keyed(draft, found)
        }


def _keyed(draft: Draft, found: Iterable[RawFinding]) -> Iterator[tuple[RawFinding, tuple[object, ...]]]:
    in_order = sorted(found, key=lambda each: each.problem.span)
    for path, own in grouped(in_order, lambda each: each.problem.path).items():
        starts, note = [each.problem.span.start for each in own], own[0].tree.file(path)
        offsets = draft.original_offsets(note, starts) if note and any(starts) else starts
        for each, start, offset in zip(own, starts, offsets, strict=True):
            yield each, (each.rule.identity, draft.original_path(path), start and offset, each.problem.subject)


class Chooser:
    """Takes every fix."""

    def expect(self, offers: Iterable[tuple[RawFinding, str, Fix | None]]) -> None:
        """Called before each round, with every finding that `choose` will get, its id and its fix."""

    def choose(self, draft: Draft, found: RawFinding, ids: Sequence[str], fix: Fix | None) -> Fix | None:
        """What to apply for a finding. `fix` is the one on offer, if any is, and `ids` are of all that it answers."""
        return fix

    def finish(self, reported: Collection[str]) -> None:
        """Called with the ids of all findings, once nothing more is on offer."""


class ById(Chooser):
    def __init__(self, flag: str, given: Iterable[str]) -> None:
        self._flag, self._ids = flag, tuple(",".join(given).replace(",", " ").lower().split())
        self._offered: set[str] = set()
        if rule := next((each for each in self._ids if each in RULE_NAMES), None):
            instead = "--select" if flag == "--only" else "--ignore"
            raise MemlintError(f"{flag} takes the ids of fixes; for a rule or a family, use `{instead} {rule}`")
        if not self._ids or min(map(len, self._ids)) < _SHORTEST_ID:
            raise MemlintError(
                f"{flag} takes ids from the patch's comments, of at least {_SHORTEST_ID} characters each"
            )

    def choose(self, draft: Draft, found: RawFinding, ids: Sequence[str], fix: Fix | None) -> Fix | None:
        if fix:
            self._offered.update(ids)
        return fix if any(each.startswith(self._ids) for each in ids) == (self._flag == "--only") else None

    def finish(self, reported: Collection[str]) -> None:
        for given in self._ids:
            matches = {each for each in (*reported, *self._offered) if each.startswith(given)}
            if len(matches) != 1:
                fault = "is the start of several ids; give more of it" if matches else "is the id of no fix"
                raise MemlintError(
                    f"{self._flag}: `{given}` {fault}. Run `--propose` without {self._flag} to see them."
                )
            if self._flag == "--only" and not matches <= self._offered:
                raise MemlintError(f"--only: the finding `{given}` has no fix here; an unsafe one needs --unsafe-fixes")
