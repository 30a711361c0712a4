"""Tasks and symbols that notes cite, and that no file defines any more."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial
from typing import TYPE_CHECKING

from memlint.graph import Note, Tree
from memlint.graph.facts import Vocabulary
from memlint.model import Doubt, Problem, Span
from memlint.rules.freshness.citations import evidence, manifests, tasks
from memlint.rules.registry import FRESHNESS, Focus, Results, in_focus

if TYPE_CHECKING:
    from memlint.graph.repository import Commit, Repository

TASKS = Vocabulary(manifests.is_manifest, manifests.defined_tasks, manifests.held_tasks)
# A citation, the name that it cites, and the reasons to doubt that it is stale.
_Lost = tuple[Note, Span, str, list[Doubt]]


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
    for note, span, name, reasons in _lost_tasks(tree, in_focus(tree.live, focus), repository):
        if repository and not tree.derived(answerer, repository)(name):
            runner, _, word = name.partition(" ")
            task = f"npm {word}" if runner == "bin" else name
            command = " ".join(note.document[span].replace("\\\n", "").split())
            what = f"`{command}` runs the task `{word}`, which was removed."
            step = "Write the command that replaced it, or remove what this note says of it."
            yield Problem(note.path, span, task, what, step, doubts=reasons, cause=task)
    if evidence.judges_history(tree):
        yield from evidence.gaps(tree, "removed-command", repository)


@FRESHNESS.tree_rule("info", "change", on_by_default=False, is_situational=True)
def removed_symbol(tree: Tree, focus: Focus) -> Results:
    """A note names a function, class, field, enum variant, constant or environment variable that the code has lost.

    The code declared it when the line was written, and no code file holds the word now. For `path::name`, that file no
    longer holds it. With `--since` and in the hook it looks at what the change removes; otherwise at all history.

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
    for note, span, name, reasons in _lost_symbols(tree, in_focus(tree.live, focus), repository):
        what, step = f"`{name}` was removed from the code.", "Update or remove what this note says of it."
        yield Problem(note.path, span, name, what, step, doubts=reasons, cause=name)
    if evidence.judges_history(tree):
        yield from evidence.gaps(tree, "removed-symbol", repository)


def answerer(tree: Tree, repository: "Repository") -> Callable[[str], bool]:
    return manifests.answerer(repository.names(TASKS).held, repository.snapshot)


def _lost_tasks(tree: Tree, notes: Sequence[Note], repository: "Repository | None") -> Iterator[_Lost]:
    if repository is None or not notes:
        return
    names = repository.names(TASKS)
    in_change = _in_every(map(names.lost_since, tree.change.snapshots))
    in_history = names.ever_lost if evidence.reads_history(tree) else set()
    if in_change or in_history:
        cited = ((note, *each) for note in notes for each in tasks.cited_tasks(note, names.held))
        yield from _proved(
            tree, repository, cited, in_change, in_history, lambda task, at: task in names.lost_after(at)
        )


def _lost_symbols(tree: Tree, notes: Sequence[Note], repository: "Repository | None") -> Iterator[_Lost]:
    from memlint.parse.symbols import cited_symbols

    cited = [(note, *each) for note in notes for each in cited_symbols(note.document)]
    if repository is None or not cited:
        return
    code, names = repository.code, {name for _, _, name in cited}
    in_change = _in_every(
        {name for name, loss in code.lost_since(names, base).items() if loss.was_declared}
        for base in tree.change.snapshots
    )
    in_history = code.once_held(names) if evidence.reads_history(tree) else set()
    in_history = set(filter(code.was_declared, in_history))
    yield from _proved(tree, repository, cited, in_change, in_history, code.was_declared)


def _in_every(lost_since_each_base: Iterable[set[str]]) -> set[str]:
    """In a merge, what one parent had lost already is not this change's doing."""
    found = list(lost_since_each_base)
    return set.intersection(*found) if found else set()


def _proved(
    tree: Tree,
    repository: "Repository",
    cited: Iterable[tuple[Note, Span, str]],
    in_change: set[str],
    in_history: set[str],
    existed: "Callable[[str, Commit], bool]",
) -> Iterator[_Lost]:
    """Each citation of a name that the change or history took away, if it was there when it was cited."""
    for note, span, name in cited:
        if name in in_change and evidence.was_cited(tree, note, note.document[span]):
            proof: list[Doubt] | None = []
        elif name in in_history:
            proof = evidence.proof(tree, repository, note, span, partial(existed, name))
        else:
            continue
        if proof is not None and not note.stance(span).says("gone"):
            yield note, span, name, [*evidence.wording_doubts(note, span), *proof]
