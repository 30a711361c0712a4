"""One project, kept up with an editor's buffers and with the disk."""

import os
from collections.abc import Mapping
from contextlib import suppress
from datetime import date

from memlint import paths
from memlint.engine.analysis import Analysis
from memlint.engine.revision import Revision, revise
from memlint.errors import MemlintError
from memlint.lsp.buffers import Buffers
from memlint.parse.document import Documents
from memlint.project.opening import open_projects
from memlint.project.project import Project
from memlint.project.request import Request
from memlint.project.roots import find_roots
from memlint.source.ignore import Ignores
from memlint.source.native import from_native, is_inside, on_disk, to_native
from memlint.systems.discovery import owner_of
from memlint.systems.instructions import is_instruction_file
from memlint.systems.locations import CONFIG_FILES

# What git rewrites when something is staged, committed or checked out, and what it ignores.
_GIT_STATE = ("HEAD", "index", "logs/HEAD", "info/exclude")


class Session:
    """Its methods take files by absolute path. Those of a snapshot are called paths."""

    def __init__(self, request: Request) -> None:
        self._request, self.root = request, request.cwd
        usual = [os.path.join(self.root, name) for name in CONFIG_FILES]
        self.config_files = [request.config_file] if request.config_file else usual
        # One of these is None. The failure's text is not masked.
        self.revision: Revision | None = None
        self.failure: str | None = None
        self._project: Project | None = None
        self._documents = Documents()
        self._texts: Mapping[str, bytes] = {}
        self._is_stale = True
        # Saved while open. The buffer stands for such a file, so the disk need not be read until it closes.
        self._saved: set[str] = set()
        self._stamps: dict[str, object] = {}
        self._git_state: list[str] = []

    def path_of(self, file: str) -> str | None:
        return from_native(os.path.relpath(file, self.root)) if is_inside(file, self.root) else None

    def covers(self, file: str) -> bool:
        """Whether a file is in one of the trees, or is an instruction file beside them."""
        path, trees = self.path_of(file), self.revision.analysis.trees if self.revision else []
        return path is not None and any(tree.file(path) or is_instruction_file(path) for tree in trees)

    def has_tree_at(self, file: str) -> bool:
        path, project = self.path_of(file), self.revision and self.revision.analysis.project
        return path is not None and project is not None and owner_of(project.roots, path) is not None

    def update(self, buffers: Mapping[str, bytes], today: date) -> None:
        """Brings the findings up to date with the open files' contents."""
        configs = {file: buffers[file] for file in self.config_files if file in buffers}
        request = self._request._replace(today=today, unsaved=configs)
        try:
            if self._is_stale or request != self._request or not self._saved <= buffers.keys():
                self._request, self._is_stale, self._saved = request, False, set()
                self._reopen()
            if self._project:
                self._lint(self._project, buffers)
        except MemlintError as error:
            self.revision, self.failure = None, str(error)

    def _reopen(self) -> None:
        trees = self.revision.analysis.trees if self.revision else []
        notes = (note for tree in trees for note in tree.files.values())
        self._documents = Documents({note.document.data: note.document for note in notes})
        earlier, self._project, self.revision = self._project, None, None
        self._stamps = {file: _stamp(file) for file in (*self._stamps, *self._settings_files(earlier))}
        (project,) = open_projects(self._request)
        # Reading history can take seconds, and saving a file does not change it.
        if _history_inputs(project) == (earlier and _history_inputs(earlier)):
            project = project._replace(history=earlier and earlier.history)
        self._project = project
        snapshot = project.snapshot
        in_trees = (path for root in project.roots for path in snapshot.under(root))
        # A folder's stamp tells of files that come and go.
        watched = {*in_trees, *filter(is_instruction_file, snapshot.modes), *snapshot.folders, ".gitignore"}
        if (git := project.workspace.git) and not self._git_state:
            self._git_state = [git.own_file(name) for name in _GIT_STATE]
        files = (*(on_disk(self.root, path) for path in watched), *self._settings_files(project), *self._git_state)
        self._stamps = {file: _stamp(file) for file in files}

    def _settings_files(self, project: Project | None) -> list[str]:
        terms = project.denied_terms if project else ()
        return [*self.config_files, *(os.path.join(self.root, os.path.expanduser(to_native(each))) for each in terms)]

    def _lint(self, project: Project, buffers: Mapping[str, bytes]) -> None:
        texts = {path: data for file, data in buffers.items() if (path := self._source_of(project, file))}
        if self.revision and texts == self._texts:
            return
        project = self._with_buffers(project, texts)
        # After a fault, the next edit starts afresh.
        earlier, self.revision = self.revision, None
        for data in set(self._texts.values()).difference(texts.values()):
            self._documents.pop(data, None)
        self._texts = texts
        analysis = Analysis(project, self._documents)
        self.revision, self.failure = revise(analysis, earlier), None

    def _with_buffers(self, project: Project, texts: Mapping[str, bytes]) -> Project:
        if self.revision and texts.keys() >= self._texts.keys():
            last, trees = self.revision.analysis.project, self.revision.analysis.trees
            edited = [path for path, data in texts.items() if data != self._texts.get(path)]
            are_notes = all(paths.is_markdown(path) and any(path in tree.files for tree in trees) for path in edited)
            if are_notes and isinstance(last.snapshot, Buffers):
                return last._replace(snapshot=last.snapshot.with_notes_edited(texts))
        snapshot, roots = Buffers(project.snapshot, texts), project.roots
        if snapshot.new_files and not project.workspace.named:
            roots = find_roots(snapshot, project.workspace, project.config, [])
        return project._replace(snapshot=snapshot, roots=roots)

    def _source_of(self, project: Project, file: str) -> str | None:
        """The path that a buffer stands for, if it could matter and a run would read it once saved."""
        path, disk = self.path_of(file), project.snapshot
        if path is None:
            return None
        if not (paths.is_markdown(path) or is_instruction_file(path) or owner_of(project.roots, path) is not None):
            return None
        if path in disk.modes:
            real = disk.real_path(path)
            return real if real in disk.modes else None
        return path if _would_list(project, path) and not disk.passes_through_file(path) else None

    def notice_change(self, file: str, is_open: bool) -> None:
        """A file was written, made or removed."""
        path, project = self.path_of(file), self._project
        if file in self._settings_files(project) or file in self._git_state:
            self._is_stale = True
        elif path is None or ".git" in path.split("/"):
            return
        elif project is None:
            self._is_stale = True
        elif is_open and path in self._texts and path in project.snapshot.modes and os.path.isfile(file):
            self._saved.add(file)
        elif file in self._stamps or path in project.snapshot.modes or _would_list(project, path):
            self._is_stale = True

    def changed_files(self) -> list[str]:
        """Those that differ since the last look, for an editor that does not watch the disk."""
        earlier, self._stamps = self._stamps, {file: _stamp(file) for file in self._stamps}
        return [file for file, stamp in earlier.items() if self._stamps[file] != stamp]


def _would_list(project: Project, path: str) -> bool:
    """Whether a run would see a new file at this path."""
    disk = project.snapshot
    is_named = bool(disk.ignored) and project.is_named(path)
    return is_named or project.workspace.git is None or not Ignores(disk).covers(path)


def _history_inputs(project: Project) -> object:
    history = project.history
    return history and (history.head, history.staged, project.roots, project.config.top.limits)


def _stamp(file: str) -> object:
    with suppress(OSError):
        status = os.stat(file)
        return status.st_mtime_ns, status.st_size
    return None
