"""Where Claude Code keeps the memory that is for its owner alone."""

import os
import re
from contextlib import suppress

from memlint.errors import MemlintError
from memlint.source.files import read_file
from memlint.source.git import Git
from memlint.source.spelling import disk_spelling, true_path

_LONGEST_SLUG = 200


def _config_folder() -> str:
    return os.path.expanduser(os.environ.get("CLAUDE_CONFIG_DIR") or "~/.claude")


def private_root(folder: str, project: str | None = None) -> str | None:
    """The private memory folder that holds an absolute folder, if one does."""
    config = _spellings(_config_folder())
    patterns = [
        rf"(?:.*/\.claude|{config})/(?:projects/[^/]+/memory|groundwork)",
        rf"{config}/agent-memory/[^/]+",
        *map(_spellings, _configured_folders(project)),
    ]
    match = re.match(f"(?:{'|'.join(patterns)})(?=/|$)", folder.replace(os.sep, "/"))
    return folder[: match.end()] if match else None


def _spellings(folder: str) -> str:
    """A pattern for a folder, with its symlinks resolved or not."""
    forms = (os.path.abspath(folder), disk_spelling(os.path.abspath(folder)), true_path(folder))
    return f"(?:{'|'.join(re.escape(each.replace(os.sep, '/')) for each in dict.fromkeys(forms))})"


def find_harness(root: str, git: Git | None) -> tuple[str | None, str]:
    """The private folder of the project at `root`, if there is one, and where it was looked for."""
    if configured := _configured_folders(root):
        where = "`CLAUDE_MEMORY_DIR`" if os.environ.get("CLAUDE_MEMORY_DIR") else "`autoMemoryDirectory`"
        return (configured[0] if os.path.isdir(configured[0]) else None), where
    projects = os.path.join(_config_folder(), "projects")
    names = _project_names(git.main_checkout() if git else root, projects)
    folders = (os.path.join(projects, name, "memory") for name in names)
    return next(filter(os.path.isdir, folders), None), "Claude Code's projects folder"


def project_named_by(folder: str) -> str | None:
    """The one folder on this machine whose path gives the slug in `projects/<slug>/memory`."""
    slug = os.path.basename(os.path.dirname(folder))
    drive = re.match(r"([A-Za-z])--", slug) if os.name == "nt" else None
    pending = [(f"{drive[1]}:\\", slug[2:]) if drive else (os.sep, slug)]
    found = []
    while pending:
        above, rest = pending.pop()
        if not rest:
            found.append(above)
            continue
        with suppress(OSError):
            for name in os.listdir(above):
                step = "-" + re.sub("[^A-Za-z0-9]", "-", name)
                if f"{rest}-".startswith(f"{step}-") and os.path.isdir(os.path.join(above, name)):
                    pending.append((os.path.join(above, name), rest[len(step) :]))
    return found[0] if len(found) == 1 else None


def without_account(folder: str) -> str:
    """A folder as a shell would take it, with `~` for the home folder and `*` wherever else an account is named."""
    from memlint.wording import shell_word

    home, path = (os.path.normpath(os.path.expanduser(each)).replace(os.sep, "/") for each in ("~", folder))
    is_at_home = home != "/" and f"{path}/".startswith(f"{home}/")
    path = path[len(home) + 1 :] if is_at_home else path
    # A project's slug spells its path with `-` for every other mark.
    own = "[^A-Za-z0-9]".join(re.split("[^A-Za-z0-9]", home.rpartition("/")[2])) or "(?!)"
    account = rf"(?<![^/-]){own}(?![^/-])|(?:(?<=/Users/)|(?<=/home/))[^/]+|(?:(?<=-Users-)|(?<=-home-))[^/-]+"
    return shell_word("~/" * is_at_home + re.sub(account, "*", path), is_pattern=True)


def _project_names(root: str, projects: str) -> list[str]:
    """What the project's folder may be called, likeliest first."""
    if os.environ.get("CLAUDE_CONFIG_DIR") and (chosen := os.environ.get("CLAUDE_CODE_PROJECT_DIR_NAME")):
        return [chosen]
    slug = re.sub("[^A-Za-z0-9]", "-", root)
    if len(slug) > _LONGEST_SLUG and os.path.isdir(projects):
        # A long slug is cut and given a hash. Of two that start alike, either could be another project's.
        cut = [name for name in os.listdir(projects) if name.startswith(slug[:_LONGEST_SLUG])]
        return cut if len(cut) == 1 else [slug]
    by_utf16_unit = re.sub("[^A-Za-z0-9]", lambda match: "--" if match[0] > "\uffff" else "-", root)
    return [slug, by_utf16_unit, re.sub("[^A-Za-z0-9 ]", "-", root), root.replace("/", "-")]


def _configured_folders(project: str | None) -> list[str]:
    """In order of precedence."""
    names = ("settings.local.json", "settings.json")
    files = [os.path.join(project, ".claude", name) for name in names] if project else []
    settings = map(_auto_memory_directory, [*files, os.path.join(_config_folder(), "settings.json")])
    return [os.path.expanduser(folder) for folder in (os.environ.get("CLAUDE_MEMORY_DIR"), *settings) if folder]


def _auto_memory_directory(settings_file: str) -> str | None:
    import json

    try:
        folder = json.loads(read_file(settings_file) or b"{}").get("autoMemoryDirectory")
    except (MemlintError, ValueError, AttributeError, RecursionError):
        return None
    is_path = isinstance(folder, str) and folder.isprintable() and (folder.startswith("~/") or os.path.isabs(folder))
    return folder if is_path else None
