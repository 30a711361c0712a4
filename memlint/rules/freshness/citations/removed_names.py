"""Tasks and symbols that notes cite, and that no file defines any more."""

from collections.abc import Callable, Iterator
from fnmatch import fnmatchcase
from typing import TYPE_CHECKING

from memlint.graph import Note, Tree
from memlint.graph.facts import Vocabulary
from memlint.model import Doubt, Problem, Span
from memlint.patterns import compiled
from memlint.rules.freshness.citations import evidence, manifests, symbols, tasks
from memlint.rules.registry import FRESHNESS, Focus, Results, in_focus

if TYPE_CHECKING:
    from memlint.graph.repository import Repository

TASKS = Vocabulary(manifests.is_manifest, manifests.defined_tasks, manifests.held_tasks)
_SYMBOLS = Vocabulary(symbols.is_code, symbols.declared_symbols, symbols.held_symbols)
Cited = Callable[[Note], Iterator[tuple[Span, str]]]


@FRESHNESS.tree_rule("warning", "change", is_situational=True)
def removed_command(tree: Tree, focus: Focus) -> Results:
    """A note runs an npm, pnpm, yarn, bun, make or just task that was removed.

    It reads code spans and shell fences. A manifest defined the task when the line was written, and none does now. With
    `--since` and in the hook it looks at what the change removes; otherwise at all history. In a record of the past it
    is only info.

    Bad:
        ==> .memory/release.md (committed) <==
        Run `make tarball` first.
        ==> Makefile (committed) <==
        tarball: ; tar czf out.tgz src
        ==> Makefile <==
        dist: ; tar czf out.tgz src

    Good:
        ==> .memory/release.md <==
        Run `make dist` first.
        ==> Makefile <==
        dist: ; tar czf out.tgz src
    """
    if not evidence.reads_history(tree) and not (tree.change.has_base and tree.change.may_alter(manifests.is_manifest)):
        return
    repository = evidence.repository_of(tree)

    def cited(note: Note) -> Iterator[tuple[Span, str]]:
        return tasks.cited_tasks(note, repository.names(TASKS).held if repository else ())

    for note, span, name, reasons in _lost(tree, focus, repository, TASKS, cited):
        if repository and not any(fnmatchcase(name, each) for each in tree.derived(_task_patterns, repository)):
            runner, _, word = name.partition(" ")
            task = f"npm {word}" if runner == "bin" else name
            what = f"`{note.document[span]}` runs the task `{word}`, which was removed."
            step = "Write the command that replaced it, or remove what this note says of it."
            yield Problem(note.path, span, task, what, step, doubts=reasons, cause=task)
    if evidence.judges_history(tree):
        yield from evidence.gaps(tree, "removed-command", repository)


@FRESHNESS.tree_rule("info", "change", on_by_default=False, is_situational=True)
def removed_symbol(tree: Tree, focus: Focus) -> Results:
    """A note names a function, class, constant or environment variable that the code has lost.

    The code declared it when the line was written, and no code file holds the word now. For `path::name`, that file no
    longer holds it. With `--since` and in the hook it looks at what the change removes; otherwise at all history, which
    means reading every version of every code file.

    Bad:
        $ memlint --extend-select removed-symbol
        ==> .memory/queue.md (committed) <==
        Call `drain_queue` first.
        ==> jobs.py (committed) <==
        def drain_queue(): ...
        ==> jobs.py <==
        def flush(): ...

    Good:
        $ memlint --extend-select removed-symbol
        ==> .memory/queue.md <==
        Call `flush` first.
        ==> jobs.py <==
        def flush(): ...
    """
    if not evidence.reads_history(tree) and not tree.change.has_base:
        return
    repository = evidence.repository_of(tree)
    for note, span, name, reasons in _lost(tree, focus, repository, _SYMBOLS, symbols.cited_symbols):
        if repository and not _is_left_to_its_file(repository, name):
            what, step = f"`{name}` was removed from the code.", "Update or remove what this note says of it."
            yield Problem(note.path, span, name, what, step, doubts=reasons, cause=name)
    if evidence.judges_history(tree):
        yield from evidence.gaps(tree, "removed-symbol", repository)


def _task_patterns(tree: Tree, repository: "Repository") -> list[str]:
    return manifests.task_patterns(repository.names(TASKS).held, repository.snapshot.modes)


def _is_left_to_its_file(repository: "Repository", name: str) -> bool:
    """Whether the file of `path::name` still holds the word, or is gone, which is `removed-path`'s to say."""
    file, _, word = name.rpartition("::")
    if not file or file not in repository.snapshot.modes:
        return bool(file)
    from memlint.graph.names import texts_of

    return any(compiled(rf"\b{word}\b").search(text) for _, text in texts_of(repository.snapshot, [file]))


def _lost(
    tree: Tree, focus: Focus, repository: "Repository | None", kind: Vocabulary, cited: Cited
) -> Iterator[tuple[Note, Span, str, list[Doubt]]]:
    """Each citation of a lost name, with the reasons to doubt it."""
    notes, bases = in_focus(tree.live, focus), tree.change.snapshots
    if repository is None or not notes:
        return
    names = repository.names(kind)
    # In a merge, what one parent had lost already is not this change's doing.
    in_change = set.intersection(*map(names.lost_since, bases)) if bases else set()
    in_history = names.ever_lost if evidence.reads_history(tree) else set()
    for note in notes if in_change or in_history else ():
        for span, name in cited(note):
            if name in in_change and evidence.was_cited(tree, note, note.document[span]):
                proof: list[Doubt] | None = []
            elif name in in_history:
                proof = _proof_in_history(tree, repository, kind, note, span, name)
            else:
                continue
            if proof is not None and not note.stance(span).says("gone"):
                yield note, span, name, [*evidence.wording_doubts(note, span), *proof]


def _proof_in_history(
    tree: Tree, repository: "Repository", kind: Vocabulary, note: Note, span: Span, name: str
) -> list[Doubt] | None:
    return evidence.proof(
        tree, repository, note, span, lambda commit: name in repository.names(kind).lost_after(commit)
    )
