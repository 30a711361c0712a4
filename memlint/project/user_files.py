"""The files in which a user tells memlint what to do: the config, and the denied terms."""

import os
from collections.abc import Mapping

from memlint.errors import MemlintError
from memlint.parse.encoding import decode
from memlint.rules import RULE_NAMES
from memlint.settings.config import Config, parse_config
from memlint.source.files import read_file
from memlint.source.native import to_native
from memlint.source.snapshot import Snapshot
from memlint.systems.locations import CONFIG_FILES

# Every denied term that this process has read, by file. An error message is masked where no project is at hand.
TERMS_READ: dict[str, tuple[str, ...]] = {}


def read_named_config(file: str, cwd: str, unsaved: Mapping[str, bytes]) -> Config:
    data = _read(os.path.join(cwd, file), unsaved)
    if data is None:
        raise MemlintError(f"--config: {file}: no such file")
    return config_from(data, file)


def config_from(data: bytes, name: str) -> Config:
    return parse_config(_text(data, name), name, RULE_NAMES)


def read_project_config(root: str, staged: Snapshot | None, unsaved: Mapping[str, bytes] | None = None) -> Config:
    """From git's index when `staged` is given, else from the disk."""
    for name in CONFIG_FILES:
        data = staged.read(name) if staged else _read(os.path.join(root, name), unsaved)
        if data is None:
            continue
        text = _text(data, name)
        # A fault in a pyproject.toml that is not about memlint is another tool's to report.
        if name != "pyproject.toml" or "memlint" in text:
            return parse_config(text, name, RULE_NAMES)
    return Config()


def read_denied_terms(file: str, root: str) -> tuple[str, ...] | None:
    """One term a line, and `#` opens a comment line. None when the file is absent."""
    data = read_file(os.path.join(root, os.path.expanduser(to_native(file))))
    if data is None:
        return None
    lines = _text(data, file).split("\n")
    TERMS_READ[file] = tuple(term for line in lines if (term := line.strip()) and not term.startswith("#"))
    return TERMS_READ[file]


def _read(path: str, unsaved: Mapping[str, bytes] | None) -> bytes | None:
    return unsaved[path] if unsaved and path in unsaved else read_file(path)


def _text(data: bytes, name: str) -> str:
    if (decoded := decode(data)) is None:
        raise MemlintError(f"{name} is not a text file")
    return decoded.text
