"""One workspace with its config: finds and builds the trees of any snapshot of it."""

import os
from collections.abc import Callable, Mapping, Sequence
from functools import cache, cached_property

from memlint import paths
from memlint.engine.request import Request
from memlint.errors import MemlintError
from memlint.parse.document import Documents
from memlint.rules import CATALOG
from memlint.settings.config import Config, Layer
from memlint.settings.effective import Settings, combine
from memlint.settings.profiles import PROFILES
from memlint.source import discovery, private
from memlint.source.disk import plain_folder
from memlint.source.history import History
from memlint.source.snapshot import Snapshot
from memlint.source.systems import GROUNDWORK_FILE, Groundwork, project_of, read_groundwork
from memlint.source.workspace import Workspace
from memlint.tree.build import build_tree
from memlint.tree.facts import Base, Facts, Harness
from memlint.tree.mirror import read_harness
from memlint.tree.tree import Tree

# Each tree's root, and the profile that its place calls for.
Roots = dict[str, str]


class Project:
    def __init__(self, request: Request, workspace: Workspace, config: Config, home: str) -> None:
        """`home` is the folder that the config's own paths start from."""
        self.request, self.workspace, self._home = request, workspace, home
        self._config = (
            config._replace(trees={}, top=config.top._replace(exclude=None)) if workspace.is_outside else config
        )
        self.history = History(workspace.git) if workspace.git else None
        self.documents = Documents()
        self.notices: list[str] = []
        self._denied_terms = cache(private.read_denied_terms)

    def find_roots(self, snapshot: Snapshot, notices: list[str] | None = None) -> Roots:
        roots = discovery.find_trees(snapshot, self.workspace.location, [] if notices is None else notices)
        if (
            self.workspace.is_outside
            and not roots
            and "MEMORY.md" in snapshot.modes
            and self.workspace.location.endswith("/memory")
        ):
            roots[""] = "claude"
        for settings_file in [path for path in snapshot.modes if path.endswith(GROUNDWORK_FILE)]:
            project = paths.folder_of(paths.folder_of(settings_file))
            groundwork = read_groundwork(snapshot, project)
            for root, profile in roots.items():
                if profile in ("claude", "dotmemory") and project_of(root) == project:
                    roots[root] = "groundwork"
            roots |= {
                root: "groundwork" for root in (groundwork.extra_trees if groundwork else ()) if root not in roots
            }
        for path in self._config.trees:
            folder = snapshot.find(snapshot.real_path(path) or path)
            if folder is not None and folder in snapshot.folders:
                roots.setdefault(folder, "dotmemory")
        return roots

    def check_configured_trees(self, snapshots: Sequence[Snapshot]) -> None:
        for path in self._config.trees:
            is_known = any(snapshot.find(path) is not None for snapshot in snapshots)
            if not is_known and not os.path.isdir(os.path.join(self.workspace.root, path)):
                raise MemlintError(
                    f"{self._config.source}: the tree `{path}` does not exist. Correct its `path`, or remove it."
                )

    def build(
        self,
        snapshot: Snapshot,
        roots: Roots,
        bases: Sequence[Base] = (),
        pending_renames: Callable[[], Mapping[str, str]] = dict,
    ) -> list[Tree]:
        """The trees that the PATHs touch."""
        trees = []
        for root, profile in sorted(roots.items()):
            if not self._is_wanted(root):
                continue
            self.request.on_progress(f"reading {self.workspace.shown(root) or '.'}")
            groundwork = read_groundwork(snapshot, project_of(root))
            settings = self._settings(root, profile, groundwork, self.request.flags, bool(bases))
            facts = self._facts(root, snapshot, settings, roots)._replace(bases=bases, pending_renames=pending_renames)
            if groundwork and settings.profile.has_lifecycle:
                facts = facts._replace(habits=groundwork.habits, habit_cases=groundwork.cases)
            trees.append(build_tree(root, roots, snapshot, settings, facts, self.documents))
        return trees

    def _is_wanted(self, root: str) -> bool:
        named = self.workspace.named
        return not named or any(paths.is_within(root, path) or paths.is_within(path, root) for path in named)

    def _settings(
        self, root: str, profile: str, groundwork: Groundwork | None, flags: Layer, has_base: bool
    ) -> Settings:
        layers = [
            self._config.top,
            *(layer for path, layer in self._config.trees.items() if paths.nfc(path) == paths.nfc(root)),
            flags,
        ]
        chosen = PROFILES[next((layer.profile for layer in reversed(layers) if layer.profile), profile)]
        catalog = CATALOG._replace(on_by_default=CATALOG.on_by_default | {"stale-index-entry"}) if has_base else CATALOG
        return combine(chosen, groundwork.limits if groundwork and chosen.has_lifecycle else {}, layers, catalog)

    def _facts(self, root: str, snapshot: Snapshot, settings: Settings, roots: Roots) -> Facts:
        is_local = "/.claude/agent-memory-local/" in f"{self.workspace.location}/{root}/"
        terms_file = settings.denied_terms_file
        facts = Facts(
            self.request.today,
            self.history,
            denied_terms=self._denied_terms(terms_file, self._home) if terms_file else None,
            unpublished=self._why_unpublished(root, snapshot, is_local),
            is_local_memory=is_local,
            may_blame=self.request.may_blame,
        )
        if self.request.harness and root == _mirrored_root(roots):
            harness, absence = self._harness
            facts = facts._replace(harness=harness, harness_absence=absence)
        return facts

    def _why_unpublished(self, root: str, snapshot: Snapshot, is_local: bool) -> str:
        shown = f"`{self.workspace.shown(root) or '.'}`"
        if self.workspace.is_outside:
            return f"{shown} is outside the repository"
        if self._is_private_folder(root):
            return f"{shown} is the agent's private folder"
        files = snapshot.under(root)
        if files and all(path in snapshot.ignored for path in files):
            return f"git ignores {shown}"
        if is_local and all(path in snapshot.untracked for path in files):
            return f"{shown} is local memory that git does not track"
        return ""

    def _is_private_folder(self, root: str) -> bool:
        """One that git tracks is published all the same, wherever it is."""
        return self.workspace.git is None and private.is_private_folder(f"{self.workspace.location}/{root}".rstrip("/"))

    @cached_property
    def _harness(self) -> tuple[Harness | None, str]:
        folder = self.request.harness or ""
        if folder == "auto":
            found, where = private.find_harness(self.workspace.root, self.workspace.git)
            if found is None:
                return None, f"`--harness auto` found no private folder for this project in {where}"
            folder = found
        real = os.path.realpath(os.path.join(self.request.cwd, os.path.expanduser(folder)))
        if not os.path.isdir(real):
            raise MemlintError(f"--harness: {folder} is not a folder")
        settings = combine(PROFILES["claude"], {}, [], CATALOG)
        return read_harness(
            build_tree("", [""], plain_folder(real), settings, Facts(self.request.today), self.documents)
        ), ""


def _mirrored_root(roots: Roots) -> str | None:
    """The one tree that the private folder is a copy of."""
    return ".memory" if ".memory" in roots else next(iter(roots)) if len(roots) == 1 else None
