"""Notes whose names do not survive a checkout on every system."""

from memlint.graph import Tree
from memlint.graph.portability import windows_objection
from memlint.model import WHOLE_FILE, Problem, Related
from memlint.rules.registry import NOTES, Focus, Results


@NOTES.tree_rule("warning", "reference")
def unportable_name(tree: Tree, focus: Focus) -> Results:
    """Windows cannot check out a note, or its path differs from another's only in case.

    On Windows, one such name stops the checkout of the whole repository. No file or folder there can hold
    `< > : " | ? * \\` or a control character, end in a dot or a space, or be named after a device, such as `aux.md`,
    `con.md` or `com1.md`. Of two paths that differ only in case, Windows and macOS keep one; the later is reported.

    Bad:
        ==> .memory/aux.md <==
        The auxiliary pump starts by hand.

    Good:
        ==> .memory/aux-pump.md <==
        The auxiliary pump starts by hand.
    """
    firsts: dict[str, str] = {}
    for path in sorted(note.path for note in tree.live):
        first = firsts.setdefault(path.lower(), path)
        if focus is not None and path not in focus:
            continue
        if reason := windows_objection(path):
            what = f"Windows cannot check out this note, since {reason}."
            yield Problem(path, WHOLE_FILE, "windows", what, "Rename it: `memlint --propose --rename OLD NEW`.")
        elif first != path:
            what = f"This path differs from `{first}` only in case, so Windows and macOS keep just one of the two."
            step = "Rename one, or merge them: `memlint --propose` takes `--rename` and `--merge`."
            yield Problem(path, WHOLE_FILE, "case", what, step, related=(Related(first, 0, "The other note."),))
