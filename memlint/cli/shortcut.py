"""The hook's quick way out, for the many commits that cannot affect a memory tree.

It errs towards a full run, and imports next to nothing: in most repositories its whole cost is two git calls.
"""

import os

from memlint.source.spawn import git_output

_CONFIG_FILES = (b".memlint.toml", b"pyproject.toml")
_MANIFESTS = (b"_MANIFEST.md", b"_MANIFEST.MD")
_GROUNDWORK_FILE = b".groundwork/memory-loop.json"
# The hook's own arguments are in the last, and only a full run checks them.
_SETTINGS_FILES = (*_CONFIG_FILES, _GROUNDWORK_FILE, b".gitignore", b"project.yml", b".pre-commit-config.yaml")
# Flags that add no tree and no output to a run that finds nothing new.
_SWITCHES = ("--pre-commit", "--staged", "--quiet", "-q")
_OPTIONS = ("--select", "--extend-select", "--ignore", "--profile", "--fail-on", "--color", "--today", "--harness")
_SYMLINK = b"120000"


class _Unsure(Exception):
    """Only a full run can tell."""


def commit_is_harmless(arguments: list[str]) -> bool:
    # Git runs hooks at the top of the working tree.
    if not os.environ.get("GIT_INDEX_FILE") or not os.path.lexists(".git"):
        return False
    try:
        config_file = _named_config(arguments)
        changed = _added_or_edited()
        if any(map(_could_matter, changed)) or _is_tree_itself():
            return False
        if config_file and os.fsencode(os.path.relpath(config_file).replace(os.sep, "/")) in changed:
            return False
        return not changed or not _reaches_unconventional_tree(changed, config_file)
    except _Unsure:
        return False


def _named_config(arguments: list[str]) -> str | None:
    """The value of `--config`, provided that every other flag is one that the shortcut understands."""
    config_file, rest = None, iter(arguments)
    for argument in rest:
        flag, equals, value = argument.partition("=")
        if flag in (*_OPTIONS, "--config"):
            value = value if equals else next(rest, "")
            if not value or value.startswith("-"):
                raise _Unsure
            config_file = value if flag == "--config" else config_file
        elif argument not in _SWITCHES:
            raise _Unsure
    return config_file


def _ask(*arguments: str) -> bytes:
    if (output := git_output(*arguments)) is None:
        raise _Unsure
    return output


def _added_or_edited() -> list[bytes]:
    """Any file or folder may be the target of a link, so a deletion or a symlink is never harmless."""
    fields = _ask("diff-index", "--cached", "--raw", "-z", "--no-renames", "HEAD", "--").split(b"\0")
    if any(not header.endswith((b" A", b" M")) or _SYMLINK in header[:14] for header in fields[:-1:2]):
        raise _Unsure
    return fields[1::2]


def _could_matter(path: bytes) -> bool:
    is_memory = b"memory/" in path or b"memories/" in path or b"agent-memory" in path
    return is_memory or path.endswith(_SETTINGS_FILES)


def _is_tree_itself() -> bool:
    """A memory folder can be a repository of its own."""
    above, name = os.path.split(os.getcwd())
    return name in (".memory", "memory", "memories") or "agent-memory" in f"{os.path.basename(above)}/{name}"


def _reaches_unconventional_tree(changed: list[bytes], config_file: str | None) -> bool:
    """Whether a changed file could be in a tree whose name does not show it, or be linked into any tree."""
    index = b"\0" + _ask("ls-files", "--stage", "-z")
    links = [entry.partition(b"\0")[0].partition(b"\t")[2] for entry in index.split(b"\0" + _SYMLINK)[1:]]
    if any(_could_matter(link) or _could_matter(link + b"/") for link in links):
        return True
    for path in _files_named(index, _GROUNDWORK_FILE):
        settings = _ask("cat-file", "blob", f":0:{os.fsdecode(path)}")
        if b"Path" in settings or b"Dirs" in settings or b"\0" in settings:
            return True
    roots = [path.removesuffix(name) for name in _MANIFESTS for path in _files_named(index, name)]
    roots += _configured_roots(_config(index, config_file))
    if any(link.startswith(root) or root.startswith(link + b"/") for root in roots for link in links):
        return True
    return any(path.startswith(root) for root in roots for path in changed)


def _files_named(index: bytes, name: bytes) -> list[bytes]:
    """At any depth."""
    folders = (before[before.rfind(b"\0") :].partition(b"\t")[2] for before in index.split(name + b"\0")[:-1])
    return [folder + name for folder in folders if folder[-1:] in (b"", b"/")]


def _config(index: bytes, config_file: str | None) -> bytes:
    if config_file:
        if not os.path.isfile(config_file):
            raise _Unsure
        with open(config_file, "rb") as file:
            return file.read()
    for name in _CONFIG_FILES:
        if b"\t" + name + b"\0" in index:
            text = _ask("cat-file", "blob", f":0:{name.decode()}")
            is_unrelated = name == b"pyproject.toml" and b"memlint" not in text and b"\0" not in text
            return b"" if is_unrelated else text
    return b""


def _configured_roots(config: bytes) -> list[bytes]:
    """The path of each `[[tree]]`, ending in `/`."""
    if b"tree" not in config and b"\0" not in config:
        return []
    import tomllib

    try:
        table = tomllib.loads(config.decode("utf-8-sig"))
        trees = table.get("tool", {}).get("memlint", table).get("tree", [])
        roots = [os.path.normpath(tree["path"].replace("\\", "/")).replace(os.sep, "/") for tree in trees]
        # A name that is not ASCII may be listed in another Unicode form.
        return [b"" if root == "." else f"{root}/".encode("ascii") for root in roots]
    except (ValueError, KeyError, TypeError, AttributeError, RecursionError):
        raise _Unsure from None
