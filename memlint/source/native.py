"""Snapshots spell paths as git does, in UTF-8 with `/`. The system's own spelling depends on its locale."""

import os
import sys

_IS_UTF8 = sys.getfilesystemencoding() == "utf-8"


def to_native(path: str) -> str:
    return path if _IS_UTF8 else os.fsdecode(path.encode(errors="surrogateescape"))


def from_native(path: str) -> str:
    path = path.replace(os.sep, "/")
    return path if _IS_UTF8 else os.fsencode(path).decode(errors="surrogateescape")


def on_disk(root: str, path: str) -> str:
    """The system's name for a path of the snapshot at `root`."""
    return root.rstrip(os.sep) + os.sep + to_native(path).replace("/", os.sep) if path else root


def is_inside(path: str, folder: str) -> bool:
    """Both are absolute and native."""
    return (path + os.sep).startswith(folder.rstrip(os.sep) + os.sep)


def relative_to(path: str, folder: str) -> str:
    """The way from a folder to a path, or the path itself if it is on another drive."""
    try:
        return os.path.relpath(path, folder)
    except ValueError:
        return path


def with_home(typed: str) -> str:
    """Expands a leading `~`, as Windows' shells do not, nor any shell after `--flag=`."""
    return os.path.expanduser(typed) if typed.replace(os.sep, "/").partition("/")[0] == "~" else typed


def with_real_folder(path: str) -> str:
    """A symlinked note is linted where the link is, so only its folder is resolved."""
    return os.path.join(os.path.realpath(os.path.dirname(path)), os.path.basename(path))


def folder_at(path: str) -> str:
    """A folder itself, or the one that holds a file."""
    return path if os.path.isdir(path) else os.path.dirname(path)
