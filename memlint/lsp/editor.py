"""What an editor has open, the sessions that this calls for, and the diagnostics that it has been sent."""

import os
from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from datetime import date
from typing import NamedTuple
from urllib.parse import unquote

from lsprotocol import types
from pygls.uris import from_fs_path, to_fs_path
from pygls.workspace import PositionCodec

from memlint import paths
from memlint.engine.masking import mask_unknown
from memlint.errors import MemlintError
from memlint.lsp.diagnostics import by_file, config_diagnostic, diagnostic
from memlint.lsp.session import Session
from memlint.lsp.view import Address, View
from memlint.project.request import Request
from memlint.project.workspace import known_tree_around, repository_of
from memlint.source.files import read_file
from memlint.source.native import is_inside, on_disk, with_real_folder
from memlint.systems.instructions import ENDINGS
from memlint.systems.locations import CONFIG_FILES


class Buffer(NamedTuple):
    address: Address
    data: bytes


class Sent(NamedTuple):
    # All that the diagnostics were made from, which is cheaper to compare than they are to make.
    inputs: object
    diagnostics: list[types.Diagnostic]


def file_of(uri: str) -> str | None:
    """The absolute path, if the URI names a file."""
    if not uri.startswith("file:") or not (path := to_fs_path(uri)) or "\0" in path:
        return None
    return with_real_folder(path)


class Editor:
    def __init__(self, request: Request, follows_date: bool) -> None:
        self._request, self._follows_date = request, follows_date
        self.codec = PositionCodec()
        # Each workspace folder's real path, and the editor's own spelling of it.
        self._folders: dict[str, str] = {}
        self._buffers: dict[str, Buffer] = {}
        # By root, and by the tree that it is limited to, if any.
        self._sessions: dict[tuple[str, str], Session] = {}
        self._sent: dict[tuple[Session, str], Sent] = {}
        self._published: dict[str, tuple[Address, list[types.Diagnostic]]] = {}

    def set_folders(self, uris: Iterable[str]) -> None:
        folders = (to_fs_path(uri) for uri in uris if uri.startswith("file:"))
        self._folders = {os.path.realpath(each): each for each in folders if each and os.path.isdir(each)}

    def edit(self, uri: str, version: int, text: str) -> None:
        if file := file_of(uri):
            self._buffers[file] = Buffer(Address(uri, version), text.encode(errors="replace"))

    def close(self, uri: str) -> None:
        self._buffers.pop(file_of(uri) or "", None)

    def notice_change(self, file: str | None) -> None:
        if file:
            for session in self._sessions.values():
                session.notice_change(file, is_open=file in self._buffers)

    def look_at_disk(self) -> bool:
        """Whether anything has changed there."""
        changed = [file for session in self._sessions.values() for file in session.changed_files()]
        for file in changed:
            self.notice_change(file)
        return bool(changed)

    def update(self) -> None:
        """Opens and closes sessions, and brings each up to date."""
        today = date.today() if self._follows_date else self._request.today
        contents = {file: buffer.data for file, buffer in self._buffers.items()}
        used: set[tuple[str, str]] = set()

        def session_for(root: str, tree: str = "") -> Session:
            if (key := (root, tree)) not in self._sessions:
                self._sessions[key] = Session(self._request._replace(cwd=root, paths=[tree] if tree else []))
            if key not in used:
                used.add(key)
                self._sessions[key].update(contents, today)
            return self._sessions[key]

        for folder in self._folders:
            session_for(repository_of(folder) or folder)
        for file in contents:
            if not file.endswith((*ENDINGS, *CONFIG_FILES)):
                continue
            around = (folder for folder in self._folders if is_inside(file, folder))
            root = repository_of(file) or max(around, key=len, default=None)
            if root and ((session := session_for(root)).failure or session.has_tree_at(file)):
                continue
            # A tree that git ignores, or the agent's private folder, is read as if a PATH had named it.
            folder = os.path.dirname(file)
            tree = known_tree_around(folder, root or folder) if paths.is_markdown(file) else None
            if tree and os.path.isdir(tree) and (root is None or (tree != root and is_inside(tree, root))):
                session_for(root or tree, tree)
        self._sessions = {key: session for key, session in self._sessions.items() if key in used}

    def view_at(self, uri: str) -> tuple[View, str] | None:
        """The view that a file is part of, and its path there."""
        file = file_of(uri) or ""
        for session in self._sessions.values():
            if file and session.covers(file) and (view := self._view(session)) and (path := session.path_of(file)):
                return view, path
        return None

    def views_of(self, renames: Mapping[str, str]) -> Iterator[tuple[View, dict[str, str]]]:
        """Each view that renames by URI stay within, and their paths there."""
        for session in self._sessions.values():
            pairs = ((_path_as_spelled(session, old), _path_as_spelled(session, new)) for old, new in renames.items())
            if (own := {old: new for old, new in pairs if old and new}) and (view := self._view(session)):
                yield view, own

    def _view(self, session: Session) -> View | None:
        return View(*session.revision, self.codec, self._address) if session.revision else None

    def _address(self, file: str) -> Address:
        if file in self._buffers:
            return self._buffers[file].address
        real = max((folder for folder in self._folders if is_inside(file, folder)), key=len, default=None)
        spelled = os.path.join(self._folders[real], os.path.relpath(file, real)) if real else file
        # A name that is not UTF-8 has no URI that an editor could open.
        return Address(from_fs_path(spelled.encode(errors="replace").decode()) or "")

    def failures(self) -> set[str]:
        """Masked reasons for which a project cannot be linted, where no config file is to blame."""
        failed = (each for each in self._sessions.values() if not _blamed_config(each))
        return {mask_unknown(each.failure) for each in failed if each.failure}

    def news(self) -> Iterator[types.PublishDiagnosticsParams]:
        """The diagnostics of each file for which they differ from the last, or whose buffer does."""
        self._sent = {
            (session, file): sent for session in self._sessions.values() for file, sent in self._diagnostics(session)
        }
        current: dict[str, list[types.Diagnostic]] = {}
        for (_, file), sent in self._sent.items():
            current.setdefault(file, []).extend(sent.diagnostics)
        earlier, self._published = self._published, {}
        for file, (address, _) in earlier.items():
            if file not in current:
                yield types.PublishDiagnosticsParams(uri=address.uri, diagnostics=[])
        for file, diagnostics in current.items():
            last = earlier.get(file)
            is_closed = last and last[0].version is None and file not in self._buffers
            address = last[0] if last and is_closed else self._address(file)
            self._published[file] = address, diagnostics
            if last and last[0].uri != address.uri:
                yield types.PublishDiagnosticsParams(uri=last[0].uri, diagnostics=[])
            if last != (address, diagnostics):
                yield types.PublishDiagnosticsParams(uri=address.uri, diagnostics=diagnostics, version=address.version)

    def _diagnostics(self, session: Session) -> Iterator[tuple[str, Sent]]:
        if session.failure and (file := _blamed_config(session)):
            data = self._buffers[file].data if file in self._buffers else b""
            with suppress(MemlintError):
                data = data or read_file(file) or b""
            yield file, Sent(None, [config_diagnostic(session.failure, data.decode(errors="replace"))])
        if (view := self._view(session)) is None:
            return
        yield from ((file, Sent(None, [])) for file in self._buffers if session.covers(file))
        for path, findings in by_file(view).items():
            file, note = on_disk(session.root, path), view.note(path)
            inputs = findings, note and note.document, file in self._buffers
            if (sent := self._sent.get((session, file))) and sent.inputs == inputs:
                yield file, sent
            elif view.may_name(path):
                yield file, Sent(inputs, [diagnostic(view, each) for each in findings])


def _path_as_spelled(session: Session, uri: str) -> str | None:
    """Its last part keeps its case, which may be all that a rename changes."""
    folder, _, name = uri.rstrip("/").rpartition("/")
    file = file_of(f"{folder}/{name}")
    return session.path_of(os.path.join(os.path.dirname(file), unquote(name))) if file else None


def _blamed_config(session: Session) -> str | None:
    """A failure that is a config's opens with its name."""
    failure = session.failure or ""
    return next((file for file in session.config_files if failure.startswith((file, os.path.basename(file)))), None)
