"""Links that resolve, but not plainly to one live note."""

from collections.abc import Iterator
from functools import partial

from memlint import paths
from memlint.fixes.names import free_name, set_name
from memlint.fixes.rewrite import repoint, spelling
from memlint.graph import Note, Role, Status, Tree
from memlint.graph.imports import is_misdirected
from memlint.grouping import by_key
from memlint.model import Fix, Problem, Related
from memlint.rules.dead_links import has_links, judged, link_problem, subject_of
from memlint.rules.registry import LINKS, Focus, Results
from memlint.wording import listing


def _dead_links(tree: Tree, note: Note) -> Iterator[Problem]:
    """A base's dead links: a change that makes one resolve, however inexactly, has not broken it."""
    for reference in tree.references(note):
        if reference.status is Status.DEAD:
            yield Problem(note.path, reference.link.span, subject_of(reference), "", "")


@LINKS.note_rule("warning", "reference", where=has_links, also_old=_dead_links, reads_instructions=True)
def inexact_link(tree: Tree, note: Note) -> Results:
    """A Markdown link resolves only from the root of the tree or repository, or only with `.md` added.

    An agent may guess what it means, but GitHub and editors resolve a link from the folder of its note.
    In `CLAUDE.md`, `CLAUDE.local.md` and `GEMINI.md`, an `@path` import that is written so loads nothing.

    Fix: Writes the relative path.

    Bad:
        ==> .memory/ops/deploy.md <==
        Mind [the queue](queue.md).
        ==> .memory/queue.md <==
        Five tries.

    Good:
        ==> .memory/ops/deploy.md <==
        Mind [the queue](../queue.md).
        ==> .memory/queue.md <==
        Five tries.
    """
    for reference in judged(tree, note, Status.INEXACT):
        is_import = is_misdirected(note, reference)
        if note.role is Role.INSTRUCTION and not is_import:
            continue
        link = reference.link
        edits = repoint(tree, note, link, reference.path) or []
        exact = spelling(tree, note, link, reference.path)
        lacks_extension = reference.path == paths.join(note.folder, f"{link.target}.md")
        how = "with `.md` added" if lacks_extension else "from a root folder"
        fix = Fix(f"Point `{link.target}` at `{exact}`", f"the link reaches that file only {how}", True, tuple(edits))
        what = f"`{link.target}` resolves only {how}{', so this import loads nothing' * is_import}."
        yield link_problem(note, reference, what, f"Write `{exact}`.", fix)


@LINKS.note_rule("warning", "reference", where=has_links)
def ambiguous_link(tree: Tree, note: Note) -> Results:
    """A wikilink matches several notes.

    Which one an agent opens is left to chance.

    Bad:
        ==> .memory/deploy.md <==
        See [[setup]].
        ==> .memory/api/setup.md <==
        Run the migrations.
        ==> .memory/web/setup.md <==
        Build the bundle.

    Good:
        ==> .memory/deploy.md <==
        See [[api/setup]].
        ==> .memory/api/setup.md <==
        Run the migrations.
        ==> .memory/web/setup.md <==
        Build the bundle.
    """
    for reference in judged(tree, note, Status.AMBIGUOUS):
        link, rivals = reference.link, reference.rivals
        example = paths.without_md(tree.files[rivals[0]].inner_path)
        yield Problem(
            note.path,
            link.span,
            subject_of(reference),
            f"`[[{link.target}]]` matches {listing(rivals)}.",
            "Give each a `name:` of its own." if reference.via == "name" else f"Link by path, as in `[[{example}]]`.",
            related=tuple(Related(path, 0, "one of the matches") for path in rivals[:5]),
            cause=link.target,
        )


@LINKS.tree_rule("error", "graph")
def duplicate_name(tree: Tree, focus: Focus) -> Results:
    """Two notes declare the same `name:`.

    A wikilink to that name could mean either. It is reported on the later path.

    Fix: Unsafe: gives the later note a name that nothing else has. Links to the old name stay with the earlier note,
    and the patch lists them.

    Bad:
        ==> .memory/api-cache.md <==
        ---
        name: cache
        ---
        Responses live for a minute.
        ==> .memory/build-cache.md <==
        ---
        name: cache
        ---
        Keyed on the lockfile.

    Good:
        ==> .memory/api-cache.md <==
        ---
        name: api-cache
        ---
        Responses live for a minute.
        ==> .memory/build-cache.md <==
        ---
        name: build-cache
        ---
        Keyed on the lockfile.
    """
    for name, named in tree.resolver.by_name.items():
        notes = [tree.files[path] for path in named if tree.files[path].role is Role.LIVE]
        for note in notes[1:]:
            field, first = note.document.frontmatter.top("name"), notes[0].document.frontmatter.top("name")
            if field and first:
                yield Problem(
                    note.path,
                    field.value_span,
                    name,
                    f"`{notes[0].inner_path}` has the name `{name}` too.",
                    "Give one of them another name, or merge them.",
                    partial(_new_name, tree, note, notes[0]),
                    (Related(notes[0].path, first.value_span.start, "the other note with this name"),),
                    parties=(),
                    cause=name,
                )


def _new_name(tree: Tree, note: Note, keeper: Note) -> Fix:
    name = free_name(tree, note)
    linking = tree.derived(_ambiguous_by_name).get(note.document.name, [])
    caution = f"links in {listing(linking, 10)} will lead to {keeper.path}; repoint those that meant this note"
    evidence = f"{keeper.inner_path} has the same name, and keeps it since its path sorts first"
    fix = Fix(f"Rename it to `{name}`", evidence, False, (set_name(note, name),), claims=(name,))
    return fix._replace(cautions=(caution,)) if linking else fix


def _ambiguous_by_name(tree: Tree) -> dict[str, list[str]]:
    links = ((note, each) for note in tree.live for each in tree.references(note) if each.status is Status.AMBIGUOUS)
    return by_key(dict.fromkeys((each.link.target, note.path) for note, each in links))


@LINKS.note_rule("info", "reference", where=has_links)
def archived_link(tree: Tree, note: Note) -> Results:
    """A live note links to an archived one.

    The link works, but leads an agent to something that was retired.

    Bad:
        ==> .memory/deploy.md <==
        Follow [[old-runbook]].
        ==> .memory/archived/old-runbook.md <==
        Copy the files by hand.

    Good:
        ==> .memory/deploy.md <==
        Run the pipeline.
        ==> .memory/archived/old-runbook.md <==
        Copy the files by hand.
    """
    for reference in tree.references(note):
        target = tree.files.get(reference.path)
        if target and target.role is Role.ARCHIVED and reference.resolves and not tree.index.is_entry(note, reference):
            what, step = f"`{target.inner_path}` is archived.", "Link to what replaced it, if anything did."
            yield link_problem(note, reference, what, step)
