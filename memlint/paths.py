"""Paths inside a snapshot: relative, with `/`, and "" for the root. Nothing here touches a disk."""

import posixpath
import unicodedata


def folder_of(path: str) -> str:
    return path.rpartition("/")[0]


def name_of(path: str) -> str:
    return path.rpartition("/")[2]


def is_markdown(path: str) -> bool:
    return path[-3:].lower() == ".md"


def without_md(path: str) -> str:
    return path[:-3] if path[-3:].lower() == ".md" else path


def stem_of(path: str) -> str:
    return without_md(path.rpartition("/")[2])


def join(folder: str, path: str) -> str:
    """The normal form of `path` seen from `folder`. It starts with `..` when it leaves the root."""
    joined = f"{folder}/{path}" if folder else path
    if "./" in joined or "//" in joined or joined[-1:] in "/.":
        joined = posixpath.normpath(joined)
    return "" if joined == "." else joined


def leaves_root(path: str) -> bool:
    return path == ".." or path.startswith(("../", "/"))


def is_within(path: str, folder: str) -> bool:
    if not folder:
        return not leaves_root(path)
    return path.startswith(folder) and path[len(folder) : len(folder) + 1] in ("", "/")


def below(path: str, folder: str) -> str:
    """`path`, which is within `folder`, without that prefix."""
    return path[len(folder) + 1 :] if folder else path


def relative(path: str, folder: str) -> str:
    """How a file in `folder` names `path`."""
    there, here = path.split("/") if path else [], folder.split("/") if folder else []
    shared = len(posixpath.commonprefix([there, here]))
    return "/".join([".."] * (len(here) - shared) + there[shared:]) or "."


def ancestors(path: str) -> list[str]:
    """The folders above `path`, deepest first, ending with the root."""
    found = []
    while path:
        path = folder_of(path)
        found.append(path)
    return found


def nfc(text: str) -> str:
    return text if text.isascii() else unicodedata.normalize("NFC", text)
