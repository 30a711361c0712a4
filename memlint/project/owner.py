"""The repository that an agent's private folder is about."""

import os

from memlint.graph.repository import Repository
from memlint.project.project import Project
from memlint.settings.limits import Limits
from memlint.source.blobs import Blobs
from memlint.source.disk import working_tree
from memlint.source.git import GitFailure, open_repository
from memlint.source.history import History
from memlint.source.native import on_disk
from memlint.systems.private import find_harness, private_root, project_named_by


def owning_repository(project: Project, root: str) -> Repository | None:
    """The current repository if this is its private folder, or else the one that the folder's name stands for."""
    workspace = project.workspace
    spellings = (private_root(on_disk(top, root), project.home) for top in (workspace.location, workspace.root))
    if (folder := next(filter(None, spellings), None)) is None:
        return None
    try:
        git = open_repository(project.home, inherit_location=False)
        own = git and find_harness(git.root, git)[0]
        if not own or os.path.realpath(own) != os.path.realpath(folder):
            named = project_named_by(folder)
            git = open_repository(os.path.realpath(named), inherit_location=False) if named else None
        if git is None or git.root == workspace.root:
            return None
        blobs = Blobs(git)
        history = History(blobs, Limits(**project.config.top.limits))
        return Repository(working_tree(git, blobs, with_untracked=True), history)
    except GitFailure:
        return None  # the notes can be linted all the same
