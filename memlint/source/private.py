"""What lives outside the repository: the agent's private memory folder, and the denied terms."""

import json
import os
import re

from memlint.errors import MemlintError
from memlint.parse.encoding import decode
from memlint.source.git import Git

_LONGEST_SLUG = 200
_PRIVATE_PATH = re.compile(r"/\.claude/(?:projects/[^/]+/memory|groundwork)(?:/|$)")


def _config_folder() -> str:
    return os.path.expanduser(os.environ.get("CLAUDE_CONFIG_DIR") or "~/.claude")


def is_private_folder(folder: str) -> bool:
    """Whether an absolute path is where an agent keeps memory for its owner alone."""
    config = _config_folder()
    homes = [os.path.join(config, "projects"), os.path.join(config, "agent-memory"), *_configured_folders(None)]
    inside = any((folder + "/").startswith(os.path.realpath(home).replace(os.sep, "/") + "/") for home in homes)
    return inside or bool(_PRIVATE_PATH.search(folder))


def find_harness(root: str, git: Git | None) -> tuple[str | None, str]:
    """The private folder of the project at `root`, if there is one, and where it was looked for."""
    if configured := _configured_folders(root):
        return (configured[0] if os.path.isdir(configured[0]) else None), configured[0]
    projects = os.path.join(_config_folder(), "projects")
    if git:
        # Worktrees share the folder of the main checkout.
        common = os.path.realpath(os.path.join(root, git.text("rev-parse", "--git-common-dir")))
        root = os.path.dirname(common) if os.path.basename(common) == ".git" else root
    slug = re.sub("[^A-Za-z0-9]", "-", root)
    names = [slug, re.sub("[^A-Za-z0-9 ]", "-", root), root.replace("/", "-")]
    if os.environ.get("CLAUDE_CONFIG_DIR") and os.environ.get("CLAUDE_CODE_PROJECT_DIR_NAME"):
        names = [os.environ["CLAUDE_CODE_PROJECT_DIR_NAME"]]
    elif len(slug) > _LONGEST_SLUG and os.path.isdir(projects):
        names = sorted(name for name in os.listdir(projects) if name.startswith(slug[:_LONGEST_SLUG])) or names
    folders = [os.path.join(projects, name, "memory") for name in names]
    return next(filter(os.path.isdir, folders), None), "Claude Code's projects folder"


def _configured_folders(root: str | None) -> list[str]:
    """In order of precedence."""
    files = [os.path.join(root, ".claude", name) for name in ("settings.local.json", "settings.json")] if root else []
    settings = map(_auto_memory_directory, [*files, os.path.join(_config_folder(), "settings.json")])
    return [os.path.expanduser(folder) for folder in (os.environ.get("CLAUDE_MEMORY_DIR"), *settings) if folder]


def _auto_memory_directory(settings_file: str) -> str | None:
    try:
        with open(settings_file, "rb") as file:
            folder = json.loads(file.read()).get("autoMemoryDirectory")
    except (OSError, ValueError, AttributeError, RecursionError):
        return None
    return folder if isinstance(folder, str) and (folder.startswith("~/") or os.path.isabs(folder)) else None


def read_denied_terms(file: str, root: str) -> tuple[str, ...] | None:
    """One term a line, and `#` opens a comment line. None when the file is absent."""
    text = read_text_file(os.path.join(root, os.path.expanduser(file)), "denied-terms-file", missing_ok=True)
    if text is None:
        return None
    return tuple(term for line in text.split("\n") if (term := line.strip()) and not term.startswith("#"))


def read_text_file(path: str, role: str, missing_ok: bool = False) -> str | None:
    try:
        with open(path, "rb") as file:
            decoded = decode(file.read())
    except OSError as error:
        if missing_ok and isinstance(error, FileNotFoundError):
            return None
        raise MemlintError(f"{role}: cannot read {path}: {error.strerror}") from None
    if decoded is None:
        raise MemlintError(f"{role}: {path} is not a text file")
    return decoded.text
