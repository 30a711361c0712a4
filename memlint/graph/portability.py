"""The names that Windows cannot hold, and those that it and macOS take for one."""

from memlint import paths
from memlint.patterns import regex

_FORBIDDEN = regex(r'[<>:"|?*\\\x00-\x1f]')
# With any extension, these still name a device.
_DEVICE = regex(r"(?i)(aux|con|conin\$|conout\$|nul|prn|com[1-9¹²³]|lpt[0-9¹²³]) *(?:\.|$)")


def windows_objection(path: str) -> str:
    """Why Windows cannot check out `path`, as a clause; empty if it can."""
    if mark := _FORBIDDEN.search(path):
        return f"a name there cannot hold {f'`{mark[0]}`' if mark[0].isprintable() else 'a control character'}"
    for name in path.split("/"):
        if device := _DEVICE.match(name):
            return f"`{device[1]}` is the name of a device there"
        if name.endswith((".", " ")):
            return "a name there cannot end in a dot or a space"
    return ""


def caseless(path: str) -> str:
    """The same for any two paths that some file system takes for one."""
    return paths.nfc(path).casefold()
