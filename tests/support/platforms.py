"""What a test may need that Windows or macOS lacks. Each skip says which."""

import os
import re
import shutil
import sys
from unittest import SkipTest

import pytest

ON_WINDOWS = os.name == "nt"
_NOT_ON_WINDOWS = re.compile(r'[\x00-\x1f<>:"|?*\\]|[ .]$|^(?:con|prn|aux|nul|com\d|lpt\d)(?:\.|$)', re.IGNORECASE)


def needs_posix(what):
    return pytest.mark.skipif(ON_WINDOWS, reason=f"Windows lacks {what}")


def needs_linux(what):
    return pytest.mark.skipif(sys.platform != "linux", reason=f"only Linux has {what}")


def require_git():
    if not shutil.which("git"):
        pytest.skip("git is not on PATH")


def skip_for_symlink(*arguments, **options):
    """Stands in for `os.symlink`. Where pytest makes a link of its own, it catches this and not `pytest.skip`."""
    raise SkipTest("symlinks are off by default on Windows")


def is_holdable(name):
    """Whether this system allows a path, which has `/` between its names."""
    if sys.platform != "linux" and re.search("[\ud800-\udfff]", name):
        return False
    return not ON_WINDOWS or not any(_NOT_ON_WINDOWS.search(part) for part in name.split("/") if part.strip("."))


def require_holdable(root, name):
    """Skips a test that needs a file which this system forbids, or would take for another."""
    if os.path.isabs(name):
        return
    if not is_holdable(name):
        pytest.skip(f"this system cannot name a file {name!a}")
    for part in name.split("/"):
        if part.strip(".") and os.path.lexists(root / part) and part not in os.listdir(root):
            pytest.skip(f"this file system takes {part!a} for another name in its folder")
        root /= part


def require_folding(folder, name, other):
    """Skips a test unless the file system opens one name by the other."""
    (folder / name).touch()
    folds = (folder / other).exists()
    (folder / name).unlink()
    if not folds:
        pytest.skip(f"this file system tells {name!a} from {other!a}")
