"""Real git repositories to lint, and the notes to put in them."""

from support.notes import github_token, index_of, note, password, tree
from support.repo import PROJECT, SHARED, TODAY, Repo, Run, needs_shared, run_memlint, write_files

__all__ = [
    "PROJECT",
    "SHARED",
    "TODAY",
    "Repo",
    "Run",
    "github_token",
    "index_of",
    "needs_shared",
    "note",
    "password",
    "run_memlint",
    "tree",
    "write_files",
]
