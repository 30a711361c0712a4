"""What a change did to the memory."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence

from memlint.engine.analysis import Analysis
from memlint.engine.check import RawFinding, check
from memlint.engine.masking import mask_unknown
from memlint.engine.subtract import fixed
from memlint.graph import Note, Role, Tree
from memlint.graph.conflicts import has_conflict
from memlint.overview.agent_rules import Edit, Version, rule_changes
from memlint.overview.config_change import config_changes
from memlint.overview.counting import by_rule, shown
from memlint.overview.figures import AddedSuppression, ChangeMade, Erased, IndexGrowth, Renamed
from memlint.overview.startup import index_size
from memlint.parse.suppressions import DIRECTIVES, Suppression
from memlint.rules import RULE_NAMES

# A note with fewer words is reworded whole by any small edit.
_SHORT_NOTE_WORDS = 20


def change_of(analyses: Sequence[Analysis]) -> ChangeMade | None:
    """In a merge, the change is from the first parent."""
    compared = [each for each in analyses if each.bases]
    if not compared:
        return None
    since = mask_unknown(compared[0].project.request.since or "")
    change = ChangeMade(since, *([] for _ in ChangeMade._fields[1:]))
    new: list[RawFinding] = []
    gone: list[RawFinding] = []
    for analysis in compared:
        base, now = analysis.bases[0], analysis.everything.found
        earlier = [tree for tree in base.trees if analysis.project.is_wanted(tree.root)]
        edits = list(_edits(analysis, earlier))
        _add_notes(change, analysis, edits)
        change.agent_rules.extend(rule_changes(analysis, edits))
        change.indexes.extend(_index_growth(analysis, earlier))
        change.config.extend(config_changes(analysis))
        change.suppressions.extend(_added_suppressions(analysis))
        caused = analysis.new_among(now)
        # A conflict holds its file's findings back, and mends none.
        held_back = {base.old_path(path) for tree in analysis.trees for path in tree.files if has_conflict(tree, path)}
        before = list(filter(analysis.is_asked_for, check(earlier).found))
        mended = [each for each in fixed(now, before, base.old_path) if each.problem.path not in held_back]
        new += caused
        gone += mended
        touched = {side.tree.root for edit in edits for side in edit if side}
        touched |= {each.tree.root for each in caused + mended}
        change.trees.extend(shown(analysis, root) for root in sorted(touched))
    return change._replace(new_findings=by_rule(new), fixed_findings=by_rule(gone))


def _notes(analysis: Analysis, trees: Iterable[Tree]) -> dict[str, Version]:
    """Excluded notes too: a change must not hide what it does by excluding it."""
    notes = (Version(tree, note) for tree in trees for note in tree.files.values() if note.role is not Role.ATTACHMENT)
    return {each.note.path: each for each in notes if analysis.project.is_named(each.note.path)}


def _edits(analysis: Analysis, earlier: list[Tree]) -> Iterator[Edit]:
    before, after = _notes(analysis, earlier), _notes(analysis, analysis.trees)
    for path, new in sorted(after.items()):
        old = before.pop(analysis.bases[0].old_path(path), None)
        if not old or old.note.path != path or old.note.document.text != new.note.document.text:
            yield old, new
    yield from ((before[path], None) for path in sorted(before))


def _add_notes(change: ChangeMade, analysis: Analysis, edits: list[Edit]) -> None:
    for old, new in edits:
        if old and new:
            name = shown(analysis, new.note.path)
            if old.note.path != new.note.path:
                change.renamed.append(Renamed(shown(analysis, old.note.path), name))
            if old.note.document.text != new.note.document.text:
                change.edited.append(name)
                was, now = (each.note.document.frontmatter.value("reviewed") for each in (old, new))
                if now and now != was:
                    change.confirmed.append(name)
                if (kept := _percent_kept(old.note, new.note)) < 50:
                    change.mostly_erased.append(Erased(name, kept))
        elif only := old or new:
            (change.removed if old else change.added).append(shown(analysis, only.note.path))


def _percent_kept(old: Note, new: Note) -> int:
    """Of the words of the body."""
    before, after = (Counter(note.document.body.split()) for note in (old, new))
    kept = after.total() if before.total() < _SHORT_NOTE_WORDS else (before & after).total()
    return 100 * kept // before.total() if before else 100


def _index_growth(analysis: Analysis, earlier: list[Tree]) -> Iterator[IndexGrowth]:
    before = {tree.index.root.path: tree.index.root for tree in earlier if tree.index.root}
    after = [tree.index.root for tree in analysis.trees if tree.index.root]
    pairs: list[tuple[str, Note | None, Note | None]] = [
        (index.path, before.pop(analysis.bases[0].old_path(index.path), None), index) for index in after
    ]
    for path, old, new in [*pairs, *((path, old, None) for path, old in before.items())]:
        was, now = index_size(old), index_size(new)
        if was != now:
            yield IndexGrowth(shown(analysis, path), was[0], now[0], was[1], now[1])


def _added_suppressions(analysis: Analysis) -> Iterator[AddedSuppression]:
    notes = {note.path: (tree, note) for tree in analysis.trees for note in (*tree.scanned, *tree.instructions)}
    for path, (tree, note) in sorted(notes.items()):
        document, earlier = note.document, tree.change.earlier(note)
        if document in earlier or not analysis.project.is_named(path):
            continue
        had = Counter(
            (_effect(each), old[each.covers or each.span]) for old in earlier[:1] for each in old.suppressions
        )
        added = []
        for each in document.suppressions:
            key = _effect(each), document[each.covers or each.span]
            had[key] -= 1
            added += [each] if had[key] < 0 else []
        # A comment whose line was only edited is not new.
        moved = Counter(effect for effect, _ in had.elements())
        for each in added:
            moved[_effect(each)] -= 1
            if moved[_effect(each)] < 0 and each.directive in DIRECTIVES:
                # Any other word is the note's own text, which may be a secret.
                rules = [name for name, _ in each.rules if name in RULE_NAMES]
                line = document.lines.number(each.span.start)
                yield AddedSuppression(shown(analysis, path), line, rules, each.covers is None)


def _effect(comment: Suppression) -> tuple[str, ...]:
    return comment.directive, *sorted(name for name, _ in comment.rules)
