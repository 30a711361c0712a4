"""The hook's quick way out, for the many commits that cannot affect a memory tree.

It errs towards a full run, and imports next to nothing: its whole cost is two git calls.
"""

import os

from memlint.source.git import Git

_SETTINGS_FILES = (b".memlint.toml", b"pyproject.toml", b".gitignore", b".serena/project.yml", b"_manifest.md")


def commit_is_harmless() -> bool:
    # Git runs hooks at the top of the working tree.
    if not os.environ.get("GIT_INDEX_FILE") or not os.path.lexists(".git"):
        return False
    git = Git(".")
    status, listed, _ = git.attempt("diff-index", "--cached", "--raw", "-z", "--no-renames", "HEAD", "--")
    fields = listed.split(b"\0")
    changed = [path.lower() for path in fields[1::2]]
    # Any file or folder may be the target of a link, so every deletion counts.
    if status or any(not header.endswith((b" A", b" M")) or b"120000 " in header[:15] for header in fields[:-1:2]):
        return False
    if any(_could_be_memory(path) or path.endswith(_SETTINGS_FILES) for path in changed):
        return False
    return not changed or not _has_unconventional_trees(git, fields[1::2])


def _could_be_memory(path: bytes) -> bool:
    return b"memory/" in path or b"memories/" in path or b"agent-memory" in path or b"memory-loop" in path


def _has_unconventional_trees(git: Git, changed: list[bytes]) -> bool:
    """Whether a changed file could be in a tree whose path does not show it."""
    status, index, _ = git.attempt("ls-files", "--stage", "-z")
    if status or b"memory-loop.json\0" in index:
        return True
    if (b"_MANIFEST.md\0" in index or b"_MANIFEST.MD\0" in index) and any(
        path.lower().endswith(b".md") for path in changed
    ):
        return True
    for entry in (b"\0" + index).split(b"\x00120000 ")[1:]:
        link = entry.partition(b"\0")[0].partition(b"\t")[2]
        if _could_be_memory(link + b"/") or b"_MANIFEST.md\0" in index:
            return True
    return _in_configured_tree(git, index, changed)


def _in_configured_tree(git: Git, index: bytes, changed: list[bytes]) -> bool:
    for name in (".memlint.toml", "pyproject.toml"):
        if f"\t{name}\0".encode() in index:
            status, text, _ = git.attempt("cat-file", "blob", f":{name}")
            if (
                not status
                and b"\0" not in text
                and (b"tree" not in text or (name == "pyproject.toml" and b"memlint" not in text))
            ):
                return False
            import tomllib

            try:
                table = tomllib.loads(text.decode("utf-8-sig"))
                trees = table.get("tool", {}).get("memlint", table).get("tree", [])
                roots = [os.path.normpath(tree["path"].replace("\\", "/")).replace(os.sep, "/") for tree in trees]
            except (ValueError, KeyError, TypeError, AttributeError):
                return True  # the full run says what is wrong
            is_plain = all(root != "." and root.isascii() for root in roots) and b"\x00120000 " not in b"\0" + index
            return (
                bool(status)
                or not is_plain
                or any(path.startswith(f"{root}/".encode()) for root in roots for path in changed)
            )
    return False
