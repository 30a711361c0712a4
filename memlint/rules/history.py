"""What the rules that read git's history share."""

from memlint.tree.tree import Tree


def history_gap(tree: Tree) -> str:
    """Why history cannot be trusted here, or "" if it can."""
    if tree.facts.history is None:
        return "it needs git's history, and this folder is not in a repository"
    if tree.facts.history.is_shallow:
        return "it needs git's history, and this clone is shallow (`git fetch --unshallow`)"
    return ""
