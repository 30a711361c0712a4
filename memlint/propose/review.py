"""Writes a plan as a patch that reads like a review: what changes, why, how surely, and what is left."""

import re
from bisect import bisect_left
from collections import Counter
from collections.abc import Iterator

from memlint import paths
from memlint.engine.masking import MASK, Masker
from memlint.model import SEVERITIES, Span
from memlint.parse.document import Document
from memlint.parse.spans import SpanSet, spliced
from memlint.propose.gitpatch import Section, binary_section, blob_id, hunks, text_section
from memlint.propose.pieces import Piece, assembled
from memlint.propose.plan import Leftover, Plan, Step
from memlint.source.snapshot import REGULAR, SYMLINK
from memlint.tree.privacy import SENSITIVE_RULES, Privacy
from memlint.wording import counted, printable

_MOST_LISTED_OF_A_RULE = 10
_MOST_PREVIEWED_LINES = 40
_WIDEST_COMMENT = 400
# Bytes that would act on a terminal or a CI log if the patch were printed there.
_ACTIVE = re.compile(rb"[\x00-\x08\x0b\x0e-\x1f\x7f]|\xc2[\x80-\x9f]|##\[|^ +::|\r *::", re.MULTILINE)


class Review:
    def __init__(self, plan: Plan, masker: Masker) -> None:
        self._plan, self._masker, self._session = plan, masker, plan.draft.session
        self.sections = sorted(self._sections(), key=lambda section: section.new_path or section.old_path or "")

    def _sections(self) -> Iterator[Section]:
        draft = self._plan.draft
        for path, change in draft.changed.items():
            if change.origin != path or change.data != change.original:
                yield Section(
                    change.origin, path, self._mode(change.origin), change.original, change.data, change.pieces
                )
        for path, data in draft.removed.items():
            yield Section(path, None, self._mode(path), data, b"", ())

    def _mode(self, path: str | None) -> str:
        snapshot = self._session.snapshot
        return REGULAR if path is None else snapshot.modes[path] if snapshot.link_target(path) is None else SYMLINK

    def patch(self, apply_command: str) -> bytes:
        if not self.sections:
            return b""
        steps: dict[str, list[Step]] = {}
        for step in self._plan.steps:
            for path in step.files:
                steps.setdefault(path, []).append(step)
        # The first line is a comment, so a byte-order mark that a shell adds hides nothing.
        parts = [
            self._comments([f"memlint proposes {self.headline()}.", f"Read it, then: {apply_command}", *self.remarks()])
        ]
        for section in self.sections:
            preview, body = self._body(section)
            reasons = _reasons(section, steps.get(section.old_path or section.new_path or "", []))
            parts += [self._comments(["", *reasons, *preview]), body]
        return b"".join(parts)

    def headline(self) -> str:
        fixes = [step for step in self._plan.steps if step.origin]
        unsafe = sum(not step.fix.safe for step in fixes)
        what = "one change" if fixes and fixes[0].origin.startswith("-") else counted(len(fixes), "fix", "fixes")
        return f"{what} to {counted(len(self.sections), 'file')}" + (f", {unsafe:,} of them unsafe" if unsafe else "")

    def remarks(self) -> list[str]:
        """What to check, and what was left."""
        lines = []
        if cautions := list(dict.fromkeys(caution for step in self._plan.steps for caution in step.fix.cautions)):
            lines += ["", "Check:", *(f"  - {caution}" for caution in cautions)]
        if leftovers := self._plan.leftovers:
            lines += ["", f"Left for a person ({len(leftovers):,}):", *self.left(leftovers)]
        return lines

    def left(self, leftovers: list[Leftover]) -> Iterator[str]:
        totals = Counter(each.found.rule.id for each in leftovers)
        shown: Counter[str] = Counter()
        for each in sorted(
            leftovers, key=lambda each: (SEVERITIES.index(each.found.severity), each.found.rule.id, not each.reason)
        ):
            rule, problem = each.found.rule.id, each.found.problem
            shown[rule] += 1
            if shown[rule] == _MOST_LISTED_OF_A_RULE + 1:
                rest = totals[rule] - _MOST_LISTED_OF_A_RULE
                yield f"  - and {rest:,} more; `memlint --select {rule} --quiet` lists them"
            if shown[rule] > _MOST_LISTED_OF_A_RULE:
                continue
            note = each.found.tree.files.get(problem.path)
            line = note.document.lines.number(problem.span.start) if note else 1
            remark = (
                f"Withheld: {each.reason}."
                if each.reason
                else "--unsafe-fixes has a fix."
                if each.needs_unsafe
                else problem.next_step()
            )
            yield f"  - {problem.path}:{line} [{rule}] {problem.what} {remark}"

    def _comments(self, lines: list[str]) -> bytes:
        cleaned = (printable(self._masker.text(line)) for line in lines)
        cut = (line if len(line) <= _WIDEST_COMMENT else f"{line[:_WIDEST_COMMENT]}…" for line in cleaned)
        return "".join(f"# {line}".rstrip() + "\n" for line in cut).encode()

    def _body(self, section: Section) -> tuple[list[str], bytes]:
        if section.old == section.new:
            return [], text_section(section)
        old, new = (self._session.project.documents[data] for data in (section.old, section.new))
        if self._sensitive(old) or self._sensitive(new):
            reason = "This section is binary so that the patch holds no secret."
        elif old.encoding.is_wide or old.is_binary or _ACTIVE.search(text := text_section(section)):
            reason = "This section is binary, since the file has bytes that are not plain text."
        else:
            return [], text
        git = self._session.workspace.git
        hash_name = git.hash_name() if git else "sha1"
        preview = list(self._preview(old, new)) if section.new_path else []
        return [f"  {reason}" + " Its changes:" * bool(preview), *preview], binary_section(
            self._as_git_reads(section, hash_name), hash_name
        )

    def _sensitive(self, document: Document) -> SpanSet:
        hits = (hit for tree in self._session.trees for hit in tree.derived(Privacy).hits_in(document))
        spans = [(hit.start, hit.end) for hit in hits if hit.rule in SENSITIVE_RULES]
        return SpanSet([*spans, *self._masker.found_in(document.text)])

    def _preview(self, old: Document, new: Document) -> Iterator[str]:
        before, after = (
            spliced(each.text, Span(0, len(each.text)), ((span, MASK) for span in self._sensitive(each))).encode(
                errors="replace"
            )
            for each in (old, new)
        )
        changed = [mark + line for hunk in hunks(before, after, context=0) for mark, line in hunk.lines]
        yield from (f"    {line.decode().rstrip()}" for line in changed[:_MOST_PREVIEWED_LINES])
        if len(changed) > _MOST_PREVIEWED_LINES:
            yield f"    and {len(changed) - _MOST_PREVIEWED_LINES:,} more lines"

    def _as_git_reads(self, section: Section, hash_name: str) -> Section:
        """Under `autocrlf` or `eol`, `git apply` turns the file to LF before it checks and patches it."""
        git, path = self._session.workspace.git, section.old_path
        if git is None or path is None or b"\r\n" not in section.old or self._session.request.source == "staged":
            return section
        cleaned = section.old.replace(b"\r\n", b"\n")
        if git.run("hash-object", "--stdin", f"--path={path}", data=section.old).decode().strip() != blob_id(
            cleaned, hash_name
        ):
            return section
        returns = [match.start() for match in re.finditer(b"\r\n", section.old)]
        pieces: list[Piece] = [
            range(piece.start - bisect_left(returns, piece.start), piece.stop - bisect_left(returns, piece.stop))
            if isinstance(piece, range)
            else piece.replace(b"\r\n", b"\n")
            for piece in section.pieces
        ]
        return section._replace(old=cleaned, new=assembled(pieces, cleaned), pieces=pieces)


def _reasons(section: Section, steps: list[Step]) -> Iterator[str]:
    old, new = section.old_path, section.new_path
    yield (
        f"{old} (deleted)"
        if new is None
        else f"{new} (new)"
        if old is None
        else old
        if old == new
        else f"{old} -> {new}"
    )
    seen = Counter(
        (step.fix.title, step.origin, step.fix.safe, step.fix.evidence, _subject(step, section)) for step in steps
    )
    for (title, origin, safe, evidence, subject), count in seen.items():
        label = ", ".join(
            filter(None, (origin, "" if origin.startswith("-") or not origin else "safe" if safe else "UNSAFE"))
        )
        yield f"  - {subject}{title}{f' (x{count})' * (count > 1)}: {evidence}." + f" [{label}]" * bool(label)


def _subject(step: Step, section: Section) -> str:
    """A fix's title speaks of the note that it was reported on, which may be another file."""
    return (
        f"{paths.name_of(step.about)}: "
        if step.about and step.about not in (section.old_path, section.new_path)
        else ""
    )
