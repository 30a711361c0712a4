"""`--interactive`: asks about each fix on the terminal. The patch is still the only thing written."""

import sys
from collections.abc import Iterable, Iterator, Mapping, Sequence

from memlint import paths
from memlint.cli.streams import write_text
from memlint.engine.analysis import Analysis
from memlint.engine.check import RawFinding
from memlint.errors import MemlintError
from memlint.model import Fix
from memlint.propose.choice import Chooser
from memlint.propose.draft import Draft, Unencodable
from memlint.propose.review import finding_place
from memlint.propose.sections import SectionWriter
from memlint.wording import printable

_KEYS = {
    "y": "take it",
    "n": "leave it",
    "a": "take all of this rule",
    "d": "leave all of this rule",
    "q": "leave all the rest",
}


class Interview(Chooser):
    def __init__(self, analysis: Analysis) -> None:
        if not all(stream is not None and stream.isatty() for stream in (sys.stdin, sys.stderr)):
            raise MemlintError(
                "--interactive needs a terminal. Without one, choose fixes with --only IDS or --skip IDS."
            )
        self._masker, self._writer = analysis.masker, SectionWriter(analysis)
        # "y", "n", or the path that a link is to point at: by a fix's id, by a dead target, and by rule.
        self._answers: dict[object, str] = {}
        self._has_quit = False
        self._asked = 0
        # The rule of each question of this round, by what its answer serves.
        self._questions: dict[object, str] = {}

    def expect(self, offers: Iterable[tuple[RawFinding, str, Fix | None]]) -> None:
        self._questions = {
            _scope(found, fix_id, alternatives): found.rule.id
            for found, fix_id, fix in offers
            if fix_id not in self._answers and ((alternatives := _alternatives(found, fix)) or fix)
        }

    def choose(self, draft: Draft, found: RawFinding, ids: Sequence[str], fix: Fix | None) -> Fix | None:
        fix_id = ids[0]
        alternatives = _alternatives(found, fix)
        if not fix and not alternatives:
            return None
        scope = _scope(found, fix_id, alternatives)
        if fix_id not in self._answers:
            known = self._answers.get(scope) or self._answers.get(found.rule.id) or "n" * self._has_quit
            self._answers[fix_id] = self._answers[scope] = known or self._ask(draft, found, fix, list(alternatives))
        answer = self._answers[fix_id]
        return fix if answer == "y" else alternatives.get(answer)

    def _ask(self, draft: Draft, found: RawFinding, fix: Fix | None, targets: list[str]) -> str:
        lines = ["", f"{finding_place(found)} [{found.rule.id}] {found.what}"]
        if fix:
            lines.append(f"{'Fix' if fix.safe else 'Unsafe fix'}: {fix.title}: {fix.evidence}.")
            lines += self._preview(draft, fix)
        numbered = {str(number): path for number, path in enumerate(targets, 1)}
        lines += [f"  {number}: point every link to it at {path}" for number, path in numbered.items()]
        keys = {number: f"use suggestion {number}" for number in numbered}
        keys |= {key: _KEYS[key] for key in ("ynadq" if fix else "ndq")}
        total = self._asked + sum(self._answers.keys().isdisjoint(each) for each in self._questions.items())
        self._asked += 1
        write_text(sys.stderr, "".join(f"{printable(self._masker.text(line))}\n" for line in lines))
        while (key := _read_key(f"({self._asked} of {total}) Take it [{','.join(keys)},?]? ")) not in keys:
            write_text(sys.stderr, "".join(f"{each}: {meaning}\n" for each, meaning in keys.items()))
        self._has_quit = key == "q"
        answer = numbered.get(key) or ("y" if key in "ya" else "n")
        if key in "ad":
            self._answers[found.rule.id] = answer
        return answer

    def _preview(self, draft: Draft, fix: Fix) -> Iterator[str]:
        try:
            after = draft.apply([fix._replace(moves=(), removals=())])
        except Unencodable:
            return
        for path, change in after.changed.items():
            if change is not (before := draft.changed.get(path)):
                yield f"  {path}"
                yield from self._writer.changed_lines(before.data if before else change.original, change.data)


def _read_key(prompt: str) -> str:
    """The end of input counts as `q`."""
    write_text(sys.stderr, prompt)
    return (sys.stdin.readline() or "q").strip().lower()


def _alternatives(found: RawFinding, fix: Fix | None) -> Mapping[str, Fix]:
    return {} if fix and fix.safe else found.problem.alternatives()


def _scope(found: RawFinding, fix_id: str, targets: Mapping[str, Fix]) -> object:
    """One answer serves every link to a dead target."""
    return (found.tree.root, *targets, paths.stem_of(found.problem.cause)) if targets else fix_id
