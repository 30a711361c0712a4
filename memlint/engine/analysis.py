"""The one way from a project's snapshot to its findings, for the command line, the hooks and patches alike."""

from collections.abc import Iterable
from functools import cached_property

from memlint.engine.bases import Base
from memlint.engine.check import Checked, RawFinding, check
from memlint.engine.masking import Masker
from memlint.engine.reach import reach_of
from memlint.engine.subtract import without_old
from memlint.engine.unchecked import mixed_notes, skipped_rules, unfollowed, unread_instructions
from memlint.graph import Change, Tree
from memlint.parse.document import Documents
from memlint.project.opening import open_projects
from memlint.project.project import Project
from memlint.project.request import Request
from memlint.project.trees import read_tree
from memlint.source.snapshot import Snapshot


class Analysis:
    """A project's trees and their findings, each worked out on first use."""

    def __init__(self, project: Project, documents: Documents | None = None) -> None:
        """Reads the trees and their bases. `documents` reuses the notes that an earlier analysis parsed."""
        self.project = project
        self.documents = Documents() if documents is None else documents
        self.bases = [Base(project, earlier, self.documents) for earlier in project.bases]
        self.trees = self.trees_of(project.snapshot)

    @cached_property
    def masker(self) -> Masker:
        return Masker(self.trees, [tree for base in self.bases for tree in base.trees])

    def shown(self, path: str) -> str:
        """A path of the snapshot as the user would write it, masked."""
        return self.masker.path(self.project.workspace.shown(path))

    def trees_of(self, snapshot: Snapshot) -> list[Tree]:
        """The trees that the PATHs touch, as they are in the project's snapshot or in a draft of it."""
        project = self.project
        change = Change(self.bases, snapshot)
        wanted = filter(project.is_wanted, sorted(project.roots))
        trees = [read_tree(project, root, project.roots, snapshot, self.documents, change) for root in wanted]
        # A tree that the change deletes stays for what still points into it.
        return [
            tree
            for tree in trees
            if tree.root in project.snapshot.folders or tree.files or any(map(tree.references, tree.instructions))
        ]

    @cached_property
    def everything(self) -> Checked:
        """Every finding, old or new."""
        checked = check(self.trees, on_progress=self.project.request.on_progress)
        return checked._replace(found=list(filter(self.is_asked_for, checked.found)))

    @cached_property
    def new(self) -> list[RawFinding]:
        """The findings that no base has. The cost follows the change: rules run only where it reaches."""
        return self.new_among(self.reached.found) if self.bases else self.everything.found

    @cached_property
    def reached(self) -> Checked:
        """What the rules find where the change reaches, old or new."""
        if not self.bases:
            return self.everything
        return check(self.trees, reach_of(self.trees, self.bases[0].trees), self.project.request.on_progress)

    @cached_property
    def unchecked(self) -> list[str]:
        """A masked line for each part of the change that was not checked."""
        lines = [*self.project.missing_trees, *unfollowed(self.project, self.trees)]
        lines += unread_instructions(self.project, self.trees, only_changed=True)
        lines += mixed_notes(self.trees, self.bases)
        lines += skipped_rules(self.trees, self.bases) if self.reached.skipped else ()
        return [self.masker.text(line) for line in dict.fromkeys(lines)]

    def new_among(self, found: Iterable[RawFinding]) -> list[RawFinding]:
        return without_old(list(filter(self.is_asked_for, found)), self.bases)

    def is_asked_for(self, found: RawFinding) -> bool:
        settings, path = found.tree.settings, found.problem.path
        is_named = self.project.is_named(path) or (
            path not in found.tree.files
            and any(
                map(self.project.is_named, (found.tree.root, *found.tree.surroundings.instruction_files.get(path, ())))
            )
        )
        return found.rule.id in settings.enabled and is_named and not settings.excludes(path)

    @property
    def notices(self) -> list[str]:
        return [
            *self.project.missing_trees,
            *self.project.notices,
            *unread_instructions(self.project, self.trees),
            *(notice for base in self.bases for notice in base.notices),
        ]

    @property
    def fail_on(self) -> str:
        return self.project.request.fail_on or self.project.config.fail_on or "error"


def analyse(request: Request) -> list[Analysis]:
    """One for each workspace that the request names."""
    return [Analysis(project) for project in open_projects(request)]
