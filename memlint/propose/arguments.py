"""What the NOTE and NEW arguments of an operation name."""

import os
from collections.abc import Callable, Iterator
from typing import NamedTuple

from memlint import paths
from memlint.errors import MemlintError
from memlint.graph import Note, Reference, Role, Tree
from memlint.propose.draft import Draft
from memlint.source.native import relative_to, with_home, with_real_folder
from memlint.systems.discovery import owner_of
from memlint.wording import close_match, listing

_LONGEST_FILE_NAME = 255


class Chosen(NamedTuple):
    tree: Tree
    note: Note


def find_note(draft: Draft, typed: str) -> Chosen:
    notes = [Chosen(tree, note) for tree in draft.trees for note in tree.files.values() if paths.is_markdown(note.path)]
    spellings = _as_paths(draft, typed)
    matches = [found for found in _readings(notes, typed, spellings) if found]
    # A live note wins over an archived one.
    live = ([each for each in found if not each.note.is_archived] for found in matches)
    found = next(filter(None, (*live, *matches)), [])
    if len(found) > 1:
        raise MemlintError(f"`{typed}` could be {listing([each.note.path for each in found], 5, 'or')}; give its path")
    if found:
        return found[0]
    is_in_a_tree = any(paths.is_within(path, tree.root) for path in spellings for tree in draft.trees)
    if not notes or ("/" in typed and not is_in_a_tree):
        raise MemlintError(
            f"`{typed}` is not in a memory tree; for a tree that memlint does not find, name it as a PATH too"
        )
    names = [name for _, note in notes for name in (note.stem, note.document.name) if name]
    match = close_match(paths.stem_of(typed), names)
    hint = f"did you mean `{match}`?" if match else "give its path, its file name or its `name:`."
    raise MemlintError(f"no note is called `{typed}`; {hint}")


def _readings(notes: list[Chosen], typed: str, spellings: list[str]) -> Iterator[list[Chosen]]:
    """The notes that `typed` may mean: as a path, then as a wikilink would find it, by `name:` and by file."""
    for path in map(paths.nfc, spellings):
        yield [each for each in notes if paths.nfc(each.note.path) in (path, f"{path}.md", f"{path}.MD")]
    name = paths.nfc(typed)
    yield [each for each in notes if name and each.note.document.name == name and each.note.role is not Role.ALIAS]
    stem = paths.without_md(name)
    yield [each for each in notes if stem in (each.note.stem, paths.nfc(paths.without_md(each.note.inner_path)))]


def find_movable(draft: Draft, typed: str, needs_text: bool = True) -> Chosen:
    tree, note = find_note(draft, typed)
    if note is tree.index.root:
        raise MemlintError(f"{note.path} is the index, which has to stay where it is")
    if note.path not in tree.snapshot.modes:
        raise MemlintError(f"{note.path} is in a symlinked folder; name its real path")
    is_link = tree.snapshot.link_target(note.path) is not None
    if note.unreadable and (needs_text or not (note.document.data or is_link)):
        raise MemlintError(f"{note.path} {note.unreadable.reason}")
    if aliases := [each.path for each in draft.notes.values() if each.source == note.path != each.path]:
        raise MemlintError(f"{aliases[0]} is a symlink to {note.path}, and would break; change the symlink first")
    return Chosen(tree, note)


def new_path(draft: Draft, chosen: Chosen, typed: str) -> str:
    """A name keeps the note in its folder; a path has to stay in its tree. With a final `/`, it is a folder."""
    tree, note = chosen
    if typed.endswith(("/", os.sep)):
        typed += note.file_name
    name = typed if paths.is_markdown(typed) else f"{typed}.md"
    is_too_long = any(len(part.encode(errors="replace")) > _LONGEST_FILE_NAME for part in name.split("/"))
    if not paths.stem_of(typed).strip(". ") or not typed.isprintable() or is_too_long:
        raise MemlintError(f"--rename: `{typed}` is not a file name")
    if (target := _place_in(draft, tree, note.folder, name)) is None:
        raise MemlintError(f"--rename: {typed} is outside the tree {tree.root or '.'}")
    if target in tree.files:
        raise MemlintError(f"--rename: {target} exists already; to combine two notes, use `--merge`")
    return target


def _place_in(draft: Draft, tree: Tree, beside: str, name: str) -> str | None:
    """The first reading of `name` that stays in the tree."""
    places = [paths.join(beside, name)]
    if "/" in name or os.sep in name:
        places, from_tree, folders = _as_paths(draft, name), paths.join(tree.root, name), tree.snapshot.folders
        # A path into another folder of the repository does not mean a new folder of that name in the tree.
        is_elsewhere = name.partition("/")[0] in folders and paths.folder_of(from_tree) not in folders
        if not (is_elsewhere or os.path.isabs(name) or ".." in name.split("/")):
            places.append(from_tree)
    return next((path for path in places if _belongs_to(draft, tree, path)), None)


def _belongs_to(draft: Draft, tree: Tree, path: str) -> bool:
    return owner_of(draft.project.roots, path) == tree.root and ".git" not in path.lower().split("/")


def _as_paths(draft: Draft, typed: str) -> list[str]:
    """`typed` read from the current folder, and from the root."""
    file = with_real_folder(os.path.abspath(os.path.join(draft.project.request.cwd, with_home(typed))))
    from_here = relative_to(file, draft.project.workspace.root)
    return [from_here.replace(os.sep, "/"), paths.join("", typed.replace(os.sep, "/"))]


def find_folder(draft: Draft, typed: str) -> tuple[Tree, str] | None:
    """The folder inside a tree that `typed` names. Without a final `/`, a note of that name wins."""
    found = {
        folder: tree
        for tree in draft.trees
        for folder in (*_as_paths(draft, typed), paths.join(tree.root, typed))
        if folder in draft.snapshot.folders and folder != tree.root and _belongs_to(draft, tree, folder)
        if typed.endswith(("/", os.sep)) or f"{folder}.md" not in tree.files
    }
    if len(found) > 1:
        raise MemlintError(f"`{typed}` could be {listing(list(found), 5, 'or')}; give its path")
    return next(((tree, folder) for folder, tree in found.items()), None)


def new_folder(draft: Draft, tree: Tree, folder: str, typed: str) -> str:
    target = _place_in(draft, tree, paths.folder_of(folder), typed.rstrip("/"))
    if target is None or not typed.isprintable() or not typed.strip(" /") or paths.is_within(target, folder):
        raise MemlintError(f"--rename: {typed} is outside the tree {tree.root or '.'}, or inside the folder itself")
    return target


def find_target(draft: Draft, typed: str) -> str:
    """A note, or by its path any file of the repository."""
    file = next((path for path in _as_paths(draft, typed) if path in draft.snapshot.modes), None)
    return file if file and "/" in typed else find_note(draft, typed).note.path


def dead_target(draft: Draft, typed: str) -> Callable[[Reference], bool]:
    """Whether a dead reference names `typed`: as written, by its place, or for a bare name, by its file name."""
    name = paths.without_md(paths.nfc(typed.removeprefix("mem:").removeprefix("[[").removesuffix("]]")))
    places = {*_as_paths(draft, name), *(paths.join(tree.root, name) for tree in draft.trees)}

    def is_meant(reference: Reference) -> bool:
        written = paths.without_md(paths.nfc(reference.link.target))
        return name in (written, paths.name_of(written)) or paths.without_md(reference.path) in places

    return is_meant
