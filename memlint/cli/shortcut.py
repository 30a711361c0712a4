"""The hook's quick way out, for the many commits that cannot affect a memory tree.

It errs towards a full run, and imports next to nothing: in most repositories its whole cost is two git calls.
"""

import os

from memlint.errors import MemlintError
from memlint.source.git import Git, decode_paths
from memlint.source.native import from_native, on_disk, with_home
from memlint.systems.instructions import is_instruction_file, may_hold_instructions
from memlint.systems.locations import (
    CLAUDE_INDEXES,
    CONFIG_FILES,
    CUES,
    GROUNDWORK_FILE,
    MARKERS,
    OPENCLAW_NOTES,
    locations_at,
    may_be_memory,
    task_runner_of,
)

# The hook's own arguments are in the last, and only a full run checks them.
_SETTINGS_FILES = (*CONFIG_FILES, GROUNDWORK_FILE, ".gitignore", "project.yml", ".pre-commit-config.yaml")
# Flags that add no tree and no output to a run that finds nothing new.
_SWITCHES = ("--pre-commit", "--staged", "--quiet", "-q")
_OPTIONS = ("--select", "--extend-select", "--ignore", "--profile", "--fail-on", "--color", "--today", "--harness")
_SYMLINK, _SUBMODULE = "120000", "160000"
# More than this of instruction files is left to a full run, which names any that is past the size limit.
_MOST_BYTES = 1_000_000
# What any system's pipe takes without waiting for its reader.
_PIPE_BYTES = 4096


class _Unsure(Exception):
    """Only a full run can tell."""


def commit_is_harmless(arguments: list[str]) -> bool:
    """Whether the commit in progress is sure to give no finding."""
    # Git runs hooks at the top of the working tree.
    if not os.environ.get("GIT_INDEX_FILE") or not os.path.lexists(".git"):
        return False
    git = Git(os.getcwd())
    try:
        if _may_select_symbols(" ".join(arguments)):
            return False
        config_file = _named_config(arguments)
        return edits_are_harmless(git, _added_or_edited(git), config_file)
    except (_Unsure, MemlintError):
        return False


def edits_are_harmless(git: Git, changed: list[str], config_file: str | None) -> bool:
    """Whether adding or editing these files is sure to give no finding."""
    try:
        if any(map(_could_matter, changed)) or _is_tree_itself(git.root):
            return False
        if any(map(task_runner_of, changed)):
            return False
        if config_file and any(_is_same_file(config_file, on_disk(git.root, path)) for path in changed):
            return False
        return not _reaches_unconventional_tree(git, changed, config_file)
    except (_Unsure, MemlintError):
        return False


def may_be_in_configured_tree(root: str, path: str, config_file: str | None) -> bool:
    """By the settings on disk, with no git call."""
    from memlint.source.files import read_file

    def text(file: str) -> str:
        return decode_paths(read_file(os.path.join(root, file)) or b"")

    try:
        configs = map(text, [config_file] if config_file else CONFIG_FILES)
        roots = tuple(each for config in configs for each in _configured_roots(config))
        return path.startswith(roots) or _names_folders(text(GROUNDWORK_FILE))
    except (_Unsure, MemlintError):
        return True


def _names_folders(groundwork_settings: str) -> bool:
    return any(sign in groundwork_settings for sign in ("Path", "Dirs", "\0"))


def _is_same_file(one: str, other: str) -> bool:
    return os.path.exists(one) and os.path.exists(other) and os.path.samefile(one, other)


def _named_config(arguments: list[str]) -> str | None:
    """The value of `--config`, provided that every other flag is one that the shortcut understands."""
    config_file, rest = None, iter(arguments)
    for argument in rest:
        flag, equals, value = argument.partition("=")
        if flag in (*_OPTIONS, "--config"):
            value = value if equals else next(rest, "")
            if not value or value.startswith("-"):
                raise _Unsure
            config_file = with_home(value) if flag == "--config" else config_file
        elif argument not in _SWITCHES:
            raise _Unsure
    return config_file


def _added_or_edited(git: Git) -> list[str]:
    """The staged paths. A deletion or a symlink is never harmless, since anything may be the target of a link."""
    fields = git.text("diff-index", "--cached", "--raw", "-z", "--no-renames", "HEAD", "--").split("\0")
    if any(not header.endswith((" A", " M")) or _SYMLINK in header[:14] for header in fields[:-1:2]):
        raise _Unsure
    # A submodule stands for a folder.
    return [path + "/" * (_SUBMODULE in header[:14]) for header, path in zip(fields[:-1:2], fields[1::2], strict=True)]


def _could_matter(path: str) -> bool:
    return may_be_memory(path) or path.endswith(_SETTINGS_FILES)


def _mentions_memory(git: Git, files: list[str], roots: list[str]) -> bool:
    """Whether any of these files may point into a tree, as it is staged or as it was."""
    if not files:
        return False
    cues = [*CUES, "mem:", *OPENCLAW_NOTES, *(os.path.basename(root[:-1]) + "/" for root in roots)]
    cues += (root[:-1] for root in roots if "/" in root[:-1] or root.startswith("."))
    # Without its NULs, UTF-16 spells the cues as UTF-8 does.
    text = _texts(git, [f"{side}:{path}" for side in (":0", "HEAD") for path in files]).replace("\0", "").lower()
    return any(cue.lower() in text for cue in cues)


def _texts(git: Git, objects: list[str]) -> str:
    """Those that exist, joined, each on lines of its own."""
    if any("\n" in each for each in objects):
        raise _Unsure
    with git.start("cat-file", "--batch=") as process:
        assert process.stdin and process.stdout
        request = "".join(f"{each}\n" for each in objects).encode(errors="surrogateescape")
        if len(request) > _PIPE_BYTES:
            raise _Unsure
        with process.stdin:
            process.stdin.write(request)
        data = process.stdout.read(_MOST_BYTES)
        if len(data) == _MOST_BYTES or process.wait():
            process.kill()
            raise _Unsure
    return decode_paths(data)


def _may_be_linked_to(git: Git, links: list[str], changed: list[str]) -> bool:
    """Whether a symlink may lead to one of these files or a folder above it. A name is enough, so chains count."""
    targets = _texts(git, [f":0:{link}" for link in links]).split("\n")
    names = {target.rstrip("/").rpartition("/")[2] for target in targets if target}
    is_vague = any(name in (".", "..") or not name.isascii() for name in names)
    return is_vague or any(names.intersection(path.split("/")) for path in changed)


def _may_select_symbols(settings: str) -> bool:
    """With that rule on, an edit to any code can outdate a note."""
    return "select" in settings and ("removed-symbol" in settings or "freshness" in settings)


def _is_tree_itself(folder: str) -> bool:
    """A memory folder can be a repository of its own."""
    return any(
        each.folder for each in locations_at(from_native(folder), lambda name: name in ("*.md", *CLAUDE_INDEXES))
    )


def _reaches_unconventional_tree(git: Git, changed: list[str], config_file: str | None) -> bool:
    """Whether a changed file could be in a tree whose name does not show it, or be linked into any tree.

    A configured tree that is missing counts too: the full run names it.
    """
    index = "\0" + git.text("ls-files", "--stage", "-z")
    links = [entry.partition("\0")[0].partition("\t")[2] for entry in index.split("\0" + _SYMLINK)[1:]]
    if any(_could_matter(link) or _could_matter(link + "/") for link in links):
        return True
    for path in _files_named(index, GROUNDWORK_FILE):
        if _names_folders(git.text("cat-file", "blob", f":0:{path}")):
            return True
    roots = [
        folder
        for name in MARKERS
        for folder in (path.removesuffix(name) for path in _files_named(index, name))
        if any(locations_at(f"/{folder}".rstrip("/"), name.__eq__))
    ]
    config = _config(git, index, config_file)
    if _may_select_symbols(config):
        raise _Unsure
    configured = _configured_roots(config)
    if any(f"\t{root}" not in index for root in configured):
        return True
    roots += configured
    is_open = "instruction-files" in config
    is_linked = any(is_open or is_instruction_file(link) or may_hold_instructions(link) for link in links)
    if is_linked and _may_be_linked_to(git, links, changed):
        return True
    instructions = [path for path in changed if is_open or is_instruction_file(path)]
    if (instructions and "max-file-bytes" in config) or _mentions_memory(git, instructions, roots):
        return True
    if any(link.startswith(root) or root.startswith(link + "/") for root in roots for link in links):
        return True
    return any(path.startswith(root) for root in roots for path in changed)


def _files_named(index: str, name: str) -> list[str]:
    """The index's paths with this file name, at any depth."""
    folders = (before[before.rfind("\0") :].partition("\t")[2] for before in index.split(name + "\0")[:-1])
    return [folder + name for folder in folders if folder[-1:] in ("", "/")]


def _config(git: Git, index: str, config_file: str | None) -> str:
    if config_file:
        if not os.path.isfile(config_file):
            raise _Unsure
        with open(config_file, "rb") as file:
            return decode_paths(file.read())
    for name in CONFIG_FILES:
        if "\t" + name + "\0" in index:
            text = git.text("cat-file", "blob", f":0:{name}")
            is_unrelated = name == "pyproject.toml" and "memlint" not in text and "\0" not in text
            return "" if is_unrelated else text
    return ""


def _configured_roots(config: str) -> list[str]:
    """The path of each `[[tree]]`, ending in `/`."""
    if "tree" not in config and "\0" not in config:
        return []
    import tomllib

    try:
        table = tomllib.loads(config.removeprefix("\ufeff"))
        trees = table.get("tool", {}).get("memlint", table).get("tree", [])
        roots = [os.path.normpath(tree["path"].replace("\\", "/")).replace(os.sep, "/") for tree in trees]
        # A name that is not ASCII may be listed in another Unicode form.
        return ["" if root == "." or not root.isascii() else f"{root}/" for root in roots]
    except (ValueError, KeyError, TypeError, AttributeError, RecursionError):
        raise _Unsure from None
