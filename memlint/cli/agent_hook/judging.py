"""What a tool call or a whole turn broke. Each is judged like a commit, against the state before it."""

import os
from collections.abc import Collection, Iterator

from memlint.cli.agent_hook.citations import CITATION_RULES, lacking_in
from memlint.cli.agent_hook.places import Place
from memlint.cli.agent_hook.remarks import Remark, Topic, remarks_on
from memlint.cli.agent_hook.tools import Write
from memlint.engine.analysis import Analysis, analyse
from memlint.engine.check import RawFinding
from memlint.errors import MemlintError
from memlint.graph import Tree
from memlint.parse.document import Document
from memlint.project.opening import open_projects
from memlint.project.project import BaseState, Project
from memlint.project.request import Request
from memlint.project.roots import find_roots, with_earlier
from memlint.settings.limits import exceeds
from memlint.source.snapshot import SYMLINK, Overlay


def judge_turn(request: Request, repository: str) -> list[Remark]:
    """The errors and broken citations that the working tree has and HEAD does not, nor the other side of a merge."""
    request = request._replace(cwd=repository, paths=(), since="HEAD", is_commit=True, follows_untracked_moves=True)
    analysis = analyse(request)[0]
    topics = [(each, Topic.FAULT) for each in analysis.new if each.severity == "error"]
    warnings = (each for each in analysis.new if each.severity == "warning")
    topics += [(each, Topic.BROKEN_CITATION) for each in warnings if each.rule.id in CITATION_RULES]
    return remarks_on(analysis, topics)


def judge_writes(request: Request, place: Place, writes: list[Write]) -> Iterator[Remark]:
    """The errors and warnings that these writes brought, in any note, and what their new lines name in vain."""
    touched = [path for write in writes for path in (write.path, write.moved_from) if path]
    paths = list(dict.fromkeys(map(_nearest_on_disk, touched)))
    for project in open_projects(request._replace(cwd=place.project, paths=paths, adopts_folders=place.is_private)):
        snapshot, path_of = project.snapshot, project.workspace.path_of
        own = {_behind_symlink(project, path): write for write in writes if (path := path_of(write.path))}
        aliases = [path for path, mode in snapshot.modes.items() if mode == SYMLINK and snapshot.real_path(path) in own]
        if own and (analysis := _against_state_before(project, own, aliases)):
            written = {*own, *aliases}
            found = (each for each in analysis.new if each.severity != "info")
            topics = [(each, Topic.UNFINISHED if _is_reminder(each, written) else Topic.FAULT) for each in found]
            yield from remarks_on(analysis, topics + [(each, Topic.LACKING) for each in lacking_in(analysis, written)])


def _behind_symlink(project: Project, path: str) -> str:
    """The file whose bytes a write to `path` changes, if the snapshot has it."""
    real = project.snapshot.real_path(path)
    return real if real and real in project.snapshot.modes else path


def _nearest_on_disk(path: str) -> str:
    while not os.path.lexists(path) and path != os.path.dirname(path):
        path = os.path.dirname(path)
    return path


def _against_state_before(project: Project, writes: dict[str, Write], aliases: list[str]) -> Analysis | None:
    """None if no write was to memory, or to an instruction file that points into it. `aliases` are symlinks to them."""
    path_of = project.workspace.path_of
    moves = {old: path for path, write in writes.items() if write.moved_from and (old := path_of(write.moved_from))}
    gone = [*moves, *(path for path, write in writes.items() if write.deletes)]
    layers = (project.config.top, *project.config.trees.values())
    # The config can make an instruction file of any file, and for any tree.
    is_open = any(layer.instruction_files for layer in layers)
    now = Analysis(_narrowed(project, () if is_open else (*writes, *aliases, *gone)))
    written = (note for tree in now.trees for path in (*aliases, *writes) if (note := tree.file(path)))
    notes = {_behind_symlink(project, note.path): note for note in written}
    if not notes and not gone:
        return None
    if any(note.source != path for path, note in notes.items()):
        # The earlier text of a symlink that leaves the snapshot cannot be put back.
        return Analysis(_narrowed(project, tuple(notes)), now.documents)
    sources = {path: old for old, path in moves.items()}
    changes: dict[str, bytes | None] = dict.fromkeys(sources)
    for path, write in writes.items():
        if path in notes or path in sources or write.deletes:
            document = notes[path].document if path in notes else Document(b"")
            before = _content_before(project, sources.get(path, path), write, document)
            _refuse_oversized(now.trees, path, before)
            # With no index at all, no note counts as unlisted, and writing one would seem to drop them all.
            is_index = any(path in tree.index.entries for tree in now.trees)
            changes[sources.get(path, path)] = b"" if before is None and (is_index or write.deletes) else before
    base = Overlay(project.snapshot, changes)
    roots = with_earlier(project.roots, find_roots(base, project.workspace, project.config, []))
    named = () if gone else tuple(tree.root for tree in now.trees)
    project = _narrowed(project, named)._replace(roots=roots, bases=(BaseState(base, None, roots, moves),))
    analysis = Analysis(project, now.documents)
    was_memory = any(tree.file(path) for tree in analysis.bases[0].trees for path in gone)
    return analysis if notes or was_memory else None


def _refuse_oversized(trees: list[Tree], path: str, before: bytes | None) -> None:
    """The limit that keeps a file from being read holds for its earlier text too, which an event may give."""
    for tree in trees:
        if before and exceeds(len(before), limit := tree.limits.max_file_bytes) and tree.file(path):
            raise MemlintError(
                f"this write was not checked: before it, {path} was {len(before):,} bytes, over the limit of "
                f"{limit:,}. Run `memlint`, or raise `max-file-bytes` under [limits]."
            )


def _narrowed(project: Project, named: tuple[str, ...]) -> Project:
    return project._replace(workspace=project.workspace._replace(named=named))


def _content_before(project: Project, path: str, write: Write, document: Document) -> bytes | None:
    """By the event, or failing that by HEAD. None for a new file."""
    text = document.text
    is_plain_move = text and write.moved_from and not write.edits
    if (before := text if is_plain_move else write.text_before(text)) is not None:
        return _saved_like(document, before)
    if (git := project.workspace.git) and (committed := git.committed(path)) is not None:
        return committed
    return document.data if write.moved_from else None


def _saved_like(document: Document, text: str) -> bytes:
    """An event has text, not bytes. A file tool keeps a file's encoding or writes UTF-8, so any other is old."""
    encoding = document.encoding
    if not encoding.has_stray_bytes:
        return encoding.mark + text.removeprefix("\ufeff").encode(encoding.codec, "replace")
    # The host has put a character of its own for each byte that is not UTF-8.
    stand_ins = {ord(each): "\udcff" for each in set(text).difference(document.text) if not each.isascii()}
    return encoding.mark + encoding.encode(text.translate(stand_ins))


def _is_reminder(found: RawFinding, written: Collection[str]) -> bool:
    """Dropping another note from the index is a fault, and so is a link that used to resolve."""
    if found.rule.id in found.tree.profile.reminders:
        return found.severity != "error"
    return found.rule.is_reminder and (found.problem.path in written or found.rule.scope == "graph")
