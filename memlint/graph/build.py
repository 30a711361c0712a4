"""Reads a tree's files out of a snapshot and gives each its role."""

from memlint import paths
from memlint.errors import MemlintError
from memlint.graph.facts import Facts
from memlint.graph.note import Note, Role
from memlint.graph.surroundings import Surroundings
from memlint.graph.tree import Tree
from memlint.parse.document import Documents
from memlint.settings.effective import Settings
from memlint.settings.limits import exceeds
from memlint.source.blobs import MEDIA, MISSING, NOT_FETCHED
from memlint.source.git import GitFailure
from memlint.source.snapshot import Budget, Snapshot, Unreadable
from memlint.systems.discovery import Roots, owner_of
from memlint.systems.known_names import is_archived, is_in_backup
from memlint.systems.members import Member, is_editor_file, members
from memlint.systems.own_settings import serena_ignored_patterns

_BINARY = Unreadable("is binary, not text", "Save it as UTF-8 text, or give it its real extension.", is_binary=True)


def build_tree(
    root: str, all_roots: Roots, snapshot: Snapshot, settings: Settings, facts: Facts, documents: Documents
) -> Tree:
    found = members(snapshot, root, all_roots, settings.profile.is_whole_project)
    found = [each for each in found if paths.is_markdown(each.path) or not all_roots[root].owns_only_listed]
    for extra in (facts.habits, facts.habit_cases):
        if extra and extra in snapshot.modes and owner_of(all_roots, extra) is None:
            found += members(snapshot, extra, {}, False)
    invisible = serena_ignored_patterns(snapshot, root) if settings.profile.judges_mem_references else []
    own_paths = {member.path for member in found if member.source == member.path}
    is_backup = is_in_backup(root)

    def role_of(member: Member) -> Role:
        inner_path = paths.below(member.path, root)
        if settings.excludes(member.path):
            return Role.EXCLUDED
        if member.source != member.path and member.source in own_paths:
            return Role.ALIAS
        if not paths.is_markdown(member.path) or is_editor_file(member.path):
            return Role.ATTACHMENT
        if any(pattern.fullmatch(paths.without_md(inner_path)) for pattern in invisible):
            return Role.INVISIBLE
        return Role.ARCHIVED if is_backup or is_archived(inner_path) else Role.LIVE

    wanted = (each for each in found if paths.is_markdown(each.path) or not settings.excludes(each.path))
    roles = {member: role_of(member) for member in wanted}
    if exceeds(len(roles), settings.limits.max_files):
        raise MemlintError(
            f"{root or '.'} holds {len(roles):,} files, over the limit of {settings.limits.max_files:,}. "
            "Name a smaller PATH, or raise `max-files` under [limits]."
        )
    contents = snapshot.load([member.source for member in roles if not member.unreadable], Budget(settings.limits))
    notes = []
    for member, role in roles.items():
        content = member.unreadable or contents[member.source]
        if content is MISSING and role is not Role.ATTACHMENT:
            raise GitFailure(f"{member.path} {MISSING.reason}. {MISSING.advice}")
        document = documents[content if isinstance(content, bytes) else b""]
        unreadable = content if isinstance(content, Unreadable) else _BINARY if document.is_binary else None
        if content in (MISSING, NOT_FETCHED) and member.path.lower().endswith(MEDIA):
            unreadable = _BINARY  # it would not have been read anyway
        if unreadable and is_editor_file(member.path):
            continue
        note = Note(member.path, root, role, document, unreadable)
        note.source, note.shared = member.source, member.shared
        notes.append(note)
    surroundings = Surroundings(root, all_roots, snapshot, settings, documents)
    tree = Tree(root, notes, snapshot, settings, facts, surroundings)
    if not all_roots[root].owns_only_listed:
        return tree
    # A word that happens to be some file's stem does not make a note of it.
    named = {path for path, own in tree.index.listed.items() if any(each.reference.link.kind != "stem" for each in own)}
    own = [note for note in notes if note is tree.index.root or note.path in named]
    return Tree(root, own, snapshot, settings, facts, Surroundings(root, all_roots, snapshot, settings, documents))
